//! The Bench's panels.

use eframe::egui::{CentralPanel, Frame, RichText, Ui};
use eigentone_model::{Design, Ensemble};
use eigentone_tuning::bench::Station;
use eigentone_workflow::bench::{self, PieceReport};

use super::results::history_ui;
use super::state::{BenchWorkspace, Outcome, Request};
use crate::document::OpenDocument;
use crate::panels::{PanelSpec, Side, tabs_ui};
use crate::shell::Shell;
use crate::theme;

const PROJECT: PanelSpec = PanelSpec::form("Project", Side::Left, 248.0);
const PIECE: PanelSpec = PanelSpec::form("Piece", Side::Right, 248.0);
const RESULTS: PanelSpec = PanelSpec {
    name: "Cut and history",
    side: Side::Bottom,
    min_size: 150.0,
    share: 0.42,
    margin: PanelSpec::FORM,
};
const PROJECT_TABS: [(&str, &str); 2] =
    [("Plan", "Design a whole instrument"), ("Pieces", "How far each piece has come")];
const PIECE_TABS: [(&str, &str); 2] = [
    ("Blank", "Measure the stock that it is cut from"),
    ("Taps", "Hear it once it is cut, and finish it"),
];
const RESULT_TABS: [(&str, &str); 2] =
    [("Advice", "What to do next"), ("History", "Every round of taps on this piece")];

impl BenchWorkspace {
    /// Lays out the workspace. A plan is made from the open `design`.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        project: &mut Ensemble,
        design: &OpenDocument<Design>,
        shell: Shell<'_>,
    ) -> Option<Request> {
        let Shell { session, notice, mut panels, inches: &mut inches, .. } = shell;
        // The body that would let go of them is not shown.
        session.release_all();
        let mut outcome = Ok(());
        panels.show(ui, PROJECT, |ui, tab| {
            let is_plan = ui.horizontal(|ui| tabs_ui(ui, tab, &PROJECT_TABS)).inner == "Plan";
            ui.separator();
            if is_plan {
                theme::form_ui(ui, |ui| outcome = self.plan_ui(ui, design, session, inches));
            } else {
                ui.add_enabled_ui(self.task.is_none(), |ui| self.pieces_ui(ui, project));
            }
        });
        if self.id.get(project).is_some() {
            panels.show(ui, PIECE, |ui, tab| {
                self.shows_blank =
                    ui.horizontal(|ui| tabs_ui(ui, tab, &PIECE_TABS)).inner == "Blank";
                ui.separator();
                if self.task.is_some() {
                    ui.disable();
                }
                theme::form_ui(ui, |ui| {
                    let done = if self.shows_blank {
                        self.blank_ui(ui, project, session, inches)
                    } else {
                        self.taps_ui(ui, project, design, session, inches)
                    };
                    outcome = done.and(std::mem::replace(&mut outcome, Ok(())));
                });
            });
        }
        outcome.unwrap_or_else(|cause| notice.warn(cause));

        let piece =
            self.id.get(project).map(|_| bench::report(project, self.id, self.temperature_c));
        panels.show(ui, RESULTS, |ui, tab| {
            let is_history = ui.horizontal(|ui| tabs_ui(ui, tab, &RESULT_TABS)).inner == "History";
            match &piece {
                Some(piece) if is_history && !matches!(self.outcome, Outcome::Prompted(_)) => {
                    history_ui(ui, piece)
                }
                _ => self.outcome_ui(ui, project, piece.as_ref(), session, inches),
            }
        });
        CentralPanel::default()
            .frame(Frame::NONE.fill(theme::CANVAS))
            .show(ui, |ui| self.dials_ui(ui, project, piece, inches));
        self.request.take()
    }

    fn dials_ui(
        &mut self,
        ui: &mut Ui,
        project: &Ensemble,
        piece: Option<PieceReport>,
        inches: bool,
    ) {
        theme::toolbar_ui(ui, |ui| {
            if self.task.as_ref().is_some_and(|task| task.ui(ui)) {
                self.end_task();
            } else if let Some(trouble) = &self.listening.trouble {
                ui.label(RichText::new(trouble).size(16.0).color(theme::RED));
            } else if self.task.is_none() {
                ui.label(
                    piece
                        .as_ref()
                        .map_or("Plan an instrument, or open a project.".into(), |piece| {
                            piece.summary(inches)
                        }),
                );
            }
        });
        let Some((piece, member)) = piece.zip(self.id.get(project)) else { return };
        let shown = match &self.listening.ringing_tap(member, self.tapping(project)) {
            Some(tap) => Station::needles_with(member, &self.id.plan(project), tap),
            None => piece.needles,
        };
        if shown.is_empty() {
            ui.centered_and_justified(|ui| {
                ui.label(theme::faint(
                    "This piece has no targets to finish it by. Plan it, or tune it.",
                ))
            });
        }
        super::needles::ui(ui, &shown);
    }
}

//! The list of a project's pieces.

use eframe::egui::{Button, Color32, RichText, Ui};
use eigentone_model::{Ensemble, State, signed};
use eigentone_workflow::bench;
use itertools::Itertools;

use super::state::{BenchWorkspace, Request};
use crate::fields::button_ui;
use crate::theme;

fn colour_of(state: State) -> Color32 {
    match state {
        State::Planned => theme::FAINT,
        State::Measured => theme::BLUE,
        State::Roughed => theme::AMBER,
        State::Finished => theme::GREEN,
    }
}

impl BenchWorkspace {
    pub(super) fn pieces_ui(&mut self, ui: &mut Ui, project: &Ensemble) {
        let pieces = bench::overview(project).pieces;
        if pieces.is_empty() {
            return theme::remark_ui(ui, "Plan an instrument, or open one.");
        }
        let finished = pieces.iter().filter(|piece| piece.state == State::Finished).count();
        ui.horizontal(|ui| {
            ui.label(format!("{finished} of {} finished", pieces.len()));
            if theme::from_right_ui(ui, |ui| {
                button_ui(ui, "Drawings…", "Full-size drawings, and the cut list")
            }) {
                self.request = Some(Request::Export);
            }
        });
        theme::form_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for piece in pieces {
                if piece.id.member == 0 && project.sets.len() > 1 {
                    theme::heading_ui(ui, &theme::shortened(&piece.set, 28));
                }
                let cents = piece
                    .cents
                    .iter()
                    .take(3)
                    .map(|cents| cents.map_or("–".into(), |cents| signed(cents, 0)))
                    .join(" ");
                let state = RichText::new(format!("{cents}  {}", piece.state).trim())
                    .color(colour_of(piece.state));
                let row = Button::selectable(piece.id == self.id, piece.title()).right_text(state);
                if ui.add_sized([ui.available_width(), 22.0], row).clicked() {
                    self.choose(piece.id);
                }
            }
        });
    }
}

//! Under the needles: what the last task came to, and the piece's history.

use eframe::egui::{Grid, ScrollArea, Ui};
use eigentone_model::{Ensemble, State, signed};
use eigentone_tuning::{NoteReport, Verdict};
use eigentone_workflow::PlanReport;
use eigentone_workflow::bench::{BlankReport, PieceReport};

use itertools::Itertools;

use super::state::{BenchWorkspace, Outcome};
use crate::fields::length_text;
use crate::reports::{calibration, guide, next_cut, note};
use crate::session::Session;
use crate::{labels, theme};

impl BenchWorkspace {
    pub(super) fn outcome_ui(
        &mut self,
        ui: &mut Ui,
        project: &Ensemble,
        piece: Option<&PieceReport>,
        session: &Session,
        inches: bool,
    ) {
        let is_current = self.id.get(project) == self.outcome_member.as_ref();
        match (&self.outcome, piece) {
            (Outcome::Prompted(prompts), _) => prompts.ui(ui, inches),
            (Outcome::Planned(report), _)
                if project
                    .sets
                    .iter()
                    .flat_map(|set| &set.members)
                    .all(|member| member.is_unbegun()) =>
            {
                plan_ui(ui, report, inches)
            }
            (Outcome::Guide(taps), _) if is_current => guide::ui(ui, taps, inches),
            (Outcome::Shared(build), _) if is_current => {
                theme::form_ui(ui, |ui| notes_ui(ui, &build.notes, inches))
            }
            (Outcome::Measured(requests, report), _) if is_current => {
                let may_choose = report.calibration.is_ambiguous
                    && requests.1.can_be_repeated()
                    && self.task.is_none();
                if let Some(pairing) = blank_ui(ui, report, may_choose, inches) {
                    let (request, mut calibration) = *requests.clone();
                    calibration.options.pairing = Some(pairing);
                    self.run_calibration(request, calibration, project, session);
                }
            }
            // The cut stays in view while the piece is tapped again, since its steps say when to stop.
            (Outcome::Advised(report), Some(piece))
                if report.row.id == self.id
                    && report.row.rounds <= piece.row.rounds
                    && report.advice.is_some() =>
            {
                let remarks = PieceReport { tube: piece.tube, ..*report.clone() }.remarks(inches);
                report.advice.iter().for_each(|advice| next_cut::ui(ui, advice, &remarks, inches));
            }
            (_, Some(piece)) => {
                ui.label(match piece.row.state {
                    State::Planned => {
                        "Measure its blank under Blank, or cut it as drawn and tap it under Taps."
                    }
                    State::Measured => "Cut it to its drawing, and then tap it under Taps.",
                    State::Roughed => {
                        "Tap it until each needle is steady, and then click Next cut."
                    }
                    State::Finished => "It was in tune when it was last tapped.",
                });
                piece.remarks(inches).into_iter().for_each(|remark| theme::remark_ui(ui, remark));
            }
            (_, None) => {}
        }
    }
}

/// How many notes were reached, and then each one that was not.
fn notes_ui(ui: &mut Ui, notes: &[NoteReport], inches: bool) {
    let reached = notes.iter().filter(|note| note.reached).count();
    if !notes.is_empty() {
        ui.label(format!("{reached} of {} pieces are designed to their targets.", notes.len()));
    }
    for report in notes.iter().filter(|note| notes.len() == 1 || note.verdict() != Verdict::Tuned) {
        note::note_ui(ui, report, |_| None, inches);
    }
}

fn plan_ui(ui: &mut Ui, report: &PlanReport, inches: bool) {
    theme::form_ui(ui, |ui| {
        for (name, notes) in report.by_set() {
            if report.sets.len() > 1 {
                ui.label(format!("The {name} set"));
            }
            ui.push_id(name, |ui| notes_ui(ui, notes, inches));
        }
        if let Some(worst_mm) = report.cords.iter().map(|row| row.worst_mm).reduce(f64::max) {
            ui.label(format!(
                "Straight cords pass within {} of every node.",
                length_text((10.0 * worst_mm).ceil() / 10.0, inches)
            ));
        }
        report
            .build
            .warnings
            .iter()
            .for_each(|warning| _ = ui.colored_label(theme::RED, labels::worded(warning)));
        theme::remark_ui(
            ui,
            "Save it, pick a note under Pieces, and measure its blank. The keys play it at every stage.",
        );
    });
}

/// Returns the number of a pairing that has just been chosen.
fn blank_ui(ui: &mut Ui, report: &BlankReport, may_choose: bool, inches: bool) -> Option<usize> {
    let missed = report.notes.iter().filter(|note| !note.reached).map(|note| note.note).join(", ");
    match &report.piece {
        _ if report.calibration.is_ambiguous => {
            ui.colored_label(theme::RED, "That is only a guess, so the project was not changed.")
        }
        _ if !missed.is_empty() => {
            ui.colored_label(theme::RED, format!("This stock cannot be tuned to {missed}."))
        }
        Some(piece) => ui.label(format!(
            "The blank is for {}. Saw and plane it to {}, and cut it to its new drawing.",
            piece.title(),
            report
                .piece_mm
                .iter()
                .flatten()
                .map(|&mm| length_text((100.0 * mm).round() / 100.0, inches))
                .join(" × ")
        )),
        None => {
            ui.label(format!("{} pieces were designed again in this material.", report.notes.len()))
        }
    };
    for warning in report.notes.iter().flat_map(|note| note.warnings.iter()) {
        ui.colored_label(theme::AMBER, labels::worded(warning));
    }
    calibration::ui(ui, &report.calibration, may_choose)
}

/// Each round of a piece's taps.
pub(super) fn history_ui(ui: &mut Ui, piece: &PieceReport) {
    if piece.row.rounds == 0 {
        return theme::remark_ui(ui, "It has not been tapped since it was cut.");
    }
    ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        Grid::new("history").striped(true).min_col_width(64.0).show(ui, |ui| {
            let names = piece.needles.iter().map(|needle| theme::capitalised(&needle.name));
            let headings = ["Round", "Taps", "°C"]
                .map(String::from)
                .into_iter()
                .chain(names)
                .chain(["The cut did".into()]);
            headings.for_each(|heading| _ = ui.label(theme::faint(heading)));
            ui.end_row();
            for (round, number) in piece.history.iter().filter(|round| round.taps > 0).zip(1..) {
                let counts = [
                    number.to_string(),
                    round.taps.to_string(),
                    round.temperature_c.map(|degrees| format!("{degrees:.0}")).unwrap_or_default(),
                ];
                let cents = round
                    .cents
                    .iter()
                    .map(|cents| cents.map_or("–".into(), |cents| signed(cents, 1)));
                let outcome = round.outcome.map(|share| format!("{:.0} %", 100.0 * share));
                counts.into_iter().chain(cents).chain(outcome).for_each(|cell| _ = ui.label(cell));
                ui.end_row();
            }
        });
    });
}

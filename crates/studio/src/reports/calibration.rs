//! What a calibration came to: its partials, its constants, and any rival pairings to choose among.

use eframe::egui::{Grid, RichText, ScrollArea, Ui};
use eigentone_model::{in_figures, signed};
use eigentone_tuning::calibration::{CalibrateReport, Certainty, MatchReport};

use crate::{labels, theme};

/// Shows a calibration's report. If `may_choose`, returns the number of a pairing that has just
/// been chosen.
pub(crate) fn ui(ui: &mut Ui, report: &CalibrateReport, may_choose: bool) -> Option<usize> {
    let scrolled = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let chosen = (may_choose && !report.rivals.is_empty()).then(|| pairings_ui(ui, report));
        for warning in report.warnings.iter() {
            ui.colored_label(theme::RED, labels::worded(warning));
        }

        ui.horizontal_top(|ui| {
            Grid::new("partials").min_row_height(16.0).show(ui, |ui| partials_ui(ui, report));
            ui.separator();
            Grid::new("constants").min_row_height(16.0).show(ui, |ui| constants_ui(ui, report));
        });
        chosen.flatten()
    });
    scrolled.inner
}

fn pairings_ui(ui: &mut Ui, report: &CalibrateReport) -> Option<usize> {
    let rivals = report
        .rivals
        .iter()
        .map(|rival| (rival.pairing, rival.lines().collect::<Vec<_>>().join("\n")));
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (number, about) in [(1, "The one that is shown".into())].into_iter().chain(rivals) {
            if ui.button(format!("Use pairing {number}")).on_hover_text(about).clicked() {
                chosen = Some(number);
            }
        }
    });
    chosen
}

fn partials_ui(ui: &mut Ui, report: &CalibrateReport) {
    for MatchReport { measured_hz, mode, cents, .. } in &report.partials {
        ui.label(format!("{measured_hz:.1} Hz"));
        ui.label(format!("mode {mode}, {} cents", signed(*cents, 1)));
        ui.end_row();
    }
}

/// Lists the material's constants, the best known first.
fn constants_ui(ui: &mut Ui, report: &CalibrateReport) {
    let mut constants: Vec<_> = report.constants.iter().collect();
    constants.sort_by_key(|constant| report.certainty(constant));
    for constant in constants {
        let certainty = report.certainty(constant);
        let colour = match certainty {
            Certainty::Measured => theme::GREEN,
            Certainty::Ambiguous => theme::AMBER,
            Certainty::Assumed => theme::FAINT,
        };
        let uncertainty =
            constant.doubt_percent.map(|percent| format!(", ±{} %", in_figures(percent, 2)));
        ui.label(&constant.name);
        ui.label(format!("{} {}", in_figures(constant.after, 4), constant.unit));
        let text = certainty.label().to_owned() + &uncertainty.unwrap_or_default();
        ui.label(RichText::new(text).color(colour));
        ui.end_row();
    }
}

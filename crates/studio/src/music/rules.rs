//! The controls for how pitches find their bodies.

use eframe::egui::{DragValue, Ui};
use eigentone_model::{Fit, PitchFrom, Rules};

use crate::fields::{FIELD_WIDTH, choice_ui, number_ui, row_ui};

const FITS: [(Fit, &str); 3] =
    [(Fit::Octave, "By octaves"), (Fit::Nearest, "The nearest"), (Fit::Exact, "Never")];
const PITCHES: [(PitchFrom, &str); 2] =
    [(PitchFrom::Label, "Its label"), (PitchFrom::Measured, "Its solved pitch")];

pub(super) fn ui(ui: &mut Ui, rules: &mut Rules) {
    rules.fit = choice_ui(ui, "Borrow", rules.fit, &FITS).unwrap_or(rules.fit);
    rules.pitch_from =
        choice_ui(ui, "Shift from", rules.pitch_from, &PITCHES).unwrap_or(rules.pitch_from);
    ui.checkbox(&mut rules.layer, "Layer the sets")
        .on_hover_text("Every set that can play a note does");
    ui.checkbox(&mut rules.keep_level, "Keep a borrowed body's level");
    ui.checkbox(&mut rules.drums, "Play channel 10 as pitches");
    number_ui(ui, "Variation", &mut rules.variation, 0.0..=1.0, "");
    row_ui(ui, "Seed", |ui| {
        ui.add_sized([FIELD_WIDTH, 22.0], DragValue::new(&mut rules.seed).speed(0.1))
    });
    if !rules.muted.is_empty() && ui.button(format!("Unmute all {}", rules.muted.len())).clicked() {
        rules.muted.clear();
    }
}

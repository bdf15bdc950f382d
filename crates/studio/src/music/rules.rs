//! The controls for how pitches find their bodies.

use eframe::egui::{DragValue, Ui};
use eigentone_model::{Fit, PitchFrom, Rules};

use crate::fields::{number_ui, select_ui, widget_ui};

const FITS: [(Fit, &str); 3] =
    [(Fit::Octave, "By octaves"), (Fit::Nearest, "The nearest"), (Fit::Exact, "Never")];
const PITCHES: [(PitchFrom, &str); 2] =
    [(PitchFrom::Label, "Its label"), (PitchFrom::Measured, "Its solved pitch")];

pub(super) fn ui(ui: &mut Ui, rules: &mut Rules) {
    select_ui(ui, "Borrow", &mut rules.fit, &FITS);
    select_ui(ui, "Shift from", &mut rules.pitch_from, &PITCHES);
    ui.checkbox(&mut rules.layer, "Layer the sets")
        .on_hover_text("Every set that can play a note does");
    ui.checkbox(&mut rules.keep_level, "Keep a borrowed body's level");
    ui.checkbox(&mut rules.drums, "Play channel 10 as pitches");
    number_ui(ui, "Variation", &mut rules.variation, 0.0..=1.0, "");
    widget_ui(ui, "Seed", DragValue::new(&mut rules.seed).speed(0.1));
    if !rules.muted.is_empty() && ui.button(format!("Unmute all {}", rules.muted.len())).clicked() {
        rules.muted.clear();
    }
}

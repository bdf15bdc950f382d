//! A tuning system.

use std::path::PathBuf;

use eframe::egui::Ui;
use eigentone_model::{DEFAULT_A4_HZ, limits};
use eigentone_workflow::TemperamentOptions;

use crate::fields::{given_ui, number_ui, text_ui};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct TemperamentForm {
    pub(crate) a4_hz: Option<f64>,
    stretch_cents: f64,
    beat_hz: f64,
    scale: String,
    keymap: String,
}

impl TemperamentForm {
    pub(crate) fn ui(&mut self, ui: &mut Ui) {
        given_ui(ui, "A4", &mut self.a4_hz, DEFAULT_A4_HZ, limits::A4_HZ, "Hz");
        number_ui(ui, "Stretch", &mut self.stretch_cents, limits::STRETCH_CENTS, "cents");
        number_ui(ui, "Beat", &mut self.beat_hz, limits::BEAT_HZ, "Hz");
        text_ui(ui, "Scale", &mut self.scale, "a .scl file");
        text_ui(ui, "Keymap", &mut self.keymap, "a .kbm file");
    }

    pub(crate) fn options(&self) -> TemperamentOptions {
        let path =
            |typed: &str| Some(typed.trim()).filter(|typed| !typed.is_empty()).map(PathBuf::from);
        TemperamentOptions {
            a4_hz: self.a4_hz,
            scale: path(&self.scale),
            keymap: path(&self.keymap),
            stretch_cents: Some(self.stretch_cents).filter(|&cents| cents != 0.0),
            beat_hz: Some(self.beat_hz).filter(|&hz| hz != 0.0),
        }
    }

    /// A phrase for each setting that moves notes from their standard pitches.
    pub(crate) fn phrases(&self) -> impl Iterator<Item = String> {
        let TemperamentOptions { a4_hz, scale, keymap, stretch_cents, beat_hz } = self.options();
        let named = |path: PathBuf| path.file_name().map(|name| name.display().to_string());
        let each = [
            a4_hz.filter(|&hz| hz != DEFAULT_A4_HZ).map(|hz| format!("A4 at {hz} Hz")),
            scale.and_then(named),
            keymap.and_then(named),
            stretch_cents.map(|cents| format!("octaves stretched by {cents} cents")),
            beat_hz.map(|hz| format!("a beat of {hz} Hz")),
        ];
        each.into_iter().flatten()
    }
}

/// The temperament's controls behind a tick box, so that they are in sight whenever they are in
/// force.
pub(crate) fn if_ticked_ui(ui: &mut Ui, label: &str, temperament: &mut Option<TemperamentForm>) {
    let first = TemperamentForm { a4_hz: Some(DEFAULT_A4_HZ), ..TemperamentForm::default() };
    crate::fields::optional_ui(ui, label, temperament, first, |ui, form| form.ui(ui));
}

pub(crate) fn options_of(temperament: Option<&TemperamentForm>) -> TemperamentOptions {
    temperament.map(TemperamentForm::options).unwrap_or_default()
}

//! What is done to a sound after the ears.

use eframe::egui::Ui;
use eigentone_model::{Effects, limits};

use crate::fields::{given_ui, number_ui, optional_ui, text_ui};

pub(crate) fn ui(ui: &mut Ui, effects: &mut Effects) {
    let Effects { gate_db, low_cut_hz, high_cut_hz, reverb, reverb_s, room, room_mix } = effects;
    optional_ui(ui, "Gate", gate_db, -50.0, |ui, db| {
        _ = number_ui(ui, "Threshold", db, limits::GATE_DB, "dB")
    });
    optional_ui(ui, "Low cut", low_cut_hz, 100.0, |ui, hz| {
        _ = number_ui(ui, "Below", hz, limits::CUT_HZ, "Hz")
    });
    optional_ui(ui, "High cut", high_cut_hz, 4000.0, |ui, hz| {
        _ = number_ui(ui, "Above", hz, limits::CUT_HZ, "Hz")
    });
    optional_ui(ui, "Reverb", reverb, 0.25, |ui, mix| {
        number_ui(ui, "Reverb mix", mix, 0.0..=1.0, "");
        given_ui(ui, "Decay", reverb_s, Effects::REVERB_S, limits::REVERB_S, "s");
    });
    let mut name = room.clone().unwrap_or_default();
    text_ui(ui, "Room", &mut name, "hall.wav")
        .on_hover_text("The path of a sound file that holds a room's impulse response");
    *room = Some(name).filter(|name| !name.is_empty());
    if room.is_some() {
        given_ui(ui, "Room mix", room_mix, 1.0, 0.0..=1.0, "");
    }
}

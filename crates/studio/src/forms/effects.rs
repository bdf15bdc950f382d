//! What is done to a sound after the ears.

use eframe::egui::{TextEdit, Ui};
use eigentone_model::{Effects, limits};

use crate::fields::{FIELD_WIDTH, number_ui, optional_ui, row_ui};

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
        let mut time_s = reverb_s.unwrap_or(Effects::REVERB_S);
        if number_ui(ui, "Decay", &mut time_s, limits::REVERB_S, "s") {
            *reverb_s = Some(time_s);
        }
    });
    let mut name = room.clone().unwrap_or_default();
    let field = TextEdit::singleline(&mut name).hint_text("hall.wav");
    row_ui(ui, "Room", |ui| ui.add_sized([FIELD_WIDTH, 22.0], field))
        .on_hover_text("The path of a sound file that holds a room's impulse response");
    *room = Some(name).filter(|name| !name.is_empty());
    let mut mix = room_mix.unwrap_or(1.0);
    if room.is_some() && number_ui(ui, "Room mix", &mut mix, 0.0..=1.0, "") {
        *room_mix = Some(mix);
    }
}

//! The finer points of a tool, and the effects.

use eframe::egui::{TextEdit, Ui};
use eigentone_model::{Damper, Effects, Tool, limits};
use eigentone_workflow::Technique;

use crate::fields::{FIELD_WIDTH, choice_ui, length_ui, number_ui, optional_ui, row_ui};
use crate::session::Session;

const DIRECTIONS: [(Option<[f64; 3]>, &str); 4] = [
    (None, "Straight in"),
    (Some([0.0, 0.0, -1.0]), "Down"),
    (Some([1.0, 0.0, 0.0]), "Along x"),
    (Some([0.0, 1.0, 0.0]), "Along y"),
];
const DAMPERS: [(Option<Damper>, &str); 3] =
    [(None, "Ring on"), (Some(Damper::Finger), "Finger"), (Some(Damper::Felt), "Felt")];

pub(super) fn touch_ui(ui: &mut Ui, tool: Tool, session: &mut Session, inches: bool) {
    if let Some(direction) = choice_ui(ui, "Direction", session.direction, &DIRECTIONS) {
        session.direction = direction;
        session
            .instrument
            .as_ref()
            .map(|instrument| instrument.strike().clone())
            .into_iter()
            .for_each(|place| session.aim(place));
    }
    let Technique { damper, mallet_g, mallet_stiffness, is_continuous, radius_mm, .. } =
        &mut session.technique;
    *damper = choice_ui(ui, "Key up", *damper, &DAMPERS).unwrap_or(*damper);
    match tool {
        Tool::Bow => {
            _ = ui
                .checkbox(is_continuous, "Continuous contact")
                .on_hover_text("Without it, the bow is a train of small impacts")
        }
        Tool::Region => optional_ui(ui, "Own radius", radius_mm, 20.0, |ui, mm| {
            _ = length_ui(ui, "Radius", mm, limits::SIZE_MM, inches)
        }),
        _ => {}
    }
    if matches!(tool, Tool::Strike | Tool::Repeat | Tool::Region) {
        optional_ui(ui, "Own mallet mass", mallet_g, 25.0, |ui, grams| {
            _ = number_ui(ui, "Mass", grams, limits::MALLET_G, "g")
        });
        optional_ui(ui, "Own mallet stiffness", mallet_stiffness, 5e7, |ui, stiffness| {
            let (mut millions, limits) = (*stiffness / 1e6, Technique::STIFFNESS);
            if number_ui(
                ui,
                "MN/m^1.5",
                &mut millions,
                limits.start() / 1e6..=limits.end() / 1e6,
                "",
            ) {
                *stiffness = millions * 1e6;
            }
        });
    }
}

pub(crate) fn effects_ui(ui: &mut Ui, effects: &mut Effects) {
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
        .on_hover_text("The path of a WAV, AIFF or FLAC file that holds a room's impulse response");
    *room = Some(name).filter(|name| !name.is_empty());
    let mut mix = room_mix.unwrap_or(1.0);
    if room.is_some() && number_ui(ui, "Room mix", &mut mix, 0.0..=1.0, "") {
        *room_mix = Some(mix);
    }
}

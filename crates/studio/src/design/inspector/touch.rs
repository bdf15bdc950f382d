//! The finer points of a tool.

use eframe::egui::Ui;
use eigentone_instrument::Technique;
use eigentone_model::{Damper, Tool, limits};

use crate::fields::{choice_ui, length_ui, number_ui, optional_ui, select_ui};
use crate::session::Session;

const DIRECTIONS: [(Option<[f64; 3]>, &str); 4] = [
    (None, "Straight in"),
    (Some([0.0, 0.0, -1.0]), "Down"),
    (Some([1.0, 0.0, 0.0]), "Along x"),
    (Some([0.0, 1.0, 0.0]), "Along y"),
];
const DAMPERS: [(Option<Damper>, &str); 3] =
    [(None, "Ring on"), (Some(Damper::Finger), "Finger"), (Some(Damper::Felt), "Felt")];

pub(super) fn ui(ui: &mut Ui, tool: Tool, session: &mut Session, inches: bool) {
    if let Some(direction) = choice_ui(ui, "Direction", session.direction, &DIRECTIONS) {
        session.direction = direction;
        if let Some(instrument) = &session.instrument {
            session.aim(instrument.strike().clone());
        }
    }
    let Technique {
        damper,
        mallet_g,
        mallet_stiffness,
        is_continuous,
        radius_mm,
        turns_per_second,
        ..
    } = &mut session.technique;
    select_ui(ui, "Key up", damper, &DAMPERS);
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
    if matches!(tool, Tool::Bow | Tool::Rub) {
        optional_ui(ui, "Travel round the rim", turns_per_second, 0.5, |ui, turns| {
            _ = number_ui(ui, "Turns a second", turns, Technique::TURNS_PER_SECOND, "")
        });
    }
    if matches!(tool, Tool::Strike | Tool::Repeat | Tool::Region) {
        optional_ui(ui, "Own mallet mass", mallet_g, 25.0, |ui, grams| {
            _ = number_ui(ui, "Mass", grams, limits::MALLET_G, "g")
        });
        optional_ui(ui, "Own mallet stiffness", mallet_stiffness, 5e7, |ui, stiffness| {
            let mut millions = *stiffness / 1e6;
            let limits = limits::MALLET_STIFFNESS;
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

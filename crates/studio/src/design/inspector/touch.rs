//! The finer points of a tool, which are stored with the design.

use eframe::egui::Ui;
use eigentone_instrument::Technique;
use eigentone_model::{Damper, Design, Sound, Strike, Tool, limits};

use crate::fields::{choice_ui, given_ui, length_ui, number_ui, optional_ui, select_ui};

const DIRECTIONS: [(Option<[f64; 3]>, &str); 4] = [
    (None, "Straight in"),
    (Some([0.0, 0.0, -1.0]), "Down"),
    (Some([1.0, 0.0, 0.0]), "Along x"),
    (Some([0.0, 1.0, 0.0]), "Along y"),
];
const DAMPERS: [(Option<Damper>, &str); 3] =
    [(None, "Ring on"), (Some(Damper::Finger), "Finger"), (Some(Damper::Felt), "Felt")];

/// Shows the controls. `struck` is where the body is now played.
pub(super) fn ui(ui: &mut Ui, design: &mut Design, struck: Option<&Strike>, inches: bool) {
    if let Some(struck) = struck.filter(|_| design.body.has_shape())
        && let Some(direction) = choice_ui(
            ui,
            "Direction",
            design.default_strike().and_then(|strike| strike.direction),
            &DIRECTIONS,
        )
    {
        // A direction is stored as part of a strike.
        if design.contacts.is_empty() {
            design.strike = Some(Strike { direction, ..struck.clone() });
        }
        design.contacts.iter_mut().for_each(|contact| contact.strike.direction = direction);
    }
    let before = design.sound.clone().unwrap_or_default();
    let mut sound = before.clone();
    sound_ui(ui, &mut sound, design.tool(), inches);
    if sound != before {
        design.sound = Some(sound);
    }
}

fn sound_ui(ui: &mut Ui, sound: &mut Sound, tool: Tool, inches: bool) {
    select_ui(ui, "Key up", &mut sound.damper, &DAMPERS);
    match tool {
        Tool::Bow => {
            let mut is_continuous = !sound.no_contact;
            ui.checkbox(&mut is_continuous, "Continuous contact")
                .on_hover_text("Without it, the bow is a train of small impacts");
            sound.no_contact = !is_continuous;
        }
        Tool::Repeat => given_ui(
            ui,
            "Blows a second",
            &mut sound.per_second,
            Technique::PER_SECOND,
            limits::PER_SECOND,
            "",
        ),
        Tool::Region => optional_ui(ui, "Own radius", &mut sound.radius_mm, 20.0, |ui, mm| {
            _ = length_ui(ui, "Radius", mm, limits::SIZE_MM, inches)
        }),
        _ => {}
    }
    if matches!(tool, Tool::Bow | Tool::Rub) {
        given_ui(ui, "Pressure", &mut sound.pressure, Technique::PRESSURE, 0.0..=1.0, "");
        optional_ui(ui, "Travel round the rim", &mut sound.turns_per_second, 0.5, |ui, turns| {
            _ = number_ui(ui, "Turns a second", turns, limits::TURNS_PER_SECOND, "")
        });
    }
    if matches!(tool, Tool::Strike | Tool::Repeat | Tool::Region) {
        optional_ui(ui, "Own mallet mass", &mut sound.mallet_g, 25.0, |ui, grams| {
            _ = number_ui(ui, "Mass", grams, limits::MALLET_G, "g")
        });
        optional_ui(
            ui,
            "Own mallet stiffness",
            &mut sound.mallet_stiffness,
            5e7,
            |ui, stiffness| {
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
            },
        );
    }
}

//! The typed values of a scene, and of the thing that is selected.

use std::ops::RangeInclusive;

use eframe::egui::{ScrollArea, Ui};
use eigentone_model::{Note, NoteName, Scene, Thing, ThingKind, limits};

use super::painting::pitch_text;
use super::state::SceneWorkspace;
use crate::fields::{
    button_ui, count_ui, folded_ui, given_ui, length_ui, name_ui, number_ui, optional_ui, select_ui,
};
use crate::forms::{effects, material, section};
use crate::theme;

impl SceneWorkspace {
    pub(super) fn scene_ui(&mut self, ui: &mut Ui, inches: bool) {
        let scene = &mut self.document.contents;
        ScrollArea::vertical().max_height(ui.available_height() - 90.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            theme::heading_ui(ui, "Scene");
            name_ui(ui, &mut scene.name);
            for (mm, label) in scene.size_mm.iter_mut().zip(["Width", "Height"]) {
                length_ui(ui, label, mm, limits::SCENE_MM, inches);
            }
            given_ui(ui, "Moves for", &mut scene.seconds, Scene::SECONDS, limits::SCENE_S, "s");
            given_ui(
                ui,
                "Gravity",
                &mut scene.gravity_m_s2,
                Scene::GRAVITY_M_S2,
                limits::GRAVITY_M_S2,
                "m/s²",
            );
            optional_ui(ui, "Wind", &mut scene.wind_m_s, 5.0, |ui, speed| {
                number_ui(ui, "Gusts", speed, 0.0..=limits::SPEED_M_S, "m/s");
            });
            let given = usize::from(scene.voices.unwrap_or(Scene::VOICES));
            let mut voices = given;
            count_ui(ui, "Voices", &mut voices, limits::THINGS);
            if voices != given {
                scene.voices = Some(voices as u16);
            }
            ui.separator();
            theme::heading_ui(ui, "Scale");
            theme::remark_ui(ui, "Bars and chimes are cut to the nearest of these.");
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for name in NoteName::all() {
                    let is_in = scene.scale.contains(&name);
                    if ui.selectable_label(is_in, name.to_string()).clicked() {
                        scene.scale.retain(|&other| other != name);
                        scene.scale.extend((!is_in).then_some(name));
                        scene.scale.sort_unstable();
                    }
                }
            });
            folded_ui(ui, "Effects", |ui| effects::ui(ui, &mut scene.effects));
        });
    }

    pub(super) fn thing_ui(&mut self, ui: &mut Ui, inches: bool) {
        let Some((index, thing)) = self
            .selected
            .and_then(|index| Some((index, self.document.contents.things.get_mut(index)?)))
        else {
            theme::heading_ui(ui, "Thing");
            theme::remark_ui(ui, "Click one to change it.");
            return;
        };
        let solved = self
            .snapshot
            .solved
            .things()
            .nth(index)
            .filter(|shown| *shown.0 == *thing)
            .map(|shown| shown.1.clone());
        let mut is_removed = false;
        theme::form_ui(ui, |ui| {
            theme::heading_ui(ui, &thing.kind.to_string());
            ui.label(solved.as_ref().map_or(theme::faint("Not yet solved"), |timbre| {
                let pitch = timbre.hz.map_or("rings above hearing".into(), |hz| {
                    format!("{hz:.1} Hz, {}", pitch_text(hz))
                });
                format!("{:.0} g, {pitch}", 1e3 * timbre.mass_kg).into()
            }));
            let (size_mm, hz) =
                solved.map_or((thing.size_mm(), None), |timbre| (timbre.size_mm, timbre.hz));
            match &thing.design {
                Some(design) => {
                    _ = ui.label(design.name.clone().unwrap_or(format!("A {}", design.body.kind())))
                }
                None => shape_ui(ui, thing, size_mm, hz, inches),
            }
            ui.separator();
            motion_ui(ui, thing, inches);
            ui.separator();
            is_removed = button_ui(ui, "Remove", "Delete");
        });
        if is_removed {
            self.remove_selected();
        }
    }
}

/// The controls for a thing's material and shape. `size_mm` and `hz` are those that it was solved
/// to have.
fn shape_ui(ui: &mut Ui, thing: &mut Thing, mut size_mm: f64, hz: Option<f64>, inches: bool) {
    let mut chosen = thing.material();
    material::name_ui(ui, &mut chosen, thing.kind != ThingKind::Ball);
    if chosen != thing.material() {
        thing.material = Some(chosen);
    }
    let Some(mut section) = thing.section() else {
        if length_ui(ui, "Diameter", &mut size_mm, limits::THING_MM, inches) {
            thing.diameter_mm = Some(size_mm);
        }
        return;
    };
    if length_ui(ui, "Length", &mut size_mm, limits::THING_MM, inches) {
        thing.length_mm = Some(size_mm);
        thing.note = None;
    }
    let had_note = thing.note.is_some();
    optional_ui(
        ui,
        "Cut it to a note",
        &mut thing.note,
        Note::naming(hz.unwrap_or(880.0)).0,
        |ui, note| {
            let names: Vec<_> =
                Note::all().skip(24).take(96).map(|note| (note, note.to_string())).collect();
            let choices: Vec<_> = names.iter().map(|named| (named.0, &*named.1)).collect();
            select_ui(ui, "Note", note, &choices);
        },
    );
    if had_note != thing.note.is_some() {
        thing.length_mm = had_note.then_some(size_mm);
    }
    section::ui(ui, &mut section, inches);
    if Some(section) != thing.section() {
        thing.section = Some(section);
    }
}

fn motion_ui(ui: &mut Ui, thing: &mut Thing, inches: bool) {
    let reach: RangeInclusive<f64> = -*limits::SCENE_MM.end()..=*limits::SCENE_MM.end();
    for (mm, label) in thing.at_mm.iter_mut().zip(["Across", "Up"]) {
        length_ui(ui, label, mm, reach.clone(), inches);
    }
    given_ui(ui, "Angle", &mut thing.angle_deg, 0.0, limits::ANGLE_DEG, "°");
    let bounce = thing.bounce();
    given_ui(ui, "Bounce", &mut thing.bounce, bounce, limits::BOUNCE, "");
    given_ui(ui, "Appears at", &mut thing.start_s, 0.0, 0.0..=*limits::SCENE_S.end(), "s");
    let mut is_fixed = thing.is_fixed();
    if ui.checkbox(&mut is_fixed, "Fixed").changed() {
        thing.fixed = Some(is_fixed);
        thing.cord_mm = None;
        thing.velocity_m_s = None;
        thing.every_s = None;
    }
    if is_fixed {
        return;
    }
    let mut cord_mm = thing.cord_mm();
    let cord_ui =
        |ui: &mut Ui, mm: &mut f64| _ = length_ui(ui, "Cord", mm, limits::THING_MM, inches);
    match &mut cord_mm {
        Some(mm) if thing.kind == ThingKind::Chime => cord_ui(ui, mm),
        cord_mm => optional_ui(ui, "Hangs", cord_mm, 100.0, cord_ui),
    }
    if cord_mm != thing.cord_mm() {
        thing.cord_mm = cord_mm;
    }
    optional_ui(ui, "Thrown", &mut thing.velocity_m_s, [1.0, 0.0], |ui, velocity| {
        for (speed, label) in velocity.iter_mut().zip(["Rightward", "Upward"]) {
            number_ui(ui, label, speed, -limits::SPEED_M_S..=limits::SPEED_M_S, "m/s");
        }
    });
    optional_ui(ui, "Put back", &mut thing.every_s, 4.0, |ui, seconds| {
        number_ui(ui, "Every", seconds, limits::SCENE_S, "s");
    });
}

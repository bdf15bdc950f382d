//! Holding a tool on the body, and the air round it.

use eframe::egui::{Event, Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use eigentone_host::on_cpu;
use eigentone_model::Tool;
use eigentone_workflow::editing;

use crate::person::Person;
use crate::start;

impl Person {
    fn hold(&mut self, key: Key, pressed: bool) {
        let modifiers = Modifiers::NONE;
        self.window.event(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        });
        self.window.step();
    }

    /// The greatest sample of the last 50 ms that were heard.
    fn loudness(&self) -> f32 {
        let last = self.studio().heard().frames().iter().rev().take(2400);
        last.fold(0.0, |max, frame| max.max(frame[0].abs()))
    }
}

#[test]
fn a_bow_sounds_while_its_key_is_down_and_a_felt_then_stops_it() {
    let (_folder, mut person) = start();
    person.wait_until(|person| !person.studio().is_solving());
    person.choose("Tool", "Bow");
    person.click("Touch");
    person.click("Tap it after each edit");
    person.choose("Key up", "Felt");
    assert_eq!(person.studio().design().tool(), Tool::Bow);

    person.hold(Key::A, true);
    person.wait_until(|person| person.studio().heard().frames().len() > 100_000);
    let held = person.loudness();
    assert!(held > 0.005, "{held}");
    person.hold(Key::A, false);
    person.wait_until(|person| person.loudness() < held / 100.0);
}

#[test]
fn a_tube_needs_no_solve_and_the_layers_are_saved_and_change_no_sound() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder().wgpu());
    person.wait_until(|person| !person.studio().is_solving());
    let edits = person.studio().solve_count();
    person.click("Mounts and air");
    person.choose("Resonator", "Tube");
    let tube = person.studio().instrument().unwrap().resonators().next().unwrap().clone();
    let quarter_mm = tube.length_mm.unwrap() + 0.4 * tube.bore_mm.unwrap();
    assert!((quarter_mm * person.hz(0) / 85_800.0 - 1.0).abs() < 1e-3);

    person.choose("Resonator", "None");
    person.click("Nodes");
    let view = person.window.get_by_role_and_label(Role::Canvas, "Body").rect();
    let coloured = |person: &mut Person| {
        let picture = person.window.render().unwrap();
        let within = picture
            .enumerate_pixels()
            .filter(|(x, y, _)| view.contains([*x as f32, *y as f32].into()));
        within.filter(|pixel| pixel.2[0].abs_diff(pixel.2[2]) > 15).count()
    };
    let before = coloured(&mut person);
    let voice = person.studio().instrument().unwrap().blow(0.8).voice;
    person.click("Layers");
    person.click("Radiated field");
    person.press(Modifiers::NONE, Key::Escape);
    assert!(coloured(&mut person) > before + 3000);
    assert_eq!(
        (person.studio().instrument().unwrap().blow(0.8).voice, person.studio().solve_count()),
        (voice, edits)
    );

    person.press(Modifiers::COMMAND, Key::S);
    assert!(
        editing::open(&folder.path().join("square.json"), &on_cpu())
            .unwrap()
            .contents
            .view
            .unwrap()
            .field
            .shown
    );
}

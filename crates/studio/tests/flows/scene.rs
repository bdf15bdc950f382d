//! Dropping and throwing things, and the bodies that have a bridge or no shape.

use eframe::egui::{Key, Modifiers, Role};
use eigentone_host::on_cpu;
use eigentone_model::{ThingKind, cents};
use eigentone_workflow::editing;

use crate::person::Person;
use crate::start;

impl Person {
    fn at_mm(&self, thing: usize) -> Option<[f64; 2]> {
        Some(self.studio().scene_snapshot().things.get(thing)?.pose?.at_mm)
    }
}

#[test]
fn a_ball_is_dropped_on_a_bar_and_heard_and_the_scene_is_saved() {
    let (folder, mut person) = start();
    person.click("Scene");
    person.click("Bar");
    person.draw([700.0, 300.0], [900.0, 300.0]);
    person.wait_for_the_scene();
    person.click("A");
    person.wait_for_the_scene();
    let hz = person.studio().scene_snapshot().solved.timbres[0].hz.unwrap();
    assert!(cents(hz, 880.0).abs() < 0.3, "{hz} Hz");
    person.draw([800.0, 300.0], [800.0, 400.0]);
    assert_eq!(person.studio().scene().things[0].at_mm, [800.0, 400.0]);

    person.click("Ball");
    person.draw([820.0, 700.0], [820.0, 700.0]);
    person.wait_until(|person| {
        let is_heard = person.studio().heard().frames().iter().any(|frame| frame[0].abs() > 0.01);
        is_heard && person.studio().scene_snapshot().collisions > 0
    });
    person.press(Modifiers::COMMAND, Key::S);
    person.give_path("drop.json");
    let saved = editing::open_document(&folder.path().join("drop.json"), &on_cpu())
        .unwrap()
        .into_scene()
        .unwrap()
        .contents;
    assert_eq!(
        saved.things.iter().map(|thing| thing.kind).collect::<Vec<_>>(),
        [ThingKind::Bar, ThingKind::Ball]
    );

    person.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(person.studio().scene().things.len(), 1);
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("drop.json has changes that are not saved"));
}

#[test]
fn a_ball_is_thrown_by_a_drag_and_then_carried_without_changing_the_scene() {
    let (_folder, mut person) = start();
    person.click("Scene");
    person.fill(Role::SpinButton, "Gravity", "0");
    person.draw([400.0, 500.0], [520.0, 500.0]);
    person.wait_until(|person| {
        person.at_mm(0).is_some_and(|[x, y]| x > 450.0 && (y - 500.0).abs() < 1.0)
    });
    assert_eq!(person.studio().scene().things[0].velocity_m_s, Some([1.0, 0.0]));

    person.draw([300.0, 200.0], [300.0, 200.0]);
    person.wait_for_the_scene();
    let before = person.studio().scene().clone();
    person.button(person.place(300.0, 200.0), true);
    person.window.hover_at(person.place(300.0, 600.0));
    person.wait_until(|person| person.at_mm(1).is_some_and(|[_, y]| (y - 600.0).abs() < 5.0));
    person.button(person.place(300.0, 600.0), false);
    assert_eq!(*person.studio().scene(), before);
    person.press(Modifiers::NONE, Key::Delete);
    assert_eq!(person.studio().scene().things.len(), 1);
}

#[test]
fn a_wire_is_voiced_loaded_and_tuned() {
    let (_folder, mut person) = start();
    person.choose("Type", "wire");
    person.fill(Role::SpinButton, "Pitch", "300");
    person.wait_until(|person| person.hz(0) == 300.0 && person.sees("Waveguide"));
    person.click("Bridge");
    person.choose("Stands on", "A resonance");
    person.wait_until(|person| person.hz(0) < 299.9);

    person.click("Tune");
    person.fill(Role::TextInput, "Note", "A4");
    person.click("Tune it");
    person.wait_until(|person| person.sees("Accept"));
    person.click("Accept");
    person.wait_until(|person| cents(person.hz(0), 440.0).abs() < 0.3);
}

#[test]
fn the_open_design_stands_in_a_scene_and_rings_at_its_pitch() {
    let (_folder, mut person) = start();
    person.click("Scene");
    person.click("Your design");
    person.click("The open design");
    person.draw([800.0, 300.0], [800.0, 300.0]);
    person.wait_for_the_scene();
    let hz = person.studio().scene_snapshot().solved.timbres[0].hz.unwrap();
    assert!(cents(hz, person.hz(0)).abs() < 1.5, "{hz} Hz");
    person.click("Ball");
    person.draw([820.0, 600.0], [820.0, 600.0]);
    person.wait_until(|person| person.studio().scene_snapshot().collisions > 0);
}

//! The studio's limits, each met and passed. They are slow, so `benches/run limits` asks for them.

use std::f64::consts::TAU;

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use eigentone_host::home::HomeFolder;
use eigentone_workflow::home::Home;

use crate::person::{Person, SQUARE};
use crate::{holes, start};

impl Person {
    fn open(&mut self, name: &str, text: &str) {
        std::fs::write(self.folder.join(name), text).unwrap();
        self.press(Modifiers::COMMAND, Key::O);
        self.give_path(name);
        self.wait_for_the_solve();
    }
}

/// How many steps can be undone after a box is ticked 510 times.
fn steps_kept(workspace: &str, heading: Option<&str>, tick: &str) -> usize {
    let (_folder, mut person) = start();
    for label in [workspace].into_iter().chain(heading).chain([tick; 510]) {
        person.window.get_all_by_label(label).last().unwrap().click_accesskit();
        person.window.run_steps(if label == tick { 1 } else { 5 });
    }
    let mut undo = || {
        let is_spent = person.window.get_by_label("Undo").accesskit_node().is_disabled();
        person.window.get_by_label("Undo").click_accesskit();
        person.window.run_steps(2);
        (!is_spent).then_some(())
    };
    std::iter::from_fn(&mut undo).count()
}

#[test]
#[ignore = "it is slow"]
fn a_design_keeps_500_steps() {
    assert_eq!(steps_kept("Design", Some("Effects"), "Gate"), 500);
}

#[test]
#[ignore = "it is slow"]
fn an_ensemble_keeps_100_steps() {
    assert_eq!(steps_kept("Music", Some("Rules"), "Layer the sets"), 100);
}

#[test]
#[ignore = "it is slow"]
fn a_scene_keeps_200_steps() {
    assert_eq!(steps_kept("Scene", None, "Wind"), 200);
}

#[test]
#[ignore = "it is slow"]
fn the_longest_table_plays_its_lowest_2000_rows_on_more_than_24_notes() {
    let (_folder, mut person) = start();
    let row = |index: u32| format!(r#"{{"hz": {}, "t60_s": 30, "gain": 1}}"#, 200 + index);
    let rows = (0..100_000).map(row).collect::<Vec<_>>().join(",");
    person.open(
        "table.json",
        &format!(r#"{{"version": 1, "body": {{"type": "table", "modes": [{rows}]}}}}"#),
    );
    let solved = person.studio().instrument().unwrap().solved();
    assert_eq!((solved.modes.len(), solved.capped_at_hz), (2000, Some(2199.0)));
    (0..30).for_each(|_| person.press(Modifiers::NONE, Key::G));
    person
        .wait_until(|person| person.studio().heard().frames().iter().any(|frame| frame[0] > 0.01));
}

#[test]
#[ignore = "it is slow"]
fn a_contour_of_more_than_400_points_has_no_handle_on_any() {
    for (count, has_handles) in [(400, true), (401, false), (100_000, false)] {
        let (_folder, mut person) = start();
        let angles = (0..count).map(|step| TAU * f64::from(step) / f64::from(count));
        let points: Vec<_> = angles.map(|angle| [60.0 * angle.cos(), 40.0 * angle.sin()]).collect();
        let rectangle = r#""rectangle", "width_mm": 100, "height_mm": 100"#;
        person.open(
            "oval.json",
            &SQUARE.replace(rectangle, &format!(r#""polygon", "points_mm": {points:?}"#)),
        );
        person.draw(points[37], points[37]);
        assert_eq!(person.sees("POINT") || person.sees("SIDE"), has_handles, "{count}");
    }
}

#[test]
#[ignore = "it is slow"]
fn a_pattern_stops_at_40_by_40() {
    let (_folder, mut person) = start();
    person.click("Circle");
    person.draw([10.0, 10.0], [15.0, 10.0]);
    let sizes = [
        ("Diameter", "0.5"),
        ("Columns", "41"),
        ("Rows", "41"),
        ("Step right", "2"),
        ("Step up", "2"),
    ];
    sizes.into_iter().for_each(|(label, text)| person.fill(Role::SpinButton, label, text));
    person.window.get_by_label("Repeat the hole").click_accesskit();
    person.window.run_steps(3);
    assert_eq!(holes(person.studio().design()).len(), 1600);
    person.wait_for_the_solve();
}

#[test]
#[ignore = "it is slow"]
fn ten_files_are_recent() {
    let (folder, mut person) = start();
    (0..11).for_each(|index| person.open(&format!("{index}.json"), SQUARE));
    let recent = HomeFolder(folder.path().to_path_buf()).load_settings().recent;
    assert!(recent.len() == 10 && recent[0].ends_with("10.json"));
}

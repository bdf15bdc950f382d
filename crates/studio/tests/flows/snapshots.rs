//! Each workspace against its stored picture. After a change that is meant, run these with `UPDATE_SNAPSHOTS=1`, and
//! look at the new pictures.

use eframe::egui::Role;
use egui_kittest::{Harness, SnapshotOptions};
use tempfile::TempDir;

use crate::person::Person;

/// Graphics adapters differ in the pixels along a shape's edges. This many are fewer than a button has.
const EDGE_PIXELS: usize = 600;

fn start() -> (TempDir, Person) {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder().wgpu());
    person.wait_until(|person| !person.studio().is_solving());
    (folder, person)
}

impl Person {
    #[track_caller]
    fn assert_looks_like(&mut self, name: &str) {
        self.window.remove_cursor();
        self.wait_until(|person| !person.studio().is_solving() && !person.asks_for_a_frame());
        let options = SnapshotOptions::new().threshold(4.0).max_failed_pixels(EDGE_PIXELS);
        self.window.snapshot_options(name, &options);
    }
}

#[test]
fn design() {
    let (_folder, mut person) = start();
    person.click("Nodes");
    person.assert_looks_like("design");
}

#[test]
fn tune() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.click("Nodes");
    person.click("A range");
    person.fill(Role::TextInput, "Notes", "C6..E6");
    person.click("Build them");
    person.wait_until(|person| person.sees("5 of 5 tuned"));
    person.assert_looks_like("tune");
}

#[test]
fn music() {
    let (_folder, mut person) = start();
    person.click("Music");
    person.click("Add a set");
    person.click("A preset…");
    person.click("Glockenspiel");
    person.wait_until(|person| person.sees("Added glockenspiel"));
    person.assert_looks_like("music");
}

#[test]
fn scene() {
    let (_folder, mut person) = start();
    person.drop_file("marbles".as_ref());
    person.wait_for_the_scene();
    person.assert_looks_like("scene");
}

#[test]
fn bench() {
    let (_folder, mut person) = start();
    person.click("Bench");
    person.drop_file(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/v1-project.json").as_ref(),
    );
    person.click("Pieces");
    person.click("Taps");
    person.click("History");
    person.assert_looks_like("bench");
}

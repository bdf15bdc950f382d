//! What is on the screen is what is saved, and no work is lost unasked.

use std::path::Path;

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use eigentone_host::on_cpu;
use eigentone_model::{Design, Ensemble};
use eigentone_speaker::Speaker;
use eigentone_workflow::editing;

use crate::person::{Person, SQUARE};
use crate::{size_mm, start};

fn design_in(folder: &Path, name: &str) -> Design {
    editing::open(&folder.join(name), &on_cpu()).unwrap().contents
}

fn ensemble_in(folder: &Path, name: &str) -> Ensemble {
    editing::open_document(&folder.join(name), &on_cpu()).unwrap().into_ensemble().unwrap().contents
}

impl Person {
    fn propose(&mut self, note: &str) {
        self.click("Tune");
        self.click("One note");
        self.fill(Role::TextInput, "Note", note);
        self.click("Tune it");
        self.wait_until(|person| person.sees("Accept"));
    }

    fn start_building(&mut self, notes: &str) {
        self.click("Tune");
        self.click("A range");
        self.fill(Role::TextInput, "Notes", notes);
        self.click("Build them");
    }

    /// Writes a cut list, and returns its rows after the headings.
    fn export_cut_list(&mut self, name: &str) -> Vec<Vec<String>> {
        self.press(Modifiers::COMMAND, Key::E);
        self.click("CSV cut list");
        self.give_path(name);
        self.wait_until(|person| person.sees("Exported") && person.sees(name));
        let text = std::fs::read_to_string(self.folder.join(name)).unwrap();
        text.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
    }

    /// Ends as a crash would, and starts again on a preset.
    fn crash(self) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::opening(Path::new("kalimba-tine"), &folder, Harness::builder(), Speaker::silent())
    }
}

#[test]
fn a_proposal_on_the_screen_is_what_is_exported_and_saved() {
    let (folder, mut person) = start();
    person.propose("A4");
    let rows = person.export_cut_list("cuts.csv");
    let length_mm: f64 = rows[0][2].parse().unwrap();
    assert!(rows[0][0] == "69" && length_mm > 150.0, "{rows:?}");
    assert_eq!(size_mm(person.studio().design()), [100.0; 2]);

    person.press(Modifiers::COMMAND, Key::S);
    let saved = design_in(folder.path(), "square.json");
    assert!((size_mm(&saved)[0] - length_mm).abs() < 0.01 && person.studio().design() == &saved);
    person.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(size_mm(person.studio().design()), [100.0; 2]);
}

#[test]
fn a_miss_is_not_saved_over_its_blank() {
    let (folder, mut person) = start();
    person.click("Tune");
    person.click("thickness");
    person.propose("C0");
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(person.offered_name(), "square-c0.json");
    person.give_path("nearest");
    assert_eq!(design_in(folder.path(), "nearest.json").contacts[0].note.number(), 12);
    assert_eq!(std::fs::read_to_string(folder.path().join("square.json")).unwrap(), SQUARE);
}

#[test]
fn a_range_on_the_screen_is_what_is_exported_and_saved_and_so_is_its_note() {
    let (folder, mut person) = start();
    person.start_building("A4,C5");
    person.wait_until(|person| person.sees("2 of 2 tuned"));
    let notes = |rows: Vec<Vec<String>>| rows.into_iter().map(|row| row[0].clone());
    assert!(notes(person.export_cut_list("range.csv")).eq(["69", "72"]));
    person.press(Modifiers::COMMAND, Key::S);
    person.give_path("square.json");
    assert!(person.sees("already exists, and is a design, not an ensemble"));
    person.give_path("range");
    assert_eq!(ensemble_in(folder.path(), "range.json").sets[0].members.len(), 2);

    person.click("C5 tuned");
    assert!(notes(person.export_cut_list("note.csv")).eq(["72"]));
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(person.offered_name(), "square-c5.json");
    person.give_path("note");
    assert_eq!(design_in(folder.path(), "note.json").contacts[0].note.number(), 72);
    assert_eq!(std::fs::read_to_string(folder.path().join("square.json")).unwrap(), SQUARE);
}

#[test]
fn quitting_asks_about_a_proposal_and_a_range_and_an_edit_drops_neither() {
    let (folder, mut person) = start();
    person.start_building("A4");
    person.wait_until(|person| person.sees("1 of 1 tuned"));
    person.click("Build them");
    assert!(person.sees("Save the range?"));
    person.click("Cancel");
    person.propose("B4");
    person.click("Design");
    person.fill(Role::SpinButton, "Width", "120");
    person.click("Tune");
    assert!(!person.sees("Accept") && person.sees("Show the last range"));

    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("Save the proposal?"));
    person.click("Save");
    person.give_path("b4");
    assert_eq!(design_in(folder.path(), "b4.json").contacts[0].note.number(), 71);
    assert!(person.sees("Save your changes?"));
    person.click("Don't save");
    assert!(person.sees("Save the range?"));
    person.click("Cancel");
    assert_eq!(size_mm(person.studio().design()), [120.0, 100.0]);
    person.click("Show the last proposal");
    assert!(person.sees("B4 is tuned") && person.sees("Accept"));
}

#[test]
fn a_build_goes_on_through_a_drag_and_quitting_asks_before_it_is_stopped() {
    let (_folder, mut person) = start();
    // The build's thread is held back, so the build cannot end before the drag.
    let gate = person.thread_gate.clone();
    let closed = gate.write().unwrap();
    person.start_building("A4,C5");
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("A range is being built."));
    person.click("Let it finish");
    person.click("Design");
    person.draw([100.0, 100.0], [110.0, 110.0]);
    person.click("Tune");
    assert!(person.sees("Stop") && size_mm(person.studio().design()) == [110.0; 2]);
    drop(closed);
    person.wait_until(|person| person.sees("C5 out of date"));
}

#[test]
fn a_crash_keeps_an_edit_with_its_file() {
    let (folder, mut person) = start();
    person.fill(Role::SpinButton, "Width", "120");
    let mut person = person.crash();
    assert!(person.sees("square.json"));
    person.click("Recover");
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(size_mm(&design_in(folder.path(), "square.json")), [120.0, 100.0]);
    assert!(!person.crash().sees("Recover"));
}

#[test]
fn undo_steps_outlast_two_crashes() {
    let (_folder, mut person) = start();
    for width in ["120", "130"] {
        person.fill(Role::SpinButton, "Width", width);
        person = person.crash();
        person.click("Recover");
    }
    for width_mm in [120.0, 100.0, 100.0] {
        person.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(size_mm(person.studio().design()), [width_mm, 100.0]);
    }
}

#[test]
fn a_crash_keeps_a_proposal_over_its_blank_and_a_range() {
    let (folder, mut person) = start();
    person.start_building("A4,C5");
    person.wait_until(|person| person.sees("2 of 2 tuned"));
    person.propose("B4");
    let mut person = person.crash();
    assert!(person.sees("a proposal for Square"));
    person.click("Recover");
    assert!(person.sees("an unsaved range, Square A4 to C5"));
    person.click("Recover");
    assert!(person.sees("C5 recovered") && !person.sees("tuned."));
    assert_eq!(size_mm(person.studio().design()), [100.0; 2]);

    person.press(Modifiers::COMMAND, Key::S);
    person.give_path("range");
    assert_eq!(ensemble_in(folder.path(), "range.json").sets[0].members.len(), 2);
    person.click("Show the last proposal");
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(design_in(folder.path(), "square.json").contacts[0].note.number(), 71);
    assert!(!person.crash().sees("Recover"));
}

#[test]
fn saving_over_a_file_that_changed_on_disk_asks_first() {
    let (folder, mut person) = start();
    let path = folder.path().join("square.json");
    let theirs = SQUARE.replace("steel", "brass");
    person.fill(Role::SpinButton, "Width", "120");
    std::fs::write(&path, &theirs).unwrap();
    person.press(Modifiers::COMMAND, Key::S);
    assert!(person.sees("The file has changed on disk"));
    person.click("Save as…");
    person.give_path("square.json");
    assert!(person.sees("already exists"));
    person.click("Cancel");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), theirs);

    person.press(Modifiers::COMMAND, Key::S);
    person.click("Replace it");
    assert_eq!(size_mm(&design_in(folder.path(), "square.json")), [120.0, 100.0]);
    person.fill(Role::SpinButton, "Width", "130");
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(size_mm(&design_in(folder.path(), "square.json")), [130.0, 100.0]);
}

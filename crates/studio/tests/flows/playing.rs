//! Playing while shaping: scores, keys, knobs, and keeping what was played.

use eframe::egui::{Event, Key, Modifiers, Role, TouchDeviceId, TouchPhase, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use eigentone_host::on_cpu;
use eigentone_model::{Note, cents};
use eigentone_music::Score;
use eigentone_workflow::editing;

use crate::person::Person;
use crate::{size_mm, start};

impl Person {
    /// Opens a score that plays A4 eight times in four seconds.
    fn open_a_score(&mut self) {
        let track =
            [[0, 0x90, 69, 100, 96, 0x80, 69, 0].repeat(8), vec![0, 0xff, 0x2f, 0]].concat();
        let header = &b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0"[..];
        std::fs::write(
            self.folder.join("beats.mid"),
            [header, &[track.len() as u8], &track].concat(),
        )
        .unwrap();
        self.drop_file(&self.folder.join("beats.mid"));
    }

    /// Whether a note is far stronger than the semitones beside it.
    fn hears(&self, number: i64) -> bool {
        let spectrum = self.studio().heard().latest();
        let power = |number: i64| spectrum.note_band(Note::new(number).unwrap());
        power(number) > 1e-7 && power(number) > 10.0 * power(number - 1).max(power(number + 1))
    }

    pub fn wait_to_hear(&mut self, number: i64) {
        self.wait_until(|person| person.hears(number));
    }

    /// Plays a note each second until it is heard, since a body is silent until it is solved.
    fn play_until_heard(&mut self, number: i64, play: impl Fn(&mut Self)) {
        let is_heard = (0..5000).any(|step| {
            if step % 50 == 0 {
                play(self);
            }
            self.window.step();
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.hears(number)
        });
        assert!(is_heard, "note {number}");
    }

    fn plug_in_the_keyboard(&mut self) {
        self.keyboard.plug(true);
        self.wait_until(|person| person.sees("MIDI in: Keys"));
    }

    /// Drags a knob up by a share of its travel.
    fn turn(&mut self, knob: &str, share: f32) {
        let centre = self.window.get_by_role_and_label(Role::Slider, knob).rect().center();
        self.drag(centre, centre - vec2(0.0, 200.0 * share));
    }
}

#[test]
fn a_looped_score_plays_on_through_an_edit_and_in_every_workspace() {
    let (_folder, mut person) = start();
    person.open_a_score();
    person.click("Loop");
    person.click("Play");
    person.wait_to_hear(69);
    person.draw([100.0, 100.0], [120.0, 100.0]);
    person.wait_for_the_solve();
    assert_eq!(size_mm(person.studio().design()), [120.0, 100.0]);
    person.turn("Size", 0.25);
    assert_eq!(person.studio().design().sound.as_ref().unwrap().macros.size, 2.0);
    person.wait_to_hear(57);
    for workspace in ["Tune", "Scene", "Music", "Design"] {
        person.click(workspace);
        let before_s = person.studio().transport().position_s();
        person
            .wait_until(|person| (person.studio().transport().position_s() - before_s).abs() > 0.3);
        assert!(person.studio().transport().is_playing(), "{workspace}");
    }
}

#[test]
fn the_letter_keys_and_a_midi_keyboard_play_in_every_workspace() {
    let (_folder, mut person) = start();
    person.click("Music");
    person.click("Add a set");
    person.click("The open design");
    person.wait_until(|person| person.sees("Added Square"));
    person.plug_in_the_keyboard();
    for (workspace, key, number) in
        [("Design", Key::A, 60), ("Tune", Key::D, 64), ("Scene", Key::G, 67), ("Music", Key::J, 71)]
    {
        person.click(workspace);
        person.play_until_heard(number.into(), |person| person.press(Modifiers::NONE, key));
        person.play_until_heard(i64::from(number) + 14, |person| {
            person.keyboard.send(&[0x90, number + 14, 127])
        });
    }
    person.click("MIDI in: Keys");
    assert!(person.sees("another program has it"));
    person.keyboard.plug(false);
    person.wait_until(|person| !person.sees("MIDI in: Keys"));
}

#[test]
fn a_knob_learns_a_controller_and_is_saved_with_the_design() {
    let (folder, mut person) = start();
    person.plug_in_the_keyboard();
    let solves = person.studio().solve_count();
    person.window.get_by_role_and_label(Role::Slider, "Ring").click_secondary();
    person.window.run_steps(3);
    person.click("Learn a MIDI controller");
    person.keyboard.send(&[0xb0, 21, 127]);
    person.window.run_steps(12);
    person.press(Modifiers::COMMAND, Key::S);
    let ring = || {
        editing::open(&folder.path().join("square.json"), &on_cpu())
            .unwrap()
            .contents
            .sound
            .unwrap()
            .macros
            .ring
    };
    assert!(ring() > 4.0 && person.studio().solve_count() == solves);

    let mut person = person.reopened();
    person.plug_in_the_keyboard();
    person.keyboard.send(&[0xb0, 21, 0]);
    person.window.run_steps(12);
    person.press(Modifiers::COMMAND, Key::S);
    assert!(ring() < 0.25);
}

#[test]
fn what_was_played_is_kept_afterwards_as_sound_and_notes_and_so_is_one_hit() {
    let (folder, mut person) = start();
    person.wait_until(|person| person.sees("No sound device"));
    for (key, number) in [(Key::A, 60), (Key::G, 67)] {
        person.press(Modifiers::NONE, key);
        person.wait_to_hear(number);
    }
    for (choice, name, report) in
        [("The last five minutes…", "take", "Kept"), ("One hit of the design…", "hit", "Exported")]
    {
        person.click("Keep");
        person.click(choice);
        person.give_path(name);
        person.wait_until(|person| person.sees(report));
        let mut file =
            hound::WavReader::open(folder.path().join(name).with_extension("wav")).unwrap();
        assert!(file.samples::<i32>().any(|sample| sample.unwrap() > 1 << 16), "{name} is silent");
    }
    let score = Score::parse(&std::fs::read(folder.path().join("take.mid")).unwrap()).unwrap();
    assert!(score.onsets.iter().map(|onset| onset.note.number()).eq([60, 67]));
}

#[test]
fn two_sides_are_held_and_the_hidden_one_is_not_lost_unasked() {
    let (_folder, mut person) = start();
    person.click("Side B");
    person.fill(Role::SpinButton, "Width", "120");
    person.click("Side A");
    assert_eq!(size_mm(person.studio().design()), [100.0; 2]);
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("Side B is not saved"));
    person.click("Cancel");
    person.press(Modifiers::COMMAND, Key::B);
    assert_eq!(size_mm(person.studio().design()), [120.0, 100.0]);
}

#[test]
fn a_saved_side_is_unsaved_again_once_the_other_has_taken_its_file() {
    let (_folder, mut person) = start();
    for (side, width) in [("Side A", "110"), ("Side B", "120")] {
        person.click(side);
        person.fill(Role::SpinButton, "Width", width);
        person.press(Modifiers::COMMAND, Key::S);
    }
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("Side A is not saved"));
    person.click("Cancel");
    person.click("Side A");
    person.press(Modifiers::COMMAND, Key::S);
    let saved = eigentone_workflow::editing::open(
        &person.folder.join("square.json"),
        &eigentone_host::on_cpu(),
    );
    assert_eq!(size_mm(&saved.unwrap().contents), [110.0, 100.0]);
}

#[test]
fn the_window_reopens_as_it_was_left() {
    let (_folder, mut person) = start();
    person.open_a_score();
    person.click("Loop");
    person.click("Table");
    person.click("View");
    person.window.get_by_role_and_label(Role::CheckBox, "Sketch").click();
    person.window.run_steps(3);
    person.press(Modifiers::NONE, Key::Escape);
    person.click("Scene");
    let design = person.studio().design().clone();

    let mut person = person.reopened();
    assert!(person.sees("Rewind") && person.sees("Score: beats"));
    assert!(person.studio().design() == &design && person.studio().transport().loop_s().is_some());
    person.click("Design");
    assert!(person.sees("Mode 2") && !person.sees("Polygon"));
}

#[test]
fn a_dragged_partial_reshapes_the_body_in_one_step() {
    let (_folder, mut person) = start();
    person.wait_until(|person| !person.studio().is_solving());
    let before = person.studio().design().clone();
    let [from, to] = [person.hz(0), 1100.0].map(|hz| person.studio().on_spectrum(hz));
    person.drag(from, to);
    // The drag snaps to C sharp 6.
    person.wait_until(|person| cents(person.hz(0), 1108.73).abs() < 1.0 && !person.sees("Stop"));
    assert!(!person.studio().design().rings_like(&before));
    person.click("Undo");
    assert_eq!(person.studio().design(), &before);
}

#[test]
fn the_large_note_follows_the_tongue_and_no_tongue_is_dragged_to_anothers_note() {
    let (_folder, mut person) = start();
    person.drop_file("tongue-drum".as_ref());
    person
        .wait_until(|person| person.studio().design().contacts.len() > 2 && person.sees("Solved"));
    let design = person.studio().design().clone();
    for (key, name) in [(Key::A, "C4"), (Key::H, "A4")] {
        assert!(design.contacts.iter().any(|contact| contact.note.to_string() == name));
        person.press(Modifiers::NONE, key);
        person.wait_until(|person| {
            person.window.query_by_role_and_label(Role::Label, name).is_some()
        });
    }

    person.wait_until(|person| !person.studio().is_solving());
    let [from, to] = [person.hz(2), person.hz(1)].map(|hz| person.studio().on_spectrum(hz));
    person.drag(from, to);
    assert!(person.sees("already has D4") && person.studio().design() == &design);
}

#[test]
fn the_gallery_lists_a_saved_design_plays_a_card_unopened_and_steps_under_a_score() {
    let (_folder, mut person) = start();
    person.click("Gallery");
    person.wait_until(|person| person.sees("YOURS") && person.sees("Hear square"));
    let design = person.studio().design().clone();
    person.wait_until(|person| {
        !person.window.get_by_label("Hear Marimba").accesskit_node().is_disabled()
    });
    person.click("Hear Marimba");
    person.wait_until(|person| {
        person.studio().heard().frames().iter().any(|frame| frame[0].abs() > 0.01)
    });
    assert_eq!(person.studio().design(), &design);
    person.click("Marimba");
    assert_eq!(person.studio().ensemble().sets[0].members.len(), 61);

    person.click("Play");
    person.click("Next");
    assert!(
        person.studio().transport().is_playing()
            && person.studio().ensemble().sets[0].members.len() != 61
    );
    person.click("Previous");
    assert_eq!(person.studio().ensemble().sets[0].members.len(), 61);
}

#[test]
fn a_folders_files_are_listed_and_enter_presses_the_default_button() {
    let (folder, mut person) = start();
    std::fs::write(
        folder.path().join("other.json"),
        crate::person::SQUARE.replace("Square", "Other"),
    )
    .unwrap();
    person.fill(Role::SpinButton, "Width", "120");
    person.press(Modifiers::COMMAND, Key::O);
    person.wait_until(|person| person.sees("other.json"));
    person.window.get_by_label_contains("other.json").click();
    person.window.run_steps(3);
    person.press(Modifiers::NONE, Key::Enter);
    assert!(person.sees("Save your changes?"));
    person.press(Modifiers::NONE, Key::Enter);
    assert_eq!(person.studio().design().name.as_deref(), Some("Other"));
    assert_eq!(
        size_mm(&editing::open(&folder.path().join("square.json"), &on_cpu()).unwrap().contents),
        [120.0, 100.0]
    );
}

#[test]
fn no_mode_above_hearing_is_listed() {
    let (_folder, mut person) = start();
    person.fill(Role::SpinButton, "Thickness", "25");
    person.click("Table");
    person.wait_until(|person| !person.studio().is_solving());
    let modes = &person.studio().instrument().unwrap().solved().modes;
    let audible = modes.iter().filter(|mode| mode.hz <= 20e3).count();
    assert!(modes.len() > audible && person.sees(&format!("Mode {audible}")));
    assert!(!person.sees(&format!("Mode {}", audible + 1)));
}

#[test]
fn two_fingers_play_two_keys() {
    let (_folder, mut person) = start();
    person.wait_until(|person| !person.studio().is_solving());
    let keys = person.window.get_by_role_and_label(Role::Canvas, "Keyboard").rect();
    // Of the 36 white keys from C2, these are C4 and G4.
    for white_key in [14_u8, 18] {
        person.window.event(Event::Touch {
            device_id: TouchDeviceId(0),
            id: u64::from(white_key).into(),
            phase: TouchPhase::Start,
            pos: keys.lerp_inside(vec2((f32::from(white_key) + 0.5) / 36.0, 0.9)),
            force: None,
        });
    }
    person.wait_until(|person| person.hears(60) && person.hears(67));
}

//! The Tune workspace.

use std::path::Path;

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use eigentone_instrument::live::Stage;
use eigentone_model::{Document, cents};
use eigentone_speaker::Speaker;

use crate::person::Person;
use crate::start;

#[test]
fn a_tuning_is_heard_first_and_then_reverted_or_accepted_as_one_step() {
    let (_folder, mut person) = start();
    let before = person.studio().design().clone();
    person.click("Tune");
    person.fill(Role::TextInput, "Note", "A4");
    for decision in ["Revert", "Accept"] {
        person.click("Tune it");
        person.wait_until(|person| {
            person.sees("A4 is tuned") && cents(person.hz(0), 440.0).abs() < 1.0
        });
        assert_eq!(person.studio().design(), &before);
        person.click(decision);
    }
    assert_eq!(person.studio().design().contacts[0].note.number(), 69);
    person.press(Modifiers::COMMAND, Key::Z);
    assert!(person.studio().design() == &before && !person.sees("A4 is tuned"));
}

#[test]
fn a_range_shows_each_note_as_tuned_missed_or_out_of_date_and_is_saved() {
    let (folder, mut person) = start();
    person.click("Tune");
    person.click("thickness");
    person.click("A range");
    person.fill(Role::TextInput, "Notes", "C0,A4");
    person.click("Build them");
    person.wait_until(|person| person.sees("1 of 2 tuned"));
    assert!(person.sees("C0 missed") && person.sees("A4 tuned"));
    let path = folder.path().join("set.json");
    person.click("Save the set…");
    assert_eq!(person.offered_name(), "square-c0-to-a4.json");
    person.give_path("set.json");
    let Ok(Document::Ensemble(set)) = Document::parse(&std::fs::read(path).unwrap()) else {
        panic!()
    };
    assert_eq!(set.sets[0].members.len(), 2);
    person.fill(Role::TextInput, "Ratios", "1:2");
    assert!(person.sees("A4 out of date"));
}

#[test]
fn typed_partials_give_the_next_cut() {
    let (_folder, mut person) = start();
    person.wait_for_the_solve();
    person.click("Tune");
    let hz = person.hz(0);
    person.fill(Role::TextInput, "Note", &format!("{}hz", hz / (10.0 / 1200.0_f64).exp2()));
    person.click("The real piece");
    person.fill(Role::TextInput, "Its tap", &hz.to_string());
    person.click("Next cut");
    person.wait_until(|person| person.sees("after the cut"));
    assert!(person.sees(" Hz: +10.0 cents, and about +2.") && person.sees("1. Take "));

    person.click("Design");
    person.click("in");
    person.click("Tune");
    person.click("Tune it");
    person.wait_until(|person| person.sees("is tuned"));
    for start in ["width: 3.9", "height: 3.9"] {
        let line = person.window.get_by_label_contains(start).value().unwrap();
        assert!(line.ends_with(" in"), "{line}");
    }
}

#[test]
fn a_dropped_tap_proposes_the_stiffness_that_it_tells() {
    let (folder, mut person) = start();
    person.wait_for_the_solve();
    let path = folder.path().join("Tap.WAV");
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 16_000,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut tap = hound::WavWriter::create(&path, spec).unwrap();
    let hz = [0, 1, 2].map(|mode| 0.95 * person.hz(mode));
    for age_s in (0..24_000).map(|frame| f64::from(frame) / 16e3) {
        let tones = hz.map(|hz| (std::f64::consts::TAU * hz * age_s).sin() * (-3.0 * age_s).exp());
        tap.write_sample(tones.iter().sum::<f64>() as f32).unwrap();
    }
    tap.finalize().unwrap();
    let young = |person: &crate::Person| {
        person.studio().design().material.as_ref().unwrap().young_gpa.each()[0]
    };
    let before = young(&person);
    person.drop_file(&path);
    person.wait_until(|person| person.sees("Young's modulus"));
    person.click("Accept");
    // The air's few cents are taken out.
    assert!((1.0..1.015).contains(&(young(&person) / before / 0.95_f64.powi(2))));

    person.press(Modifiers::COMMAND, Key::N);
    person.click("Don't save");
    person.wait_for_the_solve();
    person.click("Tune it");
    person.wait_until(|person| person.sees("is tuned"));
    assert!(person.sees("in air") && !person.sees("in vacuum"));
}

#[test]
fn a_typed_decay_is_met_by_a_felt() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.fill(Role::TextInput, "Note", "A6");
    person.click("Levels and decays");
    person.fill(Role::TextInput, "Decays, s", "0.2");
    person.click("Tune it");
    person.wait_until(|person| person.sees(" is tuned"));
    person.click("Accept");
    person.wait_for_the_solve();
    let instrument = person.studio().instrument().unwrap();
    let t60_s = instrument.t60_s(instrument.pitch_mode());
    assert!((t60_s / 0.2 - 1.0).abs() < 0.15, "{t60_s}");
}

#[test]
fn a_mode_that_is_picked_by_ear_becomes_the_note_within_its_bounds() {
    let (_folder, mut person) = start();
    person.wait_for_the_solve();
    let hz = 1.1 * person.hz(1);
    person.click("Tune");
    person.click("Table");
    person.click("Mode 2");
    person.choose("The note is", "Mode 2, by ear");
    person.click("thickness");
    person.fill(Role::TextInput, "Note", &format!("{hz}hz"));
    person.fill(Role::TextInput, "thickness within", "0.1:0.2");
    person.click("Tune it");
    person.wait_until(|person| person.sees("upper bound"));
    person.click("Revert");
    person.fill(Role::TextInput, "thickness within", "0.1:20");
    person.click("Tune it");
    person.wait_until(|person| person.sees("is tuned") && cents(person.hz(1), hz).abs() < 1.0);
}

#[test]
fn a_stopped_search_never_says_tuned() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.fill(Role::TextInput, "Ratios", "1:1.01:1.02:9:30");
    person.click("Tune it");
    person.wait_until(|person| person.sees("About "));
    person.click("Stop");
    assert!(person.sees("Stopped, and not tuned") && person.sees("Revert"));
}

#[test]
fn a_ranges_note_and_its_margin_stay_with_their_design_and_the_range_opens_in_music() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.click("The workshop");
    person.fill(Role::TextInput, "Leave sharp", "20");
    person.click("A range");
    person.fill(Role::TextInput, "Notes", "A4");
    person.click("Build them");
    person.wait_until(|person| person.sees("1 of 1 tuned") && person.sees("a margin of 20 cents"));
    person.click("Open in Music");
    assert_eq!(person.studio().ensemble().sets[0].members.len(), 1);

    person.click("Tune");
    person.click("Open in Music");
    assert!(person.sees("Save your changes?"), "the first has no file yet");
    person.click("Cancel");
    person.click("A4 tuned");
    assert!(person.sees("Accept"));
    person.press(Modifiers::COMMAND, Key::N);
    assert!(!person.sees("Accept") && !person.sees("a margin"));
}

#[test]
fn each_note_takes_its_own_margin_and_an_empty_field_means_the_designs_own_notes() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.click("The workshop");
    person.fill(Role::TextInput, "Note", "1600hz,2300hz");
    person.fill(Role::TextInput, "Leave sharp", "60,-14");
    let tuned_hz = |person: &mut crate::Person| {
        person.click("Tune it");
        person.wait_until(|person| person.sees(" is tuned") || person.sees(" is missed"));
        person.click("Accept");
        person
            .studio()
            .design()
            .contacts
            .iter()
            .map(|contact| contact.heard_hz())
            .collect::<Vec<_>>()
    };
    let rough_hz = tuned_hz(&mut person);
    assert!((cents(rough_hz[0], 1600.0) - 60.0).hypot(cents(rough_hz[1], 2300.0) + 14.0) < 1e-6);
    for label in ["Note", "Leave sharp"] {
        person.fill(Role::TextInput, label, " ");
    }
    let finished_hz = tuned_hz(&mut person);
    assert!(cents(finished_hz[0], 1600.0).hypot(cents(finished_hz[1], 2300.0)) < 1e-6);

    person.click("Air and scale");
    person.fill(Role::SpinButton, "Beat", "7");
    person.click("Air and scale");
    assert!(person.sees("With a beat of 7 Hz."));
}

#[test]
fn a_bars_mode_has_one_number_all_over_the_screen() {
    let folder = tempfile::tempdir().unwrap();
    let plank = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../instruments/plank.json");
    let mut person = Person::opening(&plank, folder.path(), Harness::builder(), Speaker::silent());
    person.click("Tune");
    person.fill(Role::TextInput, "Note", "C3");
    person.fill(Role::TextInput, "Ratios", "1:4:10");
    person.click("Tune it");
    person.wait_until(|person| {
        let solved = person.studio().instrument().unwrap().solved();
        let is_solved = solved.stage > Stage::Preview && !solved.design.contacts.is_empty();
        person.sees("C3 is tuned") && is_solved
    });
    person.window.run_steps(2);
    let modes = &person.studio().instrument().unwrap().solved().modes;
    for ratio in [1.0, 4.0, 10.0] {
        let hz = ratio * 440.0 * (-21.0_f64 / 12.0).exp2();
        let listed = 1 + modes.iter().position(|mode| cents(mode.hz, hz).abs() < 1.5).unwrap();
        let line =
            person.window.get_by_label_contains(&format!("Mode {listed}: ")).value().unwrap();
        let shown_hz = line.split(' ').nth(2).unwrap().parse().unwrap();
        assert!(cents(shown_hz, hz).abs() < 1.0, "{line}");
        assert!(ratio == 1.0 || listed > 2, "a twisting mode should come between them");
    }
}

#[test]
fn a_comma_that_may_be_decimal_is_refused_and_no_message_names_a_flag() {
    let (_folder, mut person) = start();
    person.click("Tune");
    person.fill(Role::TextInput, "Ratios", "1,4");
    person.click("Tune it");
    assert!(person.sees("The comma in \"1,4\"") && !person.sees("Stop"));
    person.click("The real piece");
    person.fill(Role::TextInput, "Its tap", "1635,25");
    person.click("Calibrate");
    assert!(person.sees("The comma in \"1635,25\"") && !person.sees("Stop"));

    person.fill(Role::TextInput, "Ratios", "1:1,5");
    person.fill(Role::TextInput, "Note", "C4,E4");
    person.click("Tune it");
    person.wait_until(|person| person.sees("\"Note\": several notes"));
    assert!(!person.sees("--"));
}

#[test]
fn a_phones_recording_calibrates_and_a_rival_pairing_can_be_chosen() {
    let (folder, mut person) = start();
    let taps = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults/taps");
    std::fs::copy(taps.join("treble-blank.json"), folder.path().join("blank.json")).unwrap();
    person.press(Modifiers::COMMAND, Key::O);
    person.give_path("blank.json");
    let drop_tap = |person: &mut Person, name: &str| {
        person.drop_file(&taps.join(name));
    };
    drop_tap(&mut person, "voice-note.opus");
    person.wait_until(|person| person.sees("is Opus sound"));

    person.click("I have weighed it");
    person.fill(Role::SpinButton, "Mass", "107.06");
    drop_tap(&mut person, "treble-blank-tap.wav");
    person.wait_until(|person| person.sees("Another tap settles it"));
    assert!(person.sees("ambiguous, ±") && !person.sees("--"));
    let young_gpa = |number: usize, person: &mut Person| {
        person.click(&format!("Use pairing {number}"));
        person.wait_until(|person| person.sees("measured, ±") && !person.sees("Use pairing"));
        person.click("Accept");
        person.studio().design().material.as_ref().unwrap().young_gpa.each()[0]
    };
    let first_gpa = young_gpa(1, &mut person);
    person.press(Modifiers::COMMAND, Key::Z);
    drop_tap(&mut person, "treble-blank-tap.wav");
    person.wait_until(|person| person.sees("Another tap settles it"));
    let second_gpa = young_gpa(2, &mut person);
    // The tap was simulated with 16.38 GPa.
    let is_right = |gpa: f64| (gpa / 16.38 - 1.0).abs() < 0.02;
    assert!(is_right(first_gpa) != is_right(second_gpa), "{first_gpa} and {second_gpa}");
}

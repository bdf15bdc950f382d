//! The Music workspace.

use std::path::Path;

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use eigentone_model::Document;

use crate::person::Person;
use crate::start;

/// With one tine, for A4, which is solved.
fn with_a_tine() -> (tempfile::TempDir, Person) {
    let (folder, mut person) = start();
    person.click("Music");
    person.click("Add a set");
    person.click("A preset…");
    person.activate("Kalimba tine");
    person.wait_until(|person| person.sees("A4: Kalimba tine, exact"));
    person.wait_until(|person| person.sees("The body for A4 in Kalimba tine"));
    person.click("The body for A4 in Kalimba tine");
    person.wait_until(|person| person.sees("In tune"));
    (folder, person)
}

fn with_a_range_of_a4_and(note: &str) -> (tempfile::TempDir, Person) {
    let (folder, mut person) = start();
    person.click("Tune");
    person.click("A range");
    person.fill(Role::TextInput, "Notes", &format!("A4,{note}"));
    person.click("Build them");
    person.wait_until(|person| person.sees("2 of 2 tuned"));
    (folder, person)
}

#[test]
fn pads_show_what_is_exact_borrowed_missing_or_muted() {
    let (_folder, mut person) = with_a_tine();
    assert!(person.sees("C4: Kalimba tine, borrowed from A4"));
    person.click("Range");
    person.click("Physical span");
    assert!(person.sees("C4: missing") && person.sees("A4: Kalimba tine, exact"));
    person.click("C4: missing");
    person.choose("Override in Kalimba", "A4");
    assert!(person.sees("C4: missing"));
    person.click("Even beyond its limits");
    assert!(person.sees("C4: Kalimba tine, borrowed") && person.sees("D4: missing"));
    person.click("Range");
    person.click("Full range");
    person.click("Mute this pitch");
    assert!(person.sees("C4: muted") && person.sees("D4: Kalimba tine"));
    person.press(Modifiers::COMMAND, Key::Z);
    assert!(person.studio().ensemble().rules.muted.is_empty());
}

#[test]
fn a_new_material_needs_retuning_and_one_click_does_it() {
    let (_folder, mut person) = with_a_tine();
    assert!(person.sees("Custom"));
    person.choose("Material", "brass");
    assert!(person.sees("From the library") && !person.sees("In tune"));
    person.wait_until(|person| person.sees("Needs retuning"));
    person.click("Retune 1");
    person.wait_until(|person| person.sees("In tune"));
    let design = &person.studio().ensemble().sets[0].members[0].design;
    assert_eq!(design.material.as_ref().unwrap().name.as_deref(), Some("brass"));
}

#[test]
fn a_click_on_its_shape_moves_its_strike() {
    let (_folder, mut person) = with_a_tine();
    let centre = person.window.get_by_label("Its shape").rect().center();
    person.drag(centre, centre);
    let strike = person.studio().ensemble().sets[0].members[0].design.default_strike().unwrap();
    assert!((strike.at[0] - 0.5).abs() < 0.02, "{strike:?}");
}

#[test]
fn a_cue_is_given_its_sets_exported_as_stems_saved_and_opened_again() {
    let (folder, mut person) = with_a_tine();
    let score = folder.path().join("cue.mid");
    let track = |key: u8| {
        [&b"MTrk\0\0\0\x0c\0\x90"[..], &[key, 90, 96, 0x80, key], b"\0\0\xff\x2f\0"].concat()
    };
    std::fs::write(
        &score,
        [b"MThd\0\0\0\x06\0\x01\0\x02\0\x60".into(), track(69), track(81)].concat(),
    )
    .unwrap();
    person.drop_file(&score);
    person.drop_file(&folder.path().join("square.json"));
    person.click("Add as a set");
    person.wait_until(|person| person.sees("The set Square"));
    person.choose("Instrument of track 2", "Square");
    person.click("Export");
    person.click("WAV, with stems by track…");
    person.give_path("take");
    person.wait_until(|person| person.sees("and 2 stems"));
    let spec = hound::WavReader::open(folder.path().join("take.wav")).unwrap().spec();
    assert_eq!((spec.sample_rate, spec.bits_per_sample), (48_000, 24));

    std::fs::remove_file(folder.path().join("take.wav")).unwrap();
    person.click("Export");
    person.click("WAV, with stems by track…");
    person.give_path("take");
    assert!(person.sees("take-01-track.wav already exists"));
    person.click("Cancel");

    let made = person.studio().ensemble().clone();
    assert_eq!(made.sets[1].tracks, [2]);
    person.press(Modifiers::COMMAND, Key::N);
    person.click("Save");
    person.give_path("band");
    assert!(person.studio().ensemble().sets.is_empty());
    let Ok(Document::Ensemble(saved)) =
        Document::parse(&std::fs::read(folder.path().join("band.json")).unwrap())
    else {
        panic!()
    };
    assert_eq!(saved.score.as_deref(), Some("cue.mid"));
    person.press(Modifiers::COMMAND, Key::O);
    person.give_path("band.json");
    assert_eq!(person.studio().ensemble(), &made);
}

#[test]
fn a_built_range_becomes_a_set_in_one_action() {
    let (_folder, mut person) = with_a_range_of_a4_and("C5");
    person.click("Music");
    person.click("Add a set");
    person.click("The built range");
    assert!(person.sees("A4: Square, exact") && person.sees("C5: Square, exact"));
}

#[test]
fn an_unsaved_ensemble_is_asked_about_and_outlives_a_crash() {
    let (folder, mut person) = with_a_tine();
    let made = person.studio().ensemble().clone();
    person.click("Design");
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("Save your changes?"));
    drop(person);
    let mut person = Person::at(folder.path(), egui_kittest::Harness::builder());
    person.click("Recover");
    assert_eq!(person.studio().ensemble(), &made);
}

#[test]
fn a_pad_sounds_unless_shift_is_held() {
    let (_folder, mut person) = start();
    person.click("Music");
    person.drop_file(Path::new("kalimba-tine"));
    person.click("Add as a set");
    person.wait_until(|person| person.sees("A4: Kalimba tine"));
    person.window.get_by_label("A4: Kalimba tine, exact").click_modifiers(Modifiers::SHIFT);
    person.wait_until(|person| person.sees("In tune"));
    assert!(person.studio().heard().frames().is_empty());
    person.click("A4: Kalimba tine, exact");
    person.wait_until(|person| !person.studio().heard().frames().is_empty());
}

#[test]
fn the_ensemble_and_the_design_are_exported_in_the_chosen_formats() {
    let (folder, mut person) = with_a_tine();
    person.click("Export");
    person.click("Drawings, samples and more…");
    person.click("SFZ sample library, in a folder");
    person.give_path("library");
    person.wait_until(|person| person.sees("and 12 more files"));
    assert_eq!(std::fs::read_dir(folder.path().join("library")).unwrap().count(), 2);

    person.click("Design");
    person.press(Modifiers::COMMAND, Key::E);
    person.click("CSV cut list");
    person.give_path("list");
    person.wait_until(|person| person.sees("list.csv"));
    assert_eq!(std::fs::read_to_string(folder.path().join("list.csv")).unwrap().lines().count(), 2);
}

#[test]
fn a_drawing_takes_a_lasers_kerf_and_never_the_saws() {
    let (folder, mut person) = with_a_tine();
    for (format, offsets, name) in [
        ("CSV cut list", false, "list.csv"),
        ("SVG drawing, at full size", false, "plain.svg"),
        ("SVG drawing, at full size", true, "offset.svg"),
    ] {
        person.press(Modifiers::COMMAND, Key::E);
        person.click(format);
        if offsets {
            person.click("Offset it for a laser");
        }
        person.give_path(name);
        person.wait_until(|person| person.sees("Exported") && person.sees(name));
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([text.contains("kerf"), text.contains("a kerf of 0.2 mm")], [offsets; 2]);
    }
}

#[test]
fn an_export_takes_some_notes_and_points_and_says_what_it_cannot_read() {
    let (folder, mut person) = with_a_tine();
    person.press(Modifiers::COMMAND, Key::E);
    person.click("JSON mode table, for a game engine");
    person.type_in(Role::TextInput, "Gains at", "0.5,0.5; 1,half");
    person.give_path("table");
    assert!(person.sees("\"half\" is not a number"));
    person.type_in(Role::TextInput, "Gains at", "0.5,0.5; 1,0.5; 0.8,0.5");
    person.type_in(Role::TextInput, "Only these notes", "G4..B4");
    person.give_path("table");
    person.wait_until(|person| person.sees("Exported"));
    let table = std::fs::read_to_string(folder.path().join("table.json")).unwrap();
    assert_eq!(table.matches("\"at\"").count(), 3, "{table}");

    person.press(Modifiers::COMMAND, Key::E);
    person.type_in(Role::TextInput, "Only these notes", "C2");
    person.give_path("none");
    person.wait_until(|person| person.sees("no body"));
}

#[test]
fn the_studio_does_not_quit_under_an_export_and_one_that_is_stopped_leaves_no_file() {
    let (folder, mut person) = with_a_tine();
    // One note at once, and another after nearly three hours.
    let events = b"\0\x90\x45\x40\xfa\x80\x00\x90\x45\x40\0\xff\x2f\0";
    let score = [&b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0e"[..], events].concat();
    std::fs::write(folder.path().join("long.mid"), score).unwrap();
    person.drop_file(&folder.path().join("long.mid"));
    person.click("Export");
    person.click("WAV…");
    person.give_path("long");
    person.press(Modifiers::COMMAND, Key::Q);
    assert!(person.sees("An export is under way") && !person.sees("Save your changes?"));
    person.click("Stop");
    let names =
        || std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    person.wait_until(|_| !names().any(|name| name.to_string_lossy().starts_with(".eigentone-")));
    assert!(!folder.path().join("long.wav").exists());
}

#[test]
fn missing_bodies_and_a_librarys_keys_take_the_tuning_that_is_ticked() {
    let (folder, mut person) = with_a_range_of_a4_and("B4");
    person.click("Open in Music");
    person.click("Solve missing on a scale");
    person.fill(Role::SpinButton, "A4", "432");
    person.click("Solve missing");
    person.wait_until(|person| person.sees("was built +32 cents from that tuning"));
    let set = &person.studio().ensemble().sets[0];
    let made = set.playable().find(|playable| playable.note.number() == 70).unwrap();
    assert!((made.hz() - 432.0 * (1.0_f64 / 12.0).exp2()).abs() < 0.01, "{}", made.hz());

    person.click("Solve missing on a scale");
    person.press(Modifiers::COMMAND, Key::E);
    person.click("SFZ sample library, in a folder");
    person.type_in(Role::TextInput, "Only these notes", "A4");
    person.type_in(Role::SpinButton, "Longest sample", "1");
    person.click("Put every key on a scale");
    person.type_in(Role::SpinButton, "A4", "432");
    person.give_path("library");
    person.wait_until(|person| person.sees("Exported"));
    assert!(person.sees("\"Longest sample\" moves that"));
    let map = std::fs::read_to_string(folder.path().join("library/Square-A4-to-B4.sfz")).unwrap();
    assert!(map.contains("pitch_keycenter=69 tune=-32"), "{map}");
}

#[test]
fn a_set_that_would_get_no_note_is_layered_so_that_it_plays() {
    let (_folder, mut person) = with_a_tine();
    let add_a_tine = |person: &mut Person, name: &str| {
        person.click("Add a set");
        person.click("A preset…");
        person.activate("Kalimba tine");
        person.wait_until(|person| person.sees(&format!("The set {name}")));
        person.window.run_steps(3);
    };
    assert!(!person.studio().ensemble().rules.layer);
    add_a_tine(&mut person, "Kalimba tine 2");
    assert!(person.sees("A4: Kalimba tine, exact; Kalimba tine 2, exact"));
    assert!(person.sees("layered the sets"));
    person.press(Modifiers::COMMAND, Key::Z);
    let ensemble = person.studio().ensemble();
    assert!(ensemble.sets.len() == 1 && !ensemble.rules.layer);
}

#[test]
fn a_body_of_the_ensemble_is_edited_in_place() {
    let (_folder, mut person) = with_a_tine();
    let before = person.studio().ensemble().clone();
    person.click("Open in Design");
    person.choose("Material", "brass");
    let edited = person.studio().design().clone();
    assert!(edited.rings_like(&person.studio().ensemble().sets[0].members[0].design));
    person.click("Music");
    person.wait_until(|person| person.sees("Needs retuning"));
    person.click("Undo");
    assert_eq!(person.studio().ensemble(), &before);
}

#[test]
fn an_invalid_body_that_is_edited_in_place_is_not_said_to_be_saved() {
    let (folder, mut person) = start();
    let text = r#"{"version": 1, "sets": [{"name": "Bars", "members": [{"note": "A5", "design": {"version": 1,
        "material": "steel", "body": {"type": "bar", "length_mm": 190, "width_mm": 30, "thickness_mm": 6}}}]}]}"#;
    std::fs::write(folder.path().join("bars.json"), text).unwrap();
    person.drop_file(&folder.path().join("bars.json"));
    person.wait_until(|person| person.sees("The body for A5 in Bars"));
    person.click("The body for A5 in Bars");
    person.click("Open in Design");
    person.fill(Role::SpinButton, "Thickness", "0.05");
    assert!(person.studio().design().validate().is_err());
    person.press(Modifiers::COMMAND, Key::S);
    assert!(person.sees("Nothing was saved"));
}

#[test]
fn a_tracks_row_mutes_solos_levels_and_pans_it() {
    let (_folder, mut person) = with_a_tine();
    person.click("Mute track 1");
    person.click("Solo track 1");
    person.fill(Role::SpinButton, "Level of track 1", "-6");
    person.fill(Role::SpinButton, "Pan of track 1", "L 40");
    let mix = person.studio().ensemble().mix_of(1);
    assert_eq!((mix.mute, mix.solo, mix.gain_db, mix.pan), (true, true, -6.0, -0.4));
}

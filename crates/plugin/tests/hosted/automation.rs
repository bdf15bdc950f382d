//! What each parameter does, before a note and while it rings.

use eigentone_daw::Parameter;
use eigentone_music::peak;
use serde_json::{Value, json};

use crate::bouncing;
use crate::daw::Frame;
use crate::daw::Sent::{Off, On, Turn};
use crate::designs::Folder;
use crate::listening::{assert_pitch, at, difference_db, key_hz, level_db, t60_s};

/// The largest second difference of the samples, over that of a steady tone of the same peak at a frequency.
fn roughness(sound: &[Frame], hz: f64) -> f64 {
    let bend = |frames: &[Frame]| (frames[0][0] - 2.0 * frames[1][0] + frames[2][0]).abs();
    let steady = (std::f64::consts::TAU * hz / crate::RATE_HZ).powi(2) * f64::from(peak(sound));
    f64::from(sound.windows(3).map(bend).fold(0.0, f32::max)) / steady
}

#[test]
fn size_ring_and_gain_glide_on_a_ringing_note() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let mut turned = |parameter: Parameter, text: &str| {
        let turn = Turn(parameter, parameter.parse(text).unwrap());
        let back = Turn(parameter, parameter.default_position());
        let sound = daw.bounce(&[(0, On(69, 1)), (at(0.3), turn), (at(1.49), back)], 1.5);
        assert!(roughness(&sound[at(0.1)..], 440.0) < 1.05, "{parameter:?} clicks");
        sound
    };
    let plain = turned(Parameter::Gain, "0 dB");
    let larger = turned(Parameter::Size, "× 2");
    assert_pitch(&larger, 220.0, 0.6, 0.01);
    for (sound, hz, expected_s) in [
        (larger, 220.0, 16.0),
        (turned(Parameter::Ring, "4"), 440.0, 32.0),
        (turned(Parameter::Ring, "0.25"), 440.0, 2.0),
    ] {
        assert!((t60_s(&sound, hz, 0.6) / expected_s - 1.0).abs() < 0.002);
    }
    let quieter = turned(Parameter::Gain, "-18 dB");
    assert!((level_db(&quieter, 440.0, 0.6) - level_db(&plain, 440.0, 0.6) + 18.0).abs() < 0.01);
    assert_eq!(peak(&turned(Parameter::Gain, "off")[at(0.6)..at(1.4)]), 0.0);
}

/// One of the presets' designs with 5 cents of unevenness, and some more of its sound's fields.
fn preset_with(name: &str, sound: Value) -> Value {
    let preset = eigentone_workflow::presets::named(name.as_ref()).unwrap();
    let mut design: Value = serde_json::from_str(&preset.document().to_json()).unwrap();
    design["sound"]["unevenness_cents"] = 5.into();
    sound.as_object().unwrap().iter().for_each(|(key, value)| design["sound"][key] = value.clone());
    design
}

#[test]
fn each_parameter_sounds_as_the_same_setting_in_the_document_does() {
    let folder = Folder::new();
    let cases = [
        (Parameter::Hardness, "4", json!({ "macros": { "hardness": 4 } }), -100.0),
        (Parameter::Place, "50 % in", json!({ "macros": { "place": -0.5 } }), -40.0),
        (Parameter::Ring, "0.25", json!({ "macros": { "ring": 0.25 } }), -40.0),
        (Parameter::Unevenness, "3", json!({ "unevenness_cents": 15 }), -30.0),
        (Parameter::Tool, "Pluck", json!({ "tool": "pluck" }), -100.0),
    ];
    let note = [(0, On(72, 1))];
    let plain = folder.save("plain.json", preset_with("chime-tube", json!({})));
    // The limiter would ride the hardest blow.
    let bouncing = |path: &std::path::Path| {
        let mut daw = bouncing(path);
        daw.set(Parameter::Gain, "-20 dB");
        daw
    };
    let unturned = bouncing(&plain).bounce(&note, 1.0);
    for (parameter, text, sound, max_db) in cases {
        let expected =
            bouncing(&folder.save("set.json", preset_with("chime-tube", sound))).bounce(&note, 1.0);
        let mut daw = bouncing(&plain);
        daw.set(parameter, text);
        // The parameter leaves the decay of the blow's knock alone.
        let [turned_db, unturned_db] = [&daw.bounce(&note, 1.0), &unturned]
            .map(|sound| difference_db(&sound[at(0.01)..], &expected[at(0.01)..]));
        assert!(
            turned_db < max_db && unturned_db > max_db + 15.0,
            "{parameter:?}: {turned_db:.0} dB, and {unturned_db:.0} unturned"
        );
    }
}

#[test]
fn the_motor_pulses_at_its_own_rate_times_the_parameter() {
    let mut daw = bouncing("vibraphone@A4");
    for (factor, pulse_hz) in [("2", 9.0), ("4", 18.0)] {
        daw.set(Parameter::Motor, factor);
        let sound = daw.bounce(&[(0, On(69, 1))], 1.0);
        let [side_db, middle_db] =
            [440.0 + 2.0 * pulse_hz, 440.0 + pulse_hz].map(|hz| level_db(&sound, hz, 0.5));
        assert!(middle_db > side_db + 20.0);
    }
    assert_pitch(&daw.bounce(&[(0, On(69, 1))], 1.0), 458.0, 0.5, 3.0);
    daw.set(Parameter::Motor, "0");
    let sound = daw.bounce(&[(0, On(69, 1))], 1.0);
    assert!(level_db(&sound, 458.0, 0.5) < level_db(&sound, 440.0, 0.5) - 35.0);
}

#[test]
fn the_room_turns_from_none_through_the_documents_to_a_hall_without_a_click() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.save("short.json", crate::designs::tone(440.0, 0.1)));
    let late_db = ["100 % dry", "as set", "100 % hall"].map(|room| {
        daw.set(Parameter::Room, room);
        level_db(&daw.bounce(&[(0, On(69, 1))], 0.7), 440.0, 0.4)
    });
    assert!(late_db[0] + 60.0 < late_db[1] && late_db[1] + 20.0 < late_db[2], "{late_db:?}");
    let turns = [1.0, 0.0, 0.5, 0.9]
        .into_iter()
        .zip(1..)
        .map(|(position, step)| (step * at(0.25), Turn(Parameter::Room, position)));
    let sound = bouncing(folder.tone())
        .bounce(&[(0, On(69, 1))].into_iter().chain(turns).collect::<Vec<_>>(), 1.5);
    assert!(roughness(&sound[at(0.1)..], 440.0) < 3.0, "{}", roughness(&sound[at(0.1)..], 440.0));
}

#[test]
fn a_change_of_tool_reaches_the_next_note_and_a_note_from_before_still_ends_with_its_key() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.save("short.json", crate::designs::tone(440.0, 0.5)));
    let tool = |name: &str| Turn(Parameter::Tool, Parameter::Tool.parse(name).unwrap());
    let events = [
        (0, tool("Bow")),
        (0, On(69, 1)),
        (at(0.5), On(80, 2)),
        (at(0.5), tool("Strike")),
        (at(2.0), Off(1)),
    ];
    let sound = daw.bounce(&events, 3.5);
    let [bowed_db, struck_db] =
        [69.0, 80.0].map(|key| [0.5, 1.7, 3.2].map(|time_s| level_db(&sound, key_hz(key), time_s)));
    let alone_db = level_db(&daw.bounce(&events[..2], 2.0), 440.0, 1.7);
    assert!(
        alone_db > -80.0
            && (bowed_db[1] - alone_db).abs() < 0.1
            && bowed_db[2] < bowed_db[1] - 60.0,
        "{bowed_db:?}, and {alone_db} alone"
    );
    assert!(struck_db[0] > -50.0 && struck_db[1] < struck_db[0] - 40.0, "{struck_db:?}");
}

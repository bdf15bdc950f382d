//! Tools other than one blow, alone and in a score.

use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use serde_json::{Value, json};

use crate::folder::{Folder, bar, table};
use crate::listening::key_hz;

fn with_wire() -> (Folder, f64) {
    let folder = Folder::new();
    let body = json!({ "type": "string", "length_mm": 600, "diameter_mm": 0.35, "tension_n": 70 });
    let steel =
        json!({ "density_kg_m3": 7800, "young_gpa": 210, "poisson": 0.3, "loss_factor": 0.001 });
    folder.save("wire.json", json!({ "version": 1, "material": steel, "body": body }).to_string());
    let hz = folder.report("solve wire.json --modes 1")["modes"][0]["hz"].as_f64().unwrap();
    (folder, hz)
}

#[test]
fn a_bow_holds_a_string_and_a_bar_steady_at_their_pitch_and_leaves_them_ringing() {
    let (folder, wire_hz) = with_wire();
    folder.save("bar.json", bar("aluminium", [350.0, 35.0, 8.0]).to_string());
    let bar_hz = folder.report("solve bar.json --modes 1")["modes"][0]["hz"].as_f64().unwrap();
    for (name, at, hz) in [
        ("wire", 0.1, wire_hz),
        ("wire", 0.17, wire_hz),
        ("bar", 0.0, bar_hz),
        ("bar", 0.5, bar_hz),
    ] {
        let (sound, _) = folder.record(&format!(
            "sound {name}.json --tool bow --at {at},0.5 --hold 3.5 --seconds 4.2 --dry"
        ));
        let [early, late, lifted] =
            [2.5, 3.0, 3.7].map(|from_s| sound.level_db(hz, from_s..from_s + 0.1));
        assert!(
            (late - early).abs() < 0.5 && (-15.0..0.0).contains(&(lifted - late)),
            "{name} at {at}"
        );
        assert!(
            sound.cents_from(hz, 2.5..3.5).abs() < 6.0
                && late > sound.level_db(1.5 * hz, 2.5..3.5) + 40.0
        );
    }
}

#[test]
fn a_low_bar_is_bowed_in_tune_and_in_time() {
    let folder = Folder::new();
    folder.save("bar.json", bar("steel", [900.0, 80.0, 10.0]).to_string());
    let hz = folder.report("solve bar.json --modes 1")["modes"][0]["hz"].as_f64().unwrap();
    let (sound, _) =
        folder.record("sound bar.json --tool bow --at 0,0.5 --hold 5 --seconds 5 --dry");
    assert!((sound.level_db(hz, 2.5..3.0) - sound.level_db(hz, 4.5..5.0)).abs() < 0.5);
    assert!(hz < 70.0 && sound.cents_from(hz, 2.5..5.0).abs() < 6.0);
}

#[test]
fn a_setting_that_changes_nothing_is_warned_of() {
    let folder = Folder::new();
    folder.save("low.json", table(&[(8.0, 1.0)]).to_string());
    let (_, report) = folder.record("sound low.json --sweep-hz 50:90 --reverb-s 2 --motor-hz 5");
    let warnings = report["warnings"].to_string();
    for words in ["--tool sweep", "without --reverb", "a tube or a box", "too low to hear"] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn a_finger_at_the_middle_of_a_plucked_string_leaves_its_octave() {
    let (folder, hz) = with_wire();
    let (sound, _) = folder.record("sound wire.json --tool pluck --at 0.2,0.5 --damper finger --damper-at 0.5,0.5 --hold 0.3 --seconds 1 --dry");
    let fall_db = |hz: f64| sound.level_db(hz, 0.1..0.3) - sound.level_db(hz, 0.7..0.9);
    // 0.6 s of η = 0.001.
    let own_db = 8.686 * std::f64::consts::PI * 0.001 * 2.0 * hz * 0.6;
    assert!(fall_db(hz) > 60.0 && (fall_db(2.0 * hz) - own_db).abs() < 1.0);
}

#[test]
fn a_region_wakes_a_string_as_the_transform_of_its_raised_cosine() {
    let (folder, _) = with_wire();
    let gains = |tool: &str| {
        let (_, report) =
            folder.record(&format!("sound wire.json --at 0.3,0.5 --seconds 0.01 --tool {tool}"));
        report["partials"]
            .as_array()
            .unwrap()
            .iter()
            .map(|partial| partial["pa_per_n_s"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    let point = gains("strike");
    let region = gains("region --radius-mm 100");
    for rank in [1, 2, 4, 7, 8] {
        let turns = rank as f64 * 100.0 / 600.0;
        let exact = (std::f64::consts::PI * turns).sin()
            / (std::f64::consts::PI * turns * (1.0 - turns * turns));
        assert!((region[rank - 1] / point[rank - 1] - exact).abs() < 0.005, "{rank}");
    }
}

#[test]
fn a_sideways_blow_wakes_the_lateral_mode_and_not_the_vertical() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [300.0, 14.0, 10.0]).to_string());
    let modes = folder.report("solve bar.json --modes 2")["modes"].clone();
    let (sound, _) = folder.record("sound bar.json --at 0.5,0,0.5 --direction 0,1,0 --mallet metal --mallet-g 5 --seconds 0.5 --dry");
    let [vertical, lateral] =
        [0, 1].map(|mode| sound.level_db(modes[mode]["hz"].as_f64().unwrap(), 0.1..0.5));
    assert!(modes[1]["kind"] == "lateral" && lateral > vertical + 50.0);
}

#[test]
fn every_tool_sounds_a_table_with_finite_samples_at_its_extremes() {
    let folder = Folder::new();
    folder.save("table.json", table(&[(30.0, 1e4), (700.0, 2.0), (23_900.0, 1e-3)]).to_string());
    let extremes = [
        "--pressure 0 --velocity 0.01 --mallet-g 0.001 --per-second 0.1",
        "--pressure 1 --velocity 1 --mallet-g 1e5 --mallet-stiffness 1e13 --per-second 200 --damper felt",
    ];
    for tool in [
        "strike",
        "repeat",
        "pluck",
        "bow",
        "bow --no-contact",
        "rub",
        "sustain",
        "sweep",
        "region",
    ] {
        for flags in extremes {
            let (sound, _) = folder.record(&format!(
                "sound table.json --tool {tool} {flags} --hold 0.2 --seconds 0.3 --dry"
            ));
            assert!(
                sound.frames.as_flattened().iter().all(|sample| sample.is_finite())
                    && sound.peak() > 0.0,
                "{tool} {flags}"
            );
        }
    }
}

#[test]
fn in_a_score_the_keys_hold_the_bow_and_the_pedal_holds_off_the_damper() {
    let folder = Folder::new();
    let member = |key: u8| json!({ "note": key, "design": table(&[(key_hz(key), 20.0)]) });
    let members: Vec<Value> = [60, 67].map(member).into();
    folder.save(
        "set.json",
        json!({ "version": 1, "sets": [{ "name": "Sines", "members": members }] }).to_string(),
    );
    let key = |key: u8, vel: u8| MidiMessage::NoteOn { key: key.into(), vel: vel.into() };
    let pedal = |value: u8| MidiMessage::Controller { controller: 64.into(), value: value.into() };
    // In milliseconds since the last: C4 from 0 to 1 s, and G4 from 0 to 2 s with the pedal down until 3 s.
    let events = [
        (0, key(60, 100)),
        (0, key(67, 100)),
        (1000, key(60, 0)),
        (500, pedal(127)),
        (500, key(67, 0)),
        (1000, pedal(0)),
    ];
    let event = |(delta, message): (u32, MidiMessage)| TrackEvent {
        delta: delta.into(),
        kind: TrackEventKind::Midi { channel: 0.into(), message },
    };
    let end = TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(MetaMessage::EndOfTrack) };
    let tracks = vec![events.map(event).into_iter().chain([end]).collect()];
    Smf { header: Header::new(Format::SingleTrack, Timing::Metrical(500.into())), tracks }
        .save(folder.path("keys.mid"))
        .unwrap();

    let (sound, report) =
        folder.record("play keys.mid --ensemble set.json --tool bow --damper felt --dry");
    let level_db = |key: u8, from_s: f64| {
        sound.level_db(key_hz(key), from_s..from_s + 0.1) - sound.level_db(key_hz(key), 0.8..0.9)
    };
    // The hand drifts by under 1 dB.
    assert!(level_db(60, 1.3) < -60.0 && level_db(67, 1.8).abs() < 1.0);
    assert!((level_db(67, 2.8) - level_db(67, 2.3) + 1.5).abs() < 0.1 && level_db(67, 3.1) < -40.0);
    assert!(report["seconds"].as_f64().unwrap() < 4.0);
}

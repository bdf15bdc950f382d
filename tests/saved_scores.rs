//! Scores as sequencers save them: bends, tuning messages, ports, pedals and drum parts.

use serde_json::{Value, json};

use crate::folder::{Folder, table};
use crate::listening::{Sound, key_hz};

/// A folder in which `set.json` has an A4 that rings for 20 s, and a felt damper.
fn with_set() -> Folder {
    let member = json!({ "note": "A4", "design": table(&[(440.0, 20.0)]) });
    let set = json!({ "name": "Bar", "playing": { "damper": "felt" }, "members": [member] });
    let folder = Folder::new();
    folder.save("set.json", json!({ "version": 1, "sets": [set] }).to_string());
    folder
}

fn played(folder: &Folder) -> (Sound, Value) {
    folder.record("play score.mid --ensemble set.json --dry --seconds 3.5")
}

fn saved(name: &str) -> (Sound, Value) {
    let folder = with_set();
    let path = format!("{}/../../tests/faults/scores/{name}", env!("CARGO_MANIFEST_DIR"));
    folder.save("score.mid", std::fs::read(path).unwrap());
    played(&folder)
}

fn above_a4(semitones: f64) -> f64 {
    440.0 * (semitones / 12.0).exp2()
}

#[test]
fn a_bend_coarse_tuning_and_a_tuning_table_move_the_pitch() {
    for (name, semitones) in
        [("bend.mid", -0.5), ("rpn-tune.mid", 2.0), ("mts.mid", 5120.0 / 16_384.0)]
    {
        assert!(saved(name).0.cents_from(above_a4(semitones), 0.15..0.9).abs() < 0.02, "{name}");
    }
}

#[test]
fn ports_pedals_and_mode_messages_decide_whether_a_note_rings_on() {
    let cases = [
        ("ports.mid", true),
        ("sostenuto.mid", true),
        ("sound-off.mid", false),
        ("mode-off.mid", false),
    ];
    for (name, rings) in cases {
        let sound = saved(name).0;
        let fall_db = sound.level_db(440.0, 0.12..0.48) - sound.level_db(440.0, 1.8..2.2);
        // It loses 3 dB a second by itself.
        assert!(
            if rings { (fall_db - 5.1).abs() < 0.1 } else { fall_db > 50.0 },
            "{name}: {fall_db}"
        );
    }
}

#[test]
fn a_gs_message_makes_a_drum_part_and_an_mpe_zone_has_none() {
    for (name, count) in [("gs-drums.mid", 1), ("mpe.mid", 15)] {
        assert_eq!(saved(name).1["played"], count, "{name}");
    }
}

#[test]
fn a_bend_carries_a_ringing_note_at_its_level_and_leaves_another_channels_alone() {
    let folder = with_set();
    let sweep = (1..=32).map(|step| (1000 + 10 * u32::from(step), [0xe0, 0, 64 + step]));
    let messages: Vec<_> =
        [(0, [0x90, 69, 100]), (0, [0x91, 57, 100])].into_iter().chain(sweep).collect();
    folder.save_tracks("score.mid", &[&[&messages[..], &[(3000, [0x80, 69, 0])]].concat()]);
    let sound = played(&folder).0;
    assert!(sound.cents_from(440.0, 0.2..0.9).abs() < 0.02);
    assert!(sound.cents_from(key_hz(70), 1.7..2.4).abs() < 0.02);
    assert!(sound.cents_from(220.0, 1.7..2.4).abs() < 0.02);
    let fall_db = sound.level_db(440.0, 0.2..0.9) - sound.level_db(key_hz(70), 1.7..2.4);
    assert!((fall_db - 4.5).abs() < 0.05, "{fall_db}");
}

#[test]
fn two_mpe_notes_on_one_key_part_ways() {
    let folder = with_set();
    let zone = [(0, [0xb0, 101, 0]), (0, [0xb0, 100, 6]), (0, [0xb0, 6, 15])];
    let notes = [
        (100, [0x91, 69, 100]),
        (100, [0x92, 69, 100]),
        (500, [0xe2, 0, 0x48]),
        (3000, [0xb0, 123, 0]),
    ];
    folder.save_tracks("score.mid", &[&[&zone[..], &notes].concat()]);
    let sound = played(&folder).0;
    let [kept_db, bent_db] = [440.0, above_a4(6.0)].map(|hz| sound.level_db(hz, 1.0..2.0));
    assert!(
        (kept_db - bent_db).abs() < 1.5 && sound.cents_from(above_a4(6.0), 1.0..2.0).abs() < 0.02
    );
}

#[test]
fn all_sound_off_stops_one_channel_with_no_damper_and_ends_the_file() {
    let folder = with_set();
    let messages =
        [(0, [0x90, 69, 100]), (0, [0x91, 57, 100]), (500, [0xb0, 120, 0]), (1500, [0xb1, 120, 0])];
    folder.save_tracks("score.mid", &[&messages]);
    let (sound, report) = folder.record("play score.mid --ensemble set.json --dry --no-damper");
    assert!(sound.level_db(440.0, 0.7..1.4) < sound.level_db(220.0, 0.7..1.4) - 100.0);
    assert!((report["seconds"].as_f64().unwrap() - 1.6).abs() < 0.01);
}

#[test]
fn a_silent_render_says_so_and_why() {
    let folder = with_set();
    for controller in [7, 11] {
        folder.save_tracks("score.mid", &[&[(0, [0xb0, controller, 0]), (100, [0x90, 69, 100])]]);
        let report = folder.report("play score.mid --ensemble set.json -o out.wav");
        let warning = report["warnings"][0].as_str().unwrap();
        assert!(
            warning.starts_with("the sound is silent") && warning.contains("volume"),
            "{warning}"
        );
    }
}

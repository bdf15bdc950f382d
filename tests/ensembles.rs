//! Several sets: combining them, giving them tracks, and taking stems away.

use serde_json::{Value, json};

use crate::folder::{Folder, table, text};
use crate::listening::{Sound, key_hz};

/// `a.json` and `b.json` each have a C4, told apart by a second partial at 2 or 3 times the note.
fn with_two() -> Folder {
    let folder = Folder::new();
    for (name, ratio) in [("a", 2.0), ("b", 3.0)] {
        let member = json!({ "note": "C4", "design": table(&[(key_hz(60), 6.0), (ratio * key_hz(60), 6.0)]) });
        let ensemble = json!({ "version": 1, "sets": [{ "name": name, "members": [member] }] });
        folder.save(&format!("{name}.json"), ensemble.to_string());
    }
    folder
}

fn document(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn appending_keeps_what_replacing_drops() {
    let folder = with_two();
    let sets = |line: &str| folder.report(&format!("ensemble {line}"))["sets"].clone();
    assert_eq!(sets("a.json --range C3..C5 -o band.json"), json!(["a"]));
    assert_eq!(sets("b.json a.json --append --tool bow -o band.json"), json!(["a", "b", "a 2"]));
    let first = &document(&folder, "band.json")["sets"][0];
    assert_eq!((&first["highest"], &first["playing"]), (&json!(72), &Value::Null));
    assert_eq!(sets("band.json b.json -o other.json"), json!(["band", "b"]));
    assert_eq!(sets("a.json b.json --group both -o band.json"), json!(["both"]));
}

#[test]
fn sets_are_kept_apart_given_gains_balanced_and_undamped() {
    let folder = with_two();
    folder.report("ensemble a.json b.json --damper felt -o band.json");
    assert_eq!(
        folder.report("ensemble band.json --keep-sets -o copy.json")["sets"],
        json!(["a", "b"])
    );
    folder.save_tracks("cue.mid", &[&[(0, [0x90, 60, 100]), (100, [0x80, 60, 0])]]);
    let level_db = |flags: &str| {
        let line = format!("play cue.mid --ensemble band.json --dry --seconds 2 {flags}");
        folder.record(&line).0.level_db(key_hz(60), 1.5..2.0)
    };
    let before_db = level_db("--no-damper --track 1=b");
    assert!(level_db("--track 1=b") < before_db - 30.0);
    folder.report("ensemble band.json --only b --gain-db=-12 -o band.json");
    assert!((level_db("--no-damper --track 1=b") - before_db + 12.0).abs() < 0.01);
    folder.report("ensemble band.json --balance -o band.json");
    assert!(
        (level_db("--no-damper --track 1=b") - level_db("--no-damper --track 1=a")).abs() < 3.0
    );
}

#[test]
fn tracks_that_share_a_pitch_keep_their_own_sets_and_their_stems_add_up_to_the_mix() {
    let folder = with_two();
    folder.report("ensemble a.json b.json --track 1=a --track 2=b -o band.json");
    folder.save_tracks("cue.mid", &[&[(0, [0x90, 60, 100])], &[(500, [0x91, 60, 60])]]);
    let (mix, report) = folder.record("play cue.mid --ensemble band.json --stems");
    let stem = |index: usize| Sound::read(&folder.path(report["stems"][index].as_str().unwrap()));
    let [first, second] = [stem(0), stem(1)];
    let brighter_db = |sound: &Sound| {
        sound.level_db(3.0 * key_hz(60), 0.6..1.5) - sound.level_db(2.0 * key_hz(60), 0.6..1.5)
    };
    assert!(brighter_db(&first) < -40.0 && brighter_db(&second) > 40.0);
    assert!(
        mix.frames.len() > 6 * 48_000
            && [&first, &second].iter().all(|stem| stem.frames.len() == mix.frames.len())
    );
    assert!((0..mix.frames.len()).all(|at| (first.frames[at][0] + second.frames[at][0] - mix.frames[at][0]).abs() < 1e-5));
}

#[test]
fn a_borrowed_note_keeps_its_level_unless_told_not_to() {
    let folder = with_two();
    folder.save_score("cue.mid", &[(0, 0, 60), (1000, 0, 84)]);
    let rise_db = |keep: &str| {
        let flags = format!("--mallet soft --variation 0 --dry --keep-level {keep}");
        let (sound, _) = folder.record(&format!("play cue.mid --ensemble a.json {flags}"));
        sound.level_db(key_hz(84), 1.2..1.8) - sound.level_db(key_hz(60), 0.2..0.8)
    };
    let kept_db = rise_db("yes");
    let left_db = rise_db("no");
    assert!(kept_db.abs() < 0.5 && left_db < -3.0, "{kept_db} and {left_db} dB");
}

#[test]
fn the_pedal_and_the_faders_are_followed() {
    let folder = with_two();
    let track = [
        (0, [0xB0, 64, 127]),
        (0, [0x90, 60, 100]),
        (100, [0x80, 60, 0]),
        (1000, [0xB0, 11, 64]),
        (2000, [0xB0, 10, 0]),
        (3000, [0xB0, 64, 0]),
    ];
    folder.save_tracks("cue.mid", &[&track]);
    let (sound, _) =
        folder.record("play cue.mid --ensemble a.json --damper felt --dry --seconds 5");
    let during = |second: f64| sound.amplitudes(key_hz(60), second + 0.3..second + 0.9);
    // It loses 10 dB in each second.
    let fall_db = |from: f64| 20.0 * (during(from + 1.0)[0] / during(from)[0]).log10() + 10.0;
    assert!((fall_db(0.0) - 40.0 * (64.0_f64 / 127.0).log10()).abs() < 0.1);
    assert!((fall_db(1.0) - 3.01).abs() < 0.1 && during(2.0)[1] < 1e-6 * during(2.0)[0]);
    assert!(fall_db(2.0) < -20.0);
}

#[test]
fn repeats_vary_in_strength_but_not_in_pitch_and_the_same_seed_gives_the_same_bytes() {
    let folder = with_two();
    folder.save_score("cue.mid", &[0, 1, 2].map(|index| (12_000 * index, 0, 60)));
    let line = "play cue.mid --ensemble a.json --rate 8000 --dry --seconds 26";
    let levels_db = |flags: &str| {
        let (sound, _) = folder.record(&format!("{line} {flags}"));
        assert!(sound.cents_from(key_hz(60), 24.1..25.0).abs() < 0.05);
        (
            [0.0, 12.0, 24.0].map(|from_s| sound.level_db(key_hz(60), from_s + 0.1..from_s + 1.0)),
            folder.read("out.wav"),
        )
    };
    let spread_db = |[a, b, c]: [f64; 3]| a.max(b).max(c) - a.min(b).min(c);
    assert!(spread_db(levels_db("--variation 0").0) < 0.001);
    let (varied, bytes) = levels_db("--seed 1");
    assert!((0.01..3.0).contains(&spread_db(varied)));
    assert!(levels_db("--seed 1").1 == bytes && levels_db("--seed 2").0 != varied);
}

#[test]
fn a_new_material_puts_a_note_out_of_date_until_it_is_retuned_or_shifted_from_its_solved_pitch() {
    let folder = Folder::new();
    folder.report("ensemble kalimba-tine -o tines.json");
    let mut tines = document(&folder, "tines.json");
    tines["sets"][0]["members"][0]["design"]["material"] = json!("brass");
    folder.save("tines.json", tines.to_string());
    folder.save_score("cue.mid", &[(0, 0, 69)]);
    let line = "play cue.mid --ensemble tines.json --seconds 1";
    assert!(text(&folder.run(&format!("{line} -o out.wav")).stderr).contains("A4"));
    assert!(
        folder
            .record(&format!("{line} --pitch-from measured"))
            .0
            .cents_from(440.0, 0.05..0.9)
            .abs()
            < 1.0
    );

    assert_eq!(
        folder.report("ensemble tines.json --retune -o tines.json")["remade"][0]["reached"],
        true
    );
    let (sound, report) = folder.record(line);
    assert!(sound.cents_from(440.0, 0.05..0.9).abs() < 1.0 && report["warnings"] == json!([]));
}

#[test]
fn a_missing_tine_is_designed_as_long_as_a_cantilevers_law_says() {
    let folder = Folder::new();
    // The law is beam theory's, and leaves out the clamp's hold on the section.
    let mut tine: serde_json::Value =
        serde_json::from_str(include_str!("../instruments/kalimba-tine.json")).unwrap();
    tine["body"]["theory"] = json!("thick");
    folder.save("tine.json", tine.to_string());
    folder.report("tune tine.json --note A4 -o tine.json");
    folder.report("ensemble tine.json --range A3..A4 --names A --solve-missing -o tines.json");
    let members = &document(&folder, "tines.json")["sets"][0]["members"];
    let length_mm = |index: usize| members[index]["design"]["body"]["length_mm"].as_f64().unwrap();
    assert!((length_mm(1) / length_mm(0) / 2.0_f64.sqrt() - 1.0).abs() < 0.002);
    folder.save_score("cue.mid", &[(0, 0, 57)]);
    let (sound, report) = folder.record("play cue.mid --ensemble tines.json --seconds 1");
    assert!(sound.cents_from(220.0, 0.05..0.9).abs() < 1.0 && report["routing"][0]["ratio"] == 1.0);
}

#[test]
fn a_sets_name_stays_inside_its_stems_file_name() {
    let folder = with_two();
    let mut edited = document(&folder, "a.json");
    edited["sets"][0]["name"] = json!("../up/\"x\"");
    folder.save("a.json", edited.to_string());
    folder.save_score("cue.mid", &[(0, 0, 60)]);
    let stem = folder.record("play cue.mid --ensemble a.json --stems set --seconds 1").1["stems"]
        [0]
    .clone();
    assert!(
        folder.path(stem.as_str().unwrap()).is_file()
            && !stem.as_str().unwrap().contains(['/', '"'])
    );
}

#[test]
fn missing_notes_are_designed_on_the_scale_with_their_sets_beat_and_margin() {
    let folder = Folder::new();
    folder.save("three.scl", "just\n3\n5/4\n3/2\n2/1\n");
    let tuning = "--scale three.scl --beat-hz 6";
    folder.report(&format!(
        "build chime-tube --notes C4,D#4 {tuning} --margin-cents -30 -o set.json"
    ));
    let warnings = |flags: &str| {
        let report =
            folder.report(&format!("ensemble set.json --solve-missing{flags} -o all.json"));
        report["warnings"].to_string()
    };
    assert!(warnings("").contains("is not in equal steps"));
    assert!(
        warnings(" --scale three.scl").contains("C4 of set was built +39 cents from that tuning")
    );
    assert_eq!(warnings(&format!(" {tuning}")), "[]");
    assert_eq!(document(&folder, "all.json")["sets"][0]["members"].as_array().unwrap().len(), 4);
    for (note, ratio) in [("C#4", 1.25), ("D4", 1.5)] {
        let hz = folder.report(&format!("solve all.json@{note}"))["modes"][0]["hz_in_air"]
            .as_f64()
            .unwrap();
        assert!((1200.0 * (hz / (ratio * key_hz(60) + 6.0)).log2() + 30.0).abs() < 0.3, "{hz}");
    }
    let refused = folder.run("ensemble set.json --retune --scale three.scl -o all.json");
    assert!(text(&refused.stderr).contains("solve-missing"));
}

#[test]
fn a_pair_that_a_tuning_would_stop_beating_is_warned_of() {
    let folder = Folder::new();
    folder.report("build chime-tube --notes A4 -o lower.json");
    folder.report("build chime-tube --notes A4 --beat-hz 6 -o upper.json");
    folder.report("ensemble lower.json upper.json --layer -o pair.json");
    folder.save_score("one.mid", &[(0, 0, 69)]);
    for line in [
        "play one.mid --ensemble pair.json --seconds 1 -o out.wav",
        "export pair.json --to faust -o out.dsp",
    ] {
        let warns = |flags: &str| {
            let warnings = folder.report(&format!("{line}{flags}"))["warnings"].to_string();
            warnings.contains("lower and upper were built 6.0 Hz apart at A4")
        };
        assert!(warns(" --a4 442") && !warns(""), "{line}");
    }
}

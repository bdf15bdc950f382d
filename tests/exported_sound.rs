//! Sample libraries, Faust and mode tables.

use std::collections::{BTreeSet, HashMap};
use std::process::Command;

use serde_json::{Value, json};

use crate::folder::{Folder, bar, table, text};
use crate::listening::{Sound, key_hz};

type Region = HashMap<String, String>;

fn regions(folder: &Folder, report: &Value, map: usize) -> Vec<Region> {
    let file = folder.read(report["files"][map].as_str().unwrap());
    let region = |line: &str| {
        line.split_whitespace()
            .filter_map(|opcode| opcode.split_once('='))
            .map(|(a, b)| (a.into(), b.into()))
            .collect()
    };
    text(&file).split("<region>").skip(1).map(region).collect()
}

fn whole(region: &Region, opcode: &str) -> i32 {
    region[opcode].parse().unwrap()
}

fn sample(folder: &Folder, region: &Region) -> Sound {
    Sound::read(&folder.path(&format!("library/{}", region["sample"])))
}

#[test]
fn a_library_covers_each_key_and_velocity_once_in_tune_and_inside_its_folder() {
    let folder = Folder::new();
    folder.save("blank.json", bar("maple", [250.0, 30.0, 8.0]).to_string());
    folder.report("build blank.json --notes C5,G5 -o set.json");
    let mut set: Value = serde_json::from_slice(&folder.read("set.json")).unwrap();
    set["name"] = "../../\n<region> sample=x.wav".into();
    set["sets"][0]["highest"] = 84.into();
    folder.save("set.json", set.to_string());
    let report = folder.report("export set.json --to sfz --takes 2 --layers 3 -o library");
    let regions = regions(&folder, &report, 0);
    let files = report["files"].as_array().unwrap();
    assert_eq!((regions.len(), files.len()), (12, 13));
    assert!(
        files
            .iter()
            .map(|file| file.as_str().unwrap())
            .all(|name| name.starts_with("library") && !name.contains(".."))
    );

    for (key, velocity) in (0..128).flat_map(|key| (1..128).map(move |velocity| (key, velocity))) {
        let is_played = |region: &&Region| {
            (whole(region, "lokey")..=whole(region, "hikey")).contains(&key)
                && (whole(region, "lovel")..=whole(region, "hivel")).contains(&velocity)
        };
        let turns: Vec<_> =
            regions.iter().filter(is_played).map(|region| whole(region, "seq_position")).collect();
        assert_eq!(turns, if (60..=84).contains(&key) { &[1, 2][..] } else { &[] });
    }
    let sounds: Vec<_> = regions.iter().map(|region| sample(&folder, region)).collect();
    for (region, sound) in regions.iter().zip(&sounds) {
        assert!(
            sound.cents_from(key_hz(whole(region, "pitch_keycenter") as u8), 0.01..0.1).abs() < 1.0
        );
        assert!(sound.peak() < 0.9 && sound.frames.last() == Some(&[0.0; 2]));
    }
    assert!(sounds[0].peak() < sounds[1].peak() && sounds[1].peak() < sounds[2].peak());
    assert_eq!(
        sounds.iter().map(|sound| sound.peak().to_bits()).collect::<BTreeSet<_>>().len(),
        12
    );
}

#[test]
fn a_body_that_is_off_its_key_is_tuned_by_the_sampler() {
    let folder = Folder::new();
    folder.save("own.json", table(&[(447.0, 1.0), (1200.0, 0.3)]).to_string());
    let region = &regions(&folder, &folder.report("export own.json --to sfz -o library"), 0)[0];
    assert_eq!((whole(region, "pitch_keycenter"), whole(region, "tune")), (69, -27));
    assert!(
        (sample(&folder, region).cents_from(440.0 * (27.0_f64 / 1200.0).exp2(), 0.05..0.55)).abs()
            < 0.05
    );
}

#[test]
fn a_scale_puts_every_key_of_a_library_on_its_own_degree() {
    let folder = Folder::new();
    folder.save("three.scl", "just\n3\n5/4\n3/2\n2/1\n");
    let mut tube: Value =
        serde_json::from_str(include_str!("../instruments/chime-tube.json")).unwrap();
    tube["sound"] = json!({ "unevenness_cents": 0 });
    folder.save("tube.json", tube.to_string());
    folder.report("build tube.json --notes C4,C#4 --scale three.scl -o set.json");
    let export = "export set.json --to sfz --takes 1 --layers 1 --seconds 1 -o library";
    assert!(folder.report(export)["warnings"].to_string().contains("not in equal steps"));
    let regions = regions(&folder, &folder.report(&format!("{export} --scale three.scl")), 0);
    let mut degrees = BTreeSet::new();
    for region in &regions {
        let key = whole(region, "lokey");
        let semitones = key - whole(region, "pitch_keycenter")
            + region.get("transpose").map_or(0, |text| text.parse().unwrap());
        let shift = (f64::from(100 * semitones + whole(region, "tune")) / 1200.0).exp2();
        let ratio = [1.0, 1.25, 1.5][key as usize % 3] * 2_f64.powi(key / 3 - 20);
        assert!(whole(region, "hikey") == key && whole(region, "tune").abs() <= 100);
        let off = sample(&folder, region).cents_from(ratio * key_hz(60) / shift, 0.05..0.7);
        assert!(off.abs() < 1.0, "{key}: {off}");
        degrees.insert(key - 60);
    }
    assert!(degrees.into_iter().eq(-3..=4));
}

#[test]
fn a_pitch_beyond_the_keys_is_not_shifted_and_long_names_keep_their_own_files() {
    let folder = Folder::new();
    let export = |hz: f64, name: &str| {
        let mut body = table(&[(hz, 0.2)]);
        body["name"] = format!("{} {name}", "shard ".repeat(50)).into();
        folder.save("own.json", body.to_string());
        folder.report("export own.json --to sfz --layers 1 --takes 1 -o library")
    };
    let high = export(16_000.0, "A");
    let low = export(440.0, "B");
    assert!(
        high["files"][0] != low["files"][0]
            && high["warnings"][0].as_str().unwrap().contains("beyond the keys")
    );
    assert!(
        sample(&folder, &regions(&folder, &high, 0)[0]).cents_from(16_000.0, 0.01..0.1).abs() < 0.1
    );
    folder.save("own.json", table(&[(30_000.0, 0.2)]).to_string());
    assert!(
        text(&folder.run("export own.json --to sfz -o library").stderr)
            .contains("nothing is audible")
    );
}

#[test]
fn a_bowed_note_loops_without_a_step() {
    let folder = Folder::new();
    let report = folder
        .report("export string --to sfz --tool bow --takes 1 --layers 1 --rate 24000 -o library");
    let region = &regions(&folder, &report, 0)[0];
    let sound = sample(&folder, region);
    let [start, end] = ["loop_start", "loop_end"].map(|key| whole(region, key) as usize);
    // The last frames of the loop are those that lead into its first.
    for back in 0..10 {
        assert!((sound.frames[end - back][0] - sound.frames[start - 1 - back][0]).abs() < 1e-4);
    }
    let levels_db = [start, end - 4800]
        .map(|at| at as f64 / 24e3)
        .map(|at| sound.level_db(220.0, at..at + 0.2));
    assert!((levels_db[0] - levels_db[1]).abs() < 0.5 && sound.peak() > 0.5, "{levels_db:?}");
    assert!(region["loop_mode"] == "loop_continuous" && region.contains_key("ampeg_release"));
}

#[test]
fn each_set_has_a_map_and_a_failure_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    folder.save("low.json", table(&[(220.0, 0.2)]).to_string());
    folder.save("high.json", table(&[(880.0, 0.2)]).to_string());
    folder.report("ensemble low.json high.json -o both.json");
    let report = folder.report("export both.json --to sfz --takes 1 --layers 1 -o library");
    let spans = |map: usize| {
        regions(&folder, &report, map)
            .iter()
            .map(|region| [whole(region, "lokey"), whole(region, "hikey")])
            .collect::<Vec<_>>()
    };
    assert_eq!([0, 1, 2].map(spans), [vec![[45, 69], [70, 93]], vec![[45, 69]], vec![[69, 93]]]);

    folder.save("library/mine.txt", "kept");
    let listing = || std::fs::read_dir(folder.path("library")).unwrap().count();
    let before = listing();
    for output in ["library", "fresh", "low.json"] {
        assert_eq!(
            folder
                .run(&format!("export both.json --to sfz --tool sweep -o {output}"))
                .status
                .code(),
            Some(1)
        );
    }
    folder.report("export both.json --to sfz -o library");
    assert!(listing() == before && !folder.path("fresh").exists());
    assert_eq!(folder.read("library/mine.txt"), b"kept");
}

#[test]
fn a_mode_table_holds_a_strings_sines() {
    let folder = Folder::new();
    let body = json!({ "type": "string", "length_mm": 1000, "diameter_mm": 0.2, "tension_n": 50 });
    folder.save("own.json", json!({ "version": 1, "material": "steel", "body": body }).to_string());
    folder.report("export own.json --to modes --at 0.5,0.5 --at 0.1,0.5 --modes 4 -o modes.json");
    let file: Value = serde_json::from_slice(&folder.read("modes.json")).unwrap();
    let kg = 7800.0 * std::f64::consts::PI * 1e-8;
    assert_eq!(
        (file["modes"].as_array().unwrap().len(), &file["points"][1]["position_mm"][0]),
        (4, &json!(100.0))
    );
    for (mode, order) in file["modes"].as_array().unwrap().iter().zip([1.0, 2.0, 3.0, 4.0]) {
        assert!(
            (mode["hz"].as_f64().unwrap() / (order / 2.0 * (50.0 / kg).sqrt()) - 1.0).abs() < 2e-3
        );
        for (shape, at) in mode["shapes"].as_array().unwrap().iter().zip([0.5, 0.1]) {
            let sine = shape.as_f64().unwrap().abs() * (kg / 2.0).sqrt();
            assert!((sine - (order * std::f64::consts::PI * at).sin().abs()).abs() < 1e-3);
        }
    }
    let gain = |mode: usize, point: usize| file["modes"][mode]["gains"][point].as_f64().unwrap();
    assert!(gain(1, 0) < 1e-4 * gain(1, 1));

    folder.report("export thumbs --to modes --only 1 -o modes.json");
    let drum = &serde_json::from_slice::<Value>(&folder.read("modes.json")).unwrap()["bodies"][0];
    assert_eq!(
        [&drum["notes"], &drum["points"], &drum["modes"][0]["gains"]]
            .map(|list| list.as_array().unwrap().len()),
        [6; 3]
    );
}

#[test]
#[ignore = "needs faust and c++"]
fn faust_sounds_our_partials_from_midi_and_damps_them() {
    let folder = Folder::new();
    let mut body = bar("aluminium", [250.0, 30.0, 8.0]);
    body["name"] = "\"; */ process = \\ [x]".into();
    folder.save("blank.json", body.to_string());
    folder.report("build blank.json --notes C5,G5 -o set.json");
    let steps = [
        "100.", "200.", "300.", "400.", "510.", "600.", "700.", "800.", "900.", "1000.", "1100.",
        "2/1",
    ];
    folder.save("sharp.scl", format!("a sharp F\n12\n{}\n", steps.join("\n")));
    folder.report("export set.json --to faust --damper felt --scale sharp.scl -o own.dsp");
    let run = |program: &str, arguments: &[&str]| run_in(&folder, program, arguments);
    let player = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faust/player.cpp");
    run("faust", &["-a", player, "own.dsp", "-o", "own.cpp"]);
    run("c++", &["own.cpp", "-o", "player"]);

    // An ensemble's middle note is G5.
    let (ours, report) = folder.record("sound set.json --velocity 1 --seconds 1 --dry");
    let sound_of = |arguments: &[&str]| {
        let bytes = run(folder.path("player").to_str().unwrap(), arguments);
        Sound { spec: ours.spec, frames: frames_of(&bytes) }
    };
    let played = |key: &str| sound_of(&[key, "127", "0.5", "1"]);
    let theirs = played("79");
    let early = || 0.02..0.22;
    let beside_note =
        |sound: &Sound, hz: f64| sound.level_db(hz, early()) - sound.level_db(key_hz(79), early());
    let partials = report["partials"]
        .as_array()
        .unwrap()
        .iter()
        .map(|partial| partial["hz"].as_f64().unwrap());
    let heard: Vec<_> = partials.filter(|&hz| beside_note(&ours, hz) > -60.0).collect();
    assert!(heard.len() >= 3 && (0.05..1.0).contains(&theirs.peak()));
    for hz in heard {
        assert!(theirs.cents_from(hz, early()).abs() < 0.1, "{hz}");
        assert!((beside_note(&theirs, hz) - beside_note(&ours, hz)).abs() < 0.5, "{hz}");
    }
    let t60s_s = [&ours, &theirs].map(|sound| sound.t60_s(key_hz(79), 0.2));
    assert!((t60s_s[1] / t60s_s[0] - 1.0).abs() < 0.02, "{t60s_s:?}");
    assert!(theirs.level_db(key_hz(79), 0.8..1.0) < theirs.level_db(key_hz(79), 0.3..0.5) - 30.0);
    assert!(played("60").cents_from(key_hz(60), early()).abs() < 0.5);
    assert!((played("77").cents_from(key_hz(77), early()) - 10.0).abs() < 0.5);

    // A bend crosses other keys, and the note keeps its body, its tuning and its level.
    let late = || 0.32..0.48;
    for (way, semitones) in [("freq", 2.0), ("freq", -7.0_f64), ("wheel", -1.5)] {
        let bent = sound_of(&["79", "127", "0.5", "1", way, &semitones.to_string()]);
        let hz = key_hz(79) * (semitones / 12.0).exp2();
        assert!(bent.cents_from(hz, late()).abs() < 0.2, "{way} {semitones}");
        assert!((bent.level_db(hz, late()) - theirs.level_db(key_hz(79), late())).abs() < 0.1);
    }
}

#[test]
fn samples_differ_by_their_place_and_a_wires_by_their_turn() {
    let folder = Folder::new();
    folder.save("bar.json", crate::folder::bar("aluminium", [200.0, 30.0, 6.0]).to_string());
    let samples = |line: &str| {
        let report = folder
            .report(&format!("export {line} --to sfz --layers 1 --takes 2 --seconds 0.2 -o out"));
        let files = report["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
        let sounds = files.filter(|file| file.ends_with(".wav")).map(|file| folder.read(file));
        sounds.map(|bytes| bytes[1000..5000].to_vec()).collect::<Vec<_>>()
    };
    assert_ne!(samples("bar.json --at 0.5,0.5")[0], samples("bar.json --at 0.1,0.5")[0]);
    let turns = samples("wire");
    assert_ne!(turns[0], turns[1]);
}

#[test]
#[ignore = "needs faust and c++"]
fn faust_starts_a_pairs_beat_where_our_sound_does() {
    let folder = Folder::new();
    folder.report("export chime-tube --to faust -o tube.dsp");
    let player = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faust/player.cpp");
    run_in(&folder, "faust", &["-a", player, "tube.dsp", "-o", "tube.cpp"]);
    run_in(&folder, "c++", &["tube.cpp", "-o", "player"]);
    let (ours, _) = folder.record("sound chime-tube --velocity 1 --seconds 1 --dry");
    let bytes = run_in(&folder, folder.path("player").to_str().unwrap(), &["72", "127", "1", "1"]);
    let theirs = Sound { spec: ours.spec, frames: frames_of(&bytes) };
    let swell_db = |sound: &Sound| {
        sound.level_db(key_hz(72), 0.6..0.8) - sound.level_db(key_hz(72), 0.02..0.22)
    };
    assert!(
        (swell_db(&theirs) - swell_db(&ours)).abs() < 0.5,
        "{} for {}",
        swell_db(&theirs),
        swell_db(&ours)
    );
}

/// The output of a program that must succeed.
fn run_in(folder: &Folder, program: &str, arguments: &[&str]) -> Vec<u8> {
    let output =
        Command::new(program).args(arguments).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    output.stdout
}

/// Stereo frames, from what the Faust player writes.
fn frames_of(bytes: &[u8]) -> Vec<[f64; 2]> {
    let samples: Vec<_> =
        bytes.as_chunks().0.iter().map(|bytes| f64::from(f32::from_le_bytes(*bytes))).collect();
    samples.as_chunks().0.to_vec()
}

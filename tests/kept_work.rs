//! A slip of an output's name loses nothing.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

const LEAF: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="90mm" height="60mm" viewBox="0 0 90 60"><circle cx="45" cy="30" r="25"/></svg>"#;

fn workshop() -> Folder {
    let folder = Folder::new();
    folder.save("blank.json", bar("aluminium", [200.0, 30.0, 8.0]).to_string());
    folder.save("leaf.svg", LEAF);
    folder.report("build chime-tube --notes C5,D5 -o band.json");
    folder
}

fn document(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

fn has_hidden_files(folder: &Folder) -> bool {
    let mut files = std::fs::read_dir(folder.path("")).unwrap();
    files.any(|file| file.unwrap().file_name().to_string_lossy().starts_with('.'))
}

/// Asserts that a command is refused for a reason and leaves a file alone, until it is forced.
fn assert_kept(folder: &Folder, line: &str, name: &str, reason: &str) {
    let before = folder.read(name);
    let output = folder.run(line);
    let message = text(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{line}: {message}");
    for words in [name, reason, "--force"] {
        assert!(message.contains(words), "{line}: {message}");
    }
    assert!(folder.read(name) == before && !has_hidden_files(folder), "{line}");

    folder.run(&format!("{line} --force"));
    assert!(folder.read(name) != before, "{line} --force");
    folder.save(name, before);
}

#[test]
fn a_document_of_another_kind_is_kept() {
    let folder = workshop();
    folder.save("scene.json", include_str!("stored/v1-scene.json"));
    folder
        .save("slip.json", r#"{ "version": 1, "material": "padauk", "body": { "type": "bar", } }"#);
    folder.save("later.json", json!({ "version": 99, "body": {} }).to_string());
    folder.report("export chime-tube --to modes -o modes.json");
    folder.report("sound chime-tube --seconds 1 -o tap.wav");
    for (line, name, reason) in [
        ("tune chime-tube --note C6", "band.json", "is an ensemble, not a design"),
        ("tune band.json --note C6", "band.json", "is an ensemble, not a design"),
        ("tune band.json@C5 --note C6", "band.json", "is an ensemble, not a design"),
        ("tune wire --note C4", "modes.json", "is a mode table, not a design"),
        ("tune wire --note C4", "slip.json", "does not open as a design"),
        ("tune wire --note C4", "later.json", "does not open as a design"),
        ("import leaf.svg --thickness-mm 2 --material brass", "band.json", "is an ensemble"),
        ("analyze tap.wav", "scene.json", "is a scene, not a design"),
        ("calibrate blank.json --hz 1040", "band.json", "is an ensemble"),
        ("export chime-tube --to modes", "band.json", "is an ensemble, not a mode table"),
        ("export chime-tube --to modes", "blank.json", "is a design, not a mode table"),
        ("ensemble wire", "blank.json", "is a design, not an ensemble"),
        ("ensemble wire --append", "blank.json", "is a design, not an ensemble"),
        ("build wire --notes C4", "blank.json", "is a design, not an ensemble"),
    ] {
        assert_kept(&folder, &format!("{line} -o {name}"), name, reason);
    }
}

#[test]
fn what_a_result_was_made_from_is_kept_unless_the_result_improves_on_it() {
    let folder = workshop();
    for (line, name, reason) in [
        ("build band.json --notes C6", "band.json", "the blank was taken from"),
        ("build band.json@D5 --notes C6", "./band.json", "the blank was taken from"),
        ("ensemble band.json@D5", "band.json", "would lose every body but"),
        ("tune blank.json --note C5 --ratios 1:1.1", "blank.json", "a tuning that missed"),
    ] {
        assert_kept(&folder, &format!("{line} -o {name}"), name, reason);
    }
    let missed = folder.run("tune blank.json --note C5 --ratios 1:1.1 -o nearest.json");
    assert!(missed.status.code() == Some(3) && folder.path("nearest.json").exists());

    folder.report("tune blank.json --note C6 -o blank.json");
    assert_eq!(document(&folder, "blank.json")["contacts"][0]["note"], 84);
    folder.report("ensemble band.json wire -o band.json");
    folder.report("ensemble band.json@D5 --append -o band.json");
    let sets = document(&folder, "band.json")["sets"].take();
    let sizes = sets.as_array().unwrap().iter().map(|set| set["members"].as_array().unwrap().len());
    assert!(sizes.eq([2, 1, 1]) && !has_hidden_files(&folder));
}

#[test]
fn an_export_replaces_an_untouched_one_and_keeps_any_other() {
    let folder = workshop();
    for (line, name) in [
        ("export chime-tube --to svg -o", "out.svg"),
        ("export chime-tube --to dxf -o", "out.dxf"),
        ("export chime-tube --to pdf -o", "out.pdf"),
        ("export chime-tube --to stl -o", "out.stl"),
        ("export chime-tube --to faust -o", "out.dsp"),
        ("solve chime-tube --modes 2 --plot", "plot.svg"),
        ("solve chime-tube --modes 2 --plot", "plot.png"),
    ] {
        let line = format!("{line} {name}");
        folder.report(&line);
        let mut bytes = folder.read(name);
        folder.report(&line);
        assert!(folder.read(name) == bytes, "{line}");

        let middle = bytes.len() / 2;
        bytes[middle] ^= 0x40;
        folder.save(name, bytes);
        assert_kept(&folder, &line, name, "has been edited");
        folder.save(name, LEAF);
        assert_kept(&folder, &line, name, "lacks eigentone's mark");
    }

    folder.save("plot.svg", "");
    folder.report("solve chime-tube --modes 2 --plot plot.svg");
    folder.save("plot.svg", text(&folder.read("plot.svg")).replace('\n', "\r\n"));
    folder.report("solve chime-tube --modes 2 --plot plot.svg");
}

#[test]
fn a_hand_edited_map_is_kept_with_all_its_samples() {
    let folder = Folder::new();
    let line = "export wire --to sfz --layers 1 --takes 1 -o library --seconds";
    folder.report(&format!("{line} 0.2"));
    let files = folder.report(&format!("{line} 0.3"))["files"].take();
    let [map, sample] = [0, 1].map(|index| files[index].as_str().unwrap());
    folder.save(map, text(&folder.read(map)).replace("lovel=1", "lovel=20"));
    let recorded = folder.read(sample);
    assert!(!folder.run(&format!("{line} 0.4")).status.success());
    assert!(folder.read(sample) == recorded);
    assert_kept(&folder, &format!("{line} 0.4"), map, "has been edited");
}

#[test]
fn a_recording_and_a_spreadsheet_are_kept() {
    let folder = Folder::new();
    for line in ["sound wire --seconds 0.1 -o tap.wav", "export chime-tube --to csv -o cuts.csv"] {
        folder.report(line);
        folder.report(line);
    }
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut recorder = hound::WavWriter::create(folder.path("tap.wav"), format).unwrap();
    (0..100_i16).for_each(|sample| recorder.write_sample(sample).unwrap());
    recorder.finalize().unwrap();
    assert_kept(&folder, "sound wire --seconds 0.1 -o tap.wav", "tap.wav", "is a recording");

    let line = "sound wire --seconds 0.1 --room room.wav -o room.wav";
    folder.report("sound wire --seconds 0.1 -o room.wav");
    assert_kept(&folder, line, "room.wav", "is an input");

    folder.save("cuts.csv", text(&folder.read("cuts.csv")).replacen("\r\n", ",sawn\r\n", 1));
    assert_kept(&folder, "export chime-tube --to csv -o cuts.csv", "cuts.csv", "not a cut list");
}

#[test]
fn a_fault_of_the_input_is_reported_before_the_output_is_judged() {
    let folder = workshop();
    for (line, cause) in [
        ("tune nowhere.json --note C5", "no such file"),
        ("tune blank.json --note C5 --floor-mm 20", "--floor-mm"),
        ("import leaf.svg --thickness-mm 2 --material bras", "brass"),
    ] {
        let output = folder.run(&format!("{line} -o band.json"));
        assert!(text(&output.stderr).contains(cause), "{line}: {}", text(&output.stderr));
    }
}

#[test]
fn appends_at_once_all_land() {
    const RUNS: usize = 6;
    let folder = Folder::new();
    let start = |_| {
        let mut command = folder.command("ensemble wire --balance --append -o band.json");
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut run in (0..RUNS).map(start).collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(document(&folder, "band.json")["sets"].as_array().unwrap().len(), RUNS);
    assert!(!has_hidden_files(&folder));
}

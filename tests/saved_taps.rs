//! Taps as phones and recorders save them, and pieces that are far from the library's wood.

use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

/// The frequencies and T60s that the recordings were made of.
const LOW_BAR: &[(f64, f64)] = &[(312.4, 1.6), (861.0, 0.8), (1688.3, 0.4)];
const HIGH_BAR: &[(f64, f64)] = &[(523.9, 2.5), (1444.6, 1.2), (2831.0, 0.6)];
const PHONE_BAR: &[(f64, f64)] = &[(220.0, 2.5), (606.0, 1.2), (1188.0, 0.6), (1964.0, 0.35)];

fn with_files(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        let path = format!("{}/../../tests/faults/taps/{name}", env!("CARGO_MANIFEST_DIR"));
        folder.save(name, std::fs::read(path).unwrap());
    }
    folder
}

fn each(list: &Value, key: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|item| item[key].as_f64().unwrap()).collect()
}

/// Whether a reported constant's doubt reaches a value.
fn covers(constant: &Value, truth: f64) -> bool {
    let [value, percent] = ["after", "doubt_percent"].map(|key| constant[key].as_f64().unwrap());
    (value / truth).max(truth / value) <= 1.0 + percent / 100.0
}

#[test]
fn each_recording_gives_the_partials_that_it_was_made_of() {
    // Each with its other taps, its clicks, and whether it is clipped.
    let cases = [
        ("phone.m4a", PHONE_BAR, 0, 0, false),
        ("phone.mp3", LOW_BAR, 0, 0, false),
        ("tagged.flac", LOW_BAR, 0, 0, false),
        ("button-click.wav", LOW_BAR, 0, 1, false),
        ("soft-clipped.wav", LOW_BAR, 0, 0, true),
        ("retap.wav", HIGH_BAR, 3, 0, false),
        ("retap.ogg", HIGH_BAR, 3, 0, false),
        ("retap-lost-note.wav", HIGH_BAR, 2, 0, false),
    ];
    for (name, tones, other_taps, clicks, is_clipped) in cases {
        let report = with_files(&[name]).report(&format!("analyze {name}"));
        let [hz, t60s_s] = ["hz", "t60_s"].map(|key| each(&report["partials"], key));
        assert_eq!(hz.len(), tones.len(), "{name}: {report}");
        for ((hz, t60_s), tone) in hz.into_iter().zip(t60s_s).zip(tones) {
            assert!((1200.0 * (hz / tone.0).log2()).abs() < 1.0, "{name}: {hz}");
            assert!((t60_s / tone.1 - 1.0).abs() < 0.1, "{name}: {t60_s}");
        }
        let counts = ["other_taps_s", "clicks_s"].map(|key| report[key].as_array().unwrap().len());
        assert_eq!(counts, [other_taps, clicks], "{name}");
        assert_eq!(report["warnings"].to_string().contains("clipped"), is_clipped, "{name}");
    }
}

#[test]
fn a_file_that_cannot_be_decoded_is_named_by_its_format_with_the_way_to_convert_it() {
    for (name, format) in
        [("rf64.wav", "RF64"), ("placeholder.wav", "WAV"), ("voice-note.opus", "Opus")]
    {
        let output = with_files(&[name]).run(&format!("analyze {name}"));
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.contains(&format!("is {format}")) && message.contains("convert it to WAV"),
            "{message}"
        );
    }
}

#[test]
fn a_decimal_comma_is_refused_by_name() {
    let folder = with_files(&["treble-blank.json"]);
    for hz in ["371,5", "371,25", "135,5,542", "19.9"] {
        for command in
            ["calibrate treble-blank.json -o out.json", "advise treble-blank.json --note A4"]
        {
            let output = folder.run(&format!("{command} --hz {hz}"));
            assert!(
                output.status.code() == Some(1) && text(&output.stderr).contains("decimal comma"),
                "{hz}"
            );
        }
    }
}

/// The frequencies are by Rayleigh-Ritz.
#[test]
fn a_top_that_is_half_as_stiff_as_the_librarys_has_its_twisting_long_and_cross_modes() {
    let line = "calibrate light-top.json --hz 36.14,63.03,118.3 --mass-g 133.1 -o out.json";
    let report = with_files(&["light-top.json"]).report(line);
    assert_eq!(each(&report["partials"], "mode"), [1.0, 2.0, 4.0]);
}

/// Its frequencies were measured by dwsdolce, and are in the tests of github.com/dwsdolce/guitar_tap.
#[test]
fn a_real_guitar_top_has_the_modulus_that_its_long_mode_gives_a_beam() {
    let folder = Folder::new();
    let outline = json!({ "shape": "rectangle", "width_mm": 557.5, "height_mm": 220.5 });
    let body = json!({ "type": "plate", "thickness_mm": 4.85, "outline": outline });
    folder
        .save("top.json", json!({ "version": 1, "material": "spruce", "body": body }).to_string());
    let report = folder.report("calibrate top.json --hz 36.3,67.2,117.2 --mass-g 208 -o out.json");
    assert_eq!(each(&report["partials"], "mode"), [1.0, 2.0, 4.0]);
    // A free beam has 1.028 t √(E/ρ) / L², and the air's load hides about 6 % of E.
    let density = 0.208 / (0.5575 * 0.2205 * 0.004_85);
    let beam_gpa = density * (67.2 * 0.5575_f64.powi(2) / (1.028 * 0.004_85)).powi(2) / 1e9;
    let share = report["constants"][1]["after"].as_f64().unwrap() / beam_gpa;
    assert!(
        (1.03..1.09).contains(&share) && report["constants"][1]["measured"] == true,
        "{report}"
    );
}

#[test]
fn a_blank_whose_modes_lie_close_is_ambiguous_until_a_tap_on_its_centre_line() {
    let folder = with_files(&["treble-blank.json", "treble-blank-tap.wav"]);
    let line = "calibrate treble-blank.json treble-blank-tap.wav --mass-g 107.06 -o out.json";
    let output = folder.run(&format!("{line} --json"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        text(&output.stderr).contains("ambiguous") && text(&output.stderr).contains("Another tap")
    );
    assert!(covers(&report["constants"][1], 16.38) && report["constants"][1]["measured"] == false);

    let in_place = folder.run(&line.replace("out.json", "treble-blank.json"));
    assert!(output.status.code() == Some(3) && text(&in_place.stderr).contains("not replaced"));

    // A twisting mode is still along the middle of the bar's 38 mm, and the real one is at 3,051 Hz.
    let tap = &report["next_tap"];
    assert!((tap["at_mm"][1].as_f64().unwrap() - 19.0).abs() < 0.5, "{tap}");
    assert!((tap["hz"].as_f64().unwrap() - 3051.0).abs() < 1.0, "{tap}");
    let settled = folder.report(&format!("{line} --pairing {}", tap["silent_in_pairing"]));
    let young = &settled["constants"][1];
    assert!(
        (young["after"].as_f64().unwrap() / 16.38 - 1.0).abs() < 0.02 && young["measured"] == true
    );
    assert!(covers(young, 16.38) && settled["rivals"] == json!([]), "{settled}");
}

/// The frequencies are those of another solver's bar, and go as the root of all its moduli together.
#[test]
fn a_bar_from_half_to_twice_as_stiff_is_paired_rightly_and_its_doubt_covers_the_truth() {
    let case: Value = serde_json::from_str(include_str!("answers/bar-benchmark.json")).unwrap();
    let folder = Folder::new();
    folder.save("bar.json", case["design"].to_string());
    let modes =
        case["expected_hz"].as_array().unwrap().iter().zip(case["kinds"].as_array().unwrap());
    let bending_hz: Vec<_> =
        modes.filter(|mode| mode.1 == "vertical").map(|mode| mode.0.as_f64().unwrap()).collect();
    for stiffer in [0.5, 0.7, 1.4, 2.0_f64] {
        let typed: Vec<_> =
            bending_hz[..3].iter().map(|hz| (hz * stiffer.sqrt()).to_string()).collect();
        let report =
            folder.report(&format!("calibrate bar.json --hz {} -o out.json", typed.join(",")));
        let partials = report["partials"].as_array().unwrap();
        assert!(
            partials.len() == 3 && partials.iter().all(|partial| partial["kind"] == "vertical"),
            "{report}"
        );
        let young = &report["constants"][1];
        assert!(
            covers(young, 20.0 * stiffer) && young["doubt_percent"].as_f64().unwrap() < 5.0,
            "{report}"
        );
    }
}

#[test]
fn a_pairing_that_was_not_listed_is_refused() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [300.0, 30.0, 6.0]).to_string());
    let output = folder.run("calibrate bar.json --hz 345 --pairing 2 -o out.json");
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("--pairing"));
}

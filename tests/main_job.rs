//! From a plank to a tuned set that plays a score.

use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};
use crate::listening::key_hz;

#[test]
fn bars_built_from_a_plank_play_in_tune_and_on_time() {
    let folder = Folder::new();
    folder.save("plank.json", include_str!("../instruments/plank.json"));
    let built = folder.report("build plank.json --notes D3,A3 --ratios 1:4:10 -o set.json");
    assert_eq!(built["reached"], true);

    // The last pitch has no bar, and borrows the first one's.
    let notes = [(250, 0, 50), (1250, 0, 57), (2250, 0, 62)];
    folder.save_score("score.mid", &notes);
    let (sound, report) =
        folder.record("play score.mid --ensemble set.json --mallet hard --dry --seconds 3");
    assert_eq!(
        report["routing"][2],
        json!({ "note": 62, "set": "set", "source_note": 50, "ratio": 2.0, "shift_cents": 1200.0 })
    );
    assert_eq!(sound.frames.iter().position(|frame| frame[0] != 0.0), Some(12_000));
    for (time_ms, _, key) in notes {
        let start_s = f64::from(time_ms) / 1e3 + 0.01;
        for ratio in [1.0, 4.0, 10.0] {
            let off = sound.cents_from(ratio * key_hz(key), start_s..start_s + 0.3);
            assert!(off.abs() < 1.0, "{ratio} times key {key} is {off} cents off");
        }
    }
}

#[test]
fn a_tuned_design_is_what_its_report_says() {
    let folder = Folder::new();
    folder.save("blank.json", bar("Aluminum", [300.0, 40.0, 12.0]).to_string());
    let tuned = folder.report("tune blank.json --note a4 --a4 442 --ratios 1:4 -o a.json");
    let solved = folder.report("solve a.json --modes 4 --cents 0.3");
    let vertical =
        solved["modes"].as_array().unwrap().iter().filter(|mode| mode["kind"] == "vertical");
    let hz: Vec<_> = vertical.map(|mode| mode["hz_in_air"].as_f64().unwrap()).collect();
    for (index, target_hz) in [442.0, 1768.0].into_iter().enumerate() {
        assert_eq!(tuned["partials"][index]["target_hz"], target_hz);
        assert!(1200.0 * (hz[index] / target_hz).log2().abs() < 1.0);
    }
    let saved: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(saved["material"]["young_gpa"], 68.9);
    let target = &saved["contacts"][0]["targets"][1];
    assert!(target["mode"] == 2 && target["hz_in_air"] == 1768.0, "{target}");
}

#[test]
fn a_miss_is_shown_and_its_best_bar_is_written() {
    let folder = Folder::new();
    folder.save("blank.json", bar("maple", [400.0, 50.0, 20.0]).to_string());
    let output = folder.run("tune blank.json --note C7 --vary undercut -o best.json");
    assert_eq!(output.status.code(), Some(3));
    assert!(text(&output.stdout).contains("MISSED") && !text(&output.stdout).contains("tuned"));
    assert!(text(&output.stderr).contains("only flattens"));
    assert_eq!(folder.report("solve best.json --modes 1")["modes"][0]["kind"], "vertical");
}

#[test]
fn every_preset_is_in_tune_at_both_ends() {
    let folder = Folder::new();
    let ranges = [
        ("marimba", 36, 96),
        ("xylophone", 65, 108),
        ("vibraphone", 53, 89),
        ("glockenspiel", 79, 108),
    ];
    for (preset, lowest, highest) in ranges {
        folder.save_score("ends.mid", &[(0, 0, highest), (1000, 0, lowest)]);
        let (sound, report) =
            folder.record(&format!("play ends.mid --ensemble {preset} --fit exact --seconds 5"));
        assert_eq!(report["played"], 2);
        // A tube pulls the pitch while it fills.
        assert!(sound.cents_from(key_hz(lowest), 3.5..4.9).abs() < 1.0, "{preset}");
        assert!(sound.cents_from(key_hz(highest), 0.01..0.2).abs() < 1.0, "{preset}");
    }
}

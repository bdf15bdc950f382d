//! Scores on an ensemble of typed modes, which needs no solve.

use serde_json::json;

use crate::folder::{Folder, table, text};
use crate::listening::key_hz;

/// A folder in which `one.json` has a single body, for C4.
fn with_ensemble() -> Folder {
    let member = json!({ "note": "C4", "design": table(&[(key_hz(60), 1.0)]) });
    let folder = Folder::new();
    folder.save(
        "one.json",
        json!({ "version": 1, "sets": [{ "name": "One", "members": [member] }] }).to_string(),
    );
    folder
}

#[test]
fn borrowed_notes_are_in_tune_at_an_even_level_with_the_bass_on_the_left() {
    let folder = with_ensemble();
    let keys = [36, 60, 61, 96];
    folder.save_score(
        "score.mid",
        &[0, 1, 2, 3].map(|index| (1000 * index, 0, keys[index as usize])),
    );
    let (sound, _) = folder.record("play score.mid --ensemble one.json --dry --seconds 4");
    let during = |index: usize| index as f64 + 0.02..index as f64 + 0.6;
    for (index, key) in keys.into_iter().enumerate() {
        assert!(sound.cents_from(key_hz(key), during(index)).abs() < 0.1);
        let own_db = sound.level_db(key_hz(60), during(1));
        assert!((sound.level_db(key_hz(key), during(index)) - own_db).abs() < 0.5);
        let [left, right] = sound.amplitudes(key_hz(key), during(index));
        assert_eq!(left > right, key < 66);
    }
}

#[test]
fn what_is_left_out_is_counted_and_explained() {
    let folder = with_ensemble();
    folder.save_score("score.mid", &[(0, 0, 60), (100, 9, 60), (200, 0, 62)]);
    let line = "play score.mid --ensemble one.json --fit exact -o out.wav";
    let report = folder.report(line);
    assert_eq!((&report["notes"], &report["played"]), (&json!(3), &json!(1)));
    assert_eq!(folder.report(&format!("{line} --drums"))["played"], 2);
    let warnings = folder.run(line).stderr;
    assert!(text(&warnings).contains("--drums") && text(&warnings).contains("D4"));
}

#[test]
fn a_damaged_score_plays_with_a_warning() {
    let folder = with_ensemble();
    folder.save_score("score.mid", &[(0, 0, 60), (100, 0, 62), (200, 0, 64)]);
    let whole = folder.read("score.mid");
    folder.save("score.mid", &whole[..whole.len() - 5]);
    let output = folder.run("play score.mid --ensemble one.json -o out.wav");
    assert!(output.status.success() && text(&output.stderr).contains("damaged"));
}

#[test]
fn the_built_in_scores_play_whole() {
    let folder = with_ensemble();
    // The prelude has 34 bars of 16 notes, and a chord of five.
    for (score, notes) in [("prelude", 549), ("minuet", 406)] {
        let report =
            folder.report(&format!("play {score} --ensemble one.json --rate 8000 -o out.wav"));
        assert_eq!((&report["played"], &report["warnings"]), (&json!(notes), &json!([])));
    }
}

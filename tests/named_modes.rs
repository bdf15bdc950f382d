//! Tuning and hearing the mode that is a body's note, by its name or as the lowest.

use eigentone_model::cents;
use serde_json::{Value, json};

use crate::folder::{Folder, text};

fn fork() -> Value {
    let case: Value = serde_json::from_str(include_str!("answers/plate-3d-fork.json")).unwrap();
    case["design"].clone()
}

fn chime(note_mode: Value) -> Value {
    let section = json!({ "shape": "tube", "outer_diameter_mm": 36, "wall_mm": 1.6 });
    let body = json!({ "type": "beam", "length_mm": 1100, "section": section });
    json!({ "version": 1, "material": "brass", "body": body, "note_mode": note_mode })
}

/// Asserts that a fresh solve puts the mode of a name at a pitch, to within the air's share.
fn assert_named_at(folder: &Folder, file: &str, name: &str, hz: f64) {
    let solved = folder.report(&format!("solve {file}"));
    let mode =
        solved["modes"].as_array().unwrap().iter().find(|mode| mode["name"] == name).unwrap();
    let heard_hz = mode["hz_in_air"].as_f64().or(mode["hz"].as_f64()).unwrap();
    assert!(cents(heard_hz, hz).abs() < 1.0, "{mode}");
}

#[test]
fn a_fork_is_tuned_and_struck_by_the_mode_of_its_prongs_and_keeps_that() {
    let folder = Folder::new();
    folder.save("fork.json", fork().to_string());
    folder.report("tune fork.json --note A4 -o a.json");
    assert_named_at(&folder, "a.json", "in-plane", 440.0);
    let tuned: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(tuned["contacts"][0]["targets"][0]["name"], "in-plane");
    assert_eq!(tuned["contacts"][0]["strike"]["at"][2], 0.5);
    folder.report("tune a.json --note A5 -o b.json");
    assert_named_at(&folder, "b.json", "in-plane", 880.0);
}

#[test]
fn numbers_count_a_plates_transverse_modes() {
    let folder = Folder::new();
    folder.save("fork.json", fork().to_string());
    folder.report("tune fork.json --note A5 --partials 1 -o a.json");
    let solved = folder.report("solve a.json --modes 2");
    assert_eq!(solved["modes"][1]["kind"], "transverse");
    assert!(cents(solved["modes"][1]["hz"].as_f64().unwrap(), 880.0).abs() < 3.0, "{solved}");
}

#[test]
fn a_chime_is_built_an_octave_below_the_mode_that_its_design_names() {
    let folder = Folder::new();
    for mode in [json!(4), json!("bending-4")] {
        folder.save("chime.json", chime(json!({ "mode": mode, "octave_below": true })).to_string());
        folder.report("tune chime.json --note A4 -o a.json");
        assert_named_at(&folder, "a.json", "bending-4", 880.0);
        folder.report("tune a.json --note A3 -o b.json");
        assert_named_at(&folder, "b.json", "bending-4", 440.0);
    }
}

#[test]
fn partials_are_given_by_name_and_an_absent_name_is_refused() {
    let folder = Folder::new();
    folder.report("tune church-bell --note A5 --partials tierce --ratios 1 -o bell.json");
    assert_named_at(&folder, "bell.json", "tierce", 880.0);
    let refused = folder.run("tune church-bell --note A5 --partials twist -o none.json");
    assert!(!refused.status.success() && text(&refused.stderr).contains("it has hum, prime"));
}

#[test]
fn a_named_theory_says_how_far_it_is_from_3d() {
    let folder = Folder::new();
    let mut design = fork();
    folder.save("3d.json", design.to_string());
    design["body"]["theory"] = json!("thin");
    folder.save("thin.json", design.to_string());
    assert!(
        folder.report("solve 3d.json --modes 1")["modes"][0]["theory_cents_estimate"].is_null()
    );
    let mode = &folder.report("solve thin.json --modes 1")["modes"][0];
    // The fork's first transverse mode in the answer key.
    let off = cents(mode["hz"].as_f64().unwrap(), 780.3003).abs();
    assert!(off < mode["theory_cents_estimate"].as_f64().unwrap(), "{mode}");
}

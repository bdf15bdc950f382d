//! Things that fall, roll and swing.

use serde_json::{Value, json};

use crate::folder::{Folder, text};
use crate::listening::key_hz;

/// A ball that falls 200 mm on a bar, at the left.
fn drop_on(bar: &Value) -> Value {
    let ball = json!({ "type": "ball", "at_mm": [200, 516.5], "bounce": 0 });
    json!({ "version": 1, "size_mm": [1000, 800], "things": [ball, bar] })
}

#[test]
fn the_presets_collide_and_give_the_same_bytes_each_time() {
    let folder = Folder::new();
    for name in ["marbles", "wind-chimes"] {
        let [first, second] = [1, 2].map(|threads| {
            let report =
                folder.report(&format!("scene {name} --seconds 8 --threads {threads} -o out.wav"));
            assert!(
                report["collisions"].as_u64().unwrap() >= 10 && report["warnings"] == json!([]),
                "{report}"
            );
            folder.read("out.wav")
        });
        assert!(first == second, "{name}");
    }
}

#[test]
fn a_bar_is_cut_to_the_scale_and_sounds_when_and_where_it_is_hit() {
    let folder = Folder::new();
    let mut scene =
        drop_on(&json!({ "type": "bar", "at_mm": [200, 300], "length_mm": 225, "bounce": 0 }));
    scene["scale"] = json!(["C", "A"]);
    folder.save("scene.json", scene.to_string());
    let (sound, report) = folder.record("scene scene.json --dry --seconds 1");
    assert_eq!((&report["collisions"], &report["things"][1]["note"]), (&json!(1), &json!(81)));
    assert!(sound.cents_from(key_hz(81), 0.25..1.0).abs() < 0.3);
    let onset = sound.frames.iter().position(|frame| frame[0].abs() > 1e-4 * sound.peak()).unwrap();
    assert!((onset as f64 - 48e3 * (0.4 / 9.81_f64).sqrt()).abs() < 3.0, "{onset}");
    let [left, right] = sound.amplitudes(key_hz(81), 0.25..1.0);
    assert!(left > 2.0 * right);
}

#[test]
fn a_scene_s_tuned_things_play_a_score() {
    let folder = Folder::new();
    folder.save_score("note.mid", &[(0, 0, 86)]);
    assert_eq!(folder.report("ensemble wind-chimes -o set.json")["sets"], json!(["Wind chimes"]));
    let (sound, report) = folder
        .record("play note.mid --ensemble wind-chimes --unevenness-cents 0 --dry --seconds 1");
    assert!(
        sound.cents_from(key_hz(86), 0.05..0.95).abs() < 0.3
            && report["routing"][0]["source_note"] == 86
    );
}

#[test]
fn a_bad_scene_is_refused_by_its_field() {
    let folder = Folder::new();
    for (thing, cause) in [
        (
            json!({ "type": "bar", "at_mm": [0, 0], "note": "A4", "length_mm": 90 }),
            "things[1].length_mm: follows",
        ),
        (
            json!({ "type": "bar", "at_mm": [0, 0], "every_s": 2 }),
            "things[1].every_s: belongs to a thing that moves",
        ),
        (
            json!({ "type": "ball", "at_mm": [0, 0], "material": "maple" }),
            "things[1].material: has a grain",
        ),
        (json!({ "type": "bal", "at_mm": [0, 0] }), "did you mean \"ball\""),
        (
            json!({ "type": "chime", "at_mm": [0, 0], "note": "C-1",
                    "section": { "shape": "tube", "outer_diameter_mm": 90, "wall_mm": 2 } }),
            "things[1].note",
        ),
    ] {
        folder.save("bad.json", drop_on(&thing).to_string());
        let output = folder.run("scene bad.json -o out.wav");
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains(cause),
            "{}",
            text(&output.stderr)
        );
    }
    let refusal = "is a design, not a scene; `eigentone sound` plays it";
    assert!(text(&folder.run("scene gong -o out.wav").stderr).contains(refusal));
    folder
        .save("still.json", json!({ "version": 1, "size_mm": [90, 90], "things": [] }).to_string());
    assert!(
        folder.report("scene still.json --seconds 0.1 -o out.wav")["warnings"]
            .to_string()
            .contains("silent")
    );
    assert!(
        text(&folder.run("tune still.json --note A4 -o still.json").stderr).contains("is a scene")
    );
}

#[test]
fn things_that_start_inside_each_other_are_named_and_a_heap_is_refused() {
    let folder = Folder::new();
    let ball = json!({ "type": "ball", "at_mm": [480, 700] });
    let save = |things: Vec<Value>| {
        let scene = json!({ "version": 1, "size_mm": [1000, 800], "things": things });
        folder.save("heap.json", scene.to_string());
    };
    save(vec![json!({ "type": "bar", "at_mm": [500, 695], "note": "C1" }), ball.clone()]);
    let report = folder.report("scene heap.json --seconds 0.1 -o out.wav");
    assert!(report["warnings"].to_string().contains("things[1] starts inside things[0]"));
    assert!((report["things"][0]["hz"].as_f64().unwrap() / key_hz(24) - 1.0).abs() < 5e-4);
    assert_eq!(report["things"][1]["size_mm"], 25.0);

    save(vec![ball; 2000]);
    assert!(text(&folder.run("scene heap.json -o out.wav").stderr).contains("move them apart"));
}

#[test]
fn a_design_rings_at_its_solved_pitch_and_the_file_ends_with_its_note() {
    let folder = Folder::new();
    let mut design = crate::folder::bar("rosewood", [300.0, 40.0, 12.0]);
    design["name"] = json!("Plank");
    folder.save("plank.json", design.to_string());
    let hz = folder.report("solve plank.json --modes 1")["modes"][0]["hz_in_air"].as_f64().unwrap();
    let mut scene =
        drop_on(&json!({ "type": "design", "at_mm": [200, 300], "design": design, "bounce": 0 }));
    scene["seconds"] = json!(30);
    folder.save("scene.json", scene.to_string());
    let (sound, report) = folder.record("scene scene.json --dry");
    assert!(sound.cents_from(hz, 0.21..0.6).abs() < 1.0, "{report}");
    let last = sound.frames.iter().rposition(|frame| frame[0].abs() > 1e-5 * sound.peak()).unwrap();
    assert!(
        last > 24_000 && sound.frames.len() < last + 48_000,
        "{last} of {}",
        sound.frames.len()
    );
}

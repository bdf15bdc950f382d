//! Meshes and formed sheets, from import to advice.

use eigentone_model::cents;
use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

/// A folder with `bar.json`, and that bar exported and imported again as `mesh.json`.
fn with_meshed_bar() -> (Folder, Value) {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [200.0, 30.0, 12.0]).to_string());
    folder.report("export bar.json --to stl --hole-mm 0 -o bar.stl");
    let report = folder.report("import bar.stl --material aluminium -o mesh.json");
    (folder, report)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn modes(folder: &Folder, line: &str) -> Vec<Value> {
    folder.report(&format!("solve {line}"))["modes"].as_array().unwrap().clone()
}

#[test]
fn a_bar_that_is_exported_and_imported_rings_as_it_did_and_exports_again() {
    let (folder, report) = with_meshed_bar();
    assert_eq!(
        (&report["size_mm"], &report["assumed_unit"]),
        (&json!([200.0, 30.0, 12.0]), &json!("millimetres"))
    );
    assert!((number(&report["mass_g"]) - 72.0 * 2.7).abs() < 0.01, "{report}");
    for (found, right) in
        modes(&folder, "mesh.json --modes 4").iter().zip(modes(&folder, "bar.json --modes 4"))
    {
        let bars = number(&found["error_cents"]) + number(&right["error_cents"]);
        assert!(cents(number(&found["hz"]), number(&right["hz"])).abs() < bars, "{found} {right}");
        assert!(
            cents(number(&found["hz_in_air"]), number(&right["hz_in_air"])).abs() < 1.0,
            "{found} {right}"
        );
    }
    folder.report("export mesh.json --to stl -o again.stl");
    let again = folder.report("import again.stl --material aluminium -o again.json");
    assert!((number(&again["volume_mm3"]) - 72_000.0).abs() < 0.1, "{again}");
}

#[test]
fn a_bell_that_is_exported_and_imported_rings_as_it_did() {
    let folder = Folder::new();
    folder.report("export handbell --to stl -o bell.stl");
    folder.report("import bell.stl --material bronze -o bell.json");
    let [found, right] = ["bell.json", "handbell"]
        .map(|source| modes(&folder, &format!("{source} --modes 2 --in-vacuum")));
    for (found, right) in found.iter().zip(right) {
        assert!(cents(number(&found["hz"]), number(&right["hz"])).abs() < 1.0, "{found} {right}");
    }
}

#[test]
fn a_mesh_is_tuned_by_each_of_its_dimensions() {
    let (folder, _) = with_meshed_bar();
    for vary in ["scale", "length", "height", "thickness"] {
        let report = folder.report(&format!(
            "tune mesh.json --note 1500hz --vary {vary} --in-vacuum -o tuned.json --force"
        ));
        assert_eq!(report["reached"], true, "{report}");
        // The bar of the same size is solved by other elements.
        let body = &serde_json::from_slice::<Value>(&folder.read("tuned.json")).unwrap()["body"];
        let size_mm = [0, 1, 2].map(|axis| {
            number(&body["size_mm"][axis]) + 2.0 * body["offset_mm"].as_f64().unwrap_or(0.0)
        });
        folder.save("same.json", bar("aluminium", size_mm).to_string());
        let hz = number(&modes(&folder, "same.json --modes 1")[0]["hz"]);
        assert!(cents(hz, 1500.0).abs() < 1.0, "{vary}: {hz}");
    }
}

#[test]
fn a_mesh_is_struck_bowed_played_calibrated_and_advised_on() {
    let (folder, _) = with_meshed_bar();
    let hz = number(&modes(&folder, "bar.json --modes 1")[0]["hz_in_air"]);
    folder.report("ensemble mesh.json -o set.json");
    // The bar is nearest to key 91, so key 96 borrows it a fourth higher.
    folder.save_score("note.mid", &[(0, 0, 96)]);
    let mesh: Value = serde_json::from_slice(&folder.read("mesh.json")).unwrap();
    let things = json!([{ "type": "ball", "at_mm": [200, 400] }, { "type": "design", "at_mm": [200, 300], "fixed": true, "design": mesh }]);
    folder.save(
        "scene.json",
        json!({ "version": 1, "size_mm": [400, 500], "seconds": 0.5, "things": things })
            .to_string(),
    );
    for (line, heard_hz) in [
        ("sound mesh.json --at 0.5,0.5 --seconds 1", hz),
        ("sound mesh.json --at 0.5,0.5 --tool bow --seconds 1", hz),
        ("scene scene.json --seconds 1", hz),
        ("play note.mid --ensemble set.json", hz * eigentone_model::ratio_of(500.0)),
    ] {
        let (sound, _) = folder.record(line);
        let [on_db, off_db] = [1.0, 1.1].map(|ratio| sound.level_db(ratio * heard_hz, 0.3..0.8));
        assert!(
            on_db > off_db + 20.0 && sound.cents_from(heard_hz, 0.3..0.8).abs() < 3.0,
            "{line}"
        );
    }
    folder.report(&format!("calibrate mesh.json --hz {} -o real.json", 1.05 * hz));
    let real: Value = serde_json::from_slice(&folder.read("real.json")).unwrap();
    assert!((number(&real["material"]["young_gpa"]) / 68.9 - 1.05 * 1.05).abs() < 0.005, "{real}");
    // A sharp bar is ground at its middle, on its top or its underside.
    let advice = folder
        .report(&format!("advise mesh.json --hz {hz} --note {}hz --plot grind.svg", 0.99 * hz));
    let place = &advice["steps"][0];
    assert!(
        (number(&place["position_mm"][0]) - 100.0).abs() < 20.0
            && number(&place["normal"][2]).abs() > 0.7,
        "{advice}"
    );
    assert!(text(&folder.read("grind.svg")).contains("Where to grind"));
}

#[test]
fn an_open_surface_asks_for_a_thickness_and_separate_pieces_are_parts() {
    let folder = Folder::new();
    folder.save("TWO.OBJ", "v 0 0 0\nv 9 0 0\nv 9 4 0\nv 0 4 0\nv 0 5 0\nv 9 5 0\nv 9 7 0\nv 0 7 0\nf 1 2 3 4\nf 5 6 7 8\n");
    let refused = folder.run("import TWO.OBJ --material brass -o two.json");
    assert!(text(&refused.stderr).contains("--thickness-mm") && !folder.path("two.json").exists());
    let report =
        folder.report("import TWO.OBJ --material brass --units cm --thickness-mm 2 -o two.json");
    assert!(
        report["parts"] == 2 && (number(&report["volume_mm3"]) - 10_800.0).abs() < 0.1,
        "{report}"
    );
}

#[test]
fn overlapping_parts_and_hammered_fields_are_pointed_out() {
    let folder = Folder::new();
    let part =
        |x: f64| json!({ "outline": { "shape": "circle", "radius_mm": 50, "center_mm": [x, 0] } });
    let body = json!({ "type": "plate", "thickness_mm": 2, "parts": [part(0.0), part(80.0)] });
    folder.save("two.json", json!({ "version": 1, "material": "steel", "body": body }).to_string());
    for (source, warning) in
        [("two.json", "overlap but are not joined"), ("handpan", "stress that is not modelled")]
    {
        let output = folder.run(&format!("solve {source} --modes 1 --cents 50 --in-vacuum"));
        assert!(text(&output.stderr).contains(warning), "{}", text(&output.stderr));
    }
}

#[test]
fn a_free_tops_second_and_fifth_modes_are_brought_to_their_pitches_by_graduation() {
    let folder = Folder::new();
    folder.save("top.json", include_bytes!("../examples/stock/top.json"));
    folder.report(
        "tune top.json --partials 2,5 --note 170hz --ratios 1:2.2 --in-vacuum -o tuned.json",
    );
    let [blank, tuned] = ["top.json", "tuned.json"]
        .map(|name| serde_json::from_slice::<Value>(&folder.read(name)).unwrap()["body"].take());
    assert!(
        tuned["form"]["graduation_mm"].is_array()
            && number(&tuned["thickness_mm"]) == number(&blank["thickness_mm"])
    );
    let found = modes(&folder, "tuned.json --modes 5");
    for (mode, hz) in [(1, 170.0), (4, 374.0)] {
        assert!(cents(number(&found[mode]["hz"]), hz).abs() < 1.0, "{}", found[mode]);
    }
}

#[test]
fn the_handpans_note_field_rings_as_one_to_two_to_three() {
    let found = modes(&Folder::new(), "handpan --modes 4");
    for (mode, ratio) in [(0, 1.0), (2, 2.0), (3, 3.0)] {
        assert!(
            cents(number(&found[mode]["hz_in_air"]), 293.665 * ratio).abs() < 1.0,
            "{}",
            found[mode]
        );
    }
}

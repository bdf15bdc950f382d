//! Learning a piece from partials that another solver found, and cutting it as advised.

use std::f64::consts::{PI, TAU};

use hound::{SampleFormat, WavSpec, WavWriter};
use serde_json::{Value, json};

use crate::folder::{Folder, bar, tongue};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|item| item.as_f64().unwrap()).collect()
}

fn each(list: &Value, key: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|item| item[key].as_f64().unwrap()).collect()
}

fn typed(hz: &[f64]) -> String {
    hz.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

#[test]
fn a_tap_with_a_gap_and_a_stray_gives_the_moduli_density_and_loss_that_made_it() {
    let case: Value = serde_json::from_str(include_str!("answers/bar-benchmark.json")).unwrap();
    let folder = Folder::new();
    let mut handbook = case["design"].clone();
    handbook["material"] = "padauk".into();
    folder.save("bar.json", handbook.to_string());

    // The second bending mode is missing, and the bench rings at 45 Hz.
    let modes = numbers(&case["expected_hz"]).into_iter().zip(case["kinds"].as_array().unwrap());
    let mut tones: Vec<_> =
        modes.filter(|mode| mode.1 == "vertical").map(|mode| (mode.0, 0.2)).collect();
    tones[1] = (45.0, 0.01);
    let spec = WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut tap = WavWriter::create(folder.path("tap.wav"), spec).unwrap();
    for age_s in (-9000..90_000).map(|frame: i32| f64::from(frame.max(0)) / 44_100.0) {
        let tone = |&(hz, size): &(f64, f64)| {
            size * (TAU * hz * age_s).sin() * (-PI * 0.012 * hz * age_s).exp()
        };
        tap.write_sample((30_000.0 * tones.iter().map(tone).sum::<f64>()) as i16).unwrap();
    }
    tap.finalize().unwrap();

    // The side view is 7,747.5 mm², and the bar 60 mm wide.
    let report = folder.report("calibrate bar.json tap.wav --mass-g 464.85 -o out.json");
    assert!(each(&report["partials"], "cents").iter().all(|cents| cents.abs() < 4.0), "{report}");
    assert_eq!(report["partials"].as_array().unwrap().len(), tones.len() - 1);
    let material = &serde_json::from_slice::<Value>(&folder.read("out.json")).unwrap()["material"];
    let share = |pointer: &str, truth: f64| {
        (material.pointer(pointer).unwrap().as_f64().unwrap() / truth - 1.0).abs()
    };
    assert!(
        share("/density_kg_m3", 1000.0) < 1e-3 && share("/young_gpa/0", 20.0) < 0.01,
        "{material}"
    );
    assert!(share("/shear_gpa/1", 1.2) < 0.1 && share("/loss_factor/0", 0.012) < 0.2, "{material}");
    let is_measured = |name: &str| {
        report["constants"]
            .as_array()
            .unwrap()
            .iter()
            .any(|constant| constant["name"] == name && constant["measured"] == true)
    };
    assert!(is_measured("Young's modulus along the grain") && !is_measured("Shear modulus in yz"));

    folder.report("analyze tap.wav -o table.json --plot tap.svg");
    let (sound, _) = folder.record("sound table.json --seconds 1 --dry");
    assert!(sound.cents_from(tones[0].0, 0.05..0.8).abs() < 0.5);
}

/// A plate's frequencies are solved in vacuum, so the air that they need is added by `solve`.
#[test]
fn a_wooden_plates_three_stiffnesses_come_from_its_lowest_modes_in_air() {
    let case: Value =
        serde_json::from_str(include_str!("answers/plate-free-orthotropic.json")).unwrap();
    let folder = Folder::new();
    let mut handbook = case["design"].clone();
    folder.save("real.json", handbook.to_string());
    let solved = &folder.report("solve real.json --modes 6 --in-air")["modes"];
    let loads =
        each(solved, "hz_in_air").into_iter().zip(each(solved, "hz")).map(|(air, hz)| air / hz);
    let heard: Vec<_> =
        numbers(&case["expected_hz"]).into_iter().zip(loads).map(|(hz, load)| hz * load).collect();
    // With these its modes come in another order.
    handbook["material"]["young_gpa"] = json!([10, 1.3, 0.5]);
    handbook["material"]["shear_gpa"] = json!([0.8, 0.7, 0.04]);
    folder.save("plate.json", handbook.to_string());

    let report = folder.report(&format!("calibrate plate.json --hz {} -o out.json", typed(&heard)));
    let found = each(&report["constants"], "after");
    assert!(
        [(1, 11.0), (2, 0.86), (4, 0.7)]
            .iter()
            .all(|&(at, truth)| (found[at] / truth - 1.0).abs() < 0.005),
        "{found:?}"
    );
}

#[test]
fn thinning_all_over_obeys_the_scaling_law() {
    let folder = Folder::new();
    let outline = json!({ "shape": "rectangle", "width_mm": 180, "height_mm": 120 });
    let section = json!({ "shape": "rectangle", "width_mm": 20, "thickness_mm": 2 });
    let bodies = [
        json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "outline": outline }),
        json!({ "type": "beam", "theory": "thin", "length_mm": 200, "section": section }),
        bar("", [300.0, 12.0, 2.0])["body"].clone(),
    ];
    for body in bodies {
        folder.save(
            "body.json",
            json!({ "version": 1, "material": "steel", "body": body }).to_string(),
        );
        let solved = folder.report("solve body.json --modes 2");
        let hz = typed(&each(&solved["modes"], "hz"));
        let report = folder
            .report(&format!("advise body.json --note A4 --ratios 1:2 --hz {hz} --plot map.svg"));
        for partial in 0..2 {
            let effects = report["zones"]
                .as_array()
                .unwrap()
                .iter()
                .map(|zone| numbers(&zone["cents_per_tenth_mm"])[partial]);
            // f goes as the thickness, and 0.1 mm is a twentieth of that.
            assert!(
                (effects.sum::<f64>() / (-1200.0 / 2_f64.ln() / 20.0) - 1.0).abs() < 0.02,
                "{body}"
            );
        }
    }
}

#[test]
fn an_advised_cut_lands_where_it_was_expected_and_a_flat_bar_is_given_up() {
    let folder = Folder::new();
    let mut design = bar("padauk", [400.0, 50.0, 16.0]);
    let bending_hz = |design: &Value| {
        folder.save("bar.json", design.to_string());
        let solved = folder.report("solve bar.json --modes 8");
        let vertical =
            solved["modes"].as_array().unwrap().iter().filter(|mode| mode["kind"] == "vertical");
        vertical.take(3).map(|mode| mode["hz"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    let before = bending_hz(&design);
    let advise = |sharp_cents: [f64; 3]| {
        let ratios: Vec<_> = before
            .iter()
            .zip(sharp_cents)
            .map(|(hz, cents)| hz / 100.0 / (cents / 1200.0).exp2())
            .collect();
        folder.report(&format!(
            "advise bar.json --hz {} --note 100hz --ratios {}",
            typed(&before),
            typed(&ratios).replace(',', ":")
        ))
    };
    assert_eq!(advise([-80.0, 0.0, 0.0])["partials"][0]["too_flat"], true);

    let gaps = [30.0, 8.0, 15.0];
    let report = advise([30.0, 8.0, 15.0]);
    let point = |zone: &Value| json!([zone["at_mm"][0], 16.0 - zone["cut_mm"].as_f64().unwrap()]);
    design["body"]["undercut_mm"] = report["zones"].as_array().unwrap().iter().map(point).collect();
    for (partial, hz) in bending_hz(&design).into_iter().enumerate() {
        let left = gaps[partial] + 1200.0 * (hz / before[partial]).log2();
        assert!(
            (left - each(&report["partials"], "expected_cents")[partial]).abs() < 2.0,
            "{left} {report}"
        );
        // Overtones are kept nearly as sharp as the note, for its later cuts to use up.
        assert!((0.0..gaps[partial].min(0.4 * gaps[0])).contains(&left), "{left}");
    }
}

#[test]
fn a_flat_tube_is_shortened_as_the_square_law_says() {
    let folder = Folder::new();
    let section = serde_json::json!({ "shape": "tube", "outer_diameter_mm": 20, "wall_mm": 2 });
    let body = serde_json::json!({ "type": "beam", "theory": "thin", "length_mm": 500, "section": section });
    let design = serde_json::json!({ "version": 1, "material": "aluminium", "body": body });
    folder.save("tube.json", design.to_string());
    let trim = &folder.report("advise tube.json --hz 440 --note 450hz")["trim"];
    let rate = trim["cents_per_mm"][0].as_f64().unwrap();
    let cut_mm = trim["cut_mm"].as_f64().unwrap();
    assert!((rate * 500.0 * 2_f64.ln() / 2400.0 - 1.0).abs() < 0.01, "{rate}");
    assert!((445.0..450.0).contains(&(440.0 * (500.0 / (500.0 - cut_mm)).powi(2))));
    assert_eq!(folder.report("advise tube.json --hz 452 --note 450hz")["trim"]["cut_mm"], 0.0);
}

#[test]
fn a_grip_off_the_nodes_is_warned_of() {
    let folder = Folder::new();
    for (share, is_warned) in [(0.224, false), (0.5, true)] {
        let mut bar = crate::folder::bar("aluminium", [300.0, 30.0, 6.0]);
        bar["mounts"] = serde_json::json!([{ "type": "felt", "at": [share, 0.5] }]);
        folder.save("bar.json", bar.to_string());
        let warnings = folder.report("solve bar.json --modes 1")["warnings"].to_string();
        assert_eq!(warnings.contains("mounts[0] cuts the note's ring"), is_warned, "{warnings}");
    }
}

#[test]
fn advice_is_for_the_notes_own_body_and_the_mode_that_it_was_tuned_by() {
    let folder = Folder::new();
    let section = json!({ "shape": "tube", "outer_diameter_mm": 20, "wall_mm": 2 });
    let body = json!({ "type": "beam", "theory": "thin", "length_mm": 900, "section": section });
    folder
        .save("tube.json", json!({ "version": 1, "material": "brass", "body": body }).to_string());
    let set = folder.report(
        "build tube.json --notes A4,C5,E5 --partials 4 --ratios 2 --margin-cents -30 -o set.json",
    );
    let length_mm = set["notes"][0]["length_mm"].as_f64().unwrap();

    let report = folder.report("advise set.json --hz 870 --note A4");
    assert_eq!((&report["partials"][0]["mode"], &report["warnings"]), (&json!(4), &json!([])));
    assert!((each(&report["partials"], "target_hz")[0] - 880.0).abs() < 1e-9);
    let rate = report["trim"]["cents_per_mm"][0].as_f64().unwrap();
    assert!((rate * length_mm * 2_f64.ln() / 2400.0 - 1.0).abs() < 0.01, "{rate}");

    for (line, warning) in
        [("set.json@A4 --hz 870", "-30 cents from A4"), ("set.json --hz 1030", "middle body")]
    {
        assert!(folder.report(&format!("advise {line}"))["warnings"].to_string().contains(warning));
    }
    let before = folder.read("set.json");
    for line in [
        "tune set.json@A4 --note B4",
        "build set.json@A4 --notes B4",
        "ensemble set.json@A4",
        "tune set.json@B4 --note B4",
    ] {
        assert_eq!(folder.run(&format!("{line} -o set.json")).status.code(), Some(1), "{line}");
    }
    assert_eq!(folder.read("set.json"), before);
}

#[test]
fn a_miscut_drum_comes_to_its_notes_by_cutting_on_at_the_roots() {
    let folder = Folder::new();
    let drum = |tips: [f64; 2]| {
        let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "holes": [tongue(15.0, tips[0]), tongue(60.0, tips[1])],
            "outline": { "shape": "rectangle", "width_mm": 105, "height_mm": 105 } });
        json!({ "version": 1, "material": "steel", "body": body, "supports": [{ "type": "clamped", "edge": "outer" }] })
    };
    let opened = |name: &str| serde_json::from_slice::<Value>(&folder.read(name)).unwrap();
    // The real second tongue is half a millimetre shorter than its drawing.
    let real_hz = |name: &str| {
        let mut real = opened(name);
        for corner in [2, 3] {
            let up = &mut real["body"]["holes"][1]["points_mm"][corner][1];
            *up = (up.as_f64().unwrap() - 0.5).into();
        }
        real["material"] = "steel".into();
        folder.save("real.json", real.to_string());
        each(&folder.report("solve real.json --modes 2 --in-air")["modes"], "hz_in_air")
    };
    folder.save("drum.json", drum([85.0, 75.0]).to_string());
    folder.report("tune drum.json --note 340hz,440hz --margin-cents 60 -o rough.json");
    let report = folder.report(&format!(
        "calibrate rough.json --hz {} -o measured.json",
        typed(&real_hz("rough.json"))
    ));
    let margins = report["warnings"][0].as_str().unwrap().rsplit(' ').next().unwrap();
    let report = folder.report(&format!(
        "tune measured.json --note 340hz,440hz --vary roots --in-air {margins} -o final.json"
    ));
    assert_eq!(report["figures"][3]["name"], "slit no. 2");
    // The first tongue is the longer, and so the lower.
    assert_eq!([2, 3].map(|slit| report["figures"][slit]["note"].as_u64()), [Some(65), Some(69)]);

    for (hz, note_hz) in real_hz("final.json").into_iter().zip([340.0, 440.0]) {
        assert!((1200.0 * (hz / note_hz).log2()).abs() < 2.0, "{hz}");
    }
    let [rough, done] = ["rough.json", "final.json"]
        .map(|name| opened(name)["body"]["holes"][0]["points_mm"].clone());
    let moved_mm = |corner: usize| numbers(&done[corner])[1] - numbers(&rough[corner])[1];
    assert!(moved_mm(0) < -0.5 && moved_mm(2).abs() < 1e-9 && moved_mm(6).abs() < 1e-9);
}

#[test]
fn a_weight_that_belongs_to_another_piece_is_warned_of() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [300.0, 30.0, 6.0]).to_string());
    for (mass_g, is_warned) in [(146, false), (180, true)] {
        let report =
            folder.report(&format!("calibrate bar.json --hz 345 --mass-g {mass_g} -o out.json"));
        assert_eq!(report["warnings"].to_string().contains("that weight"), is_warned);
    }
}

#[test]
fn advice_for_one_of_several_notes_is_for_that_notes_mode_and_part() {
    let folder = Folder::new();
    let part = |mm: f64, x: f64| json!({ "outline": { "shape": "rectangle", "width_mm": mm, "height_mm": 30, "origin_mm": [x, 0] } });
    let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "parts": [part(160.0, 0.0), part(130.0, 200.0)] });
    let mut design = json!({ "version": 1, "material": "steel", "body": body });
    // A free strip has 1.028 t √(E/ρ) / L², which is near 405 and 615 Hz, and then 2.76 times that.
    let contact = |note: &str, part: usize, mode: usize, hz: f64| json!({ "note": note, "strike": { "at": [0.45, 0.5], "part": part }, "targets": [{ "mode": mode, "hz": hz }] });
    design["contacts"] = json!([
        contact("G4", 0, 1, 392.0),
        contact("C#6", 0, 2, 1108.7),
        contact("D5", 1, 1, 587.3)
    ]);
    folder.save("keys.json", design.to_string());
    for (note, hz, mode, is_second, is_shared) in
        [("C#6", 1125, 2, false, true), ("D5", 600, 1, true, false)]
    {
        let report = folder.report(&format!("advise keys.json --hz {hz} --note {note}"));
        assert_eq!(report["partials"][0]["mode"], mode);
        assert_eq!(numbers(&report["zones"][0]["at_mm"])[0] > 200.0, is_second);
        assert_eq!(
            report["warnings"].to_string().contains("its other notes"),
            is_shared,
            "{report}"
        );
    }
}

#[test]
fn advice_finishes_a_key_in_the_tuning_that_it_was_built_for() {
    let folder = Folder::new();
    let target = |line: &str| {
        let report = folder.report(&format!("advise {line}"));
        (each(&report["partials"], "target_hz")[0], report["warnings"].to_string())
    };
    folder.report("build chime-tube --notes 301hz --beat-hz 7 --margin-cents -30 -o upper.json");
    for (flags, hz) in
        [("--note D4", 308.0), ("--note D4 --a4 440", 293.665), ("--note 305hz", 305.0)]
    {
        let (aim_hz, warnings) = target(&format!("upper.json --hz 291 {flags}"));
        assert!((aim_hz - hz).abs() < 1e-3 && warnings == "[]", "{aim_hz} {warnings}");
    }
    let warnings = folder.report("tune upper.json --note D4 -o again.json")["warnings"].to_string();
    assert!(warnings.contains("was made for 308.00 Hz"), "{warnings}");
    folder.report("ensemble upper.json upper.json --retune -o pair.json");
    assert!(target("pair.json@D4 --hz 291").1.contains("2 sets have that note"));

    // A file from before margins were stored cannot tell one from a scale.
    let mut older: Value = serde_json::from_slice(&folder.read("upper.json")).unwrap();
    let contact = &mut older["sets"][0]["members"][0]["design"]["contacts"][0];
    assert_eq!(contact.as_object_mut().unwrap().remove("margin_cents"), Some(json!(-30.0)));
    folder.save("older.json", older.to_string());
    assert!(target("older.json --hz 291 --note D4").1.contains("was built for 302.71"));
}

#[test]
fn a_margin_leaves_the_resonator_at_the_finished_note() {
    let folder = Folder::new();
    let mut design = bar("aluminium", [300.0, 30.0, 6.0]);
    design["resonators"] = json!([{ "type": "tube", "bore_mm": 40 }]);
    folder.save("bar.json", design.to_string());
    let report = folder.report("tune bar.json --note A4 --margin-cents 60 -o rough.json");
    // A quarter of a wave at 343.2 m/s, less 0.8 of the radius.
    let length_mm = report["resonators"][0]["length_mm"].as_f64().unwrap();
    assert!((length_mm - (343_200.0 / 4.0 / 440.0 - 16.0)).abs() < 0.3, "{length_mm}");
}

#[test]
fn advice_is_for_the_mode_that_an_untuned_design_takes_its_note_from() {
    let folder = Folder::new();
    folder.report("new bar --material aluminium --length 300 --width 30 --thickness 8 -o bar.json");
    let mut design: serde_json::Value = serde_json::from_slice(&folder.read("bar.json")).unwrap();
    design["note_mode"] = serde_json::json!({ "mode": 2 });
    folder.save("second.json", design.to_string());
    // Beam theory puts the second bending mode near 1,270 Hz.
    let steps = |given: &str| {
        folder.report(&format!("advise {given} --hz 1260 --note 1240hz"))["steps"].clone()
    };
    assert_eq!(steps("second.json"), steps("bar.json --partials 2"));
    assert!(steps("second.json")[0].is_object());
}

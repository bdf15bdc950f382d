//! The piece as it is made: drilled, in air, and struck so that its note is heard.

use eigentone_model::cents;
use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn load(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

/// The modes of one kind, as `solve` lists them.
fn modes(folder: &Folder, line: &str, kind: &str) -> Vec<Value> {
    let all = folder.report(line)["modes"].as_array().unwrap().clone();
    all.into_iter().filter(|mode| mode["kind"] == kind).collect()
}

fn lowest_partial_hz(folder: &Folder, design: &str) -> f64 {
    number(&folder.report(&format!("sound {design} --seconds 0.2 -o out.wav"))["partials"][0]["hz"])
}

/// The first row of a cut list, by heading.
fn cut_list(folder: &Folder, flags: &str) -> impl Fn(&str) -> String + use<> {
    folder.report(&format!("export {flags} --to csv -o list.csv"));
    let list = text(&folder.read("list.csv")).to_owned();
    move |heading| {
        let mut rows = list.lines().map(|row| row.split(','));
        let column = rows.next().unwrap().position(|cell| cell == heading).unwrap();
        rows.next().unwrap().nth(column).unwrap().to_owned()
    }
}

fn xylophone_bar() -> Value {
    let mut design = bar("rosewood", [200.0, 38.0, 22.0]);
    design["material"] = json!({ "density_kg_m3": 992, "young_gpa": [24.2, 2.59, 1.55],
        "shear_gpa": [1.6, 2.08, 0.68], "poisson": [0.314, 0.533, 0.6], "loss_factor": 0.002 });
    design["body"]["undercut_mm"] = json!([[70, 22], [90, 16], [110, 16], [130, 22]]);
    design
}

#[test]
fn a_drilled_bar_in_air_rings_where_ngsolve_has_it() {
    let folder = Folder::new();
    let mut design = xylophone_bar();
    design["cord_holes"] = json!({ "diameter_mm": 5, "at": [0.21, 0.79] });
    folder.save("bar.json", design.to_string());
    // By benches/peers/real_object.py, with --holes 42,158.
    let expected_hz = [[1973.177, 1971.405], [5527.312, 5526.411]];
    let found = modes(&folder, "solve bar.json --modes 6 --cents 0.3", "vertical");
    for (mode, [in_vacuum, in_air]) in found.iter().zip(expected_hz) {
        assert!(cents(number(&mode["hz"]), in_vacuum).abs() < 0.5, "{mode}");
        assert!(cents(number(&mode["hz_in_air"]), in_air).abs() < 0.5, "{mode}");
    }
    assert_eq!(found.len(), 2);
}

#[test]
fn a_drumhead_sounds_at_the_pitch_that_a_coupled_solve_gives_it_in_air() {
    let folder = Folder::new();
    let outline = json!({ "shape": "circle", "radius_mm": 178 });
    let body = json!({ "type": "membrane", "thickness_mm": 0.25, "tension_n_m": 1286.138, "outline": outline });
    let pinned = json!([{ "type": "pinned", "edge": "outer" }]);
    let design = json!({ "version": 1, "material": "mylar", "body": body, "supports": pinned });
    folder.save("head.json", design.to_string());
    // By Galerkin's method, with 12 Bessel modes and the air's Hankel transform.
    let exact_hz = 102.721;
    let mode = &folder.report("solve head.json --modes 1 --cents 0.1")["modes"][0];
    let error_cents = number(&mode["air_error_cents"]);
    assert!(cents(number(&mode["hz_in_air"]), exact_hz).abs() <= error_cents.min(1.0), "{mode}");
    assert!(cents(lowest_partial_hz(&folder, "head.json"), exact_hz).abs() < 1.0);
}

#[test]
fn a_beams_holes_flatten_it_as_they_do_a_meshed_bar() {
    let folder = Folder::new();
    for material in ["aluminium", "maple"] {
        let section = json!({ "shape": "rectangle", "width_mm": 20, "thickness_mm": 12 });
        let mut beam = bar(material, [260.0, 20.0, 12.0]);
        beam["body"] =
            json!({ "type": "beam", "length_mm": 260, "section": section, "theory": "thick" });
        let shifts = |mut design: Value, kind: &str| {
            let solve = |design: &Value| {
                folder.save("body.json", design.to_string());
                modes(&folder, "solve body.json --modes 7 --cents 0.2 --in-vacuum", kind)
            };
            let whole = solve(&design);
            design["cord_holes"] = json!({ "diameter_mm": 4, "at": [0.224, 0.776] });
            folder.save("body.json", design.to_string());
            let output = folder.run("solve body.json --modes 7 --cents 0.2 --in-vacuum --json");
            let drilled: Value = serde_json::from_slice(&output.stdout).unwrap();
            let drilled =
                drilled["modes"].as_array().unwrap().iter().filter(|mode| mode["kind"] == kind);
            let shift = |(drilled, whole): (&Value, &Value)| {
                [
                    cents(number(&drilled["hz"]), number(&whole["hz"])),
                    number(&drilled["error_cents"]),
                ]
            };
            drilled.zip(&whole).take(2).map(shift).collect::<Vec<_>>()
        };
        let meshed = shifts(bar(material, [260.0, 20.0, 12.0]), "vertical");
        for ([shift, error], [exact, _]) in shifts(beam, "transverse").into_iter().zip(meshed) {
            assert!(
                (shift - exact).abs() <= error && error < 1.5,
                "{material}: {shift} ± {error}, not {exact}"
            );
        }
    }
}

#[test]
fn a_tubes_hole_moves_each_kind_of_mode_as_ngsolve_finds() {
    let folder = Folder::new();
    // By NGSolve at order 4, on a quarter of the tube with and without its hole.
    let narrow: &[_] = &[
        ("bending", -0.15),
        ("bending-3", 1.53),
        ("bending-5", -2.51),
        ("twist", -1.79),
        ("twist-2", -6.71),
        ("lengthwise-2", -6.13),
    ];
    let wide: &[_] = &[
        ("bending", -0.53),
        ("twist", -1.06),
        ("oval", -2.35),
        ("oval-2", -0.93),
        ("oval-5", -3.66),
    ];
    for (length_mm, diameter_mm, shifts) in [(350, 13, narrow), (250, 25, wide)] {
        let section = json!({ "shape": "tube", "outer_diameter_mm": diameter_mm, "wall_mm": 1.5 });
        let mut tube = bar("aluminium", [1.0; 3]);
        tube["body"] = json!({ "type": "beam", "length_mm": length_mm, "section": section });
        let [whole, drilled] = [0, 3].map(|hole_mm| {
            tube["cord_holes"] = json!({ "diameter_mm": hole_mm, "at": [0.224] });
            folder.save("tube.json", tube.to_string());
            let output = folder.run("solve tube.json --cents 0.1 --in-vacuum --json");
            serde_json::from_slice::<Value>(&output.stdout).unwrap()["modes"].take()
        });
        for &(name, exact) in shifts {
            let [whole, drilled] = [&whole, &drilled].map(|modes| {
                modes.as_array().unwrap().iter().find(|mode| mode["name"] == name).unwrap()
            });
            let shift = cents(number(&drilled["hz"]), number(&whole["hz"]));
            let error = number(&drilled["error_cents"]);
            // The answers are rounded to a hundredth.
            assert!(
                (shift - exact).abs() <= error + 0.005 && error < 2.0,
                "{name}: {shift} ± {error}"
            );
        }
    }
}

#[test]
fn the_air_of_the_highest_tuned_partial_is_solved_and_not_estimated() {
    let folder = Folder::new();
    folder.save("plank.json", bar("rosewood", [330.0, 55.0, 24.0]).to_string());
    for (note, hz) in [("D4", 293.665), ("E4", 329.628)] {
        folder.report(&format!("tune plank.json --note {note} --ratios 1:4:10 -o bar.json"));
        // With more modes, the air's facets are sized for a higher one.
        let third = &modes(&folder, "solve bar.json --modes 10", "vertical")[2];
        assert!(third["radiation"] == "solved", "{third}");
        assert!(cents(number(&third["hz_in_air"]), 10.0 * hz).abs() < 1.0, "{third}");
    }
}

#[test]
fn a_short_wooden_beam_is_tuned_with_its_holes_meshed() {
    let folder = Folder::new();
    let mut beam = bar("maple", [300.0, 35.0, 18.0]);
    let section = json!({ "shape": "rectangle", "width_mm": 35, "thickness_mm": 18 });
    beam["body"] = json!({ "type": "beam", "length_mm": 300, "section": section });
    folder.save("beam.json", beam.to_string());
    assert_eq!(folder.report("tune beam.json --note A6 -o a6.json")["reached"], true);
    let tuned = load(&folder, "a6.json");
    let mut drilled = bar("maple", [number(&tuned["body"]["length_mm"]), 35.0, 18.0]);
    drilled["cord_holes"] = tuned["cord_holes"].clone();
    folder.save("bar.json", drilled.to_string());
    let mode = &modes(&folder, "solve bar.json --modes 2 --cents 0.2", "vertical")[0];
    assert!(cents(number(&mode["hz_in_air"]), 1760.0).abs() < 1.0, "{mode}");
    assert!(cents(lowest_partial_hz(&folder, "a6.json"), 1760.0).abs() < 1.0);
}

#[test]
fn a_note_that_rises_past_many_other_modes_is_still_the_one_that_is_tuned() {
    let folder = Folder::new();
    // A wider gong's other modes fall far faster than the one with no nodal diameter, which is its note.
    let report = folder.report("tune gong --note D3 -o low.json");
    assert!(number(&report["partials"][0]["mode"]) > 11.0, "{report}");
    let scale = number(&report["figures"][0]["value"]);
    // A shallow dome's lowest such mode is near √(E/ρ)/2πR.
    let membrane_hz = (100e9_f64 / 8600.0).sqrt() / (std::f64::consts::TAU * 1.362 * scale);
    assert!(cents(146.83, membrane_hz).abs() < 50.0, "{membrane_hz}");
}

#[test]
fn tuning_drills_the_nodes_and_every_export_has_those_holes() {
    let folder = Folder::new();
    folder.save("blank.json", bar("aluminium", [300.0, 30.0, 12.0]).to_string());
    let report = folder.report("tune blank.json --note A4 --vary length -o a4.json");
    assert!(report["in_air"] == true && number(&report["air_cents_estimate"]) < 0.0);
    // A uniform free beam's nodes are 0.2242 of its length from its ends.
    let holes = &load(&folder, "a4.json")["cord_holes"];
    assert!(
        (number(&holes["at"][0]) - 0.2242).abs() < 0.002 && holes["diameter_mm"] == 5.0,
        "{holes}"
    );

    let cell = cut_list(&folder, "a4.json");
    let length_mm = number(&report["length_mm"]);
    let first_mm: f64 = cell("hole_1_mm").parse().unwrap();
    assert!((first_mm - number(&holes["at"][0]) * length_mm).abs() < 0.06);
    assert_eq!([cell("target_1_hz"), cell("in_tune")], ["440.000", "yes"]);
    let drilled_mm3 = 30.0 * (length_mm * 12.0 - 2.0 * std::f64::consts::PI * 2.5 * 2.5);
    assert!((cell("mass_g").parse::<f64>().unwrap() / (2.7e-3 * drilled_mm3) - 1.0).abs() < 1e-3);
    assert!(cents(lowest_partial_hz(&folder, "a4.json"), 440.0).abs() < 0.5);

    let solid_bytes = |flags: &str| {
        folder.report(&format!("export a4.json --to stl {flags}-o bar.stl"));
        folder.read("bar.stl").len()
    };
    assert!(solid_bytes("") > 10 * solid_bytes("--hole-mm 0 "));
}

#[test]
fn a_choice_of_vacuum_or_of_no_holes_is_kept_by_the_next_tuning() {
    let folder = Folder::new();
    folder.save("blank.json", bar("spruce", [300.0, 60.0, 8.0]).to_string());
    folder.report("tune blank.json --note A4 --in-vacuum --hole-mm 0 -o a4.json");
    assert!(cents(lowest_partial_hz(&folder, "a4.json"), 440.0).abs() < 0.5);
    let again = folder.report("tune a4.json --note B4 -o b4.json");
    assert!(again["in_air"] == false && again["cord_holes"].is_null());
    let cell = cut_list(&folder, "b4.json");
    assert_eq!([cell("hole_diameter_mm"), cell("in_tune")], ["", "yes"]);
    assert_eq!(folder.report("tune b4.json --note B4 --in-air -o air.json")["in_air"], true);
}

#[test]
fn a_design_that_names_no_medium_keeps_its_sound_and_its_cut_list_tells_the_truth() {
    let folder = Folder::new();
    folder.save("blank.json", xylophone_bar().to_string());
    folder.report("tune blank.json --note C7 --in-vacuum --hole-mm 0 -o c7.json");
    let mut earlier = load(&folder, "c7.json");
    earlier.as_object_mut().unwrap().retain(|field, _| field != "medium" && field != "cord_holes");
    folder.save("earlier.json", earlier.to_string());
    assert!(cents(lowest_partial_hz(&folder, "earlier.json"), 2093.005).abs() < 0.5);
    let cell = cut_list(&folder, "earlier.json");
    assert!(cell("in_tune") == "no" && cell("off_1_cents").parse::<f64>().unwrap() < -3.0);
    assert_eq!(folder.report("tune earlier.json --note C7 -o again.json")["in_air"], true);
    assert_eq!(cut_list(&folder, "again.json")("in_tune"), "yes");
}

#[test]
fn moduli_that_hold_the_air_are_not_given_it_twice() {
    let folder = Folder::new();
    folder.save("real.json", bar("spruce", [400.0, 70.0, 8.0]).to_string());
    let real = &modes(&folder, "solve real.json --modes 1", "vertical")[0];
    let tap_hz = number(&real["hz_in_air"]);
    assert!(cents(tap_hz, number(&real["hz"])) < -8.0);
    // Such a calibration matched the tap in vacuum, and recorded no medium.
    folder
        .report(&format!("calibrate real.json --hz {tap_hz} --modes 1 --in-vacuum -o fitted.json"));
    let mut earlier = load(&folder, "fitted.json");
    earlier.as_object_mut().unwrap().remove("medium");
    earlier["material"].as_object_mut().unwrap().remove("calibrated_in");
    folder.save("earlier.json", earlier.to_string());
    assert!(cents(lowest_partial_hz(&folder, "earlier.json"), tap_hz).abs() < 0.5);

    folder.report("tune earlier.json --note E4 --vary length -o cut.json");
    let mut cut = load(&folder, "cut.json");
    cut["material"] = json!("spruce");
    folder.save("cut.json", cut.to_string());
    let heard_hz = number(&modes(&folder, "solve cut.json --modes 1", "vertical")[0]["hz_in_air"]);
    assert!(cents(heard_hz, 329.628).abs() < 1.0, "{heard_hz}");
}

#[test]
fn a_bar_with_a_mass_reaches_a_cent() {
    let folder = Folder::new();
    folder.save("bar.json", include_str!("faults/designs/bar-with-a-mass.json"));
    assert_eq!(folder.report("solve bar.json --in-vacuum")["converged"], true);
}

#[test]
fn a_tuned_plate_is_struck_and_held_so_that_its_note_is_loudest() {
    let folder = Folder::new();
    folder.save("giraffe.svg", include_str!("faults/designs/giraffe.svg"));
    folder.report("import giraffe.svg --thickness-mm 2 --material brass -o giraffe.json");
    let report = folder.report("tune giraffe.json --note C5 -o c5.json");
    assert_eq!(report["warnings"], json!([]));
    folder.report("sound c5.json --seconds 2 -o c5.wav");
    let heard = folder.report("analyze c5.wav")["partials"].as_array().unwrap().clone();
    let energy_db =
        |partial: &Value| number(&partial["level_db"]) + 10.0 * number(&partial["t60_s"]).log10();
    let loudest = heard.iter().max_by(|a, b| energy_db(a).total_cmp(&energy_db(b)));
    assert!(cents(number(&loudest.unwrap()["hz"]), 523.251).abs() < 1.0, "{heard:?}");
}

#[test]
fn partials_take_the_levels_and_the_decays_that_are_asked() {
    let folder = Folder::new();
    folder.save("blank.json", bar("aluminium", [330.0, 40.0, 13.0]).to_string());
    let line = "tune blank.json --note A3 --ratios 1:4 --levels-db 0,-10 --decays-s 4,1 -o a3.json";
    assert_eq!(folder.report(line)["reached"], true);
    folder.report("sound a3.json --velocity 0.8 --seconds 3 --reverb 0 -o a3.wav");
    let heard = folder.report("analyze a3.wav")["partials"].as_array().unwrap().clone();
    let near = |hz: f64| {
        heard.iter().find(|partial| cents(number(&partial["hz"]), hz).abs() < 3.0).unwrap()
    };
    let apart_db = number(&near(880.0)["level_db"]) - number(&near(220.0)["level_db"]);
    assert!((apart_db + 10.0).abs() < 3.0, "{apart_db}");
    for (hz, t60_s) in [(220.0, 4.0), (880.0, 1.0)] {
        assert!((number(&near(hz)["t60_s"]) / t60_s - 1.0).abs() < 0.15, "{}", near(hz));
    }
    // A felt cannot make a partial last longer.
    let report = folder.report("tune blank.json --note A3 --decays-s 5000 -o long.json");
    assert!(report["warnings"].to_string().contains("can only shorten"), "{report}");
}

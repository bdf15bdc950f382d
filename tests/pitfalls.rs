//! Cases of the kinds that have been reported against other modal programs.

use std::f64::consts::TAU;

use eigentone_model::cents;
use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

fn steel_bar(size_mm: [f64; 3], density_kg_m3: f64) -> Value {
    let mut design = bar("", size_mm);
    design["material"] = json!({ "density_kg_m3": density_kg_m3, "young_gpa": 200, "poisson": 0.3, "loss_factor": 0.001 });
    design
}

fn lowest_hz(folder: &Folder, design: &Value) -> f64 {
    folder.save("design.json", design.to_string());
    folder.report("solve design.json --modes 2")["modes"][0]["hz"].as_f64().unwrap()
}

#[test]
fn a_body_that_rings_above_hearing_says_so() {
    let folder = Folder::new();
    folder.save("cube.json", bar("steel", [2.0; 3]).to_string());
    let output = folder.run("sound cube.json -o cube.wav");
    assert!(
        text(&output.stderr).contains("nothing is audible") && !folder.path("cube.wav").exists()
    );
}

#[test]
fn pitch_follows_the_root_of_any_density() {
    let folder = Folder::new();
    let scaled = |density: f64| {
        lowest_hz(&folder, &steel_bar([300.0, 40.0, 10.0], density)) * density.sqrt()
    };
    let [first, rest @ ..] = [100.0, 4019.0, 4020.0, 20_000.0].map(scaled);
    assert!(rest.iter().all(|&hz| cents(hz, first).abs() < 1e-3), "{first} and {rest:?}");
}

#[test]
fn a_very_low_mode_is_not_lost_among_the_rigid_ones() {
    // Euler–Bernoulli's free beam. Poisson's ratio stiffens so wide a strip by a fraction of a cent.
    let exact_hz = 22.3733 / TAU * 2e-3 * (200e9 / (12.0 * 7850.0_f64)).sqrt();
    let hz = lowest_hz(&Folder::new(), &steel_bar([1000.0, 20.0, 2.0], 7850.0));
    assert!(cents(hz, exact_hz).abs() < 1.0, "{hz} Hz for {exact_hz}");
}

#[test]
fn a_drawing_rings_alike_however_it_is_turned() {
    let folder = Folder::new();
    let turned = |degrees: u32| {
        let shapes = r#"<path d="M0 0H120C150 20 150 60 120 80L50 60 0 80Z"/><circle cx="90" cy="35" r="12"/>"#;
        let size = r#"width="400mm" height="400mm" viewBox="0 0 400 400""#;
        folder.save(
            "leaf.svg",
            format!(r#"<svg {size}><g transform="rotate({degrees})">{shapes}</g></svg>"#),
        );
        folder.report("import leaf.svg --thickness-mm 2 --material brass -o leaf.json");
        lowest_hz(&folder, &serde_json::from_slice(&folder.read("leaf.json")).unwrap())
    };
    let [first, rest @ ..] = [0, 5, 45, 90, 135, 200, 315].map(turned);
    assert!(rest.iter().all(|&hz| cents(hz, first).abs() < 1.0), "{first} and {rest:?}");
}

#[test]
fn illustrators_pixels_are_flagged_and_can_be_read_as_points() {
    let folder = Folder::new();
    folder.save(
        "a.svg",
        r#"<svg width="850.39px" height="200px"><rect width="850.39" height="200"/></svg>"#,
    );
    let import = |flags: &str| {
        folder.report(&format!("import a.svg{flags} --thickness-mm 2 --material brass -o a.json"))
    };
    assert!(import("")["assumed_unit"].is_string());
    assert!((import(" --units pt")["size_mm"][0].as_f64().unwrap() - 300.0).abs() < 0.01);
}

#[test]
fn a_bar_whose_length_was_typed_in_centimetres_is_questioned() {
    let folder = Folder::new();
    let warnings = |length_mm: f64| {
        folder.save("bar.json", bar("steel", [length_mm, 20.0, 20.0]).to_string());
        folder.report("solve bar.json --modes 1")["warnings"].to_string()
    };
    assert!(warnings(18.0).contains("is its length in mm?"));
    assert_eq!(warnings(180.0), "[]");
}

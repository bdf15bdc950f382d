//! Drawings as people save them.

use std::f64::consts::PI;
use std::path::Path;

use eigentone_model::cents;
use serde_json::{Value, json};

use crate::folder::{Folder, text};

const STEEL: &str = "--thickness-mm 3 --material steel -o out.json";

/// A folder with one of the files of `tests/faults/drawings`.
fn with(name: &str) -> Folder {
    let folder = Folder::new();
    let drawings = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults/drawings");
    folder.save(name, std::fs::read(drawings.join(name)).unwrap());
    folder
}

/// `line` is a file's name and any flags.
fn import(line: &str) -> (Folder, Value) {
    let folder = with(line.split(' ').next().unwrap());
    let report = folder.report(&format!("import {line} {STEEL}"));
    (folder, report)
}

fn refusal(folder: &Folder, line: &str) -> String {
    let output = folder.run(line);
    assert!(output.status.code() == Some(1) && !folder.path("out.json").exists(), "{line}");
    text(&output.stderr).into()
}

fn hz(report: &Value, mode: usize) -> f64 {
    report["modes"][mode]["hz"].as_f64().unwrap()
}

#[test]
fn each_drawing_gives_the_part_that_it_shows_says_what_was_done_and_solves() {
    let plate = [160.0, 90.0, 14_400.0];
    let disc = |diameter: f64| [diameter, diameter, PI * diameter * diameter / 4.0];
    // A kerf of 0.2 mm along 240 mm, with a half disc at each end; and along 180 mm, with a quarter.
    let tongue = [200.0, 120.0, 24_000.0 - 48.0 - PI * 0.01];
    let bars = [200.0, 80.0, 15_200.0 - 36.0 - PI * 0.0025];
    for (line, right, parts, holes, said) in [
        ("background.svg", disc(140.0), 1, 0, "/left_out/backdrop"),
        ("centre-lines.dxf", plate, 1, 0, "/left_out/dashed"),
        ("cp1251-layer.dxf --only-layer Контур", disc(40.0), 1, 0, "/left_out/other_layer"),
        ("engrave-colour.svg --only-colour red", plate, 1, 0, "/left_out/other_colour"),
        ("engrave-colour.svg --leave-out open", plate, 1, 0, "/left_out/open"),
        ("filled-no-z.svg", plate, 1, 0, "/healed/unclosed"),
        ("frozen-binary.dxf", [100.0, 60.0, 6000.0], 1, 0, "/left_out/hidden"),
        ("gap.dxf", plate, 1, 0, "/healed/gap"),
        ("guide.dxf", disc(160.0), 1, 0, "/left_out/unplotted"),
        ("guide.dxf --keep -54,0", [160.0, 160.0, PI * (6400.0 - 54.0 * 54.0)], 1, 1, "/holes"),
        ("marker.svg", plate, 1, 0, "/left_out/marker"),
        ("metres-header.dxf --units mm", [380.0, 490.0, 186_200.0], 1, 0, "/parts"),
        ("metres-silent.dxf --units in", disc(355.6), 1, 0, "/parts"),
        ("overlap.dxf", plate, 1, 0, "/healed/doubled"),
        ("region.dxf --leave-out unreadable", [100.0, 60.0, 6000.0], 1, 0, "/left_out/unreadable"),
        ("retraced.dxf", plate, 1, 0, "/healed/doubled"),
        ("shared-edge.dxf --kerf-mm 0.2", bars, 2, 0, "/healed/cut"),
        ("single-line-slit.svg --kerf-mm 0.2", tongue, 1, 1, "/healed/cut"),
        ("speck.dxf", plate, 1, 0, "/left_out/speck"),
        ("transparent.svg", [80.0, 40.0, PI * 800.0], 1, 0, "/left_out/invisible"),
        ("xz-plane.dxf", plate, 1, 0, "/warnings/0"),
    ] {
        let (folder, report) = import(line);
        let found = [&report["size_mm"][0], &report["size_mm"][1], &report["area_mm2"]];
        // SVG draws an ellipse with four cubics, which enclose 0.028 % too much.
        let tolerance = if line == "transparent.svg" { 3e-4 } else { 3e-5 };
        for (found, right) in found.into_iter().zip(right) {
            assert!((found.as_f64().unwrap() / right - 1.0).abs() < tolerance, "{line}: {report}");
        }
        assert_eq!([&report["parts"], &report["holes"]], [parts, holes], "{line}");
        assert!(report.pointer(said).is_some(), "{line}: {report}");
        assert!(hz(&folder.report("solve out.json --modes 2 --cents 5"), 1) > 20.0, "{line}");
    }
}

#[test]
fn an_ambiguous_drawing_gets_its_cause_and_the_way_on() {
    for (name, cause, way_on) in [
        ("clipped.svg", "a clip or a mask hides", "release the clip"),
        ("cp1251-layer.dxf --only-layer cut", "no visible layer", "\"Контур\""),
        (
            "engrave-colour.svg",
            "an open line lies within",
            "--only-colour among #0000ff (blue), #ff0000 (red)",
        ),
        ("metres-header.dxf", "380 × 490 m", "--units"),
        ("metres-silent.dxf", "14 × 14 m", "--units"),
        ("region.dxf", "REGION", "--leave-out unreadable"),
        ("shared-edge.dxf", "two parts share a line", "--kerf-mm"),
        ("single-line-slit.svg", "(60, -60) mm", "--kerf-mm"),
        ("gap.dxf --kerf-mm 0", "--kerf-mm: 0 is outside", "0.02 to 50"),
        ("gap.dxf --axis left", "--axis", "revolved"),
    ] {
        let said =
            refusal(&with(name.split(' ').next().unwrap()), &format!("import {name} {STEEL}"));
        assert!(said.contains(cause) && said.contains(way_on), "{said}");
    }
}

#[test]
fn the_plot_shows_what_was_left_out_or_where_the_fault_lies_and_spares_the_drawing() {
    let folder = with("engrave-colour.svg");
    let drawing = folder.read("engrave-colour.svg");
    folder.save("<b>R&D.svg", &drawing);
    let said = refusal(&folder, &format!("import <b>R&D.svg {STEEL} --plot plot.svg"));
    assert!(said.contains("see plot.svg"), "{said}");
    let plot = folder.read("plot.svg");
    assert!(
        text(&plot).contains("The fault: an open line") && text(&plot).contains("&lt;b&gt;R&amp;D")
    );

    let line = format!("import engrave-colour.svg --only-colour #ff0000 {STEEL} --plot");
    refusal(&folder, &format!("{line} engrave-colour.svg"));
    assert_eq!(folder.read("engrave-colour.svg"), drawing);
    let printed = folder.run(&format!("{line} plot.svg")).stdout;
    for words in [printed, folder.read("plot.svg")] {
        assert!(text(&words).contains("Left out: 2 lines of other colours"));
    }
    folder.report(&format!("{line} plot.png"));
    assert!(folder.read("plot.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_disc_imported_as_a_membrane_rings_at_the_zero_of_its_bessel_function() {
    let folder = with("guide.dxf");
    let line = "import guide.dxf --as membrane --material steel -o out.json";
    assert!(refusal(&folder, line).contains("--thickness-mm: is needed"));
    assert!(
        folder.report(&format!("{line} --thickness-mm 0.1"))["warnings"]
            .to_string()
            .contains("tension")
    );
    folder.report(&format!("{line} --thickness-mm 0.1 --tension-n-m 2000"));
    let density_kg_m3 = eigentone_model::library::find("steel").unwrap().density_kg_m3;
    let exact_hz = 2.404_825_6 / (2.0 * PI * 0.08) * (2000.0 / (density_kg_m3 * 1e-4)).sqrt();
    assert!(cents(hz(&folder.report("solve out.json --modes 1"), 0), exact_hz).abs() < 1.0);
    for kind in ["planar", "shell"] {
        assert_eq!(folder.report(&format!("import guide.dxf --as {kind} {STEEL}"))["body"], kind);
    }
}

#[test]
fn a_bell_comes_back_from_its_own_drawing_and_rings_as_it_did() {
    let folder = Folder::new();
    // Its crown is open, so only the drawn axis gives its radius.
    let profile = json!({ "shape": "path", "start_mm": [10, 80], "segments": [
        { "to_mm": [10, 74] }, { "to_mm": [54, 0], "bulge": -0.2 }, { "to_mm": [60, 0] }, { "to_mm": [10, 80], "bulge": 0.25 }] });
    let bell = json!({ "version": 1, "material": "bronze", "body": { "type": "revolved", "profile": profile } });
    folder.save("bell.json", bell.to_string());
    let original_hz = hz(&folder.report("solve bell.json --modes 1"), 0);
    for to in ["svg", "dxf"] {
        folder.report(&format!("export bell.json --to {to} -o bell.{to}"));
        let report =
            folder.report(&format!("import bell.{to} --as revolved --material bronze -o out.json"));
        assert!((report["diameter_mm"].as_f64().unwrap() - 120.0).abs() < 1e-3, "{report}");
        assert!(cents(hz(&folder.report("solve out.json --modes 1"), 0), original_hz).abs() < 1.0);
    }
}

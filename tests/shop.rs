//! Drawings, cut lists and solids, read back by other readers and held to closed forms.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use dxf::entities::EntityType;
use serde_json::{Value, json};

use crate::folder::{Folder, bar, table, text};

const AWKWARD: &str = "=1+1/../../<b>\"Für Élise\" & Co</b>\n%%d";

fn design(body: Value) -> Value {
    json!({ "version": 1, "material": "aluminium", "body": body })
}

fn with(design: Value) -> Folder {
    let folder = Folder::new();
    folder.save("own.json", design.to_string());
    folder
}

fn rows(folder: &Folder, line: &str) -> (Vec<HashMap<String, String>>, Value) {
    let report = folder.report(&format!("export {line} --to csv -o list.csv"));
    let mut reader = csv::Reader::from_path(folder.path("list.csv")).unwrap();
    (reader.deserialize().map(Result::unwrap).collect(), report)
}

fn number(row: &HashMap<String, String>, heading: &str) -> f64 {
    row[heading].parse().unwrap()
}

fn entities(folder: &Folder, layer: &str) -> Vec<EntityType> {
    let file = dxf::Drawing::load_file(folder.path("out.dxf")).unwrap();
    file.entities()
        .filter(|entity| entity.common.layer == layer)
        .map(|entity| entity.specific.clone())
        .collect()
}

/// The pairs of `out.dxf`, from each code 0 to the next.
fn dxf_records(folder: &Folder) -> Vec<Vec<(u16, String)>> {
    let bytes = folder.read("out.dxf");
    let lines: Vec<_> = text(&bytes).lines().collect();
    let pairs: Vec<_> =
        lines.chunks(2).map(|pair| (pair[0].trim().parse().unwrap(), pair[1].to_owned())).collect();
    let records = pairs.chunk_by(|_, next| next.0 != 0).filter(|record| record[0].0 == 0);
    records.map(<[_]>::to_vec).collect()
}

fn circle(radius_mm: f64, center_mm: [f64; 2]) -> Value {
    json!({ "shape": "circle", "radius_mm": radius_mm, "center_mm": center_mm })
}

#[test]
fn lines_arcs_and_curves_come_back_from_either_drawing_without_the_notes() {
    let outline = json!({ "shape": "path", "start_mm": [0, 0], "segments": [
        { "to_mm": [100, 0] }, { "to_mm": [100, 60], "bulge": 1 },
        { "to_mm": [0, 60], "controls_mm": [[200.0 / 3.0, 80], [100.0 / 3.0, 80]] }] });
    let slot = json!({ "shape": "path", "start_mm": [60, 30], "segments": [{ "to_mm": [80, 30], "bulge": -1 }] });
    let body = json!({ "type": "plate", "thickness_mm": 3, "outline": outline, "holes": [circle(10.0, [30.0, 30.0]), slot] });
    let mut plate = design(body);
    plate["name"] = AWKWARD.into();
    let folder = with(plate);
    // The curve is a parabola 15 high.
    let area_mm2 = 6000.0 + PI * 450.0 + 1000.0 - PI * 150.0;
    for to in ["dxf", "svg"] {
        folder.report(&format!("export own.json --to {to} -o out.{to}"));
        let back = folder
            .report(&format!("import out.{to} --thickness-mm 3 --material steel -o back.json"));
        assert!((back["area_mm2"].as_f64().unwrap() / area_mm2 - 1.0).abs() < 2e-6, "{back}");
        assert_eq!(
            (&back["holes"], &back["parts"], &back["assumed_unit"]),
            (&json!(2), &json!(1), &Value::Null)
        );
    }
    let cut = entities(&folder, "CUT");
    assert!(
        cut.iter()
            .any(|entity| matches!(entity, EntityType::Circle(entity) if entity.radius == 10.0))
    );
    let has_arc = |entity: &EntityType| matches!(entity, EntityType::LwPolyline(entity) if entity.vertices.iter().any(|at| at.bulge == 1.0));
    assert!(cut.iter().any(has_arc));
    assert!(!text(&folder.read("out.svg")).contains("<b>"));
    // Some readers take a transparency of 0 for invisible.
    assert!(dxf_records(&folder).iter().flatten().all(|(code, _)| *code != 440));
    let first = folder.read("out.dxf");
    folder.report("export own.json --to dxf -o out.dxf");
    assert!(first == folder.read("out.dxf"));
}

/// The lists are those of "Minimal DXF Content" in ezdxf's documentation.
#[test]
fn a_dxf_has_all_that_autocad_requires_and_every_reference_leads_somewhere() {
    let mut named = bar("aluminium", [300.0, 40.0, 15.0]);
    named["name"] = "50%%%d ^J \\U+0041 %<x>%\n0\nEOF".into();
    let folder = with(named);
    folder.report("export own.json --to dxf -o out.dxf");
    let records = dxf_records(&folder);
    let values = |kind: &str, code: u16| -> Vec<String> {
        let pairs = records.iter().filter(|record| record[0].1 == kind).flatten();
        pairs.filter(|pair| pair.0 == code).map(|pair| pair.1.to_uppercase()).collect()
    };
    for (kind, names) in [
        ("SECTION", "HEADER CLASSES TABLES BLOCKS ENTITIES OBJECTS"),
        ("TABLE", "VPORT LTYPE LAYER STYLE VIEW UCS APPID DIMSTYLE BLOCK_RECORD"),
        ("VPORT", "*ACTIVE"),
        ("LTYPE", "BYBLOCK BYLAYER CONTINUOUS"),
        ("LAYER", "0 CUT DRILL NOTES"),
        ("STYLE", "STANDARD"),
        ("APPID", "ACAD"),
        ("DIMSTYLE", "STANDARD"),
        ("BLOCK_RECORD", "*MODEL_SPACE *PAPER_SPACE"),
        ("BLOCK", "*MODEL_SPACE *PAPER_SPACE"),
    ] {
        assert_eq!(values(kind, 2).join(" "), names);
    }
    assert_eq!(values("DICTIONARY", 3)[0], "ACAD_GROUP");
    assert_eq!(values("SECTION", 1), ["AC1021"]);
    assert!(values("TEXT", 1).contains(&"50% % %D ^ J /U+0041 % <X>% 0 EOF".into()));

    let number = |handle: &str| u64::from_str_radix(handle, 16).unwrap();
    let first_unused = number(&values("SECTION", 5)[0]);
    let frames = ["SECTION", "ENDSEC", "ENDTAB", "CLASS", "EOF"];
    let mut handles = HashSet::from([0]);
    for record in records.iter().filter(|record| !frames.contains(&&*record[0].1)) {
        let code = if record[0].1 == "DIMSTYLE" { 105 } else { 5 };
        let handle = number(&record.iter().find(|pair| pair.0 == code).unwrap().1);
        assert!(handle < first_unused && handles.insert(handle), "{record:?}");
        assert!(record.iter().any(|pair| pair.0 == 330), "{record:?} has no owner");
    }
    let mut references =
        records.iter().flatten().filter(|pair| [330, 340, 350, 390].contains(&pair.0));
    assert!(references.all(|pair| handles.contains(&number(&pair.1))));
}

#[test]
fn holes_lie_on_the_nodes_of_a_free_beam() {
    let tube = json!({ "shape": "tube", "outer_diameter_mm": 20, "wall_mm": 1 });
    let mut chime =
        design(json!({ "type": "beam", "length_mm": 1000, "theory": "thin", "section": tube }));
    let hung = &rows(&with(chime.clone()), "own.json").0[0];
    assert_eq!((number(hung, "hole_1_mm"), &*hung["hole_2_mm"]), (224.2, ""));
    // An orchestral chime's note comes from its fourth mode.
    chime["contacts"] = json!([{ "note": 72, "strike": { "at": [0, 0.5] }, "targets": [{ "mode": 4, "hz": 1046.5 }] }]);
    assert!((number(&rows(&with(chime), "own.json").0[0], "hole_1_mm") - 73.5).abs() < 0.15);

    let folder = with(bar("aluminium", [500.0, 20.0, 6.0]));
    folder.report("export own.json --to dxf --hole-mm 2 -o out.dxf");
    let holes = entities(&folder, "DRILL");
    assert_eq!(holes.len(), 2);
    for (hole, share) in holes.iter().zip([0.2242, 0.7758]) {
        let EntityType::Circle(hole) = hole else { panic!() };
        assert!((hole.center.x - 500.0 * share).abs() < 0.2 && hole.radius == 1.0, "{hole:?}");
    }
    let refusal = folder.run("export own.json --to dxf --hole-mm 6 -o out.dxf");
    assert!(text(&refusal.stderr).contains("--hole-mm: 6 would cut through"));
}

#[test]
fn a_disc_is_held_at_its_centre_and_a_bell_plate_by_its_handle() {
    let folder = with(design(
        json!({ "type": "plate", "thickness_mm": 3, "outline": circle(100.0, [500.0, 0.0]) }),
    ));
    let disc = &rows(&folder, "own.json").0[0];
    assert!((number(disc, "hold_x_mm") - 100.0).hypot(number(disc, "hold_y_mm") - 100.0) < 2.0);
    let plate = &rows(&folder, "bell-plate").0[0];
    assert!((number(plate, "hold_x_mm") - 97.4).abs() < 3.0 && number(plate, "hold_y_mm") > 111.5);
}

#[test]
fn a_keyboard_is_listed_with_its_cords_and_stock_and_laid_out_apart() {
    let folder = with(bar("aluminium", [250.0, 30.0, 8.0]));
    folder.report("build own.json --notes C5..G5 -o set.json");
    let mut set: Value = serde_json::from_slice(&folder.read("set.json")).unwrap();
    set["sets"][0]["members"][0]["design"]["name"] = AWKWARD.into();
    set["sets"][0]["members"][0]["design"]["resonators"] = json!([{ "type": "tube" }]);
    set["sets"][0]["members"][7]["design"]["body"]["thickness_mm"] = 8.2.into();
    folder.save("set.json", set.to_string());

    let (list, report) = rows(&folder, "set.json --inches --kerf-mm 2");
    assert_eq!(
        list.iter().map(|row| &*row["in_tune"]).collect::<Vec<_>>().join(" "),
        "yes yes yes yes yes yes yes no"
    );
    assert!(report["warnings"][0].as_str().unwrap().contains("G5 is out of date"));
    assert!(list[0]["name"].starts_with("'=1+1") && list[0]["note"] == "72");
    let first = &list[0];
    let length_mm = number(&list[0], "length_mm");
    let holes_mm3 = 2.0 * PI * (number(first, "hole_diameter_mm") / 2.0).powi(2) * 30.0;
    assert!((number(first, "mass_g") - 2.7e-3 * (length_mm * 240.0 - holes_mm3)).abs() < 0.02);
    assert!((25.4 * number(first, "length_in") - length_mm).abs() < 0.01);
    // A quarter wave, less an end correction of 0.6 to 0.85 of the radius.
    assert!((150.0..156.0).contains(&number(first, "resonator_length_mm")));
    let sawn_mm: f64 = list[..7].iter().map(|row| number(row, "length_mm") + 2.0).sum();
    assert!((report["stock"][0]["length_mm"].as_f64().unwrap() - sawn_mm).abs() < 0.05);
    assert_eq!(
        (&report["stock"][0]["pieces"], &report["stock"][1]["pieces"]),
        (&json!(7), &json!(1))
    );

    let naturals: Vec<_> = list.iter().filter(|row| !row["key"].contains('#')).collect();
    let spans: Vec<_> =
        naturals.iter().map(|row| number(row, "cord_2_mm") - number(row, "cord_1_mm")).collect();
    assert!(spans.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 0.05));
    let misses: Vec<_> =
        naturals.iter().map(|row| number(row, "cord_1_mm") - number(row, "hole_1_mm")).collect();
    assert!(
        misses.iter().all(|mm| mm.abs() < 1.0) && misses.iter().sum::<f64>().abs() < 0.1,
        "{misses:?}"
    );
    assert_eq!(number(&list[1], "across_mm"), 34.0);
    assert_eq!(rows(&folder, "set.json --notes C5..D5").1["cords"][0]["row"], "naturals");

    // An import refuses contours that cross, and takes one inside another as a hole.
    folder.report("export set.json --to svg -o out.svg");
    let back = folder
        .report("import out.svg --only-layer cut --thickness-mm 3 --material steel -o back.json");
    assert_eq!((&back["parts"], &back["holes"]), (&json!(16), &json!(0)));
    assert!(
        ["C#5<", "G5<", "OFF ITS TARGET"]
            .iter()
            .all(|words| text(&folder.read("out.svg")).contains(words))
    );
    assert_eq!(folder.report("export set.json --to svg --notes D5,E5,A7 -o out.svg")["bodies"], 2);
}

#[test]
fn a_drawing_warns_of_an_overtone_that_is_missed() {
    // A thin free bar has 1.028 t √(E/ρ) / L² and 2.7565 times that. Shear and rotary inertia take
    // 7 (t/L)² from the ratio, and the air takes 2 cents from the note.
    let warnings = |ratio: f64| {
        let mut bar_design = bar("aluminium", [500.0, 20.0, 6.0]);
        let targets = json!([{ "mode": 1, "hz": 124.45 }, { "mode": 2, "hz": 124.45 * ratio }]);
        bar_design["contacts"] =
            json!([{ "note": 47, "strike": { "at": [0, 0.5] }, "targets": targets }]);
        with(bar_design).report("export own.json --to svg --hole-mm 0 -o out.svg")["warnings"]
            .to_string()
    };
    assert!(warnings(3.0).contains("a partial is -14"));
    assert_eq!(warnings(2.7565 * (1.0 - 7.0 * 0.012 * 0.012)), "[]");
}

#[test]
fn templates_take_the_pages_that_their_size_needs() {
    let outline = json!({ "shape": "rectangle", "width_mm": 530, "height_mm": 100 });
    let mut plate = design(json!({ "type": "plate", "thickness_mm": 3, "outline": outline }));
    plate["supports"] = json!([{ "type": "pinned", "edge": "outer" }]);
    let folder = with(plate);
    // Two pages show twice their length, less four margins of 10 mm and an overlap of 12.
    for (paper, pages, points) in [("a4", 2, "595.2"), ("letter", 3, "612")] {
        let report = folder.report(&format!("export own.json --to pdf --paper {paper} -o out.pdf"));
        let file = String::from_utf8_lossy(&folder.read("out.pdf")).into_owned();
        assert_eq!(
            (&report["pages"], file.matches("/Type /Page\n").count()),
            (&json!(pages), pages)
        );
        assert!(file.lines().any(|line| line.contains("/MediaBox") && line.contains(points)));
    }
}

/// The volume of a body's solid, each of whose edges must be passed once each way.
fn watertight_mm3(body: &Value) -> f64 {
    drilled_mm3(body, 0.0)
}

fn drilled_mm3(body: &Value, hole_mm: f64) -> f64 {
    let folder = with(design(body.clone()));
    folder.report(&format!("export own.json --to stl --hole-mm {hole_mm} -o out.stl"));
    let mesh = stl_io::read_stl(&mut std::io::Cursor::new(folder.read("out.stl"))).unwrap();
    let mut edges = HashMap::new();
    let mut volume_mm3 = 0.0;
    for face in &mesh.faces {
        let [a, b, c] = face.vertices.map(|at| mesh.vertices[at].0.map(f64::from));
        volume_mm3 += [(0, 1, 2), (1, 2, 0), (2, 0, 1)]
            .map(|(i, j, k)| a[i] * (b[j] * c[k] - b[k] * c[j]) / 6.0)
            .iter()
            .sum::<f64>();
        (0..3).for_each(|side| {
            *edges.entry((face.vertices[side], face.vertices[(side + 1) % 3])).or_insert(0) += 1
        });
    }
    assert!(
        edges.iter().all(|(&(a, b), &count)| count == 1 && edges.contains_key(&(b, a))),
        "{body}"
    );
    volume_mm3
}

#[test]
fn every_solid_is_watertight_and_has_its_volume() {
    let square = |side: f64| json!({ "shape": "rectangle", "width_mm": side, "height_mm": side });
    let tunnel =
        |axis: &str, at: [f64; 2]| json!({ "axis": axis, "center_mm": at, "radius_mm": 10 });
    let ball = json!({ "shape": "path", "start_mm": [0, -30], "segments": [{ "to_mm": [0, 30], "bulge": 1 }] });
    let cap_mm2 = 2.0 * PI * 100.0 * 20.0;
    let cases = [
        (
            json!({ "type": "bar", "length_mm": 400, "width_mm": 50, "thickness_mm": 20, "undercut_mm": [[0, 10], [100, 10], [100, 5], [300, 20]] }),
            275_000.0,
        ),
        (
            json!({ "type": "beam", "length_mm": 500, "section": { "shape": "tube", "outer_diameter_mm": 20, "wall_mm": 2 } }),
            PI * 36.0 * 500.0,
        ),
        (
            json!({ "type": "plate", "thickness_mm": 2, "outline": square(100.0), "holes": [circle(20.0, [40.0, 50.0])] }),
            2.0 * (1e4 - PI * 400.0),
        ),
        (
            json!({ "type": "planar", "thickness_mm": 2, "parts": [{ "outline": square(50.0) }, { "outline": square(50.0), "thickness_mm": 4 }] }),
            15_000.0,
        ),
        (
            json!({ "type": "shell", "thickness_mm": 1, "dome": { "radius_mm": 100 }, "outline": circle(60.0, [1e6, 0.0]) }),
            cap_mm2,
        ),
        (json!({ "type": "revolved", "profile": ball }), 4.0 / 3.0 * PI * 27_000.0),
        (
            json!({ "type": "revolved", "profile": circle(5.0, [40.0, 0.0]) }),
            2.0 * PI * PI * 1000.0,
        ),
        // Two equal cylinders that cross share 16r³/3, and the third is a groove.
        (
            json!({ "type": "solid", "size_mm": [100, 60, 50], "tunnels": [tunnel("x", [30.0, 20.0]), tunnel("y", [50.0, 20.0]), tunnel("y", [20.0, 50.0])] }),
            3e5 - PI * 100.0 * 190.0 + 16e3 / 3.0,
        ),
    ];
    for (body, expected_mm3) in cases {
        let volume_mm3 = watertight_mm3(&body);
        assert!((volume_mm3 / expected_mm3 - 1.0).abs() < 3e-4, "{volume_mm3} for {body}");
    }
}

#[test]
fn a_drilled_beams_solid_lacks_its_holes() {
    let tube =
        |wall_mm: f64| json!({ "shape": "tube", "outer_diameter_mm": 20, "wall_mm": wall_mm });
    let flat = json!({ "shape": "rectangle", "width_mm": 30, "thickness_mm": 12 });
    // A hole of radius a crosses a cylinder of radius R over a mean length of 2R(1 − a²/8R²).
    let across_mm = |radius_mm: f64| 2.0 * radius_mm - 4.0 / radius_mm;
    for (section, area_mm2, through_mm) in [
        (flat, 360.0, 2.0 * 30.0),
        (tube(10.0), 100.0 * PI, across_mm(10.0)),
        (tube(2.0), 36.0 * PI, across_mm(10.0) - across_mm(8.0)),
    ] {
        let body = json!({ "type": "beam", "length_mm": 200, "section": section });
        let taken_mm3 = 200.0 * area_mm2 - drilled_mm3(&body, 8.0);
        assert!(
            (taken_mm3 / (16.0 * PI * through_mm) - 1.0).abs() < 0.03,
            "{taken_mm3} for {body}"
        );
    }
}

#[test]
fn blocks_stay_watertight_however_their_tunnels_meet() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..24 {
        // On a coarse grid, tunnels often touch each other and the faces.
        let tunnels = ["x", "y", "z"].map(|axis| {
            let center_mm = [10 * random.u32(2..=4), 10 * random.u32(0..=6)];
            let radius_mm = 5 * random.u32(1..=2);
            json!({ "axis": axis, "center_mm": center_mm, "radius_mm": radius_mm })
        });
        let volume_mm3 = watertight_mm3(
            &json!({ "type": "solid", "size_mm": [60, 60, 60], "tunnels": tunnels }),
        );
        assert!((216_000.0 - PI * 18_001.0..216_000.0 - PI * 750.0).contains(&volume_mm3));
    }
}

#[test]
fn stored_drawings_still_import() {
    let folder = Folder::new();
    folder.save("old.dxf", include_bytes!("stored/v1-shop.dxf"));
    folder.save("old.svg", include_bytes!("stored/v1-shop.svg"));
    for name in ["old.dxf", "old.svg"] {
        let back =
            folder.report(&format!("import {name} --thickness-mm 3 --material steel -o back.json"));
        assert!((back["area_mm2"].as_f64().unwrap() - (6000.0 - PI * 100.0)).abs() < 0.01);
    }
}

#[test]
fn a_format_that_makes_no_sense_says_so_and_leaves_the_old_file() {
    let folder = with(table(&[(440.0, 1.0)]));
    for (source, to, words) in [
        ("own.json", "dxf", "own.json: body: a table has no shape"),
        ("own.json", "csv", "a table has no shape"),
        ("string", "pdf", "a string has no shape to cut"),
        ("drumhead", "stl", "a membrane is no solid"),
        ("marimba --notes C0", "svg", "--notes: no body"),
        ("marimba --only bells", "svg", "--only: no set is named"),
    ] {
        folder.save(&format!("old.{to}"), "kept");
        let output = folder.run(&format!("export {source} --to {to} -o old.{to}"));
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains(words),
            "{output:?}"
        );
        assert_eq!(folder.read(&format!("old.{to}")), b"kept");
    }
    folder.report("ensemble own.json chime-tube -o both.json");
    let report = folder.report("export both.json --to stl --inches -o out.stl");
    assert_eq!((&report["bodies"], report["warnings"].as_array().unwrap().len()), (&json!(1), 2));
    assert!(!folder.run("export own.json --to modes -o own.json").status.success());
}

#[test]
fn bars_of_two_unnamed_materials_are_not_nested_on_one_board() {
    let boards = |second_gpa: f64| {
        let member = |note: &str, young_gpa: f64| {
            let material = json!({ "young_gpa": young_gpa, "poisson": 0.3, "density_kg_m3": 2700, "loss_factor": 0.001 });
            let body =
                json!({ "type": "bar", "length_mm": 200, "width_mm": 30, "thickness_mm": 6 });
            json!({ "note": note, "design": { "version": 1, "material": material, "body": body } })
        };
        let members = [member("A5", 69.0), member("A#5", second_gpa)];
        let folder = Folder::new();
        folder.save(
            "pair.json",
            json!({ "version": 1, "sets": [{ "name": "Bars", "members": members }] }).to_string(),
        );
        folder.report("export pair.json --to svg --stock-mm 1000 -o pair.svg")["boards"].clone()
    };
    assert_eq!([boards(69.0), boards(77.0)], [1, 2]);
}

//! Pieces as they are held, marked and cut: fixed supports, tongues, domes, kerfs and open lids.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use dxf::entities::EntityType;
use serde_json::{Value, json};

use crate::folder::{Folder, text, tongue};
use crate::listening::key_hz;

const TANK: &str = include_str!("faults/designs/tank-drum.json");
const H_CUT: &str = include_str!("faults/designs/h-cut-lid.json");
const COMB: &str = include_str!("faults/designs/comb.json");

fn with(design: impl ToString) -> Folder {
    let folder = Folder::new();
    folder.save("in.json", design.to_string());
    folder
}

fn opened(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

fn cut_list(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    folder.report(&format!("export {name} --to csv -o list.csv"));
    let mut reader = csv::Reader::from_path(folder.path("list.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn number(row: &HashMap<String, String>, heading: &str) -> f64 {
    row[heading].parse().unwrap()
}

fn cut_lines(folder: &Folder, flags: &str) -> Vec<EntityType> {
    folder.report(&format!("export {flags} --to dxf -o out.dxf"));
    let file = dxf::Drawing::load_file(folder.path("out.dxf")).unwrap();
    let cut = file.entities().filter(|entity| entity.common.layer == "CUT");
    cut.map(|entity| entity.specific.clone()).collect()
}

fn rectangle(origin_mm: [f64; 2], width_mm: f64, height_mm: f64) -> Value {
    json!({ "shape": "rectangle", "origin_mm": origin_mm, "width_mm": width_mm, "height_mm": height_mm })
}

fn lid(thickness_mm: f64, side_mm: f64, holes: &[Value]) -> Value {
    let outline = rectangle([0.0; 2], side_mm, side_mm);
    let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": thickness_mm, "outline": outline, "holes": holes });
    json!({ "version": 1, "material": "steel", "body": body, "supports": [{ "type": "clamped", "edge": "outer" }] })
}

#[test]
fn a_range_of_tines_shares_one_clamp_and_overhangs_it_as_euler_says() {
    let material =
        json!({ "density_kg_m3": 7800, "young_gpa": 200, "poisson": 0.3, "loss_factor": 0.001 });
    let section = json!({ "shape": "rectangle", "width_mm": 4, "thickness_mm": 1.2 });
    let body = json!({ "type": "beam", "theory": "thin", "length_mm": 85, "section": section });
    let supports =
        json!([{ "type": "clamped", "at_mm": 4.0 }, { "type": "clamped", "at_mm": 20.0 }]);
    let folder =
        with(json!({ "version": 1, "material": material, "body": body, "supports": supports }));
    folder.report("build in.json --notes C3,C4,E6 -o set.json");
    folder.report("tune set.json@E6 --note C4 -o again.json");
    let set = opened(&folder, "set.json");
    let members = set["sets"][0]["members"].as_array().unwrap().iter();
    let designs =
        members.map(|member| member["design"].clone()).chain([opened(&folder, "again.json")]);
    for (design, key) in designs.zip([48, 60, 88, 60]) {
        let rigidity_m2_s = 1.2e-3 * (200e9 / 7800.0 / 12.0_f64).sqrt();
        let overhang_mm = 1875.104 * (rigidity_m2_s / (TAU * key_hz(key))).sqrt();
        let length_mm = design["body"]["length_mm"].as_f64().unwrap();
        assert!(((length_mm - 20.0) / overhang_mm - 1.0).abs() < 5e-4, "{length_mm}");
        assert_eq!(design["supports"], supports);
    }
}

#[test]
fn a_bolt_hole_keeps_its_size_and_its_distance_from_the_end() {
    let hole = json!({ "shape": "circle", "radius_mm": 4.0, "center_mm": [15.0, 20.0] });
    let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "outline": rectangle([0.0; 2], 120.0, 40.0), "holes": [hole] });
    let supports = json!([{ "type": "clamped", "hole": 0 }]);
    let folder =
        with(json!({ "version": 1, "material": "steel", "body": body, "supports": supports }));
    folder.report("tune in.json --note C4 -o out.json");
    let body = &opened(&folder, "out.json")["body"];
    let half_mm = body["outline"]["height_mm"].as_f64().unwrap() / 2.0;
    let hole = &body["holes"][0];
    assert_eq!([&hole["radius_mm"], &hole["center_mm"][0]], [4.0, 15.0]);
    assert!(half_mm < 17.0 && (hole["center_mm"][1].as_f64().unwrap() - half_mm).abs() < 1e-3);
}

#[test]
fn a_domes_template_has_the_lengths_of_its_outside_both_along_and_across() {
    let mut tank: Value = serde_json::from_str(TANK).unwrap();
    let arc_mm = |from: [f64; 2], to: [f64; 2]| {
        let lifted = |[x, y]: [f64; 2]| [x, y, (280.0 * 280.0 - x * x - y * y).sqrt()];
        let dot: f64 = lifted(from).iter().zip(lifted(to)).map(|(a, b)| a * b).sum();
        281.0 * (dot / (280.0 * 280.0)).acos()
    };
    let folder = with(&tank);
    let list = cut_list(&folder, "in.json");
    assert_eq!(list.len(), 1 + 8);
    assert!((number(&list[0], "length_mm") - arc_mm([-152.0, 0.0], [152.0, 0.0])).abs() < 0.01);
    assert!((number(&list[1], "slit_1_mm") - arc_mm([132.0, 14.75], [48.0, 14.75])).abs() < 0.01);

    tank["body"]["holes"] =
        json!([rectangle([50.0, -2.0], 80.0, 4.0), rectangle([-40.0, 120.0], 80.0, 4.0)]);
    folder.save("in.json", tank.to_string());
    let mut diagonals_mm = Vec::new();
    for line in cut_lines(&folder, "in.json") {
        match line {
            EntityType::Circle(rim) => {
                assert!((rim.radius - arc_mm([0.0; 2], [152.0, 0.0])).abs() < 1e-3)
            }
            EntityType::Spline(slot) => {
                let points = &slot.control_points;
                let each =
                    points.iter().flat_map(|a| points.iter().map(|b| (a.x - b.x).hypot(a.y - b.y)));
                diagonals_mm.push(each.fold(0.0, f64::max));
            }
            other => panic!("{other:?}"),
        }
    }
    let right_mm = [arc_mm([50.0, -2.0], [130.0, 2.0]), arc_mm([-40.0, 120.0], [40.0, 124.0])];
    assert_eq!(diagonals_mm.len(), 2);
    for (drawn_mm, right_mm) in diagonals_mm.into_iter().zip(right_mm) {
        assert!((drawn_mm - right_mm).abs() < 0.01, "{drawn_mm} for {right_mm}");
    }
}

#[test]
fn a_tongue_that_is_marked_down_its_meridian_and_square_to_it_is_the_solved_one() {
    let tank: Value = serde_json::from_str(TANK).unwrap();
    let lines = cut_lines(&with(&tank), "in.json");
    let EntityType::Circle(rim) = &lines[0] else { panic!() };
    let on_dome = |x: f64, y: f64| {
        let [down, left] = [x - rim.center.x, y - rim.center.y].map(|mm| mm / 281.0);
        [280.0 * down.sin() * left.cos(), 280.0 * left.sin()]
    };
    let splines = lines.iter().filter_map(|line| match line {
        EntityType::Spline(spline) => Some(&spline.control_points),
        _ => None,
    });
    let marks: Vec<_> = splines.flatten().map(|point| on_dome(point.x, point.y)).collect();
    // The first tongue lies along x.
    let corners: Vec<[f64; 2]> =
        serde_json::from_value(tank["body"]["holes"][0]["points_mm"].clone()).unwrap();
    for [x, y] in corners {
        assert!(marks.iter().any(|mark| (mark[0] - x).hypot(mark[1] - y) < 1e-3), "{x}, {y}");
    }
}

#[test]
fn a_kerf_grows_outlines_shrinks_holes_and_cuts_a_slit_of_its_width_once() {
    let round = json!({ "shape": "circle", "radius_mm": 6, "center_mm": [80, 80] });
    let folder = with(lid(2.0, 105.0, &[tongue(15.0, 85.0), round]));
    folder.report("export in.json --to svg --kerf-mm 0.5 -o out.svg");
    let back = folder.report("import out.svg --thickness-mm 2 --material steel -o back.json");
    let slit_mm2 = 1.5 * (2.0 * 66.0 + 28.0 - 0.5);
    let area_mm2 = 105.5 * 105.5 - slit_mm2 - PI * 5.75 * 5.75;
    assert!((back["area_mm2"].as_f64().unwrap() - area_mm2).abs() < 0.01, "{back}");

    let passes_mm = |flags: &str| {
        let length_mm = |line| match line {
            EntityType::LwPolyline(line) if !line.is_closed() => {
                line.vertices.array_windows().map(|[a, b]| (a.x - b.x).hypot(a.y - b.y)).sum()
            }
            _ => 0.0,
        };
        cut_lines(&folder, flags).into_iter().map(length_mm).sum::<f64>()
    };
    assert!((passes_mm("in.json --kerf-mm 2") - (2.0 * 65.0 + 28.0)).abs() < 0.05);
    folder.save("h.json", H_CUT);
    let arms_mm = 347.0 + 333.0 + 318.0 + 302.0 - 4.0 * 3.0;
    assert!((passes_mm("h.json --kerf-mm 3") - (arms_mm + 125.0)).abs() < 0.2);

    let refused = folder.run("export in.json --to dxf --kerf-mm 2.1 -o wide.dxf");
    assert!(text(&refused.stderr).contains("--kerf-mm: 2.1 is wider than a slit"));
    assert!(refused.status.code() == Some(1) && !folder.path("wide.dxf").exists());
}

#[test]
fn a_tongue_keeps_its_note_when_an_edit_takes_it_past_its_neighbour() {
    let folder = with(lid(2.0, 105.0, &[tongue(15.0, 85.0), tongue(60.0, 78.0)]));
    folder.report("tune in.json --note F4,G4 -o tuned.json");
    let before = cut_list(&folder, "tuned.json");
    let mut edited = opened(&folder, "tuned.json");
    for corner in [2, 3, 6, 7] {
        let y = &mut edited["body"]["holes"][0]["points_mm"][corner][1];
        *y = (y.as_f64().unwrap() - 10.0).into();
    }
    folder.save("edited.json", edited.to_string());
    let off = cut_list(&folder, "edited.json");
    assert!(number(&off[0], "off_1_cents") > 400.0 && number(&off[1], "off_1_cents").abs() < 20.0);

    folder.report("tune edited.json --note F4,G4 -o again.json");
    let after = cut_list(&folder, "again.json");
    // The lower note is back on the longer tongue.
    assert!(number(&after[0], "slit_1_mm") > number(&after[1], "slit_1_mm"));
    for (row, earlier) in after.iter().zip(&before) {
        assert_eq!([&row["key"], &row["tongue"]], [&earlier["key"], &earlier["tongue"]]);

        assert_eq!(row["in_tune"], "yes");
    }
    folder.report("export again.json --to svg -o out.svg");
    assert!(text(&folder.read("out.svg")).contains("Tongue 2, G4: slit"));

    folder.report("tune again.json --note G4,C5 -o crossed.json");
    let crossed = cut_list(&folder, "crossed.json");
    assert!(crossed.iter().map(|row| [&row["key"], &row["tongue"]]).eq([["G4", "2"], ["C5", "1"]]));
}

#[test]
fn each_tongue_of_an_h_cut_and_each_tooth_of_a_comb_takes_one_note() {
    for (design, notes) in [(H_CUT, "C4,D4,E4,G4,A4,C5"), (COMB, "C4,E4,G4,C5")] {
        let mut design: Value = serde_json::from_str(design).unwrap();
        design["body"]["theory"] = "thin".into();
        let folder = with(design);
        folder.report(&format!("tune in.json --note {notes} -o out.json"));
        let list = cut_list(&folder, "out.json");
        assert!(list.iter().map(|row| &row["key"]).eq(notes.split(',')));
        let mut tongues: Vec<_> = list.iter().map(|row| number(row, "tongue") as usize).collect();
        tongues.sort_unstable();
        assert!(
            tongues.into_iter().eq(1..=list.len())
                && list.iter().all(|row| row["in_tune"] == "yes")
        );
    }
}

#[test]
fn a_hole_in_a_lid_is_helmholtzs_port_unless_the_lid_was_tuned_as_sealed() {
    let hole = json!({ "shape": "circle", "radius_mm": 10, "center_mm": [75, 75] });
    let mut design = lid(4.0, 150.0, &[hole]);
    design["resonators"] = json!([{ "type": "cavity", "depth_mm": 100 }]);
    let lowest_hz = |design: &Value| {
        let report = with(design).report("sound in.json --modes 8 --seconds 0.1 -o out.wav");
        report["partials"][0]["hz"].as_f64().unwrap()
    };
    // Rayleigh's end correction outside, Ingard's inside, and the air that moves in the box.
    let area_m2 = PI * 1e-4;
    let inside_m = 0.48 * area_m2.sqrt() * (1.0 - 1.25 * 20.0 / 150.0);
    let plug_m = 0.004 + 0.82 * 0.01 + inside_m + area_m2 / 0.0225 * 0.1 / 3.0;
    let helmholtz_hz = 343.2 / TAU * (area_m2 / (0.0225 * 0.1 * plug_m)).sqrt();
    let open_hz = lowest_hz(&design);
    assert!((open_hz / helmholtz_hz - 1.0).abs() < 0.02, "{open_hz} for {helmholtz_hz}");

    design["contacts"] = json!([{ "note": 90, "strike": { "at": [0.3, 0.4] } }]);
    assert!(lowest_hz(&design) > 1000.0);
}

/// The air in the box is a spring, so the lid and the port together move 1/(1 − f_H²/f²) of what the
/// lid alone does.
#[test]
fn below_its_helmholtz_resonance_an_open_lid_radiates_less() {
    let hole = json!({ "shape": "circle", "radius_mm": 7, "center_mm": [12, 12] });
    let mut design = lid(0.3, 100.0, &[hole]);
    design["resonators"] = json!([{ "type": "cavity", "depth_mm": 25 }]);
    let partials = |design: &Value| {
        let flags = "--modes 8 --at 0.5,0.5 --ears 0,0,9000:0,0,9000 --seconds 0.1";
        with(design).report(&format!("sound in.json {flags} -o out.wav"))["partials"].clone()
    };
    design["material"] =
        json!({ "density_kg_m3": 20000, "young_gpa": 400, "poisson": 0.3, "loss_factor": 0.001 });
    let open = partials(&design);
    design["contacts"] = json!([{ "note": 60, "strike": { "at": [0.5, 0.5] } }]);
    let sealed = partials(&design);
    let figure = |partial: &Value, key: &str| partial[key].as_f64().unwrap();
    let [lid_hz, helmholtz_hz] = [0, 1].map(|rank| figure(&open[rank], "hz"));
    let flow = |partial: &Value| figure(partial, "pa_per_n_s") / figure(partial, "hz");
    let right = 1.0 / ((helmholtz_hz / lid_hz).powi(2) - 1.0);
    let ratio = flow(&open[0]) / flow(&sealed[0]);
    assert!(right < 0.5 && (ratio / right - 1.0).abs() < 0.25, "{ratio} for {right}: {open}");
}

#[test]
fn a_lid_that_is_above_its_helmholtz_resonance_is_retuned_by_the_same_mode() {
    let hole = json!({ "shape": "circle", "radius_mm": 5, "center_mm": [40, 50] });
    let mut design = lid(1.0, 150.0, &[hole]);
    design["resonators"] = json!([{ "type": "cavity", "depth_mm": 60 }]);
    let folder = with(design);
    folder.report("tune in.json --note G4 -o first.json");
    let mut first = opened(&folder, "first.json");
    first["medium"] = "air".into();
    folder.save("first.json", first.to_string());
    folder.report("tune first.json --note A4 -o second.json");
    let side_mm =
        |name: &str| opened(&folder, name)["body"]["outline"]["width_mm"].as_f64().unwrap();
    // A plate's pitch goes as the inverse square of its size.
    assert!(
        (side_mm("first.json") / side_mm("second.json") / 2_f64.powf(1.0 / 12.0) - 1.0).abs()
            < 0.01
    );
}

#[test]
fn a_tuned_slit_has_one_length_in_the_report_and_in_the_cut_list() {
    let folder = with(lid(2.0, 105.0, &[tongue(15.0, 85.0)]));
    let report = folder.report("tune in.json --note C4 --vary roots -o tuned.json");
    let figures = report["figures"].as_array().unwrap();
    let slit = figures.iter().find(|figure| figure["name"].as_str().unwrap().starts_with("slit"));
    let listed_mm = number(&cut_list(&folder, "tuned.json")[0], "slit_1_mm");
    assert!((slit.unwrap()["value"].as_f64().unwrap() - listed_mm).abs() < 0.01, "{report}");
}

//! Random outlines' meshes against their exact area, and impossible ones against their cause.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use eigentone_geometry::{
    Elasticity, Elements, Formulation, Part, PlaneElements, PlaneMesh, PlaneMeshing,
};
use eigentone_model::{Circle, Contour, Document, Path, Polygon, Segment, library};
use eigentone_outline::{Region, triangles_within};
use nalgebra::DVector;
use proptest::prelude::*;
use serde_json::{Value, json};

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_translation_moves_the_whole_mass_and_strains_nothing(
        corners in prop::collection::vec((50.0..100.0_f64, -0.2..0.2_f64), 5..10),
        (hole_mm, thickness_m) in (0.5..20.0_f64, 0.0005..0.005_f64),
    ) {
        let point = |index: usize| {
            let (radius, (sin, cos)) = (corners[index % corners.len()].0, (TAU * index as f64 / corners.len() as f64).sin_cos());
            [radius * cos, radius * sin]
        };
        let segments = (0..corners.len()).map(|index| Segment { bulge: Some(corners[index].1), ..Segment::line(point(index + 1)) });
        let outline = Contour::Path(Path { start_mm: point(0), segments: segments.collect() });
        // Each side adds a triangle from the centre, and a circular segment.
        let sector = |index: usize| {
            let ([ax, ay], [bx, by], angle) = (point(index), point(index + 1), 4.0 * corners[index].1.atan());
            (ax * by - ay * bx) / 2.0 + ((bx - ax).hypot(by - ay) / (angle / 2.0).sin()).powi(2) * (angle - angle.sin()) / 8.0
        };
        let area_m2 = ((0..corners.len()).map(sector).sum::<f64>() - PI * hole_mm * hole_mm) / 1e6;

        let region = Region::new("outline", &outline, &[Contour::Circle(Circle { radius_mm: hole_mm, center_mm: [0.0; 2] })]).unwrap();
        let meshing = PlaneMeshing { largest_m: 0.06, corner_cents: 1.0, edge_layers_m: vec![thickness_m / 3.0], ..Default::default() };
        let elements = PlaneElements::new(Arc::new(meshing.mesh(&region).unwrap()), Formulation::Plate { thickness_m, shears: true }, 4);
        let (steel, mut mass_kg) = (Elasticity::new(&library::find("steel").unwrap()), 0.0);
        for element in 0..elements.count() {
            let [stiffness, mass] = elements.matrices(element, &steel).unwrap();
            let upward = DVector::from_fn(mass.nrows(), |index, _| f64::from(index < 3));
            mass_kg += upward.dot(&(mass * &upward));
            prop_assert!(upward.dot(&(&stiffness * &upward)).abs() < 1e-12 * stiffness.view((0, 0), (3, 3)).amax());
        }
        prop_assert!((mass_kg / (7800.0 * thickness_m * area_m2) - 1.0).abs() < 2e-6);
    }
}

// Archimedes' arbelos: half a disc, less two halves that touch it and each other.
#[test]
fn arcs_may_meet_in_cusps_and_keep_their_area() {
    let arc = |x: f64, bulge: f64| Segment { bulge: Some(bulge), ..Segment::line([x, 0.0]) };
    let segments = vec![arc(100.0, 1.0), arc(60.0, -1.0), arc(0.0, -1.0)];
    let arbelos = Contour::Path(Path { start_mm: [0.0; 2], segments });
    let disc = Contour::Circle(Circle { radius_mm: 70.0, center_mm: [50.0, 0.0] });
    let cases = [(&arbelos, None, 600.0), (&disc, Some(&arbelos), 4300.0)];
    for (outline, hole, area_over_pi) in cases {
        let region = Region::new("outline", outline, hole.cloned().as_slice()).unwrap();
        assert!((region.area_m2() * 1e6 / (PI * area_over_pi) - 1.0).abs() < 2e-5);
        let meshing = PlaneMeshing { largest_m: 0.04, corner_cents: 1.0, ..Default::default() };
        meshing.mesh(&region).unwrap();
    }
}

#[test]
fn a_bar_or_a_block_refuses_a_support_that_it_cannot_take() {
    let bar = json!({ "type": "bar", "length_mm": 200, "width_mm": 30, "thickness_mm": 10 });
    let tunnel = json!({ "axis": "z", "center_mm": [50, 15], "radius_mm": 8 });
    let block = json!({ "type": "solid", "size_mm": [200, 30, 10], "tunnels": [tunnel] });
    let cases = [
        (
            &bar,
            json!({ "type": "clamped", "edge": "outer" }),
            ": a bar's long sides cannot be held",
        ),
        (&bar, json!({ "type": "pinned", "at_mm": [50, 31] }), ".at_mm: is not on the body"),
        (&block, json!({ "type": "clamped", "at_mm": [50, 15] }), ".at_mm: is not on the body"),
        (
            &block,
            json!({ "type": "pinned", "from_mm": [0, 0], "to_mm": [90, 0] }),
            ": from_mm and to_mm must",
        ),
    ];
    for (body, support, cause) in cases {
        let text =
            json!({ "version": 1, "material": "steel", "body": body, "supports": [support] });
        let Ok(Document::Design(design)) = Document::parse(text.to_string().as_bytes()) else {
            panic!()
        };
        let message = Part::all_of(&design).unwrap_err().to_string();
        assert!(message.starts_with(&format!("supports[0]{cause}")), "{message}");
    }
}

#[test]
fn an_impossible_design_is_refused_with_its_field_and_cause() {
    let circle = |x: f64, radius: f64| json!({ "shape": "circle", "radius_mm": radius, "center_mm": [x, 50] });
    let polygon = |points: Value| json!({ "shape": "polygon", "points_mm": points });
    let support = |support: Value| ("/supports", json!([support]));
    let cases = [
        (
            ("/body/outline", polygon(json!([[0, 0], [100, 100], [100, 0], [0, 100]]))),
            "body.outline: crosses or touches itself at (50, 50) mm",
        ),
        (
            ("/body/outline", polygon(json!([[0, 0], [50, 0], [100, 0]]))),
            "body.outline: has no area",
        ),
        (
            ("/body/outline", polygon(json!([[25, 5], [0, 0], [25, 5], [0, 5]]))),
            "body.outline: crosses or touches itself at (25, 5) mm",
        ),
        (("/body/outline", polygon(json!([]))), "body.outline: has no area"),
        (
            ("/body/outline", polygon(json!([[0, 0], [9, 0], [9, 9], [9, 5], [0, 9]]))),
            "body.outline: crosses or touches itself",
        ),
        (("/body/holes", json!([circle(400.0, 10.0)])), "body.holes[0]: lies outside the outline"),
        (
            ("/body/holes", json!([circle(195.0, 10.0)])),
            "body.holes[0]: crosses or touches outline at (200, ",
        ),
        (
            ("/body/holes", json!([circle(50.0, 10.0), circle(60.0, 10.0)])),
            "body.holes[1]: crosses or touches holes[0] at (55, ",
        ),
        (
            ("/body/holes", json!([circle(50.0, 5.0), circle(50.0, 10.0)])),
            "body.holes[0]: lies inside holes[1]",
        ),
        (("/body/holes", json!([circle(50.0, -5.0)])), "body.holes[0].radius_mm: -5"),
        (("/body/tension_n_m", json!(5)), "body.tension_n_m: belongs to a membrane"),
        (("/body/thickness_mm", json!(0.01)), "body.thickness_mm: the outline is 224 mm across"),
        (support(json!({ "type": "pinned", "hole": 0 })), "supports[0].hole: there is no hole 0"),
        (
            support(json!({ "type": "pinned", "from_mm": [50, 0], "to_mm": [50, 100] })),
            "supports[0]: no stretch",
        ),
        (
            support(json!({ "type": "pinned", "at_mm": [300, 0] })),
            "supports[0].at_mm: is not on the body",
        ),
        (
            support(json!({ "type": "clamped", "at_mm": [100, 50], "radius_mm": 120 })),
            "supports[0].at_mm: its patch holds the whole body",
        ),
        (support(json!({ "type": "clamped", "edge": "outer", "part": 1 })), "supports[0].part"),
        (
            (
                "/body",
                json!({ "type": "shell", "thickness_mm": 1, "outline": circle(0.0, 95.0), "dome": { "radius_mm": 90 } }),
            ),
            "body.dome.radius_mm: must be at least 100",
        ),
        (
            ("/body", json!({ "type": "revolved", "profile": circle(5.0, 10.0) })),
            "body.profile: crosses the axis",
        ),
    ];
    for ((pointer, value), cause) in cases {
        let body = json!({ "type": "plate", "thickness_mm": 2, "outline": { "shape": "rectangle", "width_mm": 200, "height_mm": 100 } });
        let mut design = json!({ "version": 1, "material": "steel", "body": body });
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        design.pointer_mut(parent).unwrap()[key] = value;
        let fault =
            Document::parse(design.to_string().as_bytes()).and_then(|document| match document {
                Document::Design(design) => Part::all_of(&design),
                _ => panic!(),
            });
        let message = fault.unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

fn meshed_mm2(mesh: PlaneMesh, order: usize) -> f64 {
    let elements =
        PlaneElements::new(Arc::new(mesh), Formulation::PlaneStress { thickness_m: 1.0 }, order);
    let steel = Elasticity::new(&library::find("steel").unwrap());
    let roots = (0..elements.count()).flat_map(|cell| elements.samples(cell, &steel).weights);
    roots.map(|root| 1e6 * root * root).sum()
}

#[test]
fn a_saw_blade_of_thousands_of_corners_is_meshed_and_drawn_with_its_area() {
    let corner = |step: u32| {
        let radius_mm = 100.0 + 0.1 * f64::from(step % 2);
        let angle = TAU * f64::from(step) / 5200.0;
        [radius_mm * angle.cos(), radius_mm * angle.sin()]
    };
    let points_mm: Vec<_> = (0..5200).map(corner).collect();
    let area_mm2 = 2600.0 * 100.0 * 100.1 * (TAU / 5200.0).sin();
    let drawn = triangles_within(&[points_mm.iter().map(|&point| point.into()).collect()]);
    let drawn_mm2: f64 = drawn.iter().map(|[a, b, c]| (b - a).perp(&(c - a)) / 2.0).sum();
    assert!((drawn_mm2 / area_mm2 - 1.0).abs() < 1e-9, "{drawn_mm2}");

    let region = Region::new("outline", &Contour::Polygon(Polygon { points_mm }), &[]).unwrap();
    let meshing = PlaneMeshing { largest_m: 0.06, corner_cents: 100.0, ..Default::default() };
    assert!((meshed_mm2(meshing.mesh(&region).unwrap(), 2) / area_mm2 - 1.0).abs() < 1e-6);
}

/// Delaunay refinement has been known to run for ever at some angles alone.
#[test]
fn a_fretted_star_is_meshed_at_every_five_degrees() {
    for degrees in (0..360).step_by(5) {
        let at = |radius_mm: f64, turns: f64| {
            let (sin, cos) = (TAU * (turns + f64::from(degrees) / 360.0)).sin_cos();
            [radius_mm * cos, radius_mm * sin]
        };
        let corner = |step: u32| at([100.0, 40.0][step as usize % 2], f64::from(step) / 24.0);
        let star = Contour::Polygon(Polygon { points_mm: (0..24).map(corner).collect() });
        let hole =
            |step: u32| Circle { radius_mm: 6.0, center_mm: at(45.0, f64::from(step) / 12.0) };
        let holes: Vec<_> = (0..12).map(hole).map(Contour::Circle).collect();
        let area_mm2 = 12.0 * (100.0 * 40.0 * (TAU / 24.0).sin() - PI * 36.0);

        let meshing = PlaneMeshing { largest_m: 0.03, corner_cents: 1.0, ..Default::default() };
        let mesh = meshing.mesh(&Region::new("outline", &star, &holes).unwrap()).unwrap();
        assert!((meshed_mm2(mesh, 4) / area_mm2 - 1.0).abs() < 1e-5, "{degrees}°");
    }
}

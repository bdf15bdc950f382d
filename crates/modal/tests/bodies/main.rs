//! Supports, masses, grain, parts and mode shapes, against closed forms and exact laws.

mod again;
mod attachments;
mod elasticity;
mod many;
mod meshes;
mod names;

use std::f64::consts::{PI, TAU};
use std::sync::atomic::AtomicBool;

use eigentone_geometry::Part;
use eigentone_modal::{Kind, Request, Solved};
use eigentone_model::{Design, Document, cents};
use nalgebra::Vector3;
use proptest::prelude::*;
use serde_json::{Value, json};

/// The library's steel.
const DENSITY: f64 = 7800.0;
const YOUNG: f64 = 210e9;

/// `extra` holds any of the design's other keys.
fn design(body: Value, extra: Value) -> (Design, Vec<Part>) {
    let mut text = json!({ "version": 1, "material": "steel", "body": body });
    text.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    let Document::Design(design) = Document::parse(text.to_string().as_bytes()).unwrap() else {
        panic!()
    };
    let parts = Part::validated(&design).unwrap();
    (*design, parts)
}

fn solve(body: Value, extra: Value, count: usize, tolerance: f64) -> Solved {
    let (design, parts) = design(body, extra);
    let request = Request::lowest(count, tolerance);
    let solved = Solved::new(&design, &parts, &request, &AtomicBool::new(false)).unwrap();
    assert!(
        solved.modes().len() == count
            && solved.modes().iter().all(|mode| mode.error_cents <= tolerance),
        "{:?}",
        solved.modes()
    );
    solved
}

fn assert_near(hz: f64, exact_hz: f64, tolerance: f64) {
    assert!(cents(hz, exact_hz).abs() < tolerance, "{hz} Hz, not {exact_hz}");
}

/// Whether the second rings at `ratio` times the first, within their error bars.
fn agree(a: &Solved, b: &Solved, ratio: f64) -> bool {
    a.modes()
        .iter()
        .zip(b.modes())
        .all(|(a, b)| cents(a.hz * ratio, b.hz).abs() <= a.error_cents + b.error_cents)
}

fn rectangle(width_mm: f64, height_mm: f64) -> Value {
    json!({ "shape": "rectangle", "width_mm": width_mm, "height_mm": height_mm })
}

fn circle(radius_mm: f64) -> Value {
    json!({ "shape": "circle", "radius_mm": radius_mm })
}

fn polygon(points_mm: impl Iterator<Item = [f64; 2]>) -> Value {
    json!({ "shape": "polygon", "points_mm": points_mm.collect::<Vec<_>>() })
}

fn thin_plate(outline: Value) -> Value {
    json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "outline": outline })
}

fn pinned() -> Value {
    json!({ "supports": [{ "type": "pinned", "edge": "outer" }] })
}

/// The frequency of a 2 mm steel plate at a wavenumber.
fn plate_hz(wavenumber: f64) -> f64 {
    wavenumber.powi(2) * 0.002 * (YOUNG / (12.0 * (1.0 - 0.31 * 0.31) * DENSITY)).sqrt() / TAU
}

#[test]
fn a_pinned_rectangle_has_naviers_mass_normalised_shape() {
    let solved = solve(thin_plate(rectangle(300.0, 200.0)), pinned(), 1, 0.05);
    let exact = 2.0 / (DENSITY * 0.002 * 0.06).sqrt() * (PI / 3.0).sin() * (PI / 4.0).sin();
    assert!(
        (solved.displacements(0, &[Vector3::new(0.1, 0.05, 0.0)])[0][0].z.abs() / exact - 1.0)
            .abs()
            < 1e-3
    );
}

// A pinned thin polygon rings at the squares of a membrane's wavenumbers. The hexagon's first is
// √7.15534 over its side, and its obtuse corners are singular.
#[test]
fn a_pinned_hexagon_is_its_membrane_squared() {
    let hexagon = polygon(
        (0..6)
            .map(|corner| (f64::from(corner) * PI / 3.0).sin_cos())
            .map(|(y, x)| [100.0 * x, 100.0 * y]),
    );
    assert_near(
        solve(thin_plate(hexagon), pinned(), 1, 0.5).modes()[0].hz,
        plate_hz(7.155_34_f64.sqrt() / 0.1),
        0.5,
    );
}

// With ν = 0.3, λ² is 4.9351. Refined as a polygon, it would tend to 5.783.
#[test]
fn a_pinned_disc_escapes_babuskas_paradox_even_when_drawn_as_points() {
    let material =
        json!({ "density_kg_m3": DENSITY, "young_gpa": 210, "poisson": 0.3, "loss_factor": 0.001 });
    let exact_hz = plate_hz(4.935_15_f64.sqrt() / 0.1) * ((1.0 - 0.31 * 0.31) / 0.91_f64).sqrt();
    let drawn = polygon(
        (0..4000)
            .map(|step| (f64::from(step) * TAU / 4000.0).sin_cos())
            .map(|(y, x)| [100.0 * x, 100.0 * y]),
    );
    for outline in [circle(100.0), drawn] {
        let held = json!({ "material": material, "supports": pinned()["supports"] });
        assert_near(solve(thin_plate(outline), held, 1, 0.2).modes()[0].hz, exact_hz, 0.25);
    }
}

// Pinned all round, a block carries the Lamb waves whose half waves fit its plan.
#[test]
fn a_pinned_block_solves_the_rayleigh_lamb_equation() {
    let shear = YOUNG / 2.62;
    let half_m = 0.01;
    let speeds = [shear * 1.38 / 0.38, shear].map(|modulus| (modulus / DENSITY).sqrt());
    let k = PI * 0.12_f64.recip().hypot(0.08_f64.recip());
    let residual = |hz: f64| {
        let [p, q] = speeds.map(|speed| (k * k - (TAU * hz / speed).powi(2)).sqrt());
        (k * k + q * q).powi(2) * (p * half_m).tanh() - 4.0 * k * k * p * q * (q * half_m).tanh()
    };
    let bending_hz = (0..50).fold([1e3, 2e4], |[low, high], _| {
        let middle = f64::midpoint(low, high);
        if residual(middle) * residual(low) > 0.0 { [middle, high] } else { [low, middle] }
    });
    let solved = solve(json!({ "type": "solid", "size_mm": [120, 80, 20] }), pinned(), 2, 0.05);
    assert_near(solved.modes()[0].hz, bending_hz[0], 0.05);
    // The next shears it in its own plane.
    assert_near(solved.modes()[1].hz, speeds[1] / 0.24, 0.05);
}

// A tunnel a hair off centre has no mirrors, so the whole block is solved.
#[test]
fn a_mirrored_block_moves_as_the_whole_one_does() {
    let block = |off_mm: f64| {
        let tunnel =
            json!({ "axis": "z", "center_mm": [45.0 + off_mm, 20.0 + off_mm], "radius_mm": 12 });
        solve(
            json!({ "type": "solid", "size_mm": [90, 40, 16], "tunnels": [tunnel] }),
            json!({}),
            4,
            5.0,
        )
    };
    let (mirrored, whole) = (block(0.0), block(0.01));
    assert!(agree(&mirrored, &whole, 1.0) && mirrored.unknowns() != whole.unknowns());
    let points_m =
        [[0.08, 0.035, 0.016], [0.01, 0.03, 0.002], [0.07, 0.005, 0.0]].map(Vector3::from);
    let [a, b] = [mirrored, whole].map(|solved| solved.displacements(0, &points_m));
    for mode in 0..4 {
        let sign = a[0][mode].dot(&b[0][mode]).signum();
        assert!(
            (0..3).all(|at| (a[at][mode] - b[at][mode] * sign).norm() < 0.02 * b[0][mode].norm())
        );
    }
}

// The cells at the tip are so stiff that rounding, which differs with the scale, is the largest error.
#[test]
fn rounding_at_a_needle_stays_within_the_error_bar() {
    let needle = |scale: f64| {
        let corners = [[0.0, 0.0], [300.0, -2.6], [300.0, 2.6]];
        let mut plate =
            thin_plate(polygon(corners.into_iter().map(|point| point.map(|mm| mm * scale))));
        plate["thickness_mm"] = json!(2.0 * scale);
        solve(plate, json!({}), 12, 1.0)
    };
    let first = needle(1.0);
    assert!([0.37, 2.9].into_iter().all(|scale| agree(&first, &needle(scale), scale.recip())));
}

#[test]
fn turning_the_grain_is_turning_the_plate_and_sets_each_modes_loss() {
    let wood = json!({ "density_kg_m3": 450, "young_gpa": [12, 1, 0.6], "shear_gpa": [0.8, 0.7, 0.1], "poisson": [0, 0, 0], "loss_factor": [0.006, 0.02, 0.012] });
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    let corners = [[0.0, 0.0], [400.0, 0.0], [400.0, 150.0], [0.0, 150.0]];
    let plate = |outline| json!({ "type": "plate", "thickness_mm": 4, "outline": outline });
    let straight = solve(plate(rectangle(400.0, 150.0)), json!({ "material": wood }), 5, 1.0);
    let turned = polygon(corners.into_iter().map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]));
    let turned = solve(plate(turned), json!({ "material": wood, "grain_deg": 30 }), 5, 1.0);
    assert!(agree(&straight, &turned, 1.0));
    // Twist, bending along the grain and, last, bending across it.
    for (index, loss_factor) in [(0, 0.012), (1, 0.006), (3, 0.02)] {
        let mode = turned.modes()[index];
        assert!(
            (1000_f64.ln() / (PI * mode.t60_s * mode.hz) / loss_factor - 1.0).abs() < 0.05,
            "{mode:?}"
        );
    }
}

#[test]
fn parts_ring_apart_and_equal_frequencies_are_all_found() {
    let part = |thickness_mm: f64| json!({ "outline": circle(50.0), "thickness_mm": thickness_mm });
    let solved = solve(
        json!({ "type": "plate", "theory": "thin", "parts": [part(1.0), part(1.25), part(1.0)] }),
        json!({}),
        6,
        0.2,
    );
    let mut parts: Vec<_> = solved.modes().iter().map(|mode| mode.part).collect();
    parts[..4].sort_unstable();
    assert_eq!(parts, [0, 0, 2, 2, 1, 1]);
    assert_near(solved.modes()[3].hz, solved.modes()[0].hz, 0.2);
    assert_near(solved.modes()[4].hz, 1.25 * solved.modes()[0].hz, 0.2);
    assert_eq!(solved.displacements(0, &[Vector3::new(0.04, 0.01, 0.0)])[0][4], Vector3::zeros());
}

// Lamb's lowest mode twists the sphere, at kR = 2.501133, and comes five times.
#[test]
fn a_sphere_has_lambs_mode_in_three_harmonics() {
    let profile = json!({ "shape": "path", "start_mm": [0, -50], "segments": [{ "to_mm": [0, 50], "bulge": 1 }] });
    let solved = solve(json!({ "type": "revolved", "profile": profile }), json!({}), 5, 0.1);
    for mode in solved.modes() {
        assert_near(mode.hz, 2.501_133 / 0.05 * (YOUNG / 2.62 / DENSITY).sqrt() / TAU, 0.1);
    }
    let count =
        |waves| solved.modes().iter().filter(|mode| mode.kind == Kind::Harmonic(waves)).count();
    assert_eq!([0, 1, 2].map(count), [1, 2, 2]);
}

// A thin ring's first pair moves radially by √(2/m · 4/5), and they lie a quarter wave apart.
#[test]
fn a_rings_pair_is_mass_normalised() {
    let profile =
        json!({ "shape": "rectangle", "width_mm": 1, "height_mm": 4, "origin_mm": [99.5, 0] });
    let solved = solve(json!({ "type": "revolved", "profile": profile }), json!({}), 2, 1.0);
    let exact = (1.6 / (DENSITY * TAU * 0.1 * 4e-6)).sqrt();
    let way = Vector3::new(0.6, 0.8, 0.0);
    let motions = &solved.displacements(0, &[way * 0.1 + Vector3::z() * 0.002])[0];
    assert!((motions[0].dot(&way).hypot(motions[1].dot(&way)) / exact - 1.0).abs() < 0.002);
}

#[test]
fn a_block_rings_the_same_whichever_way_its_tunnels_run() {
    let tunnel = |axis: &str, center_mm: [f64; 2]| json!({ "axis": axis, "center_mm": center_mm, "radius_mm": 12 });
    let block = |size_mm: [f64; 3], tunnels: [Value; 2]| {
        solve(
            json!({ "type": "solid", "size_mm": size_mm, "tunnels": tunnels }),
            json!({}),
            2,
            10.0,
        )
    };
    let lying = block([70.0, 44.0, 40.0], [tunnel("y", [30.0, 20.0]), tunnel("z", [40.0, 22.0])]);
    assert!(agree(
        &lying,
        &block([40.0, 70.0, 44.0], [tunnel("z", [20.0, 30.0]), tunnel("x", [40.0, 22.0])]),
        1.0
    ));
}

#[test]
fn hard_but_real_shapes_solve() {
    let plate = |outline: Value, hole: Value| json!({ "type": "plate", "thickness_mm": 2, "outline": outline, "holes": [hole] });
    let slit =
        json!({ "shape": "rectangle", "width_mm": 120, "height_mm": 0.5, "origin_mm": [40, 50] });
    solve(plate(rectangle(200.0, 100.0), slit), json!({}), 4, 1.0);
    solve(
        plate(circle(100.0), json!({ "shape": "circle", "radius_mm": 20, "center_mm": [79, 0] })),
        json!({}),
        4,
        1.0,
    );
    // So narrow a strip is a beam.
    let strip = solve(
        json!({ "type": "plate", "thickness_mm": 2, "outline": rectangle(1000.0, 20.0) }),
        json!({}),
        1,
        1.0,
    );
    assert_near(strip.modes()[0].hz, 22.3733 * 0.002 * (YOUNG / 12.0 / DENSITY).sqrt() / TAU, 1.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    // Were a rigid mode miscounted, the lowest would be near zero, and would follow no law.
    #[test]
    fn pitch_scales_with_size_and_ignores_rotation_and_place(
        radii_mm in prop::collection::vec(45.0..100.0_f64, 5..9),
        (scale, turn, body) in (0.1..10.0_f64, 0.0..TAU, 0..5_usize),
    ) {
        let solved = |scale: f64, turn: f64| {
            let corner = |(index, radius): (usize, &f64)| {
                let (sin, cos) = (turn + TAU * index as f64 / radii_mm.len() as f64).sin_cos();
                [scale * radius * cos + 900.0 * turn, scale * radius * sin]
            };
            let mut sheet = [
                json!({ "type": "plate", "theory": "thin" }),
                json!({ "type": "plate" }),
                json!({ "type": "planar" }),
                json!({ "type": "membrane", "tension_n_m": 900.0 * scale }),
                json!({ "type": "shell", "dome": { "radius_mm": 400.0 * scale } }),
            ][body].clone();
            (sheet["outline"], sheet["thickness_mm"]) = (polygon(radii_mm.iter().enumerate().map(corner)), json!(5.0 * scale));
            sheet["holes"] = json!([{ "shape": "circle", "radius_mm": 15.0 * scale, "center_mm": [900.0 * turn, 0] }]);
            solve(sheet, json!({}), 4, 2.0)
        };
        prop_assert!(agree(&solved(1.0, 0.0), &solved(scale, turn), scale.recip()));
    }
}

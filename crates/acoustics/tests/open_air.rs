//! Boundary elements against closed forms, each within 0.5 dB.

use std::f64::consts::{PI, TAU};
use std::sync::atomic::AtomicBool;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, Field, OpenAir, SOUND_SPEED_M_S};
use eigentone_geometry::{Facet, Hull, Part};
use eigentone_model::Document;
use eigentone_outline::Point;
use nalgebra::Vector3;
use num_complex::Complex64;

const RADIUS_M: f64 = 0.1;

fn hull(body: &str) -> Hull {
    let text = format!(r#"{{"version": 1, "material": "steel", "body": {body}}}"#);
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!("{text}") };
    Part::all_of(&design).unwrap()[0].shape.hull(0.01)
}

fn sphere() -> Hull {
    hull(
        r#"{"type": "revolved", "profile": {"shape": "path", "start_mm": [0, -100],
        "segments": [{"to_mm": [0, 100], "bulge": 1}]}}"#,
    )
}

/// The solve, and the power over that of a plane wave from the same motion of each facet.
fn solved(hull: Hull, ka: f64, outward: impl Fn(&Facet) -> f64) -> (OpenAir, Field, f64) {
    let mut air = OpenAir::new(hull);
    let motions: Vec<_> = air.facets().iter().map(|facet| vec![outward(facet)]).collect();
    let hz = ka * SOUND_SPEED_M_S / (TAU * RADIUS_M);
    air.fields = air.solve(&[hz], &motions, &AtomicBool::new(false)).unwrap();
    let squares: f64 =
        air.facets().iter().map(|facet| facet.area_m2 * outward(facet).powi(2)).sum();
    let field = air.fields[0].clone();
    let efficiency = 2.0 * field.decay * (1.0 + field.added_mass.max(0.0))
        / (AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * squares);
    (air, field, efficiency)
}

fn assert_power(found: f64, exact: f64, what: &str) {
    let db = 10.0 * (found / exact).log10();
    println!("{what}: {db:+.2} dB");
    assert!(db.abs() < 0.5, "{what}: {db:.2} dB");
}

#[test]
fn a_sphere_pulses_and_swings_as_it_should_even_where_its_inside_resonates() {
    for ka in [0.05, 1.0, PI, 4.493, 7.0] {
        let (air, _, efficiency) = solved(sphere(), ka, |_| 1.0);
        assert_power(efficiency, ka * ka / (1.0 + ka * ka), &format!("pulsing at {ka}"));
        for range_m in [0.11, 3.0] {
            let exact = RADIUS_M.powi(2) / range_m
                * Complex64::cis(ka * (1.0 - range_m / RADIUS_M))
                / Complex64::new(1.0, ka);
            let found = air.potentials(Vector3::new(0.48, 0.6, 0.64) * range_m)[0];
            assert!((found / exact - 1.0).norm() < 0.03, "{found} at {ka}, not {exact}");
        }
        for way in [Vector3::z(), Vector3::new(0.6, 0.8, 0.0)] {
            let (_, field, efficiency) = solved(sphere(), ka, |facet| facet.normal.dot(&way));
            assert_power(efficiency, ka.powi(4) / (4.0 + ka.powi(4)), &format!("swinging at {ka}"));
            let displaced_kg = AIR_DENSITY_KG_M3 * 4.0 / 3.0 * PI * RADIUS_M.powi(3);
            let exact = displaced_kg * (2.0 + ka * ka) / (4.0 + ka.powi(4));
            assert!((field.added_mass - exact).abs() < 0.005 * displaced_kg, "{ka}");
        }
    }
}

#[test]
fn a_free_disc_is_rayleighs_dipole_however_it_is_drawn() {
    let profile = |mm: f64| {
        format!(
            r#"{{"type": "revolved", "profile": {{"shape": "rectangle", "width_mm": 100, "height_mm": {mm}}}}}"#
        )
    };
    let plate =
        r#"{"type": "plate", "thickness_mm": 1, "outline": {"shape": "circle", "radius_mm": 100}}"#;
    for (body, name) in [(plate.into(), "plate"), (profile(0.2), "thin profile")] {
        let hull = hull(&body);
        let ka = 0.05_f64;
        assert!(hull.is_thin, "{name}");
        let (_, field, _) = solved(hull, ka, |facet| facet.normal.z);
        let exact = AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * PI * RADIUS_M.powi(2) * 8.0 * ka.powi(4)
            / (27.0 * PI * PI);
        assert_power(field.decay * (1.0 + field.added_mass), exact, name);
        assert!(
            (field.added_mass / (8.0 / 3.0 * AIR_DENSITY_KG_M3 * RADIUS_M.powi(3)) - 1.0).abs()
                < 0.03,
            "{name}"
        );
    }
}

#[test]
fn a_piston_in_a_broad_baffle_has_rayleighs_resistance() {
    // Both faces move outward, so the plane between them is the baffle.
    let radii_m = (0..=20).map(|step| 0.005 * f64::from(step)).chain([0.11, 0.12]);
    let face: Vec<_> = radii_m.map(|radius_m| Point::new(radius_m, -1e-4)).collect();
    let profile: Vec<_> = face
        .iter()
        .copied()
        .chain(face.iter().rev().map(|point| Point::new(point.x, 1e-4)))
        .collect();
    // 1 − J₁(2ka)/ka.
    for (ka, exact) in [(0.5, 0.119_90), (1.0, 0.423_28), (2.5, 1.131_03)] {
        let is_piston = |facet: &Facet| f64::from(facet.centre_m.xy().norm() < RADIUS_M);
        assert_power(
            solved(Hull::of_profile(&profile, 64), ka, is_piston).2,
            exact,
            &format!("piston at {ka}"),
        );
    }
}

#[test]
fn a_long_rod_and_a_long_strip_carry_their_cylinders_of_air() {
    let beam =
        |section: &str| format!(r#"{{"type": "beam", "length_mm": 2000, "section": {section}}}"#);
    let tube = beam(r#"{"shape": "tube", "outer_diameter_mm": 20, "wall_mm": 1}"#);
    let strip = beam(r#"{"shape": "rectangle", "width_mm": 20, "thickness_mm": 0.05}"#);
    for body in [tube, strip] {
        let (_, field, _) = solved(hull(&body), 0.01, |facet| facet.normal.z);
        // A dipole's power goes as the square of that mass.
        assert_power(
            (field.added_mass / (AIR_DENSITY_KG_M3 * PI * 1e-4 * 2.0)).powi(2),
            1.0,
            &body,
        );
    }
}

#[test]
fn a_formed_sheets_coarse_hull_carries_the_air_of_an_exact_one() {
    let formed = |mm: f64, form: &str| {
        hull(&format!(
            r#"{{"type": "formed", "thickness_mm": {mm}, "outline": {{"shape": "circle", "radius_mm": 100}}, "form": {{{form}}}}}"#
        ))
    };
    let profile = |points: Vec<[f64; 2]>| {
        hull(&format!(
            r#"{{"type": "revolved", "profile": {{"shape": "polygon", "points_mm": {points:?}}}}}"#
        ))
    };
    let dome = |offset_mm: f64| {
        (0..=40).map(move |step| {
            [2.5 * f64::from(step), 40.0 * (1.0 - (f64::from(step) / 40.0).powi(2)) + offset_mm]
        })
    };
    let cases = [
        (
            "disc",
            formed(0.5, ""),
            profile(vec![[0.0, 0.0], [100.0, 0.0], [100.0, 0.2], [0.0, 0.2]]),
        ),
        (
            "dome",
            formed(0.5, r#""profile_mm": [[0, 40], [100, 0]]"#),
            profile(dome(0.0).chain(dome(0.2).rev()).collect()),
        ),
        (
            "cup",
            formed(0.5, r#""wall_mm": 60"#),
            profile(vec![
                [0.0, 0.0],
                [100.9, 0.0],
                [100.9, -60.0],
                [101.1, -60.0],
                [101.1, 0.2],
                [0.0, 0.2],
            ]),
        ),
        (
            "thick disc",
            formed(4.0, ""),
            profile(vec![[0.0, 0.0], [100.0, 0.0], [100.0, 4.0], [0.0, 4.0]]),
        ),
        (
            "thicker disc",
            formed(6.0, ""),
            profile(vec![[0.0, 0.0], [100.0, 0.0], [100.0, 6.0], [0.0, 6.0]]),
        ),
        (
            "slab",
            formed(12.0, ""),
            profile(vec![[0.0, 0.0], [100.0, 0.0], [100.0, 12.0], [0.0, 12.0]]),
        ),
    ];
    for (name, coarse, exact) in cases {
        let motions: [fn(&Facet) -> f64; 3] = [
            |facet| facet.normal.z,
            |facet| facet.normal.z * (facet.centre_m.x.powi(2) - facet.centre_m.y.powi(2)),
            |facet| facet.normal.z * (facet.centre_m.xy().norm_squared() - 0.005),
        ];
        for motion in motions {
            let [found, right] =
                [&coarse, &exact].map(|hull| solved(hull.clone(), 0.05, motion).1.added_mass);
            assert!((found / right - 1.0).abs() < 0.06, "{name}: {}", found / right);
        }
    }
}

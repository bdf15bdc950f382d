//! Supports and added masses.

use super::*;

#[test]
fn a_beam_follows_its_supports_and_a_mass_at_its_tip() {
    let beam = json!({ "type": "beam", "theory": "thin", "length_mm": 500, "section": { "shape": "rectangle", "width_mm": 20, "thickness_mm": 4 } });
    let at = |grip: &str, at_mm: f64| json!({ "type": grip, "at_mm": at_mm });
    // The roots βL of each case's frequency equation. The last has its own mass again at its tip.
    let cases = [
        (json!({ "supports": [at("pinned", 0.0)] }), 3.926_602),
        (json!({ "supports": [at("pinned", 0.0), at("pinned", 500.0)] }), PI),
        (json!({ "supports": [at("clamped", 250.0)] }), 2.0 * 1.875_104),
        (
            json!({ "supports": [at("clamped", 0.0)], "masses": [{ "mass_g": 312, "at_mm": 500 }] }),
            1.247_917,
        ),
    ];
    for (fixed, root) in cases {
        let exact_hz = (root / 0.5).powi(2) * 0.004 * (YOUNG / 12.0 / DENSITY).sqrt() / TAU;
        assert_near(solve(beam.clone(), fixed, 2, 0.05).modes()[0].hz, exact_hz, 0.05);
    }
}

#[test]
fn a_pin_on_a_node_and_a_light_mass_act_as_perturbation_theory_says() {
    let plate = thin_plate(rectangle(200.0, 80.0));
    let free = json!({});
    let bare = solve(plate.clone(), free, 3, 0.05);
    // The twisting mode is still along both centre lines.
    let held = solve(
        plate.clone(),
        json!({ "supports": [{ "type": "pinned", "at_mm": [100, 40] }] }),
        3,
        0.05,
    );
    assert_near(held.modes()[1].hz, bare.modes()[1].hz, 0.1);

    let weighed =
        solve(plate, json!({ "masses": [{ "mass_g": 0.5, "at_mm": [100, 40] }] }), 1, 0.05);
    let motion = bare.displacements(0, &[Vector3::new(0.1, 0.04, 0.0)])[0][0].z;
    assert_near(
        weighed.modes()[0].hz,
        bare.modes()[0].hz / (1.0 + 0.0005 * motion * motion).sqrt(),
        0.1,
    );
}

#[test]
fn a_clamped_patch_is_a_clamped_hole() {
    let patch = solve(
        thin_plate(circle(80.0)),
        json!({ "supports": [{ "type": "clamped", "at_mm": [0, 0], "radius_mm": 8 }] }),
        4,
        1.0,
    );
    let mut pierced = thin_plate(circle(80.0));
    pierced["holes"] = json!([circle(8.0)]);
    assert!(agree(
        &patch,
        &solve(pierced, json!({ "supports": [{ "type": "clamped", "hole": 0 }] }), 4, 1.0),
        1.0
    ));
}

// A disc on the straight edge of a half disc leaves half an annulus, whose lowest wavenumber k is the
// first root of J₁(ka)·Y₁(kb) − J₁(kb)·Y₁(ka). With b = 5a, ka is 0.847150.
#[test]
fn a_clamped_patch_may_cross_an_edge() {
    let half = json!({ "shape": "path", "start_mm": [100, 0], "segments": [{ "to_mm": [-100, 0], "bulge": 1 }] });
    let membrane =
        json!({ "type": "membrane", "thickness_mm": 0.1, "tension_n_m": 780, "outline": half });
    let supports =
        json!([{ "type": "clamped", "at_mm": [0, 0], "radius_mm": 20 }, pinned()["supports"][0]]);
    let solved = solve(membrane, json!({ "supports": supports }), 1, 0.1);
    assert_near(solved.modes()[0].hz, 0.847_150 / 0.02 * 1000_f64.sqrt() / TAU, 0.1);
}

#[test]
fn a_clamped_patch_may_part_a_plate_or_cover_a_hole() {
    let clamp = json!({ "type": "clamped", "at_mm": [100, 10], "radius_mm": 14 });
    let mut strip = thin_plate(rectangle(200.0, 20.0));
    strip["holes"] = json!([{ "shape": "circle", "radius_mm": 3, "center_mm": [100, 10] }]);
    let both = solve(strip, json!({ "supports": [clamp] }), 2, 1.0);
    let one = solve(thin_plate(rectangle(100.0, 20.0)), json!({ "supports": [clamp] }), 1, 1.0);
    both.modes().iter().for_each(|mode| assert_near(mode.hz, one.modes()[0].hz, 1.0));
}

// So slender a bar is a beam. Pins at the nodes of its first free mode leave that mode alone.
#[test]
fn a_slender_bar_follows_its_pins_as_a_beam_does() {
    let bar = json!({ "type": "bar", "length_mm": 500, "width_mm": 4, "thickness_mm": 2 });
    let pin = |x: f64| json!({ "type": "pinned", "at_mm": [x, 2], "radius_mm": 1 });
    let end = |x: f64| json!({ "type": "pinned", "from_mm": [x, 0], "to_mm": [x, 4] });
    let cases = [
        ([end(0.0), end(500.0)], PI),
        ([pin(0.0), end(500.0)], PI),
        ([pin(112.079), pin(387.921)], 4.730_041),
    ];
    for (supports, root) in cases {
        let exact_hz = (root / 0.5).powi(2) * 0.002 * (YOUNG / 12.0 / DENSITY).sqrt() / TAU;
        let mode = solve(bar.clone(), json!({ "supports": supports }), 1, 0.3).modes()[0];
        assert_near(mode.hz, exact_hz, 0.3);
        assert_eq!(mode.kind, Kind::Vertical);
    }
}

#[test]
fn a_mass_on_a_bar_or_a_block_lowers_it_by_its_share_of_the_energy() {
    let bar = json!({ "type": "bar", "length_mm": 200, "width_mm": 30, "thickness_mm": 10 });
    for (body, at_m) in [
        (bar, [0.19, 0.0, 0.0]),
        (json!({ "type": "solid", "size_mm": [200, 30, 10] }), [0.19, 0.015, 0.01]),
    ] {
        let bare = solve(body.clone(), json!({}), 1, 0.1);
        let weighed = solve(
            body,
            json!({ "masses": [{ "mass_g": 0.5, "at_mm": [190, 15], "radius_mm": 8 }] }),
            1,
            0.1,
        );
        let square = bare.displacements(0, &[at_m.into()])[0][0].norm_squared();
        assert_near(
            weighed.modes()[0].hz,
            bare.modes()[0].hz / (1.0 + 0.0005 * square).sqrt(),
            0.2,
        );
    }
}

#[test]
fn a_mark_beside_an_end_or_a_pin_moves_neither() {
    let beam = json!({ "type": "beam", "length_mm": 250, "theory": "thin",
        "section": { "shape": "rectangle", "width_mm": 10, "thickness_mm": 2 } });
    let wave_m2_s = 0.002 * (YOUNG / DENSITY / 12.0).sqrt();
    let pins = |from_mm: f64, to_mm: f64| {
        [from_mm, to_mm].map(|mm| json!({ "type": "pinned", "at_mm": mm }))
    };
    // βL is 4.73004 when it is free, and π between pins.
    let cases = [
        (json!({ "masses": [{ "mass_g": 0, "at_mm": 249.96 }] }), 4.730_040_7 / 0.25),
        (
            json!({ "masses": [{ "mass_g": 0, "at_mm": 249.96 }], "supports": pins(0.0, 250.0) }),
            PI / 0.25,
        ),
        (json!({ "supports": pins(0.04, 249.96) }), PI / 0.24992),
    ];
    for (extra, wavenumber) in cases {
        let hz = solve(beam.clone(), extra.clone(), 1, 0.01).modes()[0].hz;
        let off = cents(hz, wavenumber * wavenumber * wave_m2_s / TAU);
        assert!(off.abs() < 0.01, "{off} for {extra}");
    }
}

#[test]
fn a_dome_is_as_deep_with_a_hole_and_a_clamp_on_its_rim() {
    let dome = json!({ "type": "shell", "thickness_mm": 1, "dome": { "radius_mm": 125 },
        "outline": { "shape": "circle", "radius_mm": 75 }, "holes": [{ "shape": "circle", "radius_mm": 5 }] });
    let clamp = json!({ "supports": [{ "type": "clamped", "at_mm": [75, 0], "radius_mm": 10 }] });
    let [low, _] = design(dome, clamp).1[0].shape.bounds_m();
    assert!((low.z + 0.0255).abs() < 1e-5, "{low}");
}

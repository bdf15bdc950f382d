//! Plates and beams in 3-D, against exact waves, each other, and the other bodies.

use eigentone_geometry::{Change, Morph, OrientedMaterial};

use super::*;

const POISSON: f64 = 0.31;

fn shear_speed_m_s() -> f64 {
    (YOUNG / (2.0 * (1.0 + POISSON)) / DENSITY).sqrt()
}

/// The frequency of the lowest flexural wave of a wavenumber in a steel plate, by Rayleigh and Lamb.
fn lamb_hz(wavenumber: f64, thickness_m: f64) -> f64 {
    let speeds = (1.0 - 2.0 * POISSON) / (2.0 - 2.0 * POISSON);
    // The square of the wave's speed over that of shear waves lies between these.
    let [mut low, mut high] = [1e-8, 0.9];
    for _ in 0..60 {
        let square: f64 = (low + high) / 2.0;
        let [p, q] = [1.0 - square * speeds, 1.0 - square].map(f64::sqrt);
        let [along, across] = [p, q].map(|fade| (fade * wavenumber * thickness_m / 2.0).tanh());
        let is_above = (2.0 - square).powi(2) * along > 4.0 * p * q * across;
        *(if is_above { &mut high } else { &mut low }) = square;
    }
    low.sqrt() * shear_speed_m_s() * wavenumber / TAU
}

fn flat(length_mm: f64, width_mm: f64, thickness_mm: f64) -> Value {
    let section =
        json!({ "shape": "rectangle", "width_mm": width_mm, "thickness_mm": thickness_mm });
    json!({ "type": "beam", "length_mm": length_mm, "section": section })
}

fn tube(length_mm: f64, outer_diameter_mm: f64, wall_mm: f64) -> Value {
    let section =
        json!({ "shape": "tube", "outer_diameter_mm": outer_diameter_mm, "wall_mm": wall_mm });
    json!({ "type": "beam", "length_mm": length_mm, "section": section })
}

fn plate(outline: Value, thickness_mm: f64) -> Value {
    json!({ "type": "plate", "thickness_mm": thickness_mm, "outline": outline })
}

fn hz_of_kind(solved: &Solved, kind: Kind) -> Vec<f64> {
    solved.modes().iter().filter(|mode| mode.kind == kind).map(|mode| mode.hz).collect()
}

/// The thinnest is solved by the thick plate, which stands in for 3-D.
#[test]
fn a_pinned_plate_rings_as_lamb_waves_do_at_any_thickness() {
    for thickness_mm in [0.3, 4.0, 20.0] {
        let solved = solve(plate(rectangle(200.0, 150.0), thickness_mm), pinned(), 3, 0.5);
        for (mode, [along, across]) in
            solved.modes().iter().zip([[1.0, 1.0], [2.0, 1.0], [1.0, 2.0]])
        {
            let wavenumber = PI * f64::hypot(along / 0.2, across / 0.15);
            assert_near(mode.hz, lamb_hz(wavenumber, thickness_mm / 1e3), mode.error_cents);
        }
    }
}

/// Springs that locked a curved edge would clamp it, and double the pitch.
#[test]
fn a_pinned_disc_turns_on_its_rim() {
    let mut disc = plate(circle(100.0), 4.0);
    let in_3d = solve(disc.clone(), pinned(), 1, 0.1);
    disc["theory"] = json!("thick");
    assert_near(in_3d.modes()[0].hz, solve(disc, pinned(), 1, 0.1).modes()[0].hz, 0.5);
}

#[test]
fn a_rod_twists_and_stretches_at_the_speeds_of_those_waves() {
    let solved = solve(tube(400.0, 20.0, 10.0), json!({}), 8, 0.1);
    assert_near(hz_of_kind(&solved, Kind::Torsion)[0], shear_speed_m_s() / 0.8, 0.1);
    // Rayleigh's term for the inertia of the section's swelling.
    let slowing = 1.0 - (POISSON * PI * 0.01 / 0.4).powi(2) / 4.0;
    assert_near(hz_of_kind(&solved, Kind::Axial)[0], (YOUNG / DENSITY).sqrt() / 0.8 * slowing, 0.1);
}

#[test]
fn a_wooden_block_rings_alike_as_a_beam_a_plate_and_a_bar() {
    let wood = || json!({ "material": "maple" });
    let bar = json!({ "type": "bar", "length_mm": 300, "width_mm": 90, "thickness_mm": 12 });
    let [bar, beam, plate] = [bar, flat(300.0, 90.0, 12.0), plate(rectangle(300.0, 90.0), 12.0)]
        .map(|body| solve(body, wood(), 10, 0.5));
    assert!(agree(&bar, &beam, 1.0) && agree(&bar, &plate, 1.0));
    let lengthwise = bar.modes().iter().filter(|mode| mode.bends_lengthwise).count();
    assert_eq!(hz_of_kind(&beam, Kind::Transverse).len(), lengthwise);
    assert!(!hz_of_kind(&beam, Kind::Cross).is_empty());
}

/// Such a grain changes nothing, but couples the harmonics and lists both modes of each pair.
#[test]
fn a_tube_with_a_grain_that_is_alike_every_way_has_each_pair_twice() {
    let shear_gpa = 210.0 / (2.0 * (1.0 + POISSON));
    let grained = json!({ "density_kg_m3": DENSITY, "young_gpa": [210.001, 210, 210], "loss_factor": 0.001,
        "shear_gpa": [shear_gpa, shear_gpa, shear_gpa], "poisson": [POISSON, POISSON, POISSON] });
    let once = solve(tube(300.0, 50.0, 2.0), json!({}), 4, 0.3);
    let twice = solve(tube(300.0, 50.0, 2.0), json!({ "material": grained }), 8, 0.3);
    for (mode, pair) in once.modes().iter().zip(twice.modes().chunks(2)) {
        pair.iter().for_each(|twin| assert_near(twin.hz, mode.hz, 0.6));
        assert!(pair.iter().any(|twin| twin.kind == mode.kind), "{mode:?} and {pair:?}");
    }
}

/// The beam is so slender that Euler and Bernoulli's closed forms hold.
#[test]
fn a_slender_beam_follows_its_pins_and_a_mass_both_ways() {
    let pins = json!([{ "type": "pinned", "at_mm": 0 }, { "type": "pinned", "at_mm": 1000 }]);
    let masses = json!([{ "mass_g": 0.468, "at_mm": 500 }]);
    let solved =
        solve(flat(1000.0, 3.0, 2.0), json!({ "supports": pins, "masses": masses }), 2, 0.1);
    for (kind, depth_m) in [(Kind::Transverse, 0.002), (Kind::Lateral, 0.003)] {
        // The mass is a hundredth of the beam's, and lies where the square of the motion is twice its mean.
        let exact_hz = PI / 2.0 * depth_m * (YOUNG / 12.0 / DENSITY).sqrt() / 1.02_f64.sqrt();
        assert_near(hz_of_kind(&solved, kind)[0], exact_hz, 0.15);
    }
}

#[test]
fn a_larger_body_is_predicted_to_fall_in_pitch_as_its_size_rises() {
    const GROWTH: f64 = 1e-6;
    let bodies: [fn(f64) -> Value; 3] = [
        |scale| plate(rectangle(100.0 * scale, 20.0 * scale), 8.0 * scale),
        |scale| flat(100.0 * scale, 20.0 * scale, 8.0 * scale),
        |scale| tube(200.0 * scale, 50.0 * scale, 2.0 * scale),
    ];
    for body in bodies {
        let [before, after] = [1.0, 1.0 + GROWTH].map(|scale| design(body(scale), json!({})).0);
        let morph = Morph::new(&before, &after, 0).unwrap();
        let solved = solve(body(1.0), json!({}), 4, 1.0);
        let rises =
            solved.frequency_shifts(&[0, 1, 2, 3], &[Change::Shape(&morph)]).unwrap().unwrap();
        assert!(rises.iter().all(|rise| (rise / GROWTH + 1.0).abs() < 0.01), "{rises}");
    }
}

#[test]
fn the_estimate_of_a_named_theorys_error_covers_its_distance_from_3d() {
    let clamped = |support: Value| json!({ "supports": [support] });
    let cases = [
        (plate(rectangle(180.0, 110.0), 5.0), json!({})),
        (plate(circle(90.0), 3.0), clamped(json!({ "type": "clamped", "edge": "outer" }))),
        (flat(60.0, 6.0, 1.0), clamped(json!({ "type": "clamped", "at_mm": 0 }))),
        (tube(700.0, 30.0, 2.0), json!({})),
    ];
    for ((mut body, extra), theory) in
        cases.iter().flat_map(|case| ["thin", "thick"].map(|name| (case.clone(), name)))
    {
        let in_3d = hz_of_kind(&solve(body.clone(), extra.clone(), 5, 0.3), Kind::Transverse);
        body["theory"] = json!(theory);
        let (named, parts) = design(body.clone(), extra.clone());
        let material = OrientedMaterial::of(&named).elasticity;
        let estimate = parts[0].shape.theory_error(&parts[0].loads, &material).unwrap();
        for (mode, &hz) in solve(body.clone(), extra, 3, 0.3).modes().iter().zip(&in_3d) {
            assert_near(mode.hz, hz, estimate(mode.hz) + 0.6);
        }
    }
}

#[test]
fn a_design_that_an_earlier_release_tuned_keeps_the_thick_theory() {
    let contacts = json!([{ "note": 60, "strike": { "at": [0.5, 0.5] } }]);
    let mut body = tube(300.0, 50.0, 2.0);
    let earlier = solve(body.clone(), json!({ "contacts": contacts }), 3, 1.0);
    let later = solve(body.clone(), json!({ "contacts": contacts, "medium": "air" }), 3, 1.0);
    body["theory"] = json!("thick");
    assert_eq!(earlier.modes(), solve(body, json!({}), 3, 1.0).modes());
    assert_eq!(later.modes()[0].kind, Kind::Oval);
}

/// The tines are a few thicknesses wide, so their edge layers all but meet.
#[test]
fn a_comb_reaches_a_cent_by_either_theory_with_shear() {
    let corners = [
        [0, 0],
        [26, 0],
        [26, 48],
        [18, 48],
        [18, 12],
        [16, 12],
        [16, 64],
        [8, 64],
        [8, 12],
        [0, 12],
    ];
    let clamp = json!({ "supports": [{ "type": "clamped", "from_mm": [0, 0], "to_mm": [26, 0] }] });
    let mut comb = plate(polygon(corners.into_iter().map(|corner| corner.map(f64::from))), 1.2);
    let in_3d = hz_of_kind(&solve(comb.clone(), clamp.clone(), 8, 1.0), Kind::Transverse);
    comb["theory"] = json!("thick");
    // The two differ by the clamp's hold on the thickness.
    for (mode, &hz) in solve(comb, clamp, 6, 1.0).modes().iter().zip(&in_3d) {
        assert_near(mode.hz, hz, 5.0);
    }
}

/// The thick plate, which stands in for the higher modes, is two cents flat at this clamp.
#[test]
fn a_sound_has_the_pitches_of_3d_for_its_lowest_modes() {
    let clamp = json!({ "supports": [{ "type": "clamped", "edge": "outer" }] });
    let (design, parts) = design(plate(circle(100.0), 3.0), clamp.clone());
    let wanted = eigentone_modal::Wanted::Below { hz: 20_000.0, max_count: 150 };
    let request = Request { wanted, loosens_above_hz: 1500.0, ..Request::lowest(150, 3.0) };
    let sound = Solved::new(&design, &parts, &request, &AtomicBool::new(false)).unwrap();
    assert!(sound.modes().len() > 30 && sound.modes().is_sorted_by(|a, b| a.hz <= b.hz));
    for (heard, exact) in
        sound.modes().iter().zip(solve(plate(circle(100.0), 3.0), clamp, 3, 0.5).modes())
    {
        assert_near(heard.hz, exact.hz, 0.7);
    }
}

/// A strip of 3,000 thicknesses, whose bending is all but lost in the rounding of its stretching. It
/// is stiffer than a beam, by the clamp's hold on its width.
#[test]
fn a_long_thin_strip_reaches_its_tolerance() {
    let clamp = json!({ "supports": [{ "type": "clamped", "at_mm": 0 }] });
    let solved = solve(flat(900.0, 6.0, 0.3), clamp, 3, 0.5);
    let beam_hz = 3.516_015 / 0.81 * 0.0003 * (YOUNG / 12.0 / DENSITY).sqrt() / TAU;
    assert!((0.0..1.5).contains(&cents(solved.modes()[0].hz, beam_hz)), "{:?}", solved.modes());
}

#[test]
fn a_sound_that_leaves_its_stand_in_unrefined_still_meets_every_tolerance() {
    let hole = |at: u32| json!({ "shape": "circle", "radius_mm": 4, "center_mm": [15 + 30 * (at % 10), 10 + 20 * (at / 10)] });
    let mut sieve = plate(rectangle(300.0, 200.0), 2.0);
    sieve["holes"] = (0..100).map(hole).collect();
    let (design, parts) = design(sieve, json!({}));
    let solve = |request: Request| {
        let request = Request { only_transverse: true, ..request };
        Solved::new(&design, &parts, &request, &AtomicBool::new(false)).unwrap()
    };
    let wanted = eigentone_modal::Wanted::Below { hz: 20e3, max_count: 150 };
    let request = Request { wanted, loosens_above_hz: 1000.0, ..Request::lowest(150, 3.0) };
    let sound = solve(request);
    // The first solve gives orders 2 to 4.
    assert_eq!(sound.steps()[0].len(), 3);
    assert!(sound.modes().iter().all(|mode| mode.error_cents <= request.cents_at(mode.hz, false)));
    for (heard, exact) in sound.modes().iter().zip(solve(Request::lowest(8, 1.0)).modes()) {
        assert_near(heard.hz, exact.hz, 1.0);
    }
}

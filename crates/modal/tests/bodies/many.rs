//! Hundreds of modes, which take slices of the spectrum, or harmonics if the sheet is round.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use eigentone_modal::Error;
use eigentone_solver::{Job, Progress};

use super::*;

fn assert_covered(solved: &Solved, mut exact_hz: Vec<f64>) {
    exact_hz.sort_by(f64::total_cmp);
    for (mode, exact_hz) in solved.modes().iter().zip(exact_hz) {
        assert_near(mode.hz, exact_hz, mode.error_cents);
    }
}

#[test]
fn a_pinned_square_has_all_of_naviers_modes_however_often_they_repeat() {
    let wavenumber = |at: u32| PI / 0.2 * f64::from(1 + at / 30).hypot(f64::from(1 + at % 30));
    for count in [40, 260] {
        let solved = solve(thin_plate(rectangle(200.0, 200.0)), pinned(), count, 1.0);
        assert_covered(&solved, (0..900).map(|at| plate_hz(wavenumber(at))).collect());
    }
}

#[test]
fn a_thick_pinned_beam_has_both_of_timoshenkos_spectra() {
    let length_m = 0.05;
    let depth_m = 0.0012_f64;
    let section = json!({ "shape": "rectangle", "width_mm": 5, "thickness_mm": 1.2 });
    let pins = [0, 50].map(|mm| json!({ "type": "pinned", "at_mm": mm }));
    let body = json!({ "type": "beam", "theory": "thick", "length_mm": 50, "section": section });
    // (κGk² − ρω²)(EIk² + κG − ρIω²) = (κGk)² for a unit of area, with Cowper's κ.
    let shear = 13.1 / 15.41 * YOUNG / 2.62;
    let inertia = depth_m.powi(2) / 12.0;
    let roots = |waves: u32| {
        let square = (PI * f64::from(waves) / length_m).powi(2);
        let half = (shear / inertia + (YOUNG + shear) * square) / 2.0;
        let upper = half + (half * half - shear * YOUNG * square * square).sqrt();
        [shear * YOUNG * square * square / upper, upper].map(|root| (root / DENSITY).sqrt() / TAU)
    };
    let exact_hz = (0..150).flat_map(roots).skip(1).collect();
    assert_covered(&solve(body, json!({ "supports": pins }), 150, 1.0), exact_hz);
}

#[test]
fn a_round_membrane_rings_at_the_zeros_of_bessels_functions() {
    // Bessel's integral, for which the midpoint rule is exact to rounding.
    let bessel = |n: u32, x: f64| {
        let angles = (0..120).map(|step| PI * (f64::from(step) + 0.5) / 120.0);
        angles.map(|angle| (f64::from(n) * angle - x * angle.sin()).cos()).sum::<f64>()
    };
    let mut exact_hz = Vec::new();
    for (n, x) in (0..48).flat_map(|n| (n.max(1)..48).map(move |x| (n, f64::from(x)))) {
        let mut ends = [x, x + 1.0];
        if bessel(n, ends[0]) * bessel(n, ends[1]) < 0.0 {
            for _ in 0..30 {
                let middle = f64::midpoint(ends[0], ends[1]);
                let end = if bessel(n, x) * bessel(n, middle) < 0.0 {
                    &mut ends[1]
                } else {
                    &mut ends[0]
                };
                *end = middle;
            }
            let hz = ends[0] / 0.15 * (2000.0 / (DENSITY * 1e-4)).sqrt() / TAU;
            exact_hz.extend([hz].repeat(if n == 0 { 1 } else { 2 }));
        }
    }
    let body = json!({ "type": "membrane", "thickness_mm": 0.1, "tension_n_m": 2000, "outline": circle(150.0) });
    assert!(exact_hz.len() > 500);
    assert_covered(&solve(body, pinned(), 500, 1.0), exact_hz);
}

/// A few modes take triangles, which the answer key vouches for, and a hundred take harmonics.
#[test]
fn harmonics_and_triangles_give_a_round_sheet_the_same_pitches_and_shapes() {
    let disc = |radius_mm: f64| json!({ "shape": "circle", "radius_mm": radius_mm, "center_mm": [30, -20] });
    let clamped = json!({ "supports": [{ "type": "clamped", "hole": 0 }] });
    let cases = [
        (json!({ "type": "plate", "theory": "thin" }), json!({})),
        (json!({ "type": "plate", "theory": "thick" }), pinned()),
        (json!({ "type": "plate", "theory": "thick", "holes": [disc(40.0)] }), json!({})),
        (json!({ "type": "planar" }), json!({})),
        (json!({ "type": "shell", "dome": { "radius_mm": 300 } }), json!({})),
        (json!({ "type": "shell", "dome": { "radius_mm": 900 }, "holes": [disc(15.0)] }), clamped),
    ];
    for (mut body, extra) in cases {
        (body["outline"], body["thickness_mm"]) = (disc(120.0), json!(4));
        let [few, many] = [10, 100].map(|count| solve(body.clone(), extra.clone(), count, 1.0));
        assert!(agree(&few, &many, 1.0), "{body}");

        // Twins may be turned any way, so the sum over those of one pitch is compared.
        let point_m = Vector3::new(0.09, 0.04, 0.0);
        let squares = |solved: &Solved, hz: f64| -> Vector3<f64> {
            let each = solved.modes().iter().zip(solved.displacements(0, &[point_m]).remove(0));
            each.filter(|pair| cents(pair.0.hz, hz).abs() < 2.0)
                .map(|pair| pair.1.map(|part| part * part))
                .sum()
        };
        for mode in &few.modes()[..6] {
            let [coarse, fine] = [&few, &many].map(|solved| squares(solved, mode.hz));
            assert!((coarse - fine).norm() < 0.01 * fine.norm(), "{body}: {coarse} and {fine}");
        }
    }
}

#[test]
fn a_solve_tells_how_far_it_is_and_stops_wherever_it_is_cancelled() {
    let (design, parts) = design(thin_plate(rectangle(300.0, 200.0)), json!({}));
    for stop_at in [0.1, 0.5, 0.85, 0.95, 2.0] {
        let cancel = AtomicBool::new(false);
        let told = Mutex::new(Vec::new());
        let tell = |progress: Progress| {
            let share = progress.fraction.unwrap();
            cancel.fetch_or(share >= stop_at, Relaxed);
            told.lock().unwrap().push(share);
        };
        let job = Job { progress: Some(&tell), ..(&cancel).into() };
        let outcome = Solved::new(&design, &parts, &Request::lowest(30, 1.0), job);
        let told = told.into_inner().unwrap();
        assert_eq!(
            outcome.err().map(|error| error.is_cancelled()),
            (stop_at < 1.0).then_some(true)
        );
        assert!(told.iter().all(|share| (0.0..=1.0).contains(share)));
        assert!(stop_at < 1.0 || (told.len() > 50 && told.last() == Some(&1.0)));
    }
}

#[test]
fn modes_that_would_not_fit_in_memory_are_refused_before_any_work() {
    let body = json!({ "type": "solid", "size_mm": [200, 150, 100] });
    let (design, parts) = design(body, json!({}));
    let tell = |_| panic!("it has begun to assemble");
    let go_on = AtomicBool::new(false);
    let job = Job { progress: Some(&tell), ..(&go_on).into() };
    let error = Solved::new(&design, &parts, &Request::lowest(3000, 0.01), job).err();
    assert!(matches!(error, Some(Error::TooLarge(_) | Error::TooManyModes(_))), "{error:?}");
}

#[test]
fn an_upper_band_with_shear_as_inertia_has_mindlins_frequencies() {
    let (sides_m, thickness_m, count) = ([0.4, 0.31], 2e-3_f64, 500);
    let body = json!({ "type": "plate", "thickness_mm": 2, "outline": rectangle(400.0, 310.0) });
    let (design, parts) = design(body, pinned());
    let request = Request {
        loosens_above_hz: 1000.0,
        known_below_hz: 5000.0,
        only_transverse: true,
        ..Request::lowest(count, 3.0)
    };
    let solved = Solved::new(&design, &parts, &request, Job::default()).unwrap();
    // Navier's solution: (κGk² − ρω²)(E′Ik² + κG − ρIω²) = (κGk)² for a unit of thickness.
    let [shear, modulus] = [5.0 / 6.0 * YOUNG / 2.62, YOUNG / (1.0 - 0.31 * 0.31)];
    let mindlin_hz = |at: u32| {
        let square = (PI
            * (f64::from(1 + at / 40) / sides_m[0]).hypot(f64::from(1 + at % 40) / sides_m[1]))
        .powi(2);
        let half = (12.0 * shear / thickness_m.powi(2) + (modulus + shear) * square) / 2.0;
        let product = shear * modulus * square * square;
        (product / (half + (half * half - product).sqrt()) / DENSITY).sqrt() / TAU
    };
    let mut exact_hz: Vec<_> = (0..1600).map(mindlin_hz).collect();
    exact_hz.sort_by(f64::total_cmp);
    // A thick plate would need twice as many unknowns, and a thin one would be tens of cents sharp.
    assert!(solved.modes().len() == count && solved.unknowns() < 9 * count);
    exact_hz.retain(|&hz| hz < 20_000.0);
    for (mode, exact_hz) in solved.modes().iter().zip(exact_hz) {
        assert_near(mode.hz, exact_hz, 15.0);
    }
}

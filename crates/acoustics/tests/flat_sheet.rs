//! The lattice over a flat sheet, against closed forms and published added masses.

use std::f64::consts::PI;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, AirLoad, FlatSheet, SOUND_SPEED_M_S, wavenumber};
use eigentone_model::{Circle, Contour, Polygon};
use eigentone_outline::{Point, Region};

const CELLS: f64 = 2000.0;
/// Deflections this small leave the pitch where it is.
const SMALL: f64 = 1e-3;

fn disc(radius_mm: f64) -> Contour {
    Contour::Circle(Circle { radius_mm, center_mm: [0.0; 2] })
}

fn rectangle(size_mm: [f64; 2], angle: f64) -> Contour {
    let corner = |[x, y]: [f64; 2]| {
        let (sin, cos) = angle.sin_cos();
        let [x, y] = [x * size_mm[0] / 2.0, y * size_mm[1] / 2.0];
        [x * cos - y * sin, x * sin + y * cos]
    };
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    Contour::Polygon(Polygon { points_mm: corners.map(corner).into() })
}

/// The load on a motion, with masses as volumes of air.
fn load(
    outline: &Contour,
    holes: &[Contour],
    thickness_m: f64,
    hz: f64,
    motion: fn(Point) -> f64,
) -> AirLoad {
    let region = Region::new("outline", outline, holes).unwrap();
    let sheet = FlatSheet::new(&region, thickness_m, CELLS).unwrap();
    let deflections: Vec<_> = sheet.points_m().map(|point| SMALL * motion(point)).collect();
    let AirLoad { added_mass, doubt, decay } = sheet.load(hz, &deflections).unwrap();
    let unit = AIR_DENSITY_KG_M3 * SMALL * SMALL;
    AirLoad { added_mass: added_mass / unit, doubt: doubt / unit, decay: decay / unit }
}

fn assert_covers(found: AirLoad, exact: f64, max_doubt: f64) {
    let [error, doubt] = [found.added_mass - exact, found.doubt].map(|value| value / exact);

    assert!(
        error.abs() <= doubt && doubt <= max_doubt,
        "{error} of {exact}, with a doubt of {doubt}"
    );
}

#[test]
fn a_disc_that_heaves_or_rocks_has_lambs_added_mass() {
    for radius_mm in [70.0, 100.0, 1000.0] {
        let radius_m: f64 = radius_mm / 1e3;
        let heaving = load(&disc(radius_mm), &[], 1e-9, 0.01, |_| 1.0);
        assert_covers(heaving, 8.0 / 3.0 * radius_m.powi(3), 0.004);
        let rocking = load(&disc(radius_mm), &[], 1e-9, 0.01, |point| point.x);
        assert_covers(rocking, 16.0 / 45.0 * radius_m.powi(5), 0.006);
    }
}

#[test]
fn rectangles_have_meyerhoffs_added_mass_at_any_angle() {
    // Each is a share of that of the endless strip.
    for (aspect, share) in [(1.0, 0.579), (2.0, 0.757), (4.0, 0.872), (10.0, 0.947)] {
        for angle in [0.0, 0.1, 0.4, PI / 4.0] {
            let found = load(&rectangle([100.0 * aspect, 100.0], angle), &[], 1e-9, 0.01, |_| 1.0);
            assert_covers(found, share * aspect * PI / 4.0 * 1e-3, 0.02);
        }
    }
}

#[test]
fn a_small_disc_radiates_as_a_dipole_and_gains_mass_with_its_pitch() {
    // Bouwkamp's series: the mass is (8a³/3)(1 + (ka)²/5), and the resistance 16πa²c(ka)⁴/(27π²).
    let hz = 150.0;
    let ka = 0.1 * wavenumber(hz);
    let found = load(&disc(100.0), &[], 1e-9, hz, |_| 1.0);
    assert_covers(found, 8e-3 / 3.0 * (1.0 + ka * ka / 5.0), 0.004);
    let resistance = 16.0 * 0.01 * SOUND_SPEED_M_S * ka.powi(4) / (27.0 * PI);
    assert!(
        (2.0 * found.decay / resistance - 1.0).abs() < 0.04,
        "{}",
        2.0 * found.decay / resistance
    );
}

/// The added mass of a metre of an endless strip, from two that differ in length.
fn per_metre(width_mm: f64, thickness_m: f64, slit_mm: Option<f64>) -> f64 {
    let [short, long] = [10.0, 20.0].map(|widths| {
        let length_mm = widths * width_mm;
        let slit = slit_mm.map(|slit_mm| rectangle([length_mm - width_mm, slit_mm], 0.0));
        load(&rectangle([length_mm, width_mm], 0.0), slit.as_slice(), thickness_m, 0.01, |_| 1.0)
    });
    (long.added_mass - short.added_mass) / (10.0 * width_mm / 1e3)
}

#[test]
fn thickness_adds_what_it_does_to_an_endless_rectangular_section() {
    // Riabouchinski's exact values, over that of a section with no thickness.
    for (stoutness, exact, tolerance) in [(0.025, 1.05, 0.005), (0.1, 1.14, 0.03)] {
        let found = per_metre(100.0, 0.1 * stoutness, None) / per_metre(100.0, 1e-9, None);

        assert!((found - exact).abs() < tolerance, "{found} for {stoutness}");
    }
}

#[test]
fn a_narrow_slit_lets_through_what_it_does_between_two_strips() {
    // Two strips from b to a on each side carry π(a² + b² − 2a²E/K), with a modulus of √(1 − b²/a²).
    for slit_mm in [0.1, 1.0, 2.0, 10.0] {
        let ratio: f64 = slit_mm / 100.0;
        let [mut arithmetic, mut geometric] = [1.0, ratio];
        let mut e_over_k = (1.0 + ratio * ratio) / 2.0;
        for round in 0..12 {
            e_over_k -= 2_f64.powi(round) * ((arithmetic - geometric) / 2.0).powi(2);
            [arithmetic, geometric] =
                [(arithmetic + geometric) / 2.0, (arithmetic * geometric).sqrt()];
        }
        let exact = PI * 0.05 * 0.05 * (1.0 + ratio * ratio - 2.0 * e_over_k);
        let found = per_metre(100.0, 1e-9, Some(slit_mm));

        assert!((found / exact - 1.0).abs() < 0.02, "{} for {slit_mm} mm", found / exact);
    }
}

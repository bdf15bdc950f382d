//! Tubes, boxes and cavities against closed forms and built instruments.

use std::f64::consts::{PI, TAU};

use eigentone_acoustics::{
    AIR_DENSITY_KG_M3, Cavity, Coupled, Mixture, Mouth, Opening, Port, SOUND_SPEED_M_S, wavenumber,
};
use nalgebra::{DMatrix, Matrix2, Vector3};
use num_complex::Complex64;

#[test]
fn tubes_are_as_long_as_built_ones_and_ring_as_a_transmission_line_does() {
    // Makers' figures for A3, C4, F4 and A4, at 344.5 m/s and A = 442 Hz.
    for (hz, bore_mm, built_mm) in
        [(221.0, 60.3, 365.0), (262.8, 60.0, 306.0), (350.8, 53.0, 225.0), (442.0, 46.0, 177.0)]
    {
        let found_m = Mouth::tube_length_m(bore_mm / 2e3, hz * SOUND_SPEED_M_S / 344.5);
        assert!((found_m * 1e3 - built_mm).abs() < 2.5, "{found_m} m");
    }
    let modes = Mouth::tube(Vector3::zeros(), 0.025, Mouth::tube_length_m(0.025, 240.6)).modes;
    assert!(
        (modes[0].pole.im / TAU - 240.6).abs() < 1e-9
            && (modes[1].pole.im / TAU - 721.8).abs() < 1e-9
    );
    assert!((modes[0].pole.im / (-2.0 * modes[0].pole.re) / 85.0 - 1.0).abs() < 0.05);
}

#[test]
fn a_box_sounds_as_a_transmission_line_does() {
    // Two litres, with a neck of 20 mm radius and 30 mm length: 182 Hz.
    let pole = Mouth::helmholtz(Vector3::zeros(), 0.02, 0.03, 0.002).modes[0].pole;
    assert!((pole.im / TAU / 182.0 - 1.0).abs() < 0.05, "{}", pole.im / TAU);
}

#[test]
fn a_coupled_pair_answers_a_blow_as_its_equations_do_and_never_grows() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..200 {
        let body = Complex64::new(-3.0 * random.f64(), 1500.0);
        let air = Complex64::new(
            -4.0 - 20.0 * random.f64(),
            1500.0 + f64::from(case % 3) * 30.0 * (random.f64() - 0.5),
        );
        let critical = (body.re - air.re) / (1500.0 * air.im).sqrt();
        let mutual = if case % 10 == 0 { critical } else { 0.04 * (random.f64() - 0.5) };
        let modes = Coupled::all(&[body], &[air], |_, _| mutual);
        assert!(modes.iter().all(|mode| mode.pole.re < 0.0));
        assert!((modes.iter().map(|mode| mode.share.powi(2)).sum::<f64>() - 1.0).abs() < 1e-9);

        let cross = Complex64::new(0.0, -mutual * (1500.0 * air.im).sqrt() / 2.0);
        let time_s = 0.1;
        let exact = (Matrix2::new(body, cross, cross, air) * Complex64::from(time_s)).exp();
        let sum = |velocity: fn(&Coupled) -> Complex64| {
            modes
                .iter()
                .map(|mode| velocity(mode) * mode.share * (mode.pole * time_s).exp())
                .sum::<Complex64>()
        };
        assert!((sum(|mode| mode.body) - exact.m11).norm() < 1e-3, "{case}");
        assert!((sum(|mode| mode.air[0].1) - exact.m21).norm() < 1e-3, "{case}");
    }
}

#[test]
fn a_sprung_piston_on_a_column_of_air_has_the_roots_of_its_equation() {
    let area_m2 = 0.05_f64;
    let mass_kg = 0.02_f64;
    let depth_m = 0.4;
    let lid_hz = 200.0;
    let overlaps = DMatrix::from_row_slice(1, 2, &[(area_m2 / mass_kg).sqrt(), 0.0]);
    let cavity = Cavity { depth_m, wall_per_m: 20.0, plan_hz: vec![0.0], overlaps, port: None };
    let mixture = cavity.mix(&[lid_hz, 5000.0], &[1.0, 1.0]);
    let excess = |hz: f64| {
        let air =
            AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * area_m2 * hz / (wavenumber(hz) * depth_m).tan();
        TAU * mass_kg * (lid_hz * lid_hz - hz * hz) + air
    };
    for (index, &hz) in mixture.hz[..4].iter().enumerate() {
        assert!(excess(hz * 0.9998) > 0.0 && excess(hz * 1.0002) < 0.0, "{hz} Hz");
        assert_eq!((wavenumber(hz) * depth_m / PI) as usize, index);
    }
}

/// A lid of 0.04 m² and 30 g with one opening, over a cavity so shallow that its pressure is even.
fn ported(opening: Opening, lid_hz: f64) -> Mixture {
    let port = Port::new(&[opening], [0.04, 0.8], &[0.0]);
    let overlaps = DMatrix::from_element(1, 1, (0.04_f64 / 0.03).sqrt());
    Cavity { depth_m: 0.02, wall_per_m: 120.0, plan_hz: vec![0.0], overlaps, port }
        .mix(&[lid_hz], &[0.0])
}

fn opening(area_m2: f64, perimeter_m: f64, neck_m: f64) -> Opening {
    let plan_means = nalgebra::dvector![0.04_f64.sqrt().recip()];
    Opening { centre_m: Default::default(), area_m2, perimeter_m, neck_m, plan_means }
}

#[test]
fn a_hole_and_a_slit_ring_as_helmholtz_and_rayleigh_say() {
    let hole = (opening(PI * 4e-6, TAU * 2e-3, 3e-3), 8.0 * 2e-3 / (3.0 * PI));
    let slit = (opening(2e-5, 0.101, 3e-3), 4e-4 / PI * ((2.0 * 0.05 / 4e-4_f64).ln() + 0.5));
    for (opening, end_m) in [hole, slit] {
        let plug_m = opening.neck_m + 2.0 * end_m;
        let helmholtz_hz = SOUND_SPEED_M_S / TAU * (opening.area_m2 / (8e-4 * plug_m)).sqrt();
        let mixture = ported(opening, 20_000.0);
        assert!((mixture.hz[0] / helmholtz_hz - 1.0).abs() < 0.015, "{helmholtz_hz}: {mixture:?}");
        assert!(mixture.helmholtz == Some(0) && mixture.decays[0] > 0.0);
    }
}

/// Christensen and Vistisen's guitar: f₋² + f₊² = f_sealed² + f_H², and f₋·f₊ = f_bare·f_H.
#[test]
fn a_port_splits_a_lids_mode_as_in_a_guitar() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let radius_m = 0.003 + 0.01 * random.f64();
        let hole = opening(PI * radius_m * radius_m, TAU * radius_m, 0.003);
        let bare_hz = 100.0 + 300.0 * random.f64();
        let helmholtz_hz = ported(hole.clone(), 20_000.0).hz[0];
        let spring = AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S.powi(2) * 0.04 / 0.02;
        let sealed_hz = bare_hz.hypot((spring / 0.03).sqrt() / TAU);
        let hz = ported(hole, bare_hz).hz;
        assert!((hz[0] * hz[1] / (bare_hz * helmholtz_hz) - 1.0).abs() < 0.01, "{hz:?}");
        assert!((hz[0].hypot(hz[1]) / sealed_hz.hypot(helmholtz_hz) - 1.0).abs() < 0.01, "{hz:?}");
    }
}

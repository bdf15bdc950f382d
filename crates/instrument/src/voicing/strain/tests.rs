//! The glide of a struck plate, dome or drumhead, against theory.

use eigentone_model::{Document, Strike, cents};
use eigentone_music::Performance;
use eigentone_synth::{Pulse, Voice};
use num_complex::Complex64;

use super::*;
use crate::voicing::{VoiceRequest, of_design};

/// A body that is struck and heard at its middle, in its first mode that moves there.
struct Centred {
    voice: Voice,
    hz: f64,
}

impl Centred {
    fn new(fields: &str) -> Self {
        let material =
            r#"{"density_kg_m3": 7800, "young_gpa": 200, "poisson": 0.33, "loss_factor": 1e-3}"#;
        let text =
            format!(r#"{{"version": 1, "nonlinear": true, "material": {material}, {fields}}}"#);
        let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!() };
        let strike = Strike::at(vec![0.5, 0.5]);
        let places = VoiceRequest {
            strikes: &[Some(&strike)],
            max_modes: Some(48),
            is_ideal: true,
            ..VoiceRequest::default()
        };

        let mut voice = of_design(&design, places, Job::default()).unwrap().remove(0).placed.voice;
        voice.cascade = None;
        let most = voice.partials.iter().map(|partial| partial.input.abs()).fold(0.0, f64::max);
        let first =
            voice.partials.iter().position(|partial| partial.input.abs() > 0.1 * most).unwrap();
        for (index, partial) in voice.partials.iter_mut().enumerate() {
            partial.input *= f64::from(index == first);
            partial.ears = [Complex64::I * partial.input / partial.pole.im; 2];
            partial.pole.re = -1e-6;
        }
        Self { hz: voice.partials[first].hz(), voice }
    }

    /// The deflection after a blow, in metres.
    fn motion(voice: &Voice, impulse_n_s: f64, seconds: f64) -> Vec<f64> {
        let events = vec![eigentone_synth::TouchEvent::new(
            0,
            0,
            Pulse { impulse_n_s, duration_s: 0.0 }.into(),
        )];
        let sound =
            Performance { voices: vec![voice.clone()], events, rate_hz: 48e3, signal: None }
                .dry((48e3 * seconds) as usize);
        sound.iter().map(|frame| frame[0].into()).collect()
    }

    /// Over whole cycles.
    fn cents(&self, motion: &[f64]) -> f64 {
        let rises = motion.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
        let times: Vec<_> =
            rises.map(|(pair, at)| f64::from(at) + pair[0] / (pair[0] - pair[1])).collect();
        cents(48e3 * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0]), self.hz)
    }

    /// The rise in pitch at an amplitude, in cents.
    fn sharpening(&self, amplitude_m: f64) -> f64 {
        let mut impulse_n_s = 1e-5;
        let mut motion = Vec::new();
        for _ in 0..7 {
            motion = Self::motion(&self.voice, impulse_n_s, 12.0 / self.hz);
            let [low, high] =
                [f64::min, f64::max].map(|most| motion.iter().copied().fold(0.0, most));
            impulse_n_s *= 2.0 * amplitude_m / (high - low);
        }
        self.cents(&motion)
    }
}

#[test]
fn a_free_disc_sharpens_as_von_karman_s_theory_says_and_comes_back() {
    let disc = Centred::new(
        r#""body": {"type": "plate", "theory": "thin", "thickness_mm": 1, "outline": {"shape": "circle", "radius_mm": 110}}"#,
    );
    for (thicknesses, expected) in [(0.25, 34.0), (0.5, 128.0), (1.0, 416.0)] {
        let found = disc.sharpening(1e-3 * thicknesses);
        println!("{thicknesses} thicknesses: {found:.1} cents");
        assert!((found / expected - 1.0).abs() < 0.05, "{found} cents at {thicknesses}");
    }
    let damped = disc.voice.clone().map_partials(|partial| partial.pole.re = -3.0);
    let motion = Centred::motion(&damped, 1.5, 3.0);
    assert!(motion.iter().any(|&deflection_m| deflection_m > 4e-3));
    assert!(disc.cents(&motion[120_000..]).abs() < 0.1);
}

/// The Duffing coefficient of a clamped disc's first mode, by Bessel's series and quadrature of the radial
/// equation.
fn clamped_duffing(poisson: f64) -> f64 {
    const ROOT: f64 = 3.196_220_6;
    let bessel = |x: f64, sign: f64| {
        (1..30).rev().fold(1.0, |sum, k| 1.0 + sum * sign * (x / f64::from(2 * k)).powi(2))
    };
    let share = bessel(ROOT, -1.0) / bessel(ROOT, 1.0);
    let w = |r: f64| (bessel(ROOT * r, -1.0) - share * bessel(ROOT * r, 1.0)) / (1.0 - share);
    let step = 1e-4;
    let radii = || (0..10_000).map(|at| (f64::from(at) + 0.5) * 1e-4);
    let stretch = |r: f64| ((w(r + 1e-6) - w(r - 1e-6)) / 2e-6).powi(2) / 2.0;
    // The dilatation θ = (r·u)′/r has (θ + stretch)′ = −(1 − ν)·stretch/r, and leaves the rim in place.
    let mut fall = 0.0;
    let dilatation = |r: f64| {
        fall += (1.0 - poisson) * stretch(r) / r * step;
        -fall - stretch(r)
    };
    let dilatations: Vec<_> = radii().map(dilatation).collect();
    let mean: f64 =
        radii().zip(&dilatations).map(|(r, dilatation)| 2.0 * r * dilatation * step).sum();
    let mut swept = 0.0;
    let mut quartic = 0.0;
    for (r, dilatation) in radii().zip(dilatations) {
        swept += (dilatation - mean) * r * step;
        let hoop = swept / (r * r);
        let radial = dilatation - mean - swept / (r * r) + stretch(r);
        quartic += 12.0 * (radial * radial + hoop * hoop + 2.0 * poisson * radial * hoop) * r;
    }
    2.0 * quartic / (ROOT.powi(4) * radii().map(|r| w(r).powi(2) * r).sum::<f64>())
}

#[test]
fn a_clamped_disc_is_stiffened_by_its_fixed_rim() {
    let disc = Centred::new(
        r#""supports": [{"type": "clamped", "edge": "outer"}], "coupled_modes": 1,
            "body": {"type": "plate", "theory": "thin", "thickness_mm": 1, "outline": {"shape": "circle", "radius_mm": 110}}"#,
    );
    let duffing = clamped_duffing(0.33);
    let found = disc.sharpening(2e-4);
    let expected = cents(1.0 + 3.0 / 8.0 * duffing * 0.04, 1.0);
    assert!((found / expected - 1.0).abs() < 0.015, "{found} cents for {expected}");
}

#[test]
fn a_dome_softens_where_a_plate_hardens() {
    let dome = Centred::new(
        r#""body": {"type": "shell", "thickness_mm": 1, "dome": {"radius_mm": 2000}, "outline": {"shape": "circle", "radius_mm": 110}}"#,
    );
    let [small, large] = [1e-4, 2e-4].map(|amplitude_m| dome.sharpening(amplitude_m));
    assert!(small < -0.1 && (large / small / 4.0 - 1.0).abs() < 0.1, "{small} and {large} cents");
}

// The tension's peak rise is EA·π²a²/4L² in a string, and in Berger's drumhead Eh/(1 − ν²) times
// the mean of ½|∇w|², which is (a·j·J₁(j)/R)²/2. Duffing's law gives 3/8 of its share.
#[test]
fn tension_rises_with_the_square_of_the_amplitude() {
    let string = Centred::new(
        r#""body": {"type": "string", "length_mm": 600, "diameter_mm": 0.4, "tension_n": 60}"#,
    );
    let head = Centred::new(
        r#""supports": [{"type": "pinned", "edge": "outer"}],
            "body": {"type": "membrane", "thickness_mm": 0.02, "tension_n_m": 3000, "outline": {"shape": "circle", "radius_mm": 150}}"#,
    );
    let pi = TAU / 2.0;
    let of_string = 200e9 * pi * 4e-8 * (pi * 2e-3 / 1.2).powi(2) / 60.0;
    let of_head = 200e9 * 2e-5 / (1.0 - 0.33 * 0.33) * (5e-4 * 2.4048 * 0.5191 / 0.15_f64).powi(2)
        / 2.0
        / 3000.0;
    for (body, amplitude_m, rise) in [(string, 2e-3, of_string), (head, 5e-4, of_head)] {
        let found = body.sharpening(amplitude_m);
        let expected = cents(1.0 + 3.0 / 8.0 * rise, 1.0);
        assert!((found / expected - 1.0).abs() < 0.01, "{found} cents for {expected}");
    }
}

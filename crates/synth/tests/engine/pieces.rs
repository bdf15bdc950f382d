//! Voices and strikes for any kernel to render, and how far it is from another.

use std::f64::consts::TAU;

use eigentone_synth::{Frame, Mallet, Partial, Pulse, TouchEvent, Voice};
use num_complex::Complex64;

pub const RATE_HZ: f64 = 48_000.0;
pub const TAP: Pulse = Pulse { impulse_n_s: 1.0, duration_s: 0.0 };

pub fn sine(hz: f64, t60_s: f64) -> [Voice; 1] {
    [Voice::rigid(vec![Partial::new(hz, t60_s, 1.0, [Complex64::ONE, -Complex64::I])])]
}

/// A [`sine`] at a time after a [`TAP`], with its left ear as the real part.
pub fn tapped_sine(hz: f64, t60_s: f64, time_s: f64) -> Complex64 {
    // The tap is in the middle of the step that ends on the first sample.
    let age_s = time_s + 0.5 / RATE_HZ;
    Complex64::from_polar(1000_f64.powf(-age_s / t60_s), TAU * hz * age_s)
}

/// Three voices with modes from 5 Hz to past half the rate and T60s down to a millisecond.
pub fn piece(seed: u64, frames: u64) -> (Vec<Voice>, Vec<TouchEvent>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut voices = Vec::new();
    for _ in 0..3 {
        let count = random.usize(1..50);
        let mut unit = || random.f64();
        let partial = |_| {
            let ears = [(); 2].map(|()| Complex64::from_polar(unit(), TAU * unit()));
            Partial::new(
                5.0 * 6000_f64.powf(unit().sqrt()),
                1e-3 * 1e5_f64.powf(unit()),
                unit() - 0.5,
                ears,
            )
        };
        voices.push(Voice::rigid((0..count).map(partial).collect()));
    }
    let mut event = |_| {
        let mallet = [Mallet::YARN, Mallet::PLASTIC][random.usize(..2)];
        TouchEvent {
            frame: random.u64(..frames / 2),
            voice: random.usize(..3),
            place: 0,
            touch: mallet.pulse(random.f64(), 0.2).into(),
        }
    };
    let mut events: Vec<_> = (0..8).map(&mut event).collect();
    events.sort_by_key(|event| event.frame);
    (voices, events)
}

/// The worst difference from the plain kernel, relative to its peak.
pub fn error_db(heard: &[Frame], exact: &[[f64; 2]]) -> f64 {
    assert!(heard.as_flattened().iter().all(|sample| sample.is_finite()));
    let errors = heard
        .as_flattened()
        .iter()
        .zip(exact.as_flattened())
        .map(|(&a, b)| (f64::from(a) - b).abs());
    let peak = exact.as_flattened().iter().fold(0.0, |peak: f64, sample| peak.max(sample.abs()));
    20.0 * (errors.fold(0.0, f64::max) / peak).log10()
}

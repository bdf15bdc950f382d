//! Measuring a sound at 48 kHz.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;

use crate::RATE_HZ;
use crate::daw::Frame;

/// The frame at a time.
pub fn at(time_s: f64) -> usize {
    (time_s * RATE_HZ).round() as usize
}

pub fn key_hz(key: f64) -> f64 {
    440.0 * ((key - 69.0) / 12.0).exp2()
}

/// The phasor of both ears at a frequency, over the 0.2 s from a time.
fn phasors(sound: &[Frame], hz: f64, from_s: f64) -> [Complex64; 2] {
    let span = at(0.2);
    let term = |ear: usize, index: usize| {
        let frame = at(from_s) + index;
        let weight = (PI * index as f64 / span as f64).sin().powi(2) * 4.0 / span as f64;
        Complex64::from_polar(
            weight * f64::from(sound[frame][ear]),
            -TAU * hz * frame as f64 / RATE_HZ,
        )
    };
    [0, 1].map(|ear| (0..span).map(|index| term(ear, index)).sum())
}

/// The level at each ear of the partial near a frequency.
pub fn levels_db(sound: &[Frame], hz: f64, from_s: f64) -> [f64; 2] {
    phasors(sound, hz, from_s).map(|phasor| 20.0 * phasor.norm().log10())
}

pub fn level_db(sound: &[Frame], hz: f64, from_s: f64) -> f64 {
    levels_db(sound, hz, from_s)[0]
}

/// Checks that a partial can be heard, and is within some cents of a frequency.
#[track_caller]
pub fn assert_pitch(sound: &[Frame], hz: f64, from_s: f64, max_cents: f64) {
    let [early, late] = [from_s, from_s + 0.01].map(|time_s| phasors(sound, hz, time_s)[0]);
    let cents = 1200.0 * (1.0 + (late / early).arg() / (0.01 * TAU * hz)).log2();
    assert!(
        early.norm() > 1e-3 && cents.abs() < max_cents,
        "{cents} cents from {hz} Hz, at {}",
        early.norm()
    );
}

/// The decay time of a partial, from its fall over half a second.
pub fn t60_s(sound: &[Frame], hz: f64, from_s: f64) -> f64 {
    30.0 / (level_db(sound, hz, from_s) - level_db(sound, hz, from_s + 0.5))
}

/// How far below a sound its difference from another is, once that is brought to the same level.
pub fn difference_db(sound: &[Frame], other: &[Frame]) -> f64 {
    let pairs = || {
        sound.as_flattened().iter().zip(other.as_flattened()).map(|(&a, &b)| [a, b].map(f64::from))
    };
    let gain = pairs().map(|[a, b]| a * b).sum::<f64>() / pairs().map(|[_, b]| b * b).sum::<f64>();
    let residue: f64 = pairs().map(|[a, b]| (a - gain * b).powi(2)).sum();
    10.0 * (residue / pairs().map(|[a, _]| a * a).sum::<f64>()).log10()
}

pub fn read_wav(path: &std::path::Path) -> Vec<Frame> {
    let samples: Vec<f32> =
        hound::WavReader::open(path).unwrap().samples().map(Result::unwrap).collect();
    samples.as_chunks().0.to_vec()
}

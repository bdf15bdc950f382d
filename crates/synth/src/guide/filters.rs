//! The filters at a loop's end, fitted so that its first partial has its pitch and its decay.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::Guide;

/// The all-passes that make it stiff, and the partial that they put in its place.
const MOST_SECTIONS: usize = 8;
const FITTED_RANK: f64 = 8.0;
/// They delay the first partial by at most this share of its cycle.
const MOST_DISPERSED: f64 = 0.4;
/// The low-pass filter takes at most this from that partial on each trip, in nepers.
const MOST_DULLING: f64 = 0.5;

/// y = b·x + state; state = c·x − a·y.
#[derive(Debug, Clone, Copy)]
pub(super) struct Section {
    b: f64,
    c: f64,
    a: f64,
    pub(super) state: f64,
}

impl Section {
    fn all_pass(a: f64) -> Self {
        Self { b: a, c: 1.0, a, state: 0.0 }
    }

    /// One whose phase delay is some samples, at an angle for each sample.
    fn delaying(samples: f64, angle: f64) -> Self {
        Self::all_pass(
            ((1.0 - samples) * angle / 2.0).sin() / ((1.0 + samples) * angle / 2.0).sin(),
        )
    }

    /// One that takes some nepers more at an angle than at zero.
    fn dulling(nepers: f64, angle: f64) -> Self {
        // |H|⁻² = 1 + 4κ·sin²(angle/2), where κ = p/(1 − p)².
        let kappa = (2.0 * nepers).exp_m1() / (2.0 * (angle / 2.0).sin()).powi(2);
        let pole = 2.0 * kappa / (1.0 + 2.0 * kappa + (1.0 + 4.0 * kappa).sqrt());
        Self { b: 1.0 - pole, c: 0.0, a: -pole, state: 0.0 }
    }

    /// With its corner at an angle.
    pub(super) fn high_pass(angle: f64) -> Self {
        let warped = (angle / 2.0).tan();
        let b = (1.0 + warped).recip();
        Self { b, c: -b, a: (warped - 1.0) * b, state: 0.0 }
    }

    pub(super) fn response(&self, angle: f64) -> Complex64 {
        let delay = Complex64::cis(-angle);
        (self.b + self.c * delay) / (1.0 + self.a * delay)
    }

    #[inline]
    pub(super) fn pass(&mut self, input: f64) -> f64 {
        let output = self.b * input + self.state;
        self.state = self.c * input - self.a * output;
        output
    }

    /// What an all-pass has taken in and not yet given out, as a sum of squares; at least that of a low-pass.
    pub(super) fn held(&self) -> f64 {
        let share = if self.c == 0.0 { -self.a * self.b } else { 1.0 - self.a * self.a };
        if self.state == 0.0 { 0.0 } else { self.state.powi(2) / share }
    }
}

/// A whole number of samples, and all else that a wave meets on one trip.
pub(super) struct Trip {
    pub(super) samples: usize,
    pub(super) sections: Vec<Section>,
    pub(super) gain: f64,
}

impl Trip {
    /// The shortest cycle that it can tune, in samples.
    pub(super) const LEAST_CYCLE: f64 = 4.5;

    pub(super) fn new(guide: &Guide, rate_hz: f64) -> Self {
        let (cycle, angle) = (rate_hz / guide.hz, TAU * guide.hz / rate_hz);
        let [least, decay] = [0.0, guide.hz].map(|hz| guide.decay(hz));
        let dulling = Section::dulling(((decay - least) / guide.hz).min(MOST_DULLING), angle);
        let rank = (cycle / 5.0).floor().min(FITTED_RANK);
        let is_stiff = guide.stiffness > 0.0 && rank >= 2.0;
        let count = if is_stiff { MOST_SECTIONS.min((cycle / 8.0) as usize) } else { 0 };
        let tuned = |each: f64| {
            let mut sections = vec![Section::delaying(each, angle); count];
            sections.push(dulling);
            let mut trip = Self { samples: 0, sections, gain: 1.0 };
            let left = cycle - trip.lag(angle) / angle;
            trip.samples = (left - 0.5) as usize;
            trip.sections.push(Section::delaying(left - trip.samples as f64, angle));
            trip
        };

        // The longer the all-passes' delay, the more of it a high partial is spared.
        let (mut short, mut long) = (0.5, MOST_DISPERSED * cycle / count.max(1) as f64);
        for _ in 0..if is_stiff { 30 } else { 0 } {
            let each = (short + long) / 2.0;
            let is_flat = tuned(each).lag(TAU * guide.partial_hz(rank) / rate_hz) > TAU * rank;
            *if is_flat { &mut short } else { &mut long } = each;
        }
        let trip = tuned(short);
        // A partial's envelope goes round at the group delay.
        let group = (trip.lag(angle * 1.0001) - trip.lag(angle * 0.9999)) / (2e-4 * angle);
        let gain = (-decay * group / rate_hz).exp() / dulling.response(angle).norm();
        Self { gain: gain.min((-0.5 * least / guide.hz).exp()), ..trip }
    }

    /// In radians.
    fn lag(&self, angle: f64) -> f64 {
        let filters: f64 = self.sections.iter().map(|own| own.response(angle).arg()).sum();
        self.samples as f64 * angle - filters
    }
}

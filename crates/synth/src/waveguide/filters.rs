//! First-order filters, of which a waveguide's termination is built. Angles are in radians per
//! sample.

use num_complex::Complex64;

/// A first-order filter: y = b·x + state; state = c·x − a·y.
#[derive(Debug, Clone, Copy)]
pub(super) struct FirstOrderFilter {
    b: f64,
    c: f64,
    a: f64,
    pub(super) state: f64,
}

impl FirstOrderFilter {
    fn all_pass(a: f64) -> Self {
        Self { b: a, c: 1.0, a, state: 0.0 }
    }

    /// An all-pass filter whose phase delay at `angle` is some samples.
    pub(super) fn fractional_delay(samples: f64, angle: f64) -> Self {
        Self::all_pass(
            ((1.0 - samples) * angle / 2.0).sin() / ((1.0 + samples) * angle / 2.0).sin(),
        )
    }

    /// A low-pass filter that takes some nepers more at `angle` than at zero.
    pub(super) fn low_pass(nepers: f64, angle: f64) -> Self {
        // |H|⁻² = 1 + 4κ·sin²(angle/2), where κ = p/(1 − p)².
        let kappa = (2.0 * nepers).exp_m1() / (2.0 * (angle / 2.0).sin()).powi(2);
        let pole = 2.0 * kappa / (1.0 + 2.0 * kappa + (1.0 + 4.0 * kappa).sqrt());
        Self { b: 1.0 - pole, c: 0.0, a: -pole, state: 0.0 }
    }

    /// A high-pass filter with its corner at `angle`.
    pub(super) fn high_pass(angle: f64) -> Self {
        let warped = (angle / 2.0).tan();
        let b = (1.0 + warped).recip();
        Self { b, c: -b, a: (warped - 1.0) * b, state: 0.0 }
    }

    /// Takes another filter's coefficients, and keeps this one's state.
    pub(super) fn retune(&mut self, other: Self) {
        *self = Self { state: self.state, ..other };
    }

    pub(super) fn response(&self, angle: f64) -> Complex64 {
        let delay = Complex64::cis(-angle);
        (self.b + self.c * delay) / (1.0 + self.a * delay)
    }

    #[inline]
    pub(super) fn process(&mut self, input: f64) -> f64 {
        let output = self.b * input + self.state;
        self.state = self.c * input - self.a * output;
        output
    }

    /// What the filter has taken in and not yet given out, as a sum of squares. It is exact for an
    /// all-pass, and an upper bound for a low-pass.
    pub(super) fn held(&self) -> f64 {
        let share = if self.c == 0.0 { -self.a * self.b } else { 1.0 - self.a * self.a };
        if self.state == 0.0 { 0.0 } else { self.state.powi(2) / share }
    }
}

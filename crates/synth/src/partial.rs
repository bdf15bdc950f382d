//! One mode, as the engine hears it.

use std::f64::consts::TAU;

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

use crate::Pulse;

/// One mode: a complex state z with ż = pole · z + input · force, heard as Re(ear · z).
///
/// For a mass-normalised mode, Re z is its velocity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 8]", into = "[f64; 8]")]
pub struct Partial {
    /// The pole −σ + iω, per second.
    pub pole: Complex64,
    /// The mode's displacement along the force, where it is struck.
    pub input: f64,
    /// The mode's displacement along the force, where a damper lands.
    pub damper_input: f64,
    /// Pressure per unit of state at the left and right ear.
    pub ears: [Complex64; 2],
}

impl Partial {
    /// A mode that rings at `hz` and falls by 60 dB in `t60_s`.
    pub fn new(hz: f64, t60_s: f64, input: f64, ears: [Complex64; 2]) -> Self {
        Self {
            pole: Complex64::new(-1000_f64.ln() / t60_s, TAU * hz),
            input,
            damper_input: input,
            ears,
        }
    }

    /// The partial's frequency.
    pub fn hz(&self) -> f64 {
        self.pole.im / TAU
    }

    /// The time in which the partial falls by 60 dB.
    pub fn t60_s(&self) -> f64 {
        1000_f64.ln() / -self.pole.re
    }

    /// The partial's amplitude at the louder ear after a unit impulse.
    pub fn amplitude(&self) -> f64 {
        self.input.abs() * self.ear_gain()
    }

    /// Roughly the partial's amplitude at the louder ear just after a pulse.
    pub fn onset_amplitude(&self, pulse: Pulse) -> f64 {
        self.amplitude() * (pulse.impulse_n_s * pulse.spectral_envelope(self.hz()))
    }

    /// The size of the louder ear's gain.
    pub(crate) fn ear_gain(&self) -> f64 {
        self.ears[0].norm().max(self.ears[1].norm())
    }

    /// Whether the partial is heard at all at a sample rate. Above half the rate it would alias.
    pub fn sounds_at(&self, rate_hz: f64) -> bool {
        self.hz() < rate_hz / 2.0 && self.amplitude() > 0.0
    }
}

impl From<Partial> for [f64; 8] {
    fn from(Partial { pole, input, damper_input, ears: [left, right] }: Partial) -> Self {
        [pole.re, pole.im, input, damper_input, left.re, left.im, right.re, right.im]
    }
}

impl From<[f64; 8]> for Partial {
    fn from(numbers: [f64; 8]) -> Self {
        let [pole, left, right] = [0, 4, 6].map(|at| Complex64::new(numbers[at], numbers[at + 1]));
        Self { pole, input: numbers[2], damper_input: numbers[3], ears: [left, right] }
    }
}

//! A mass, a spring and a damper that a string or a tine can end on.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

/// A resonance is stepped as if it lay no higher than this share of the sample rate.
const MAX_RATE_SHARE: f64 = 0.49;

/// A lumped load with one degree of freedom: a mass on a spring and a damper.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// The moving mass.
    pub mass_kg: f64,
    /// The load's resonance by itself; 0 if it has no spring.
    pub hz: f64,
    /// The damper's resistance.
    pub resistance_n_s_m: f64,
    /// Pressure at each ear for each m/s² of the load's acceleration.
    pub ears: [f64; 2],
}

impl Load {
    /// A silent load whose resistance is a string's `impedance` over `matching`.
    pub fn matched(hz: f64, q: f64, matching: f64, impedance: f64) -> Self {
        let resistance_n_s_m = impedance / matching;
        Self { mass_kg: q * resistance_n_s_m / (TAU * hz), hz, resistance_n_s_m, ears: [0.0; 2] }
    }

    /// Velocity over force, for a motion e^(st).
    pub(crate) fn mobility(&self, s: Complex64) -> Complex64 {
        s / (self.mass_kg * (s * s + (TAU * self.hz).powi(2)) + self.resistance_n_s_m * s)
    }

    pub(crate) fn transpose(&mut self, ratio: f64) {
        self.hz *= ratio;
        self.resistance_n_s_m *= ratio;
        self.ears = self.ears.map(|ear| ear / ratio);
    }
}

/// The state of a load under the trapezoidal rule. In each step it gains force × mid velocity, less
/// what its damper takes, so it is passive at any rate.
#[derive(Debug, Clone)]
pub(crate) struct LoadState {
    mass_kg: f64,
    /// The spring's stiffness, raised so that the rule's frequency warping leaves the resonance in
    /// place.
    stiffness: f64,
    rate_hz: f64,
    /// The mid velocity that each newton adds.
    pub(crate) step_mobility: f64,
    velocity: f64,
    displacement_m: f64,
}

impl LoadState {
    pub(crate) fn new(&Load { mass_kg, hz, resistance_n_s_m, .. }: &Load, rate_hz: f64) -> Self {
        let stiffness =
            mass_kg * (2.0 * rate_hz * (PI * (hz / rate_hz).min(MAX_RATE_SHARE)).tan()).powi(2);
        let step_mobility =
            (2.0 * mass_kg * rate_hz + resistance_n_s_m + stiffness / (2.0 * rate_hz)).recip();
        Self { mass_kg, stiffness, rate_hz, step_mobility, velocity: 0.0, displacement_m: 0.0 }
    }

    /// Takes the constants of a load whose resonance is higher by `factor`, and keeps its motion.
    pub(crate) fn transpose(&mut self, load: &Load, factor: f64) {
        let displacement_m = self.displacement_m / factor;
        *self = Self { velocity: self.velocity, displacement_m, ..Self::new(load, self.rate_hz) };
    }

    /// The mid velocity in the coming step, under no force.
    pub(crate) fn free_velocity(&self) -> f64 {
        self.step_mobility
            * (2.0 * self.mass_kg * self.rate_hz * self.velocity
                - self.stiffness * self.displacement_m)
    }

    /// Takes a step under a force, and returns the acceleration.
    pub(crate) fn step(&mut self, force_n: f64) -> f64 {
        let mid = self.free_velocity() + self.step_mobility * force_n;
        let gain = 2.0 * (mid - self.velocity);
        self.velocity += gain;
        self.displacement_m += mid / self.rate_hz;
        gain * self.rate_hz
    }

    /// Meets a wave of velocity on a string of some impedance, and returns the reflected wave.
    pub(crate) fn reflect(&mut self, wave: f64, impedance: f64) -> f64 {
        let mid = (self.free_velocity() + 2.0 * impedance * self.step_mobility * wave)
            / (1.0 + impedance * self.step_mobility);
        self.step(impedance * (2.0 * wave - mid));
        wave - mid
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.velocity *= factor;
        self.displacement_m *= factor;
    }

    pub(crate) fn energy(&self) -> f64 {
        (self.mass_kg * self.velocity.powi(2) + self.stiffness * self.displacement_m.powi(2)) / 2.0
    }
}

/// The root of s = pole + shift(s) that Newton's method reaches from that pole.
pub(crate) fn shifted_pole(pole: Complex64, shift: impl Fn(Complex64) -> Complex64) -> Complex64 {
    let excess = |s: Complex64| s - pole - shift(s);
    let nudge = 1e-7 * pole.im;
    // From the pole itself, a resonance in unison would leave both of its sides equally near.
    let mut s = pole - Complex64::new(0.0, 1e-4 * pole.im);
    for _ in 0..60 {
        let now = excess(s);
        let step = now * nudge / (excess(s + nudge) - now);
        s -= step * (0.05 * pole.im / step.norm()).min(1.0);
        if step.norm() < 1e-10 * pole.im {
            break;
        }
    }
    if s.is_finite() && s.re < 0.0 && s.im > 0.0 { s } else { pole }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_resonance_a_string_reflects_by_the_match() {
        for (hz, q, matching) in
            [(200.0, 20.0, 0.1), (3000.0, 5.0, 0.6), (9000.0, 30.0, 1.0), (500.0, 2.0, 4.0)]
        {
            let mut load_state = LoadState::new(&Load::matched(hz, q, matching, 0.7), 48e3);
            for frame in 0..48_000 {
                let wave = (TAU * hz * f64::from(frame) / 48e3).sin();
                let off =
                    load_state.reflect(wave, 0.7) - wave * (1.0 - matching) / (1.0 + matching);
                assert!(frame < 47_000 || off.abs() < 1e-9, "{hz} Hz: {off}");
            }
        }
    }
}

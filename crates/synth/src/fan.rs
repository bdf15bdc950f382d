//! A vibraphone's motor: a share of some partials that swells and fades as a fan turns.
//!
//! It rings those partials a second time, from the same impulses, so the kernels need not know of it.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::modulation::bent;
use crate::{Motor, Partial};

pub(crate) struct Fan {
    turns_a_frame: f64,
    /// Each with its step and its state.
    partials: Vec<(Partial, Complex64, Complex64)>,
    /// The same with no bend.
    unbent: Vec<Partial>,
    /// The index of each among the voice's own.
    indices: Vec<Option<usize>>,
    /// What touches gave the voice's two places in each sample of this hop.
    pub(crate) kicks: Vec<[f64; 2]>,
}

impl Fan {
    pub(crate) fn new(motor: &Motor, own: &[Partial], rate_hz: f64, hop: usize) -> Self {
        let sounding = motor.partials.iter().filter(|partial| partial.sounds_at(rate_hz));
        let still = |partial: &Partial| (*partial, (partial.pole / rate_hz).exp(), Complex64::ZERO);
        Self {
            turns_a_frame: motor.hz / rate_hz,
            indices: sounding
                .clone()
                .map(|partial| own.iter().position(|own| own.pole == partial.pole))
                .collect(),
            unbent: sounding.clone().copied().collect(),
            partials: sounding.map(still).collect(),
            kicks: vec![[0.0; 2]; hop],
        }
    }

    /// Multiplies each first frequency by `ratio`.
    pub(crate) fn bend(&mut self, ratio: f64, rate_hz: f64) {
        for ((partial, step, _), unbent) in self.partials.iter_mut().zip(&self.unbent) {
            let Partial { pole, ears, .. } = bent(unbent, ratio, rate_hz);
            partial.ears = ears;
            *step = (pole / rate_hz).exp();
        }
    }

    /// As the body's own places move.
    pub(crate) fn move_place(&mut self, place: usize, inputs: &[f64]) {
        for ((partial, ..), index) in self.partials.iter_mut().zip(&self.indices) {
            *[&mut partial.input, &mut partial.other_input][place] =
                index.and_then(|index| inputs.get(index).copied()).unwrap_or(0.0);
        }
    }

    /// Adds the hop that begins at `frame`. All fans are on one shaft, and stand open at frame 0.
    pub(crate) fn run(
        &mut self,
        frame: u64,
        damping: f64,
        impulses: &[f64],
        output: &mut [[f64; 2]],
    ) {
        let turn = Complex64::cis(TAU * self.turns_a_frame);
        for (Partial { input, other_input, ears, .. }, step, state) in &mut self.partials {
            let mut angle = Complex64::cis(TAU * (frame as f64 * self.turns_a_frame).fract());
            let step = *step * damping;
            for ((sound, kicks), impulse) in output.iter_mut().zip(&self.kicks).zip(impulses) {
                *state += *input * (impulse + kicks[0]) + *other_input * kicks[1];
                *sound = [0, 1].map(|ear| sound[ear] + angle.re * (ears[ear] * *state).re);
                (*state, angle) = (*state * step, angle * turn);
            }
            if state.l1_norm() < crate::coupled::STILL {
                *state = Complex64::ZERO;
            }
        }
        self.kicks.fill([0.0; 2]);
    }
}

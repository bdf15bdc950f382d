//! A vibraphone's motor: a share of some partials that swells and fades as a fan turns.
//!
//! It rings those partials a second time, from the same impulses, so the kernels need not know of it.

use std::f64::consts::TAU;

use num_complex::Complex64;
use pulp::Arch;

use crate::direct::DirectBank;
use crate::modulation::bent;
use crate::{Motor, Partial, Shaft};

/// The state of a voice's motor.
pub(crate) struct MotorState {
    turns_per_frame: f64,
    modes: Vec<PulsingMode>,
    states: Vec<Complex64>,
    /// The modes' coefficients, for a hop with no force and no damping.
    bank: DirectBank,
    /// One hop of the modes' sound, before the fan.
    sound: Vec<[f64; 2]>,
    /// The impulses that touches gave the playing place and the damper's, in each sample of this hop.
    pub(crate) kicks: Vec<[f64; 2]>,
}

struct PulsingMode {
    partial: Partial,
    unbent: Partial,
    /// The mode's index among the voice's partials.
    index: Option<usize>,
}

impl MotorState {
    pub(crate) fn new(motor: &Motor, partials: &[Partial], rate_hz: f64, hop: usize) -> Self {
        let sounding: Vec<_> =
            motor.partials.iter().copied().filter(|partial| partial.sounds_at(rate_hz)).collect();
        let mode = |&partial: &Partial| PulsingMode {
            partial,
            unbent: partial,
            index: partials.iter().position(|other| other.pole == partial.pole),
        };
        Self {
            turns_per_frame: motor.hz / rate_hz,
            modes: sounding.iter().map(mode).collect(),
            states: vec![Complex64::ZERO; sounding.len()],
            bank: DirectBank::new(&sounding, rate_hz),
            sound: vec![[0.0; 2]; hop],
            kicks: vec![[0.0; 2]; hop],
        }
    }

    /// Sets each frequency to `ratio` times its unbent value, and each decay time to `ring` times its own.
    pub(crate) fn bend(&mut self, ratio: f64, ring: f64, rate_hz: f64) {
        for PulsingMode { partial, unbent, .. } in &mut self.modes {
            let Partial { pole, ears, .. } = bent(unbent, ratio, rate_hz);
            partial.ears = ears;
            partial.pole = Complex64::new(pole.re / ring, pole.im);
        }
        self.bank.set(self.modes.iter().map(|mode| mode.partial), rate_hz);
    }

    /// Follows a move of the body's playing place (0) or its damper's (1).
    pub(crate) fn move_place(&mut self, place: usize, inputs: &[f64]) {
        for PulsingMode { partial, index, .. } in &mut self.modes {
            let input = if place == 0 { &mut partial.input } else { &mut partial.damper_input };
            *input = index.and_then(|index| inputs.get(index).copied()).unwrap_or(0.0);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.states.fill(Complex64::ZERO);
    }

    /// Adds one hop, at whose start the fans stand as `shaft` says. Unless it `is_forced`, the impulses are zero.
    pub(crate) fn run(
        &mut self,
        arch: Arch,
        shaft: Shaft,
        damping: f64,
        is_forced: bool,
        impulses: &[f64],
        output: &mut [[f64; 2]],
    ) {
        let sound = &mut self.sound[..output.len()];
        sound.fill([0.0; 2]);
        if is_forced || damping != 1.0 {
            for ((mode, state), direct) in
                self.modes.iter().zip(&mut self.states).zip(self.bank.direct_modes())
            {
                let Partial { input, damper_input, ears, .. } = mode.partial;
                let step = direct.step * damping;
                for ((frame, kicks), impulse) in sound.iter_mut().zip(&self.kicks).zip(impulses) {
                    *state += input * (impulse + kicks[0]) + damper_input * kicks[1];
                    *frame = [0, 1].map(|ear| frame[ear] + (ears[ear] * *state).re);
                    *state *= step;
                }
            }
            self.kicks.fill([0.0; 2]);
        } else {
            self.bank.run(arch, &mut self.states, impulses, sound);
        }
        let spent =
            self.states.iter_mut().filter(|state| state.l1_norm() < crate::coupled::MIN_STATE);
        spent.for_each(|state| *state = Complex64::ZERO);

        // cos((n + 1)θ) = 2·cos θ·cos nθ − cos((n − 1)θ).
        let turn = TAU * self.turns_per_frame * shaft.speed;
        let angle = TAU * (shaft.frames * self.turns_per_frame).fract();
        let (twice_cosine, mut last, mut fan) =
            (2.0 * turn.cos(), (angle - turn).cos(), angle.cos());
        for (sum, frame) in output.iter_mut().zip(sound) {
            *sum = [sum[0] + fan * frame[0], sum[1] + fan * frame[1]];
            (last, fan) = (fan, twice_cosine * fan - last);
        }
    }
}

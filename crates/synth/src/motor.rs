//! A vibraphone's motor: a share of some partials that swells and fades as a fan turns.
//!
//! It rings those partials a second time, from the same impulses, so the kernels need not know of it.

use std::f64::consts::TAU;

use num_complex::Complex64;
use pulp::Arch;

use crate::modulation::bent;
use crate::{Motor, Partial, Shaft};

/// The frames of a free mode that are worked out side by side.
const STRIDE: usize = 8;

/// The state of a voice's motor.
pub(crate) struct MotorState {
    turns_per_frame: f64,
    modes: Vec<PulsingMode>,
    /// The impulses that touches gave the playing place and the damper's, in each sample of this hop.
    pub(crate) kicks: Vec<[f64; 2]>,
}

struct PulsingMode {
    partial: Partial,
    unbent: Partial,
    /// The mode's index among the voice's partials.
    index: Option<usize>,
    step: Complex64,
    state: Complex64,
}

impl MotorState {
    pub(crate) fn new(motor: &Motor, partials: &[Partial], rate_hz: f64, hop: usize) -> Self {
        let sounding = motor.partials.iter().filter(|partial| partial.sounds_at(rate_hz));
        let at_rest = |&partial: &Partial| PulsingMode {
            partial,
            unbent: partial,
            index: partials.iter().position(|other| other.pole == partial.pole),
            step: (partial.pole / rate_hz).exp(),
            state: Complex64::ZERO,
        };
        Self {
            turns_per_frame: motor.hz / rate_hz,
            modes: sounding.map(at_rest).collect(),
            kicks: vec![[0.0; 2]; hop],
        }
    }

    /// Sets each frequency to `ratio` times its unbent value, and each decay time to `ring` times its own.
    pub(crate) fn bend(&mut self, ratio: f64, ring: f64, rate_hz: f64) {
        for PulsingMode { partial, unbent, step, .. } in &mut self.modes {
            let Partial { pole, ears, .. } = bent(unbent, ratio, rate_hz);
            partial.ears = ears;
            *step = (Complex64::new(pole.re / ring, pole.im) / rate_hz).exp();
        }
    }

    /// Follows a move of the body's playing place (0) or its damper's (1).
    pub(crate) fn move_place(&mut self, place: usize, inputs: &[f64]) {
        for PulsingMode { partial, index, .. } in &mut self.modes {
            let input = if place == 0 { &mut partial.input } else { &mut partial.damper_input };
            *input = index.and_then(|index| inputs.get(index).copied()).unwrap_or(0.0);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.modes.iter_mut().for_each(|mode| mode.state = Complex64::ZERO);
    }

    /// Adds one hop, at whose start the fans stand as `shaft` says. A hop with no force has no `impulses`.
    pub(crate) fn run(
        &mut self,
        arch: Arch,
        shaft: Shaft,
        damping: f64,
        impulses: Option<&[f64]>,
        output: &mut [[f64; 2]],
    ) {
        let turn = Complex64::cis(TAU * self.turns_per_frame * shaft.speed);
        let first_angle = Complex64::cis(TAU * (shaft.frames * self.turns_per_frame).fract());
        let fan = Phasors::new([first_angle; 2], turn);
        for PulsingMode { partial, step, state, .. } in &mut self.modes {
            let Partial { input, damper_input, ears, .. } = *partial;
            let step = *step * damping;
            if let Some(impulses) = impulses {
                let mut angle = first_angle;
                for ((sound, kicks), impulse) in output.iter_mut().zip(&self.kicks).zip(impulses) {
                    *state += input * (impulse + kicks[0]) + damper_input * kicks[1];
                    *sound = [0, 1].map(|ear| sound[ear] + angle.re * (ears[ear] * *state).re);
                    (*state, angle) = (*state * step, angle * turn);
                }
            } else if *state != Complex64::ZERO {
                let mode = Phasors::new([ears[0] * *state, ears[1] * *state], step);
                arch.dispatch(
                    #[inline(always)]
                    || add_product(&mode, &fan, output),
                );
                *state *= mode.leap.powu((output.len() / STRIDE) as u32);
            }
            if state.l1_norm() < crate::coupled::MIN_STATE {
                *state = Complex64::ZERO;
            }
        }
        if impulses.is_some() {
            self.kicks.fill([0.0; 2]);
        }
    }
}

/// A phasor at each ear, in each of [`STRIDE`] frames.
#[derive(Clone, Copy)]
struct Phasors {
    re: [f64; 2 * STRIDE],
    im: [f64; 2 * STRIDE],
    /// The factor that carries them all to the next frames.
    leap: Complex64,
}

impl Phasors {
    #[inline(always)]
    fn new(ears: [Complex64; 2], step: Complex64) -> Self {
        let mut phasors = Self { re: [0.0; _], im: [0.0; _], leap: step };
        for (lane, ear) in ears.into_iter().enumerate() {
            (phasors.re[lane], phasors.im[lane]) = (ear.re, ear.im);
        }
        // Each round doubles the frames that are known.
        for known in [2, 4, 8] {
            for lane in 0..known {
                let later = Complex64::new(phasors.re[lane], phasors.im[lane]) * phasors.leap;
                (phasors.re[known + lane], phasors.im[known + lane]) = (later.re, later.im);
            }
            phasors.leap *= phasors.leap;
        }
        phasors
    }

    #[inline(always)]
    fn advance(&mut self) {
        for (re, im) in self.re.iter_mut().zip(&mut self.im) {
            Complex64 { re: *re, im: *im } = Complex64::new(*re, *im) * self.leap;
        }
    }
}

/// Adds the product of two phasors' real parts to whole strides of frames.
#[inline(always)]
fn add_product(&(mut mode): &Phasors, &(mut fan): &Phasors, output: &mut [[f64; 2]]) {
    for samples in output.as_flattened_mut().as_chunks_mut::<{ 2 * STRIDE }>().0 {
        for (lane, sample) in samples.iter_mut().enumerate() {
            *sample += mode.re[lane] * fan.re[lane];
        }
        mode.advance();
        fan.advance();
    }
}

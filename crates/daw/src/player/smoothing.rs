//! Parameters that glide to their positions, a hop at a time.

use strum::EnumCount;

use crate::{Parameter, Values};

/// The time constant of the glide.
const GLIDE_S: f64 = 0.015;
/// A position this near its target has arrived, so that the engines can return to their quicker kernel.
const ARRIVED: f64 = 1e-4;

#[derive(Clone)]
pub(super) struct Smoothed {
    positions: [f64; Parameter::COUNT],
    values: [f64; Parameter::COUNT],
    /// The share of the remaining way that each hop goes.
    share: f64,
}

impl Smoothed {
    pub(super) fn new(values: &Values, hops_per_s: f64) -> Self {
        let share = 1.0 - (-(GLIDE_S * hops_per_s).recip()).exp();
        let mut smoothed = Self { positions: [f64::NAN; _], values: [0.0; _], share };
        smoothed.follow(values, true);
        smoothed
    }

    /// Glides through one hop, or goes all the way at once.
    pub(super) fn follow(&mut self, values: &Values, is_at_once: bool) {
        for (index, &parameter) in Parameter::ALL.iter().enumerate() {
            let target = parameter.resting(values.get(parameter));
            let position = &mut self.positions[index];
            if *position != target {
                let way = target - *position;
                *position = if is_at_once || way.abs() < ARRIVED {
                    target
                } else {
                    *position + self.share * way
                };
                self.values[index] = parameter.value(*position);
            }
        }
    }

    pub(super) fn value(&self, parameter: Parameter) -> f64 {
        self.values[parameter as usize]
    }
}

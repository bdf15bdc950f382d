//! A tool that travels round a body.
//!
//! The two modes of a pair with n waves go as cos nθ and sin nθ. So when the tool moves on by an angle,
//! its weights on them turn by n times that angle, and the sum of their squares stays the same.

use std::f64::consts::TAU;

use crate::direct::Lanes;
use crate::{Pair, Voice};

pub(crate) struct Travel {
    /// The voice's pairs, with the indices of their states.
    pairs: Vec<Pair>,
    step_s: f64,

    /// The speed that `rotations` were found for.
    turns_per_s: f64,
    /// For each pair, the sine and the cosine of the angle by which one sample turns its weights.
    rotations: Vec<(f64, f64)>,
}

impl Travel {
    /// `indices` are those of the voice's partials, in the order of the states.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Self {
        let pairs = pairs_of_states(voice, indices);
        let rotations = vec![(0.0, 1.0); pairs.len()];
        Self { pairs, step_s: rate_hz.recip(), turns_per_s: 0.0, rotations }
    }

    /// Carries a place on by one sample.
    #[inline(always)]
    pub(crate) fn step(&mut self, turns_per_s: f64, place: &mut [Lanes]) {
        if turns_per_s != 0.0 {
            self.turn(turns_per_s, place.as_flattened_mut());
        }
    }

    fn turn(&mut self, turns_per_s: f64, weights: &mut [f64]) {
        if std::mem::replace(&mut self.turns_per_s, turns_per_s) != turns_per_s {
            let angle = TAU * turns_per_s * self.step_s;
            for (rotation, pair) in self.rotations.iter_mut().zip(&self.pairs) {
                *rotation = (pair.waves * angle).sin_cos();
            }
        }
        for (&Pair { partials: [first, second], .. }, (sin, cos)) in
            self.pairs.iter().zip(&self.rotations)
        {
            let [a, b] = [weights[first], weights[second]];
            [weights[first], weights[second]] = [cos * a - sin * b, sin * a + cos * b];
        }
    }
}

/// A voice's pairs, with the indices of their states. `indices` are those of its partials, in the order of the states.
pub(crate) fn pairs_of_states(voice: &Voice, indices: &[usize]) -> Vec<Pair> {
    let mut states = vec![None; voice.partials.len()];
    indices.iter().enumerate().for_each(|(state, &partial)| states[partial] = Some(state));
    let state = |partial: usize| *states.get(partial)?;
    let of_states = |&Pair { partials: [first, second], waves }: &Pair| {
        Some(Pair { partials: [state(first)?, state(second)?], waves })
    };
    voice.pairs.iter().filter_map(of_states).collect()
}

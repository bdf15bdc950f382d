//! A search of one parameter's whole range, for where steps have stalled.

use eigentone_instrument::Error;
use nalgebra::DVector;

use super::BodySearch;
use super::steps::{Goal, NEAR_CENTS};
use super::trial::Trial;
use crate::CENT;

/// Across the range, and within a bracket.
const STOPS: f64 = 16.0;
const MAX_NARROWINGS: usize = 12;

impl BodySearch<'_> {
    /// The coarse trials that come nearest, the best first.
    pub(super) fn sweep(&self, start: &Trial, goal: &Goal) -> Result<Vec<Trial>, Error> {
        let bounds @ [low, high] = self.parameters[0].bounds;
        let origin = start.settings[0];
        let mut found = vec![start.clone()];
        // Outward both ways, so that each mode is followed from a close neighbour.
        for end in bounds {
            let stops = (STOPS * (end - origin).abs() / (high - low)).ceil();
            let mut last = start.clone();
            for share in (1..=stops as usize).map(|stop| stop as f64 / stops) {
                let settings = DVector::repeat(1, origin + (end - origin) * share);
                let Some(next) = self.try_settings(settings, false, Some(&last))? else { continue };
                if goal.misses(&last)[0] * goal.misses(&next)[0] < 0.0 {
                    found.push(self.root([last, next.clone()], goal)?);
                }
                found.push(next.clone());
                last = next;
            }
        }
        // Of those that are near enough, the one that is least changed.
        let key = |trial: &Trial| {
            goal.cost(trial).max(NEAR_CENTS * CENT) + 1e-9 * (trial.settings[0] - origin).abs()
        };
        found.sort_by(|a, b| key(a).total_cmp(&key(b)));
        found.truncate(2);
        Ok(found)
    }

    /// False position on the note's miss, with every other guess in the middle so that both ends move.
    fn root(&self, mut ends: [Trial; 2], goal: &Goal) -> Result<Trial, Error> {
        let miss = |trial: &Trial| goal.misses(trial)[0];
        for narrowing in 0..MAX_NARROWINGS {
            let [a, b] = ends.each_ref().map(miss);
            if a.abs().min(b.abs()) < NEAR_CENTS * CENT {
                break;
            }
            let share = if narrowing % 2 == 0 { a / (a - b) } else { 0.5 };
            let settings = ends[0].settings.lerp(&ends[1].settings, share);
            let Some(next) = self.try_settings(settings, false, Some(&ends[0]))? else { break };
            let replaced = usize::from(miss(&next) * a < 0.0);
            ends[replaced] = next;
        }
        let [a, b] = ends;
        Ok(if miss(&a).abs() < miss(&b).abs() { a } else { b })
    }
}

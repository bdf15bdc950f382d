//! Rough solves, which find a bar's corrections where its neighbours do not show them.

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_instrument::numbering::Counting;
use eigentone_modal::{Request, Solved};

use super::arch::Cut;
use super::proxy::Preference;
use super::state::{BeamState, Goal};
use super::{BeamSearch, TRIMMABLE_CENTS};
use crate::outcome::CONFIRMING_CENTS;

/// Up to this many are made, until one is predicted this well.
const ROUGH_SOLVES: usize = 4;
const ROUGH_CENTS: f64 = 8.0;
/// A rough solve has the refined one's mesh at this order, and is good to a few cents.
const ROUGH_ORDER: usize = 3;

impl BeamSearch<'_> {
    /// Moves a search toward its goals, and returns the number of solves.
    pub(super) fn approach(
        &self,
        state: &mut BeamState,
        goals: &[Goal],
        preference: Option<Preference>,
    ) -> Result<usize, Error> {
        for done in 0..ROUGH_SOLVES {
            let estimate = self.proxy(goals, &state.corrections).estimate(&state.point)?;
            let nodes =
                estimate.outer_nodes(goals[0].mode).map(|nodes| state.expected_nodes(nodes));
            let Some(rough_hz) =
                self.rough_hz(self.arch.rounded_cut(&state.point), nodes, goals)?
            else {
                return Ok(done);
            };
            let each = goals.iter().zip(rough_hz).zip(&state.rough_offsets);
            let measured =
                each.map(|((goal, hz), offset)| (hz / estimate.hz(goal.mode)).ln() + offset);
            let surprise_cents = state.corrections.learn(&state.point, measured.collect());
            let preference = preference.filter(|_| surprise_cents > TRIMMABLE_CENTS && done < 2);
            state.point = self.proxy(goals, &state.corrections).propose(state.point, preference)?;
            if surprise_cents < ROUGH_CENTS {
                return Ok(done + 1);
            }
        }
        Ok(ROUGH_SOLVES)
    }

    /// The goals' frequencies in vacuum by a rough solve, if the bar can be made and has those modes.
    fn rough_hz(
        &self,
        cut: Cut,
        nodes: Option<[f64; 2]>,
        goals: &[Goal],
    ) -> Result<Option<Vec<f64>>, Error> {
        let design = self.drilled(cut, nodes)?;
        let Ok(parts) = Part::validated(&design) else { return Ok(None) };
        let request = Request {
            is_preview: true,
            first_order: Some(ROUGH_ORDER),
            even_across_width: parts[0].is_mirrored(1),
            ..Request::bending(goals[goals.len() - 1].mode + 1, CONFIRMING_CENTS)
        };
        let solved = Solved::new(&design, &parts, &request, self.tuner.job.quiet())?;
        let index =
            |goal: &Goal| Counting::Partials.mode(0, goal.mode + 1).index(&design, solved.modes());
        Ok(goals.iter().map(|goal| Some(solved.modes()[index(goal)?].hz)).collect())
    }
}

//! The pitches of those modes for which a stand-in theory is not good enough.
//!
//! A sound's tolerance loosens with frequency, so a thick plate may serve for all but its lowest modes.
//! Those are solved again in 3-D, and keep their shapes and decays.

use eigentone_geometry::{Kind, MAX_MODES, Part, Request, SolveError, Wanted};
use eigentone_model::Design;
use eigentone_solver::Job;

use crate::mode::Mode;
use crate::ranked::RankedMode;
use crate::refinement::ModeIndex;
use crate::solved::Solved;
use crate::track::ClassRefinement;

/// The lowest modes of a sound, which carry its pitch. Above them a stand-in may take all of the
/// tolerance.
const PITCH_MODES: usize = 16;

/// A mode whose stand-in may be off by more than its error bar holds.
pub(crate) struct Unfit {
    /// The mode's place among those chosen.
    place: usize,
    /// The cents that its error bar lacks.
    missing_cents: f64,
    /// Whether it must be solved again, or else may have a wider error bar.
    is_solved_again: bool,
}

/// What a truer model is asked for, to find again the modes up to a frequency. It may be a little stiffer.
pub(crate) fn wanted_again(top_hz: f64) -> Wanted {
    Wanted::Below { hz: 1.05 * top_hz, max_count: MAX_MODES }
}

/// The unfit modes among the `chosen`, in rising order.
pub(crate) fn unfit_modes(
    tracks: &[ClassRefinement],
    chosen: &[ModeIndex],
    request: &Request,
) -> Vec<Unfit> {
    let excess = |(place, index): (usize, &ModeIndex)| {
        let track = &tracks[index.class];
        let RankedMode { hz, error_cents, .. } = track.current.modes[index.rank];
        let cents = track.class.stand_in_cents.as_ref()?(hz);
        let missing_cents = (cents - request.stand_in_cents_at(hz)).max(0.0);
        let is_unrefined = request.loosens_above_hz.is_finite()
            && !track.is_final
            && error_cents > request.cents_at(hz, false);
        let is_colour = request.loosens_above_hz.is_finite() && place >= PITCH_MODES;
        let is_solved_again = hz > request.known_below_hz
            && (is_unrefined || !is_colour || cents > request.cents_at(hz, false));
        (missing_cents > 0.0 || is_unrefined).then_some(Unfit {
            place,
            missing_cents,
            is_solved_again,
        })
    };
    chosen.iter().enumerate().filter_map(excess).collect()
}

impl Solved {
    /// The solve with the frequencies of 3-D elasticity for some [`unfit_modes`]. If those cannot be
    /// solved, their error bars widen.
    pub(crate) fn corrected(
        mut self,
        unfit: &[Unfit],
        design: &Design,
        parts: &[Part],
        request: &Request,
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        if unfit.is_empty() {
            return Ok(self);
        }
        let again =
            || unfit.iter().filter(|mode| mode.is_solved_again).map(|mode| self.modes[mode.place]);
        let cents = request.pitch_cents();
        let top_hz = again().next_back().map_or(0.0, |mode| mode.hz);
        let only_transverse = again().all(|mode| mode.kind == Kind::Transverse);
        let is_counted = |mode: &&Mode| mode.kind == Kind::Transverse && mode.hz <= top_hz;
        let lowest = Request {
            // With the count known, the solve need not guess it and start again.
            wanted: match only_transverse && parts.len() == 1 {
                true => Wanted::Transverse(self.modes.iter().filter(is_counted).count()),
                false => wanted_again(top_hz),
            },
            cents,
            other_cents: cents,
            allows_stand_in: false,
            only_transverse,
            probe: None,
            ..*request
        };
        let exact = match again().next().map(|_| Self::new(design, parts, &lowest, job)) {
            Some(Err(error)) if error.is_cancelled() => return Err(error),
            Some(Ok(solved)) => solved.modes,
            _ => Vec::new(),
        };
        for &Unfit { place, missing_cents, .. } in unfit {
            let stood_in = self.modes[place];
            let is_alike =
                |other: &&Mode| (other.part, other.kind) == (stood_in.part, stood_in.kind);
            // Both of a round sheet's pair take the pitch of the first.
            let rank =
                self.modes[..place].iter().filter(is_alike).count() - self.chosen[place].copy;
            let mode = &mut self.modes[place];
            match exact.iter().filter(is_alike).nth(rank) {
                Some(exact) => (mode.hz, mode.error_cents) = (exact.hz, exact.error_cents),
                None => mode.error_cents += missing_cents,
            }
        }
        Ok(self.sorted())
    }

    /// The solve with its modes in rising order again, and each class's still in order of rank.
    pub(crate) fn sorted(mut self) -> Self {
        let mut floors_hz = vec![0.0; self.classes.len()];
        for (mode, index) in self.modes.iter_mut().zip(&self.chosen) {
            mode.hz = mode.hz.max(floors_hz[index.class]);
            floors_hz[index.class] = mode.hz;
        }
        let mut all: Vec<_> =
            self.modes.into_iter().zip(self.chosen.into_iter().zip(self.steps)).collect();
        all.sort_by(|a, b| a.0.hz.total_cmp(&b.0.hz));
        (self.modes, (self.chosen, self.steps)) = all.into_iter().unzip();
        self
    }
}

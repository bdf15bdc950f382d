//! Which of a sheet's coupled modes still move enough to stretch it.
//!
//! The work goes as the square of their number. High modes die first, and a blow on a line of symmetry leaves
//! half of the modes still. Any touch brings them all back.

use crate::direct::{ComplexLanes, WIDTH};

/// A mode is left out once it holds less than this share of the energy, which is −80 dB, and is not growing.
const STILL_SHARE: f64 = 1e-8;
/// The kicks over which each mode's peak energy is taken, and how often in those it is looked at.
const WINDOW_KICKS: usize = 1024;
const SAMPLED_KICKS: usize = 31;

/// The coupled modes that have not been left out.
pub(super) struct MovingModes {
    /// Each coupled partial's place among the states, unless it is too high to sound.
    places: Vec<Option<usize>>,
    /// The ranks, among the coupled partials, of those that still move.
    pub(super) ranks: Vec<usize>,
    /// Each coupled partial's peak energy in the last window, and in this one.
    peaks: Vec<[f64; 2]>,
    kicks: usize,
}

impl MovingModes {
    pub(super) fn new(places: Vec<Option<usize>>) -> Self {
        let count = places.len();
        Self { places, ranks: (0..count).collect(), peaks: vec![[0.0; 2]; count], kicks: 0 }
    }

    /// The place among the states of each mode that still moves.
    #[inline(always)]
    pub(super) fn places(&self) -> impl Iterator<Item = Option<usize>> {
        self.ranks.iter().map(|&rank| self.places[rank])
    }

    pub(super) fn is_all(&self) -> bool {
        self.ranks.len() == self.places.len()
    }

    /// Brings every mode back.
    pub(super) fn restore(&mut self) {
        if std::mem::take(&mut self.kicks) > 0 {
            self.ranks.clear();
            self.ranks.extend(0..self.places.len());
            self.peaks.fill([0.0; 2]);
        }
    }

    /// Counts one kick, and returns whether any mode has now been left out.
    #[inline(always)]
    pub(super) fn update(&mut self, parts: &[ComplexLanes]) -> bool {
        self.kicks += 1;
        if self.kicks.is_multiple_of(SAMPLED_KICKS) {
            for (place, [_, peak]) in self.places.iter().zip(&mut self.peaks) {
                let energy =
                    |at: usize| parts[at / WIDTH].iter().map(|part| part[at % WIDTH].powi(2)).sum();
                *peak = peak.max(place.map_or(0.0, energy));
            }
        }
        self.kicks.is_multiple_of(WINDOW_KICKS) && self.end_window()
    }

    fn end_window(&mut self) -> bool {
        let whole: f64 = self.peaks.iter().map(|[_, peak]| peak).sum();
        let count = self.ranks.len();
        let is_moving = |rank: &usize| {
            let [before, peak] = self.peaks[*rank];
            peak >= STILL_SHARE * whole || peak > before
        };
        self.ranks.retain(is_moving);
        self.peaks.iter_mut().for_each(|peaks| *peaks = [peaks[1], 0.0]);
        self.ranks.len() < count
    }
}

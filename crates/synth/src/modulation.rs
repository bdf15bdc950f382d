//! A body's pitch bend and its gain at each ear, and how far its tables have caught up with them.
//!
//! The direct kernel's steps are cheap, and follow at once. The spectral kernel's lines cost about ten
//! hops of the direct one, so they are rebuilt a few at a time once nothing has moved for a while.

use std::f64::consts::PI;
use std::ops::Range;

use num_complex::Complex64;

use crate::Partial;
use crate::direct::WIDTH;
use crate::lookahead::LOOKAHEAD_HOPS;
use crate::touch::MAX_BEND;

/// The hops with no change before lines are rebuilt. By then the old lines have cancelled any
/// lookahead.
const STEADY_HOPS: usize = 2 * LOOKAHEAD_HOPS;
/// A mode that is bent past half the rate turns by this angle in a sample, unheard.
const MAX_ANGLE: f64 = 0.999 * PI;

pub(crate) struct Modulation {
    /// The sampled partials with no bend, in the order of the states.
    partials: Vec<Partial>,
    rate_hz: f64,
    /// The factor on every frequency, and the factor that the direct kernel's steps were made for.
    ratio: f64,
    stepped_ratio: f64,
    /// Each ear's gain, and the gains at the end of the last hop.
    gains: [f64; 2],
    heard_gains: [f64; 2],
    /// The lines that are out of date. The range always ends at the number of lines.
    stale_lines: Range<usize>,
    steady_hops: usize,
    /// Whether the bend or a gain has ever left 1, for which an accelerator's tables were made.
    pub(crate) has_moved: bool,
}

impl Modulation {
    /// No bend and unit gains. The first `lines` of the partials have a spectral line each.
    pub(crate) fn new(partials: Vec<Partial>, lines: usize, rate_hz: f64) -> Self {
        Self {
            partials,
            rate_hz,
            ratio: 1.0,
            stepped_ratio: 1.0,
            gains: [1.0; 2],
            heard_gains: [1.0; 2],
            stale_lines: lines..lines,
            steady_hops: 0,
            has_moved: false,
        }
    }

    pub(crate) fn bend(&mut self, ratio: f64) {
        let ratio = ratio.clamp(MAX_BEND.recip(), MAX_BEND);
        if ratio.is_finite() && ratio != self.ratio {
            self.ratio = ratio;
            self.outdate_lines();
        }
    }

    /// Sets each ear's gain. A body that `is_silent` needs no ramp.
    pub(crate) fn set_gains(&mut self, gains: [f64; 2], is_silent: bool) {
        if gains != self.gains {
            self.gains = gains;
            self.outdate_lines();
        }
        if is_silent {
            self.heard_gains = gains;
        }
    }

    fn outdate_lines(&mut self) {
        self.stale_lines.start = 0;
        self.steady_hops = 0;
        self.has_moved = true;
    }

    pub(crate) fn has_stale_lines(&self) -> bool {
        !self.stale_lines.is_empty()
    }

    /// The bend's ratio, if the direct kernel has not yet been given it.
    pub(crate) fn take_new_ratio(&mut self) -> Option<f64> {
        (std::mem::replace(&mut self.stepped_ratio, self.ratio) != self.ratio).then_some(self.ratio)
    }

    /// The gains at the start and the end of the coming hop, unless they are all 1.
    pub(crate) fn take_ramp(&mut self) -> Option<[[f64; 2]; 2]> {
        let ramp = [std::mem::replace(&mut self.heard_gains, self.gains), self.gains];
        (ramp != [[1.0; 2]; 2]).then_some(ramp)
    }

    /// Passes one hop, and returns the lines to rebuild in it.
    pub(crate) fn take_due_lines(&mut self, hop: usize) -> Range<usize> {
        self.steady_hops += 1;
        let count = if self.steady_hops > STEADY_HOPS { WIDTH * hop.div_ceil(128) } else { 0 };
        let first = self.stale_lines.start;
        self.stale_lines.start = self.stale_lines.end.min(first + count);
        first..self.stale_lines.start
    }

    /// Every partial as it is now bent.
    pub(crate) fn bent_partials(&self) -> impl Iterator<Item = Partial> {
        self.partials.iter().map(|partial| bent(partial, self.ratio, self.rate_hz))
    }

    /// One bent partial with the gains in its ears, as its spectral line needs it.
    pub(crate) fn heard_partial(&self, index: usize) -> Partial {
        let partial = bent(&self.partials[index], self.ratio, self.rate_hz);
        Partial { ears: [0, 1].map(|ear| partial.ears[ear] * self.gains[ear]), ..partial }
    }
}

/// A sampled partial with its frequency multiplied by `ratio`, and still half a step ahead.
pub(crate) fn bent(partial: &Partial, ratio: f64, rate_hz: f64) -> Partial {
    let turn = partial.pole.im * ratio / rate_hz;
    let is_heard = turn < PI;
    let turn = if is_heard { turn } else { MAX_ANGLE };
    let lead = Complex64::from_polar(is_heard.into(), (turn - partial.pole.im / rate_hz) / 2.0);
    Partial {
        pole: Complex64::new(partial.pole.re, turn * rate_hz),
        ears: partial.ears.map(|ear| ear * lead),
        ..*partial
    }
}

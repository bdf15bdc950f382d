//! A body's pitch bend, its controls and its gain at each ear, and how far its tables have caught up with them.
//!
//! The direct kernel's steps are cheap, and follow at once. The spectral kernel's lines cost about ten
//! hops of the direct one, so they are rebuilt a few at a time once nothing has moved for a while.

use std::f64::consts::PI;
use std::ops::Range;

use num_complex::Complex64;

use crate::direct::WIDTH;
use crate::lookahead::LOOKAHEAD_HOPS;
use crate::spectral::MAX_DECAY;
use crate::touch::MAX_BEND;
use crate::{BodyControls, EngineSettings, Pair, Partial};

/// The hops with no change before lines are rebuilt. By then the old lines have cancelled any
/// lookahead.
const STEADY_HOPS: usize = 2 * LOOKAHEAD_HOPS;
/// A mode that is bent past half the rate turns by this angle in a sample, unheard.
const MAX_ANGLE: f64 = 0.999 * PI;

pub(crate) struct Modulation {
    /// The sampled partials with no bend, in the order of the states.
    partials: Vec<Partial>,
    /// For each partial, the logarithm of its frequency over that of its pair. It is empty if there are no pairs.
    splits: Vec<f64>,
    rate_hz: f64,
    /// The fastest decay that a spectral line can have, in nepers a second.
    max_decay: f64,
    /// The bend's factor on every frequency.
    bend_ratio: f64,
    controls: BodyControls,
    /// The bend and the controls that the direct kernel's steps were made for.
    stepped: (f64, BodyControls),
    /// Whether the lines that are out of date were made for other decay times.
    is_ring_stale: bool,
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
    /// No bend and unit gains. The first `lines` of the partials have a spectral line each, and `pairs` index them.
    pub(crate) fn new(
        partials: Vec<Partial>,
        pairs: &[Pair],
        lines: usize,
        EngineSettings { rate_hz, hop, .. }: EngineSettings,
    ) -> Self {
        Self {
            splits: splits(&partials, pairs),
            partials,
            rate_hz,
            max_decay: MAX_DECAY * rate_hz / hop as f64,
            bend_ratio: 1.0,
            controls: BodyControls::default(),
            stepped: (1.0, BodyControls::default()),
            is_ring_stale: false,
            gains: [1.0; 2],
            heard_gains: [1.0; 2],
            stale_lines: lines..lines,
            steady_hops: 0,
            has_moved: false,
        }
    }

    pub(crate) fn bend(&mut self, ratio: f64) {
        let ratio = ratio.clamp(MAX_BEND.recip(), MAX_BEND);
        if ratio.is_finite() && ratio != self.bend_ratio {
            self.bend_ratio = ratio;
            self.outdate_lines();
        }
    }

    pub(crate) fn set_controls(&mut self, mut controls: BodyControls) {
        if self.splits.is_empty() {
            controls.unevenness = 1.0;
        }
        if controls != self.controls {
            self.is_ring_stale = self.has_stale_ring() || controls.ring != self.controls.ring;
            self.controls = controls;
            self.outdate_lines();
        }
    }

    /// Whether some lines still have the lifetimes of another ring.
    pub(crate) fn has_stale_ring(&self) -> bool {
        self.is_ring_stale && self.has_stale_lines()
    }

    /// The factor on every frequency, of the bend and the controls together.
    fn ratio(&self) -> f64 {
        (self.bend_ratio * self.controls.pitch).clamp(MAX_BEND.recip(), MAX_BEND)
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

    /// The factor on every frequency and the controls, if the direct kernel has not yet been given them.
    pub(crate) fn take_change(&mut self) -> Option<(f64, BodyControls)> {
        let now = (self.bend_ratio, self.controls);
        (std::mem::replace(&mut self.stepped, now) != now).then(|| (self.ratio(), self.controls))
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
        self.is_ring_stale = self.has_stale_ring();
        first..self.stale_lines.start
    }

    /// Every partial as it is now bent.
    pub(crate) fn bent_partials(&self) -> impl Iterator<Item = Partial> {
        (0..self.partials.len()).map(|index| self.bent_partial(index))
    }

    fn bent_partial(&self, index: usize) -> Partial {
        let BodyControls { ring, unevenness, .. } = self.controls;
        let split = self.splits.get(index).map_or(1.0, |split| (split * (unevenness - 1.0)).exp());
        let mut partial = bent(&self.partials[index], self.ratio() * split, self.rate_hz);
        // A mode with no line is zeroed soon after a force, and so cannot ring longer.
        if index < self.stale_lines.end {
            partial.pole.re = (partial.pole.re / ring).max(-self.max_decay);
        }
        partial
    }

    /// One bent partial with the gains in its ears, as its spectral line needs it.
    pub(crate) fn heard_partial(&self, index: usize) -> Partial {
        let partial = self.bent_partial(index);
        Partial { ears: [0, 1].map(|ear| partial.ears[ear] * self.gains[ear]), ..partial }
    }
}

/// The logarithm of each partial's frequency over its pair's mean, which the energies of a blow weight.
fn splits(partials: &[Partial], pairs: &[Pair]) -> Vec<f64> {
    let mut splits = vec![0.0; if pairs.is_empty() { 0 } else { partials.len() }];
    for &Pair { partials: [first, second], .. } in pairs {
        let interval = (partials[second].hz() / partials[first].hz()).ln();
        let energies =
            [first, second].map(|index| partials[index].input.powi(2) + f64::MIN_POSITIVE);
        let share = energies[1] / (energies[0] + energies[1]);
        splits[first] = -share * interval;
        splits[second] = (1.0 - share) * interval;
    }
    splits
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

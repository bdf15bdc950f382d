//! Which modes to solve, and how well.

use std::ops::RangeInclusive;

use nalgebra::Vector3;

/// The most modes in one solve.
pub const MAX_MODES: usize = 3000;
/// The tolerances that may be asked for.
pub const CENTS: RangeInclusive<f64> = 0.01..=100.0;

/// Which modes a caller needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wanted {
    /// The lowest, of every kind.
    Lowest(usize),
    /// The modes below a frequency, up to a number of them.
    Below {
        /// The frequency below which modes are wanted.
        hz: f64,
        /// The greatest number of modes to return.
        max_count: usize,
    },
    /// Every mode up to this many that bend a bar lengthwise.
    Bending(usize),
    /// Every mode up to this many transverse ones of a plate or a beam.
    Transverse(usize),
}

/// A push on a body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Force {
    /// The index of the part that is pushed.
    pub part: usize,
    /// The point at which the force acts.
    pub position_m: Vector3<f64>,
    /// The force's direction, of unit length.
    pub direction: Vector3<f64>,
}

/// Which modes to solve, and to what tolerance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Request {
    /// The modes that the caller needs.
    pub wanted: Wanted,
    /// The greatest error bar on a mode that bends a bar lengthwise. For every body, it also sets
    /// the eigensolver's residual and how deeply corners are graded.
    pub cents: f64,
    /// The greatest on any other.
    pub other_cents: f64,
    /// Above this frequency the tolerance loosens as its cube.
    pub loosens_above_hz: f64,
    /// Below this frequency another solve gives the modes, so the tolerance gets no tighter than it is here.
    pub known_below_hz: f64,
    /// Leaves out a bar's torsion and lateral modes, which halves the work.
    pub even_across_width: bool,
    /// Leaves out the classes of a plate or a beam that hold no transverse modes.
    pub only_transverse: bool,
    /// Whether a cheaper theory may stand in for 3-D elasticity, where its error fits the tolerance.
    pub allows_stand_in: bool,
    /// The one piece to solve; all of them when absent.
    pub part: Option<usize>,
    /// Where each step of refinement measures each mode's strike weight.
    pub probe: Option<Force>,
    /// Stops at the first step of refinement, with no error bars and no proof that no mode was skipped.
    pub is_preview: bool,
    /// The order of the first step, in place of the one that suits the shape.
    pub first_order: Option<usize>,
}

impl Request {
    /// The lowest modes of every kind, all to one tolerance.
    pub fn lowest(count: usize, cents: f64) -> Self {
        Self {
            wanted: Wanted::Lowest(count),
            cents,
            other_cents: cents,
            loosens_above_hz: f64::INFINITY,
            known_below_hz: 0.0,
            even_across_width: false,
            only_transverse: false,
            allows_stand_in: true,
            part: None,
            probe: None,
            is_preview: false,
            first_order: None,
        }
    }

    /// The lowest modes of every kind, as quickly as they can be had.
    pub fn preview(count: usize) -> Self {
        Self { is_preview: true, ..Self::lowest(count, *CENTS.end()) }
    }

    /// The lowest modes that bend a bar lengthwise. Others come with them, to no tolerance.
    pub fn bending(count: usize, cents: f64) -> Self {
        Self {
            wanted: Wanted::Bending(count),
            other_cents: f64::INFINITY,
            even_across_width: true,
            ..Self::lowest(count, cents)
        }
    }

    /// The tolerance for the lowest modes' pitches. A request that loosens is a sound's, whose error
    /// bars may be wider than a cent only because they overstate the error. A stand-in's does not.
    pub fn pitch_cents(&self) -> f64 {
        if self.loosens_above_hz.is_finite() { self.other_cents.min(1.0) } else { self.other_cents }
    }

    /// The error that a stand-in theory may have at a frequency, which is half of the tolerance.
    pub fn stand_in_cents_at(&self, hz: f64) -> f64 {
        0.5 * Self { other_cents: self.pitch_cents(), ..*self }.cents_at(hz, false)
    }

    /// The tolerance for one mode.
    pub fn cents_at(&self, hz: f64, bends_lengthwise: bool) -> f64 {
        let cents = if bends_lengthwise { self.cents } else { self.other_cents };
        cents * (hz.max(self.known_below_hz) / self.loosens_above_hz).max(1.0).powi(3)
    }
}

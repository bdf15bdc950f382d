//! The distances under which a drawing's flaws are healed, and the limit on the work of healing.

use std::cell::Cell;

use super::DrawingFault;
use super::stroke::{Stroke, box_round, diagonal};

/// About the width of a laser's cut, with room for the rounding of SVG's coordinates.
const GAP_MM: f64 = 0.301;
/// Over the rounding of a file written to two decimals, and under any slit that can be cut.
const WELD_MM: f64 = 0.008;
const SPECK_MM: f64 = 1.0;
/// Pairs of neighbouring chords that may be compared, in all.
const MAX_COMPARISONS: usize = 60_000_000;

/// The distances by which lines are healed, in the drawing's millimetres before any resizing.
#[derive(Debug)]
pub(super) struct Tolerances {
    /// The diagonal of the drawing.
    pub(super) size: f64,
    /// Points this near differ only by the rounding of arithmetic.
    pub(super) rounding: f64,
    /// Lines this near are one line.
    pub(super) weld: f64,
    /// Loose ends this near are joined.
    pub(super) gap: f64,
    /// An open line no longer than this is a speck.
    pub(super) speck: f64,
    /// A closed contour no larger than this is a speck.
    pub(super) closed_speck: f64,
    comparisons: Cell<usize>,
}

impl Tolerances {
    /// The tolerances for strokes that will be enlarged by `scale` once they are healed.
    pub(super) fn new<'a>(strokes: impl Iterator<Item = &'a Stroke> + Clone, scale: f64) -> Self {
        let extent = box_round(strokes.clone().map(Stroke::rough_bounds)).map_or(0.0, diagonal);
        // A speck far from the part must not coarsen them.
        let size = extent.min(strokes.map(Stroke::rough_length).sum()).max(1e-9);
        let gap = (GAP_MM / scale).clamp(2e-4 * size, 0.02 * size);
        Self {
            size,
            rounding: 1e-6 * size,
            weld: (WELD_MM / scale).clamp(2e-6 * size, 1e-4 * size),
            gap,
            speck: (SPECK_MM / scale).min(5e-3 * size).max(gap),
            closed_speck: gap.min(2e-3 * size),
            comparisons: Cell::new(0),
        }
    }

    /// How far a chord may leave its curve.
    pub(super) fn sag(&self) -> f64 {
        self.weld / 4.0
    }

    /// Counts work that would grow as the square of a crowded drawing, and refuses too much of it.
    pub(super) fn spend(&self, comparisons: usize) -> Result<(), DrawingFault> {
        self.comparisons.set(self.comparisons.get().saturating_add(comparisons));
        if self.comparisons.get() <= MAX_COMPARISONS {
            return Ok(());
        }
        Err(DrawingFault::new(format!(
            "its lines cross and crowd each other past the limit of {MAX_COMPARISONS} pairs"
        ))
        .or_edit("remove hatching and artwork from the drawing"))
    }
}

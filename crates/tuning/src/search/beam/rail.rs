//! Steering a bar's nodes onto its rails.

use std::cell::Cell;

use eigentone_geometry::BeamEstimate;
use eigentone_modal::Error;

use super::arch::{LENGTH, Point};
use super::proxy::Proxy;

/// A node that is off by a hundredth of the length weighs as much as a penalty of this many hundredths.
const NODE_WEIGHT: f64 = 60.0;
const DIFFERENCE_STEP: f64 = 5e-3;
/// The nodes' slopes cost a beam solve for each dimension, so they are kept until the point has moved this far.
const SAME_SLOPES: f64 = 0.1;

/// The point at which the slopes of the nodes' span were last found, and those slopes.
pub(super) type KeptSlopes = Cell<Option<(Point, Point)>>;

impl Proxy<'_> {
    /// Half the distance between the outer nodes of the note, as a refined solve should find it.
    fn half_span_mm(&self, point: &Point, estimate: &BeamEstimate) -> f64 {
        let [first, last] = estimate.outer_nodes(self.goals[0].mode).unwrap_or([0.224, 0.776]);
        point[LENGTH].exp() * ((last - first) / 2.0 + self.corrections.half_span)
    }

    /// How far the nodes are beyond their slack, weighted, with its slopes. With no rail, both are zero.
    pub(super) fn rail_residual(
        &self,
        point: &Point,
        estimate: &BeamEstimate,
        kept: &KeptSlopes,
    ) -> Result<(f64, Point), Error> {
        let Some(rail) = self.rail else { return Ok((0.0, Point::zeros())) };
        let here_mm = self.half_span_mm(point, estimate);
        let off_mm = here_mm - rail.half_span_mm;
        if off_mm.abs() <= rail.slack_mm {
            return Ok((0.0, Point::zeros()));
        }
        let slopes =
            match kept.get().filter(|(found_at, _)| (point - found_at).amax() < SAME_SLOPES) {
                Some((_, slopes)) => slopes,
                None => {
                    let mut slopes = Point::zeros();
                    let [low, high] = &self.arch.bounds;
                    for index in (0..point.len()).filter(|&index| low[index] < high[index]) {
                        let step = if point[index] + DIFFERENCE_STEP > high[index] {
                            -DIFFERENCE_STEP
                        } else {
                            DIFFERENCE_STEP
                        };
                        let nudged = point + Point::ith(index, step);
                        slopes[index] =
                            (self.half_span_mm(&nudged, &self.estimate(&nudged)?) - here_mm) / step;
                    }
                    kept.set(Some((*point, slopes)));
                    slopes
                }
            };
        let weight = NODE_WEIGHT / point[LENGTH].exp();
        Ok((weight * (off_mm - rail.slack_mm.copysign(off_mm)), slopes * weight))
    }
}

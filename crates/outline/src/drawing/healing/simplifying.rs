//! Removing the corners of a contour that are too fine to be meant, and that a mesh would chase.

use eigentone_model::ExtremeByValue;

use crate::drawing::curve::Curve;
use crate::drawing::stroke::{Stroke, swept_area};
use crate::drawing::tolerances::Tolerances;
use crate::point::distance_to;
use crate::{Point, angle_between};

/// The mesher takes a turn of more than this, 4°, for a corner, and refines towards it.
const SMOOTH_TURN: f64 = 0.07;
/// A run of short sides with fewer corners than this costs little, and is left as it is.
const FEW_CORNERS: usize = 12;
/// No more sides than this are replaced by one arc, which bounds the work of fitting it.
const MAX_SIDES: usize = 256;

/// A contour without jitter, sides shorter than the weld, or corners in the middle of a straight side.
pub(super) fn simplified(contour: &Stroke, tolerances: &Tolerances) -> Stroke {
    let contour = without_jitter(contour, tolerances);
    let mut kept = Stroke::new(contour.ends()[0]);
    for curve in contour.curves() {
        let end = kept.ends()[1];
        if [0.5, 1.0].iter().all(|&share| (curve.at(share) - end).norm() < tolerances.weld) {
            continue;
        }
        let last = kept.path.segments.len().checked_sub(1).map(|index| kept.curve(index));
        let is_in_line = last.is_some_and(|last| {
            last.is_straight()
                && curve.is_straight()
                && distance_to([last.from, curve.to()], end) < 1e-6 * (curve.to() - end).norm()
        });
        if is_in_line {
            kept.path.segments.pop();
        }
        kept.path.segments.push(curve.segment);
    }
    kept.path.start_mm = kept.ends()[1].into();
    kept
}

/// A curve that is saved as thousands of short lines, to few decimals, has a false corner at each
/// point. Such a run is replaced by arcs that enclose the same area.
fn without_jitter(contour: &Stroke, tolerances: &Tolerances) -> Stroke {
    let is_short = |curve: &Curve| {
        curve.is_straight() && (curve.to() - curve.from).norm() < 50.0 * tolerances.weld
    };
    let curves: Vec<_> = contour.curves().collect();
    let mut smooth = Stroke::new(contour.ends()[0]);
    for run in curves.chunk_by(|a, b| is_short(a) && is_short(b)) {
        let points: Vec<_> =
            std::iter::once(run[0].from).chain(run.iter().map(Curve::to)).collect();
        let corners = corner_count(&points);
        let kept = if corners < FEW_CORNERS {
            Vec::new()
        } else {
            kept_points(&points, 2.0 * tolerances.weld)
        };
        // Fine teeth keep most of their points, and are meant.
        if kept.is_empty() || 3 * kept.len() > points.len() {
            smooth.path.segments.extend(run.iter().map(|curve| curve.segment));
            continue;
        }
        for &[first, last] in kept.array_windows() {
            let stretch = &points[first..=last];
            let to = points[last];
            // A shallow arc of bulge b on a chord c cuts off an area of b·c²/3.
            let bulge = 3.0 * swept_area(stretch, stretch[0]) / (to - stretch[0]).norm_squared();
            smooth.arc_to(to, if bulge.abs() < 0.5 { bulge } else { 0.0 });
        }
    }
    smooth
}

fn corner_count(points: &[Point]) -> usize {
    let turns = points.array_windows().map(|[a, b, c]| angle_between(b - a, c - b));
    turns.filter(|turn| turn.abs() > SMOOTH_TURN).count()
}

/// The rising indices of the points that Douglas and Peucker's simplification keeps.
fn kept_points(points: &[Point], tolerance: f64) -> Vec<usize> {
    let last = points.len() - 1;
    let mut pending: Vec<_> = (0..last).step_by(MAX_SIDES).skip(1).chain([last]).rev().collect();
    let mut kept = vec![0];
    while let Some(&to) = pending.last() {
        let from = kept[kept.len() - 1];
        let offset = |index: &usize| distance_to([points[from], points[to]], points[*index]);
        let furthest = (from + 1..to).max_by_value(offset);
        match furthest.filter(|index| offset(index) > tolerance) {
            Some(index) => pending.push(index),
            None => kept.extend(pending.pop()),
        }
    }
    kept
}

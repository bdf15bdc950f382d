//! Boolean operations on contours. Clipper works on polygons, so the curves are put back after.

use clipper2_rust::{Path64, Paths64, Point64};
use eigentone_model::ExtremeByValue;

use super::DrawingFault;
use super::chords::Chords;
use super::curve::Curve;
use super::stroke::Stroke;
use super::tolerances::Tolerances;
use crate::Point;

/// Steps of the integer grid across what is operated on.
const GRID_STEPS: f64 = 1e8;

/// Clipper's integer coordinates.
pub(super) struct Grid {
    origin: Point,
    pub(super) steps_per_unit: f64,
}

/// The curve that a side of a polygon follows, and between which of its parameters.
#[derive(Clone, Copy)]
struct Source {
    curve: usize,
    shares: [f64; 2],
}

impl Grid {
    pub(super) fn over([low, high]: [Point; 2]) -> Self {
        Self { origin: low, steps_per_unit: GRID_STEPS / (high - low).max().max(1e-9) }
    }

    pub(super) fn polygon(&self, points: &[Point]) -> Path64 {
        let on_grid = |point: &Point| {
            let steps = (point - self.origin) * self.steps_per_unit;
            // Far outside the box, only the direction matters, and Clipper's products must fit.
            let steps =
                steps.map(|count| count.clamp(-10.0 * GRID_STEPS, 10.0 * GRID_STEPS).round());
            Point64::new(steps.x as i64, steps.y as i64)
        };
        points.iter().map(on_grid).collect()
    }

    fn point(&self, steps: &Point64) -> Point {
        self.origin + Point::new(steps.x as f64, steps.y as f64) / self.steps_per_unit
    }

    /// Closed strokes, which follow the curves of `sources` wherever the polygons do. Corners
    /// closer than `shortest` are taken as one.
    pub(super) fn contours<'a>(
        &self,
        polygons: &Paths64,
        sources: impl Iterator<Item = &'a Stroke>,
        shortest: f64,
        tolerances: &Tolerances,
    ) -> Result<Vec<Stroke>, DrawingFault> {
        let curves: Vec<_> =
            sources.flat_map(Stroke::curves).filter(|curve| !curve.is_straight()).collect();
        let alone = |curve: &Curve| {
            let mut stroke = Stroke::new(curve.from);
            stroke.path.segments.push(curve.segment);
            stroke
        };
        let chords = Chords::new(&curves.iter().map(alone).collect::<Vec<_>>(), tolerances.sag())?;
        let contour = |polygon: &Path64| {
            let mut corners: Vec<_> = polygon.iter().map(|steps| self.point(steps)).collect();
            corners.dedup_by(|next, last| (*next - *last).norm() < shortest);
            let first = *corners.first()?;
            corners.pop_if(|last| (*last - first).norm() < shortest);
            (corners.len() > 2).then(|| restored(&corners, &curves, &chords, tolerances.weld))
        };
        Ok(polygons.iter().filter_map(contour).collect())
    }
}

fn restored(corners: &[Point], curves: &[Curve], chords: &Chords, weld: f64) -> Stroke {
    let side = |index: usize| [corners[index], corners[(index + 1) % corners.len()]];
    let mut sides: Vec<_> = (0..corners.len())
        .map(side)
        .map(|ends| (ends, source(ends, curves, chords, weld)))
        .collect();
    let continues = |before: Option<Source>, after: Option<Source>| {
        before.zip(after).is_some_and(|(before, after)| {
            before.curve == after.curve && (before.shares[1] - after.shares[0]).abs() < 0.1
        })
    };
    let is_start =
        |index: usize| !continues(sides[(index + sides.len() - 1) % sides.len()].1, sides[index].1);
    let start = (0..sides.len()).position(is_start).unwrap_or(0);
    sides.rotate_left(start);

    let mut stroke = Stroke::new(sides[0].0[0]);
    for run in sides.chunk_by(|before, after| continues(before.1, after.1)) {
        let ([_, to], last) = run[run.len() - 1];
        match run[0].1.zip(last) {
            Some((first, last)) => {
                stroke.extend_along(curves[first.curve], [first.shares[0], last.shares[1]], to);
            }
            None => stroke.arc_to(to, 0.0),
        }
    }
    stroke
}

/// The curve that passes nearest to both ends of a side and its middle, if one is within `weld`.
fn source(ends: [Point; 2], curves: &[Curve], chords: &Chords, weld: f64) -> Option<Source> {
    let middle = ends[0].lerp(&ends[1], 0.5);
    let fits = chords.within(middle, weld / 2.0).map(|chord| {
        let curve = curves[chord.stroke];
        let shares = ends.map(|end| curve.share_near(end, chord.share_at(end)));
        let miss = |end: usize| (curve.at(shares[end].clamp(0.0, 1.0)) - ends[end]).norm();
        (miss(0).max(miss(1)), Source { curve: chord.stroke, shares })
    });
    let (miss, source) = fits.min_by_value(|&(miss, _)| miss)?;
    // A longer side is a straight line that only grazes the curve.
    let span = (source.shares[1] - source.shares[0]).abs();
    let is_chord = span * curves[source.curve].steps(weld) as f64 <= 1.5;
    (miss <= weld / 2.0 && is_chord).then_some(source)
}

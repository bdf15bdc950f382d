//! DXF's splines, as cubic curves.

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::records::{Pair, Record};
use crate::Point;
use crate::drawing::DrawingFault;
use crate::drawing::stroke::Stroke;

const MAX_DEGREE: usize = 25;

/// A DXF spline, in world coordinates.
pub(super) enum Spline {
    Nurbs {
        degree: usize,
        knots: Vec<f64>,
        controls: Vec<Vector3<f64>>,
        weights: Vec<f64>,
    },
    /// A tangent that is not given is zero.
    Fitted {
        points: Vec<Vector3<f64>>,
        end_tangents: [Vector3<f64>; 2],
        is_closed: bool,
    },
}

impl Spline {
    pub(super) fn new(entity: &Record<'_>, placing: &Matrix4<f64>) -> Result<Self, DrawingFault> {
        let placed = |code: u16| -> Result<Vec<_>, DrawingFault> {
            let points = entity.points(code)?.into_iter();
            Ok(points.map(|point| placing.transform_point(&point.into()).coords).collect())
        };
        let numbers =
            |code: u16| entity.each(code).map(Pair::number).collect::<Result<Vec<_>, _>>();
        let controls = placed(10)?;
        if controls.is_empty() {
            let end_tangents = [entity.point(12)?, entity.point(13)?]
                .map(|tangent| placing.transform_vector(&tangent));
            return Ok(Self::Fitted {
                points: placed(11)?,
                end_tangents,
                is_closed: entity.has_flag(1),
            });
        }
        let degree =
            entity.integer(71).and_then(|degree| usize::try_from(degree).ok()).unwrap_or(3);
        let knots = numbers(40)?;
        if !(1..=MAX_DEGREE).contains(&degree)
            || knots.len() != controls.len() + degree + 1
            || !knots.is_sorted()
        {
            let [x, y] = [controls[0].x, controls[0].y];
            return Err(DrawingFault::new(format!(
                "the spline from ({x}, {y}) has knots that do not fit its points"
            ))
            .or_edit("save the drawing with its splines as polylines"));
        }
        let mut weights = numbers(41)?;
        weights.resize(controls.len(), 1.0);
        Ok(Self::Nurbs { degree, knots, controls, weights })
    }

    pub(super) fn points(&self) -> &[Vector3<f64>] {
        let (Self::Nurbs { controls: points, .. } | Self::Fitted { points, .. }) = self;
        points
    }

    /// The greatest number of cubic curves that the spline becomes.
    pub(super) fn segment_count(&self) -> usize {
        match self {
            Self::Nurbs { degree, knots, weights, .. } => {
                knots.array_windows().filter(|[from, to]| from < to).count()
                    * cubics_per_span(*degree, weights)
            }
            Self::Fitted { points, .. } => points.len(),
        }
    }

    pub(super) fn stroke(&self, view: &Matrix3<f64>) -> Stroke {
        let seen = |point: &Vector3<f64>| (view * point).xy();
        let points = self.points().iter().map(seen);
        let stroke = match self {
            Self::Nurbs { degree, knots, weights, .. } => {
                let lifted: Vec<_> =
                    points.zip(weights).map(|(point, weight)| point.push(1.0) * *weight).collect();
                nurbs(*degree, knots, &lifted, cubics_per_span(*degree, weights))
            }
            Self::Fitted { end_tangents, is_closed, .. } => {
                through_fit_points(points.collect(), end_tangents.each_ref().map(seen), *is_closed)
            }
        };
        stroke.unwrap_or(Stroke::new(Point::zeros()))
    }
}

/// The cubics that stand for one span. One is exact for a polynomial of degree 3 or less.
fn cubics_per_span(degree: usize, weights: &[f64]) -> usize {
    if degree <= 3 && weights.iter().all(|&weight| weight == weights[0]) { 1 } else { 8 }
}

/// `controls` are homogeneous. `None` if the curve has no length.
fn nurbs(
    degree: usize,
    knots: &[f64],
    controls: &[Vector3<f64>],
    cubics_per_span: usize,
) -> Option<Stroke> {
    // De Boor's algorithm.
    let point = |span: usize, share: f64| {
        let at = knots[span] + share * (knots[span + 1] - knots[span]);
        let mut points = controls[span - degree..=span].to_vec();
        for level in 1..=degree {
            for index in (level..=degree).rev() {
                let low = knots[span - degree + index];
                let high = knots[span + 1 + index - level];
                points[index] = points[index - 1].lerp(&points[index], (at - low) / (high - low));
            }
        }
        points[degree].xy() / points[degree].z
    };

    let mut spans =
        (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]).peekable();
    let mut stroke = Stroke::new(point(*spans.peek()?, 0.0));
    spans.for_each(|span| stroke.follow(cubics_per_span, |share| point(span, share)));
    Some(stroke)
}

/// The smoothest cubic spline through some points, by chord length, with any given end tangents.
fn through_fit_points(
    mut points: Vec<Point>,
    end_tangents: [Point; 2],
    is_closed: bool,
) -> Option<Stroke> {
    points.extend(points.first().copied().filter(|_| is_closed));
    points.dedup();
    let chords: Vec<_> =
        points.array_windows().map(|[a, b]| ((b - a).norm(), (b - a).normalize())).collect();
    let last = chords.len().checked_sub(1)? + 1;
    let given = end_tangents.map(|tangent| tangent.try_normalize(0.0));

    // Each sweep at least halves the error, since the equations are diagonally dominant.
    let mut slopes = vec![Point::zeros(); last + 1];
    for index in (0..60).flat_map(|_| 0..=last) {
        let before = (index + last - 1) % last;
        let after = index % last;
        let from_before = (chords[before].1 * 3.0 - slopes[before]) / 2.0;
        let from_after = (chords[after].1 * 3.0 - slopes[after + 1]) / 2.0;
        slopes[index] = match index {
            0 if !is_closed => given[0].unwrap_or(from_after),
            _ if index == last && !is_closed => given[1].unwrap_or(from_before),
            _ => from_before
                .lerp(&from_after, chords[before].0 / (chords[before].0 + chords[after].0)),
        };
    }
    let mut stroke = Stroke::new(points[0]);
    for (index, (length, _)) in chords.iter().enumerate() {
        stroke.cubic_to(
            [
                points[index] + slopes[index] * (length / 3.0),
                points[index + 1] - slopes[index + 1] * (length / 3.0),
            ],
            points[index + 1],
        );
    }
    Some(stroke)
}

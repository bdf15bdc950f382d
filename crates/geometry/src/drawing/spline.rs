//! DXF's splines, as cubic curves.

use std::sync::Arc;

use dxf::entities::Spline;

use super::stroke::Stroke;
use crate::Point;

const MOST_DEGREE: usize = 25;

/// `None` if its knots, weights and points do not fit together.
pub(super) fn stroke(spline: &Spline, layers: &Arc<[String]>) -> Option<Stroke> {
    if spline.control_points.is_empty() {
        return through_fit_points(spline, layers);
    }
    let (degree, knots, count) = (
        usize::try_from(spline.degree_of_curve).ok()?,
        &spline.knot_values,
        spline.control_points.len(),
    );
    if !(1..=MOST_DEGREE).contains(&degree)
        || knots.len() != count + degree + 1
        || !knots.is_sorted()
    {
        return None;
    }
    let weight = |index: usize| spline.weight_values.get(index).copied().unwrap_or(1.0);
    // De Boor's algorithm, on homogeneous coordinates.
    let point = |span: usize, share: f64| {
        let at = knots[span] + share * (knots[span + 1] - knots[span]);
        let lifted = |index: usize| {
            Point::new(spline.control_points[index].x, spline.control_points[index].y).push(1.0)
                * weight(index)
        };
        let mut points: Vec<_> = (span - degree..=span).map(lifted).collect();
        for level in 1..=degree {
            for index in (level..=degree).rev() {
                let (low, high) = (knots[span - degree + index], knots[span + 1 + index - level]);
                points[index] = points[index - 1].lerp(&points[index], (at - low) / (high - low));
            }
        }
        points[degree].xy() / points[degree].z
    };

    let is_cubic = degree <= 3 && (0..count).all(|index| weight(index) == weight(0));
    let mut spans = (degree..count).filter(|&span| knots[span] < knots[span + 1]).peekable();
    let mut stroke = Stroke::new(point(*spans.peek()?, 0.0), layers);
    spans.for_each(|span| stroke.follow(if is_cubic { 1 } else { 8 }, |share| point(span, share)));
    Some(stroke)
}

/// The smoothest cubic spline through the fit points, by chord length, with any given end tangents.
fn through_fit_points(spline: &Spline, layers: &Arc<[String]>) -> Option<Stroke> {
    let mut points: Vec<_> =
        spline.fit_points.iter().map(|point| Point::new(point.x, point.y)).collect();
    points.extend(points.first().copied().filter(|_| spline.is_closed()));
    points.dedup();
    let chords: Vec<_> = points
        .windows(2)
        .map(|ends| ((ends[1] - ends[0]).norm(), (ends[1] - ends[0]).normalize()))
        .collect();
    let last = chords.len().checked_sub(1)? + 1;
    let given = [&spline.start_tangent, &spline.end_tangent]
        .map(|tangent| Point::new(tangent.x, tangent.y).try_normalize(0.0));

    // Each sweep at least halves the error, since the equations are diagonally dominant.
    let mut slopes = vec![Point::zeros(); last + 1];
    for index in (0..60).flat_map(|_| 0..=last) {
        let (before, after) = ((index + last - 1) % last, index % last);
        let (from_before, from_after) = (
            (chords[before].1 * 3.0 - slopes[before]) / 2.0,
            (chords[after].1 * 3.0 - slopes[after + 1]) / 2.0,
        );
        slopes[index] = match index {
            0 if !spline.is_closed() => given[0].unwrap_or(from_after),
            _ if index == last && !spline.is_closed() => given[1].unwrap_or(from_before),
            _ => from_before
                .lerp(&from_after, chords[before].0 / (chords[before].0 + chords[after].0)),
        };
    }
    let mut stroke = Stroke::new(points[0], layers);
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

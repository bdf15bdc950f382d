//! From lines, arcs and cubic curves to points.

use eigentone_model::{Path, Segment};
use itertools::Itertools;
use nalgebra::Rotation2;

use crate::point::{Point, angle_between};

/// A curve turns by about this much, one degree, at each of its points.
const STEP: f64 = std::f64::consts::PI / 180.0;

/// The points of a path, or `None` if there are more than `max_points`.
pub(crate) fn flatten(path: &Path, max_points: usize) -> Option<Vec<Point>> {
    let in_metres = |mm: [f64; 2]| Point::from(mm) / 1e3;
    let mut points = vec![in_metres(path.start_mm)];
    for &Segment { to_mm, bulge, controls_mm } in &path.segments {
        let from = points[points.len() - 1];
        let to = in_metres(to_mm);
        match (bulge.filter(|bulge| bulge.abs() > 1e-9), controls_mm) {
            (Some(bulge), _) => points.extend(between_ends(4.0 * bulge.atan().abs(), |share| {
                on_arc(from, to, bulge, share)
            })),
            (_, Some([first, second])) => {
                points.extend(cubic([from, in_metres(first), in_metres(second), to]))
            }
            _ => {}
        }
        points.push(to);
        if points.len() > max_points {
            return None;
        }
    }
    Some(points)
}

/// The point a share of the way along an arc.
pub fn on_arc(from: Point, to: Point, bulge: f64, share: f64) -> Point {
    let half = 2.0 * bulge.atan();
    from + Rotation2::new((share - 1.0) * half) * (to - from) * ((share * half).sin() / half.sin())
}

/// The points between the ends of an arc that starts at `from`, and turns anticlockwise by `turn`.
pub(crate) fn round_centre(centre: Point, from: Point, turn: f64) -> Vec<Point> {
    between_ends(turn.abs(), |share| centre + Rotation2::new(share * turn) * (from - centre))
}

fn cubic(controls: [Point; 4]) -> Vec<Point> {
    let [a, b, c, d] = controls;
    let size = (b - a).norm() + (c - b).norm() + (d - c).norm();
    let turn = turn_of_cubic(controls, 1e-6 * size);
    // Even steps in t turn unevenly, so there are more of them.
    between_ends(1.5 * turn, |t| on_cubic(controls, t))
}

/// The point of a Bézier curve at a parameter from 0 to 1.
pub fn on_cubic([a, b, c, d]: [Point; 4], t: f64) -> Point {
    let s = 1.0 - t;
    a * s.powi(3) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * t.powi(3)
}

/// A curve's inner points, each moved out by a twelfth of its second difference, which makes the
/// chords enclose the curve's own area.
fn between_ends(turn: f64, curve: impl Fn(f64) -> Point) -> Vec<Point> {
    let steps = (turn / STEP).ceil().max(2.0);
    let on_curve: Vec<_> = (0..=steps as usize).map(|step| curve(step as f64 / steps)).collect();
    let share = steps / (steps - 1.0) / 12.0;
    on_curve
        .array_windows()
        .map(|[before, at, after]| at - (before - 2.0 * at + after) * share)
        .collect()
}

/// The angle that a Bézier curve's control polygon turns through, leaving out its short legs.
pub(crate) fn turn_of_cubic([a, b, c, d]: [Point; 4], short: f64) -> f64 {
    let legs = [b - a, c - b, d - c].into_iter().filter(|leg| leg.norm() > short);
    legs.tuple_windows().map(|(from, to)| angle_between(from, to).abs()).sum()
}

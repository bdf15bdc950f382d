//! The path of a cutter whose edge follows a contour.

use clipper2_rust::{
    EndType, FillRule, JoinType, Path64, Paths64, Point64, difference_64, inflate_paths_64,
    is_positive,
};
use eigentone_model::Contour;
use itertools::Itertools;

use crate::point::distance_to;
use crate::{Point, Ring, SideTree, bounds, nearest_share};

/// The steps of the integer grid in a millimetre.
const STEPS: f64 = 1e6;
/// A slit may be this much narrower than the kerf, since drawings are rounded.
const SLACK_MM: f64 = 0.004;
/// Two passes that are closer than this are made as one.
const SAME_PASS_MM: f64 = 0.01;
/// A cutter cannot reach into a sharp corner. What it leaves there is shorter than this many kerfs.
const CORNER_KERFS: f64 = 10.0;

/// A gap that is narrower than the kerf.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TooNarrow {
    /// A place on the gap's edge.
    pub at_mm: [f64; 2],
}

/// The lines, in millimetres, that a cutter's centre follows to leave a valid contour at its size:
/// half a kerf outside an outline, or inside a hole. A closed line ends on its first point. A slit
/// that is as wide as the kerf is cut in one pass.
pub fn cutter_paths(
    contour: &Contour,
    is_hole: bool,
    kerf_mm: f64,
) -> Result<Vec<Vec<Point>>, TooNarrow> {
    let ring = Ring::new(contour, false).expect("the contour is valid");
    let origin = ring.points[0] * 1e3;
    let on_grid = |point: &Point| {
        let steps = (point * 1e3 - origin) * STEPS;
        Point64::new(steps.x.round() as i64, steps.y.round() as i64)
    };
    let in_mm = |path: &Path64| -> Vec<Point> {
        path.iter().map(|at| origin + Point::new(at.x as f64, at.y as f64) / STEPS).collect()
    };
    let exact: Paths64 = vec![ring.points.iter().map(on_grid).collect()];
    // Mitred corners lie beyond round ones, so they take nothing from the part.
    let into_air = |paths: &Paths64, mm: f64| {
        let steps = STEPS * if is_hole { -mm } else { mm };
        inflate_paths_64(paths, steps, JoinType::Miter, EndType::Polygon, 2.0, 0.0)
    };
    let paths_at = |offset_mm: f64| {
        let paths = into_air(&exact, offset_mm);
        let cut = into_air(&paths, -offset_mm - SLACK_MM);
        let [larger, smaller] = if is_hole { [&exact, &cut] } else { [&cut, &exact] };
        let is_gap = |piece: &Vec<Point>| {
            let [low, high] = bounds(piece);
            paths.is_empty() || (high - low).norm() > CORNER_KERFS * kerf_mm
        };
        let uncut = difference_64(larger, smaller, FillRule::NonZero);
        match uncut.iter().filter(|piece| is_positive(piece)).map(in_mm).find(is_gap) {
            Some(gap) => Err(TooNarrow { at_mm: gap[0].into() }),
            None => Ok(paths.iter().map(in_mm).flat_map(|ring| single_passes(&ring)).collect()),
        }
    };
    paths_at(kerf_mm / 2.0).or_else(|_| paths_at((kerf_mm - SLACK_MM).max(0.0) / 2.0))
}

/// A ring as lines, less the stretches that only go back along an earlier one.
fn single_passes(ring: &[Point]) -> Vec<Vec<Point>> {
    let ring = Ring { points: ring.to_vec(), holds: Vec::new() };
    let tree = SideTree::new(std::slice::from_ref(&ring));
    let mut lines = vec![Vec::new()];
    for (index, side @ [from, to]) in ring.sides().enumerate() {
        let low = from.inf(&to).add_scalar(-SAME_PASS_MM);
        let high = from.sup(&to).add_scalar(SAME_PASS_MM);
        let is_against = |&([start, end], (_, other)): &([Point; 2], (usize, usize))| {
            other < index && (end - start).dot(&(to - from)) <= 0.0
        };
        let earlier: Vec<_> =
            tree.within(low, high).filter(is_against).map(|(side, _)| side).collect();
        // A side may retrace an earlier one for only part of its length.
        let joins = earlier.iter().flatten().filter(|&&end| distance_to(side, end) < SAME_PASS_MM);
        let shares = joins.map(|&end| nearest_share(side, end)).chain([0.0, 1.0]);
        let stops = shares.sorted_by(f64::total_cmp).dedup().map(|share| from.lerp(&to, share));
        for (start, end) in stops.tuple_windows() {
            let is_cut =
                |point: Point| earlier.iter().any(|&side| distance_to(side, point) < SAME_PASS_MM);
            if [start, start.lerp(&end, 0.5), end].into_iter().all(is_cut) {
                lines.push(Vec::new());
            } else if let Some(line) = lines.last_mut() {
                line.extend(line.is_empty().then_some(start));
                line.push(end);
            }
        }
    }
    lines.retain(|line| line.iter().any(|point| (point - line[0]).norm() > SAME_PASS_MM));
    lines
}

//! Cusps, where two curves leave one point in one direction.
//!
//! Near its tip a cusp is narrower than the polylines can follow, so they would touch or cross.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use crate::point::{Point, bounds, turn_at};

/// A cusp is redrawn where it is narrower than this share of the contour's size.
const WIDTH: f64 = 2e-4;
/// A tip of a wider angle is left as it is.
const WIDEST_ANGLE: f64 = 0.2;
/// A wedge of material is redrawn too, if its sides curve and it needs no more than this share of
/// the size. Its curves would otherwise be halved towards the tip until its cells were needles.
const LONGEST_WEDGE: f64 = 0.01;

/// The points of a ring that has its material on the left, with each cusp redrawn.
///
/// A cusp of air is a crack, whose length matters, so it becomes a wedge with the same tip. One of
/// material becomes a stub of the same area, since a needle's stiffness would drown in rounding.
pub(crate) fn redrawn(ring: &[Point]) -> Vec<Point> {
    let [low, high] = bounds(ring);
    let count = ring.len();
    let size = (high - low).norm();
    let mut changes = BTreeMap::new();
    for tip in (0..count).filter(|&index| turn_at(ring, index).abs() > PI - WIDEST_ANGLE) {
        let walks = |length: f64| [count - 1, 1].map(|step| walk(ring, tip, step, length));
        let gap = |length: f64| {
            let [before, after] = walks(length);
            (after.0 - before.0).norm()
        };
        let lengths = (0..60).map(|step| 1e-3 * size * 1.09_f64.powi(step));
        let Some(length) = lengths.into_iter().find(|&length| gap(length) >= WIDTH * size) else {
            continue;
        };
        // A wedge widens as the distance from its tip, and a cusp as the square or the cube of it.
        let power = (gap(2.0 * length) / gap(length)).log2();
        let [before, after] = walks(length).map(|walk| walk.0);
        let point = ring[tip];
        let is_material = (point - before).perp(&(after - point)) > 0.0;
        let is_curved = walks(size / 35.0).iter().any(|walk| walk.1.len() > 1);
        let is_needle = is_material && is_curved && length < LONGEST_WEDGE * size;
        if !(if is_needle { 0.5 } else { 1.5 }..3.2).contains(&power) {
            continue;
        }
        // A point just beyond would leave a tiny side.
        let passed = walks(1.1 * length).into_iter().flat_map(|walk| walk.1);
        changes.extend(passed.map(|index| (index, Vec::new())));
        let stub = (point - (before + after) / 2.0) / (1.0 + power);
        let middle = if is_material { vec![before + stub, after + stub] } else { vec![point] };
        changes.insert(tip, [vec![before], middle, vec![after]].concat());
    }
    (0..count).flat_map(|index| changes.remove(&index).unwrap_or(vec![ring[index]])).collect()
}

/// The place some way round a ring from one of its points, and the points that lie between.
fn walk(points: &[Point], from: usize, step: usize, mut length: f64) -> (Point, Vec<usize>) {
    let mut index = from;
    let mut passed = Vec::new();
    loop {
        let next = (index + step) % points.len();
        let side = (points[next] - points[index]).norm();
        if side >= length {
            return (points[index].lerp(&points[next], length / side), passed);
        }
        index = next;
        length -= side;
        passed.push(index);
    }
}

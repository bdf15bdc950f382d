//! A formed sheet's middle and its two faces, on a layout.

use std::f64::consts::FRAC_PI_2;

use eigentone_mesh::{TriangleMesh, Vector};
use eigentone_outline::Point;

use super::layout::Layout;
use super::relief::Relief;

/// The radius of the bend into a wall, in thicknesses, at the sheet's middle.
pub(super) const BEND_RADIUS: f64 = 2.0;
/// The rows of triangles round that bend.
const BEND_ROWS: u32 = 14;

/// A function at each place, moved so that the flat triangles between the places have the function's own mean.
fn fitted(function: impl Fn(Point) -> f64, triangles: &[[u32; 3]], places_m: &[Point]) -> Vec<f64> {
    let values: Vec<_> = places_m.iter().map(|&place_m| function(place_m)).collect();
    let mut sums = vec![(0.0, f64::MIN_POSITIVE); values.len()];
    for corners in triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
        let [a, b, c] = corners.map(|corner| places_m[corner]);
        let area = (b - a).perp(&(c - a));
        // A parabola's mean gap over a triangle is three quarters of that at its centroid.
        let gap = 0.75
            * (function((a + b + c) / 3.0)
                - corners.iter().map(|&corner| values[corner]).sum::<f64>() / 3.0);
        corners
            .into_iter()
            .for_each(|corner| sums[corner] = (sums[corner].0 + area * gap, sums[corner].1 + area));
    }
    values.into_iter().zip(sums).map(|(value, (volume, area))| value + volume / area).collect()
}

/// The sheet's middle, and each of its points on the top and on the underside.
pub(super) fn middle_and_faces(
    relief: &Relief,
    layout: &Layout,
    places_m: &[Point],
) -> (TriangleMesh, [Vec<Vector>; 2]) {
    let step_m = 1e-5 * relief.region.size_m();
    let slope = |place_m: Point| {
        Point::from([Point::x(), Point::y()].map(|way| {
            (relief.height_m(place_m + way * step_m) - relief.height_m(place_m - way * step_m))
                / (2.0 * step_m)
        }))
    };
    let heights_m = fitted(|place_m| relief.height_m(place_m), &layout.triangles, places_m);
    let thicknesses_m = fitted(|place_m| relief.thickness_m(place_m), &layout.triangles, places_m);
    let mut middle = TriangleMesh {
        points: places_m
            .iter()
            .zip(heights_m)
            .map(|(place_m, height_m)| place_m.push(height_m))
            .collect(),
        triangles: layout.triangles.clone(),
    };
    // The way from each point to the top face.
    let mut halves_m: Vec<_> = places_m
        .iter()
        .zip(&thicknesses_m)
        .map(|(&place_m, thickness_m)| {
            (-slope(place_m)).push(1.0).normalize() * (thickness_m / 2.0)
        })
        .collect();
    if let Some(wall_mm) = relief.form.wall_mm {
        let count = layout.outline.len();
        let rows = BEND_ROWS as usize + layout.wall_rows;
        let first = middle.points.len();
        let point = |column: usize, row: usize| match row {
            0 => layout.outline[column % count],
            _ => (first + column % count * rows + row - 1) as u32,
        };
        for column in 0..count {
            let [before, at, after] =
                [column + count - 1, column, column + 1].map(|column| point(column, 0) as usize);
            let [left, right] = [places_m[at] - places_m[before], places_m[after] - places_m[at]]
                .map(|side| Point::new(side.y, -side.x).normalize());
            let outward = (left + right) / (1.0 + left.dot(&right));
            let radius_m = BEND_RADIUS * thicknesses_m[at];
            let start_rad = (-slope(places_m[at]).dot(&outward)).atan();
            let normal = |angle_rad: f64| (outward * angle_rad.sin()).push(angle_rad.cos());
            let pivot_m = middle.points[at] - normal(start_rad) * radius_m;
            let foot_m = middle.points[at].z - wall_mm / 1e3;
            for row in 1..=rows {
                let normal = normal(
                    start_rad
                        + (FRAC_PI_2 - start_rad) * (row as f64 / f64::from(BEND_ROWS)).min(1.0),
                );
                let down = row.saturating_sub(BEND_ROWS as usize) as f64 / layout.wall_rows as f64;
                middle.points.push(
                    pivot_m + normal * radius_m + Vector::z() * ((foot_m - pivot_m.z) * down),
                );
                halves_m.push(normal * (thicknesses_m[at] / 2.0));
                let [a, b, c, d] = [
                    point(column, row - 1),
                    point(column, row),
                    point(column + 1, row),
                    point(column + 1, row - 1),
                ];
                middle.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    let [top, mut underside] = [1.0, -1.0].map(|side| {
        middle
            .points
            .iter()
            .zip(&halves_m)
            .map(|(point, half)| point + half * side)
            .collect::<Vec<_>>()
    });
    // Where braces cross, the taller one is let through the other.
    for alike in layout.braced.chunk_by(|a, b| a.0 == b.0) {
        let depths_m = alike
            .iter()
            .map(|&(_, brace, share)| share * relief.form.braces[brace].height_mm / 1e3);
        underside[alike[0].0].z -= depths_m.fold(0.0, f64::max);
    }
    (middle, [top, underside])
}

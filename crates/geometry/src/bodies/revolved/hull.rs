//! A revolved body's hull: its whole profile or, if its wall is thin, the middle line of that.

use eigentone_outline::{Point, midpoints};
use nalgebra::Vector3;

use super::shape::RevolvedShape;
use crate::surface::hull::{Hull, scattered};
use crate::surface::panels::along_sides;
use crate::surface::turned_hull::about;

/// The facets along a profile.
const PIECES: usize = 140;

/// The turns that repeat those facets round the axis.
const TURNS: usize = 96;

pub(crate) fn revolved_hull(body: &RevolvedShape) -> Hull {
    let region = &body.region;
    let ring = &body.region.rings[0];
    let step_m = region.perimeter_m() / PIECES as f64;
    let sides: Vec<_> = ring.sides().collect();
    // Facets longer than a wall is thick would not tell its two faces apart.
    let face = (body.wall_m() < 0.7 * step_m).then(|| one_face(&sides, step_m / 2.0)).flatten();
    let mut hull = match &face {
        Some(face) => Hull { is_thin: true, ..about(2, face, TURNS) },
        None => about(2, &spaced(&sides, step_m), TURNS),
    };
    for facet in &mut hull.facets {
        let place = region.nearest(facet.centre_m.xz());
        facet.moved_by_m = Some(Vector3::new(place.x, 0.0, place.y));
    }
    if face.is_none() {
        let depth_m = |place: &Point| (region.nearest_boundary(*place).0 - place).norm();
        let [low, high] = region.bounds();
        let places = (0..4000)
            .map(scattered)
            .map(|[r, z, _]| low + (high - low).component_mul(&Point::new(r, z)));
        let inner: Vec<_> = places.filter(|&place| region.contains(place)).take(200).collect();
        // One that is solid on the axis is twice as wide as its profile.
        hull.girth_m = 4.0 * inner.iter().map(depth_m).fold(0.0, f64::max);
        let deep =
            inner.iter().filter(|place| depth_m(place) > hull.girth_m / 16.0).take(PIECES / 6);
        hull.within_m = deep.map(|place| Vector3::new(place.x, 0.0, place.y)).collect();
    }
    hull
}

/// A ring's corners and points between them, closed. Of sides that are too short, some are merged.
fn spaced(sides: &[[Point; 2]], step_m: f64) -> Vec<Point> {
    let mut points = vec![sides[0][0]];
    for (index, &[from, to]) in sides.iter().enumerate() {
        let last = points[points.len() - 1];
        let next = sides[(index + 1) % sides.len()][1];
        let is_corner = to.x == 0.0
            || ((to - from).angle(&(next - to)) > 0.5 && (to - last).norm() > step_m / 3.0);
        if is_corner || (next - last).norm() > 1.2 * step_m || index + 1 == sides.len() {
            let pieces = midpoints((to - last).norm(), 1.2 * step_m).count();
            points.extend((1..=pieces).map(|piece| last.lerp(&to, piece as f64 / pieces as f64)));
        }
    }
    points
}

/// The middle line of a thin wall, if the ring folds onto itself. Like a sheet's lattice, it stops a
/// quarter of a piece short of a free edge.
fn one_face(sides: &[[Point; 2]], step_m: f64) -> Option<Vec<Point>> {
    // Eight to a piece, with two to spare at each tip.
    let length_m: f64 = sides.iter().map(|[from, to]| (to - from).norm()).sum();
    let count = 16.0 * (length_m / (2.0 * step_m)).ceil() + 8.0;
    let places: Vec<_> =
        along_sides(sides, length_m / (count - 0.5)).into_iter().map(|step| step.0).collect();
    let count = places.len();
    let places = &places;
    let pairs = |tip: usize| {
        let pair = move |step: usize| [tip + step, tip + count - step].map(|at| places[at % count]);
        (0..=count / 2).map(pair)
    };
    let widest_m = |tip: usize| pairs(tip).map(|[a, b]| (a - b).norm()).fold(0.0, f64::max);
    let tip = (0..count / 2).min_by(|&a, &b| widest_m(a).total_cmp(&widest_m(b)))?;
    let mut middles: Vec<_> = pairs(tip).skip(2).step_by(8).map(|[a, b]| (a + b) / 2.0).collect();
    for end in [0, middles.len() - 1] {
        middles[end].x *= f64::from(middles[end].x > 1.5 * step_m);
    }
    (widest_m(tip) < 8.0 * step_m).then_some(middles)
}

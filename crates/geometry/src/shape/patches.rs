//! The material that a patch stands for on each kind of body, as points and their weights.

use std::f64::consts::{SQRT_2, TAU};

use eigentone_model::Patch;
use eigentone_outline::Point;
use nalgebra::Vector3;

use super::Shape;
use super::solid::SolidShape;
use crate::bar::BarShape;
use crate::basis::line;

/// Points of a body, each with a weight in proportion to the material that it stands for.
pub(super) type Spread = Vec<(Vector3<f64>, f64)>;

/// Where a mass lies, or a sheet is pinned. On a bar or a block that is on the top.
pub(super) fn on_surface(shape: &Shape, patch: Patch) -> Spread {
    let place = |point: Point| match shape {
        Shape::Line(_) => Some(Vector3::x() * patch.centre_m()[0]),
        Shape::Bar(bar) => bar.on_top(point),
        Shape::Sheet(sheet) => sheet.region.contains(point).then(|| sheet.mid_surface(point)),
        Shape::Revolved(body) => body.region.contains(point).then(|| point.push(0.0)),
        Shape::Solid(solid) => Some(point.push(solid.size_m[2])).filter(|&top| solid.contains(top)),
    };
    disc(patch, 16, 48).filter_map(|(point, weight)| Some((place(point)?, weight))).collect()
}

/// What a support grips. It goes through the thickness, as on a plate: a grip on the surface
/// alone would sink into it, by an amount that converges far too slowly.
pub(super) fn gripped(shape: &Shape, patch: Patch) -> Spread {
    match shape {
        Shape::Bar(bar) => slice(bar, patch),
        Shape::Solid(solid) => column(solid, patch),
        _ => on_surface(shape, patch),
    }
}

/// The material under a patch. Its weight fades out as (1 − r²/2a²)², which has the radius of
/// gyration of an even disc of radius a, without the sharp rim that bricks could not follow.
fn column(solid: &SolidShape, patch: Patch) -> Spread {
    let wider = Patch { radius_mm: SQRT_2 * patch.radius_mm, ..patch };
    let depths: Vec<_> = gauss([0.0, solid.size_m[2]], 40).collect();
    let under = |(point, area): (Point, f64)| {
        let out = (point * 1e3 - Point::from(patch.centre_mm)).norm() / wider.radius_mm;
        let weight = area * (1.0 - out * out).powi(2);
        depths.iter().map(move |&(z, depth)| (point.push(z), weight * depth))
    };
    // Bricks that could tell the points apart would sink under each of them.
    disc(wider, 20, 72).flat_map(under).filter(|at| solid.contains(at.0)).collect()
}

/// A bar's whole section within the patch's radius. Its polynomials span its width, and could not
/// follow a small disc.
fn slice(bar: &BarShape, Patch { centre_mm, radius_mm }: Patch) -> Spread {
    if bar.on_top(Point::from(centre_mm) / 1e3).is_none() {
        return Vec::new();
    }
    let ends_m = [-1.0, 1.0].map(|side| (centre_mm[0] + side * radius_mm) / 1e3);
    let across: Vec<_> = gauss([-bar.width_m / 2.0, bar.width_m / 2.0], 20).collect();
    let mut points = Vec::new();
    for (x, length) in gauss(ends_m.map(|x| x.clamp(0.0, bar.length_m)), 12) {
        for (z, depth) in gauss([-bar.thickness_m_at(x), 0.0], 10) {
            let at = |&(y, width): &(f64, f64)| (Vector3::new(x, y, z), length * depth * width);
            points.extend(across.iter().map(at));
        }
    }
    points
}

/// The points mirror each other across x and y, so that they keep a body's symmetries.
fn disc(patch: Patch, rings: usize, spokes: u32) -> impl Iterator<Item = (Point, f64)> {
    gauss([0.0, 1.0], rings).flat_map(move |(square, weight)| {
        (0..spokes).map(move |spoke| {
            let (sin, cos) = (TAU * (f64::from(spoke) + 0.5) / f64::from(spokes)).sin_cos();
            let out_mm = Point::new(cos, sin) * patch.radius_mm * square.sqrt();
            ((Point::from(patch.centre_mm) + out_mm) / 1e3, weight)
        })
    })
}

fn gauss([low, high]: [f64; 2], count: usize) -> impl Iterator<Item = (f64, f64)> {
    let (middle, half) = (f64::midpoint(low, high), (high - low) / 2.0);
    line::gauss(count).into_iter().map(move |(s, weight)| (middle + half * s, half * weight))
}

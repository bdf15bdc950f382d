//! The skins of bodies that are a flat figure, swept along a line or round an axis.

use std::f64::consts::TAU;

use eigentone_outline::{Fineness, Point, bounds, fill_within, smooth_runs, spaced};
use nalgebra::Vector3;

use super::{Builder, Corner, Sample};
use crate::bar::BarShape;
use crate::shape::line::LineShape;
use crate::shape::revolved::RevolvedShape;
use crate::shape::sheet::SheetShape;
use crate::shape::surface::{SurfacePoint, circle, rectangle, turned};

/// A line is drawn at least this share of its length thick, or a string could not be seen.
const THINNEST: f64 = 0.006;

/// A figure, swept from 0 to 1 in some steps. Its rings have the material on their left.
///
/// `corner` is given a place and an outward normal, each as the figure's two coordinates and the sweep's.
fn prism(
    builder: &mut Builder,
    rings: &[Vec<Point>],
    (size_m, steps): (f64, usize),
    corner: impl Fn(Vector3<f64>, Vector3<f64>) -> Corner,
) {
    let (points, triangles) = fill_within(rings, size_m);
    for end in [0.0, 1.0] {
        let on_end = |point: &Point| corner(point.push(end), Vector3::z() * (2.0 * end - 1.0));
        builder.face(&points.iter().map(on_end).collect::<Vec<_>>(), triangles.iter().copied());
    }
    for run in rings.iter().flat_map(|ring| smooth_runs(ring)) {
        let on_wall = |along: usize, step: usize| {
            corner(run[along].0.push(step as f64 / steps as f64), run[along].1.push(0.0))
        };
        builder.grid([run.len(), steps + 1], on_wall, |_| true);
    }
}

fn share_of([low, high]: [Point; 2], point: Point) -> Point {
    (point - low).component_div(&(high - low))
}

pub(super) fn sheet(builder: &mut Builder, sheet: &SheetShape, fineness: Fineness) {
    let region = &sheet.region;
    let size_m = (2.0 * region.area_m2() / crate::Surface::area_m2(sheet)).sqrt() * fineness.size_m;
    let fineness = Fineness { size_m, ..fineness };
    let rings: Vec<_> = region.rings.iter().map(|ring| spaced(&ring.points, fineness)).collect();
    let extent = region.bounds();
    prism(builder, &rings, (size_m, 1), |place, normal| {
        let middle_m = sheet.mid_surface(place.xy());
        let up = sheet.theory.normal(place.xy());
        let position_m = middle_m + up * ((place.z - 0.5) * sheet.thickness_m);
        Corner {
            point: SurfacePoint { position_m, normal },
            fractions: share_of(extent, place.xy()).push(if normal.z < 0.0 { 0.0 } else { 1.0 }),
            sample: Sample { position_m: middle_m, ways: [up, Vector3::x(), Vector3::y()] },
        }
    });
}

pub(super) fn bar(builder: &mut Builder, bar: &BarShape, fineness: Fineness) {
    let side_view = bar.side_view_m();
    let (extent, steps) = (bounds(&side_view), (bar.width_m / fineness.size_m).ceil().max(2.0));
    let rings = [spaced(&side_view, Fineness { turn: 0.01, ..fineness })];
    prism(builder, &rings, (fineness.size_m, steps as usize), |place, normal| {
        let position_m = Vector3::new(place.x, (place.z - 0.5) * bar.width_m, place.y);
        Corner {
            point: SurfacePoint { position_m, normal: normal.xzy() },
            fractions: share_of(extent, place.xy()).push(place.z).xzy(),
            sample: Sample::upright(position_m),
        }
    });
}

pub(super) fn line(builder: &mut Builder, line: &LineShape, vertices: usize) {
    let half_m = Point::from(line.across_m).map(|m| m.max(THINNEST * line.length_m) / 2.0);
    let round = |share: f64| circle(Point::zeros(), share * half_m.x).into_iter().step_by(9);
    let rings = match line.hollow {
        None => vec![rectangle(-half_m, half_m)],
        Some(bore) if bore < 0.01 => vec![round(1.0).collect()],
        Some(bore) => vec![round(1.0).collect(), round(bore).rev().collect()],
    };
    prism(builder, &rings, (half_m.max(), vertices / 20 + 20), |place, normal| {
        let along_m = Vector3::x() * (place.z * line.length_m);
        let position_m = along_m + Vector3::new(0.0, place.x, place.y);
        Corner {
            point: SurfacePoint { position_m, normal: normal.zxy() },
            fractions: Vector3::new(place.z, 0.5, 1.0),
            sample: Sample::upright(along_m),
        }
    });
}

pub(super) fn revolved(builder: &mut Builder, body: &RevolvedShape, fineness: Fineness) {
    let (extent, steps) = (body.region.bounds(), (1.5 * TAU / fineness.turn) as usize);
    let size_m = fineness.size_m.max(body.region.perimeter_m() / steps as f64);
    for run in smooth_runs(&spaced(&body.region.rings[0].points, Fineness { size_m, ..fineness })) {
        let corner = |along: usize, step: usize| {
            let ((place, normal), angle) = (run[along], TAU * (step % steps) as f64 / steps as f64);
            let (position_m, normal) = (turned(place, angle), turned(normal, angle));
            let round = Vector3::new(-angle.sin(), angle.cos(), 0.0);
            Corner {
                point: SurfacePoint { position_m, normal },
                fractions: share_of(extent, place).push(1.0),
                sample: Sample { position_m, ways: [normal, round, normal.cross(&round)] },
            }
        };
        builder.grid([run.len(), steps + 1], corner, |middle_m| middle_m.xy().norm() > 0.0);
    }
}

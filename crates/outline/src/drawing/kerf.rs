//! Cutting along lines with a round tool, as a laser or a router does.

use clipper2_rust::{EndType, FillRule, JoinType, Paths64, difference_64, inflate_paths_64};

use super::curve::Curve;
use super::nesting::Nest;
use super::overlay::Grid;
use super::stroke::Stroke;
use super::tolerances::Tolerances;
use super::{DrawingFault, Findings, Remedy, Repair, healing};
use crate::Point;

/// A corner of a cut is squared off if its point would lie further out than this many half kerfs.
const MITER_LIMIT: f64 = 2.0;

/// The material less a band of the kerf's width along each line. Its other edges stay as drawn.
pub(super) fn cut(
    nest: &Nest,
    lines: &[Stroke],
    kerf: f64,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Nest, DrawingFault> {
    if kerf < 2.0 * tolerances.weld {
        return Err(DrawingFault::new(
            "the kerf is too narrow to be told from a line at this size",
        )
        .or(Remedy::Kerf));
    }
    if kerf > tolerances.size {
        return Err(DrawingFault::new("the kerf is wider than the drawing").or(Remedy::Unit));
    }
    let grid = Grid::over(nest.bounds());
    let polygons = |strokes: &[Stroke]| -> Paths64 {
        strokes.iter().map(|stroke| grid.polygon(&stroke.points(tolerances.sag()))).collect()
    };
    let radius = kerf / 2.0;
    // About 10° a chord, at most, round the end of a cut.
    let end_sag = tolerances.sag().min(4e-3 * radius);
    let bands = inflate_paths_64(
        &polygons(lines),
        radius * grid.steps_per_unit,
        JoinType::Miter,
        EndType::Round,
        MITER_LIMIT,
        end_sag * grid.steps_per_unit,
    );
    let remaining = difference_64(&polygons(&nest.contours), &bands, FillRule::EvenOdd);

    let mut walls = Vec::new();
    for line in lines {
        findings.heal(Repair::Cut, line);
        let curves = line.curves().filter(|curve| !curve.is_straight());
        walls.extend(curves.flat_map(|curve| [radius, -radius].map(|left| offset(curve, left))));
        walls.extend(line.ends().map(|end| round_end(end, line, radius)));
    }
    let shortest = (tolerances.weld / 2.0).min(kerf / 20.0);
    let contours =
        grid.contours(&remaining, nest.contours.iter().chain(&walls), shortest, tolerances)?;
    Nest::new(healing::without_specks(contours, tolerances, findings), tolerances)
}

/// The curve that runs beside another, on its left.
fn offset(curve: Curve, left: f64) -> Stroke {
    let beside = |share: f64| {
        // A cubic whose handle has no length stands still at that end.
        let along = curve.velocity(share.clamp(1e-6, 1.0 - 1e-6));
        curve.at(share)
            + Point::new(-along.y, along.x).try_normalize(0.0).unwrap_or_default() * left
    };
    let mut stroke = Stroke::new(beside(0.0));
    if curve.segment.controls_mm.is_some() {
        stroke.follow(4, beside);
    } else {
        stroke.arc_to(beside(1.0), curve.bulge());
    }
    stroke
}

/// The circle round one end of a line, in two halves that meet on the walls of the cut.
fn round_end(end: Point, line: &Stroke, radius: f64) -> Stroke {
    let along = match line.curves().last().filter(|last| last.to() == end) {
        Some(last) => last.velocity(1.0 - 1e-6),
        None => line.curve(0).velocity(1e-6),
    };
    let across = Point::new(-along.y, along.x).try_normalize(0.0).unwrap_or(Point::x()) * radius;
    let mut circle = Stroke::new(end + across);
    circle.arc_to(end - across, 1.0);
    circle.arc_to(end + across, 1.0);
    circle
}

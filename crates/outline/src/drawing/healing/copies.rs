//! Lines that are drawn twice: exactly, a hair apart, or as the two edges of an outlined stroke.

use std::collections::HashMap;

use eigentone_model::ExtremeByValue;
use itertools::Itertools;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use crate::drawing::chords::Chords;
use crate::drawing::stroke::{Stroke, diagonal, mean_width};
use crate::drawing::tolerances::Tolerances;
use crate::drawing::{DrawingFault, Entity, Findings, Repair};
use crate::{Point, bounds};

/// For each stroke, the index of the first with the same curves, in any order and direction.
pub(super) fn originals(strokes: &[&Stroke], tolerances: &Tolerances) -> Vec<usize> {
    let on_grid =
        |point: Point| [point.x, point.y].map(|mm| (mm / tolerances.rounding).round() as i64);
    let mut firsts = HashMap::new();
    let original = |(index, stroke): (usize, &&Stroke)| {
        let points =
            stroke.curves().flat_map(|curve| [0.0, 0.25, 0.75, 1.0].map(|share| curve.at(share)));
        *firsts.entry(points.map(on_grid).sorted_unstable().collect_vec()).or_insert(index)
    };
    strokes.iter().enumerate().map(original).collect()
}

/// The entities less any that repeat another. Of a fill and its outline that are saved as two
/// shapes, the outline is kept.
pub(super) fn without_exact_copies(
    entities: &[Entity],
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Vec<Entity> {
    let strokes: Vec<_> = entities.iter().map(|entity| &entity.stroke).collect();
    let mut kept: Vec<Option<&Entity>> = vec![None; entities.len()];
    for (entity, original) in entities.iter().zip(originals(&strokes, tolerances)) {
        if kept[original].is_some() {
            findings.heal(Repair::Doubled, &entity.stroke);
        }
        if kept[original]
            .is_none_or(|first| first.style.line.is_none() && entity.style.line.is_some())
        {
            kept[original] = Some(entity);
        }
    }
    kept.into_iter().flatten().cloned().collect()
}

/// Two closed contours that are everywhere within the gap of each other are one if they touch.
///
/// If they do not touch, they bound a ring-shaped slit, unless the outermost contour is such a pair.
/// Then the drawing's strokes were turned into outlines, and each pair stands for its middle line.
pub(super) fn without_near_copies(
    strokes: Vec<Stroke>,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Vec<Stroke>, DrawingFault> {
    let (closed, open): (Vec<_>, Vec<_>) = strokes.into_iter().partition(Stroke::is_closed);
    let polylines: Vec<_> = closed.iter().map(|stroke| stroke.points(tolerances.sag())).collect();
    let corners = |index: usize| {
        let [low, high] = bounds(&polylines[index]);
        [low.x, low.y, high.x, high.y]
    };
    let boxes = RTree::bulk_load(
        (0..closed.len()).map(|index| GeomWithData::new(corners(index), index)).collect(),
    );
    let mut is_copy = vec![false; closed.len()];
    let mut parallel_pairs = Vec::new();
    for first in 0..closed.len() {
        if is_copy[first] {
            continue;
        }
        // Two narrow slits side by side are not copies.
        let reach = tolerances.gap.min(mean_width(&polylines[first]) / 2.0);
        let around = AABB::from_corners(
            corners(first).map(|mm| mm - reach),
            corners(first).map(|mm| mm + reach),
        );
        let seconds = boxes.locate_in_envelope(around).map(|entry| entry.data);
        for second in seconds.filter(|&second| second > first) {
            tolerances.spend(1)?;
            if is_copy[second] {
                continue;
            }
            tolerances.spend(20 * (polylines[first].len() + polylines[second].len()))?;
            let chords = Chords::new([&closed[first], &closed[second]], tolerances.sag())?;
            // The corner of a square is √2 times as far from the other's as its sides are.
            let follows = |index: usize, other: usize| {
                chords.are_along(&polylines[index], 1.5 * reach, |chord| chord.stroke == other)
            };
            if !follows(first, 1) || !follows(second, 0) {
                continue;
            }
            let touch = chords.all[chords.of_stroke(0)].iter().any(|chord| {
                let mut near =
                    chords.near(chord.ends, tolerances.weld).map(|index| &chords.all[index]);
                near.any(|other| other.stroke == 1 && chord.distance(other) <= tolerances.weld)
            });
            is_copy[second] = true;
            if touch {
                findings.heal(Repair::Doubled, &closed[second]);
            } else {
                parallel_pairs.push([first, second]);
            }
        }
    }

    let size_of = |index: usize| diagonal(bounds(&polylines[index]));
    let largest = (0..closed.len()).map(size_of).fold(0.0, f64::max);
    let is_outlined = parallel_pairs.iter().flatten().any(|&index| size_of(index) == largest);
    let mut closed = closed;
    for [first, second] in parallel_pairs {
        is_copy[second] = is_outlined;
        if is_outlined {
            findings.heal(Repair::Doubled, &closed[second]);
            closed[first] = middle_line(&closed[first], &closed[second], tolerances)?;
        }
    }
    let kept = closed.into_iter().zip(is_copy).filter(|(_, is_copy)| !is_copy);
    Ok(kept.map(|(stroke, _)| stroke).chain(open).collect())
}

/// The contour halfway between two that run side by side.
fn middle_line(
    first: &Stroke,
    second: &Stroke,
    tolerances: &Tolerances,
) -> Result<Stroke, DrawingFault> {
    // From the outside of a corner, the nearest point of the other contour is its corner.
    let [outer, inner] = if first.rough_length() > second.rough_length() {
        [first, second]
    } else {
        [second, first]
    };
    let chords = Chords::new([inner], tolerances.sag() / 10.0)?;
    let moved = |point: Point| {
        let feet = chords.within(point, 2.0 * tolerances.gap).map(|chord| chord.foot(point));
        let nearest = feet.min_by_value(|foot| (foot - point).norm());
        point.lerp(&nearest.unwrap_or(point), 0.5)
    };
    let mut middle = Stroke::new(moved(outer.ends()[0]));
    for curve in outer.curves() {
        let to = moved(curve.to());
        let chord = (curve.to() - curve.from).norm();
        let shrink =
            if chord > tolerances.gap { (to - middle.ends()[1]).norm() / chord } else { 1.0 };
        match curve.segment.controls_mm.map(|controls| controls.map(Point::from)) {
            Some([a, b]) => middle.cubic_to(
                [middle.ends()[1] + (a - curve.from) * shrink, to + (b - curve.to()) * shrink],
                to,
            ),
            None => middle.arc_to(to, curve.bulge()),
        }
    }
    Ok(middle)
}

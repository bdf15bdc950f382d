//! What filled shapes show: an open path is filled as if closed, and overlapping shapes merge.

use std::sync::Arc;

use clipper2_rust::{FillRule, Paths64, area_paths, difference_64, union_64, union_subjects_64};
use eigentone_model::ExtremeByValue;

use crate::drawing::chords::Chords;
use crate::drawing::groups::Groups;
use crate::drawing::overlay::Grid;
use crate::drawing::stroke::{Stroke, box_contains, box_round, diagonal, mean_width};
use crate::drawing::tolerances::Tolerances;
use crate::drawing::{Colour, DrawingFault, Entity, Findings, Repair};

/// A path that is stroked as well is left open if it meets another line, since it may be one piece
/// of a contour, or if its fill cannot be seen against the part, since it may be a cut.
pub(super) fn close_filled_paths(
    mut entities: Vec<Entity>,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Vec<Entity>, DrawingFault> {
    let is_candidate = |entity: &Entity| entity.style.fill.is_some() && !entity.stroke.is_closed();
    if !entities.iter().any(is_candidate) {
        return Ok(entities);
    }
    let chords = Chords::new(entities.iter().map(|entity| &entity.stroke), tolerances.sag())?;
    let boxes: Vec<_> = entities.iter().map(|entity| entity.stroke.rough_bounds()).collect();
    let largest = (0..boxes.len()).max_by_value(|&index| diagonal(boxes[index])).unwrap_or(0);
    let ground = entities[largest].style.fill.unwrap_or(Colour::WHITE);
    for (index, entity) in
        entities.iter_mut().enumerate().filter(|(_, entity)| is_candidate(entity))
    {
        let [start, end] = entity.stroke.ends();
        let mut closed = entity.stroke.clone();
        closed.close();
        let has_area = mean_width(&closed.points(tolerances.sag())) > tolerances.weld;
        let meets_another =
            |end| chords.within(end, tolerances.gap).any(|chord| chord.stroke != index);
        let is_unseen = index != largest
            && entity.style.fill == Some(ground)
            && box_contains(boxes[largest], boxes[index], 0.0);
        let may_be_line = entity.style.line.is_some()
            && (is_unseen || meets_another(start) || meets_another(end));
        // Ends that nearly meet are joined as any gap is, which leaves no tiny side.
        if has_area
            && !may_be_line
            && (entity.style.line.is_none() || (end - start).norm() > tolerances.gap)
        {
            findings.heal(Repair::Unclosed, &Stroke::through([end, start]));
            entity.stroke = closed;
        }
    }
    Ok(entities)
}

/// Merges each group of plainly filled shapes that touch, if they are of one colour or white.
pub(super) fn merge_overlaps(
    entities: Vec<Entity>,
    has_kerf: bool,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Vec<Stroke>, DrawingFault> {
    let is_plain =
        |entity: &Entity| entity.style.plain_fill().is_some() && entity.stroke.is_closed();
    let (filled, others): (Vec<_>, Vec<_>) = entities.into_iter().partition(is_plain);
    let chords = Chords::new(filled.iter().map(|entity| &entity.stroke), tolerances.sag())?;
    let mut groups = Groups::new(filled.len());
    let mut touches = vec![false; filled.len()];
    for chord in &chords.all {
        for other in chords.near(chord.ends, tolerances.weld).map(|index| &chords.all[index]) {
            tolerances.spend(1)?;
            if other.stroke > chord.stroke && chord.distance(other) <= tolerances.weld {
                groups.join(chord.stroke, other.stroke);
                touches[chord.stroke] = true;
            }
        }
    }
    for index in
        (1..filled.len()).filter(|&index| are_one_shape(&&filled[index - 1], &&filled[index]))
    {
        groups.join(index - 1, index);
    }

    let mut strokes = Vec::new();
    for members in groups.into_lists() {
        let group: Vec<_> = members.iter().map(|&index| &filled[index]).collect();
        let is_touching = members.iter().any(|&index| touches[index]);
        match if is_touching { painted(&group, has_kerf, tolerances)? } else { None } {
            Some(contours) => {
                findings.heal(Repair::Overlap, &group[group.len() - 1].stroke);
                strokes.extend(contours);
            }
            None => strokes.extend(group.iter().map(|entity| entity.stroke.clone())),
        }
    }
    strokes.extend(others.into_iter().map(|entity| entity.stroke));
    Ok(strokes)
}

fn are_one_shape(a: &&Entity, b: &&Entity) -> bool {
    Arc::ptr_eq(&a.style, &b.style)
}

/// The edges of the first shape's colour, once the others are painted over it in order.
fn painted(
    group: &[&Entity],
    has_kerf: bool,
    tolerances: &Tolerances,
) -> Result<Option<Vec<Stroke>>, DrawingFault> {
    let ink = group[0].style.fill;
    let is_ink = |entity: &Entity| entity.style.fill == ink;
    if !group.iter().all(|entity| is_ink(entity) || entity.style.fill.is_some_and(Colour::is_white))
    {
        return Ok(None);
    }
    let extent =
        box_round(group.iter().map(|entity| entity.stroke.rough_bounds())).unwrap_or_default();
    let grid = Grid::over(extent);
    let region = |shape: &[&Entity]| {
        let polygons =
            shape.iter().map(|entity| grid.polygon(&entity.stroke.points(tolerances.sag())));
        let rule = if shape[0].style.is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        union_subjects_64(&polygons.collect(), rule)
    };
    let mut shown = Paths64::new();
    let mut inked_area = 0.0;
    for coat in group.chunk_by(|a, b| is_ink(a) == is_ink(b)) {
        let regions: Paths64 = coat.chunk_by(are_one_shape).flat_map(region).collect();
        tolerances.spend(100 * shown.iter().chain(&regions).map(Vec::len).sum::<usize>())?;
        inked_area += area_paths(&regions).abs();
        let operation = if is_ink(coat[0]) { union_64 } else { difference_64 };
        shown = operation(&shown, &regions, FillRule::NonZero);
    }
    let only_abut = area_paths(&shown).abs() > (1.0 - 1e-4) * inked_area;
    if has_kerf && only_abut {
        return Ok(None);
    }
    let sources = group.iter().map(|entity| &entity.stroke);
    grid.contours(&shown, sources, tolerances.weld / 2.0, tolerances).map(Some)
}

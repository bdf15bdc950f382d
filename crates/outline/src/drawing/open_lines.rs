//! What each line that is no contour stands for: a cut, a stray line, or a fault.

use std::cmp::Reverse;

use eigentone_model::ExtremeByValue;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::chords::envelope;
use super::fault::place;
use super::groups::Groups;
use super::healing::{Leftover, LeftoverKind};
use super::nesting::{Nest, crossing_fault};
use super::stroke::{Stroke, box_contains, box_round, diagonal, halfway, length};
use super::tolerances::Tolerances;
use super::{Choices, DrawingFault, Findings, Omission, Remedy, Repair, Role, Target};
use crate::{Point, bounds};

/// Holes that overlap are one hole, unless they would take this share of their part. Then one of
/// them is more likely a guide, such as a pitch circle through a ring of holes.
const MERGED_HOLE: f64 = 0.1;
/// Loose ends that are within this share of a line's length were meant to meet.
const NEAR_MISS: f64 = 0.2;
/// A bent line off the material is a label or a mark if it is under this share of the drawing.
const SMALL: f64 = 0.1;

/// The lines to cut along. It is a fault if there are some, and no kerf is given.
pub(super) fn cuts(
    mut leftovers: Vec<Leftover>,
    nest: &Nest,
    choices: &Choices,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Vec<Stroke>, DrawingFault> {
    let drops_open_lines = choices.keeps(Target::OpenLines) == Some(false);
    // Lines within a profile are its hatching or its centre line.
    let is_section = choices.axis.is_some() && choices.kerf_mm.is_none();
    // Where a small contour crosses a large one, the longer stretch is as a rule the small one's.
    leftovers.sort_by_cached_key(|line| Reverse(length(&line.points).to_bits()));
    let mut within = Vec::new();
    let mut strays = Vec::new();
    for line in leftovers {
        let middle = halfway(&line.points);
        let enclosing = nest.enclosing(middle, tolerances)?;
        let is_in_material = enclosing.len() % 2 == 1;
        let is_in_small_hole = matches!(enclosing[..], [hole, outline, ..]
            if !is_in_material && nest.areas_mm2[hole] < MERGED_HOLE * nest.areas_mm2[outline]);
        match line.kind {
            LeftoverKind::Crossing | LeftoverKind::Shared if is_in_small_hole => {
                findings.heal(Repair::Overlap, &line.stroke);
            }
            LeftoverKind::Shared if is_in_material => within.push(line),
            LeftoverKind::Crossing | LeftoverKind::Shared => {
                findings.mark(Role::Fault, &line.stroke);
                return Err(crossing_fault("another", line.points[0]).or_leave_out(middle));
            }
            _ if drops_open_lines || is_section && is_in_material => {
                findings.leave_out(Omission::OpenLine, &line.stroke)
            }
            _ if is_in_material => within.push(line),
            _ => strays.push(line),
        }
    }
    check_strays(&strays, nest, tolerances, findings)?;
    strays.iter().for_each(|line| findings.leave_out(Omission::Stray, &line.stroke));

    if let Some(longest) = within.first().filter(|_| choices.kerf_mm.is_none()) {
        within.iter().for_each(|line| findings.mark(Role::Fault, &line.stroke));
        return Err(uncut_fault(longest, within.len()));
    }
    Ok(within.into_iter().map(|line| line.stroke).collect())
}

fn uncut_fault(line: &Leftover, count: usize) -> DrawingFault {
    let [from, to] = line.stroke.ends();
    let what = match line.kind {
        LeftoverKind::Open => "an open line lies within the material",
        _ => "two parts share a line",
    };
    let among =
        if count > 1 { format!(", the longest of {count} such lines") } else { String::new() };
    let cause = format!("{what}, from {} to {}{among}", place(from), place(to));
    let mut fault = DrawingFault::new(cause).at(from).at(to).or(Remedy::Kerf);
    if line.kind == LeftoverKind::Open && (to - from).norm() < NEAR_MISS * length(&line.points) {
        fault = fault.or_edit("if it is a hole, join its ends in the drawing");
    }
    match line.kind {
        LeftoverKind::Shared => fault.or_leave_out(halfway(&line.points)),
        _ => fault.or(Remedy::LeaveOut(Target::OpenLines)),
    }
}

/// Refuses lines off the material that may be an outline which failed to close. If they were left
/// out, a part would be lost, or its holes would be taken for parts.
fn check_strays(
    strays: &[Leftover],
    nest: &Nest,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<(), DrawingFault> {
    let ends_of = |(index, line): (usize, &Leftover)| {
        line.stroke.ends().map(|end| GeomWithData::<[f64; 2], _>::new(end.into(), index))
    };
    let ends = RTree::bulk_load(strays.iter().enumerate().flat_map(ends_of).collect());
    let mut groups = Groups::new(strays.len());
    let mut has_near_miss = vec![false; strays.len()];
    let mut loose_ends = Vec::new();
    for (index, line) in strays.iter().enumerate() {
        let reach = NEAR_MISS * length(&line.points);
        for (end, is_loose) in line.stroke.ends().into_iter().zip(line.has_loose_ends) {
            let others = ends.locate_in_envelope(envelope(
                [end; 2],
                if is_loose { reach } else { tolerances.weld },
            ));
            for other in others.filter(|other| other.data != index) {
                tolerances.spend(1)?;
                groups.join(index, other.data);
                has_near_miss[index] |= is_loose && strays[other.data].has_loose_ends == [true; 2];
            }
            if is_loose {
                loose_ends.push((index, end));
            }
        }
    }

    let boxes: Vec<_> =
        nest.parts.iter().map(|part| nest.contours[part.outline].rough_bounds()).collect();
    let is_bent = |line: &Leftover| {
        let [from, to] = line.stroke.ends();
        (to - from).norm() < 0.9 * length(&line.points)
    };
    for members in groups.into_lists() {
        tolerances.spend(boxes.len())?;
        let extent = box_round(members.iter().map(|&index| bounds(&strays[index].points)))
            .unwrap_or_default();
        let is_figure =
            members.iter().any(|&index| has_near_miss[index] || is_bent(&strays[index]));
        let surrounds_part = boxes.iter().any(|&part| box_contains(extent, part, 0.0));
        let is_outline = is_figure && diagonal(extent) > SMALL * tolerances.size
            || surrounds_part && (is_figure || members.len() > 1);
        if is_outline || nest.parts.is_empty() && diagonal(extent) > SMALL * tolerances.size {
            members.iter().for_each(|&index| findings.mark(Role::Fault, &strays[index].stroke));
            let is_member = |(index, _): &&(usize, Point)| members.binary_search(index).is_ok();
            let loose: Vec<_> = loose_ends.iter().filter(is_member).map(|&(_, end)| end).collect();
            let ends = nearest_pair(&loose).unwrap_or(strays[members[0]].stroke.ends());
            let fault = open_fault(ends);
            let is_apart = !nest.parts.is_empty() && !surrounds_part;
            return Err(if is_apart {
                fault.or(Remedy::LeaveOut(Target::OpenLines))
            } else {
                fault
            });
        }
    }
    Ok(())
}

/// The first point, and the nearest other to it.
fn nearest_pair(points: &[Point]) -> Option<[Point; 2]> {
    let (&first, others) = points.split_first()?;
    let nearest = others.iter().min_by_value(|other| (*other - first).norm())?;
    Some([first, *nearest])
}

fn open_fault([from, to]: [Point; 2]) -> DrawingFault {
    let cause = format!(
        "a contour is open, between {} and {}, which are {:.2} mm apart",
        place(from),
        place(to),
        (to - from).norm()
    );
    DrawingFault::new(cause).at(from).at(to).or_edit("join its ends in the drawing")
}

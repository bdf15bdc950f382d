//! Joining a drawing's lines into closed contours, through the flaws that drawings have.
//!
//! A contour that is closed and touches nothing is passed through as it is. The other lines are
//! split wherever they meet (`network`), their gaps are joined (`gaps`), and the outer boundary of
//! each connected figure is a contour (`faces`). What is left over is for the caller to judge.

mod chaining;
mod contacts;
mod copies;
mod faces;
mod fills;
mod gaps;
mod leftover;
mod network;
mod simplifying;

pub(super) use leftover::{Leftover, LeftoverKind};
use network::{Network, Trace};

use super::chords::Chords;
use super::groups::Groups;
use super::stroke::{Stroke, diagonal};
use super::tolerances::Tolerances;
use super::{DrawingFault, Entity, Findings, Omission, Repair};

pub(super) struct Linework {
    pub(super) contours: Vec<Stroke>,
    pub(super) leftovers: Vec<Leftover>,
}

/// `has_kerf` keeps filled shapes apart that only share an edge.
pub(super) fn heal(
    entities: &[Entity],
    has_kerf: bool,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Linework, DrawingFault> {
    let entities = copies::without_exact_copies(entities, tolerances, findings);
    let entities = fills::close_filled_paths(entities, tolerances, findings)?;
    let strokes = fills::merge_overlaps(entities, has_kerf, tolerances, findings)?;
    let strokes = chaining::chain(strokes, tolerances);
    let strokes = copies::without_near_copies(strokes, tolerances, findings)?;

    let entangled = contacts::entangled(&strokes, tolerances)?;
    let mut contours = Vec::new();
    let mut traces = Vec::new();
    for (stroke, is_entangled) in strokes.into_iter().zip(entangled) {
        if is_entangled {
            traces.push(Trace { is_from_contour: stroke.is_closed(), is_doubled: false, stroke });
        } else {
            contours.push(stroke);
        }
    }
    let mut network = Network::new(traces, tolerances)?;
    network.doubled.iter().for_each(|stroke| findings.heal(Repair::Doubled, stroke));
    if let Some(traces) = gaps::join(&network, tolerances, findings)? {
        network = Network::new(traces, tolerances)?;
    }
    let figures = faces::outer_boundaries(&network, tolerances);
    let boundaries = Chords::new(&figures.contours, tolerances.sag())?;
    let mut leftovers = Vec::new();
    for inner in figures.inner_lines {
        let line = inner.leftover;
        let is_along_boundary = || boundaries.are_along(&line.points, tolerances.speck, |_| true);
        if inner.borders_sliver && is_along_boundary() {
            findings.heal(Repair::Doubled, &line.stroke);
        } else if inner.is_speck {
            findings.leave_out(Omission::Speck, &line.stroke);
        } else {
            leftovers.push(line);
        }
    }
    contours.extend(figures.contours);
    Ok(Linework { contours: without_specks(contours, tolerances, findings), leftovers })
}

/// The contours that are larger than specks, without the corners that are too fine to be meant.
pub(super) fn without_specks(
    contours: Vec<Stroke>,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Vec<Stroke> {
    let is_speck = |contour: &Stroke| diagonal(contour.rough_bounds()) <= tolerances.closed_speck;
    let (specks, contours): (Vec<_>, Vec<_>) = contours.into_iter().partition(is_speck);
    specks.iter().for_each(|speck| findings.leave_out(Omission::Speck, speck));
    contours.iter().map(|contour| simplifying::simplified(contour, tolerances)).collect()
}

/// The indices of the strokes that make each contour or open line, with their copies.
pub(super) fn connected_strokes(strokes: &[&Stroke], tolerances: &Tolerances) -> Vec<Vec<usize>> {
    let mut groups = Groups::new(strokes.len());
    let mut runs = Vec::new();
    for (index, original) in copies::originals(strokes, tolerances).into_iter().enumerate() {
        groups.join(index, original);
        if index == original {
            runs.push(chaining::Run { stroke: strokes[index].clone(), members: vec![index] });
        }
    }
    for reach in [tolerances.rounding, tolerances.weld, tolerances.gap] {
        runs = chaining::join_ends(runs, reach);
    }
    for run in runs {
        run.members.iter().for_each(|&member| groups.join(member, run.members[0]));
    }
    groups.into_lists()
}

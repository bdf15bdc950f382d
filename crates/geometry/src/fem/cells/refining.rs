//! The first division, and each next one from the errors of the last.
//!
//! A leaf where the solution is smooth gets a higher order. One at a corner is split, into leaves of lower order. The
//! changes that promise most for their cost are made until the errors that they leave should meet the goals.

use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use super::cell::{Axes, Cell, axes_where};
use super::division::{Division, Leaf, SPLIT};
use super::domain::Domain;
use crate::fem::basis::MAX_ORDER;
use crate::fem::brick::{degree, triples};
use crate::fem::elements::LocalErrors;

/// An error bar needs two lower orders.
pub(super) const MIN_ORDER: usize = 3;
/// The first grid is halved no more often than this.
const MAX_LEVEL: usize = 9;
/// Before any solve, a cell at a corner is split this many times, and then while it is more than so many walls across.
const CORNER_LEVELS: usize = 2;
const CORNER_WALLS: f64 = 1.5;
/// A cell's children have at least order 4 if it is more than the first many walls across, and 5 beyond the second.
const LOCKING_WALLS: [f64; 2] = [3.0, 16.0];
/// The highest order that a cell keeps when it is split across some axes only.
const LONG_ORDER: usize = 5;
/// The share of a singular leaf's error that goes to its children by their volume, and not with the corner.
const SPREAD_SHARE: f64 = 0.15;

/// Each cell's number in the division's code.
type Orders = HashMap<*const Cell, u8>;

/// A leaf of the next division, with its share of the errors of the leaf that it came from.
struct Candidate {
    leaf: Leaf,
    source: usize,
    share: f64,
}

/// What is to be done to a leaf.
struct Step {
    /// The axes across which it is split, if any.
    axes: Axes,
    /// The order of the leaf, or of its children.
    order: usize,
    /// The share of the leaf's error that should be left.
    share_left: f64,
}

impl Step {
    fn of(domain: &Domain, leaf: &Leaf, is_layer: bool) -> Self {
        // The order at which a split does more than a higher one, and the shares that each leaves.
        let (max_order, [raised, split]) = match (domain.is_singular(&leaf.cell), is_layer) {
            (true, _) => (4, [0.45, 0.45]),
            (_, true) => (6, [0.6, 0.5]),
            _ => (7, [0.35, 0.3]),
        };
        match leaf.order < max_order {
            true => Self { axes: 0, order: leaf.order + 1, share_left: raised },
            false => Self {
                axes: domain.axes_to_split(&leaf.cell),
                order: child_order(leaf, domain.axes_to_split(&leaf.cell)),
                share_left: split,
            },
        }
    }
}

/// A wall that is thin for its cell locks at a low order, so its children keep more of theirs. So do those that
/// keep their length.
fn child_order(leaf: &Leaf, axes: Axes) -> usize {
    if axes.count_ones() < 3 {
        return leaf.order.min(LONG_ORDER);
    }
    let walls = leaf.cell.extent_m().max() * leaf.cell.area_m2() / (2.0 * leaf.cell.volume_m3());
    let least = MIN_ORDER + LOCKING_WALLS.iter().filter(|&&limit| walls > limit).count();
    (leaf.order - 1).max(least).min(leaf.order)
}

/// Replaces a leaf by its children.
fn split(domain: &Domain, leaf: &Leaf, axes: Axes, orders: &mut Orders) -> Vec<Leaf> {
    orders.insert(Arc::as_ptr(&leaf.cell), SPLIT + axes);
    let order = child_order(leaf, axes);
    let children = domain.children(&leaf.cell, axes).iter();
    orders.extend(children.clone().map(|child| (Arc::as_ptr(child), order as u8)));
    children.map(|child| Leaf { cell: child.clone(), order }).collect()
}

/// The first grid at one order, with up to `spare` more leaves at its corners. A cell round a slit's end welds that
/// slit, which can put a pitch an octave out.
pub(super) fn first(domain: &Domain, order: usize, spare: usize) -> Division {
    let mut leaves: Vec<_> =
        domain.roots.iter().map(|cell| Leaf { cell: cell.clone(), order }).collect();
    let mut orders: Orders =
        leaves.iter().map(|leaf| (Arc::as_ptr(&leaf.cell), order as u8)).collect();
    let max_leaves = leaves.len() + spare;
    // Large cells go first, and among them those with the most corner.
    let urgency = |(index, Leaf { cell, .. }): (usize, &Leaf)| {
        let is_coarse = domain.is_singular(cell)
            && (cell.levels.max() < CORNER_LEVELS
                || cell.breadth_m() > CORNER_WALLS * cell.wall_m.min(domain.wall_m));
        is_coarse
            .then(|| (std::cmp::Reverse(cell.levels.max()), domain.corner_m(cell).to_bits(), index))
    };
    let mut queue: BinaryHeap<_> = leaves.iter().enumerate().filter_map(urgency).collect();
    while leaves.len() < max_leaves
        && let Some((.., index)) = queue.pop()
    {
        let known = leaves.len();
        leaves.extend(split(
            domain,
            &leaves[index],
            domain.axes_to_split(&leaves[index].cell),
            &mut orders,
        ));
        queue.extend(leaves.iter().enumerate().skip(known).filter_map(urgency));
    }
    balanced(domain, orders)
}

pub(super) fn refined(
    domain: &Domain,
    division: &Division,
    errors: &LocalErrors,
    goals_cents: &[f64],
    max_growth: f64,
) -> Division {
    let mut orders: Orders =
        division.cells.iter().map(Arc::as_ptr).zip(division.code.iter().copied()).collect();
    let mut left_cents = errors.cents.row_sum();
    // A mode that is well within its goal has little say.
    let weights: Vec<_> = left_cents
        .iter()
        .zip(goals_cents)
        .map(|(cents, goal)| (cents / goal).min(1.0).powi(4) / goal)
        .collect();
    let weighted: Vec<f64> = errors
        .cents
        .row_iter()
        .map(|row| row.iter().zip(&weights).map(|(cents, weight)| cents * weight).sum())
        .collect();
    let entries: Vec<_> = (0..=MAX_ORDER)
        .map(|order| {
            triples([order + 1; 3]).filter(|&product| degree(product) <= order).count().pow(2)
                as f64
        })
        .collect();
    let mut spare_entries =
        (max_growth - 1.0) * division.leaves.iter().map(|leaf| entries[leaf.order]).sum::<f64>();
    let mut candidates: Vec<_> = division
        .leaves
        .iter()
        .enumerate()
        .map(|(source, leaf)| Candidate { leaf: leaf.clone(), source, share: 1.0 })
        .collect();
    let merit = |&Candidate { ref leaf, source, share }: &Candidate| {
        let step = Step::of(domain, leaf, errors.are_layers[source]);
        // Only some of a split cell's parts hold material.
        let cost = entries[step.order] * [1.0, 2.0, 2.5, 4.0][step.axes.count_ones() as usize];
        // The bits of positive numbers rise as the numbers do.
        (weighted[source] * share * (1.0 - step.share_left) / cost).max(0.0).to_bits()
    };
    let mut queue: BinaryHeap<_> = candidates.iter().map(merit).zip(0..).collect();
    while left_cents.iter().zip(goals_cents).any(|(cents, goal)| cents > goal)
        && spare_entries > 0.0
        && let Some((_, index)) = queue.pop()
    {
        let &Candidate { ref leaf, source, share }: &Candidate = &candidates[index];
        let step = Step::of(domain, leaf, errors.are_layers[source]);
        let leaves = match step.axes != 0 {
            true if leaf.cell.levels.max() >= MAX_LEVEL => continue,
            true => split(domain, leaf, step.axes, &mut orders),
            false => {
                orders.insert(Arc::as_ptr(&leaf.cell), step.order as u8);
                vec![Leaf { cell: leaf.cell.clone(), order: step.order }]
            }
        };
        spare_entries -= leaves.len() as f64 * entries[step.order] - entries[leaf.order];
        left_cents -= errors.cents.row(source) * (share * (1.0 - step.share_left));
        let corner_m = if domain.is_singular(&leaf.cell) {
            domain.corner_m(&leaf.cell)
        } else {
            f64::INFINITY
        };
        let part = |child: &Leaf| {
            domain.corner_m(&child.cell) / corner_m
                + SPREAD_SHARE * child.cell.volume_m3() / leaf.cell.volume_m3()
        };
        let parts: Vec<_> = leaves.iter().map(part).collect();
        for (leaf, part) in leaves.into_iter().zip(&parts) {
            let candidate = Candidate {
                leaf,
                source,
                share: share * step.share_left * part / parts.iter().sum::<f64>(),
            };
            queue.push((merit(&candidate), candidates.len()));
            candidates.push(candidate);
        }
    }
    balanced(domain, orders)
}

/// The division in which, of any two leaves that share an edge, one is no larger than the other along every axis,
/// and in which no material passes through a face to one that is about four times as broad.
fn balanced(domain: &Domain, mut orders: Orders) -> Division {
    loop {
        let division = Division::new(domain, |cell| orders[&Arc::as_ptr(cell)]);
        let leaves = &division.leaves;
        let mut splits: Vec<Axes> = vec![0; leaves.len()];
        for (index, Leaf { cell, .. }) in leaves.iter().enumerate() {
            for other in division.touching(cell.bounds) {
                let theirs = &leaves[other].cell;
                let shared_m =
                    cell.bounds[1].inf(&theirs.bounds[1]) - cell.bounds[0].sup(&theirs.bounds[0]);
                // Of two that are each the finer along some axis, the one that lacks fewer levels gives way.
                let [ours_lacks, theirs_lacks] =
                    [cell, theirs].map(|one| (cell.levels.sup(&theirs.levels) - one.levels).sum());
                if shared_m.max() > 0.0
                    && ours_lacks > 0
                    && (ours_lacks, index) < (theirs_lacks, other)
                {
                    splits[index] |= axes_where(|axis| cell.levels[axis] < theirs.levels[axis]);
                }
            }
            for (other, normal, side) in division.beside(index) {
                let large = &leaves[other].cell;
                let face = &cell.faces[normal][side];
                let is_too_large = |axis: usize| {
                    large.levels[axis] + 1 < cell.levels[axis]
                        && large.extent_m()[axis] > 2.9 * cell.extent_m()[axis]
                };
                if (face.cover.is_some() || !face.crossings.is_empty())
                    && (0..3).any(|axis| axis != normal && is_too_large(axis))
                {
                    splits[other] |= axes_where(|axis| large.levels[axis] + 1 < cell.levels[axis]);
                }
            }
        }
        if splits.iter().all(|&axes| axes == 0) {
            return division;
        }
        for (leaf, axes) in leaves.iter().zip(splits).filter(|found| found.1 != 0) {
            split(domain, leaf, axes, &mut orders);
        }
    }
}

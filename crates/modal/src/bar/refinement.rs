//! Raises the order until every wanted mode's error bar meets the request.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BarShape, Elasticity, Integrals, Parity, Space, Sweep};
use rayon::prelude::*;

use super::class::{Class, ClassMode, Problem, Step, Symmetry};
use super::resolution::Resolution;
use crate::{Error, MOST_MODES, Request, Wanted};

/// The orders tried on one mesh before a finer mesh is.
const ORDERS: RangeInclusive<usize> = 2..=8;
/// The eigensolver's residual at a tolerance of a cent. It costs at most 0.09 cent between two
/// modes that all but coincide, and under 0.001 otherwise.
const RESIDUAL: f64 = 1e-4;
/// The stiffness entries of one step, over all classes. It keeps a solve under about 3 GB.
const MOST_MILLION_ENTRIES: usize = 160;

/// A mode's class, and its rank there.
type ModeIndex = (usize, usize);

/// The last step of a refinement.
#[derive(Debug, Clone)]
pub(super) struct Refined {
    pub(super) space: Space,
    pub(super) integrals: Integrals,
    pub(super) classes: Vec<Class>,
    /// The wanted modes, in rising order.
    pub(super) chosen: Vec<ModeIndex>,
    /// The worst error bar over its tolerance.
    excess: f64,
}

pub(super) fn refine(
    shape: &BarShape,
    material: &Elasticity,
    request: &Request,
    cancel: &AtomicBool,
) -> Result<Refined, Error> {
    let mut resolution = Resolution::new(shape, material, request);
    let mut best: Option<Refined> = None;
    loop {
        let refined = match (raise_order(shape, material, request, resolution, cancel), best) {
            (Err(Error::TooLarge(_)), Some(best)) => return Ok(best),
            (Ok(refined), Some(best)) if best.excess <= refined.excess => return Ok(best),
            (refined, _) => refined?,
        };
        if refined.excess <= 1.0 {
            return Ok(refined);
        }
        (best, resolution) = (Some(refined), resolution.finer());
    }
}

/// Refines on one mesh, until the request is met or the orders or the room run out.
fn raise_order(
    shape: &BarShape,
    material: &Elasticity,
    request: &Request,
    resolution: Resolution,
    cancel: &AtomicBool,
) -> Result<Refined, Error> {
    let mesh = shape.mesh(&resolution.meshing)?;
    let symmetries = symmetries(resolution.meshing.half, request.even_across_width);
    let first = *ORDERS.start();
    let width_terms = |order: usize| resolution.width_terms + order - first;
    let fits = |&order: &usize| {
        let sweep = Sweep::new(shape.width_m, Parity::Odd, width_terms(order));
        let functions = |highest: usize| (order.min(highest) + 1) * (order.min(highest) + 2) / 2;
        let element_unknowns: usize = sweep.highest_orders().map(functions).sum();
        symmetries.len() * mesh.triangle_count() * element_unknowns.pow(2) / 2
            <= MOST_MILLION_ENTRIES * 1_000_000
    };
    // An error bar takes two orders at least.
    let last_order = ORDERS
        .rev()
        .find(fits)
        .filter(|&last| last > first)
        .ok_or(Error::TooLarge(MOST_MILLION_ENTRIES))?;

    let mut coarser: Vec<Class> = Vec::new();
    let mut counts = vec![
        2 + (resolution.modes / 4.0) as usize
            * (1 + usize::from(!resolution.meshing.half));
        symmetries.len()
    ];
    let mut order = first;
    loop {
        let space = Space::new(mesh.clone(), order);
        let integrals = Integrals::new(&space);
        let node_order = &eigentone_solver::elimination_order(&integrals.node_graph())?;
        let residual = RESIDUAL * request.cents.min(10.0);
        let step = Step {
            shape,
            material,
            space: &space,
            integrals: &integrals,
            node_order,
            width_terms: width_terms(order),
            residual,
            cancel,
        };
        let assemble = |(index, &symmetry): (usize, &Symmetry)| {
            Problem::new(step, symmetry, coarser.get(index))
        };
        let mut problems: Vec<_> =
            symmetries.par_iter().enumerate().map(assemble).collect::<Result<_, _>>()?;

        let mut chosen = find_wanted(&mut problems, request.wanted, &counts)?;
        let mut excess = worst_excess(&problems, &chosen, request);
        if excess <= 1.0 || order == last_order {
            problems.par_iter_mut().try_for_each(Problem::complete)?;
            chosen = find_wanted(&mut problems, request.wanted, &counts)?;
            excess = worst_excess(&problems, &chosen, request);
        }
        let classes: Vec<_> = problems.into_iter().map(|problem| problem.class).collect();
        if excess <= 1.0 || order == last_order {
            return Ok(Refined { space, integrals, classes, chosen, excess });
        }
        // One spare mode shows that a class has no more to give. Frequencies fall as the order
        // rises, so long lists carry a few more, to have their history if they come in.
        let in_class = |class: usize| chosen.iter().filter(|mode| mode.0 == class).count();
        counts =
            (0..classes.len()).map(|class| in_class(class) + 1 + in_class(class) / 8).collect();
        (coarser, order) = (classes, order + 1);
    }
}

fn symmetries(mirrored: bool, even_across_width: bool) -> Vec<Symmetry> {
    let across: &[_] =
        if even_across_width { &[Parity::Even] } else { &[Parity::Even, Parity::Odd] };
    let along: &[_] = if mirrored { &[Some(Parity::Even), Some(Parity::Odd)] } else { &[None] };
    across
        .iter()
        .flat_map(|&across| along.iter().map(move |&along| Symmetry { across, along }))
        .collect()
}

/// Solves each class for its count of modes, and for more until each reaches past the wanted ones.
fn find_wanted(
    problems: &mut [Problem<'_>],
    wanted: Wanted,
    counts: &[usize],
) -> Result<Vec<ModeIndex>, Error> {
    let mut counts = counts.to_vec();
    loop {
        let unsolved = problems.par_iter_mut().zip(&counts).filter(|(problem, count)| {
            problem.class.modes.len() < **count && !problem.is_exhausted()
        });
        unsolved.try_for_each(|(problem, &count)| problem.solve(count))?;

        let (chosen, ceiling_hz) = choose(problems, wanted);
        let mut enough = true;
        for (problem, count) in problems.iter().zip(&mut counts) {
            let modes = &problem.class.modes;
            if !problem.is_exhausted() && modes.last().is_none_or(|mode| mode.hz() < ceiling_hz) {
                (*count, enough) = (modes.len() + 1 + modes.len() / 2, false);
            }
        }
        if enough {
            return Ok(chosen);
        }
    }
}

/// The wanted modes among those found, and the frequency that every class must reach.
fn choose(problems: &[Problem<'_>], wanted: Wanted) -> (Vec<ModeIndex>, f64) {
    let ranks =
        |class: usize| (0..problems[class].class.modes.len()).map(move |rank| (class, rank));
    let mut all: Vec<_> = (0..problems.len()).flat_map(ranks).collect();
    all.sort_by(|&a, &b| mode(problems, a).hz().total_cmp(&mode(problems, b).hz()));
    let (count, limit_hz) = match wanted {
        Wanted::Lowest(count) => (count, f64::INFINITY),
        Wanted::Below { hz, most } => (most, hz),
        Wanted::Bending(count) => {
            let mut bending =
                (0..all.len()).filter(|&place| mode(problems, all[place]).bends_lengthwise);
            // A squat block may never bend like a beam, so the search for such modes is bounded.
            (
                bending.nth(count - 1).map_or(MOST_MODES.min(20 * count), |place| place + 1),
                f64::INFINITY,
            )
        }
    };
    let ceiling_hz =
        all.get(count - 1).map_or(limit_hz, |&last| mode(problems, last).hz().min(limit_hz));
    all.truncate(count);
    all.retain(|&index| mode(problems, index).hz() <= limit_hz);
    (all, ceiling_hz)
}

fn worst_excess(problems: &[Problem<'_>], chosen: &[ModeIndex], request: &Request) -> f64 {
    let modes = chosen.iter().map(|&index| mode(problems, index));
    // `max` passes over the NaN of an unknown error that has no tolerance to meet.
    modes
        .map(|mode| mode.error_cents / request.cents_at(mode.hz(), mode.bends_lengthwise))
        .fold(0.0, f64::max)
}

fn mode<'a>(problems: &'a [Problem<'_>], (class, rank): ModeIndex) -> &'a ClassMode {
    &problems[class].class.modes[rank]
}

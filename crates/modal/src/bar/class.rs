//! The modes of one symmetry class, at one step of refinement.

use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BarShape, Elasticity, Integrals, Parity, Space, Sweep, Unknowns};
use eigentone_solver::{Eigenpairs, Eigensolver, Search};
use nalgebra::{DMatrix, Vector3};

use super::{hz_of, shift_for};
use crate::{Error, Kind, convergence};

/// How a class's modes mirror across the width and, if the bar allows, end to end.
#[derive(Debug, Clone, Copy)]
pub(super) struct Symmetry {
    pub(super) across: Parity,
    pub(super) along: Option<Parity>,
}

impl Symmetry {
    /// Its share of the six ways to move without straining.
    fn rigid_modes(self) -> usize {
        match self.along {
            None => 3,
            Some(along) if along == self.across => 1,
            Some(_) => 2,
        }
    }
}

/// One elastic mode of a class.
#[derive(Debug, Clone)]
pub(super) struct ClassMode {
    /// The frequency of the mode of this rank at each step so far.
    history_hz: Vec<f64>,
    pub(super) error_cents: f64,
    /// Fields × nodes, mass-normalised over the meshed part.
    pub(super) motion: DMatrix<f64>,
    pub(super) kind: Kind,
    pub(super) bends_lengthwise: bool,
}

impl ClassMode {
    pub(super) fn hz(&self) -> f64 {
        self.history_hz[self.history_hz.len() - 1]
    }
}

/// What a solve leaves of a class.
#[derive(Debug, Clone)]
pub(super) struct Class {
    symmetry: Symmetry,
    pub(super) sweep: Sweep,
    pub(super) unknowns: usize,
    rigid: Vec<DMatrix<f64>>,
    pub(super) modes: Vec<ClassMode>,
}

impl Class {
    /// Each mode's displacement at a point, mass-normalised over the whole bar.
    pub(super) fn displacements(
        &self,
        shape: &BarShape,
        space: &Space,
        point_m: Vector3<f64>,
    ) -> Vec<Vector3<f64>> {
        let (x, factors) = match self.symmetry.along {
            None => (point_m.x, Vector3::repeat(1.0)),
            Some(_) if point_m.x <= shape.length_m / 2.0 => {
                (point_m.x, Vector3::repeat(0.5_f64.sqrt()))
            }
            Some(along) => (
                shape.length_m - point_m.x,
                Vector3::from_fn(|axis, _| along.sign(0, axis) * 0.5_f64.sqrt()),
            ),
        };
        let fields = space.evaluate([x, point_m.z], self.modes.iter().map(|mode| &mode.motion));
        self.sweep
            .displacements(point_m.y, &fields)
            .into_iter()
            .map(|motion| factors.component_mul(&Vector3::from(motion)))
            .collect()
    }
}

/// What every class shares at one step.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) shape: &'a BarShape,
    pub(super) material: &'a Elasticity,
    pub(super) space: &'a Space,
    pub(super) integrals: &'a Integrals,
    pub(super) node_order: &'a [usize],
    pub(super) width_terms: usize,
    pub(super) residual: f64,
    pub(super) cancel: &'a AtomicBool,
}

/// A class being solved.
pub(super) struct Problem<'a> {
    step: Step<'a>,
    numbering: Unknowns,
    solver: Eigensolver,
    /// The same class at the step before.
    coarser: Option<&'a Class>,
    pairs: Option<Eigenpairs>,
    pub(super) class: Class,
}

impl<'a> Problem<'a> {
    /// Assembles K and M.
    pub(super) fn new(
        step: Step<'a>,
        symmetry: Symmetry,
        coarser: Option<&'a Class>,
    ) -> Result<Self, Error> {
        let sweep = Sweep::new(step.shape.width_m, symmetry.across, step.width_terms);
        // What a mirror reverses must be zero on it.
        let on_mirror = step.space.nodes_on(|[x, _]| x == step.shape.length_m / 2.0);
        let reversed: Vec<_> = sweep
            .fields()
            .map(|(axis, _)| symmetry.along.is_some_and(|along| along.sign(0, axis) < 0.0))
            .collect();
        let orders: Vec<_> = sweep.highest_orders().collect();
        let numbering = Unknowns::new(step.node_order, reversed.len(), |node, field| {
            (on_mirror[node] && reversed[field]) || step.space.degree_of(node) > orders[field]
        });

        let stiffness = step.integrals.stiffness(&sweep.stiffness(step.material), &numbering);
        let mass = step.integrals.mass(&sweep.inertia(step.material), &numbering);
        let solver = Eigensolver::new(stiffness, mass)?;
        let class = Class {
            symmetry,
            sweep,
            unknowns: solver.unknowns(),
            rigid: Vec::new(),
            modes: Vec::new(),
        };
        Ok(Self { step, numbering, solver, coarser, pairs: None, class })
    }

    /// Whether the model has no more modes than those found.
    pub(super) fn is_exhausted(&self) -> bool {
        self.class.rigid.len() + self.class.modes.len() >= self.class.unknowns
    }

    /// Finds the lowest `count` elastic modes, starting from the best known so far.
    pub(super) fn solve(&mut self, count: usize) -> Result<(), Error> {
        let search = self.search(self.class.symmetry.rigid_modes() + count);
        let known = if self.pairs.is_some() { Some(&self.class) } else { self.coarser };
        let start = known.map(|class| {
            let motions: Vec<_> = class
                .rigid
                .iter()
                .chain(class.modes.iter().map(|mode| &mode.motion))
                .take(search.count)
                .collect();
            self.numbering.columns(motions.into_iter())
        });
        let pairs =
            self.solver.lowest(Search { start: start.as_ref(), ..search }, self.step.cancel)?;
        self.keep(pairs);
        Ok(())
    }

    /// Proves that no mode below those found was skipped, or finds it.
    pub(super) fn complete(&mut self) -> Result<(), Error> {
        let Some(pairs) = self.pairs.take() else { return Ok(()) };
        let search = self.search(pairs.values.len());
        let pairs = self.solver.complete(pairs, search, self.step.cancel)?;
        self.keep(pairs);
        Ok(())
    }

    fn search(&self, count: usize) -> Search<'static> {
        Search {
            count,
            shift: shift_for(self.step.shape, self.step.material),
            residual: self.step.residual,
            start: None,
        }
    }

    fn keep(&mut self, pairs: Eigenpairs) {
        let rigid = self.class.symmetry.rigid_modes();
        let mut motions =
            pairs.vectors.column_iter().map(|vector| self.numbering.coefficients(vector));
        self.class.rigid = motions.by_ref().take(rigid).collect();
        let mode = |(rank, motion): (usize, DMatrix<f64>)| {
            let earlier = self.coarser.and_then(|class| class.modes.get(rank));
            let mut history_hz = earlier.map_or_else(Vec::new, |mode| mode.history_hz.clone());
            history_hz.push(hz_of(pairs.values[rigid + rank]));
            let (kind, bends_lengthwise) = self.kind(&motion);
            // The longer series is the one that each step lengthens least.
            let order = self.step.space.order().max(self.step.width_terms);
            let error_cents = convergence::error_cents(&history_hz, order);
            ClassMode { history_hz, error_cents, motion, kind, bends_lengthwise }
        };
        self.class.modes = motions.enumerate().map(mode).collect();
        self.pairs = Some(pairs);
    }

    /// Names a motion by its shares of kinetic energy, and says whether it bends like a beam.
    fn kind(&self, motion: &DMatrix<f64>) -> (Kind, bool) {
        let (mut energies, mut level) = ([0.0; 3], 0.0);
        for ((axis, degree), square) in
            self.class.sweep.fields().zip(&self.step.integrals.squares(motion))
        {
            energies[axis] += square;
            level += if (axis, degree) == (2, 0) { *square } else { 0.0 };
        }
        let [x, y, z] = energies;
        // A section that twists moves sideways too, by the square of its depth over its width.
        let twist =
            z * (1.0 + (self.step.shape.mean_thickness_m() / self.step.shape.width_m).powi(2));
        match self.class.symmetry.across {
            Parity::Even if x >= z => (Kind::Axial, false),
            Parity::Even => (Kind::Vertical, 2.0 * level > y + z),
            Parity::Odd if 2.0 * twist >= y + z => (Kind::Torsion, false),
            Parity::Odd => (Kind::Lateral, false),
        }
    }
}

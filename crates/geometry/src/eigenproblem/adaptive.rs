//! Models that find where their errors lie, and are refined there.

use eigentone_solver::{Eigensolver, Job};
use nalgebra::{DMatrix, DMatrixView};
use rayon::prelude::*;

use super::class::Model;
use crate::error::SolveError;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{Elements, LocalErrors};
use crate::fem::unknowns::Unknowns;

/// A [`Model`] that is refined cell by cell, and not order by order.
pub trait Adaptive {
    /// The errors of some M-normalised `vectors` with their eigenvalues, which the model's own `solver` found.
    fn errors(
        &self,
        solver: &Eigensolver,
        pairs: (&[f64], DMatrixView<'_, f64>),
        shift: f64,
        job: Job<'_>,
    ) -> Result<LocalErrors, SolveError>;

    /// The model that should bring each mode's error down to its goal, or as near as there is room for. There is
    /// none if too little room is left.
    fn refined(
        &self,
        errors: &LocalErrors,
        goals_cents: &[f64],
        job: Job<'_>,
    ) -> Result<Option<Box<dyn Model>>, SolveError>;

    /// What [`Self::with_division`] needs to make this model again.
    fn division(&self) -> Vec<u8>;

    /// The same class, divided as some other model was.
    fn with_division(&self, division: &[u8]) -> Result<Box<dyn Model>, SolveError>;
}

/// Each element's (rows) [four energies](crate::fem::elements::AdaptiveElements::energies), as shares of each mode's
/// (columns).
///
/// An order's gain is the difference between the mode and its projection on the functions of the orders below. That
/// takes a solve of the whole body: a thin wall locks as a whole, which no element shows by itself.
pub(super) fn energy_shares(
    elements: &dyn Elements,
    (unknowns, material): (&Unknowns, &Elasticity),
    solver: &Eigensolver,
    (values, vectors): (&[f64], DMatrixView<'_, f64>),
    shift: f64,
    job: Job<'_>,
) -> Result<[DMatrix<f64>; 4], SolveError> {
    let adaptive = elements.as_adaptive().expect("only adaptive elements are asked");
    let lower = |orders: usize| {
        let is_kept: Vec<_> =
            unknowns.functions().map(|function| adaptive.surplus(function) >= orders).collect();
        solver.projections(&is_kept, values, vectors, shift, job.quiet())
    };
    let (one_less, two_less) = rayon::join(|| lower(1), || lower(2));
    let (one_less, two_less) = (one_less?, two_less?);
    let motions = [vectors.into_owned(), vectors - &one_less, one_less - two_less];
    let count = values.len();
    let of_element = |element: usize| {
        job.check_cancelled()?;
        let places: Vec<_> = elements
            .functions(element)
            .into_iter()
            .map(|function| unknowns.place(function))
            .collect();
        let columns = motions.iter().flat_map(crate::fem::dense::columns);
        let entries = columns
            .flat_map(|column| places.iter().map(|place| place.map_or(0.0, |place| column[place])));
        Ok(adaptive.energies(
            element,
            material,
            DMatrix::from_vec(places.len(), 3 * count, entries.collect()),
        ))
    };
    let energies: Vec<_> =
        (0..elements.count()).into_par_iter().map(of_element).collect::<Result<_, SolveError>>()?;
    Ok([0, 1, 2, 3].map(|kind| {
        DMatrix::from_fn(energies.len(), count, |element, mode| {
            energies[element][kind][mode] / values[mode].max(f64::MIN_POSITIVE)
        })
    }))
}

//! The error that each leaf leaves in each mode's pitch.
//!
//! A mode's last order gained some energy in each leaf. What is still to be gained there is a multiple of that. Where
//! the gains shrink by a ratio r from order to order, it is r/(1 − r). At a corner the error goes as a power of the
//! order, and is several times the last gain, however the gains look. Where the traction on the surface shows more
//! than either, that is taken. The ripples between facets show in neither, so they are added.

use nalgebra::DMatrix;

use super::domain::Domain;
use super::space::Space;
use crate::eigenproblem::class::CENTS_PER_LOG_EIGENVALUE;
use crate::fem::elements::LocalErrors;

/// A corner's error goes as order^−this. It is 1.09 at a right angle, and 1.33 there in shear along the edge.
const CORNER_RATE: f64 = 1.2;
/// What is to come is at least this share of the last gain.
const MIN_TO_COME: f64 = 0.5;
/// The tractions' estimate overstates the error at a thin rim by more than this gives back.
const TRACTION_SHARE: f64 = 0.8;

/// `shares` are each element's four energies, as [`crate::fem::elements::AdaptiveElements::errors`] takes them.
pub(super) fn of_leaves(domain: &Domain, space: &Space, shares: &[DMatrix<f64>; 4]) -> LocalErrors {
    let leaves = &space.division.leaves;
    let [last, before, on_surface, idle] = shares.each_ref().map(|shares| {
        let mut sums = DMatrix::zeros(leaves.len(), shares.ncols());
        for (element, row) in space.elements.iter().zip(shares.row_iter()) {
            sums.row_mut(element.leaf)
                .zip_apply(&row, |sum: &mut f64, share| *sum += share.max(0.0));
        }
        sums
    });
    let mut errors =
        LocalErrors { cents: DMatrix::zeros(leaves.len(), last.ncols()), are_layers: Vec::new() };
    for (index, leaf) in leaves.iter().enumerate() {
        let order = leaf.order as f64;
        let at_corner = ((order / (order - 1.0)).powf(CORNER_RATE) - 1.0).recip();
        let ratio = (last.row(index).sum() / before.row(index).sum()).min(1.0);
        let to_come = if domain.is_singular(&leaf.cell) {
            at_corner
        } else {
            (ratio / (1.0 - ratio)).clamp(MIN_TO_COME, at_corner)
        };
        let unresolved = (last.row(index) * to_come).sup(&(on_surface.row(index) * TRACTION_SHARE));
        errors.cents.set_row(index, &((unresolved + idle.row(index)) * CENTS_PER_LOG_EIGENVALUE));
        errors.are_layers.push(on_surface.row(index).sum() > last.row(index).sum());
    }
    errors
}

//! What the assembly asks of any family of finite elements.

use nalgebra::{DMatrix, Vector3};

use super::elasticity::Elasticity;
use super::morph::Morph;
use crate::eigenproblem::kind::Kind;
use crate::error::MeshError;

/// A basis function: its node, which is a corner, edge, face or cell, and its slot there.
///
/// A function keeps its node and slot when the order rises.
pub type BasisFunction = (usize, usize);

/// A body, divided into elements of one order.
pub trait Elements: Send + Sync {
    /// The number of elements.
    fn count(&self) -> usize;

    /// The functions of one element, in the order of its matrices.
    fn functions(&self, element: usize) -> Vec<BasisFunction>;

    /// Whether a support keeps a function at zero.
    fn is_held(&self, function: BasisFunction) -> bool;

    /// One element's stiffness and mass.
    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError>;

    /// The nodes in an order of nested dissection, if the elements know one that may beat minimum
    /// degree.
    fn dissection(&self) -> Option<Vec<usize>> {
        None
    }

    /// See [`crate::Model::falls_by_turns`].
    fn falls_by_turns(&self) -> bool {
        false
    }

    /// The error in frequency that raising the order would not show.
    fn hidden_cents(&self) -> f64 {
        0.0
    }

    /// A mode's kind, if that is not its class's. `coefficient` gives each function's part in the mode.
    fn other_kind(&self, _coefficient: &dyn Fn(BasisFunction) -> f64) -> Option<Kind> {
        None
    }

    /// The elements with unchanged functions on a slightly different shape, if they can follow it.
    fn moved(&self, _: &Morph) -> Option<Box<dyn Elements>> {
        None
    }

    /// A point on the axis that it turns round, if it is one harmonic.
    fn axis_m(&self) -> Vector3<f64> {
        Vector3::zeros()
    }

    /// How each function moves a point of the body.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)>;

    /// Straight pieces of the elements' edges, for drawing the mesh.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]>;

    /// The weighted sum of the motions of points on one upright line. A function may be listed again.
    fn line_motions(&self, points_m: &[(Vector3<f64>, f64)]) -> Vec<(BasisFunction, Vector3<f64>)> {
        let weighted = |&(point_m, weight): &(Vector3<f64>, f64)| {
            self.motions(point_m)
                .into_iter()
                .map(move |(function, motion)| (function, motion * weight))
        };
        points_m.iter().flat_map(weighted).collect()
    }
}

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

/// A body, divided into elements.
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

    /// The elements as [`AdaptiveElements`], if they are refined where their errors lie.
    fn as_adaptive(&self) -> Option<&dyn AdaptiveElements> {
        None
    }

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

/// Elements that each have their own size and order, and are refined where their errors lie.
pub trait AdaptiveElements: Sync {
    /// How many orders every element could lose, with a function still there.
    fn surplus(&self, function: BasisFunction) -> usize;

    /// Four energies of each mode in one element: what the last order gained, what the order before gained, what the
    /// surface's tractions show to be missing, and what its ripples idle. `coefficients` has a column for each mode, then for each last gain,
    /// and then for each gain before.
    fn energies(
        &self,
        element: usize,
        material: &Elasticity,
        coefficients: DMatrix<f64>,
    ) -> [Vec<f64>; 4];

    /// Where the errors lie, from each element's (rows) [`Self::energies`] as shares of each mode's (columns).
    fn errors(&self, shares: [DMatrix<f64>; 4]) -> LocalErrors;

    /// The elements that should bring each mode's error down to its goal, or as near as they can with
    /// matrices that grow by about `max_growth` at most.
    fn refined(
        &self,
        errors: &LocalErrors,
        goals_cents: &[f64],
        max_growth: f64,
    ) -> Result<Box<dyn Elements>, MeshError>;

    /// The memory that refinement may take the matrices and their factor to.
    fn max_bytes(&self) -> usize;

    /// The highest order of any element.
    fn max_order(&self) -> usize;

    /// What [`Self::with_division`] needs to make these elements again.
    fn division(&self) -> Vec<u8>;

    /// The same body and symmetry class, divided as some other elements were.
    fn with_division(&self, division: &[u8]) -> Result<Box<dyn Elements>, MeshError>;
}

/// Where in a body the errors of some modes' pitches lie.
pub struct LocalErrors {
    /// A row for each cell, and a column for each mode.
    pub(crate) cents: DMatrix<f64>,
    /// For each cell, whether most of its error is in a layer at the surface.
    pub(crate) are_layers: Vec<bool>,
}

impl LocalErrors {
    /// Each mode's whole error.
    pub fn totals_cents(&self) -> Vec<f64> {
        self.cents.row_sum().iter().copied().collect()
    }
}

//! A body as a closed mesh, which is all that the finite cells need of it.

use eigentone_mesh::{TriangleMesh, Vector};

use crate::fem::morph::Morph;

/// What a surface was made from, so that it can be made again after a slight change.
pub(crate) trait Source: Send + Sync {
    /// What [`Self::points_after`] needs of the changed body.
    fn parameters(&self) -> Box<dyn std::any::Any + Send + Sync>;

    /// Where each point of the surface lies after a change.
    fn points_after(&self, morph: &Morph) -> Option<Vec<Vector>>;
}

/// A closed surface, and what is known of it.
pub(crate) struct Boundary {
    pub(crate) mesh: TriangleMesh,
    /// For a wall, the triangles along each of its rims. The outer rim comes first.
    pub(crate) rims: Vec<Vec<usize>>,
    /// Whether the triangles are only near to the smooth surface that they stand for.
    pub(crate) is_faceted: bool,

    pub(crate) source: Box<dyn Source>,
}

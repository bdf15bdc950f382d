//! Shapes, meshes, high-order elements, and the assembly of K and M. SI units throughout.
//!
//! A body becomes matrices in four steps, each a noun here:
//!
//! 1. a [`Mesh`] of triangles, graded into its singular corners;
//! 2. a [`Space`] of piecewise polynomials on it, hierarchical in their order;
//! 3. a formulation, which gives a [`Form`] each for strain and kinetic energy over some fields;
//! 4. [`Integrals`] of the space, which turn any form into a sparse matrix.
//!
//! A bar is its side view, swept across its width: [`Sweep`] turns 3-D elasticity into a 2-D
//! problem with one field for each direction of motion and polynomial across the width.

mod assembly;
mod bar;
mod basis;
mod elasticity;
mod mesh;
mod space;
mod sweep;
mod timoshenko;
mod unknowns;

pub use assembly::{Form, Integrals};
pub use bar::{BarMeshing, BarShape, Panel, SurfacePoint};
pub use elasticity::Elasticity;
pub use mesh::{Mesh, MeshError};
pub use space::Space;
pub use sweep::{Parity, Sweep};
pub use timoshenko::TimoshenkoBeam;
pub use unknowns::Unknowns;

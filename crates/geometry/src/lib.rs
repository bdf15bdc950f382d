//! Shapes, meshes, high-order elements, and the assembly of K and M. SI units throughout.
//!
//! [`Part::all_of`] checks a design's geometry. Each [`Shape`] then becomes [`Elements`] of some
//! order, on one family of hierarchical polynomials, and [`Connections`] assembles them:
//!
//! | Shape | Elements |
//! |---|---|
//! | strings and beams | [`LineElements`] |
//! | sheets and revolved bodies | [`PlaneElements`]: a [`Theory`] on curved triangles |
//! | round sheets with many modes | [`AnnularElements`]: one harmonic, along a meridian |
//! | blocks | [`SolidElements`]: bricks, cut by the tunnels |
//!
//! A bar is its side view, swept across its width. [`Sweep`] turns 3-D elasticity into a [`Form`]
//! with constant coefficients on a straight [`Mesh`], and [`Integrals`] of the mesh's [`Space`]
//! turn that into matrices, with no quadrature for each element.

mod annuli;
mod bar;
mod basis;
mod corners;
mod curved;
mod dense;

mod elasticity;
mod elements;
mod error;
mod hull;
mod line;
mod mirror;
mod morph;

mod shape;
mod skin;
mod solid;
mod unknowns;
mod zones;

pub use annuli::{AnnularElements, RoundSheet};
pub use bar::{BarMeshing, BarShape, Form, Integrals, Mesh, Space, Sweep, TimoshenkoBeam};
pub use curved::{Dome, MOST_ORDER, PlaneElements, PlaneMesh, PlaneMeshing, Samples, Theory};
pub use elasticity::Elasticity;
pub use elements::{Connections, Elements, Function, energies};
pub use error::MeshError;
pub use hull::{Facet, Hull, Symmetry};
pub use line::LineElements;
pub use mirror::{Mirrors, Parity};
pub use morph::Morph;

pub use shape::{
    Faces, Likeness, LineShape, Load, Panel, Part, RevolvedShape, Shape, SheetShape, SolidShape,
    Surface, SurfacePoint, View,
};
pub use skin::{Sample, Skin, Triangles, Vertex};
pub use solid::{SolidElements, SolidMeshing};
pub use unknowns::Unknowns;
pub use zones::{Spot, Zone};

//! Shapes, meshes, high-order elements, and the assembly of K and M. SI units throughout.
//!
//! [`Part::all_of`] checks a design's geometry, and gives each piece a [`Shape`]. Other code asks a shape
//! what it can do through [`Geometry`] and [`Surface`].
//!
//! | Module | Holds |
//! |---|---|
//! | `fem` | the toolkit: bases, materials, assembly, loads, and curved triangles with their formulations |
//! | `surface` | panels, skins to draw, castings to print, hulls for the air, and zones to thin |
//! | `eigenproblem` | what a body hands to the solve, and the sizing of a first mesh |
//! | `bodies` | the table of shapes, and a folder for each |
//! | `boundary` | a closed mesh that a body hands to the finite cells |
//! | `nonlinear` | how a large motion stretches a body |
//! | `part` | a shape with what is fixed to it |

mod block;
mod bodies;
mod boundary;
mod eigenproblem;
mod error;
mod fem;
mod nonlinear;
mod part;
mod similarity;
mod surface;
mod traits;

pub use block::Block;
pub use bodies::Shape;
pub use bodies::bar::beam_estimate::BeamEstimate;
pub use bodies::bar::integrals::Integrals;
pub use bodies::bar::layers::undercut_layers_m;
pub use bodies::bar::meshing::BarMeshing;
pub use bodies::bar::shape::BarShape;
pub use bodies::bar::space::Space;
pub use bodies::bar::sweep::Sweep;
pub use bodies::formed::relief::Relief;
pub use bodies::line::shape::LineShape;
pub use bodies::mesh::shape::MeshShape;
pub use bodies::revolved::shape::RevolvedShape;
pub use bodies::sheet::shape::SheetShape;
pub use bodies::solid::shape::SolidShape;
pub use eigenproblem::class::{
    Level, MESHES, Model, SymmetryClass, SymmetryClasses, hz_of, hz_where,
};
pub use eigenproblem::kind::Kind;
pub use eigenproblem::material::{Change, OrientedMaterial};
pub use eigenproblem::plan::PartTask;
pub use eigenproblem::request::{CENTS, Force, MAX_MODES, Request, Wanted};
pub use error::{MeshError, SolveError};
pub use fem::assembly::Connectivity;
pub use fem::basis::MAX_ORDER;
pub use fem::elasticity::Elasticity;
pub use fem::elements::{Elements, LocalErrors};
pub use fem::loads::Load;
pub use fem::mirror::Parity;
pub use fem::morph::Morph;
pub use fem::plane::cells::PlaneMesh;
pub use fem::plane::elements::PlaneElements;
pub use fem::plane::formulation::Formulation;
pub use fem::plane::frame::Dome;
pub use fem::plane::grading::PlaneMeshing;
pub use fem::unknowns::Unknowns;
pub use nonlinear::{MidSurface, Nonlinearity, Pattern, stress_patterns};
pub use part::Part;
pub use similarity::Similarity;
pub use surface::Surface;
pub use surface::casting::Triangles;
pub use surface::hull::{Facet, Hull, Symmetry};
pub use surface::panels::{Panel, SurfacePoint, View, along_sides};
pub use surface::skin::{Sample, Skin, Vertex};
pub use surface::zones::{Kinematics, Spot, Zone};
pub use traits::{BridgedLine, Geometry, Naming, SoundBudget, Underside};

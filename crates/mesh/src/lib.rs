//! Surfaces of triangles: [reading](reading) them from CAD and scanners, [mending](mend) them, and measuring them.
//!
//! Nothing here depends on the unit of length, but for the readers, which give millimetres where a file has a unit.

mod edges;
mod facets;
mod locator;
mod mending;
mod offset;
mod polygon;
pub mod reading;
mod silhouette;
mod simplify;
mod subdivide;
mod triangle_mesh;

pub use edges::Edge;
pub use locator::{Locator, crossing, nearest_on};
pub use mending::{Mended, MendingFault, Repair, mend};
pub use simplify::Clusters;
pub use triangle_mesh::{TriangleMesh, Vector};

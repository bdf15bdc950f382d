//! Plane regions, bounded by fine polylines, and [reading them](drawing) from SVG and DXF.
//!
//! Every contour is flattened once, so finely that no solve can tell. Checking, nesting and meshing
//! then know only one kind of curve, and a circle drawn as a thousand points is as cheap as a true one.

mod clamping;
mod cusps;
pub mod drawing;
mod flatten;
mod kerf;
mod point;
mod region;
mod ring;
mod sides;
mod triangulation;

pub use flatten::{on_arc, on_cubic};
pub use kerf::{TooNarrow, cutter_paths};
pub use point::{Point, angle_between, bounds, distance_to, in_mm, midpoints, nearest_share};
pub use region::Region;
pub use ring::{BoundaryCondition, Ring};
pub use sides::SideTree;
pub use triangulation::{
    Fineness, fill, fill_within, smooth_runs, spaced, steps, triangles_within,
};

//! Edits to a design, as a hand makes them. It knows nothing of windows or modes.
//!
//! A [`Plan`] is a design seen from one side, in millimetres, with the [`Handle`]s that change it.
//! Each edit is a plain function of a design. It may leave a shape that is invalid, since a drag
//! often passes through one; `geometry` is the judge of that.

mod anchors;
mod attaching;
mod bending;
mod chain;
mod dragging;
mod drawing;
mod figures;
mod forming;
mod handle;
mod history;
mod kinds;
mod millimetres;
mod notch;
mod pattern;
mod picking;
mod plan;
mod points;
mod scaling;
mod slits;
mod tongues;

pub use anchors::Anchors;
pub use attaching::{Fixture, attach, hold_rim};
pub use bending::bent;
pub use chain::{Bend, Chain, Piece};
pub use dragging::drag;
pub use drawing::{Stroke, StrokeRole, draw};
pub use figures::{ContourId, holes_of};
pub use forming::{FormFeature, FormHandle, add_feature, graduate};
pub use handle::{Facing, Handle};
pub use history::History;
pub use kinds::{convert, new_design};
pub use millimetres::{Mm, rounded};
use millimetres::{reflected, stored};
pub use pattern::{Pattern, repeat};
pub use plan::{Figure, FixtureMark, Plan};
pub use points::{add_point, arch, bend_side, delete};
pub use scaling::{resize, scale, set_extent};
pub use slits::{Finger, is_slit, notches, teeth};
pub use tongues::{Tongue, Tongues, keep_notes_on_tongues};

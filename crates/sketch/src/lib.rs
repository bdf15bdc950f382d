//! Edits to a design, as a hand makes them. It knows nothing of windows or modes.
//!
//! A [`Plan`] is a design seen from one side, in millimetres, with the [`Handle`]s that change it.
//! Each edit is a plain function of a design. It may leave a shape that is invalid, since a drag
//! often passes through one; `geometry` is the judge of that.

mod attaching;
mod chain;
mod dragging;
mod drawing;
mod figures;
mod handle;
mod history;
mod kinds;
mod notch;
mod pattern;
mod picking;
mod plan;
mod points;
mod scaling;

pub use attaching::{Fixture, attach, hold_rim};
pub use chain::{Bend, Chain, Piece};
pub use dragging::drag;
pub use drawing::{Role, Stroke, draw};
pub use figures::FigureId;
pub use handle::{Facing, Handle};
pub use history::History;
pub use kinds::{KINDS, convert};
pub use pattern::{Pattern, repeat};
pub use plan::{Figure, Mark, Plan};
pub use points::{add_point, arch, bend_side, delete};
pub use scaling::{resize, scale, set_extent};

/// A place in a plan, in millimetres.
pub type Mm = nalgebra::Vector2<f64>;

/// A length as it is stored: to a tenth of a micron, so that files stay readable.
pub fn rounded(mm: f64) -> f64 {
    (mm * 1e4).round() / 1e4 + 0.0
}

fn stored(point: Mm) -> [f64; 2] {
    point.map(rounded).into()
}

fn reflected(point: Mm, axis_x: f64) -> Mm {
    Mm::new(2.0 * axis_x - point.x, point.y)
}

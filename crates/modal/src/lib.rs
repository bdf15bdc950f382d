//! From a design to its modes, each with an error bar, a decay time and a kind.
//!
//! A body is split into classes that never couple: its parts, a bar's or a block's mirror symmetries,
//! a round body's harmonics. Each is refined on its own until its error bars meet the [`Request`]. The
//! [`Solved`] modes keep their meshes, so that moving the strike or the listener needs no new solve.

mod beam_holes;
mod classes;
mod convergence;
mod displacement;
mod meshed_holes;
mod mode;
mod mounts;
mod names;
mod placement;
mod previous;
mod progress;
mod ranked;
mod refinement;
mod scaling;
mod sensitivity;
mod snapshot;
mod solved;
mod stand_in;
mod track;

pub use eigentone_geometry::{
    CENTS, Change, Force, Kind, MAX_MODES, Request, SolveError as Error, Wanted,
};
pub use mode::{Mode, Step};
pub use previous::PreviousRefinement;
pub use scaling::Scaling;
pub use snapshot::Snapshot;
pub use solved::Solved;

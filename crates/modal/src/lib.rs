//! From a design to its modes, each with an error bar, a decay time and a kind.
//!
//! A body is split into classes that never couple: its parts, a bar's or a block's mirror symmetries,
//! a round body's harmonics. Each is refined on its own until its error bars meet the [`Request`]. The
//! [`Solved`] modes keep their meshes, so that moving the strike or the listener needs no new solve.

mod bar;
mod beam_estimate;
mod class;
mod convergence;
mod damping;
mod general;
mod mode;
mod mounts;
mod precedent;
mod progress;
mod refinement;
mod request;
mod scaling;
mod sensitivity;
mod snapshot;
mod solved;
mod stretching;
mod track;

use eigentone_geometry::MeshError;
use eigentone_solver::Cancelled;

pub use beam_estimate::BeamEstimate;

pub use mode::{Kind, Mode, Step};
pub use precedent::Precedent;
pub use request::{CENTS, Force, MOST_MODES, Request, Wanted};
pub use scaling::Scaling;
pub use sensitivity::Change;
pub use snapshot::Snapshot;
pub use solved::Solved;
pub use stretching::{Pattern, stress_patterns};

/// Why a design could not be solved.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The shape could not be meshed.
    #[error(transparent)]
    Mesh(MeshError),
    /// The eigensolver failed, or was cancelled.
    #[error(transparent)]
    Solver(#[from] eigentone_solver::Error),
    /// Even the first steps of refinement are too large.
    #[error("these modes of this shape need more than the limit of {0} million matrix entries")]
    TooLarge(usize),
    /// The modes' shapes would not fit.
    #[error(
        "so many modes of this shape need more than the limit of {0} million numbers to hold them"
    )]
    TooManyModes(usize),
    /// A bar is too squat, or too wide, to have the mode that was to be tuned.
    #[error("this bar has no mode {0} that bends it lengthwise; it is too short or too wide")]
    NoBendingMode(usize),
}

impl From<MeshError> for Error {
    fn from(error: MeshError) -> Self {
        match error {
            MeshError::Cancelled => eigentone_solver::Error::Cancelled.into(),
            _ => Self::Mesh(error),
        }
    }
}

impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::Solver(cancelled.into())
    }
}

impl Error {
    /// Whether the caller stopped the solve.
    pub fn is_cancelled(&self) -> bool {
        *self == Self::Solver(eigentone_solver::Error::Cancelled)
    }
}

//! How long work on a mesh fails, or is stopped.

use eigentone_solver::Cancelled;

/// Why a shape could not be divided into elements.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// Some feature is too fine for the arithmetic.
    #[error("the outline all but touches itself, or has a spike too sharp to mesh")]
    Degenerate,
    /// It needs too many points.
    #[error("the outline is so intricate or narrow that its mesh is over the limit of {0} points")]
    TooIntricate(usize),
    /// The caller cancelled the job.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for MeshError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

//! How meshing and solving fail, or are stopped.

use eigentone_solver::Cancelled;
use eigentone_solver::MEMORY_REMARK;

/// Why a shape could not be divided into elements.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// Some feature is too fine for the arithmetic.
    #[error("the outline all but touches itself, or has a spike too sharp to mesh")]
    Degenerate,
    /// The mesh would need more than this many points.
    #[error("the outline is so intricate or narrow that its mesh is over the limit of {0} points")]
    TooIntricate(usize),
    /// The material of one part is in several pieces.
    #[error("a part's material hangs together only at an edge or a point, or not at all")]
    Loose,
    /// The caller cancelled the job.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for MeshError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Why a design could not be solved.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The shape could not be meshed.
    #[error(transparent)]
    Mesh(MeshError),
    /// The eigensolver failed, or was cancelled.
    #[error(transparent)]
    Solver(#[from] eigentone_solver::Error),
    /// Even the first steps of refinement are too large.
    #[error(
        "these modes of this shape need more than the limit of {0} million matrix entries{MEMORY_REMARK}"
    )]
    TooLarge(usize),
    /// The modes' shapes would not fit.
    #[error(
        "so many modes of this shape need more than the limit of {0} million numbers to hold them{MEMORY_REMARK}"
    )]
    TooManyModes(usize),
    /// A bar is too squat, or too wide, to have the mode that was to be tuned.
    #[error("this bar has no mode {0} that bends it lengthwise; it is too short or too wide")]
    NoBendingMode(usize),
}

impl From<MeshError> for SolveError {
    fn from(error: MeshError) -> Self {
        match error {
            MeshError::Cancelled => eigentone_solver::Error::Cancelled.into(),
            _ => Self::Mesh(error),
        }
    }
}

impl From<Cancelled> for SolveError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Solver(cancelled.into())
    }
}

impl SolveError {
    /// Whether the caller stopped the solve.
    pub fn is_cancelled(&self) -> bool {
        *self == Self::Solver(eigentone_solver::Error::Cancelled)
    }
}

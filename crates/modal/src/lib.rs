//! From a design to its modes, each with an error bar, a decay time and a kind.
//!
//! [`solve`] refines until the error bars meet the [`Request`]. The [`Modes`] keep their mesh and
//! basis, so that moving the strike or the listener needs no new solve.

mod bar;
mod beam_estimate;
mod convergence;
mod damping;
mod mode;
mod request;

use std::sync::atomic::AtomicBool;

use eigentone_geometry::MeshError;
use eigentone_model::{Body, Design, Table};

pub use bar::SolvedBar;
pub use beam_estimate::BeamEstimate;
pub use mode::{Kind, Mode};
pub use request::{CENTS, MOST_MODES, Request, Wanted};

/// Why a design could not be solved.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The shape could not be meshed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// The eigensolver failed, or was cancelled.
    #[error(transparent)]
    Solver(#[from] eigentone_solver::Error),
    /// Even the first steps of refinement are too large.
    #[error("these modes of this shape need more than the limit of {0} million matrix entries")]
    TooLarge(usize),
    /// A bar is too squat, or too wide, to have the mode that was to be tuned.
    #[error("this bar has no mode {0} that bends it lengthwise; it is too short or too wide")]
    NoBendingMode(usize),
}

impl Error {
    /// Whether the caller stopped the solve.
    pub fn is_cancelled(&self) -> bool {
        *self == Self::Solver(eigentone_solver::Error::Cancelled)
    }
}

/// A design's modes.
#[derive(Debug, Clone)]
pub enum Modes {
    /// Solved by finite elements.
    Bar(Box<SolvedBar>),
    /// Typed or measured, in rising order. Nothing was solved.
    Table(Table),
}

/// Solves a validated design.
///
/// Where the tolerance cannot be met within the limits of size, the error bars say what was.
pub fn solve(design: &Design, request: &Request, cancel: &AtomicBool) -> Result<Modes, Error> {
    match &design.body {
        Body::Bar(bar) => {
            let material = design.material.as_ref().expect("a validated bar has a material");
            SolvedBar::solve(bar, material, request, cancel).map(|bar| Modes::Bar(Box::new(bar)))
        }
        Body::Table(table) => {
            let mut modes = table.modes.clone();
            modes.sort_by(|a, b| a.hz.total_cmp(&b.hz));
            if let Wanted::Lowest(count) = request.wanted {
                modes.truncate(count);
            }
            Ok(Modes::Table(Table { modes }))
        }
    }
}

impl Modes {
    /// The modes in rising order.
    pub fn list(&self) -> Vec<Mode> {
        match self {
            Self::Bar(bar) => bar.modes(),
            Self::Table(table) => table.modes.iter().map(Mode::from).collect(),
        }
    }

    /// The unknowns of the finest model, over all its symmetry classes.
    pub fn unknowns(&self) -> usize {
        match self {
            Self::Bar(bar) => bar.unknowns(),
            Self::Table(_) => 0,
        }
    }
}

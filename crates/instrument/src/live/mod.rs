//! Seeing and playing one design while it is being changed.
//!
//! A [`SolvedDesign`] is solved in each [`Stage`] in turn. An [`Instrument`] strikes one anywhere, with
//! no further solve, and a [`Solo`] plays keys and scores on that.

mod analysis;
mod instrument;
mod kept_solve;
mod level;
mod score_cursor;
mod solo;
mod solved_design;

pub use eigentone_acoustics::{Source, wavenumber};
pub use instrument::{Excitation, Instrument};
pub use kept_solve::KeptSolve;
pub use score_cursor::ScoreCursor;
pub use solo::{MemberRole, Solo, SoloRole, StartedNote};
pub use solved_design::{SolvedDesign, Stage};

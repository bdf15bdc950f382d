//! Seeing and playing one design while it is being changed.
//!
//! A [`SolvedDesign`] is solved in each [`Stage`] in turn. An [`Instrument`] strikes one anywhere, with
//! no further solve.

mod air;
mod analysis;
mod instrument;
mod level;
mod solved_design;

pub use air::PressureVertex;
pub use eigentone_acoustics::{Source, wavenumber};
pub use instrument::{Excitation, Instrument};
pub use solved_design::{SolvedDesign, Stage};

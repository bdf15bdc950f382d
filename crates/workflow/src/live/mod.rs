//! Solving, seeing and playing a design while it is being changed.
//!
//! A [`Solver`] answers each edit with a [`Ringing`] at each [`Stage`] in turn. An [`Instrument`]
//! strikes one anywhere with no further solve.

mod air;
mod analysis;
mod instrument;
mod picture;
mod ringing;
mod solver;

pub use air::Glow;
pub use eigentone_acoustics::{Source, wavenumber};
pub use instrument::{Blow, Instrument};
pub use picture::Picture;
pub use ringing::{Ringing, Stage};
pub use solver::{Answer, Solver};

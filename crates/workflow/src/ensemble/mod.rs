//! Making ensembles: combining files, and tuning the bodies that are off or missing.

mod combining;
mod keying;
mod retuning;

pub use combining::{CombineOptions, CombineReport, SetReport, combine};
pub(crate) use keying::keyed_set;
pub use keying::{playable, set_of};
pub(crate) use retuning::design_borrowed;
pub use retuning::{RemadeNote, retune, solve_missing};

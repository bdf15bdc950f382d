//! Sample libraries and Faust instruments, which play an ensemble as `play` does.

mod faust;
mod library;
mod maps;
mod sample;
mod solved;

pub(super) use faust::faust;
pub(super) use library::library;
use solved::SolvedSelection;

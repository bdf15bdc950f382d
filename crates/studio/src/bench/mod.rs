//! The Bench workspace: planning an instrument, and making its pieces. It edits the same ensemble as Music.

mod blank;
mod layout;
mod listening;
mod needles;
mod pieces;
mod planning;
mod results;
mod state;
mod taps;

pub(crate) use state::{BenchWorkspace, Request};

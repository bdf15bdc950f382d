//! Learning a real piece's stiffness and loss from its partials.
//!
//! The design's own constants are a prior belief, which each matched partial narrows. So a constant
//! that the partials cannot tell stays near the handbook's, and keeps its doubt.

mod belief;
mod constants;
mod doubt;
mod linearisation;
mod losses;
mod matching;
mod measured;
mod pairing;
mod problem;
mod search;

use belief::Belief;
pub use constants::Constant;
pub use linearisation::Solution;
pub use measured::Measured;
pub use pairing::{Alternative, Pairing};
pub use problem::Fit;
pub use search::{Solver, Unsolved};

use crate::CENT;

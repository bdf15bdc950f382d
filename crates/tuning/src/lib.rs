//! The inverse problem: from a blank and some notes to the bars that sound them.
//!
//! A search steers by beam theory, corrected by the last 3-D solve of this bar or its neighbour.
//! Only a fresh 3-D solve of the rounded dimensions may call the result tuned.

mod brief;
mod corrections;
mod cut;
mod descent;
mod lengths;
mod outcome;
mod proxy;
mod search;

pub use brief::{Brief, Partial, Vary};
pub use outcome::{Obstacle, Tuned, TunedPartial};
pub use search::Tuner;

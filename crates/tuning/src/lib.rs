//! The inverse problems: from notes to the bodies that sound them, and from a real piece's sound to
//! its material and its next cut.
//!
//! A [`Tuner`] cuts free bars. It steers by beam theory, corrected by the last 3-D solve of this bar
//! or its neighbour. A [`Shaper`] tunes any body. Either way, only a fresh solve of the rounded
//! dimensions may call the result tuned.

mod bars;
mod brief;
pub mod learning;
mod next_cut;
mod outcome;
mod shaping;

pub use bars::Tuner;
pub use brief::{Brief, Partial, Vary};
pub use next_cut::NextCut;
pub use outcome::{Obstacle, Tuned, TunedPartial};
pub use shaping::{
    Commission, Dimension, Failure, OwnFigure, Picking, Search, Shaped, Shaper, Varied, Watch,
    possible_dimensions, usual_dimensions,
};

/// One cent, as a rise in ln f.
const CENT: f64 = std::f64::consts::LN_2 / 1200.0;

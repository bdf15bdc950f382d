//! The inverse problems: from notes to the bodies that sound them, and from a real piece's sound to
//! its material and its next cut.
//!
//! A [`BodyTuning`] or a [`RangeTuning`] picks a search and finishes its result. The [`Tuner`] cuts free
//! bars, steering by beam theory that the last 3-D solve corrects, and the [`Shaper`] tunes any body.
//! Either way, only a fresh solve of the rounded dimensions may call the result tuned.

pub mod advice;
mod bars;
mod brief;
pub mod calibration;
mod notes;
mod outcome;
mod shaping;

pub use bars::Tuner;
pub use brief::{Brief, Partial, Vary};
pub use notes::{
    BodyTuning, BuildReport, Clash, FAINT, Figure, FreeReport, NoteReport, PartialReport,
    RangeTuning, Register, TuneOptions,
};
pub use outcome::{Obstacle, Tuned, TunedPartial};
pub use shaping::{
    Commission, Dimension, Failure, OwnFigure, Picking, Search, Shaped, Shaper, Varied, Watch,
    possible_dimensions, usual_dimensions,
};

/// One cent, as a rise in ln f.
const CENT: f64 = std::f64::consts::LN_2 / 1200.0;

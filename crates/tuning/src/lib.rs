//! The inverse problems: from notes to the bodies that sound them, and from a real piece's sound to
//! its material and its next cut.
//!
//! A [`BodyTuning`] or a [`RangeTuning`] turns a user's request into a [`TuningProblem`], has the
//! [`Tuner`] solve that, and finishes the result. Cheap models steer the search, but only a fresh solve of
//! the rounded dimensions may call the result tuned.

pub mod advice;

pub mod bench;
pub mod calibration;
mod notes;
mod outcome;
mod problem;
mod search;

pub use notes::{
    BodyTuning, BuildReport, Clash, FAINT, Figure, FreeReport, Grading, NoteReport, NoteWatch,
    PartialReport, PlanOptions, RangeTuning, Register, SetPlanning, TuneOptions,
};
pub use outcome::{Obstacle, TunedPartial, Verdict};
pub use problem::{Partial, Picking, Rail, Search, TuningProblem};
pub use search::{
    Dimension, PartFigure, Tuned, Tuner, Varied, Watch, default_dimensions, possible_dimensions,
};

/// One cent, as a rise in ln f.
const CENT: f64 = std::f64::consts::LN_2 / 1200.0;

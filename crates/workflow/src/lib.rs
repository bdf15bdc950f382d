//! Each user action as one function, which reports progress and can be cancelled.
//!
//! Front ends parse what the user asked, call one of [`solve`], [`tune`], [`build`], [`sound`] or
//! [`play`], and show the report. Output files appear whole or not at all.

mod error;
mod files;
mod job;
mod play;
pub mod presets;
mod recording;
mod solve;
mod sound;
mod source;
mod tune;
mod tune_report;
mod voice;

pub use error::Error;
pub use job::{Job, Progress};
pub use play::{PlayOptions, PlayReport, RouteReport, play};
pub use recording::{Recorded, Recording};
pub use solve::{ModeReport, SolveReport, solve};
pub use sound::{SoundOptions, SoundReport, sound};
pub use tune::{TuneOptions, build, tune};
pub use tune_report::{BuildReport, FreeReport, NoteReport, PartialReport};

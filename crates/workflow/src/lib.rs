//! Each user action as one function, which reports progress and can be cancelled.
//!
//! Front ends parse what the user asked, call one of [`solve`], [`tune`], [`build`], [`sound`],
//! [`play`] or [`import`], and show the report. Output files appear whole or not at all.
//! An editor also has [`editing`], [`live`] and [`home`].

pub mod backend;
mod cache;
pub mod editing;
pub mod effects;
mod error;
mod files;
pub mod home;
mod import;
mod in_air;
mod job;
mod latest;
pub mod live;
mod phrasing;
mod play;
mod plot;
pub mod presets;
mod recording;
mod solve;
mod sound;
mod source;
mod staleness;
mod striking;
mod tools;
mod tune;
mod tune_report;
mod voicing;

pub use error::Error;
pub use import::{ImportOptions, ImportReport, import};
pub use in_air::AirReport;
pub use job::{Job, Progress};
pub use play::{PlayOptions, PlayReport, RouteReport, play};
pub use recording::{Recorded, Recording};
pub use solve::{ModeReport, SolveOptions, SolveReport, solve};
pub use sound::{BowReport, RingingReport, SoundOptions, SoundReport, sound};
pub use tools::Technique;
pub use tune::{TuneOptions, build, tune};
pub use tune_report::{BuildReport, FreeReport, NoteReport, PartialReport};

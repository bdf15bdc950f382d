//! Each user action as one function, which reports progress and can be cancelled.
//!
//! Front ends parse what the user asked, call one function such as [`solve`], [`tune`],
//! [`calibrate`] or [`play`], and show the report. Output files appear whole or not at all.
//! An editor also has [`editing`], [`live`] and [`home`].

mod advise;
mod analyze;
pub mod backend;
mod cache;
mod calibrate;
pub mod editing;
pub mod effects;
pub mod ensemble;
mod error;
pub mod export;
mod files;
mod gripping;
mod hand;
pub mod home;
pub mod import;
mod in_air;
mod job;
mod latest;
pub mod live;
mod measuring;
mod mixing;
mod numbering;
pub mod output;
mod paths;
mod play;
mod plot;
pub mod presets;
mod recording;
pub mod scene;
mod solve;
mod sound;
pub mod source;
mod staleness;
mod striking;
mod technique;
mod temperament;
mod tuning;
pub mod typed;
mod voicing;

pub use advise::{AdviseOptions, AdviseReport, GapReport, TrimReport, ZoneReport, advise, advised};
pub use analyze::{AnalyzeReport, HeardReport, analyze};
pub use calibrate::{
    CalibrateOptions, CalibrateReport, Certainty, ConstantReport, MatchReport, RivalConstant,
    RivalMatch, RivalReport, TapReport, calibrate, calibrated,
};
pub use error::Error;
pub use files::earlier_stem;
pub use in_air::AirReport;
pub use job::{Job, Progress, guarded};
pub use latest::Answerer;
pub use measuring::Measurement;
pub use paths::anchor_design;
pub use play::{PlayOptions, PlayReport, RouteReport, play, played};
pub use recording::{Recorded, Recording};
pub use solve::{ModeReport, SolveOptions, SolveReport, solve, solved};
pub use sound::{BowReport, RingingReport, SoundOptions, SoundReport, sound, sounded};
pub use technique::Technique;
pub use temperament::TemperamentOptions;
pub use tuning::{
    BuildReport, Clash, FAINT, Figure, FreeReport, NoteReport, PartialReport, Register,
    TuneOptions, build, built, tune, tuned,
};

//! Each user action as one function, which reports progress and can be cancelled.
//!
//! A front end parses what the user asked, opens its documents with [`source`], calls one function such
//! as [`solve`] or [`play`], and shows the report. Files, threads and devices are reached only through
//! a [`Host`]. An editor also has [`editing`] and [`workers`].

mod advise;
mod analyze;
pub mod bench;
mod calibrate;
pub mod editing;
pub mod effects;
pub mod ensemble;
mod error;
pub mod export;
pub mod file_names;
mod files;
pub mod home;
pub mod host;
pub mod import;
pub mod knobs;
pub mod listener;
mod measuring;
mod opened;
pub mod output;
mod partial_drag;
mod paths;
mod plan;
mod play;
mod plot;
pub mod presets;
mod recording;
pub mod recovery;
pub mod scene;
mod solve;
mod sound;
pub mod source;
pub mod starter;
pub mod take;
mod temperament;
mod things;
mod tune;
pub mod typed;
pub mod workers;

pub use advise::AdviseRequest;
pub use analyze::{AnalyzeReport, TapPartialReport, analyze};
pub use calibrate::{CalibrateRequest, GuideReport, Prompt, Prompter, TapSource, guide};
pub use eigentone_solver::{Job, Progress};
pub use error::{Error, InFile, Mismatch};
pub use host::{Host, Overwrite};
pub use measuring::Measurement;
pub use opened::Named;
pub use partial_drag::mode_choice;
pub use paths::make_paths_absolute;
pub use plan::{PlanReport, PlanRequest};
pub use play::{PlayOptions, PlayReport, RouteReport, play};
pub use recording::{Recorded, Recording};
pub use solve::{ModeReport, SolveOptions, SolveReport, solve};
pub use sound::{BowReport, SoundOptions, SoundPartialReport, SoundReport, sound};
pub use temperament::TemperamentOptions;
pub use tune::TuneRequest;

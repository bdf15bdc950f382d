//! eigentone is a design studio for instruments: find how a shape rings, tune it, and play it.
//!
//! A [`Design`] is one body, and an [`Ensemble`] has one for each note. Both are the JSON documents
//! that the command line and the studio read.
//!
//! ```
//! use eigentone::{Design, Recording, Touch, Tuning};
//!
//! # let folder = tempfile::tempdir()?;
//! # let wav = folder.path().join("a5.wav");
//! let tube = Design::open("chime-tube")?.tune(&Tuning::to("A5"))?.in_tune()?;
//! tube.sound(&Touch::new(), &Recording::to(&wav).seconds(1.0))?;
//! # assert!(wav.is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each call blocks until it is done, on the processor, and spreads its work over rayon's current pool.
//! A [`Monitor`] follows a call, and can cancel it.
//! Files appear whole or not at all. Sound and exports keep their solves in the user's cache folder.
//! Notes, tools and mallets are named as on the command line.
//!
//! Turn off the default feature `studio` to leave out the window and the sound devices.

mod library;

pub use library::calibration::{Calibrated, Calibration, Constant};
pub use library::design::Design;
pub use library::ensemble::Ensemble;
pub use library::error::{Error, ErrorKind};
pub use library::export::{Export, Format};
pub use library::import::{Import, Imported};
pub use library::monitor::{Monitor, Progress};
pub use library::recording::{Recording, Touch, Written};
pub use library::solution::{Mode, Solution, Solving};
pub use library::tuning::{Partial, Tuned, Tuning};

//! Making the pieces of a project: measuring blanks, taking in taps, and advising on each cut.
//!
//! Each action changes an ensemble in memory. [`update`] applies one to a file.

mod blank;
mod comparing;
mod listening;
mod piece;
mod project;

pub use blank::{BlankReport, BlankRequest, share_material};
pub use comparing::{beside_model, recorded_tap, write_comparison};
pub use listening::{ListenReport, ListenRequest, Update, listen};
pub use piece::{PieceReport, TubeReport, add_taps, advise, draw, place, report, take_back};
pub use project::{Choice, PieceId, PieceRow, ProjectReport, overview, take_changes, update};

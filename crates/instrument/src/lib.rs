//! From solved modes to voices, exciters and a playable ensemble.
//!
//! [`voicing`] turns a design and a place on it into a voice, and an [`Exciter`] fits a tool to that voice.
//! [`live`] plays one design while it is edited, and [`ensemble`] plays a score on many. Nothing here
//! opens a file, starts a thread or reads a clock.

mod aftertouch;
mod cache;
pub mod cautions;
pub mod cord_holes;
pub mod ensemble;
mod error;
mod exciter;
pub mod in_air;
pub mod key_layout;
pub mod live;
mod message;
mod mode_shapes;
pub mod mounts;
pub mod numbering;
mod setting;
mod setting_fault;
mod signal;
pub mod staleness;
pub mod striking;
mod technique;
pub mod tongues;
pub mod voicing;

pub use error::{Error, guarded};
pub use exciter::Exciter;
pub use message::{Message, Warnings};
pub use mode_shapes::{ModeShapes, leading_direction};
pub use setting::Setting;
pub use setting_fault::SettingFault;
pub use technique::Technique;

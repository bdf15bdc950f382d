//! Scores: reading MIDI, routing its notes to bodies, mixing and playing them, and analysing sound.

pub mod analysis;
mod band;
mod clip;
mod fader;
mod mastering;
mod midi;
mod performance;
mod receiver;
mod room;
mod routing;
mod score;
mod sound_formats;
mod system_message;
mod tap;
mod tempo;
mod track;
mod transport;

pub use band::{Band, Baton, Cue, Meters};
pub use clip::Clip;
pub use fader::{Controls, Fader};
pub use mastering::{Level, master};
pub use midi::MidiError;
pub use performance::{Bus, Performance};
pub use receiver::{Action, Press, Receiver, Tuning};
pub use room::Room;
pub use routing::{Origin, Route, Source, route, route_tuned};
pub use score::{BendGroup, Onset, Part, Score, Staff};
pub use tap::{Heard, Tap};
pub use transport::Transport;

/// The longest score or sound: three hours.
pub const LONGEST_S: f64 = 10_800.0;

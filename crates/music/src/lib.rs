//! Scores: reading MIDI, routing its notes to bodies, mixing and playing them, and analysing sound.

pub mod analysis;
mod band;
mod clip;
mod fader;
mod gesture;
mod mastering;
mod midi;
mod pedals;
mod performance;
mod room;
mod routing;
mod tap;
mod tempo;
mod transport;

pub use band::{Band, Baton, Cue, Meters};
pub use clip::Clip;
pub use fader::{Controls, Fader};
pub use gesture::Gesture;
pub use mastering::{Level, master};
pub use midi::{MidiError, Onset, Score, Staff};
pub use performance::{Bus, Performance};
pub use room::Room;
pub use routing::{Origin, Route, Source, route, route_tuned};
pub use tap::{Heard, Tap};
pub use transport::Transport;

/// The longest score or sound: three hours.
pub const LONGEST_S: f64 = 10_800.0;

//! Scores: reading MIDI, routing its notes to bodies, rendering a performance, and analysing sound.

pub mod analysis;
mod clip;
mod midi;
mod pedals;
mod performance;
mod room;
mod routing;
mod tap;
mod tempo;

pub use clip::Clip;
pub use midi::{MidiError, Onset, Score};
pub use performance::{Level, Performance};
pub use room::Room;
pub use routing::{Fit, Route, route, route_tuned};
pub use tap::{Heard, Tap};

/// The longest score or sound: three hours.
pub const LONGEST_S: f64 = 10_800.0;

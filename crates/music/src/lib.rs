//! Scores: reading MIDI, routing its notes to bodies, mixing and playing them, and analysing sound.

pub mod analysis;
mod band;
mod clip;
mod event;
mod fader;
mod keyed_buses;
mod mastering;
mod meters;
mod midi;
mod performance;
mod playing_back;
mod receiver;
mod room;
mod routing;
mod score;
mod sound_formats;
mod system_message;
mod take;
mod tap;
mod tempo;
mod track;
mod transport;

pub use band::Band;
pub use clip::Clip;
pub use event::{Event, EventKind, EventSender, EventSink};
pub use fader::{Controls, Fader};
pub use keyed_buses::{Hop, HopSettings, KeyedBuses};
pub use mastering::{Mastering, master};
pub use meters::{Meters, Motions};
pub use midi::MidiError;
pub use performance::{Bus, Performance};
pub use playing_back::PlayedOnce;
pub use receiver::{Action, Expression, NoteTuning, Press, Receiver};
pub use room::Room;
pub use routing::{BodyNote, Origin, Route, route, route_tuned};
pub use score::{BendGroup, Onset, Score, ScorePart, TrackSummary};
pub use take::{Take, TakeRecorder};
pub use tap::{Heard, MeasuredPartial, Tap, TapListener, peak};
pub use tempo::Beat;
pub use transport::Transport;

/// The length of the longest score or sound: three hours.
pub const MAX_LENGTH_S: f64 = 10_800.0;

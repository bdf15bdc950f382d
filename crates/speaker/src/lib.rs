//! Sound out of a device, at whatever rate, format and buffer size it has.
//!
//! A [`Speaker`] keeps a live player running while devices come and go. A [`Playback`] plays a
//! stream that is rendered ahead of it. [`MidiInputs`] hears keyboards, and a [`Microphone`] taps. An editor knows only
//! [`LiveOutput`] and [`MidiService`], so that another machine can supply its own.

mod ahead;
mod callback;
#[cfg_attr(not(feature = "device"), path = "no_device.rs")]
mod device;
mod live;
#[cfg(feature = "device")]
mod microphone;
#[cfg(feature = "device")]
mod midi_in;
mod midi_inputs;
mod playback;
#[cfg(feature = "device")]
mod priority;
mod speaker;
mod stream;

pub use ahead::RenderAhead;
pub use callback::{AudioCallback, AudioSource};
pub use device::devices;
#[cfg(not(feature = "device"))]
pub use device::{Microphone, SystemMidi, microphones};
pub use live::{AcceleratorFactory, Connection, LiveOutput};
#[cfg(feature = "device")]
pub use microphone::{Microphone, microphones};
#[cfg(feature = "device")]
pub use midi_in::SystemMidi;
pub use midi_inputs::{MidiInputs, MidiPort, MidiService, PortHandler, PortState};
pub use playback::Playback;
pub use speaker::Speaker;
pub use stream::{Device, Input, PriorityOutcome};

//! Sound out of a device, at whatever rate, format and buffer size it has.
//!
//! A [`Speaker`] keeps a live player running while devices come and go. A [`Playback`] plays a
//! stream that is rendered ahead of it. [`open_midi`] hears a keyboard. An editor knows only
//! [`LiveOutput`] and [`MidiOpener`], so that another machine can supply its own.

mod ahead;
mod callback;
#[cfg_attr(not(feature = "device"), path = "no_device.rs")]
mod device;
mod live;
#[cfg(feature = "device")]
mod midi_in;
mod playback;
mod speaker;
mod stream;

pub use ahead::RenderAhead;
pub use callback::{AudioCallback, AudioSource};
pub use device::devices;
#[cfg(not(feature = "device"))]
pub use device::open_midi;
pub use live::{AcceleratorFactory, Connection, LiveOutput, MidiHandler, MidiOpener, MidiPorts};
#[cfg(feature = "device")]
pub use midi_in::open_midi;
pub use playback::Playback;
pub use speaker::Speaker;
pub use stream::Device;

//! Sound out of a device, at whatever rate, format and buffer size it has.
//!
//! A [`Speaker`] keeps a live player running while devices come and go. A [`Playback`] plays a
//! stream that is rendered ahead of it. [`MidiIn`] hears a keyboard.

mod ahead;
mod callback;
#[cfg_attr(not(feature = "device"), path = "no_device.rs")]
mod device;
#[cfg_attr(not(feature = "device"), path = "no_midi_in.rs")]
mod midi_in;
mod playback;
mod speaker;
mod stream;

pub use ahead::RenderAhead;
pub use callback::{AudioCallback, AudioSource};
pub use device::devices;
pub use midi_in::MidiIn;
pub use playback::Playback;
pub use speaker::{AcceleratorFactory, Connection, Speaker};
pub use stream::Device;

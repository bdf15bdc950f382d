//! Sound out of a device, at whatever rate, format and buffer size it has.
//!
//! A [`Speaker`] keeps a live player running while devices come and go. A [`Playback`] plays a
//! stream that is rendered ahead of it. [`MidiIn`] hears a keyboard.

mod ahead;
#[cfg_attr(not(feature = "device"), path = "no_device.rs")]
mod device;
mod feed;
#[cfg_attr(not(feature = "device"), path = "no_midi_in.rs")]
mod midi_in;
mod playback;
mod speaker;

pub use ahead::Ahead;
pub use feed::{Feed, Source};
pub use midi_in::MidiIn;
pub use playback::Playback;
pub use speaker::{Acceleration, Connection, Speaker};

/// The devices that sound can be sent to. It may take seconds.
pub fn devices() -> Vec<Device> {
    device::list()
}

/// Somewhere that sound can be sent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Device {
    /// The same from one run to the next.
    pub id: String,
    /// For people.
    pub name: String,
}

/// An open device, which pulls on its source until it is dropped.
trait Stream {
    /// Whether the device is still there.
    fn is_alive(&self) -> bool;
}

/// A stream that has started, with whatever controls its source.
struct Opened<T> {
    stream: Box<dyn Stream>,
    device: Device,
    control: T,
}

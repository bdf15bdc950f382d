//! Devices and their open streams, apart from any audio library.

use eigentone_synth::Frame;

/// Some sound from a microphone.
#[derive(Debug, Clone, Default)]
pub struct Input {
    /// The frames. One channel serves both ears.
    pub frames: Vec<Frame>,
    /// Whether any were lost, among these or just after them.
    pub has_gap: bool,
}

/// Somewhere that sound can be sent to, or taken from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Device {
    /// An identifier that is the same from one run to the next.
    pub id: String,
    /// The name to show to people.
    pub name: String,
}

/// That a device's thread has real-time priority, or why it has not.
pub type PriorityOutcome = Result<(), &'static str>;

/// An open device, which pulls on its source until it is dropped.
pub(crate) trait Stream {
    /// Whether the device is still there.
    fn is_alive(&self) -> bool;

    /// What came of asking for real-time priority, once that is known.
    fn priority(&self) -> Option<PriorityOutcome> {
        None
    }
}

/// A stream that has started, with whatever controls its source.
pub(crate) struct Opened<T> {
    pub(crate) stream: Box<dyn Stream>,
    pub(crate) device: Device,
    pub(crate) control: T,
}

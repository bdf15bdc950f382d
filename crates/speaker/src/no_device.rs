//! What a build without the `device` feature has in place of devices.

use crate::AudioSource;
use crate::live::{MidiHandler, MidiPorts};
use crate::stream::{Device, Opened};

/// The devices that sound can be sent to, which in this build are none.
pub fn devices() -> Vec<Device> {
    Vec::new()
}

pub(crate) fn open<S: AudioSource, T>(
    _: Option<&str>,
    _: impl Fn(f64) -> (S, T),
) -> Result<Opened<T>, String> {
    Err("this build leaves out the studio feature, and with it sound devices".into())
}

/// Fails, and says why this build has no MIDI ports.
pub fn open_midi(_: &str, _: MidiHandler) -> Result<MidiPorts, String> {
    Err("this build leaves out the studio feature, and with it MIDI ports".into())
}

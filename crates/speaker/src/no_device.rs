//! What a build without the `device` feature has in place of devices.

use crate::AudioSource;
use crate::midi_inputs::{MidiService, PortHandler};
use crate::stream::{Device, Input, Opened};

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

/// The devices that sound can be taken from, which in this build are none.
pub fn microphones() -> Vec<Device> {
    Vec::new()
}

/// A microphone, which this build cannot open.
pub enum Microphone {}

impl Microphone {
    /// Says why there is none.
    pub fn open(_: Option<&str>) -> Result<Self, String> {
        Err("this build leaves out the studio feature, and with it sound devices".into())
    }

    /// The device's sample rate.
    pub fn rate_hz(&self) -> u32 {
        match *self {}
    }

    /// The frames that have come since the last call.
    pub fn read(&mut self) -> Result<Input, String> {
        match *self {}
    }
}

/// The system's MIDI ports, which this build cannot reach.
pub struct SystemMidi;

const NO_MIDI: &str = "this build leaves out the studio feature, and with it MIDI ports";

impl MidiService for SystemMidi {
    fn ports(&self) -> Result<Vec<String>, String> {
        Err(NO_MIDI.into())
    }

    fn connect(&self, _: &str, _: PortHandler) -> Result<Box<dyn std::any::Any>, String> {
        Err(NO_MIDI.into())
    }
}

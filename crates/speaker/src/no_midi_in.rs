//! What a build without the `device` feature has in place of MIDI ports.

/// MIDI ports, which never open in this build.
pub struct MidiIn {
    /// The names of the open ports, which are none.
    pub names: Vec<String>,
}

impl MidiIn {
    /// Fails, and says why this build has no ports.
    pub fn open(_: &str, _: impl Fn(usize, &[u8]) + Send + Sync + 'static) -> Result<Self, String> {
        Err("this build leaves out the studio feature, and with it MIDI ports".into())
    }
}

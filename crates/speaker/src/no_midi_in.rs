//! What a build without the `device` feature has in place of MIDI ports.

/// It never opens.
pub struct MidiIn {
    /// There are none.
    pub names: Vec<String>,
}

impl MidiIn {
    /// Says why not.
    pub fn open(_: &str, _: impl Fn(usize, &[u8]) + Send + Sync + 'static) -> Result<Self, String> {
        Err("this build leaves out the studio feature, and with it MIDI ports".into())
    }
}

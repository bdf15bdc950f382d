//! A room's impulse response.

use eigentone_synth::Frame;

use crate::Clip;

/// An impulse response, as it was recorded.
#[derive(Debug, Clone, PartialEq)]
pub struct Room(Clip);

impl Room {
    const MAX_LENGTH_S: u32 = 30;

    /// Reads a sound file.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        Clip::parse(bytes, Self::MAX_LENGTH_S).map(Self)
    }

    /// The impulse response at a sample rate, and at the level that keeps the power of noise.
    pub fn response(&self, rate_hz: f64) -> Vec<Frame> {
        let frames = self.0.frames_at(rate_hz);
        let energy: f64 =
            frames.as_flattened().iter().map(|&sample| f64::from(sample).powi(2)).sum();
        let gain = (2.0 / energy.max(1e-30)).sqrt() as f32;
        frames.into_iter().map(|frame| frame.map(|sample| sample * gain)).collect()
    }
}

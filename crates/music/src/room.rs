//! A room's impulse response.

use eigentone_synth::Frame;
use rubato::audioadapter_buffers::owned::InterleavedOwned;
use rubato::{Fft, FixedSync, Resampler};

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
        let mut frames = self.0.frames.clone();
        if f64::from(self.0.rate_hz) != rate_hz {
            const VALID: &str = "the rates are within the limits, and there are two ears";
            let recorded =
                InterleavedOwned::new_from(frames.into_flattened(), 2, self.0.frames.len());
            let mut resampler =
                Fft::new(self.0.rate_hz as usize, rate_hz as usize, 4096, 2, FixedSync::Both)
                    .expect(VALID);
            let samples = resampler.process_all(&recorded.expect(VALID), self.0.frames.len(), None);
            frames = samples.expect(VALID).take_data().as_chunks().0.to_vec();
        }
        let energy: f64 =
            frames.as_flattened().iter().map(|&sample| f64::from(sample).powi(2)).sum();
        let gain = (2.0 / energy.max(1e-30)).sqrt() as f32;
        frames.into_iter().map(|frame| frame.map(|sample| sample * gain)).collect()
    }
}

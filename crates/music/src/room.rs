//! Reading a room's impulse response.

use eigentone_model::limits;
use eigentone_synth::Frame;
use hound::{SampleFormat, WavReader};
use rubato::audioadapter_buffers::owned::InterleavedOwned;
use rubato::{Fft, FixedSync, Resampler};

/// An impulse response, as it was recorded.
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    frames: Vec<Frame>,
    rate_hz: u32,
}

impl Room {
    /// The largest file that is read.
    pub const MOST_BYTES: u64 = 128 << 20;
    const LONGEST_S: u32 = 30;

    /// Reads a WAV file of one or two channels.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let unreadable = |error: hound::Error| format!("cannot be read as WAV: {error}");
        let mut file = WavReader::new(bytes).map_err(unreadable)?;
        let (spec, rates) = (file.spec(), limits::RATE_HZ);
        if spec.channels > 2 {
            return Err(format!("has {} channels, and the limit is 2", spec.channels));
        } else if !rates.contains(&spec.sample_rate.into()) {
            return Err(format!(
                "is at {} Hz, outside {} to {}",
                spec.sample_rate,
                rates.start(),
                rates.end()
            ));
        } else if file.duration() > Self::LONGEST_S * spec.sample_rate {
            return Err(format!("is longer than the limit of {} s", Self::LONGEST_S));
        }
        let samples: Result<Vec<f32>, _> = match spec.sample_format {
            SampleFormat::Float => file.samples().collect(),
            SampleFormat::Int => file.samples::<i32>().map(|sample| Ok(sample? as f32)).collect(),
        };
        let samples = samples.map_err(unreadable)?;
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if !peak.is_normal() || samples.iter().any(|sample| sample.is_nan()) {
            return Err("is silent, or holds samples that are not numbers".into());
        }
        let frame = |ears: &[f32]| [ears[0] / peak, ears[ears.len() - 1] / peak];
        Ok(Self {
            frames: samples.chunks(spec.channels.into()).map(frame).collect(),
            rate_hz: spec.sample_rate,
        })
    }

    /// At another rate, and at the level that keeps the power of noise.
    pub fn response(&self, rate_hz: f64) -> Vec<Frame> {
        let mut frames = self.frames.clone();
        if f64::from(self.rate_hz) != rate_hz {
            const VALID: &str = "the rates are within the limits, and there are two ears";
            let recorded =
                InterleavedOwned::new_from(frames.into_flattened(), 2, self.frames.len());
            let mut resampler =
                Fft::new(self.rate_hz as usize, rate_hz as usize, 4096, 2, FixedSync::Both)
                    .expect(VALID);
            let samples = resampler.process_all(&recorded.expect(VALID), self.frames.len(), None);
            frames = samples.expect(VALID).take_data().as_chunks().0.to_vec();
        }
        let energy: f64 =
            frames.as_flattened().iter().map(|&sample| f64::from(sample).powi(2)).sum();
        let gain = (2.0 / energy.max(1e-30)).sqrt() as f32;
        frames.into_iter().map(|frame| frame.map(|sample| sample * gain)).collect()
    }
}

//! Writing a performance to a WAV file.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::{Encoding, WavWriter};
use eigentone_model::{Invalid, limits, within};
use eigentone_music::{LONGEST_S, Level, Performance};
use eigentone_synth::Frame;
use serde::Serialize;

use crate::files::PendingFile;
use crate::{Error, Job};

/// Where and how sound is written.
#[derive(Debug, Clone)]
pub struct Recording {
    /// The WAV file.
    pub path: PathBuf,
    /// Samples a second.
    pub rate_hz: u32,
    /// The file's exact length; when absent, until the last note has died away.
    pub seconds: Option<f64>,
    /// Pascals as floats, in place of 24 bits that are normalised and limited.
    pub dry: bool,
}

/// What was written.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Recorded {
    /// The file's length.
    pub seconds: f64,
    /// The greatest pressure at an ear, before any normalising. It rests on an estimate of radiation.
    pub peak_pa: f32,
}

impl Recording {
    /// Checks the settings and opens the output, before any long work.
    pub(crate) fn begin(&self, inputs: &[&Path]) -> Result<PendingFile, Error> {
        within("rate", self.rate_hz.into(), limits::RATE_HZ)?;
        if let Some(seconds) = self.seconds {
            within("seconds", seconds, 0.001..=LONGEST_S)?;
            self.frames(seconds)?;
        }
        PendingFile::create(&self.path, &["wav"], inputs)
    }

    pub(crate) fn finish(
        &self,
        pending: PendingFile,
        performance: &Performance,
        job: Job<'_>,
    ) -> Result<Recorded, Error> {
        let frames = self.frames(self.seconds.unwrap_or_else(|| performance.natural_length_s()))?;
        let (mut done, total) = (0, if self.dry { frames } else { 2 * frames });
        let mut advance = |block: &[Frame]| {
            done += block.len() as u64;
            job.report("Rendering", done, total);
            job.go_on()
        };

        // Normalising needs the peak, and rendering twice costs less than keeping the sound.
        let (mut peak_pa, mut level) = (0.0, Level::Dry);
        if !self.dry {
            performance.render(frames, Level::Dry, |block| {
                peak_pa = peak(block, peak_pa);
                advance(block)
            })?;
            level = Level::Finished { full_scale_pa: peak_pa.max(f32::MIN_POSITIVE) };
        }

        let failure = |error| pending.failure(&error);
        let mut wav = WavWriter::new(
            BufWriter::with_capacity(1 << 16, pending.file()),
            self.rate_hz,
            self.encoding(),
        )
        .map_err(failure)?;
        performance.render(frames, level, |block| {
            peak_pa = if self.dry { peak(block, peak_pa) } else { peak_pa };
            wav.write(block).map_err(failure)?;
            advance(block)
        })?;
        wav.finish().map_err(failure)?;
        pending.commit()?;
        Ok(Recorded { seconds: frames as f64 / f64::from(self.rate_hz), peak_pa })
    }

    fn encoding(&self) -> Encoding {
        if self.dry { Encoding::Float32 } else { Encoding::Pcm24 }
    }

    fn frames(&self, seconds: f64) -> Result<u64, Invalid> {
        let (rate_hz, most) = (f64::from(self.rate_hz), self.encoding().most_frames());
        let frames = (seconds * rate_hz).round() as u64;
        if frames > most {
            let cause = format!(
                "{seconds:.0} s is over a WAV file's limit of 4 GiB, which is {:.0} s at this rate",
                most as f64 / rate_hz
            );
            return Err(Invalid::new("seconds", cause));
        }
        Ok(frames)
    }
}

fn peak(block: &[Frame], so_far: f32) -> f32 {
    block.as_flattened().iter().fold(so_far, |peak, sample| peak.max(sample.abs()))
}

//! Writing a performance to a WAV file, or playing it aloud.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::{Encoding, WavWriter};
use eigentone_model::{Invalid, limits, within};
use eigentone_music::{LONGEST_S, Level, Performance};
use eigentone_speaker::Playback;
use eigentone_synth::Frame;
use serde::Serialize;

use crate::backend::{self, DrySound};
use crate::files::PendingFile;
use crate::{Error, Job};

/// Where and how sound is written.
#[derive(Debug, Clone)]
pub struct Recording {
    /// The WAV file. Without one it is played aloud, at the device's own rate.
    pub path: Option<PathBuf>,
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
    /// `cuda` if the GPU rendered all of it, and otherwise `cpu`.
    pub backend: &'static str,
}

/// An open file or device.
pub(crate) struct Outlet<'a> {
    pub(crate) rate_hz: f64,
    recording: &'a Recording,
    sink: Sink,
}

enum Sink {
    File(PendingFile),
    Speaker(Playback),
}

impl Outlet<'_> {
    pub(crate) fn finish(self, performance: &Performance, job: Job<'_>) -> Result<Recorded, Error> {
        let Self { rate_hz, recording, sink } = self;
        let seconds = recording.seconds.unwrap_or_else(|| performance.natural_length_s());
        let (frames, stages) = match sink {
            Sink::File(_) => (recording.frames(seconds)?, ["Rendering", "Writing"]),
            Sink::Speaker(_) => ((seconds * rate_hz) as u64, ["Rendering", "Playing"]),
        };
        let mut is_from_gpu = false;
        let mut render =
            |stage: &'static str,
             level: Level,
             take: &mut dyn FnMut(&[Frame]) -> Result<(), Error>| {
                let (mut done, mut dry_peak) = (0, 0.0);
                let mut sound = DrySound::new(performance, seconds, job);
                performance.render_from(
                    |block| sound.fill(block),
                    frames,
                    level,
                    |block| {
                        take(block)?;
                        dry_peak = if level == Level::Dry { peak(block, dry_peak) } else { 0.0 };
                        done += block.len() as u64;
                        job.report(stage, done, frames);
                        job.go_on()
                    },
                )?;
                is_from_gpu = sound.is_from_gpu;
                Ok::<_, Error>(dry_peak)
            };

        // Normalising needs the peak, and rendering twice costs less than keeping the sound.
        let (mut peak_pa, mut level) = (0.0, Level::Dry);
        if !recording.dry {
            peak_pa = render(stages[0], Level::Dry, &mut |_| Ok(()))?;
            level = Level::Finished { full_scale_pa: peak_pa.max(f32::MIN_POSITIVE) };
        }
        match sink {
            Sink::File(pending) => {
                let failure = |error| pending.failure(&error);
                let file = BufWriter::with_capacity(1 << 16, pending.file());
                let mut wav = WavWriter::new(file, recording.rate_hz, recording.encoding())
                    .map_err(failure)?;
                peak_pa +=
                    render(stages[1], level, &mut |block| wav.write(block).map_err(failure))?;
                wav.finish().map_err(failure)?;
                pending.commit()?;
            }
            Sink::Speaker(mut playback) => {
                render(stages[1], level, &mut |block| {
                    playback.write(block).map_err(Error::Speaker)
                })?;
                playback.finish().map_err(Error::Speaker)?;
            }
        }
        Ok(Recorded {
            seconds: frames as f64 / rate_hz,
            peak_pa,
            backend: backend::name(is_from_gpu),
        })
    }
}

impl Recording {
    /// Checks the settings and opens the output, before any long work.
    pub(crate) fn begin(&self, inputs: &[&Path]) -> Result<Outlet<'_>, Error> {
        within("rate", self.rate_hz.into(), limits::RATE_HZ)?;
        if let Some(seconds) = self.seconds {
            within("seconds", seconds, 0.001..=LONGEST_S)?;
            self.frames(seconds)?;
        }
        let (rate_hz, sink) = match &self.path {
            Some(path) => {
                (self.rate_hz.into(), Sink::File(PendingFile::create(path, &["wav"], inputs)?))
            }
            None => {
                let playback = Playback::open()
                    .map_err(|cause| Error::Speaker(format!("no sound device opens ({cause})")))?;
                (playback.rate_hz(), Sink::Speaker(playback))
            }
        };
        Ok(Outlet { rate_hz, recording: self, sink })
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

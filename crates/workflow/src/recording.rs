//! Writing a performance to a WAV file, or playing it aloud.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::{Encoding, WavWriter};
use eigentone_model::{Design, Effects, Invalid, limits, within, within_if_given};
use eigentone_music::{LONGEST_S, Level, Performance};
use eigentone_speaker::Playback;
use eigentone_synth::Frame;
use serde::Serialize;

use crate::backend::{self, DrySound};
use crate::files::PendingFile;
use crate::{Error, Job, effects};

/// Effects that leave less than this of a sound are not made up for.
const LEAST_WET: f32 = 1e-5;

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
    /// In place of the design's own.
    pub ears_mm: Option<[[f64; 3]; 2]>,
    /// For the fan of each tube and box, in place of its own; 0 stops it.
    pub motor_hz: Option<f64>,
    /// Each in place of the design's own. A dry sound has none.
    pub effects: Effects,
}

/// What was written.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Recorded {
    /// The file's length.
    pub seconds: f64,
    /// The greatest pressure at an ear, before any effect or normalising.
    pub peak_pa: f32,
    /// `cuda` if the GPU rendered all of it, and otherwise `cpu`.
    pub backend: &'static str,
}

/// An open file or device.
pub(crate) struct Outlet<'a> {
    pub(crate) rate_hz: f64,
    /// Of settings that change nothing.
    pub(crate) warnings: Vec<String>,
    recording: &'a Recording,
    sink: Sink,
    /// As they were named, and ready to run.
    effects: (Effects, eigentone_synth::Effects),
}

enum Sink {
    File(PendingFile),
    Speaker(Playback),
}

impl Outlet<'_> {
    /// `making` is an object that says how the sound was made. A file keeps it, with its processing.
    pub(crate) fn finish(
        self,
        performance: &Performance,
        mut making: serde_json::Value,
        job: Job<'_>,
    ) -> Result<Recorded, Error> {
        let Self { rate_hz, recording, sink, effects: (named, effects), .. } = self;
        let natural_s =
            || (performance.natural_length_s() + effects.tail_s(rate_hz)).min(LONGEST_S + 120.0);
        let seconds = recording.seconds.unwrap_or_else(natural_s);
        let (frames, stages) = match sink {
            Sink::File(_) => (recording.frames(seconds)?, ["Rendering", "Writing"]),
            Sink::Speaker(_) => ((seconds * rate_hz) as u64, ["Rendering", "Playing"]),
        };
        let mut is_from_gpu = false;
        let mut render =
            |stage: &'static str,
             level: Level<'_>,
             take: &mut dyn FnMut(&[Frame]) -> Result<(), Error>| {
                let (mut done, mut highest) = (0, 0.0);
                let mut sound = DrySound::new(performance, seconds, job);
                performance.render_from(
                    |block| sound.fill(block),
                    frames,
                    level,
                    |block| {
                        take(block)?;
                        highest = if matches!(level, Level::Finished(..)) {
                            0.0
                        } else {
                            peak(block, highest)
                        };
                        done += block.len() as u64;
                        job.report(stage, done, frames);
                        job.go_on()
                    },
                )?;
                is_from_gpu = sound.is_from_gpu;
                Ok::<_, Error>(highest)
            };

        // Normalising needs the peak, and rendering again costs less than keeping the sound.
        let (mut peak_pa, mut level) = (0.0, Level::Dry);
        if !recording.dry {
            peak_pa = render(stages[0], Level::Dry, &mut |_| Ok(()))?;
            let (full_scale_pa, mut full_scale) = (peak_pa.max(f32::MIN_POSITIVE), 1.0);
            if effects != eigentone_synth::Effects::default() {
                full_scale =
                    render("Processing", Level::Wet(full_scale_pa, &effects), &mut |_| Ok(()))?
                        .max(LEAST_WET);
            }
            level = Level::Finished(full_scale_pa, &effects, full_scale);
        }
        making["ears_mm"] = serde_json::json!(recording.ears_mm);
        making["motor_hz"] = recording.motor_hz.into();
        making["processing"] = match level {
            Level::Finished(full_scale_pa, _, full_scale) => {
                serde_json::json!({ "effects": named, "full_scale_pa": full_scale_pa * full_scale, "limiter": true })
            }
            _ => "none; samples are pascals".into(),
        };
        match sink {
            Sink::File(pending) => {
                let failure = |error| pending.failure(&error);
                let file = BufWriter::with_capacity(1 << 16, pending.file());
                let mut wav = WavWriter::new(file, recording.rate_hz, recording.encoding())
                    .map_err(failure)?;
                peak_pa +=
                    render(stages[1], level, &mut |block| wav.write(block).map_err(failure))?;
                wav.finish(&making.to_string()).map_err(failure)?;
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
    /// Checks the settings and opens the output, before any long work. The design, from the file
    /// beside it, gives the effects that are not named here.
    pub(crate) fn begin(
        &self,
        inputs: &[&Path],
        (source, design): (&Path, &Design),
    ) -> Result<Outlet<'_>, Error> {
        self.effects
            .validate()
            .map_err(|fault| Invalid::new(fault.field.replace('_', "-"), fault.cause))?;
        self.ears_mm
            .iter()
            .flatten()
            .flatten()
            .try_for_each(|&mm| within("ears", mm, limits::EAR_MM))?;
        within_if_given("motor-hz", self.motor_hz, limits::MOTOR_HZ)?;
        let own = design.sound.as_ref().map(|sound| sound.effects.clone()).unwrap_or_default();
        let named = if self.dry { Effects::default() } else { self.effects.clone().or(own) };
        let folder =
            source.parent().filter(|_| self.effects.room.is_none()).unwrap_or(Path::new(""));
        let room = named.room.as_ref().map(|name| folder.join(name));
        let inputs = &[inputs, room.as_deref().as_slice()].concat();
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
        let loaded = effects::load(&named, folder, rate_hz)?;
        let Effects { reverb_s, room_mix, .. } = self.effects;
        let has_mouth = design.resonators.iter().any(|resonator| !resonator.is_sealed());
        let idle = [
            ("--reverb-s", reverb_s.is_some() && named.reverb.is_none(), "--reverb"),
            ("--room-mix", room_mix.is_some() && named.room.is_none(), "--room"),
            ("--motor-hz", self.motor_hz.is_some() && !has_mouth, "a tube or a box"),
        ];
        let warnings = (idle.into_iter().filter(|own| own.1))
            .map(|(flag, _, needed)| format!("{flag} changes nothing without {needed}"))
            .collect();
        Ok(Outlet { rate_hz, warnings, recording: self, sink, effects: (named, loaded) })
    }

    /// Gives a design its ears and its motor, if it has any.
    pub(crate) fn set_up(&self, design: &mut Design) {
        for mouth in design.resonators.iter_mut().filter(|resonator| !resonator.is_sealed()) {
            mouth.motor_hz = self.motor_hz.or(mouth.motor_hz);
        }
        if self.ears_mm.is_some() {
            design.sound.get_or_insert_default().ears_mm = self.ears_mm;
        }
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

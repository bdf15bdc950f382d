//! Writing a performance to a WAV file, or playing it aloud.

mod dry_sound;
mod mixing;

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::{Encoding, WavWriter};
use eigentone_instrument::{Message, Setting, SettingFault, Warnings, message};
use eigentone_model::{Design, Effects, Ensemble, limits};
use eigentone_music::{Bus, MAX_LENGTH_S, Mastering};
use mixing::Mixer;
use serde::Serialize;

use crate::host::SoundDevice;
use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job, effects};

/// Where and how sound is written.
#[derive(Debug, Clone)]
pub struct Recording {
    /// The WAV file. With `None`, the sound is played aloud, at the device's own rate.
    pub path: Option<PathBuf>,
    /// The file's sample rate.
    pub rate_hz: u32,
    /// The file's exact length; when absent, until the last note has died away.
    pub seconds: Option<f64>,
    /// Whether the file holds pascals as floats, in place of 24 bits that are normalised and limited.
    pub dry: bool,
    /// The places of the ears, in place of the design's own.
    pub ears_mm: Option<[[f64; 3]; 2]>,
    /// The rate of the fan in each tube and box, in place of its own; 0 stops it.
    pub motor_hz: Option<f64>,
    /// Whether bodies that can stretch are nonlinear, in place of what each design says.
    pub nonlinear: Option<bool>,
    /// Effects, each in place of the design's own. A dry sound has none.
    pub effects: Effects,
}

/// A sound that was written or played.
#[derive(Debug, Clone, Serialize)]
pub struct Recorded {
    /// The file's length.
    pub seconds: f64,
    /// The greatest pressure at an ear, before any effect or normalising.
    pub peak_pa: f32,
    /// `cuda` if the GPU rendered the whole sound, and otherwise `cpu`.
    pub backend: &'static str,
    /// The stems that were written beside the mix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stems: Vec<String>,
}

/// An open file or device.
pub(crate) struct SoundOutput<'a> {
    pub(crate) rate_hz: f64,
    /// A warning for each setting that changes nothing.
    pub(crate) warnings: Warnings,
    recording: &'a Recording,
    host: &'a Host,
    sink: Sink<'a>,
    /// The files that no output may replace.
    inputs: Vec<PathBuf>,
    /// The effects as they were named.
    named_effects: Effects,
    /// The same effects, ready to run.
    effects: eigentone_synth::Effects,
}

enum Sink<'a> {
    File(PendingFile<'a>),
    Speaker(Box<dyn SoundDevice>),
}

impl Default for Recording {
    /// Plays aloud, with the design's own ears and effects.
    fn default() -> Self {
        Self {
            path: None,
            rate_hz: 48_000,
            seconds: None,
            dry: false,
            ears_mm: None,
            motor_hz: None,
            nonlinear: None,
            effects: Effects::default(),
        }
    }
}

impl SoundOutput<'_> {
    /// Renders some buses to the file or the device. `stems` names the stems to write beside a file.
    /// `provenance` is a JSON object that says how the sound was made, which a file keeps.
    pub(crate) fn finish(
        self,
        buses: &[Bus],
        stems: &[String],
        mut provenance: serde_json::Value,
        job: Job<'_>,
    ) -> Result<Recorded, Error> {
        let Self { rate_hz, recording, host, sink, inputs, named_effects, effects, .. } = self;
        let natural_s = || {
            let dry_s =
                buses.iter().map(|bus| bus.performance.natural_length_s()).fold(0.0, f64::max);
            (dry_s + effects.tail_s(rate_hz)).min(MAX_LENGTH_S + 120.0)
        };
        let seconds = recording.seconds.unwrap_or_else(natural_s);
        let frames = match sink {
            Sink::File(_) => recording.frames(seconds)?,
            Sink::Speaker(_) => (seconds * rate_hz) as u64,
        };
        let stems: Vec<_> = stems
            .iter()
            .filter_map(|name| {
                Some(crate::file_names::beside(recording.path.as_ref()?, name, "wav"))
            })
            .collect();
        let inputs: Vec<_> = inputs.iter().map(|path| &**path).collect();
        let drafts = stems.iter().map(|path| PendingFile::create(path, Kind::Wav, &inputs, host));
        let mut drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        if let Sink::File(mix) = &sink {
            drafts.iter().chain([mix]).try_for_each(PendingFile::check)?;
        }

        let mixer = Mixer { buses, frames, rate_hz, host, job };
        let measured = (!recording.dry).then(|| mixer.level(&effects, stems.len())).transpose()?;
        let level = measured.map_or(Mastering::Dry, |(_, mastering)| mastering);
        recording.add_provenance(&mut provenance, named_effects, level);
        let write = |pending: &mut PendingFile<'_>, stem: Option<usize>| {
            let path = pending.path().to_owned();
            let failure = |error| Error::cannot_write(&path, &error);
            let file = BufWriter::with_capacity(1 << 16, pending.file());
            let mut wav =
                WavWriter::new(file, recording.rate_hz, recording.encoding()).map_err(failure)?;
            let stage = stem.map_or("Writing", |_| "Writing stems");
            let pass =
                mixer.render(stage, stem, level, |block| wav.write(block).map_err(failure))?;
            wav.finish(&provenance.to_string()).map_err(failure).map(|()| pass)
        };
        let pass = match sink {
            Sink::File(mut pending) => {
                let pass = write(&mut pending, None)?;
                drafts
                    .iter_mut()
                    .zip(0..)
                    .try_for_each(|(draft, stem)| write(draft, Some(stem)).map(drop))?;
                drafts.push(pending);
                drafts.into_iter().try_for_each(PendingFile::commit)?;
                pass
            }
            Sink::Speaker(mut playback) => {
                let pass = mixer.render("Playing", None, level, |block| {
                    playback.write(block).map_err(Error::Speaker)
                })?;
                playback.finish().map_err(Error::Speaker)?;
                pass
            }
        };
        Ok(Recorded {
            seconds: frames as f64 / rate_hz,
            peak_pa: measured.map_or(pass.peak, |(peak_pa, _)| peak_pa),
            backend: crate::host::backend_name(pass.is_from_gpu),
            stems: stems.iter().map(|path| path.display().to_string()).collect(),
        })
    }
}

impl Recording {
    /// Checks each setting against its limits.
    pub fn validate(&self) -> Result<(), SettingFault> {
        self.effects.validate().map_err(|fault| SettingFault::of_field(fault, Setting::Room))?;
        self.ears_mm
            .iter()
            .flatten()
            .flatten()
            .try_for_each(|&mm| Setting::Ears.check(mm, limits::EAR_MM))?;
        Setting::MotorHz.check(self.motor_hz, limits::MOTOR_HZ)?;
        Setting::Rate.check(f64::from(self.rate_hz), limits::RATE_HZ)?;
        Setting::Seconds.check(self.seconds, 0.001..=MAX_LENGTH_S)?;
        self.seconds.map_or(Ok(()), |seconds| self.frames(seconds).map(drop))
    }

    /// These effects over the `stored` ones of a file, and the folder that their room's path starts from.
    pub fn effects_over<'a>(&self, source: &'a Path, stored: Effects) -> (Effects, &'a Path) {
        let named = if self.dry { Effects::default() } else { self.effects.clone().or(stored) };
        (named, source.parent().filter(|_| self.effects.room.is_none()).unwrap_or(Path::new("")))
    }

    /// Checks the settings and opens the output, before any long work on some `designs`.
    pub(crate) fn open_output<'a, 'd>(
        &'a self,
        inputs: &[&Path],
        source: &Path,
        stored: Effects,
        designs: impl IntoIterator<Item = &'d Design>,
        host: &'a Host,
    ) -> Result<SoundOutput<'a>, Error> {
        self.validate()?;
        let (named, folder) = self.effects_over(source, stored);
        let room = named.room.as_ref().map(|name| folder.join(name));
        let inputs = &[inputs, room.as_deref().as_slice()].concat();
        let (rate_hz, sink) = match &self.path {
            Some(path) => {
                let pending = PendingFile::create(path, Kind::Wav, inputs, host)?;
                (self.rate_hz.into(), Sink::File(pending))
            }
            None => {
                let playback = (host.open_speaker)()
                    .map_err(|cause| Error::Speaker(format!("no sound device opens ({cause})")))?;
                (playback.rate_hz(), Sink::Speaker(playback))
            }
        };
        let loaded = effects::load(&named, folder, rate_hz, host)?;
        let Effects { reverb_s, room_mix, .. } = self.effects;
        let designs: Vec<_> = designs.into_iter().collect();
        let has_mouth = designs
            .iter()
            .flat_map(|design| &design.resonators)
            .any(|resonator| !resonator.is_sealed());
        let is_stiff = !designs.iter().any(|design| design.body.can_stretch());
        let unused = [
            (
                Setting::ReverbS,
                reverb_s.is_some() && named.reverb.is_none(),
                Message::from(Setting::Reverb),
            ),
            (Setting::RoomMix, room_mix.is_some() && named.room.is_none(), Setting::Room.into()),
            (Setting::MotorHz, self.motor_hz.is_some() && !has_mouth, "a tube or a box".into()),
            (
                Setting::Nonlinear,
                self.nonlinear == Some(true) && is_stiff,
                "a string or a sheet that bends".into(),
            ),
        ];
        let warnings = (unused.into_iter().filter(|&(_, is_unused, _)| is_unused))
            .map(|(setting, _, needed)| message![setting, " changes nothing without ", needed])
            .collect();
        let inputs = inputs.iter().map(PathBuf::from).collect();
        Ok(SoundOutput {
            rate_hz,
            warnings,
            recording: self,
            host,
            sink,
            inputs,
            named_effects: named,
            effects: loaded,
        })
    }

    /// Gives a design whichever of the ears, the motor's rate and the nonlinearity are set here.
    pub(crate) fn apply_to(&self, design: &mut Design) {
        design.nonlinear = self.nonlinear.unwrap_or(design.nonlinear) && design.body.can_stretch();
        for mouth in design.resonators.iter_mut().filter(|resonator| !resonator.is_sealed()) {
            mouth.motor_hz = self.motor_hz.or(mouth.motor_hz);
        }
        if self.ears_mm.is_some() {
            design.sound.get_or_insert_default().ears_mm = self.ears_mm;
        }
    }

    /// Gives each of an ensemble's designs these ears, this motor and this nonlinearity.
    pub fn apply_to_all(&self, ensemble: &mut Ensemble) {
        let members = ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
        members.for_each(|member| self.apply_to(&mut member.design));
    }

    fn encoding(&self) -> Encoding {
        if self.dry { Encoding::Float32 } else { Encoding::Pcm24 }
    }

    fn frames(&self, seconds: f64) -> Result<u64, SettingFault> {
        let rate_hz = f64::from(self.rate_hz);
        let max_frames = self.encoding().max_frames();
        let frames = (seconds * rate_hz).round() as u64;
        if frames > max_frames {
            let cause = format!(
                "{seconds:.0} s is over a WAV file's limit of 4 GiB, which is {:.0} s at this rate",
                (max_frames as f64 / rate_hz).floor()
            );
            return Err(Setting::Seconds.fault(cause));
        }
        Ok(frames)
    }

    /// Adds these settings, the effects and the level to the record of how a sound was made.
    fn add_provenance(
        &self,
        provenance: &mut serde_json::Value,
        named: Effects,
        level: Mastering<'_>,
    ) {
        provenance["ears_mm"] = serde_json::json!(self.ears_mm);
        provenance["motor_hz"] = self.motor_hz.into();
        if let Some(nonlinear) = self.nonlinear {
            provenance["nonlinear"] = nonlinear.into();
        }
        // The same input gives the same bytes, whichever folder it is in.
        let name = |path: &String| Some(Path::new(path).file_name()?.to_string_lossy().into());
        let named = Effects { room: named.room.as_ref().and_then(name), ..named };
        provenance["processing"] = match level {
            Mastering::Finished { full_scale_pa, full_scale, .. } => {
                serde_json::json!({ "effects": named, "full_scale_pa": full_scale_pa * full_scale, "limiter": true })
            }
            _ => "none; samples are pascals".into(),
        };
    }
}

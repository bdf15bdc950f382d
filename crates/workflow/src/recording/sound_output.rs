//! An open WAV file or sound device, and the rendering of a performance into it.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::WavWriter;
use eigentone_instrument::{Message, Setting, Warnings, message};
use eigentone_model::{Design, Effects};
use eigentone_music::{Bus, MAX_LENGTH_S, Mastering};
use serde::Serialize;

use super::mixing::Mixer;
use super::settings::Recording;
use crate::host::SoundDevice;
use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job, effects};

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
    /// The sound's length, or `None` for as long as it rings.
    pub(crate) seconds: Option<f64>,
    /// A warning for each setting that changes nothing.
    pub(crate) warnings: Warnings,
    pub(super) recording: &'a Recording,
    pub(super) host: &'a Host,
    pub(super) sink: Sink<'a>,
    /// The files that no output may replace.
    inputs: Vec<PathBuf>,
    /// The effects as they were named.
    named_effects: Effects,
    /// The same effects, ready to run.
    pub(super) effects: eigentone_synth::Effects,
}

pub(super) enum Sink<'a> {
    File(PendingFile<'a>),
    Speaker(Box<dyn SoundDevice>),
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
        let Self {
            rate_hz, seconds, recording, host, sink, inputs, named_effects, effects, ..
        } = self;
        let natural_s = || {
            let dry_s =
                buses.iter().map(|bus| bus.performance.natural_length_s()).fold(0.0, f64::max);
            (dry_s + effects.tail_s(rate_hz)).min(MAX_LENGTH_S + 120.0)
        };
        let seconds = seconds.unwrap_or_else(natural_s);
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

        let mixer = Mixer { buses, frames, rate_hz, host, job, kept: Default::default() };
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
            seconds: self.seconds,
            warnings,
            recording: self,
            host,
            sink,
            inputs,
            named_effects: named,
            effects: loaded,
        })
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
        if let Some(cents) = self.unevenness_cents {
            provenance["unevenness_cents"] = cents.into();
        }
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

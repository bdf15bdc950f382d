//! A recorded tap, and then the model of the same piece.

use std::io::BufWriter;
use std::path::Path;

use eigentone_export::{Encoding, WavWriter};
use eigentone_instrument::voicing::{self, VoiceRequest};
use eigentone_instrument::{Exciter, Technique};
use eigentone_model::{Design, Resonator};
use eigentone_music::{Clip, peak};
use eigentone_synth::Frame;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job, measuring, sound};

/// The most that is heard of each, the silence between them, and the fade at the end of each.
const MAX_LENGTH_S: f64 = 3.0;
const GAP_S: f64 = 0.3;
const FADE_S: f64 = 0.05;
const PEAK: f32 = 0.7;

/// The clearest tap of a sound file, from its blow on.
pub fn recorded_tap(path: &Path, host: &Host) -> Result<Clip, Error> {
    Ok(measuring::tap(path, &mut Vec::new(), host)?.1)
}

/// A tap and then a blow on a design, at one level and for one length of time. The design has no tube, as on the bench.
pub fn beside_model(
    tap: &Clip,
    design: &Design,
    rate_hz: f64,
    job: Job<'_>,
) -> Result<Vec<Frame>, Error> {
    let frames = |seconds: f64| (seconds * rate_hz) as usize;
    let mut recorded = tap.frames_at(rate_hz);
    recorded.truncate(frames(MAX_LENGTH_S));
    let mut design = design.clone();
    design.resonators.retain(Resonator::is_sealed);
    job.begin("Solving");
    let placed = voicing::of_design(
        &design,
        VoiceRequest { strikes: &[None], ..VoiceRequest::default() },
        job,
    )?
    .remove(0)
    .placed;
    let pitch_hz = placed.pitch_hz();
    let exciter =
        Exciter::new(placed.voice, pitch_hz, &design, Technique::default().on(&design), true);
    let performance = sound::performance(
        &exciter,
        exciter.touch(design.velocity(), MAX_LENGTH_S),
        None,
        MAX_LENGTH_S,
        rate_hz,
    );
    let mut modelled = vec![[0.0; 2]; recorded.len()];
    performance.engine().render(&mut performance.events.iter().copied().peekable(), &mut modelled);
    for sound in [&mut recorded, &mut modelled] {
        let gain = PEAK / peak(sound).max(f32::MIN_POSITIVE);
        for (left, frame) in sound.iter_mut().rev().enumerate() {
            *frame =
                frame.map(|sample| sample * gain * (left as f32 / frames(FADE_S) as f32).min(1.0));
        }
    }
    Ok([recorded, vec![[0.0; 2]; frames(GAP_S)], modelled].concat())
}

/// Writes [`beside_model`] as a WAV file, at the tap's own rate.
pub fn write_comparison(
    tap: &Clip,
    design: &Design,
    output: &Path,
    inputs: &[&Path],
    host: &Host,
    job: Job<'_>,
) -> Result<(), Error> {
    let mut pending = PendingFile::create(output, Kind::Wav, inputs, host)?;
    pending.check()?;
    let frames = beside_model(tap, design, tap.rate_hz.into(), job)?;
    let mut write = || {
        let mut wav = WavWriter::new(BufWriter::new(pending.file()), tap.rate_hz, Encoding::Pcm24)?;
        wav.write(&frames)?;
        wav.finish(r#"{"comparison":true}"#)
    };
    write().map_err(|error| Error::cannot_write(output, &error))?;
    pending.commit()
}

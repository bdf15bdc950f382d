//! A real piece's partials, from a recording or as they were typed.

use std::path::{Path, PathBuf};

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Pitch, limits};
use eigentone_music::{Clip, MeasuredPartial, Tap};
use eigentone_tuning::calibration::Measured;

use crate::{Error, Host};

const MAX_TYPED: f64 = 24.0;
/// How well a tuner is taken to have been read.
const TYPED_DOUBT_CENTS: f64 = 0.3;
/// The lowest frequency that is heard as a pitch. A lower number is what a decimal comma left over.
const LOWEST_HZ: f64 = 20.0;

/// What was heard of a piece.
#[derive(Debug, Clone)]
pub enum Measurement {
    /// Sound files, each of a tap.
    Recordings(Vec<PathBuf>),
    /// Frequencies or readings from a tuner, in any order.
    Typed(Vec<Pitch>),
}

impl Measurement {
    /// The partials of each tap, with any warning added to `warnings`. Typed partials keep their order, and recorded ones
    /// rise. A tuner's readings are from `a4_hz`.
    pub fn taps(
        &self,
        a4_hz: f64,
        warnings: &mut Vec<String>,
        host: &Host,
    ) -> Result<Vec<Vec<Measured>>, Error> {
        match self {
            Self::Recordings(paths) => {
                paths.iter().map(|path| Ok(measured(&tap(path, warnings, host)?.0))).collect()
            }
            Self::Typed(pitches) => {
                Setting::Hz.check_aspect("how many", pitches.len() as f64, 1.0..=MAX_TYPED)?;
                let hz: Vec<_> = pitches.iter().map(|pitch| pitch.hz(a4_hz)).collect();
                check_typed(&hz)?;
                let bare = |hz: f64| Measured {
                    hz,
                    doubt_cents: TYPED_DOUBT_CENTS,
                    level_db: None,
                    t60_s: None,
                    mode: None,
                };
                Ok(vec![hz.into_iter().map(bare).collect()])
            }
        }
    }

    /// The same error, with any fault of the partials attributed to their recording.
    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        match (self, error.into()) {
            (Self::Recordings(paths), Error::Setting(fault))
                if fault.setting == Setting::Hz && !paths.is_empty() =>
            {
                Error::File { path: paths[0].clone(), cause: fault.cause }
            }
            (_, error) => error,
        }
    }
}

/// Refuses frequencies that cannot be a tuner's readings.
fn check_typed(typed_hz: &[f64]) -> Result<(), SettingFault> {
    for (index, &hz) in typed_hz.iter().enumerate() {
        let is_whole = |hz: f64| hz >= 0.0 && hz.fract() == 0.0;
        let before_hz =
            index.checked_sub(1).map(|before| typed_hz[before]).filter(|&hz| is_whole(hz));
        // 371,25 gives a number that could be a pitch, but nobody lists one so far under the last.
        let looks_like_decimals =
            before_hz.filter(|&before_hz| is_whole(hz) && hz < 100.0 && 4.0 * hz < before_hz);
        let cause = if (0.0..LOWEST_HZ).contains(&hz) {
            format!(
                "{hz} Hz is under {LOWEST_HZ} Hz, the lowest that is heard; a comma separates \
                 frequencies, so write 371.5, with a point in place of a decimal comma"
            )
        } else if let Some(before_hz) = looks_like_decimals {
            format!(
                "{before_hz},{hz} looks like one frequency with a decimal comma; write \
                 {before_hz}.{hz}, or give the frequencies in rising order"
            )
        } else {
            Setting::Hz.check(hz, LOWEST_HZ..=*limits::FREQUENCY_HZ.end())?;
            continue;
        };
        return Err(Setting::Hz.fault(cause));
    }
    Ok(())
}

/// A tap's partials, as calibration and advice take them.
pub(crate) fn measured(tap: &Tap) -> Vec<Measured> {
    let heard = |partial: &MeasuredPartial| Measured {
        hz: partial.hz,
        doubt_cents: partial.doubt_cents(),
        level_db: Some(partial.level_db),
        t60_s: Some(partial.t60_s),
        mode: None,
    };
    tap.partials.iter().map(heard).collect()
}

/// The clearest blow in a recording, which has at least one partial, and the sound from that blow on.
pub(crate) fn tap(
    path: &Path,
    warnings: &mut Vec<String>,
    host: &Host,
) -> Result<(Tap, Clip), Error> {
    let mut clip =
        host.parse(path, Clip::MAX_BYTES, |bytes| Clip::parse(bytes, Tap::MAX_LENGTH_S))?;
    let tap = Tap::analyze(&clip);
    if tap.partials.is_empty() {
        let cause = match tap.clipped_s {
            Some(_) => "is clipped for as long as it rings; record it more quietly",
            None => "holds no partials: no tone starts with a blow and dies away above the noise",
        };
        return Err(Error::in_file(path, cause));
    }
    warnings.extend(tap.clipped_s.map(|clipped_s| {
        let start = match clipped_s {
            ..0.005 => String::new(),
            _ => format!("its first {clipped_s:.2} s and "),
        };
        format!(
            "the tap is clipped, so {start}the false partials that were recognised are left out, \
             and short partials may be missing; record it more quietly"
        )
    }));
    let frame =
        |seconds: f64| ((seconds * f64::from(clip.rate_hz)) as usize).min(clip.frames.len());
    clip.frames = clip.frames[frame(tap.onset_s)..frame(tap.onset_s + tap.length_s)].into();
    Ok((tap, clip))
}

//! A real piece's partials, from a recording or as they were typed.

use std::path::{Path, PathBuf};

use eigentone_model::{Invalid, limits, within};
use eigentone_music::{Clip, Heard, Tap};
use eigentone_tuning::learning::Measured;

use crate::{Error, files};

const MOST_TYPED: f64 = 24.0;

/// What was heard of a piece.
#[derive(Debug, Clone)]
pub enum Measurement {
    /// A WAV, AIFF or FLAC file of a tap.
    Recording(PathBuf),
    /// Frequencies from a tuner, in any order.
    Typed(Vec<f64>),
}

impl Measurement {
    /// Typed ones keep their order, and recorded ones rise. It adds any warning.
    pub(crate) fn partials(&self, warnings: &mut Vec<String>) -> Result<Vec<Measured>, Error> {
        let bare = |hz: f64| Measured { hz, level_db: None, t60_s: None, mode: None };
        match self {
            Self::Recording(path) => {
                let heard = |own: Heard| Measured {
                    level_db: Some(own.level_db),
                    t60_s: Some(own.t60_s),
                    ..bare(own.hz)
                };
                Ok(tap(path, warnings)?.partials.into_iter().map(heard).collect())
            }
            Self::Typed(hz) => {
                within("hz (how many)", hz.len() as f64, 1.0..=MOST_TYPED)?;
                hz.iter().try_for_each(|&hz| within("hz", hz, limits::FREQUENCY_HZ))?;
                Ok(hz.iter().copied().map(bare).collect())
            }
        }
    }

    /// A fault in what it holds.
    pub(crate) fn fault(&self, cause: String) -> Error {
        match self {
            Self::Recording(path) => Error::in_file(path, cause),
            Self::Typed(_) => Invalid::new("hz", cause).into(),
        }
    }
}

/// The loudest blow in a recording, which has at least one partial.
pub(crate) fn tap(path: &Path, warnings: &mut Vec<String>) -> Result<Tap, Error> {
    let clip = files::parsed(path, Clip::MOST_BYTES, |bytes| Clip::parse(bytes, Tap::MOST_S))?;
    warnings.extend(clip.is_clipped().then(|| {
        "the recording is clipped, which makes false partials; record it more quietly".into()
    }));
    let tap = Tap::of(&clip);
    if tap.partials.is_empty() {
        return Err(Error::in_file(
            path,
            "holds no partials: no tone starts with a blow and dies away above the noise",
        ));
    }
    Ok(tap)
}

//! From the effects that a user names to those that the engine runs.

use std::path::Path;

use eigentone_model::Effects;
use eigentone_music::{Clip, Room};

use crate::{Error, files};

/// Reads any room that validated effects name. A relative path starts from `folder`.
pub fn load(
    effects: &Effects,
    folder: &Path,
    rate_hz: f64,
) -> Result<eigentone_synth::Effects, Error> {
    let room = |name: &String| {
        let path = folder.join(name);
        let bytes =
            files::read(&path, Clip::MOST_BYTES).map_err(|error| Error::in_file(&path, error))?;
        let room = Room::parse(&bytes).map_err(|cause| Error::in_file(&path, cause))?;
        Ok::<_, Error>((effects.room_mix.unwrap_or(1.0), room.response(rate_hz).into()))
    };
    let reverb_s = effects.reverb_s.unwrap_or(Effects::REVERB_S);
    Ok(eigentone_synth::Effects {
        gate_db: effects.gate_db,
        low_cut_hz: effects.low_cut_hz,
        high_cut_hz: effects.high_cut_hz,
        reverb: effects.reverb.filter(|&mix| mix > 0.0).map(|mix| (mix, reverb_s)),
        room: effects.room.as_ref().map(room).transpose()?,
    })
}

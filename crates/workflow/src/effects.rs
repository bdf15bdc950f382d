//! From the effects that a user names to those that the engine runs.

use std::path::Path;

use eigentone_model::Effects;
use eigentone_music::{Clip, Room};

use crate::{Error, files};

/// Reads any room that some effects name. A relative path starts from `folder`.
pub fn load(
    effects: &Effects,
    folder: &Path,
    rate_hz: f64,
) -> Result<eigentone_synth::Effects, Error> {
    let room = |name: &String| {
        let room = files::parsed(&folder.join(name), Clip::MOST_BYTES, Room::parse)?;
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

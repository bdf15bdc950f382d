//! From the effects that a user names to those that the engine runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eigentone_model::Effects;
use eigentone_music::{Clip, Room};
use eigentone_synth::{EffectChain, Frame, ReverbSettings, RoomSettings};

use crate::{Error, Host};

/// A room's impulse response.
pub type Response = Arc<[Frame]>;

/// Builds effects again and again as they are edited. A room is slow to read, so the last is kept.
#[derive(Default)]
pub struct EffectsBuilder {
    /// The last room that was read, with its path and its sample rate.
    room: Option<LoadedRoom>,
}

/// A room's file, as it was read for one sample rate.
struct LoadedRoom {
    path: PathBuf,
    rate_hz: f64,
    response: Response,
}

impl EffectsBuilder {
    /// Builds a chain of effects. If the room cannot be read, the chain lacks it and the cause is returned.
    pub fn chain(
        &mut self,
        effects: &Effects,
        rate_hz: f64,
        host: &Host,
    ) -> (EffectChain, Option<Error>) {
        let wanted = effects.room.as_deref().map(Path::new);
        self.room.take_if(|room| Some(&*room.path) != wanted || room.rate_hz != rate_hz);
        let mut fault = None;
        if let Some(path) = wanted.filter(|_| self.room.is_none()) {
            match response(path, rate_hz, host) {
                Ok(response) => {
                    self.room = Some(LoadedRoom { path: path.into(), rate_hz, response })
                }
                Err(error) => fault = Some(error),
            }
        }
        let room = self.room.as_ref().map(|room| room.response.clone());
        (EffectChain::new(&with_room(effects, room), rate_hz), fault)
    }
}

/// Reads any room that some effects name. A relative path starts from `folder`.
pub fn load(
    effects: &Effects,
    folder: &Path,
    rate_hz: f64,
    host: &Host,
) -> Result<eigentone_synth::Effects, Error> {
    let room = effects.room.as_ref().map(|name| response(&folder.join(name), rate_hz, host));
    Ok(with_room(effects, room.transpose()?))
}

fn response(path: &Path, rate_hz: f64, host: &Host) -> Result<Response, Error> {
    Ok(host.parse(path, Clip::MAX_BYTES, Room::parse)?.response(rate_hz).into())
}

/// The effects that the engine runs, with the response of any room that they name.
pub fn with_room(effects: &Effects, room: Option<Response>) -> eigentone_synth::Effects {
    let reverb_s = effects.reverb_s.unwrap_or(Effects::REVERB_S);
    eigentone_synth::Effects {
        gate_db: effects.gate_db,
        low_cut_hz: effects.low_cut_hz,
        high_cut_hz: effects.high_cut_hz,
        reverb: effects
            .reverb
            .filter(|&mix| mix > 0.0)
            .map(|mix| ReverbSettings { mix, t60_s: reverb_s }),
        has_small_room: effects.reverb.is_none() && effects.room.is_none(),
        room: room.map(|response| RoomSettings { mix: effects.room_mix.unwrap_or(1.0), response }),
    }
}

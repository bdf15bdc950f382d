//! What passes between the loader and the player. The player sends back all that it has done with, so that it
//! never frees memory.

use std::sync::Arc;

use eigentone_instrument::ensemble::Keys;
use eigentone_music::{BodyNote, KeyedBuses};
use eigentone_synth::EffectChain;
use rtrb::{Consumer, Producer, RingBuffer};

/// The deliveries that may wait for the player: the effects, the keys and some strikes.
const WAITING: usize = 8;
/// Room for those, and for all that the player may be holding.
const RETIRED: usize = 32;

/// Some bodies, ready to ring.
pub(crate) struct Voices {
    pub(crate) keys: Keys<KeyedBuses>,
    /// For each voice, a note that it plays. The window reads the meters for as long as this lives.
    pub(crate) _sources: Arc<[BodyNote]>,
    /// The note that the audio input drives when no key chooses one.
    pub(crate) driven: Option<BodyNote>,
    /// The time for which the longest note rings.
    pub(crate) ring_s: f64,
    /// The most modes of any one voice.
    pub(crate) max_modes: usize,
    /// The hops for which the voices have been fading to make room.
    pub(crate) faded_hops: usize,
}

pub(crate) enum Delivery {
    /// The voices for every key, in place of the last.
    Keys(Box<Voices>),
    /// One body that has just been struck in the window or, on the way back, any voices that have been retired.
    Strike(Box<Voices>),
    /// The effects of each output, and the time for which they ring.
    Effects(Vec<EffectChain>, f64),
}

/// The loader's end of its link to one player.
pub(crate) struct LoaderEnd {
    pub(crate) rate_hz: f64,
    pub(crate) outputs: usize,
    pub(crate) deliveries: Producer<Delivery>,
    pub(crate) retired: Consumer<Delivery>,
}

/// The player's end of its link to the loader.
pub(crate) struct PlayerEnd {
    pub(crate) deliveries: Consumer<Delivery>,
    pub(crate) retired: Producer<Delivery>,
}

pub(crate) fn link(rate_hz: f64, outputs: usize) -> (LoaderEnd, PlayerEnd) {
    let (deliver, take) = RingBuffer::new(WAITING);
    let (retire, take_retired) = RingBuffer::new(RETIRED);
    (
        LoaderEnd { rate_hz, outputs, deliveries: deliver, retired: take_retired },
        PlayerEnd { deliveries: take, retired: retire },
    )
}

impl LoaderEnd {
    /// Whether the player has taken all that it was sent.
    pub(crate) fn is_taken(&self) -> bool {
        self.deliveries.slots() == WAITING
    }
}

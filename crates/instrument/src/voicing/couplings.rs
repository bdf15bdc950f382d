//! What takes a part beyond its solved modes, each ringing alone, wherever it is struck.

use eigentone_modal::{Error, Mode};
use eigentone_model::Design;
use eigentone_solver::Job;
use eigentone_synth::{Base, Strain, Voice};

use super::bridge::BridgeCoupling;
use super::statistical::StatisticalMode;
use super::{Radiation, Vibration, strain};
use crate::cache::CacheKey;

pub(crate) struct Couplings {
    strain: Option<Strain>,
    bridge: Option<BridgeCoupling>,
    /// The modes above the solved ones.
    pub(super) statistical: Vec<StatisticalMode>,
}

impl Couplings {
    /// Finds a part's stretching and its bridge. At most `max_coupled` modes of a plate or a shell are
    /// coupled. `cache_key` is the solve's.
    pub(crate) fn new(
        design: &Design,
        vibration: &Vibration,
        radiation: &Radiation,
        board: Option<Base>,
        max_coupled: usize,
        cache_key: Option<CacheKey>,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let strain = strain::of_part(design, vibration, radiation, max_coupled, cache_key, job)?;
        Ok(Self {
            strain,
            statistical: Vec::new(),
            bridge: BridgeCoupling::new(design, vibration, board, job)?,
        })
    }

    /// Moves a design's modes to where they ring on any bridge.
    pub(crate) fn carry(&self, modes: &mut [Mode]) {
        self.bridge.iter().for_each(|bridge| bridge.carry(modes));
    }

    /// A voice with these couplings. Stretching stops any fan, which rings a linear copy of the body.
    pub(super) fn applied_to(&self, mut voice: Voice) -> Voice {
        voice.strain.clone_from(&self.strain);
        voice.motor.take_if(|_| self.strain.is_some());
        match &self.bridge {
            Some(bridge) => bridge.carrying(voice),
            None => voice,
        }
    }
}

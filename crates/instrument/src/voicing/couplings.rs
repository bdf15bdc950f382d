//! What takes a part beyond independent modes, wherever it is struck.

use eigentone_modal::{Error, Job, Mode};
use eigentone_model::Design;
use eigentone_synth::{Strain, Voice};

use super::bridge::Footing;
use super::{Hearing, Vibration, strain};
use crate::cache::CacheKey;

pub(crate) struct Rigging {
    strain: Option<Strain>,
    footing: Option<Footing>,
}

impl Rigging {
    /// A plate or a shell has at most some modes coupled. `entry` is the solve's place in the cache.
    pub(crate) fn new(
        design: &Design, vibration: &Vibration, hearing: &Hearing, most_coupled: usize, entry: Option<CacheKey>,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let strain = strain::of_part(design, vibration, hearing, most_coupled, entry, job)?;
        Ok(Self { strain, footing: Footing::new(design, vibration, job)? })
    }

    /// Moves a design's modes to where they ring on any bridge.
    pub(crate) fn carry(&self, modes: &mut [Mode]) {
        self.footing.iter().for_each(|footing| footing.carry(modes));
    }

    /// A fan rings a linear copy of the body, so it stops.
    pub(super) fn rigged(&self, mut voice: Voice) -> Voice {
        voice.strain.clone_from(&self.strain);
        voice.motor.take_if(|_| self.strain.is_some());
        match &self.footing {
            Some(footing) => footing.carrying(voice),
            None => voice,
        }
    }
}

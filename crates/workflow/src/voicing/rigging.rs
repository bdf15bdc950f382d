//! What takes a part beyond independent modes, wherever it is struck.

use eigentone_modal::{Error, Means, Mode};
use eigentone_model::Design;
use eigentone_synth::{Strain, Voice};

use super::bridge::Footing;
use super::{Hearing, Vibration, strain};
use crate::cache::{Caching, Entry};

pub(crate) struct Rigging {
    strain: Option<Strain>,
    footing: Option<Footing>,
}

impl Rigging {
    /// A plate or a shell has at most some modes coupled. `entry` is the solve's place in the cache.
    pub(crate) fn new(
        of @ (design, vibration, _): (&Design, &Vibration, &Hearing),
        (most_coupled, entry): (usize, Option<&Entry>),
        means: Means<'_>,
    ) -> Result<Self, Error> {
        let strain = strain::of_part(of, most_coupled, entry, means)?;
        let caching = if entry.is_some() { Caching::On } else { Caching::Off };
        Ok(Self { strain, footing: Footing::new(design, vibration, caching, means)? })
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

//! Which voices each key of each MIDI channel plays.

use std::collections::BTreeMap;
use std::sync::Arc;

use eigentone_model::{Ensemble, Note};
use eigentone_music::{BodyNote, Origin, Route};
use eigentone_synth::Voice;
use rayon::prelude::*;

use super::arranging::{MAX_MODES, OverLimit, within_limit};
use super::voice_pool::{VoicePool, VoiceSlot};
use super::{PlaySettings, SolvedEnsemble, SolvedNotes};

const KEYS: usize = 128;

/// A slot in the pool of one set.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) set: usize,
    pub(super) slot: usize,
}

/// A pool of voices for each set, with a slot for every pitch that the set may be asked for.
pub(super) struct KeyMap {
    pub(super) ensemble: Arc<Ensemble>,
    pools: Vec<VoicePool>,
    /// Each list of sets that some notes go to, in rising order.
    lists: Vec<Vec<usize>>,
    /// For each known origin, the index of its list.
    origins: BTreeMap<Origin, usize>,
    /// For each list and each of its keys, the slots that play the key.
    places: Vec<Vec<Place>>,
    /// The slot of each body at its own note.
    direct: BTreeMap<BodyNote, Place>,
}

impl KeyMap {
    /// The origin of each MIDI channel, and the one that goes to every set.
    pub(super) fn channels() -> impl Iterator<Item = Origin> {
        (0..=16).map(|channel| Origin { track: None, channel: (channel > 0).then_some(channel) })
    }

    /// Makes a slot for each body at its own note, and for every key of some `origins`.
    pub(super) fn new(
        ensemble: &Arc<Ensemble>,
        solved: &SolvedNotes,
        settings: &PlaySettings,
        origins: impl Iterator<Item = Origin>,
        rate_hz: f64,
    ) -> Result<Self, OverLimit> {
        let mut pools: Vec<_> = ensemble.sets.iter().map(|_| VoicePool::default()).collect();
        let origins: Vec<_> = origins.collect();
        let lists: BTreeMap<_, _> =
            origins.iter().map(|&origin| (origin.sets(ensemble), origin)).collect();
        let place = |pools: &mut [VoicePool], route: Route| {
            let set = route.source.set;
            let slot =
                pools[set].slot(SolvedEnsemble { ensemble, solved, settings }, route, rate_hz)?;
            Some(Place { set, slot })
        };
        let direct = BodyNote::all_of(ensemble)
            .filter_map(|source| Some((source, place(&mut pools, Route::direct(source))?)))
            .collect();
        let mut places = Vec::new();
        for &origin in lists.values() {
            for note in Note::all() {
                let routes = settings.routes(ensemble, origin, note).into_iter();
                places.push(routes.filter_map(|route| place(&mut pools, route)).collect());
                within_limit(pools.iter().map(|pool| pool.modes).sum(), MAX_MODES, "modes")?;
            }
        }
        let lists: Vec<_> = lists.into_keys().collect();
        let listed =
            |origin: Origin| Some((origin, lists.binary_search(&origin.sets(ensemble)).ok()?));
        let origins = origins.into_iter().filter_map(listed).collect();
        Ok(Self { ensemble: ensemble.clone(), pools, lists, origins, places, direct })
    }

    /// The index of a note's key. Only an origin that was not known beforehand makes this allocate.
    pub(super) fn key(&self, origin: Origin, note: Note) -> Option<usize> {
        let unknown = || self.lists.binary_search(&origin.sets(&self.ensemble)).ok();
        Some(
            self.origins.get(&origin).copied().or_else(unknown)? * KEYS
                + usize::from(note.number()),
        )
    }

    /// The slots that a key plays.
    pub(super) fn places(&self, key: usize) -> &[Place] {
        &self.places[key]
    }

    /// The slot of a body at its own note, if that can be heard.
    pub(super) fn place_of(&self, source: BodyNote) -> Option<Place> {
        self.direct.get(&source).copied()
    }

    pub(super) fn slot(&self, place: Place) -> &VoiceSlot {
        &self.pools[place.set].slots[place.slot]
    }

    /// A table by set and slot, filled with one value.
    pub(super) fn for_each_slot<T: Clone>(&self, value: T) -> Vec<Vec<T>> {
        self.pools.iter().map(|pool| vec![value.clone(); pool.slots.len()]).collect()
    }

    /// Makes each set as loud under a signal as under its mallet.
    pub(super) fn fit_signals(&mut self) {
        self.pools.par_iter_mut().for_each(VoicePool::fit_signals);
    }

    /// Gives up each set's voices, with a note that each voice plays.
    pub(super) fn take_voices(&mut self) -> (Vec<Vec<Voice>>, Vec<BodyNote>) {
        let sources = self.pools.iter().flat_map(VoicePool::sources).collect();
        (self.pools.iter_mut().map(|pool| std::mem::take(&mut pool.voices)).collect(), sources)
    }
}

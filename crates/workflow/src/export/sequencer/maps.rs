//! A library's maps, and the keys that each gives to each note.

use std::collections::BTreeMap;

use eigentone_instrument::ensemble::PlaySettings;
use eigentone_model::{Ensemble, Fit, Note, cents};
use eigentone_music::{BodyNote, Origin};
use itertools::Itertools;

use super::SolvedSelection;
use crate::file_names::{plain, portable};

/// A sampler stretches a note's decay with its pitch, so none is taken further than this.
const MAX_SHIFT_CENTS: i32 = 1200;
/// The most letters of the library's name and of a set's, which together must fit a file name's 255 bytes.
const MAX_LETTERS: [usize; 2] = [36, 20];

pub(super) struct Map {
    /// The name of the map's file, without its extension.
    pub(super) stem: String,
    pub(super) title: String,
    /// The keys that each note plays, in rising order.
    pub(super) keys: BTreeMap<BodyNote, Vec<Key>>,
}

pub(super) struct Key {
    pub(super) number: u8,
    /// How far a scale puts the key from the equal steps that a sampler takes.
    pub(super) off_cents: i32,
}

/// The map of the whole ensemble and then, if there are several sets, the map of each.
pub(super) fn of(chosen: &SolvedSelection, title: &str) -> Vec<Map> {
    let mut ensemble = chosen.ensemble.clone();
    let mut stem = portable(plain(title, MAX_LETTERS[0]));
    // Names that lose what tells them apart must not share their files.
    if stem.is_empty() || stem != plain(title, usize::MAX) {
        stem += &format!("_{}", &blake3::hash(title.as_bytes()).to_hex()[..6]);
    }
    if ensemble.rules.fit == Fit::Octave {
        ensemble.rules.fit = Fit::Nearest;
    }
    let mut maps = vec![Map {
        stem: stem.clone(),
        title: title.into(),
        keys: keys(&ensemble, &chosen.settings),
    }];
    let sets: Vec<_> = chosen.sources.iter().map(|source| source.set).dedup().collect();
    for &only in sets.iter().filter(|_| sets.len() > 1) {
        ensemble.sets.iter_mut().enumerate().for_each(|(index, set)| set.disabled = index != only);
        let title = ensemble.sets[only].name.clone();
        let stem = format!("{stem}-{}-{}", only + 1, plain(&title, MAX_LETTERS[1]));
        maps.push(Map { stem, title, keys: keys(&ensemble, &chosen.settings) });
    }
    maps
}

fn keys(ensemble: &Ensemble, settings: &PlaySettings) -> BTreeMap<BodyNote, Vec<Key>> {
    let mut keys = BTreeMap::<_, Vec<_>>::new();
    for route in Note::all().flat_map(|key| settings.routes(ensemble, Origin::default(), key)) {
        let shift_cents = cents(route.ratio, 1.0).round() as i32;
        if route.is_override || shift_cents.abs() <= MAX_SHIFT_CENTS {
            let off_cents = shift_cents - 100 * route.note.above(route.source.note);
            keys.entry(route.source)
                .or_default()
                .push(Key { number: route.note.number(), off_cents });
        }
    }
    keys
}

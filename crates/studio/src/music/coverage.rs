//! Every pitch's routes, found once for each change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_model::{Ensemble, Note};
use eigentone_music::{Onset, Origin, Route, Score, route};
use itertools::Itertools;

#[derive(Default)]
pub(super) struct Coverage {
    pub(super) ensemble: Arc<Ensemble>,
    pub(super) score: Arc<Score>,
    /// The pitches that the score asks of each origin, but for any drums that are left out.
    pub(super) asked: BTreeSet<(Note, Origin)>,
    /// The number of the score's notes that no body plays, though they are not muted.
    pub(super) missing: usize,
    /// Each origin's routes, by pitch. Origins that go to the same sets share theirs.
    routes: BTreeMap<Origin, Arc<[Vec<Route>]>>,
}

impl Coverage {
    /// Finds the routes again if the ensemble or the score has changed, and returns whether one
    /// has.
    pub(super) fn update(&mut self, ensemble: &Ensemble, score: &Arc<Score>) -> bool {
        if *self.ensemble == *ensemble && Arc::ptr_eq(&self.score, score) {
            return false;
        }
        let wanted = || score.onsets.iter().filter(|onset| !onset.is_unwanted_drum(ensemble));
        let live = (1..=16).map(|channel| Origin { track: None, channel: Some(channel) });
        let origins: BTreeSet<_> =
            score.onsets.iter().map(Onset::origin).chain(live).chain([Origin::default()]).collect();
        let mut by_sets = BTreeMap::new();
        let routes = |origin: Origin| {
            let all = || Note::all().map(|note| route(ensemble, origin, note)).collect();
            (origin, Arc::clone(by_sets.entry(origin.sets(ensemble)).or_insert_with(all)))
        };
        self.routes = origins.into_iter().map(routes).collect();
        self.asked = wanted().map(|onset| (onset.note, onset.origin())).collect();
        self.missing = wanted()
            .filter(|onset| {
                self.routes(onset.origin(), onset.note).is_empty()
                    && !ensemble.rules.muted.contains(&onset.note)
            })
            .count();
        self.ensemble = ensemble.clone().into();
        self.score = score.clone();
        true
    }

    pub(super) fn routes(&self, origin: Origin, note: Note) -> &[Route] {
        self.routes.get(&origin).map_or(&[], |routes| &routes[usize::from(note.number())])
    }

    /// The routes of one of the score's notes.
    pub(super) fn routes_of(&self, onset: &Onset) -> &[Route] {
        if onset.is_unwanted_drum(&self.ensemble) || self.ensemble.silences(onset.track) {
            &[]
        } else {
            self.routes(onset.origin(), onset.note)
        }
    }

    /// A sentence that says which sets play a pitch.
    pub(super) fn describe(&self, origin: Origin, note: Note) -> String {
        let each =
            self.routes(origin, note).iter().map(|route| self.describe_route(route)).join("; ");
        match each.is_empty() {
            true if self.ensemble.rules.muted.contains(&note) => format!("{note}: muted"),
            true => format!("{note}: missing"),
            false => format!("{note}: {each}"),
        }
    }

    pub(super) fn describe_route(&self, route: &Route) -> String {
        let set = &self.ensemble.sets[route.source.set].name;
        match route.is_borrowed() {
            true => format!("{set}, borrowed from {}", route.source.note),
            false => format!("{set}, exact"),
        }
    }
}

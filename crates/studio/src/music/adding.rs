//! Adding a set so that it is heard. Earlier sets win ties, so a new one may otherwise get no note.

use std::collections::BTreeSet;

use eigentone_model::{Ensemble, Set};
use eigentone_music::{Origin, Score, route};

/// Appends a set, changes as little as gives it some of the score's notes, and says what was done.
pub(super) fn add_audibly(ensemble: &mut Ensemble, set: Set, score: &Score) -> String {
    ensemble.append(set);
    let added = ensemble.sets.len() - 1;
    let name = ensemble.sets[added].name.clone();
    let wanted = score.onsets.iter().filter(|onset| !onset.is_unwanted_drum(ensemble));
    let notes: BTreeSet<_> = wanted.map(|onset| (onset.origin(), onset.note)).collect();
    let is_heard = |ensemble: &Ensemble| {
        let mut routes = notes.iter().flat_map(|&(origin, note)| route(ensemble, origin, note));
        routes.any(|route| route.source.set == added)
    };
    if notes.is_empty() || is_heard(ensemble) {
        return format!("Added {name}");
    }

    let mut layered = ensemble.clone();
    layered.rules.layer = true;
    let mut text = format!("Added {name}, and layered the sets so that it is heard");
    if !is_heard(&layered) {
        // A track that one set is given goes to no set that is given nothing.
        let is_given = |origin: &Origin| ensemble.sets.iter().any(|set| origin.is_given_to(set));
        let given = notes.iter().map(|(origin, _)| *origin).filter(is_given);
        let tracks: BTreeSet<_> = given.filter_map(|origin| origin.track).collect();
        layered.sets[added].tracks = tracks.into_iter().collect();
        text = format!("Added {name}, layered on the score's tracks so that it is heard");
    }
    if is_heard(&layered) {
        *ensemble = layered;
        text + ". To give it a part of its own, choose it in a track's row."
    } else {
        format!("Added {name}. Its range and the rules give it none of this score's notes.")
    }
}

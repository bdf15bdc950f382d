//! Which body plays which pitch.

use eigentone_model::{Ensemble, Note, Playable};

/// How a pitch finds a body when none has its note.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Fit {
    /// The same name in the nearest octave, else the nearest note.
    #[default]
    Octave,
    /// The nearest note, whatever its name.
    Nearest,
    /// Nothing is borrowed.
    Exact,
}

/// One body that sounds a pitch.
#[derive(Debug, Clone, PartialEq)]
pub struct Route<'a> {
    /// The pitch in the score.
    pub note: Note,
    /// The set's index in the ensemble.
    pub set: usize,
    /// The body's index among the set's playable notes.
    pub index: usize,
    /// The body.
    pub source: Playable<'a>,
    /// What multiplies each of the body's frequencies.
    pub ratio: f64,
}

/// The bodies that sound a pitch: the best of all or, with `layer`, the best of each set.
///
/// Ties go to the lower note, then to the earlier set. Each ratio comes from the two keys, so a body
/// keeps whatever tuning it was made for.
pub fn route(ensemble: &Ensemble, note: Note, fit: Fit, layer: bool) -> Vec<Route<'_>> {
    let rank = |route: &Route<'_>| {
        let semitones = note.above(route.source.note);
        (fit == Fit::Octave && semitones % 12 != 0, semitones.abs(), route.source.note)
    };
    let sets = ensemble.sets.iter().enumerate().filter(|(_, set)| set.allows(note));
    let best_of_each = sets.filter_map(|(set, members)| {
        let routes = members.playable().enumerate().map(|(index, source)| Route {
            note,
            set,
            index,
            ratio: (f64::from(note.above(source.note)) / 12.0).exp2(),
            source,
        });
        routes.filter(|route| fit != Fit::Exact || route.source.note == note).min_by_key(rank)
    });
    if layer { best_of_each.collect() } else { best_of_each.min_by_key(rank).into_iter().collect() }
}

/// The same for a key that is to sound a frequency. That may be far from the key's usual pitch, so
/// the bodies for the nearest pitch are taken if they need less of a shift.
pub fn route_tuned(
    ensemble: &Ensemble,
    (note, hz): (Note, f64),
    fit: Fit,
    layer: bool,
) -> Vec<Route<'_>> {
    let by = |key: Note| {
        let routes = route(ensemble, key, fit, layer).into_iter();
        routes.map(|own| Route { note, ratio: hz / own.source.hz(), ..own }).collect::<Vec<_>>()
    };
    let shift = |routes: &[Route<'_>]| {
        routes.iter().map(|own| own.ratio.ln().abs()).fold(f64::MAX, f64::min)
    };
    let (own, near) = (by(note), by(Note::nearest(hz, 440.0)));
    if fit != Fit::Exact && shift(&near) < shift(&own) { near } else { own }
}

#[cfg(test)]
mod tests {
    use eigentone_model::{Body, Design, Member, Set, Table};

    use super::*;

    fn key(number: u8) -> Note {
        Note::new(number.into()).unwrap()
    }

    fn ensemble(sets: &[&[u8]]) -> Ensemble {
        let design = Design::new(Body::Table(Table { modes: Vec::new() }), None);
        let member = |&number: &u8| Member { note: Some(key(number)), design: design.clone() };
        let set = |notes: &&[u8]| Set {
            name: String::new(),
            lowest: None,
            highest: None,
            members: notes.iter().map(member).collect(),
        };
        let mut ensemble = Ensemble::of_one_set(String::new(), Vec::new());
        ensemble.sets = sets.iter().map(set).collect();
        ensemble
    }

    fn sources(ensemble: &Ensemble, note: u8, fit: Fit, layer: bool) -> Vec<(usize, u8)> {
        route(ensemble, key(note), fit, layer)
            .iter()
            .map(|route| (route.set, route.source.note.number()))
            .collect()
    }

    #[test]
    fn each_fit_borrows_as_it_says() {
        let sparse = ensemble(&[&[60, 83]]);
        assert_eq!(sources(&sparse, 84, Fit::Octave, false), [(0, 60)]);
        assert_eq!(sources(&sparse, 85, Fit::Octave, false), [(0, 83)]);
        assert_eq!(sources(&sparse, 84, Fit::Nearest, false), [(0, 83)]);
        assert_eq!(sources(&sparse, 84, Fit::Exact, false), []);
        assert_eq!(route(&sparse, key(36), Fit::Octave, false)[0].ratio, 0.25);
    }

    #[test]
    fn ties_go_to_the_lower_note_then_the_earlier_set() {
        assert_eq!(sources(&ensemble(&[&[72, 48]]), 60, Fit::Octave, false), [(0, 48)]);
        assert_eq!(sources(&ensemble(&[&[64], &[60]]), 62, Fit::Octave, false), [(1, 60)]);
        assert_eq!(sources(&ensemble(&[&[60], &[60]]), 62, Fit::Octave, false), [(0, 60)]);
    }

    #[test]
    fn layers_keep_to_their_inclusive_ranges() {
        let mut duo = ensemble(&[&[48, 60], &[72]]);
        (duo.sets[1].lowest, duo.sets[1].highest) = (Some(key(60)), Some(key(72)));
        assert_eq!(sources(&duo, 60, Fit::Octave, true), [(0, 60), (1, 72)]);
        assert_eq!(sources(&duo, 72, Fit::Octave, true), [(0, 60), (1, 72)]);
        assert_eq!(sources(&duo, 84, Fit::Octave, true), [(0, 60)]);
    }
}

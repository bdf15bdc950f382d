//! Which body plays which pitch.

use eigentone_model::{Ensemble, Fit, Member, Note, Playable, Set};

/// Where a note comes from. One with neither a track nor a channel goes to every set.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// From 1.
    pub track: Option<u16>,
    /// From 1 to 16.
    pub channel: Option<u8>,
}

/// One note of one body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    /// The set's index in the ensemble.
    pub set: usize,
    /// The body's index in the set.
    pub member: usize,
    /// Its own key.
    pub note: Note,
}

/// One body that sounds a pitch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Route {
    /// The pitch in the score.
    pub note: Note,
    /// The body.
    pub source: Source,
    /// What multiplies each of the body's frequencies.
    pub ratio: f64,
    /// Whether an override chose it.
    pub is_override: bool,
}

impl Origin {
    /// Whether a set is given its track or its channel.
    pub fn is_given_to(self, set: &Set) -> bool {
        let has_track = self.track.is_some_and(|track| set.tracks.contains(&track));
        !set.disabled && (has_track || self.channel.is_some_and(|own| set.channels.contains(&own)))
    }

    /// The indices of the sets that are given it, or else of those that are given nothing.
    pub fn sets(self, ensemble: &Ensemble) -> Vec<usize> {
        let is_given = ensemble.sets.iter().any(|set| self.is_given_to(set));
        let takes = |set: &Set| match is_given {
            true => self.is_given_to(set),
            false => self == Self::default() || (set.tracks.is_empty() && set.channels.is_empty()),
        };
        let sets = ensemble.sets.iter().enumerate();
        sets.filter(|(_, set)| !set.disabled && takes(set)).map(|(index, _)| index).collect()
    }
}

impl Source {
    /// Every note of every body, in their order.
    pub fn all_of(ensemble: &Ensemble) -> impl Iterator<Item = Self> {
        (0..ensemble.sets.len()).flat_map(|set| Self::all_in(ensemble, set))
    }

    /// Those of one set.
    pub fn all_in(ensemble: &Ensemble, set: usize) -> impl Iterator<Item = Self> {
        ensemble.sets[set].members.iter().enumerate().flat_map(move |(member, own)| {
            own.playable().map(move |Playable { note, .. }| Self { set, member, note })
        })
    }

    /// Its body, if an ensemble has that.
    pub fn member_in(self, ensemble: &Ensemble) -> Option<&Member> {
        ensemble.sets.get(self.set)?.members.get(self.member)
    }

    /// Its note, if an ensemble has that.
    pub fn playable_in(self, ensemble: &Ensemble) -> Option<Playable<'_>> {
        self.member_in(ensemble)?.playable().find(|playable| playable.note == self.note)
    }
}

impl Route {
    /// A body at its own note.
    pub fn own(source: Source) -> Self {
        Self { note: source.note, source, ratio: 1.0, is_override: false }
    }

    /// Whether the body is another key's.
    pub fn is_borrowed(&self) -> bool {
        self.note != self.source.note
    }
}

/// The bodies that sound a pitch: the best of all or, with layers, the best of each set.
///
/// Ties go to the lower note, then to the earlier set. Each ratio comes from the two keys, so a body
/// keeps whatever tuning it was made for.
pub fn route(ensemble: &Ensemble, origin: Origin, note: Note) -> Vec<Route> {
    if ensemble.rules.muted.contains(&note) { Vec::new() } else { unmuted(ensemble, origin, note) }
}

/// The same for a key that is to sound a frequency. That may be far from the key's usual pitch, so
/// the bodies for the nearest pitch are taken if they need less of a shift.
pub fn route_tuned(ensemble: &Ensemble, origin: Origin, (note, hz): (Note, f64)) -> Vec<Route> {
    if ensemble.rules.muted.contains(&note) {
        return Vec::new();
    }
    let by = |key: Note| {
        let tuned = |own: Route| {
            Some(Route { note, ratio: hz / own.source.playable_in(ensemble)?.hz(), ..own })
        };
        unmuted(ensemble, origin, key).into_iter().filter_map(tuned).collect::<Vec<_>>()
    };
    let shift =
        |routes: &[Route]| routes.iter().map(|own| own.ratio.ln().abs()).fold(f64::MAX, f64::min);
    let (own, near) = (by(note), by(Note::naming(hz).0));
    let is_free = ensemble.rules.fit != Fit::Exact && !own.iter().any(|own| own.is_override);
    if is_free && shift(&near) < shift(&own) { near } else { own }
}

fn unmuted(ensemble: &Ensemble, origin: Origin, note: Note) -> Vec<Route> {
    let rank = |route: &Route| {
        let semitones = note.above(route.source.note);
        let has_other_name = ensemble.rules.fit == Fit::Octave && semitones % 12 != 0;
        (has_other_name, semitones.abs(), route.source.note)
    };
    let best_of_each = origin.sets(ensemble).into_iter().filter_map(|set| {
        let routes =
            Source::all_in(ensemble, set).filter_map(|source| candidate(ensemble, source, note));
        routes.min_by_key(|route| (!route.is_override, rank(route)))
    });
    match ensemble.rules.layer {
        true => best_of_each.collect(),
        false => best_of_each.min_by_key(rank).into_iter().collect(),
    }
}

/// A body's route to a pitch, if it may play that.
fn candidate(ensemble: &Ensemble, source: Source, note: Note) -> Option<Route> {
    let (set, member) = (&ensemble.sets[source.set], source.member_in(ensemble)?);
    let is_within =
        set.reach().allows(note, source.note) && member.reach().allows(note, source.note);
    let is_override = member.overrides.iter().any(|own| {
        own.note == note
            && own.source_note.is_none_or(|own| own == source.note)
            && (is_within || own.beyond_limits)
    });
    let fits = is_within && (ensemble.rules.fit != Fit::Exact || source.note == note);
    let ratio = (f64::from(note.above(source.note)) / 12.0).exp2();
    (!member.disabled && (is_override || fits)).then_some(Route {
        note,
        source,
        ratio,
        is_override,
    })
}

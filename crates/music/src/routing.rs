//! Which body plays which pitch.

use eigentone_model::{Ensemble, Fit, Member, Note, Playable, Set};

/// Where a note comes from. One with neither a track nor a channel goes to every set.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// The track's number, from 1.
    pub track: Option<u16>,
    /// The channel's number, from 1 to 16.
    pub channel: Option<u8>,
}

/// One note of one body in an ensemble.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyNote {
    /// The set's index in the ensemble.
    pub set: usize,
    /// The body's index in the set.
    pub member: usize,
    /// The key that the body was made for.
    pub note: Note,
}

/// One body that sounds a pitch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Route {
    /// The pitch in the score.
    pub note: Note,
    /// The body that plays the pitch.
    pub source: BodyNote,
    /// The factor on each of the body's frequencies.
    pub ratio: f64,
    /// Whether an override chose the body.
    pub is_override: bool,
}

impl Origin {
    /// Whether a set is given this track or this channel.
    pub fn is_given_to(self, set: &Set) -> bool {
        let has_track = self.track.is_some_and(|track| set.tracks.contains(&track));
        !set.disabled
            && (has_track || self.channel.is_some_and(|channel| set.channels.contains(&channel)))
    }

    /// The indices of the sets that are given this origin, or else of those that are given none.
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

impl BodyNote {
    /// Every note of every body, in their order.
    pub fn all_of(ensemble: &Ensemble) -> impl Iterator<Item = Self> {
        (0..ensemble.sets.len()).flat_map(|set| Self::all_in(ensemble, set))
    }

    /// Every note of every body in one set.
    pub fn all_in(ensemble: &Ensemble, set: usize) -> impl Iterator<Item = Self> {
        ensemble.sets[set].members.iter().enumerate().flat_map(move |(member, body)| {
            body.playable().map(move |Playable { note, .. }| Self { set, member, note })
        })
    }

    /// The body's entry in an ensemble, if that has it.
    pub fn member_in(self, ensemble: &Ensemble) -> Option<&Member> {
        ensemble.sets.get(self.set)?.members.get(self.member)
    }

    /// The note's entry in an ensemble, if that has it.
    pub fn playable_in(self, ensemble: &Ensemble) -> Option<Playable<'_>> {
        self.member_in(ensemble)?.playable().find(|playable| playable.note == self.note)
    }
}

impl Route {
    /// The route by which a body plays the note that it was made for.
    pub fn direct(source: BodyNote) -> Self {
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

/// The bodies for a key that is to sound at `hz`. That may be far from the key's equal-tempered
/// pitch, so the bodies for the nearest pitch are taken if they need less of a shift.
pub fn route_tuned(ensemble: &Ensemble, origin: Origin, note: Note, hz: f64) -> Vec<Route> {
    if ensemble.rules.muted.contains(&note) {
        return Vec::new();
    }
    let routes_for = |key: Note| {
        let tuned = |route: Route| {
            Some(Route { note, ratio: hz / route.source.playable_in(ensemble)?.hz(), ..route })
        };
        unmuted(ensemble, origin, key).into_iter().filter_map(tuned).collect::<Vec<_>>()
    };
    let shift = |routes: &[Route]| {
        routes.iter().map(|route| route.ratio.ln().abs()).fold(f64::MAX, f64::min)
    };
    let by_key = routes_for(note);
    let by_pitch = routes_for(Note::naming(hz).0);
    let is_free = ensemble.rules.fit != Fit::Exact && !by_key.iter().any(|route| route.is_override);
    if is_free && shift(&by_pitch) < shift(&by_key) { by_pitch } else { by_key }
}

fn unmuted(ensemble: &Ensemble, origin: Origin, note: Note) -> Vec<Route> {
    let rank = |route: &Route| {
        let semitones = note.above(route.source.note);
        let has_other_name = ensemble.rules.fit == Fit::Octave && semitones % 12 != 0;
        (has_other_name, semitones.abs(), route.source.note)
    };
    let best_of_each = origin.sets(ensemble).into_iter().filter_map(|set| {
        let routes =
            BodyNote::all_in(ensemble, set).filter_map(|source| candidate(ensemble, source, note));
        routes.min_by_key(|route| (!route.is_override, rank(route)))
    });
    match ensemble.rules.layer {
        true => best_of_each.collect(),
        false => best_of_each.min_by_key(rank).into_iter().collect(),
    }
}

/// A body's route to a pitch, if it may play that.
fn candidate(ensemble: &Ensemble, source: BodyNote, note: Note) -> Option<Route> {
    let set = &ensemble.sets[source.set];
    let member = source.member_in(ensemble)?;
    let is_within =
        set.reach().allows(note, source.note) && member.reach().allows(note, source.note);
    let is_override = member.overrides.iter().any(|rule| {
        rule.note == note
            && rule.source_note.is_none_or(|wanted| wanted == source.note)
            && (is_within || rule.beyond_limits)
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

//! From a score's notes to buses of strikes on an ensemble's voices.

use std::collections::{BTreeMap, BTreeSet};

use eigentone_model::{Ensemble, Note};
use eigentone_music::{Bus, Onset, Origin, Performance, Route, Score, Source};
use eigentone_synth::Strike;

use super::phrasing::Phrase;
use super::voice_pool::{Desk, whims};
use super::{Direction, SolvedEnsemble};

/// These keep a performance under about 2 GB.
const MOST_VOICES: usize = 16_384;
pub(super) const MOST_MODES: usize = 2_000_000;
pub const MOST_STRIKES: usize = 10_000_000;
const MOST_STEMS: usize = 256;

/// What each stem holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stems {
    /// One track of the score.
    Track,
    /// One of its channels.
    Channel,
    /// One set of the ensemble.
    Set,
}

/// A score's notes, and the bodies that they ask for.
pub struct Parts<'a> {
    score: &'a Score,
    onsets: Vec<&'a Onset>,
    /// For each origin, its index among the lists of sets that any go to.
    groups: BTreeMap<Origin, usize>,
    routes: BTreeMap<(usize, Note), Vec<Route>>,
    /// The score's own, and those of notes that are left out.
    pub warnings: Vec<String>,
}

/// What the notes of one bus have in common. Bent ones are apart, since they need a short hop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BusKey {
    stem: usize,
    fader: usize,
    is_bent: bool,
}

/// A score on solved bodies.
pub struct Arrangement {
    pub buses: Vec<Bus>,
    /// For each voice, through the buses in turn, a note that it plays.
    pub sources: Vec<Source>,
    /// Each with its number first. There are none unless they were asked for.
    pub stems: Vec<String>,
    /// Those that sound, by pitch, each with its final ratio.
    pub routes: Vec<Route>,
    pub played: usize,
    /// The pitches of the rest.
    pub silent: BTreeSet<Note>,
}

impl<'a> Parts<'a> {
    /// Notes from `end_s` on are left out.
    pub fn new(
        score: &'a Score,
        ensemble: &Ensemble, direction: &Direction,
        end_s: Option<f64>,
    ) -> Self {
        let (mut onsets, mut warnings): (Vec<_>, _) =
            (score.onsets.iter().collect(), score.warnings.clone());
        let (mut lists, mut groups) = (Vec::new(), BTreeMap::new());
        for origin in onsets.iter().map(|onset| onset.origin()) {
            groups.entry(origin).or_insert_with(|| {
                let sets = origin.sets(ensemble);
                lists.iter().position(|own| *own == sets).unwrap_or_else(|| {
                    lists.push(sets);
                    lists.len() - 1
                })
            });
        }
        let mut leave_out = |why: &str, is_left_out: &dyn Fn(&Onset) -> bool| {
            let before = onsets.len();
            onsets.retain(|onset| !is_left_out(onset));
            warnings.extend(
                (onsets.len() < before).then(|| format!("{why}: {}", before - onsets.len())),
            );
        };
        leave_out("notes left out on drum channels, which --drums plays", &|onset| {
            onset.is_unwanted_drum(ensemble)
        });
        leave_out("notes that start after the file ends", &|onset| {
            end_s.is_some_and(|end_s| onset.time_s >= end_s)
        });
        leave_out("notes that are muted", &|onset| ensemble.rules.muted.contains(&onset.note));
        leave_out("notes whose track and channel no set takes", &|onset| {
            lists[groups[&onset.origin()]].is_empty()
        });
        let mut routes = BTreeMap::new();
        for onset in &onsets {
            let routed = || direction.routes(ensemble, onset.origin(), onset.note);
            routes.entry((groups[&onset.origin()], onset.note)).or_insert_with(routed);
        }
        Self { score, onsets, groups, routes, warnings }
    }

    /// Each pitch's, for each list of sets that it goes to.
    pub fn routes(&self) -> impl Iterator<Item = Route> {
        self.routes.values().flatten().copied()
    }

    pub fn count(&self) -> usize {
        self.onsets.len()
    }

    /// A refusal, if there is too much to play.
    pub fn check(&self) -> Result<(), String> {
        let voices: BTreeSet<_> = self.routes().map(|route| (route.source, route.note)).collect();
        within_limit(voices.len(), MOST_VOICES, "voices")?;
        let strikes = self.onsets.iter().map(|onset| self.routes_of(onset).len());
        within_limit(strikes.sum(), MOST_STRIKES, "strikes")
    }

    fn routes_of(&self, onset: &Onset) -> &[Route] {
        &self.routes[&(self.groups[&onset.origin()], onset.note)]
    }

    /// Channels whose controllers move alike share a bus, and so their voices, within each stem.
    pub fn arranged(
        &self,
        players @ SolvedEnsemble { ensemble, .. }: SolvedEnsemble<'_>,
        stems: Option<Stems>,
        rate_hz: f64,
    ) -> Result<Arrangement, String> {
        let faders: Vec<_> = self.score.parts.iter().map(|part| &part.fader).collect();
        let first_alike = |fader| faders.iter().position(|other| other == fader).unwrap_or(0);
        let alike: Vec<_> = faders.iter().map(first_alike).collect();
        let pans: Vec<_> = faders.iter().map(|fader| fader.pans()).collect();
        let mut desks = BTreeMap::<BusKey, (Desk, Vec<Vec<_>>)>::new();
        let (mut sounded, mut silent, mut played) = (BTreeMap::new(), BTreeSet::new(), 0);
        let (mut voices, mut modes) = (0, 0);
        for &onset in &self.onsets {
            let fader = alike[onset.part];
            let bend_group = self.score.bend_group(onset);
            let mut is_heard = false;
            for &route @ Route { note, source, .. } in self.routes_of(onset) {
                let stem = stems.map_or(0, |by| by.number(onset, source));
                let (desk, notes) =
                    desks.entry(BusKey { stem, fader, is_bent: bend_group.is_some() }).or_default();
                desk.is_panned = pans[fader];
                let before = desk.voices.len();
                let Some(seat) = desk.seat_in_group(players, route, bend_group, rate_hz) else {
                    continue;
                };
                for voice in &desk.voices[before..] {
                    (voices, modes) = (voices + 1, modes + voice.partials.len());
                    within_limit(voices, MOST_VOICES, "voices")?;
                    within_limit(modes, MOST_MODES, "modes")?;
                }
                let heard = Route { ratio: desk.seats[seat].ratio, ..route };
                let marks = [onset.time_s.to_bits(), note.number().into(), source.set as u64];
                let repeated = sounded.insert((note, source), heard);
                notes.resize(desk.seats.len(), Vec::new());
                notes[seat]
                    .push((onset, repeated.map(|_| whims(ensemble, marks)).unwrap_or_default()));
                is_heard = true;
            }
            played += usize::from(is_heard);
            silent.extend((!is_heard).then_some(onset.note));
        }
        desks.retain(|_, own| !own.0.seats.is_empty());

        let mut numbers: Vec<_> = desks.keys().map(|key| key.stem).collect();
        numbers.dedup();
        within_limit(numbers.len(), MOST_STEMS, "stems")?;
        let sources = desks.values().flat_map(|own| own.0.sources()).collect();
        let mut bend_count = 0;
        let bus = |(key, (desk, notes)): (BusKey, (Desk, Vec<Vec<_>>))| {
            let mut strikes = Vec::new();
            for (seat, notes) in desk.seats.iter().zip(notes) {
                let strike = |(time_s, touch): (f64, _)| Strike {
                    frame: (time_s * rate_hz).round() as u64,
                    voice: seat.voice,
                    place: seat.place,
                    touch,
                };
                let phrase = Phrase { score: self.score, seat, notes: &notes };
                if key.is_bent {
                    let before = strikes.len();
                    let bends = phrase.bends(&desk.voices[seat.voice]);
                    strikes.extend(bends.take(MOST_STRIKES + 1 - bend_count).map(strike));
                    bend_count += strikes.len() - before;
                    within_limit(bend_count, MOST_STRIKES, "steps of pitch bend")?;
                }
                strikes.extend(phrase.touches().into_iter().map(strike));
            }
            strikes.sort_by_key(|strike| strike.frame);
            Ok(Bus {
                performance: Performance { voices: desk.voices, strikes, rate_hz },
                fader: faders[key.fader].clone(),
                stem: numbers.partition_point(|&number| number < key.stem),
            })
        };
        let name = |&number: &usize| {
            Some(format!("{number:02} {}", stems?.name(number, self.score, ensemble)))
        };
        Ok(Arrangement {
            buses: desks.into_iter().map(bus).collect::<Result<_, String>>()?,
            sources,
            stems: numbers.iter().filter_map(name).collect(),
            routes: sounded.into_values().collect(),
            played,
            silent,
        })
    }
}

impl Stems {
    /// From 1.
    fn number(self, onset: &Onset, source: Source) -> usize {
        match self {
            Self::Track => onset.track.into(),
            Self::Channel => onset.channel.into(),
            Self::Set => source.set + 1,
        }
    }

    fn name<'a>(self, number: usize, score: &'a Score, ensemble: &'a Ensemble) -> &'a str {
        match self {
            Self::Track => {
                let staff = score.tracks.iter().find(|staff| usize::from(staff.number) == number);
                staff.map(|staff| &*staff.name).filter(|name| !name.is_empty()).unwrap_or("track")
            }
            Self::Channel => "channel",
            Self::Set => &ensemble.sets[number - 1].name,
        }
    }
}

pub(super) fn within_limit(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("the performance needs more {what} than the limit of {limit}"));
    }
    Ok(())
}

//! From a score's notes to buses of strikes on an ensemble's voices.

use std::collections::{BTreeMap, BTreeSet};

use eigentone_model::{Ensemble, Note};
use eigentone_music::{BodyNote, Bus, Onset, Origin, Performance, Route, Score};
use eigentone_synth::TouchEvent;

use super::phrasing::{Phrase, VariedNote};
use super::voice_pool::{Variation, VoicePool};
use super::{PlaySettings, SolvedEnsemble};
use crate::{Message, Setting, Warnings, message};

/// The limits on voices, modes and touches keep a performance under about 2 GB.
const MAX_VOICES: usize = 16_384;
pub(super) const MAX_MODES: usize = 2_000_000;
/// The most touches in one performance.
pub const MAX_STRIKES: usize = 10_000_000;
const MAX_STEMS: usize = 256;

/// What each stem holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stems {
    /// One track of the score.
    Track,
    /// One MIDI channel of the score.
    Channel,
    /// One set of the ensemble.
    Set,
}

/// A score's notes, and the bodies that they ask for.
pub struct RoutedScore<'a> {
    score: &'a Score,
    onsets: Vec<&'a Onset>,
    /// For each track and channel, the index of the list of sets that its notes go to.
    groups: BTreeMap<Origin, usize>,
    routes: BTreeMap<(usize, Note), Vec<Route>>,
    /// The score's own warnings, and one for each reason that notes are left out.
    pub warnings: Warnings,
}

/// What the notes of one bus have in common. Bent notes are apart, since they need a short hop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BusKey {
    stem: usize,
    fader: usize,
    /// The track, if the ensemble gives it a level or a pan.
    mixed_track: Option<u16>,
    is_bent: bool,
}

/// A score on solved bodies.
pub struct Arrangement {
    /// The voices and their events, grouped by fader and by stem.
    pub buses: Vec<Bus>,
    /// For each voice, through the buses in turn, a note that it plays.
    pub sources: Vec<BodyNote>,
    /// The name of each stem, with its number first. There are none unless stems were asked for.
    pub stems: Vec<String>,
    /// The routes that sound, by pitch, each with its final ratio.
    pub routes: Vec<Route>,
    /// How many of the score's notes sound.
    pub played: usize,
    /// The pitches of the notes that do not sound.
    pub silent: BTreeSet<Note>,
}

impl<'a> RoutedScore<'a> {
    /// Routes a score's notes to an ensemble's bodies. Notes from `end_s` on are left out.
    pub fn new(
        score: &'a Score,
        ensemble: &Ensemble,
        settings: &PlaySettings,
        end_s: Option<f64>,
    ) -> Self {
        let mut onsets: Vec<_> = score.onsets.iter().collect();
        let mut warnings = Warnings::from_iter(score.warnings.clone());
        let mut lists = Vec::new();
        let mut groups = BTreeMap::new();
        for origin in onsets.iter().map(|onset| onset.origin()) {
            groups.entry(origin).or_insert_with(|| {
                let sets = origin.sets(ensemble);
                lists.iter().position(|list| *list == sets).unwrap_or_else(|| {
                    lists.push(sets);
                    lists.len() - 1
                })
            });
        }
        let mut leave_out = |why: Message, is_left_out: &dyn Fn(&Onset) -> bool| {
            let before = onsets.len();
            onsets.retain(|onset| !is_left_out(onset));
            warnings.extend(
                (onsets.len() < before)
                    .then(|| message![why, format!(": {}", before - onsets.len())]),
            );
        };
        leave_out(
            message!["notes left out on drum channels, which ", Setting::Drums, " plays"],
            &|onset| onset.is_unwanted_drum(ensemble),
        );
        leave_out("notes that start after the file ends".into(), &|onset| {
            end_s.is_some_and(|end_s| onset.time_s >= end_s)
        });
        leave_out("notes on tracks that the mix mutes".into(), &|onset| {
            ensemble.silences(onset.track)
        });
        leave_out("notes that are muted".into(), &|onset| {
            ensemble.rules.muted.contains(&onset.note)
        });
        leave_out("notes whose track and channel no set takes".into(), &|onset| {
            lists[groups[&onset.origin()]].is_empty()
        });
        let mut routes = BTreeMap::new();
        for onset in &onsets {
            let routed = || settings.routes(ensemble, onset.origin(), onset.note);
            routes.entry((groups[&onset.origin()], onset.note)).or_insert_with(routed);
        }
        Self { score, onsets, groups, routes, warnings }
    }

    /// Every route that some note of the score takes.
    pub fn routes(&self) -> impl Iterator<Item = Route> {
        self.routes.values().flatten().copied()
    }

    /// The body that each note asks for, with the time of the note, in order of time.
    pub fn sources(&self) -> impl Iterator<Item = (f64, BodyNote)> {
        self.onsets.iter().flat_map(move |&onset| {
            self.routes_of(onset).iter().map(move |route| (onset.time_s, route.source))
        })
    }

    /// How many of the score's notes are to be played.
    pub fn count(&self) -> usize {
        self.onsets.len()
    }

    /// Checks the numbers of voices and strikes against their limits, before anything is solved.
    pub fn check(&self) -> Result<(), OverLimit> {
        let voices: BTreeSet<_> = self.routes().map(|route| (route.source, route.note)).collect();
        within_limit(voices.len(), MAX_VOICES, "voices")?;
        let events = self.onsets.iter().map(|onset| self.routes_of(onset).len());
        within_limit(events.sum(), MAX_STRIKES, "strikes")
    }

    fn routes_of(&self, onset: &Onset) -> &[Route] {
        &self.routes[&(self.groups[&onset.origin()], onset.note)]
    }

    /// Puts the notes on voices. Within each stem, channels whose controllers move alike share a bus, and
    /// so their voices.
    pub fn arrange(
        &self,
        solved_ensemble @ SolvedEnsemble { ensemble, .. }: SolvedEnsemble<'_>,
        stems: Option<Stems>,
        rate_hz: f64,
    ) -> Result<Arrangement, OverLimit> {
        let faders: Vec<_> = self.score.parts.iter().map(|part| &part.fader).collect();
        let first_equal = |fader| faders.iter().position(|other| other == fader).unwrap_or(0);
        let fader_of_part: Vec<_> = faders.iter().map(first_equal).collect();
        let pans: Vec<_> = faders.iter().map(|fader| fader.pans()).collect();
        let mut pools = BTreeMap::<BusKey, (VoicePool, Vec<Vec<_>>)>::new();
        let mut sounded = BTreeMap::new();
        let mut counts = BTreeMap::<_, u64>::new();
        let mut silent = BTreeSet::new();
        let mut played = 0;
        let mut voices = 0;
        let mut modes = 0;
        for &onset in &self.onsets {
            let fader = fader_of_part[onset.part];
            let bend_group = self.score.bend_group(onset);
            let mut is_audible = false;
            let mixed_track =
                Some(onset.track).filter(|&track| ensemble.mix_of(track).gains() != [1.0; 2]);
            for &route @ Route { note, source, .. } in self.routes_of(onset) {
                let stem = stems.map_or(0, |by| by.number(onset, source));
                let (pool, notes) = pools
                    .entry(BusKey { stem, fader, mixed_track, is_bent: bend_group.is_some() })
                    .or_default();
                pool.is_panned = pans[fader];
                let before = pool.voices.len();
                let Some(slot) = pool.slot_in_group(solved_ensemble, route, bend_group, rate_hz)
                else {
                    continue;
                };
                for voice in &pool.voices[before..] {
                    voices += 1;
                    modes += voice.partials.len();
                    within_limit(voices, MAX_VOICES, "voices")?;
                    within_limit(modes, MAX_MODES, "modes")?;
                }
                let shifted = Route { ratio: pool.slots[slot].ratio, ..route };
                sounded.insert((note, source), shifted);
                let count = counts.entry((note, source)).or_default();
                let variation = Variation::of_repeat(ensemble, source.set, note, *count);
                *count += 1;
                notes.resize(pool.slots.len(), Vec::new());
                notes[slot].push(VariedNote { onset, variation });
                is_audible = true;
            }
            played += usize::from(is_audible);
            silent.extend((!is_audible).then_some(onset.note));
        }
        pools.retain(|_, (pool, _)| !pool.slots.is_empty());

        let mut numbers: Vec<_> = pools.keys().map(|key| key.stem).collect();
        numbers.dedup();
        within_limit(numbers.len(), MAX_STEMS, "stems")?;
        let sources = pools.values().flat_map(|(pool, _)| pool.sources()).collect();
        let mut bend_count = 0;
        let bus = |(key, (pool, notes)): (BusKey, (VoicePool, Vec<Vec<_>>))| {
            let events = events(self.score, &pool, notes, key.is_bent, &mut bend_count, rate_hz)?;
            let mut fader = faders[key.fader].clone();
            fader.trim =
                ensemble.mix_of(key.mixed_track.unwrap_or(0)).gains().map(|gain| gain as f32);
            Ok(Bus {
                performance: Performance { voices: pool.voices, events, rate_hz, signal: None },
                fader,
                stem: numbers.partition_point(|&number| number < key.stem),
            })
        };
        let name = |&number: &usize| {
            Some(format!("{number:02} {}", stems?.name(number, self.score, ensemble)))
        };
        Ok(Arrangement {
            buses: pools.into_iter().map(bus).collect::<Result<_, OverLimit>>()?,
            sources,
            stems: numbers.iter().filter_map(name).collect(),
            routes: sounded.into_values().collect(),
            played,
            silent,
        })
    }
}

impl Stems {
    /// The number of a note's stem, from 1.
    fn number(self, onset: &Onset, source: BodyNote) -> usize {
        match self {
            Self::Track => onset.track.into(),
            Self::Channel => onset.channel.into(),
            Self::Set => source.set + 1,
        }
    }

    fn name<'a>(self, number: usize, score: &'a Score, ensemble: &'a Ensemble) -> &'a str {
        match self {
            Self::Track => {
                let track = score.tracks.iter().find(|track| usize::from(track.number) == number);
                track.map(|track| &*track.name).filter(|name| !name.is_empty()).unwrap_or("track")
            }
            Self::Channel => "channel",
            Self::Set => &ensemble.sets[number - 1].name,
        }
    }
}

/// A performance that needs more of something than a limit allows.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the performance needs more {what} than the limit of {limit}")]
pub struct OverLimit {
    what: &'static str,
    limit: usize,
}

pub(super) fn within_limit(
    count: usize,
    limit: usize,
    what: &'static str,
) -> Result<(), OverLimit> {
    if count > limit { Err(OverLimit { what, limit }) } else { Ok(()) }
}

/// The touches of one bus, in order of time. `bend_count` sums the steps of pitch bend over all buses.
fn events(
    score: &Score,
    pool: &VoicePool,
    notes: Vec<Vec<VariedNote<'_>>>,
    is_bent: bool,
    bend_count: &mut usize,
    rate_hz: f64,
) -> Result<Vec<TouchEvent>, OverLimit> {
    let mut events = Vec::new();
    for (slot, notes) in pool.slots.iter().zip(notes) {
        let event = |(time_s, touch): (f64, _)| TouchEvent {
            frame: (time_s * rate_hz).round() as u64,
            voice: slot.voice,
            place: slot.place,
            touch,
        };
        let phrase = Phrase { score, slot, notes: &notes };
        if is_bent {
            let before = events.len();
            let bends = phrase.bends(&pool.voices[slot.voice]);
            events.extend(bends.take(MAX_STRIKES + 1 - *bend_count).map(event));
            *bend_count += events.len() - before;
            within_limit(*bend_count, MAX_STRIKES, "steps of pitch bend")?;
        }
        events.extend(phrase.touches().into_iter().map(event));
    }
    events.sort_by_key(|event| event.frame);
    Ok(events)
}

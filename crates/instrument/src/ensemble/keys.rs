//! Playing an ensemble note by note, beside any score.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_model::{Ensemble, Note};
use eigentone_music::{
    Action, BodyNote, Bus, Controls, Event, EventKind, EventSender, Origin, Performance, Press,
    Route,
};
use eigentone_synth::Touch;

use super::arranging::{MAX_MODES, within_limit};
use super::voice_pool::{VoicePool, VoiceSlot, variation};
use super::{PlaySettings, SolvedEnsemble, SolvedNotes};
use crate::exciter::{DAMPING_S, SWEEP_S, held_for};

/// A set, and a seat at its desk.
type Place = (usize, usize);

/// A desk for each set, with a seat for every pitch that it may be asked for.
pub(super) struct KeyMap {
    ensemble: Arc<Ensemble>,
    pools: Vec<VoicePool>,
    /// The slots that play a pitch, by the sets that its note goes to.
    routed: BTreeMap<(Vec<usize>, Note), Vec<Place>>,
    own: BTreeMap<BodyNote, Place>,
}

/// Turns a receiver's actions into cues for a band whose first buses are its sets'.
pub struct Keys {
    key_map: KeyMap,
    sender: EventSender,
    /// The notes whose keys are down, and those whose dampers are off.
    down: Holds,
    undamped: Holds,
    /// By set and voice, the last note that was pressed on it, whose pitch and gains it follows.
    leaders: BTreeMap<(usize, usize), Leader>,
    /// The slots that have been touched.
    touched: BTreeSet<Place>,
    touches: u64,
}

/// A note as it now stands, and its seat.
struct Leader {
    press: Press,
    place: Place,
}

/// The places that some notes hold. Each is let go with the last note that holds it.
#[derive(Default)]
struct Holds {
    places: BTreeMap<usize, Vec<Place>>,
    counts: BTreeMap<Place, usize>,
}

impl Holds {
    fn take(&mut self, number: usize, places: &[Place]) {
        places.iter().for_each(|&place| *self.counts.entry(place).or_default() += 1);
        self.places.insert(number, places.to_vec());
    }

    /// Returns the places that are now free.
    fn let_go(&mut self, number: usize) -> Vec<Place> {
        let mut places = self.places.remove(&number).unwrap_or_default();
        places.retain(|&place| {
            *self.counts.entry(place).and_modify(|count| *count -= 1).or_default() == 0
        });
        places
    }
}

impl KeyMap {
    /// Makes a slot for every key of each MIDI channel, and of some other `origins`.
    pub(super) fn new(
        ensemble: &Arc<Ensemble>,
        solved: &SolvedNotes,
        settings: &PlaySettings,
        origins: impl Iterator<Item = Origin>,
        rate_hz: f64,
    ) -> Result<Self, String> {
        let mut pools: Vec<_> = ensemble.sets.iter().map(|_| VoicePool::default()).collect();
        let channels = (0..=16)
            .map(|channel| Origin { track: None, channel: (channel > 0).then_some(channel) });
        let lists: BTreeMap<_, _> =
            channels.chain(origins).map(|origin| (origin.sets(ensemble), origin)).collect();
        let slot = |pools: &mut [VoicePool], route: Route| {
            let set = route.source.set;
            Some((
                set,
                pools[set].slot(SolvedEnsemble { ensemble, solved, settings }, route, rate_hz)?,
            ))
        };
        let direct = BodyNote::all_of(ensemble)
            .filter_map(|source| Some((source, slot(&mut pools, Route::direct(source))?)))
            .collect();
        let mut routed = BTreeMap::new();
        for (sets, origin) in lists {
            for note in Note::all() {
                let routes = settings.routes(ensemble, origin, note).into_iter();
                let places = routes.filter_map(|route| slot(&mut pools, route));
                routed.insert((sets.clone(), note), places.collect());
                within_limit(pools.iter().map(|pool| pool.modes).sum(), MAX_MODES, "modes")?;
            }
        }
        Ok(Self { ensemble: ensemble.clone(), pools, routed, own: direct })
    }

    fn places(&self, origin: Origin, note: Note) -> Vec<Place> {
        self.routed.get(&(origin.sets(&self.ensemble), note)).cloned().unwrap_or_default()
    }

    /// Gives up its voices, with a note that each plays.
    pub(super) fn take_buses(&mut self, rate_hz: f64) -> (Vec<Bus>, Vec<BodyNote>) {
        let sources = self.pools.iter().flat_map(VoicePool::sources).collect();
        let bus = |pool: &mut VoicePool| {
            Performance { voices: std::mem::take(&mut pool.voices), events: Vec::new(), rate_hz }
                .into()
        };
        (self.pools.iter_mut().map(bus).collect(), sources)
    }
}

impl Keys {
    pub(super) fn new(key_map: KeyMap, sender: EventSender) -> Self {
        let (down, undamped, leaders, touched) = Default::default();
        Self { key_map, sender, down, undamped, leaders, touched, touches: 0 }
    }

    /// Follows one action. Those for notes that were pressed before it was made do nothing.
    pub fn follow(&mut self, action: Action) {
        match action {
            Action::Press(press) => self.start(press),
            Action::Release(number) => {
                self.down.let_go(number).into_iter().for_each(|place| self.lift(place))
            }
            Action::Damp(number) => {
                self.undamped.let_go(number).into_iter().for_each(|place| self.damp(place))
            }
            Action::Silence(number) => {
                let led = self.leaders.extract_if(.., |_, leader| leader.press.number == number);
                led.for_each(|((set, voice), _)| {
                    self.sender.send(Event {
                        bus: set,
                        voice,
                        kind: EventKind::Touch(0, Touch::Fade),
                    })
                });
            }
            Action::Retune(number, tuning) => {
                self.bend(|press| (press.number == number).then_some(Press { tuning, ..press }))
            }
            Action::Bend { part, semitones } => self.bend(|press| {
                (press.part == part).then_some(Press { bend_semitones: semitones, ..press })
            }),
            Action::Mix { part, controls } => {
                let led = self.leaders.iter().filter(|(_, leader)| leader.press.part == part);
                led.for_each(|(&(set, voice), _)| {
                    self.sender.send(Event {
                        bus: set,
                        voice,
                        kind: EventKind::Gains(controls.gains()),
                    })
                });
            }
        }
    }

    /// Plays a pitch and leaves it ringing. A continuous tool is held for a time.
    pub fn audition(&mut self, origin: Origin, note: Note, velocity: u8, hold_s: f64) {
        for place in self.key_map.places(origin, note) {
            self.lead(place, None);
            self.press(place, velocity, hold_s, 1.0);
        }
    }

    /// Plays one body at its own note, whatever the rules say, and leaves it ringing.
    pub fn audition_body(&mut self, source: BodyNote, velocity: u8, hold_s: f64) {
        if let Some(&place) = self.key_map.own.get(&source) {
            self.lead(place, None);
            self.press(place, velocity, hold_s, 1.0);
        }
    }

    fn start(&mut self, press: Press) {
        let places = self.key_map.places(press.origin(), press.note);
        for &place in &places {
            let bend_ratio = self.lead(place, Some(press));
            self.press(place, press.velocity, f64::INFINITY, bend_ratio);
        }
        self.down.take(press.number, &places);
        self.undamped.take(press.number, &places);
    }

    /// Gives a seat's voice the pitch and the gains of a note, or else plain ones. Returns its bend.
    fn lead(&mut self, place @ (set, slot): Place, press: Option<Press>) -> f64 {
        let VoiceSlot { voice, hz, .. } = self.key_map.pools[set].slots[slot];
        match press {
            Some(press) => self.leaders.insert((set, voice), Leader { press, place }),
            None => self.leaders.remove(&(set, voice)),
        };
        let bend_ratio = press.map_or(1.0, |press| press.tuning.ratio(hz, press.bend_semitones));
        let controls = press.map_or_else(Controls::default, |press| press.controls);
        self.sender.send(Event { bus: set, voice, kind: EventKind::Gains(controls.gains()) });
        self.sender.send(Event {
            bus: set,
            voice,
            kind: EventKind::Touch(0, Touch::Bend(bend_ratio)),
        });
        bend_ratio
    }

    /// Bends the voices of the notes that `changed` gives anew.
    fn bend(&mut self, changed: impl Fn(Press) -> Option<Press>) {
        for Leader { press, place: (set, slot) } in self.leaders.values_mut() {
            let Some(bent) = changed(*press) else { continue };
            *press = bent;
            let slot = &self.key_map.pools[*set].slots[*slot];
            let ratio = bent.tuning.ratio(slot.hz, bent.bend_semitones);
            self.sender.send(Event {
                bus: *set,
                voice: slot.voice,
                kind: EventKind::Touch(0, Touch::Bend(ratio)),
            });
        }
    }

    fn press(&mut self, place @ (set, slot): Place, velocity: u8, hold_s: f64, bend_ratio: f64) {
        self.lift(place);
        self.touches += 1;
        let is_repeat = !self.touched.insert(place);
        let variation = if is_repeat {
            variation(&self.key_map.ensemble, [self.touches, 0, 0])
        } else {
            [0.0; 2]
        };
        let slot = &self.key_map.pools[set].slots[slot];
        let touch = held_for(slot.touch(velocity, hold_s.min(SWEEP_S), variation), hold_s);
        self.sender.send(Event {
            bus: set,
            voice: slot.voice,
            kind: EventKind::Touch(slot.place, slot.bent_touch(touch, bend_ratio)),
        });
    }

    fn lift(&mut self, (set, slot): Place) {
        let slot = &self.key_map.pools[set].slots[slot];
        self.sender.send(Event { bus: set, voice: slot.voice, kind: EventKind::Lift(slot.place) });
    }

    fn damp(&mut self, (set, slot): Place) {
        let slot = &self.key_map.pools[set].slots[slot];
        if let Some(damper) = slot.damper(DAMPING_S) {
            self.sender.send(Event {
                bus: set,
                voice: slot.voice,
                kind: EventKind::Touch(slot.place, damper),
            });
        }
    }
}

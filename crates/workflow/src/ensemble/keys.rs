//! Playing an ensemble note by note, beside any score.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_model::{Ensemble, Note};
use eigentone_music::{Baton, Bus, Controls, Cue, Gesture, Origin, Performance, Route, Source};

use super::arranging::{MOST_MODES, within_limit};
use super::seating::{Desk, whims};
use super::{Direction, Roster};
use crate::hand::{DAMPING_S, SWEEP_S, held_for};

/// A set, and a seat at its desk.
type Place = (usize, usize);

/// A desk for each set, with a seat for every pitch that it may be asked for.
pub(super) struct Manuals {
    ensemble: Arc<Ensemble>,
    desks: Vec<Desk>,
    /// By the sets that a note goes to, and its pitch.
    routed: BTreeMap<(Vec<usize>, Note), Vec<Place>>,
    own: BTreeMap<Source, Place>,
}

/// Turns gestures into cues for a band whose first buses are its sets'.
pub struct Keys {
    manuals: Manuals,
    baton: Baton,
    players: BTreeMap<Origin, Player>,
    /// Those that have been touched, and how many touches there have been.
    touched: BTreeSet<Place>,
    touches: u64,
}

/// The hands and the foot on one channel.
#[derive(Default)]
struct Player {
    controls: Controls,
    down: BTreeMap<Note, Vec<Place>>,
    /// While the pedal is down, the seats whose dampers it holds off.
    sustained: Option<BTreeSet<Place>>,
}

impl Manuals {
    /// For notes from each channel, and from some other `origins`.
    pub(super) fn new(
        (ensemble, roster, direction): (&Arc<Ensemble>, &Roster, &Direction),
        origins: impl Iterator<Item = Origin>,
        rate_hz: f64,
    ) -> Result<Self, String> {
        let mut desks: Vec<_> = ensemble.sets.iter().map(|_| Desk::default()).collect();
        let channels = (0..=16)
            .map(|channel| Origin { track: None, channel: (channel > 0).then_some(channel) });
        let lists: BTreeMap<_, _> =
            channels.chain(origins).map(|origin| (origin.sets(ensemble), origin)).collect();
        let seat = |desks: &mut [Desk], route: Route| {
            let set = route.source.set;
            Some((set, desks[set].seat((ensemble, roster, direction), route, rate_hz)?))
        };
        let own = Source::all_of(ensemble)
            .filter_map(|source| Some((source, seat(&mut desks, Route::own(source))?)))
            .collect();
        let mut routed = BTreeMap::new();
        for (sets, origin) in lists {
            for note in Note::all() {
                let routes = direction.routes(ensemble, origin, note).into_iter();
                let places = routes.filter_map(|route| seat(&mut desks, route));
                routed.insert((sets.clone(), note), places.collect());
                within_limit(desks.iter().map(|desk| desk.modes).sum(), MOST_MODES, "modes")?;
            }
        }
        Ok(Self { ensemble: ensemble.clone(), desks, routed, own })
    }

    /// Gives up its voices, with a note that each plays.
    pub(super) fn take_buses(&mut self, rate_hz: f64) -> (Vec<Bus>, Vec<Source>) {
        let sources = self.desks.iter().flat_map(Desk::sources).collect();
        let bus = |desk: &mut Desk| {
            Performance { voices: std::mem::take(&mut desk.voices), strikes: Vec::new(), rate_hz }
                .into()
        };
        (self.desks.iter_mut().map(bus).collect(), sources)
    }
}

impl Keys {
    pub(super) fn new(manuals: Manuals, baton: Baton) -> Self {
        Self { manuals, baton, players: BTreeMap::new(), touched: BTreeSet::new(), touches: 0 }
    }

    /// Follows one gesture. Volume, expression and pan move the sets that its origin goes to.
    pub fn take(&mut self, origin: Origin, gesture: Gesture) {
        let (sets, mut player) =
            (origin.sets(&self.manuals.ensemble), self.players.remove(&origin).unwrap_or_default());
        let controls = player.controls.after(gesture);
        if std::mem::replace(&mut player.controls, controls) != controls {
            sets.iter().for_each(|&set| self.baton.cue(set, Cue::Gains(controls.gains())));
        }
        let mut released = Vec::new();
        match gesture {
            Gesture::Press(note, velocity) => {
                let places = self.manuals.routed.get(&(sets, note)).cloned().unwrap_or_default();
                for &place in &places {
                    player.sustained.iter_mut().for_each(|sustained| _ = sustained.remove(&place));
                    self.press(place, velocity, f64::INFINITY);
                }
                player.down.insert(note, places);
            }
            Gesture::Release(note) => released.extend(player.down.remove(&note)),
            Gesture::ReleaseAll => released.extend(std::mem::take(&mut player.down).into_values()),
            Gesture::Pedal(true) => _ = player.sustained.get_or_insert_default(),
            Gesture::Pedal(false) | Gesture::Reset => {
                player.sustained.take().into_iter().flatten().for_each(|place| self.damp(place));
            }
            Gesture::Volume(_) | Gesture::Expression(_) | Gesture::Pan(_) => {}
        }
        for place in released.into_iter().flatten() {
            self.lift(place);
            match &mut player.sustained {
                Some(sustained) => _ = sustained.insert(place),
                None => self.damp(place),
            }
        }
        self.players.insert(origin, player);
    }

    /// Plays a pitch and leaves it ringing. A continuous tool is held for a time.
    pub fn audition(&mut self, (origin, note): (Origin, Note), velocity: u8, hold_s: f64) {
        let places = self.manuals.routed.get(&(origin.sets(&self.manuals.ensemble), note)).cloned();
        places.into_iter().flatten().for_each(|place| self.press(place, velocity, hold_s));
    }

    /// The same for one body at its own note, whatever the rules say.
    pub fn audition_body(&mut self, source: Source, velocity: u8, hold_s: f64) {
        if let Some(&place) = self.manuals.own.get(&source) {
            self.press(place, velocity, hold_s);
        }
    }

    fn press(&mut self, place @ (set, seat): Place, velocity: u8, hold_s: f64) {
        self.lift(place);
        self.touches += 1;
        let is_repeat = !self.touched.insert(place);
        let whims =
            if is_repeat { whims(&self.manuals.ensemble, [self.touches, 0, 0]) } else { [0.0; 2] };
        let seat = &self.manuals.desks[set].seats[seat];
        let touch = held_for(seat.touch(velocity, hold_s.min(SWEEP_S), whims), hold_s);
        self.baton.cue(set, Cue::Touch(seat.voice, seat.place, touch));
    }

    fn lift(&mut self, (set, seat): Place) {
        let seat = &self.manuals.desks[set].seats[seat];
        self.baton.cue(set, Cue::Lift(seat.voice, seat.place));
    }

    fn damp(&mut self, (set, seat): Place) {
        let seat = &self.manuals.desks[set].seats[seat];
        if let Some(damper) = seat.damper(DAMPING_S) {
            self.baton.cue(set, Cue::Touch(seat.voice, seat.place, damper));
        }
    }
}

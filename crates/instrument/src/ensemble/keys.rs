//! Playing an ensemble note by note, beside any score.
//!
//! A plug-in gets its MIDI on the audio thread, so every table here is made beforehand, and following
//! a message allocates nothing.

use eigentone_model::Note;
use eigentone_music::{
    Action, BodyNote, Controls, Event, EventKind, EventSender, Expression, Origin, Press,
};
use eigentone_synth::Touch;

use super::key_map::{KeyMap, Place};
use super::voice_pool::{Variation, VoiceSlot};
use crate::aftertouch::Aftertouch;
use crate::exciter::{DAMPING_S, SWEEP_S, held_for};

/// Past this many notes that are down or undamped at once, the oldest is let go.
const MAX_HELD: usize = 8192;

/// Turns a receiver's actions into events for a band, whose first buses are the ensemble's sets.
pub struct Keys {
    key_map: KeyMap,
    sender: EventSender,
    /// The notes whose keys are down.
    down: Holds,
    /// The notes whose dampers are off.
    undamped: Holds,
    /// By set and voice, the last note that was pressed on it, whose pitch and gains the voice follows.
    leaders: Vec<Vec<Option<Leader>>>,
    /// By set and slot, whether the slot has been touched.
    is_touched: Vec<Vec<bool>>,
    /// By set and slot, the place that controller 74 last gave.
    places: Vec<Vec<f64>>,
    touches: u64,
    /// The frame of the next block at which the present action lands.
    offset: usize,
}

/// The note that a voice follows, with its present bend, and its slot.
#[derive(Clone, Copy)]
struct Leader {
    press: Press,
    slot: usize,
    aftertouch: Aftertouch,
    /// Whether the key has had any pressure.
    is_pressed: bool,
}

/// The slots that some notes hold. Each is let go with the last note that holds it.
struct Holds {
    /// The notes, the oldest first.
    notes: Vec<HeldNote>,
    /// By set and slot, how many notes hold the slot.
    counts: Vec<Vec<usize>>,
}

struct HeldNote {
    /// The number that the receiver gave the note.
    number: usize,
    /// The note's key in the key map.
    key: usize,
}

impl Holds {
    fn new(key_map: &KeyMap) -> Self {
        Self { notes: Vec::with_capacity(MAX_HELD), counts: key_map.for_each_slot(0) }
    }

    /// The oldest note, if there is no room for another.
    fn overflow(&self) -> Option<usize> {
        (self.notes.len() == MAX_HELD).then(|| self.notes[0].number)
    }

    /// Forgets a note, and gives its key.
    fn remove(&mut self, number: usize) -> Option<usize> {
        let index = self.notes.iter().rposition(|held| held.number == number)?;
        Some(self.notes.remove(index).key)
    }

    /// Takes one note off a slot, and says whether that frees the slot.
    fn let_go(&mut self, Place { set, slot }: Place) -> bool {
        self.counts[set][slot] -= 1;
        self.counts[set][slot] == 0
    }
}

impl Keys {
    pub(super) fn new(key_map: KeyMap, sender: EventSender) -> Self {
        Self {
            down: Holds::new(&key_map),
            undamped: Holds::new(&key_map),
            // A set has no more voices than slots.
            leaders: key_map.for_each_slot(None),
            is_touched: key_map.for_each_slot(false),
            places: key_map.for_each_slot(0.0),
            touches: 0,
            offset: 0,
            key_map,
            sender,
        }
    }

    /// Follows one action at once. Actions for notes that were pressed before these keys were made do nothing.
    pub fn follow(&mut self, action: Action) {
        self.follow_at(0, action);
    }

    /// Follows one action at once, and routes a key as if it came from `origin`.
    pub fn follow_from(&mut self, origin: Origin, action: Action) {
        if let Action::Press(press) = action {
            self.start(origin, press)
        } else {
            self.follow(action)
        }
    }

    /// Whether any set takes the notes of an origin.
    pub fn takes(&self, origin: Origin) -> bool {
        !origin.sets(&self.key_map.ensemble).is_empty()
    }

    /// Follows one action, `offset` frames into the next block of sound.
    pub fn follow_at(&mut self, offset: usize, action: Action) {
        self.offset = offset;
        match action {
            Action::Press(press) => self.start(press.origin(), press),
            Action::Pressure(number, pressure) => self.set_pressure(number, pressure),
            Action::Release(number) => self.release(number),
            Action::Damp(number) => self.damp(number),
            Action::Silence(number) => self.for_each_leader(|keys, bus, voice, leader| {
                if leader.press.number == number {
                    keys.leaders[bus][voice] = None;
                    keys.send(bus, voice, EventKind::Touch(0, Touch::Fade));
                }
            }),
            Action::Retune(number, tuning) => {
                self.bend(|press| (press.number == number).then_some(Press { tuning, ..press }))
            }
            Action::Bend { part, semitones } => self.bend(|press| {
                (press.part == part).then_some(Press { bend_semitones: semitones, ..press })
            }),
            Action::Mix { part, controls } => self.for_each_leader(|keys, bus, voice, leader| {
                if leader.press.part == part {
                    keys.send(bus, voice, EventKind::Gains(controls.gains()));
                }
            }),
        }
        self.offset = 0;
    }

    /// Plays a pitch and leaves it ringing. A continuous tool is held for a time.
    pub fn audition(&mut self, origin: Origin, note: Note, velocity: u8, hold_s: f64) {
        if let Some(key) = self.key_map.key(origin, note) {
            self.for_each_place(key, |keys, place| keys.press(place, None, velocity, hold_s));
        }
    }

    /// Plays one body at its own note, whatever the rules say, and leaves it ringing.
    pub fn audition_body(&mut self, source: BodyNote, velocity: u8, hold_s: f64) {
        if let Some(place) = self.key_map.place_of(source) {
            self.press(place, None, velocity, hold_s);
        }
    }

    fn start(&mut self, origin: Origin, press: Press) {
        let Some(key) = self.key_map.key(origin, press.note) else { return };
        self.down.overflow().inspect(|&oldest| self.release(oldest));
        self.undamped.overflow().inspect(|&oldest| self.damp(oldest));
        self.down.notes.push(HeldNote { number: press.number, key });
        self.undamped.notes.push(HeldNote { number: press.number, key });
        self.for_each_place(key, |keys, place| {
            keys.press(place, Some(press), press.velocity, f64::INFINITY);
            keys.down.counts[place.set][place.slot] += 1;
            keys.undamped.counts[place.set][place.slot] += 1;
        });
    }

    fn release(&mut self, number: usize) {
        let Some(key) = self.down.remove(number) else { return };
        self.for_each_place(key, |keys, place| {
            if keys.down.let_go(place) {
                let slot = keys.key_map.slot(place);
                keys.send(place.set, slot.voice, EventKind::Lift(slot.place));
            }
        });
    }

    fn damp(&mut self, number: usize) {
        let Some(key) = self.undamped.remove(number) else { return };
        self.for_each_place(key, |keys, place| {
            let slot = keys.key_map.slot(place);
            if keys.undamped.let_go(place)
                && let Some(damper) = slot.damper(DAMPING_S)
            {
                keys.send(place.set, slot.voice, EventKind::Touch(slot.place, damper));
            }
        });
    }

    /// Gives a pressure to the voices that a note leads.
    fn set_pressure(&mut self, number: usize, pressure: u8) {
        self.for_each_leader(
            |keys, set, voice, leader @ Leader { press, slot, aftertouch, is_pressed }| {
                if press.number != number {
                    return;
                }
                let place = keys.key_map.slot(Place { set, slot }).place;
                keys.leaders[set][voice] = Some(Leader { is_pressed: true, ..leader });
                let landing = aftertouch.landing(f64::INFINITY).filter(|_| !is_pressed);
                for touch in landing.into_iter().chain([aftertouch.at(pressure)]) {
                    keys.send(set, voice, EventKind::Touch(place, touch));
                }
            },
        );
    }

    /// Bends the voice of each leading note for which `changed` gives a new press.
    fn bend(&mut self, changed: impl Fn(Press) -> Option<Press>) {
        self.for_each_leader(|keys, set, voice, leader @ Leader { press, slot, .. }| {
            let Some(press) = changed(press) else { return };
            keys.leaders[set][voice] = Some(Leader { press, ..leader });
            let ratio =
                press.tuning.ratio(keys.key_map.slot(Place { set, slot }).hz, press.bend_semitones);
            keys.send(set, voice, EventKind::Touch(0, Touch::Bend(ratio)));
        });
    }

    /// Touches a slot, with the pitch and the gains of a MIDI note, or else with plain ones.
    fn press(
        &mut self,
        place @ Place { set, slot }: Place,
        press: Option<Press>,
        velocity: u8,
        hold_s: f64,
    ) {
        self.touches += 1;
        let is_repeat = std::mem::replace(&mut self.is_touched[set][slot], true);
        let variation = if is_repeat {
            Variation::random(&self.key_map.ensemble, [self.touches, 0, 0])
        } else {
            Variation::default()
        };
        let played @ &VoiceSlot { voice, place: point, hz, .. } = self.key_map.slot(place);
        let bend_ratio = press.map_or(1.0, |press| press.tuning.ratio(hz, press.bend_semitones));
        let touch = held_for(played.touch(velocity, hold_s.min(SWEEP_S), variation), hold_s);
        let expression = press.map_or_else(Expression::default, |press| press.expression);
        let touch = played.expressed(touch, expression, bend_ratio);
        let aftertouch = played.aftertouch(touch);
        let slide = played.slide(expression);
        let controls = press.map_or_else(Controls::default, |press| press.controls);
        self.leaders[set][voice] =
            press.map(|press| Leader { press, slot, aftertouch, is_pressed: false });
        if std::mem::replace(&mut self.places[set][slot], expression.place()) != expression.place()
        {
            self.send(set, voice, EventKind::Touch(0, slide));
        }
        self.send(set, voice, EventKind::Gains(controls.gains()));
        self.send(set, voice, EventKind::Touch(0, Touch::Bend(bend_ratio)));
        self.send(set, voice, EventKind::Lift(point));
        self.send(set, voice, EventKind::Touch(point, touch));
    }

    fn for_each_place(&mut self, key: usize, act: impl Fn(&mut Self, Place)) {
        for index in 0..self.key_map.places(key).len() {
            act(self, self.key_map.places(key)[index]);
        }
    }

    /// Calls `act` with each leader, after the indices of its set and its voice.
    fn for_each_leader(&mut self, act: impl Fn(&mut Self, usize, usize, Leader)) {
        for set in 0..self.leaders.len() {
            for voice in 0..self.leaders[set].len() {
                if let Some(leader) = self.leaders[set][voice] {
                    act(self, set, voice, leader);
                }
            }
        }
    }

    fn send(&mut self, bus: usize, voice: usize, kind: EventKind) {
        self.sender.send_at(self.offset, Event { bus, voice, kind });
    }
}

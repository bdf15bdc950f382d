//! Playing an ensemble note by note, beside any score.
//!
//! A plug-in gets its MIDI on the audio thread, so every table here is made beforehand, and following
//! a message allocates nothing.

use eigentone_model::Note;
use eigentone_music::{
    Action, BodyNote, Controls, Event, EventKind, EventSender, EventSink, Expression, Origin, Press,
};
use eigentone_synth::Touch;

use super::holds::{HeldNote, Holds};
use super::key_map::{KeyMap, Place};
use super::leader::{Leader, NoteExpression};
use super::voice_pool::{Variation, VoiceSlot};
use crate::exciter::{DAMPING_S, SWEEP_S, held_for};

/// What a player changes about the touch of every key.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KeyControls {
    /// The factor on the hardness of each new touch.
    pub hardness: f64,
    /// How far every touch moves towards the body's middle, at −1, or its edge, at 1.
    pub place: f64,
    /// The factor that the engines put on every frequency, which each new touch is fitted to.
    pub pitch: f64,
    /// Whether a key holds the engine's signal on its bodies, in place of their tools.
    pub holds_signal: bool,
}

impl Default for KeyControls {
    fn default() -> Self {
        Self { hardness: 1.0, place: 0.0, pitch: 1.0, holds_signal: false }
    }
}

/// Turns a receiver's actions into events for some buses, of which the first are the ensemble's sets.
pub struct Keys<Sink = EventSender> {
    key_map: KeyMap,
    sink: Sink,
    controls: KeyControls,
    /// The notes whose keys are down.
    down: Holds,
    /// The notes whose dampers are off.
    undamped: Holds,
    /// By set and voice, the last note that was pressed on it, whose pitch and gains the voice follows.
    leaders: Vec<Vec<Option<Leader>>>,
    /// By set and slot, how often the slot has been touched.
    touches: Vec<Vec<u64>>,
    /// By set and slot, how far the slot's place has been moved.
    places: Vec<Vec<f64>>,
    /// The frame of the next block at which the present action lands.
    offset: usize,
}

impl<Sink: EventSink> Keys<Sink> {
    pub(super) fn new(key_map: KeyMap, sink: Sink) -> Self {
        Self {
            down: Holds::new(&key_map),
            undamped: Holds::new(&key_map),
            // A set has no more voices than slots.
            leaders: key_map.for_each_slot(None),
            touches: key_map.for_each_slot(0),
            places: key_map.for_each_slot(0.0),
            offset: 0,
            key_map,
            sink,
            controls: KeyControls::default(),
        }
    }

    /// What the events go to.
    pub fn sink(&mut self) -> &mut Sink {
        &mut self.sink
    }

    /// Changes the touch of every key. Tools that are held move to the new place.
    pub fn set_controls(&mut self, controls: KeyControls) {
        if std::mem::replace(&mut self.controls, controls).place != controls.place {
            self.for_each_leader(|keys, set, _, leader| {
                keys.slide(Place { set, slot: leader.slot }, leader.place)
            });
        }
    }

    /// Forgets the notes so far. No key must be down.
    pub fn restart(&mut self) {
        self.leaders.iter_mut().for_each(|leaders| leaders.fill(None));
        self.forget_repeats();
    }

    /// Makes the next note of each key unvaried.
    pub fn forget_repeats(&mut self) {
        self.touches.iter_mut().for_each(|touches| touches.fill(0));
    }

    /// Changes the sounding notes of one key, which is numbered as [`Press::sent_key`] is.
    pub fn express(&mut self, sent_key: u16, expression: NoteExpression) {
        self.change_leaders(
            |press| press.sent_key == sent_key,
            |leader| leader.express(expression),
        );
    }

    /// Stops the sounding notes of one key at once.
    pub fn choke(&mut self, sent_key: u16) {
        self.silence(|press| press.sent_key == sent_key);
    }

    /// Holds the engine's signal for a time on one body at its own note.
    pub fn drive(&mut self, source: BodyNote, hold_s: f64) {
        let Some(place) = self.key_map.place_of(source) else { return };
        let slot = self.key_map.slot(place);
        let (voice, kind) =
            (slot.voice, EventKind::Touch(slot.place, slot.signal_touch(None, hold_s)));
        self.slide(place, self.leaders[place.set][voice].map_or(0.0, |leader| leader.place));
        self.send(place.set, voice, kind);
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
            Action::Silence(number) => self.silence(|press| press.number == number),
            Action::Retune(number, tuning) => self.change_leaders(
                |press| press.number == number,
                |leader| leader.press.tuning = tuning,
            ),
            Action::Bend { part, semitones } => self.change_leaders(
                |press| press.part == part,
                |leader| leader.press.bend_semitones = semitones,
            ),
            Action::Mix { part, controls } => self.change_leaders(
                |press| press.part == part,
                |leader| leader.press.controls = controls,
            ),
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
            |keys, set, voice, leader @ Leader { press, slot, aftertouch, is_pressed, .. }| {
                if press.number != number {
                    return;
                }
                let place = keys.key_map.slot(Place { set, slot }).place;
                keys.leaders[set][voice] = Some(leader.pressed());
                let landing = aftertouch.landing(f64::INFINITY).filter(|_| !is_pressed);
                for touch in landing.into_iter().chain([aftertouch.at(pressure)]) {
                    keys.send(set, voice, EventKind::Touch(place, touch));
                }
            },
        );
    }

    /// Fades the voice of each leading note that `is_chosen`.
    fn silence(&mut self, is_chosen: impl Fn(&Press) -> bool) {
        self.for_each_leader(|keys, set, voice, leader| {
            if is_chosen(&leader.press) {
                keys.leaders[set][voice] = None;
                keys.send(set, voice, EventKind::Touch(0, Touch::Fade));
            }
        });
    }

    /// Makes a change to each leading note that `is_chosen`, and has its voice follow.
    fn change_leaders(&mut self, is_chosen: impl Fn(&Press) -> bool, change: impl Fn(&mut Leader)) {
        self.for_each_leader(|keys, set, voice, before| {
            if !is_chosen(&before.press) {
                return;
            }
            let mut leader = before;
            change(&mut leader);
            keys.leaders[set][voice] = Some(leader);
            let place = Place { set, slot: leader.slot };
            let hz = keys.key_map.slot(place).hz;
            if leader.bend_ratio(hz) != before.bend_ratio(hz) {
                keys.send(set, voice, EventKind::Touch(0, Touch::Bend(leader.bend_ratio(hz))));
            }
            if leader.gains() != before.gains() {
                keys.send(set, voice, EventKind::Gains(leader.gains()));
            }
            keys.slide(place, leader.place);
        });
    }

    /// Moves a slot's place by the controls, and as much further as a note asks.
    fn slide(&mut self, place @ Place { set, slot }: Place, further: f64) {
        let by = self.controls.place + further;
        if std::mem::replace(&mut self.places[set][slot], by) != by {
            let slot = self.key_map.slot(place);
            self.send(set, slot.voice, EventKind::Touch(0, slot.slide(by)));
        }
    }

    /// Touches a slot, with the pitch and the gains of a MIDI note, or else with plain ones.
    fn press(
        &mut self,
        place @ Place { set, slot }: Place,
        press: Option<Press>,
        velocity: u8,
        hold_s: f64,
    ) {
        let repeats = self.touches[set][slot];
        self.touches[set][slot] += 1;
        let played @ &VoiceSlot { voice, place: point, hz, .. } = self.key_map.slot(place);
        let bend_ratio = press.map_or(1.0, |press| press.tuning.ratio(hz, press.bend_semitones));
        let note = press.map_or(played.source.note, |press| press.note);
        let variation = Variation::of_repeat(&self.key_map.ensemble, set, note, repeats);
        let touch = match self.controls.holds_signal {
            true => played.signal_touch(Some(velocity), hold_s),
            false => held_for(played.touch(velocity, hold_s.min(SWEEP_S), variation), hold_s),
        };
        let expression = press.map_or_else(Expression::default, |press| press.expression);
        let touch = played.expressed(
            touch.hardened(self.controls.hardness),
            expression,
            bend_ratio * self.controls.pitch,
        );
        let aftertouch = played.aftertouch(touch);
        let controls = press.map_or_else(Controls::default, |press| press.controls);
        self.leaders[set][voice] = press.map(|press| Leader::new(press, slot, aftertouch));
        self.slide(place, expression.place());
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
        self.sink.send_at(self.offset, Event { bus, voice, kind });
    }
}

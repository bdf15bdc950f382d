//! The notes of one channel: which keys are down, which notes may still ring, and which a pedal
//! holds.
//!
//! A live port has an entry for every key from the start, and never removes one, so that playing
//! does not allocate. A file's entries come and go, since it may have thousands of tracks.

use std::collections::{BTreeMap, VecDeque};

use super::action::{Action, LIVE_TRACK, Log, NoteTuning};

/// The notes that one pedal of a live port holds, which is every key of every channel. With more,
/// the oldest is damped.
const MAX_LIVE_HELD: usize = 2048;

/// One key, as one track plays it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TrackKey {
    pub(super) track: u16,
    pub(super) key: u8,
}

/// The last note of a key.
#[derive(Debug, Clone, Copy)]
pub(super) struct LastNote {
    pub(super) number: usize,
    /// The interval by which coarse tuning and key shifts had moved the key.
    pub(super) shift_semitones: i64,
    /// The tuning that tuning tables give the note.
    pub(super) table_tuning: NoteTuning,
    /// The bend of the note's MPE member channel, which stays as it was when the key came up.
    pub(super) member_semitones: f64,
}

#[derive(Default)]
pub(super) struct Keys {
    /// The numbers of the notes that each key has down, the oldest first.
    down: BTreeMap<TrackKey, VecDeque<usize>>,
    /// The last note of each key and track, which may still be ringing.
    pub(super) ringing: BTreeMap<(u8, u16), Option<LastNote>>,
}

/// The sustain and the sostenuto pedal, and the notes that each holds.
#[derive(Default)]
pub(super) struct Pedals {
    /// The instant at which the sustain pedal went down.
    sustain_since: Option<u64>,
    sustained: VecDeque<usize>,
    /// While the sostenuto pedal is down, the number of the first note that came after it.
    first_uncaught: Option<usize>,
    caught: VecDeque<usize>,
}

impl LastNote {
    pub(super) fn tuning(&self) -> NoteTuning {
        NoteTuning {
            semitones: self.table_tuning.semitones + self.member_semitones,
            ..self.table_tuning
        }
    }

    /// Makes a change, and logs it if it moves the pitch.
    pub(super) fn retune(&mut self, log: &mut Log, change: impl FnOnce(&mut Self)) {
        let before = self.tuning();
        change(self);
        log.counts.retunings += 1;
        if self.tuning() != before {
            (log.emit)(Action::Retune(self.number, self.tuning()));
        }
    }
}

impl Keys {
    pub(super) fn reserve_live(&mut self) {
        for key in 0..128 {
            self.down.insert(TrackKey { track: LIVE_TRACK, key }, VecDeque::with_capacity(1));
            self.ringing.insert((key, LIVE_TRACK), None);
        }
    }

    pub(super) fn press(&mut self, key: TrackKey, note: LastNote) {
        self.down.entry(key).or_default().push_back(note.number);
        self.ringing.insert((key.key, key.track), Some(note));
    }

    /// Lets up a key's oldest note, and returns its number.
    pub(super) fn release(&mut self, key: TrackKey) -> Option<usize> {
        let notes = self.down.get_mut(&key)?;
        let oldest = notes.pop_front();
        if notes.is_empty() && key.track != LIVE_TRACK {
            self.down.remove(&key);
        }
        oldest
    }

    /// Lets up the keys of one track, or else of all, and hands their notes' numbers to
    /// `on_release`.
    pub(super) fn release_all(&mut self, track: Option<u16>, mut on_release: impl FnMut(usize)) {
        let first = TrackKey { track: track.unwrap_or(0), key: 0 };
        let last = TrackKey { track: track.unwrap_or(u16::MAX), key: u8::MAX };
        let release = |key: &TrackKey, notes: &mut VecDeque<usize>| {
            notes.drain(..).for_each(&mut on_release);
            key.track != LIVE_TRACK
        };
        self.down.extract_if(first..=last, release).for_each(drop);
    }

    /// Stops every note, but for those of a key that is about to be pressed again.
    pub(super) fn silence(&mut self, spared: Option<TrackKey>, log: &mut Log) {
        let spared = spared.map(|key| (key.key, key.track));
        self.ringing.retain(|&(key, track), note| {
            if let Some(note) = note.take_if(|_| Some((key, track)) != spared) {
                (log.emit)(Action::Silence(note.number));
            }
            note.is_some() || track == LIVE_TRACK
        });
    }

    /// Gives a pressure to the notes that one key has down, or else all keys.
    pub(super) fn set_pressure(&self, only_key: Option<u8>, pressure: u8, log: &mut Log) {
        let keys = self.down.iter().filter(|(key, _)| only_key.is_none_or(|only| only == key.key));
        for &number in keys.flat_map(|(_, notes)| notes) {
            log.counts.retunings += 1;
            (log.emit)(Action::Pressure(number, pressure));
        }
    }

    /// Gives a member channel's pitch to the notes whose keys are down.
    pub(super) fn bend_held(&mut self, semitones: f64, log: &mut Log) {
        for (key, _) in self.down.iter().filter(|(_, notes)| !notes.is_empty()) {
            if let Some(Some(note)) = self.ringing.get_mut(&(key.key, key.track)) {
                note.retune(log, |note| note.member_semitones = semitones);
            }
        }
    }
}

impl Pedals {
    pub(super) fn reserve_live(&mut self) {
        self.sustained.reserve(MAX_LIVE_HELD);
        self.caught.reserve(MAX_LIVE_HELD);
    }

    /// A note's key comes up.
    pub(super) fn release(&mut self, number: usize, log: &mut Log) {
        (log.emit)(Action::Release(number));
        if self.first_uncaught.is_some_and(|first| number < first) {
            hold(&mut self.caught, number, log);
        // A sustain pedal that goes down just as a key comes up is meant for the next note.
        } else if self.sustain_since.is_some_and(|since| since < log.counts.instant) {
            hold(&mut self.sustained, number, log);
        } else {
            (log.emit)(Action::Damp(number));
        }
    }

    pub(super) fn set_sustain(&mut self, is_down: bool, log: &mut Log) {
        if is_down {
            self.sustain_since.get_or_insert(log.counts.instant);
        } else {
            self.sustain_since = None;
            self.sustained.drain(..).map(Action::Damp).for_each(&mut log.emit);
        }
    }

    pub(super) fn set_sostenuto(&mut self, is_down: bool, log: &mut Log) {
        if is_down {
            self.first_uncaught.get_or_insert(log.counts.notes);
            return;
        }
        self.first_uncaught = None;
        if self.sustain_since.is_some() {
            self.caught.drain(..).for_each(|number| hold(&mut self.sustained, number, log));
        } else {
            self.caught.drain(..).map(Action::Damp).for_each(&mut log.emit);
        }
    }
}

fn hold(held: &mut VecDeque<usize>, number: usize, log: &mut Log) {
    if log.is_live && held.len() == MAX_LIVE_HELD {
        held.drain(..1).map(Action::Damp).for_each(&mut log.emit);
    }
    held.push_back(number);
}

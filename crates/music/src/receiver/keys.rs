//! The notes of one channel: which keys are down, which notes may still ring, and which a pedal holds.

use std::collections::{BTreeMap, VecDeque};

use super::action::{Action, Log, NoteTuning};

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
    pub(super) ringing: BTreeMap<(u8, u16), LastNote>,
}

/// The sustain and the sostenuto pedal, and the notes that each holds.
#[derive(Default)]
pub(super) struct Pedals {
    /// The instant at which the sustain pedal went down.
    sustain_since: Option<u64>,
    sustained: Vec<usize>,
    /// While the sostenuto pedal is down, the number of the first note that came after it.
    first_uncaught: Option<usize>,
    caught: Vec<usize>,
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
        log.retunings += 1;
        if self.tuning() != before {
            log.actions.push(Action::Retune(self.number, self.tuning()));
        }
    }
}

impl Keys {
    pub(super) fn press(&mut self, key: TrackKey, note: LastNote) {
        self.down.entry(key).or_default().push_back(note.number);
        self.ringing.insert((key.key, key.track), note);
    }

    /// Lets up a key's oldest note, and returns its number.
    pub(super) fn release(&mut self, key: TrackKey) -> Option<usize> {
        let notes = self.down.get_mut(&key)?;
        let oldest = notes.pop_front();
        if notes.is_empty() {
            self.down.remove(&key);
        }
        oldest
    }

    /// Lets up the keys of one track, or else of all, and returns their notes' numbers.
    pub(super) fn release_all(&mut self, track: Option<u16>) -> Vec<usize> {
        let first = TrackKey { track: track.unwrap_or(0), key: 0 };
        let last = TrackKey { track: track.unwrap_or(u16::MAX), key: u8::MAX };
        self.down.extract_if(first..=last, |_, _| true).flat_map(|(_, notes)| notes).collect()
    }

    /// Stops every note, but for those of a key that is about to be pressed again.
    pub(super) fn silence(&mut self, spared: Option<TrackKey>, log: &mut Log) {
        let spared = spared.map(|key| (key.key, key.track));
        let stopped = self.ringing.extract_if(.., |key, _| Some(*key) != spared);
        log.actions.extend(stopped.map(|(_, note)| Action::Silence(note.number)));
    }

    /// Gives a member channel's pitch to the notes whose keys are down.
    pub(super) fn bend_held(&mut self, semitones: f64, log: &mut Log) {
        for key in self.down.keys() {
            if let Some(note) = self.ringing.get_mut(&(key.key, key.track)) {
                note.retune(log, |note| note.member_semitones = semitones);
            }
        }
    }
}

impl Pedals {
    /// A note's key comes up.
    pub(super) fn release(&mut self, number: usize, log: &mut Log) {
        log.actions.push(Action::Release(number));
        if self.first_uncaught.is_some_and(|first| number < first) {
            self.caught.push(number);
        // A sustain pedal that goes down just as a key comes up is meant for the next note.
        } else if self.sustain_since.is_some_and(|since| since < log.instant) {
            self.sustained.push(number);
        } else {
            log.actions.push(Action::Damp(number));
        }
    }

    pub(super) fn set_sustain(&mut self, is_down: bool, log: &mut Log) {
        if is_down {
            self.sustain_since.get_or_insert(log.instant);
        } else {
            self.sustain_since = None;
            log.actions.extend(self.sustained.drain(..).map(Action::Damp));
        }
    }

    pub(super) fn set_sostenuto(&mut self, is_down: bool, log: &mut Log) {
        if is_down {
            self.first_uncaught.get_or_insert(log.notes);
            return;
        }
        self.first_uncaught = None;
        if self.sustain_since.is_some() {
            self.sustained.append(&mut self.caught);
        } else {
            log.actions.extend(self.caught.drain(..).map(Action::Damp));
        }
    }
}

//! A score: its notes, and what each channel's controllers do through time.

use std::collections::{BTreeMap, BTreeSet};

use eigentone_model::{Ensemble, Note};

use crate::{Action, Beat, Expression, Fader, MAX_LENGTH_S, NoteTuning, Origin, Press};

/// One note of a score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    /// When the note starts, from the start of the score.
    pub time_s: f64,
    /// When the key comes up, or else its track ends.
    pub end_s: f64,
    /// When neither the key nor a pedal holds the note.
    pub damped_s: f64,
    /// When All Sound Off or a channel in mono mode stops the note, which may be never.
    pub silenced_s: f64,
    /// The key after any transposition or, if a tuning table gives it a pitch, the key nearest to that.
    pub note: Note,
    /// The velocity, from 1 to 127.
    pub velocity: u8,
    /// Where the mod wheel and controller 74 stand as the note starts.
    pub expression: Expression,
    /// The track's number, from 1.
    pub track: u16,
    /// The channel's number, from 1 to 16. The notes of an MPE zone have its master's.
    pub channel: u8,
    /// Whether the note is on a drum part, where keys name drums rather than pitches.
    pub is_drum: bool,
    /// The index of the note's part among the score's.
    pub part: usize,
    /// The note's index among the score's onsets.
    number: usize,
    sent_key: u16,
}

impl Onset {
    /// Whether the note is a drum's, and an ensemble neither asks for drums nor gives this one to a
    /// set.
    pub fn is_unwanted_drum(&self, ensemble: &Ensemble) -> bool {
        let is_given = || ensemble.sets.iter().any(|set| self.origin().is_given_to(set));
        self.is_drum && !ensemble.rules.drums && !is_given()
    }

    /// The note's track and channel.
    pub fn origin(&self) -> Origin {
        Origin { track: Some(self.track), channel: Some(self.channel) }
    }
}

/// A summary of a track that has notes.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct TrackSummary {
    /// The track's place in the file, from 1.
    pub number: u16,
    /// The track's name, which is empty if it has none.
    pub name: String,
    /// The channels that the track's notes are on.
    pub channels: BTreeSet<u8>,
    /// The number of the track's notes.
    pub notes: usize,
}

/// One channel of one port, or an MPE zone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ScorePart {
    /// The part's volume and pan through time.
    pub fader: Fader,
    bend_semitones: Steps<f64>,
    /// Whether any of the part's notes is tuned or silenced apart from the rest.
    has_separate_keys: bool,
}

/// Names the notes that are bent and silenced together, and so may ring on the same voices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BendGroup {
    part: usize,
    sent_key: Option<u16>,
}

/// What a MIDI file holds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    /// Every note-on, in order of time.
    pub onsets: Vec<Onset>,
    /// The tracks that have notes, in their order.
    pub tracks: Vec<TrackSummary>,
    /// The parts: sixteen for each port, as far as any is used.
    pub parts: Vec<ScorePart>,
    /// Each beat, in order. A file that counts time in frames has none.
    pub beats: Vec<Beat>,
    /// Signs that the file is damaged, and what was lost.
    pub warnings: Vec<String>,
    /// The tuning through time of each onset that has any.
    tunings: BTreeMap<usize, Steps<NoteTuning>>,
    /// The pressure through time on the key of each onset that has any.
    pressures: BTreeMap<usize, Steps<u8>>,
}

/// A value that starts at its default, and each time at which it changes.
#[derive(Debug, Clone, Default, PartialEq)]
struct Steps<T>(Vec<(f64, T)>);

impl<T: Copy + Default + PartialEq> Steps<T> {
    /// Records a change, at a time that is no earlier than the last.
    fn set(&mut self, time_s: f64, value: T) {
        self.0.pop_if(|(last_s, _)| *last_s == time_s);
        let last = self.0.last().map_or_else(T::default, |&(_, value)| value);
        self.0.extend((value != last).then_some((time_s, value)));
    }

    /// How many of the changes have come by a time.
    fn passed(&self, time_s: f64) -> usize {
        self.0.partition_point(|&(step_s, _)| step_s <= time_s)
    }

    fn at(&self, time_s: f64) -> T {
        self.0[..self.passed(time_s)].last().map_or_else(T::default, |&(_, value)| value)
    }

    fn next_change_s(&self, time_s: f64) -> Option<f64> {
        self.0.get(self.passed(time_s)).map(|&(step_s, _)| step_s)
    }
}

impl Score {
    /// When the last key comes up, or the pedal that holds it does.
    pub fn length_s(&self) -> f64 {
        let ends = self.onsets.iter().flat_map(|onset| [onset.end_s, onset.damped_s]);
        ends.filter(|end_s| end_s.is_finite()).fold(0.0, f64::max).min(MAX_LENGTH_S)
    }

    /// When the last note starts.
    pub fn last_onset_s(&self) -> Option<f64> {
        self.onsets.last().map(|onset| onset.time_s)
    }

    /// Whether a tuning table gives any note its frequency.
    pub fn has_tuning_table(&self) -> bool {
        self.tunings.values().flat_map(|steps| &steps.0).any(|(_, tuning)| tuning.pitch.is_some())
    }

    /// The group that a note is bent with, unless its part is never bent, tuned or silenced.
    pub fn bend_group(&self, onset: &Onset) -> Option<BendGroup> {
        let part = &self.parts[onset.part];
        let sent_key = part.has_separate_keys.then_some(onset.sent_key);
        let is_bent = sent_key.is_some() || !part.bend_semitones.0.is_empty();
        is_bent.then_some(BendGroup { part: onset.part, sent_key })
    }

    /// The pitch through time of a note on a body that would sound `hz`: its start and each later
    /// change, with the factor on the body's frequencies from then on.
    pub fn bends(&self, onset: &Onset, hz: f64) -> impl Iterator<Item = (f64, f64)> {
        let bend_semitones = &self.parts[onset.part].bend_semitones;
        let tuning = self.tunings.get(&onset.number);
        let next_s = move |&time_s: &f64| {
            let retuned_s = tuning.and_then(|steps| steps.next_change_s(time_s));
            bend_semitones.next_change_s(time_s).into_iter().chain(retuned_s).reduce(f64::min)
        };
        std::iter::successors(Some(onset.time_s), next_s)
            .map(move |time_s| (time_s, self.bend_at(onset, hz, time_s)))
    }

    /// The factor at one time on the frequencies of a note's body, which would sound `hz`.
    pub fn bend_at(&self, onset: &Onset, hz: f64, time_s: f64) -> f64 {
        let tuning = self
            .tunings
            .get(&onset.number)
            .map_or_else(NoteTuning::default, |steps| steps.at(time_s));
        tuning.ratio(hz, self.parts[onset.part].bend_semitones.at(time_s))
    }

    /// Each change of the pressure on a note's key, with its time.
    pub fn pressures(&self, onset: &Onset) -> &[(f64, u8)] {
        self.pressures.get(&onset.number).map_or(&[], |steps| &steps.0)
    }

    /// Whether controller 74 moves the place of any note.
    pub fn slides(&self) -> bool {
        self.onsets.iter().any(|onset| onset.expression.place() != 0.0)
    }

    /// Writes down what a track's message did, at a time that is no earlier than the last.
    pub(crate) fn record(&mut self, time_s: f64, track: u16, action: Action) {
        match action {
            Action::Press(press) => self.record_press(time_s, track, press),
            Action::Release(number) => self.onsets[number].end_s = time_s,
            Action::Damp(number) => self.onsets[number].damped_s = time_s,
            Action::Silence(number) => {
                self.onsets[number].silenced_s = time_s;
                self.part_mut(self.onsets[number].part).has_separate_keys = true;
            }
            Action::Retune(number, tuning) => {
                self.tunings.entry(number).or_default().set(time_s, tuning);
                self.part_mut(self.onsets[number].part).has_separate_keys = true;
            }
            Action::Pressure(number, pressure) => {
                self.pressures.entry(number).or_default().set(time_s, pressure)
            }
            Action::Bend { part, semitones } => {
                self.part_mut(part).bend_semitones.set(time_s, semitones)
            }
            Action::Mix { part, controls } => self.part_mut(part).fader.set(time_s, controls),
        }
    }

    fn record_press(&mut self, time_s: f64, track: u16, press: Press) {
        let Press { number, part, channel, sent_key, velocity, is_drum, tuning, .. } = press;
        let nearest = tuning.pitch.and_then(|pitch| Note::new(pitch.round() as i64));
        self.part_mut(part);
        self.onsets.push(Onset {
            time_s,
            end_s: time_s,
            damped_s: f64::INFINITY,
            silenced_s: f64::INFINITY,
            note: nearest.unwrap_or(press.note),
            velocity,
            expression: press.expression,
            track,
            channel,
            is_drum,
            part,
            number,
            sent_key,
        });
        if tuning != NoteTuning::default() {
            self.record(time_s, track, Action::Retune(number, tuning));
        }
    }

    /// One part, which is added with any before it if it is new.
    fn part_mut(&mut self, part: usize) -> &mut ScorePart {
        self.parts.resize_with(self.parts.len().max(part + 1), ScorePart::default);
        &mut self.parts[part]
    }
}

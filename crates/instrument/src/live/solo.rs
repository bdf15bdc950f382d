//! Playing keys and a score on the design that is being edited.
//!
//! Each note gets a voice of its own from the design as it stands when the note is due, so an edit is heard on the
//! next note and those before it ring on.

use std::collections::VecDeque;
use std::sync::Arc;

use eigentone_model::{Ensemble, Macros, Note, SortByValue};
use eigentone_music::{Action, Expression, Onset, Origin, Press, Score, Transport, route};
use eigentone_synth::{NoteId, PlayerHandle, Touch};

use super::score_cursor::{ScoreCursor, Span};
use super::{Excitation, Instrument};
use crate::aftertouch::Aftertouch;
use crate::ensemble::{MIN_HOLD_S, ensemble_technique, with_gain_and_pan};

/// Keys are quieter than a single blow by this much, which leaves room for chords.
const KEY_GAIN: f64 = 0.5;
/// The most notes that are started or reported at once. The player would have damped any that are older.
const MAX_NOTES: usize = PlayerHandle::MAX_NOTES;

/// Which notes a [`Solo`] plays.
#[derive(Clone, Default)]
pub enum SoloRole {
    /// None, since an ensemble plays them all.
    #[default]
    Silent,
    /// Every note but a score's drums, each by the body shifted to its pitch.
    Alone,
    /// Those that an ensemble gives to one member.
    Member(MemberRole),
}

/// The member of an ensemble that a design stands in for.
#[derive(Clone)]
pub struct MemberRole {
    /// The ensemble, whose band leaves the member out.
    pub ensemble: Arc<Ensemble>,
    /// The indices of the set and of the member in it.
    pub member: [usize; 2],
    /// The pressure that is the band's full scale.
    pub full_scale_pa: f64,
}

/// A note that a [`Solo`] has started.
pub struct StartedNote {
    /// The note in the player.
    pub note_id: NoteId,
    /// What was played.
    pub blow: Excitation,
}

/// Plays one design note by note.
#[derive(Default)]
pub struct Solo {
    /// The design as it now stands.
    pub instrument: Option<Instrument>,
    /// Which notes are played.
    pub role: SoloRole,
    notes: VecDeque<SoundingNote>,
    started: VecDeque<StartedNote>,
}

/// What asked for a note.
#[derive(Clone, Copy)]
enum Cause {
    Key(Press),
    Score(Onset),
}

struct SoundingNote {
    cause: Cause,
    note_id: NoteId,
    /// The pitch with no bend.
    hz: f64,
    bend_ratio: f64,
    gains: [f32; 2],
    damper: Option<Touch>,
    aftertouch: Aftertouch,
    is_pressed: bool,
}

/// Something that happens to a note that is sounding.
#[derive(Clone, Copy)]
enum Change {
    Release,
    Damp,
    Silence,
    Pressure(u8),
    Bend(f64),
    Gains([f32; 2]),
}

impl Solo {
    /// The latest notes that have been started since the last call.
    pub fn take_started(&mut self) -> VecDeque<StartedNote> {
        std::mem::take(&mut self.started)
    }

    /// Forgets the notes of a player that has gone.
    pub fn forget_notes(&mut self) {
        self.notes.clear();
        self.started.clear();
    }

    /// Follows one action of a live port at once. A key is routed as if from `origin`.
    pub fn follow(&mut self, action: Action, origin: Origin, handle: &mut PlayerHandle) {
        if let Action::Press(press) = action {
            let bend = |hz: f64| press.tuning.ratio(hz, press.bend_semitones);
            return self.start(Cause::Key(press), origin, bend, press.controls.gains(), handle);
        }
        for note in &mut self.notes {
            let Cause::Key(press) = &mut note.cause else { continue };
            let change = match action {
                Action::Release(number) if number == press.number => Change::Release,
                Action::Damp(number) if number == press.number => Change::Damp,
                Action::Silence(number) if number == press.number => Change::Silence,
                Action::Pressure(number, pressure) if number == press.number => {
                    Change::Pressure(pressure)
                }
                Action::Mix { part, controls } if part == press.part => {
                    Change::Gains(controls.gains())
                }
                Action::Retune(number, tuning) if number == press.number => {
                    press.tuning = tuning;
                    Change::Bend(tuning.ratio(note.hz, press.bend_semitones))
                }
                Action::Bend { part, semitones } if part == press.part => {
                    press.bend_semitones = semitones;
                    Change::Bend(press.tuning.ratio(note.hz, semitones))
                }
                _ => continue,
            };
            note.change(change, handle);
        }
    }

    /// Schedules whatever of a score has come due. Call it every few milliseconds.
    pub fn follow_score(
        &mut self,
        score: &Score,
        transport: &Transport,
        cursor: &mut ScoreCursor,
        handle: &mut PlayerHandle,
    ) {
        match cursor.advance(transport, handle.next_frame(), handle.rate_hz()) {
            Some(spans) => spans.iter().for_each(|span| self.play_span(score, span, handle)),
            None => self.let_go_of_score(handle),
        }
        handle.schedule(None);
    }

    /// Lifts the score's tools, which would never hear of their release. Call it before the score is replaced.
    pub fn let_go_of_score(&mut self, handle: &mut PlayerHandle) {
        // The lift is queued behind any start that is still waiting.
        handle.schedule(Some(0));
        self.notes.retain_mut(|note| {
            let is_scored = matches!(note.cause, Cause::Score(_));
            if is_scored {
                note.change(Change::Release, handle);
            }
            !is_scored
        });
        handle.schedule(None);
    }

    fn play_span(
        &mut self,
        score: &Score,
        Span { times_s, frame, follows_jump }: &Span,
        handle: &mut PlayerHandle,
    ) {
        if *follows_jump {
            self.let_go_of_score(handle);
        }
        let rate_hz = handle.rate_hz();
        let frame_at =
            |time_s: f64| Some((frame + (time_s - times_s.start) * rate_hz).round() as u64);
        let gains = |onset: &Onset, time_s: f64| {
            score.parts[onset.part].fader.gains((time_s * rate_hz) as u64, rate_hz)
        };
        let [first, last] = [times_s.start, times_s.end]
            .map(|time_s| score.onsets.partition_point(|onset| onset.time_s < time_s));
        let starts = score.onsets[first..last]
            .iter()
            .take(MAX_NOTES)
            .map(|onset| (onset.time_s, Some(onset)));
        let mut from_s = times_s.start;
        for (to_s, onset) in starts.chain([(times_s.end, None)]) {
            let mut changes = Vec::new();
            for (index, note) in self.notes.iter().enumerate() {
                let Cause::Score(onset) = &note.cause else { continue };
                let end_s = onset.end_s.max(onset.time_s + MIN_HOLD_S);
                let timed = [
                    (from_s, Change::Bend(score.bend_at(onset, note.hz, from_s))),
                    (from_s, Change::Gains(gains(onset, from_s))),
                    (end_s, Change::Release),
                    (onset.damped_s.max(end_s), Change::Damp),
                    (onset.silenced_s, Change::Silence),
                ];
                let pressures = score.pressures(onset);
                let last_due = pressures[..pressures.partition_point(|step| step.0 < to_s)].last();
                let all = timed.into_iter().chain(
                    last_due.map(|&(time_s, pressure)| (time_s, Change::Pressure(pressure))),
                );
                changes.extend(
                    all.filter(|(time_s, _)| (from_s..to_s).contains(time_s))
                        .map(|(time_s, change)| (time_s, index, change)),
                );
            }
            changes.sort_rising(|change| change.0);
            for (time_s, index, change) in changes {
                handle.schedule(frame_at(time_s));
                self.notes[index].change(change, handle);
            }
            if let Some(onset) = onset {
                handle.schedule(frame_at(to_s));
                let bend = |hz: f64| score.bend_at(onset, hz, to_s);
                self.start(Cause::Score(*onset), onset.origin(), bend, gains(onset, to_s), handle);
            }
            from_s = to_s;
        }
    }

    fn start(
        &mut self,
        cause: Cause,
        origin: Origin,
        bend: impl Fn(f64) -> f64,
        gains: [f32; 2],
        handle: &mut PlayerHandle,
    ) {
        let (note, velocity, expression) = match cause {
            Cause::Key(press) => (press.note, press.velocity, press.expression),
            Cause::Score(onset) if self.leaves_out(&onset) => return,
            Cause::Score(onset) => (onset.note, onset.velocity, onset.expression),
        };
        let Some(blow) = self.blow(origin, note, f64::from(velocity) / 127.0, expression) else {
            return;
        };
        let hz = note.default_hz();
        let bend_ratio = bend(hz);
        let Some(note_id) = handle.start_note(&blow.voice, blow.touch.transposed(bend_ratio))
        else {
            return;
        };
        let Excitation { damper, aftertouch, .. } = blow;
        let mut note = SoundingNote {
            cause,
            note_id,
            hz,
            bend_ratio: 1.0,
            gains: [1.0; 2],
            damper,
            aftertouch,
            is_pressed: false,
        };
        note.change(Change::Bend(bend_ratio), handle);
        note.change(Change::Gains(gains), handle);
        self.notes.retain(|note| handle.has_note(note.note_id));
        self.notes.push_back(note);
        self.started.drain(..usize::from(self.started.len() == MAX_NOTES));
        self.started.push_back(StartedNote { note_id, blow });
    }

    fn leaves_out(&self, onset: &Onset) -> bool {
        match &self.role {
            SoloRole::Member(MemberRole { ensemble, .. }) => {
                onset.is_unwanted_drum(ensemble) || ensemble.silences(onset.track)
            }
            _ => onset.is_drum,
        }
    }

    fn blow(
        &self,
        origin: Origin,
        note: Note,
        velocity: f64,
        expression: Expression,
    ) -> Option<Excitation> {
        let instrument = self.instrument.as_ref()?;
        let macros = Macros {
            hardness: expression.hardness(),
            place: expression.place(),
            ..Macros::default()
        };
        match &self.role {
            SoloRole::Silent => None,
            SoloRole::Alone => {
                let mut blow = instrument.key_with(note, velocity, macros);
                blow.voice = blow.voice.amplified(KEY_GAIN);
                Some(blow)
            }
            SoloRole::Member(MemberRole { ensemble, member, full_scale_pa }) => {
                let mut routes = route(ensemble, origin, note).into_iter();
                let route =
                    routes.find(|route| [route.source.set, route.source.member] == *member)?;
                let technique = ensemble_technique(
                    ensemble,
                    route.source,
                    crate::Technique { macros, ..Default::default() },
                );
                let mut blow =
                    instrument.as_member(route.source.note, route.ratio, velocity, technique);
                let mix = ensemble.mix_of(origin.track.unwrap_or(0));
                blow.voice = with_gain_and_pan(blow.voice, ensemble, route, false)
                    .balanced(mix.gains())
                    .amplified(full_scale_pa.recip());
                Some(blow)
            }
        }
    }
}

impl SoundingNote {
    fn change(&mut self, change: Change, handle: &mut PlayerHandle) {
        let note_id = self.note_id;
        match change {
            Change::Release => {
                handle.lift(note_id);
                if std::mem::take(&mut self.is_pressed) {
                    handle.set_damper(note_id, None);
                }
            }
            Change::Damp if self.damper.is_some() => handle.set_damper(note_id, self.damper),
            Change::Silence => handle.damp(note_id),
            Change::Pressure(pressure) => {
                if let Some(hand) =
                    self.aftertouch.landing(f64::INFINITY).filter(|_| !self.is_pressed)
                {
                    handle.set_damper(note_id, Some(hand));
                    self.is_pressed = true;
                }
                handle.touch(note_id, self.aftertouch.at(pressure));
            }
            Change::Bend(ratio) if ratio != self.bend_ratio => {
                self.bend_ratio = ratio;
                handle.touch(note_id, Touch::Bend(ratio));
            }
            Change::Gains(gains) if gains != self.gains => {
                self.gains = gains;
                handle.set_gains(note_id, gains);
            }
            Change::Damp | Change::Bend(_) | Change::Gains(_) => {}
        }
    }
}

//! Giving each routed note a voice to ring on, and an exciter to play it.

use std::collections::BTreeMap;

use eigentone_model::{Damper, Ensemble, Note, PitchFrom};
use eigentone_music::{BendGroup, BodyNote, Expression, Route};
use eigentone_synth::{Held, Touch, Voice};

use super::settings::SolvedEnsemble;
use super::solved_notes::{TuningStatus, playable, technique_of};
use crate::Technique;
use crate::aftertouch::Aftertouch;
use crate::exciter::Exciter;
use crate::signal::SIGNAL_VELOCITY;

/// The greatest share by which a repeated note's velocity differs.
const VARIED_VELOCITY: f64 = 0.2;
/// The greatest difference in the logarithm of a repeated note's hardness.
const VARIED_CONTACT: f64 = 0.3;

/// The pan of a keyboard's highest note.
const WIDEST_PAN: f64 = 0.7;
/// A keyboard with fewer semitones than this is narrower in proportion.
const FULL_WIDTH_KEYS: f64 = 24.0;

/// One note of one body at one ratio.
pub(super) struct VoiceSlot {
    pub(super) source: BodyNote,
    pub(super) voice: usize,
    pub(super) place: usize,
    /// What multiplies the body's frequencies.
    pub(super) ratio: f64,
    /// The pitch that the slot is meant to sound, with no bend.
    pub(super) hz: f64,
    exciter: Exciter,
    damper: Option<Damper>,
    /// The ratio by which the slot's touches are transposed.
    touch_ratio: f64,
    keeps_level: bool,
    /// The estimated force of a signal that no key holds, which is too dear to work out for each hop.
    signal_n: f64,
    /// The factor on every estimate of a signal's force.
    signal_correction: f64,
}

/// The voices of one bus, and the slots on them.
#[derive(Default)]
pub(super) struct VoicePool {
    pub(super) slots: Vec<VoiceSlot>,
    pub(super) voices: Vec<Voice>,
    /// The number of partials in all the voices.
    pub(super) modes: usize,
    /// Whether the bus's fader pans the sound, so that the keys do not.
    pub(super) is_panned: bool,
    /// The slot of each note that has been asked for. A silent note has none.
    known: BTreeMap<(BodyNote, Transposition), Option<usize>>,
    /// The voice of each part of each member.
    bodies: BTreeMap<VoiceKey, usize>,
}

/// What notes must have in common to ring on one voice of a body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Transposition {
    ratio_bits: u64,
    bend_group: Option<BendGroup>,
}

/// One part of one member, at one transposition.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VoiceKey {
    set: usize,
    member: usize,
    part: usize,
    transposition: Transposition,
}

impl VoicePool {
    /// The index of a route's slot, unless its body is unsolved or cannot be heard at a sample rate.
    pub(super) fn slot(
        &mut self,
        solved_ensemble: SolvedEnsemble<'_>,
        route: Route,
        rate_hz: f64,
    ) -> Option<usize> {
        self.slot_in_group(solved_ensemble, route, None, rate_hz)
    }

    /// The index of a route's slot, on a voice that only the notes of one bend group ring on.
    pub(super) fn slot_in_group(
        &mut self,
        SolvedEnsemble { ensemble, solved, settings }: SolvedEnsemble<'_>,
        route @ Route { note, source, mut ratio, .. }: Route,
        bend_group: Option<BendGroup>,
        rate_hz: f64,
    ) -> Option<usize> {
        let solved_note = solved.last(source)?;
        let played = playable(ensemble, source);
        let hz = played.hz() * ratio;
        // Notes that are in tune keep one ratio, so that those of one body still ring as one.
        let is_true = note == source.note && solved_note.status == TuningStatus::InTune;
        if ensemble.rules.pitch_from == PitchFrom::Measured && !is_true {
            ratio *= played.hz() / solved_note.hz;
        }
        let transposition = Transposition { ratio_bits: ratio.to_bits(), bend_group };
        if let Some(&known) = self.known.get(&(source, transposition)) {
            return known;
        }
        let technique = technique_of(ensemble, source, settings.technique);
        let damper = technique.damper.filter(|_| !settings.is_undamped);
        let mut voice = solved_note.voice.clone();
        voice.partials.truncate(settings.max_partials.unwrap_or(usize::MAX));
        let mut exciter = Exciter::new(
            voice,
            played.hz(),
            played.design,
            Technique { damper, ..technique },
            true,
        );

        let voice = with_gain_and_pan(
            exciter.voice.clone().transposed(ratio),
            ensemble,
            route,
            self.is_panned,
        );
        // The slot only needs the strengths of its touches.
        exciter.voice.path = Vec::new();
        let is_heard = voice.partials.iter().any(|partial| partial.sounds_at(rate_hz));
        let slot = is_heard.then(|| {
            let key = VoiceKey {
                set: source.set,
                member: source.member,
                part: played.part(),
                transposition,
            };
            let (voice, place) = self.add_voice(key, voice);
            let keeps_level = ensemble.rules.keep_level;
            let touch_ratio = if keeps_level { ratio } else { 1.0 };
            self.slots.push(VoiceSlot {
                source,
                voice,
                place,
                ratio,
                hz,
                signal_n: 0.0,
                signal_correction: 0.0,
                exciter,
                damper,
                touch_ratio,
                keeps_level,
            });
            self.slots.len() - 1
        });
        self.known.insert((source, transposition), slot);
        slot
    }

    /// Adds a place to the voice that a body already has, or else adds a voice. Returns the indices of the
    /// voice and the place.
    fn add_voice(&mut self, key: VoiceKey, voice: Voice) -> (usize, usize) {
        match self.bodies.get(&key) {
            Some(&shared) if self.voices[shared].can_share(&voice) => {
                (shared, self.voices[shared].share(&voice))
            }
            _ => {
                self.bodies.insert(key, self.voices.len());
                self.modes += voice.partials.len();
                self.voices.push(voice);
                (self.voices.len() - 1, 0)
            }
        }
    }

    /// Finds the force of a signal on every slot, by a render of the middle note. Until then a signal moves none.
    pub(super) fn fit_signals(&mut self) {
        let mut notes: Vec<_> = self.slots.iter().collect();
        notes.sort_by_key(|slot| slot.source.note);
        notes.dedup_by_key(|slot| slot.source);
        let correction =
            notes.get(notes.len() / 2).map_or(1.0, |slot| slot.exciter.signal_correction());
        for slot in &mut self.slots {
            slot.signal_n = slot.exciter.estimated_signal_n(SIGNAL_VELOCITY);
            slot.signal_correction = correction;
        }
    }

    /// For each voice, the first note that it plays.
    pub(super) fn sources(&self) -> impl Iterator<Item = BodyNote> {
        let mut next = 0;
        let firsts = self.slots.iter().filter(move |slot| {
            let is_new = slot.voice == next;
            next += usize::from(is_new);
            is_new
        });
        firsts.map(|slot| slot.source)
    }
}

impl VoiceSlot {
    /// The slot's touch at a MIDI velocity.
    pub(super) fn touch(
        &self,
        velocity: u8,
        hold_s: f64,
        Variation { stronger, harder }: Variation,
    ) -> Touch {
        let velocity = f64::from(velocity) / 127.0 * (1.0 + VARIED_VELOCITY * stronger);
        let touch = self.exciter.touch(velocity.min(1.0), hold_s).transposed(self.touch_ratio);
        touch.hardened((VARIED_CONTACT * harder).exp())
    }

    /// The signal on the slot's place for a time: as a key of some velocity holds it, or else as none does.
    pub(super) fn signal_touch(&self, velocity: Option<u8>, hold_s: f64) -> Touch {
        let estimated_n =
            |velocity: u8| self.exciter.estimated_signal_n(f64::from(velocity) / 127.0);
        let force_n = self.signal_correction * velocity.map_or(self.signal_n, estimated_n);
        Touch::Held(Held::Signal { force_n }, hold_s).transposed(self.touch_ratio)
    }

    /// The touch of a note, as its controllers colour and bend it.
    pub(super) fn expressed(&self, touch: Touch, expression: Expression, bend_ratio: f64) -> Touch {
        let touch = touch.hardened(expression.hardness());
        // A bent note is played as a borrowed one would be.
        if self.keeps_level { touch.transposed(bend_ratio) } else { touch }
    }

    /// The touch that moves the slot's place towards the middle, at −1, or the edge, at 1.
    pub(super) fn slide(&self, by: f64) -> Touch {
        self.exciter.slide(by)
    }

    /// What pressure on a key does to one of the slot's touches.
    pub(super) fn aftertouch(&self, touch: Touch) -> Aftertouch {
        self.exciter.aftertouch(touch, self.ratio)
    }

    pub(super) fn damper(&self, stay_s: f64) -> Option<Touch> {
        Some(self.exciter.damper(self.damper?, stay_s).transposed(self.ratio))
    }
}

/// How a repeated note differs from the plain one. Each figure runs from −1 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Variation {
    pub(super) stronger: f64,
    pub(super) harder: f64,
}

impl Variation {
    /// The variation of a set's note that has been played some times before. It does not depend on the note's
    /// time, so that keys which play a score give the sound of that score.
    pub(super) fn of_repeat(ensemble: &Ensemble, set: usize, note: Note, repeats: u64) -> Self {
        if repeats == 0 {
            return Self::default();
        }
        let marks = [repeats, note.number().into(), set as u64];
        let mixed = |seed: u64, mark: u64| fastrand::Rng::with_seed(seed ^ mark).u64(..);
        let mut random =
            fastrand::Rng::with_seed(marks.into_iter().fold(ensemble.rules.seed.into(), mixed));
        let mut draw = || ensemble.rules.variation * (2.0 * random.f64() - 1.0);
        Self { stronger: draw(), harder: draw() }
    }
}

/// A route's voice with its set's gain and, unless it `is_panned` elsewhere, its place along the keyboard.
pub(crate) fn with_gain_and_pan(
    voice: Voice,
    ensemble: &Ensemble,
    Route { note, source, .. }: Route,
    is_panned: bool,
) -> Voice {
    let set = &ensemble.sets[source.set];
    let member = &set.members[source.member];
    let gain_db = member.playing.within(set.playing).gain_db.unwrap_or(0.0);
    let voice = voice.amplified(10_f64.powf(gain_db / 20.0));
    let Some(middle) = member.playable().nth(member.playable().count() / 2).filter(|_| !is_panned)
    else {
        return voice;
    };
    let key = f64::from(note.number()) + f64::from(middle.note.above(source.note));
    voice.panned(pan(key, set.span().filter(|_| set.members.len() > 1)))
}

/// The pan of a key as a player hears a keyboard, with the bass to the left. `span` is the lowest and the highest
/// note of a set of several bodies. One body stands in for a keyboard whose middle is F#4.
fn pan(key: f64, span: Option<[Note; 2]>) -> f64 {
    let Some([low, high]) = span.map(|span| span.map(|note| f64::from(note.number()))) else {
        return WIDEST_PAN * ((key - 66.0) / FULL_WIDTH_KEYS).tanh();
    };
    WIDEST_PAN * ((2.0 * key - low - high) / (high - low).max(FULL_WIDTH_KEYS)).clamp(-1.0, 1.0)
}

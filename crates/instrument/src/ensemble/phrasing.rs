//! From the notes of one slot to its touches.

use eigentone_music::{MAX_LENGTH_S, Onset, Score};
use eigentone_synth::{Pulse, Touch, Voice};

use super::voice_pool::{Variation, VoiceSlot};

/// A continuous tool is held for at least this long, as drum tracks end their notes at once.
pub(crate) const MIN_HOLD_S: f64 = 0.05;
/// A damper starts to lift this long before the next note.
const CLEARING_S: f64 = 0.02;
/// A note is bent until it has fallen this far.
const FOLLOWED_DB: f64 = 90.0;
/// A note that is silenced as it starts is struck for this long first, so that its fade comes last.
const MIN_SOUND_S: f64 = 0.001;

/// The notes of one slot.
pub(super) struct Phrase<'a> {
    pub(super) score: &'a Score,
    pub(super) slot: &'a VoiceSlot,
    /// The notes in order of time, each with its random variation.
    pub(super) notes: &'a [VariedNote<'a>],
}

/// A note of a score, and how it differs from the last of its pitch.
#[derive(Clone, Copy)]
pub(super) struct VariedNote<'a> {
    pub(super) onset: &'a Onset,
    pub(super) variation: Variation,
}

impl Phrase<'_> {
    /// Each touch and its time.
    pub(super) fn touches(&self) -> Vec<(f64, Touch)> {
        let &Self { score, slot, notes } = self;
        let mut touches = Vec::new();
        let mut held_until_s = 0.0_f64;
        let mut damped_s = 0.0_f64;
        let mut place = 0.0;
        for (index, &VariedNote { onset: note, variation }) in notes.iter().enumerate() {
            // Of notes that overlap, each takes over from the last, and the one that ends last lets go.
            held_until_s = held_until_s.max(note.end_s);
            damped_s = damped_s.max(note.damped_s);
            let next_s = self.start_s(index + 1);
            let hold_s = (held_until_s - note.time_s)
                .clamp(MIN_HOLD_S, MAX_LENGTH_S)
                .min(next_s - note.time_s);
            let bend_ratio = score.bend_at(note, slot.hz, note.time_s);
            let touch = slot.expressed(
                slot.touch(note.velocity, hold_s, variation),
                note.expression,
                bend_ratio,
            );
            // A pluck sounds as it lets go.
            let lead_s = if let Touch::Pluck(pluck) = touch { pluck.draw_s } else { 0.0 };
            let start_s = (note.time_s - lead_s).max(0.0);
            if std::mem::replace(&mut place, note.expression.place()) != place {
                touches.push((start_s, slot.slide(place)));
            }
            touches.push((start_s, touch));
            if let pressures @ [(first_s, _), ..] = score.pressures(note) {
                let aftertouch = slot.aftertouch(touch);
                let until_s = (note.time_s + hold_s).min(next_s - lead_s - CLEARING_S);
                let landing = aftertouch.landing(until_s - first_s).map(|hand| (*first_s, hand));
                let steps =
                    pressures.iter().map(|&(time_s, pressure)| (time_s, aftertouch.at(pressure)));
                touches.extend(
                    landing.into_iter().chain(steps).filter(|&(time_s, _)| time_s < until_s),
                );
            }

            if note.silenced_s < next_s - lead_s {
                touches.push((note.silenced_s.max(note.time_s + MIN_SOUND_S), Touch::Fade));
            }
            let landing_s = damped_s.max(note.time_s + MIN_HOLD_S);
            let stay_s = next_s - lead_s - CLEARING_S - landing_s;
            if stay_s > 0.0 && landing_s < 2.0 * MAX_LENGTH_S {
                touches.extend(slot.damper(stay_s).map(|damper| (landing_s, damper)));
            }
        }
        touches
    }

    /// Each bend of the slot's voice and its time: one with each note, and more while that note rings.
    pub(super) fn bends(&self, voice: &Voice) -> impl Iterator<Item = (f64, Touch)> {
        let ring_s = voice.ring_s(Pulse { impulse_n_s: 1.0, duration_s: 0.0 }, FOLLOWED_DB);
        let mut held_until_s = 0.0_f64;
        self.notes.iter().enumerate().flat_map(move |(index, &VariedNote { onset: note, .. })| {
            held_until_s = held_until_s.max(note.end_s);
            let until_s = (held_until_s + ring_s).min(note.silenced_s).min(self.start_s(index + 1));
            let bends = self.score.bends(note, self.slot.hz);
            let heard =
                bends.take_while(move |&(time_s, _)| time_s == note.time_s || time_s < until_s);
            heard.map(|(time_s, ratio)| (time_s, Touch::Bend(ratio)))
        })
    }

    /// When the note at an index starts, or infinity past the last note.
    fn start_s(&self, index: usize) -> f64 {
        self.notes.get(index).map_or(f64::INFINITY, |note| note.onset.time_s)
    }
}

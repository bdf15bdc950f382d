//! From touches on things to events for their voices. Each is panned between the ears, and the
//! quietest thing fades to make room for it.

use std::f64::consts::FRAC_PI_2;

use eigentone_model::ExtremeByValue;
use eigentone_synth::{Held, Partial, Pulse, Touch, TouchEvent};

use crate::Timbre;
use crate::contact_point::{ThingTouch, weakened};

/// The square of the pressure below which a thing is silent.
const SILENT_PA2: f64 = 1e-10;
/// A quicker decay is a click, and takes no voice.
const MIN_T60_S: f64 = 0.01;
/// The scene's edges are this far towards each ear.
const STEREO_WIDTH: f64 = 0.9;

/// An estimate of how loudly one thing rings.
#[derive(Clone, Default)]
struct LevelEstimate {
    /// Each partial's squared pressure at `time_s`, and twice its decay rate.
    partials: Vec<[f64; 2]>,
    time_s: f64,
}

impl LevelEstimate {
    fn power(&self, time_s: f64) -> f64 {
        self.partials
            .iter()
            .map(|[power, decay]| power * (decay * (self.time_s - time_s)).exp())
            .sum()
    }

    fn add(&mut self, timbre: &Timbre, place: usize, ThingTouch { time_s, touch, .. }: ThingTouch) {
        let voice = &timbre.voice;
        let since_s = time_s - std::mem::replace(&mut self.time_s, time_s);
        let pulse = match touch {
            Touch::Held(Held::Noise { impulse_n_s, cutoff_hz, .. }, hold_s) => {
                Pulse { impulse_n_s: impulse_n_s * hold_s.sqrt(), duration_s: cutoff_hz.recip() }
            }
            _ => voice.equivalent_pulse(touch),
        };
        self.partials.resize(voice.partials.len(), [0.0; 2]);
        for (index, ([power, decay], partial)) in
            self.partials.iter_mut().zip(&voice.partials).enumerate()
        {
            let input =
                place.checked_sub(1).map_or(partial.input, |at| voice.extra_inputs[at][index]);
            let start_pa = Partial { input, ..*partial }.onset_amplitude(pulse)
                * f64::from(partial.t60_s() > MIN_T60_S);
            *power = *power * (-*decay * since_s).exp() + start_pa * start_pa;
            *decay = -2.0 * partial.pole.re;
        }
    }
}

/// Keeps the number of things that sound at once within a budget.
#[derive(Default)]
pub(crate) struct VoiceAllocator {
    pub(crate) width_m: f64,
    pub(crate) budget: usize,
    /// The estimate for the thing in each slot.
    estimates: Vec<LevelEstimate>,
    /// The slots that may still be heard.
    sounding: Vec<usize>,
    pub(crate) fades: u64,
}

impl VoiceAllocator {
    /// Roughly the pressure of the thing in a slot, in pascals.
    pub(crate) fn level(&self, slot: usize, time_s: f64) -> f64 {
        self.estimates.get(slot).map_or(0.0, |estimate| estimate.power(time_s).sqrt())
    }

    pub(crate) fn forget(&mut self, slot: usize) {
        self.estimates.get_mut(slot).into_iter().for_each(|estimate| estimate.partials.clear());
        self.sounding.retain(|&other| other != slot);
    }

    /// Adds the events, at a frame, of a touch that is no earlier than the last.
    pub(crate) fn add(
        &mut self,
        contact: ThingTouch,
        timbre: &Timbre,
        frame: u64,
        events: &mut Vec<TouchEvent>,
    ) {
        let ThingTouch { time_s, slot, along, x_m, touch } = contact;
        let place = timbre.place(along);
        let side = (x_m / self.width_m).clamp(0.0, 1.0) - 0.5;
        let (right, left) = (FRAC_PI_2 * (0.5 + STEREO_WIDTH * side)).sin_cos();
        let event = |ear: usize, share: f64| TouchEvent {
            frame,
            voice: 2 * slot + ear,
            place,
            touch: weakened(touch, share),
        };
        self.estimates.resize(self.estimates.len().max(slot + 1), LevelEstimate::default());
        self.estimates[slot].add(timbre, place, contact);
        let mut faded = None;
        if !self.sounding.contains(&slot) && self.estimates[slot].power(time_s) > SILENT_PA2 {
            self.sounding.push(slot);
            faded = self.make_room(time_s);
        }
        // If it would itself be the quietest, it is not begun.
        if faded != Some(slot) {
            events.extend([event(0, left), event(1, right)]);
            let voices = faded.into_iter().flat_map(|slot| [2 * slot, 2 * slot + 1]);
            events.extend(voices.map(|voice| TouchEvent::new(frame, voice, Touch::Fade)));
        }
    }

    /// The slot that must fall silent, if there are too many.
    fn make_room(&mut self, time_s: f64) -> Option<usize> {
        let powers = self.sounding.iter().map(|&slot| (self.estimates[slot].power(time_s), slot));
        let (power, slot) = (self.sounding.len() > self.budget)
            .then(|| powers.min_by_value(|&(power, _)| power))??;
        self.forget(slot);
        self.fades += u64::from(power > SILENT_PA2);
        Some(slot)
    }
}

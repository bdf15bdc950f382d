//! From contacts to strikes: each is placed between the ears, and the quietest thing makes room for it.

use std::f64::consts::FRAC_PI_2;

use eigentone_synth::{Held, Partial, Pulse, Strike, Touch};

use crate::Timbre;
use crate::meeting::{Contact, weakened};

/// The square of the pressure below which a thing is silent.
const SILENT_PA2: f64 = 1e-10;
/// A quicker decay is a click, and takes no voice.
const LEAST_T60_S: f64 = 0.01;
/// The scene's edges are this far towards each ear.
const WIDTH: f64 = 0.9;

/// An estimate of how one thing rings.
#[derive(Clone, Default)]
struct Ringing {
    /// Each partial's squared pressure at that time, and twice its decay.
    partials: Vec<[f64; 2]>,
    time_s: f64,
}

impl Ringing {
    fn power(&self, time_s: f64) -> f64 {
        self.partials
            .iter()
            .map(|[power, decay]| power * (decay * (self.time_s - time_s)).exp())
            .sum()
    }

    fn take(&mut self, timbre: &Timbre, place: usize, Contact { time_s, touch, .. }: Contact) {
        let (voice, since_s) =
            (&timbre.voice, time_s - std::mem::replace(&mut self.time_s, time_s));
        let pulse = match touch {
            Touch::Held(Held::Noise { impulse_n_s, cutoff_hz, .. }, hold_s) => {
                Pulse { impulse_n_s: impulse_n_s * hold_s.sqrt(), duration_s: cutoff_hz.recip() }
            }
            _ => touch.like_pulse(voice),
        };
        self.partials.resize(voice.partials.len(), [0.0; 2]);
        for (index, (own, partial)) in self.partials.iter_mut().zip(&voice.partials).enumerate() {
            let input =
                place.checked_sub(1).map_or(partial.input, |at| voice.further_inputs[at][index]);
            let start_pa = Partial { input, ..*partial }.start(pulse)
                * f64::from(partial.t60_s() > LEAST_T60_S);
            *own =
                [own[0] * (-own[1] * since_s).exp() + start_pa * start_pa, -2.0 * partial.pole.re];
        }
    }
}

#[derive(Default)]
pub(crate) struct Conductor {
    pub(crate) width_m: f64,
    pub(crate) budget: usize,
    /// By slot.
    ringing: Vec<Ringing>,
    /// Those that may still be heard.
    sounding: Vec<usize>,
    pub(crate) fades: u64,
}

impl Conductor {
    /// Roughly, in pascals.
    pub(crate) fn level(&self, slot: usize, time_s: f64) -> f64 {
        self.ringing.get(slot).map_or(0.0, |own| own.power(time_s).sqrt())
    }

    pub(crate) fn forget(&mut self, slot: usize) {
        self.ringing.get_mut(slot).into_iter().for_each(|own| own.partials.clear());
        self.sounding.retain(|&own| own != slot);
    }

    /// Adds the strikes of a contact that is no earlier than the last, at a frame.
    pub(crate) fn take(
        &mut self,
        (contact, timbre): (Contact, &Timbre),
        frame: u64,
        strikes: &mut Vec<Strike>,
    ) {
        let Contact { time_s, slot, along, x_m, touch } = contact;
        let (place, side) = (timbre.place(along), (x_m / self.width_m).clamp(0.0, 1.0) - 0.5);
        let (right, left) = (FRAC_PI_2 * (0.5 + WIDTH * side)).sin_cos();
        let strike = |ear: usize, share: f64| Strike {
            frame,
            voice: 2 * slot + ear,
            place,
            touch: weakened(touch, share),
        };
        self.ringing.resize(self.ringing.len().max(slot + 1), Ringing::default());
        self.ringing[slot].take(timbre, place, contact);
        let mut faded = None;
        if !self.sounding.contains(&slot) && self.ringing[slot].power(time_s) > SILENT_PA2 {
            self.sounding.push(slot);
            faded = self.make_room(time_s);
        }
        // If it would itself be the quietest, it is not begun.
        if faded != Some(slot) {
            strikes.extend([strike(0, left), strike(1, right)]);
            let voices = faded.into_iter().flat_map(|slot| [2 * slot, 2 * slot + 1]);
            strikes.extend(voices.map(|voice| Strike::new(frame, voice, Touch::Fade)));
        }
    }

    /// The slot that must fall silent, if there are too many.
    fn make_room(&mut self, time_s: f64) -> Option<usize> {
        let powers = self.sounding.iter().map(|&slot| (self.ringing[slot].power(time_s), slot));
        let (power, slot) = (self.sounding.len() > self.budget)
            .then(|| powers.min_by(|a, b| a.0.total_cmp(&b.0)))??;
        self.forget(slot);
        self.fades += u64::from(power > SILENT_PA2);
        Some(slot)
    }
}

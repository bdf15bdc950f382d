//! How hard a recording or a live input drives a body.
//!
//! The force is such that a signal is about as loud as the body's keys. It is estimated for each note, and the estimate
//! is corrected by rendering one note, since on a sheet or a bridge it errs by up to 30 dB.

use std::f64::consts::TAU;

use eigentone_music::{Performance, peak};
use eigentone_synth::{Held, Partial, Touch, TouchEvent, Voice};

use crate::Exciter;

/// A signal that no key holds has the force of this velocity.
pub(crate) const SIGNAL_VELOCITY: f64 = 0.8;
/// The root mean square of the sound, for one of 1 in the signal, as a multiple of a blow's peak.
const GAIN: f64 = 1.5;
const RATE_HZ: f64 = 48_000.0;
/// A click stands for the signal. Half of its energy is white, and half is low-passed at this corner.
const BASS_HZ: f64 = 250.0;
const CLICK_FRAMES: usize = 256;
/// The click is held on the body for this long, so that the fade of its lifting misses it.
const HOLD_S: f64 = 0.03;
/// The frames for which the blow is heard, and the click.
const BLOW_FRAMES: usize = 4096;
const RING_FRAMES: usize = 16_384;

impl Exciter {
    /// The force that a signal gives the body, at a velocity from 0 to 1.
    pub fn signal(&self, velocity: f64) -> Held {
        Held::Signal { force_n: self.signal_correction() * self.estimated_signal_n(velocity) }
    }

    /// The force of a signal, but for a factor that is much the same for bodies of one kind.
    pub(crate) fn estimated_signal_n(&self, velocity: f64) -> f64 {
        let blow_pa = self.voice.onset_amplitudes(self.pulse(velocity)).fold(0.0, f64::hypot);
        // Noise of density S holds a mode of amplitude a at a·√(S/8σ). Pink noise has S = 1/f.
        let held_pa = |partial: &Partial| {
            partial.amplitude() / (8.0 * partial.hz() * (-partial.pole.re).max(1.0)).sqrt()
        };
        blow_pa / self.voice.partials.iter().map(held_pa).fold(1e-30, f64::hypot)
    }

    /// That factor.
    pub(crate) fn signal_correction(&self) -> f64 {
        let render = |touch: Touch, frames: usize| {
            let voices = vec![Voice { strain: None, cascade: None, ..self.voice.clone() }];
            let events = vec![TouchEvent::new(0, 0, touch)];
            Performance { voices, events, rate_hz: RATE_HZ, signal: Some(click().into()) }
                .dry(frames)
        };
        let blow_pa = f64::from(peak(&render(self.blow(SIGNAL_VELOCITY), BLOW_FRAMES)));
        let held = Held::Signal { force_n: self.estimated_signal_n(SIGNAL_VELOCITY) };
        let ring = render(Touch::Held(held, HOLD_S), RING_FRAMES);
        let ear_pa =
            |ear: usize| ring.iter().map(|frame| f64::from(frame[ear]).powi(2)).sum::<f64>().sqrt();
        Some(GAIN * blow_pa / ear_pa(0).max(ear_pa(1)))
            .filter(|factor| factor.is_normal())
            .unwrap_or(1.0)
    }
}

/// A click whose squares sum to 1.
fn click() -> Vec<f32> {
    let fall = (-TAU * BASS_HZ / RATE_HZ).exp();
    let bass = (0..CLICK_FRAMES as i32).map(|frame| (1.0 - fall * fall).sqrt() * fall.powi(frame));
    [1.0].into_iter().chain(bass).map(|sample| (sample / 2_f64.sqrt()) as f32).collect()
}

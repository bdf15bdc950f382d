//! One note on its own, straight ahead.

use eigentone_music::{Performance, Route};
use eigentone_synth::{Held, Pulse, Touch, TouchEvent, Voice};

use super::SolvedEnsemble;
use super::voice_pool::{Variation, VoicePool, VoiceSlot};

/// An SFZ envelope's release falls by about this much.
const RELEASE_DB: f64 = 78.0;

/// One note of an ensemble, heard alone and from straight ahead, as a sampler needs.
pub struct SingleNote {
    /// The note's voice, at its final pitch and gain.
    pub voice: Voice,
    slot: VoiceSlot,
    rate_hz: f64,
}

impl SingleNote {
    /// The note that a route plays, or `None` if its body is unsolved or cannot be heard at the rate.
    pub fn new(solved_ensemble: SolvedEnsemble<'_>, route: Route, rate_hz: f64) -> Option<Self> {
        let mut pool = VoicePool::default();
        pool.is_panned = true;
        pool.slot(solved_ensemble, route, rate_hz)?;
        Some(Self { voice: pool.voices.pop()?, slot: pool.slots.pop()?, rate_hz })
    }

    /// What the body's frequencies have been multiplied by.
    pub fn ratio(&self) -> f64 {
        self.slot.ratio
    }

    /// The touch at a MIDI velocity, `harder` than the default by up to 1 either way.
    pub fn touch(&self, velocity: u8, hold_s: f64, harder: f64) -> Touch {
        self.slot.touch(velocity, hold_s, Variation { stronger: 0.0, harder })
    }

    /// The touch that stops the note, if the note has a damper.
    pub fn damper(&self) -> Option<Touch> {
        self.slot.damper(f64::INFINITY)
    }

    /// The note, played once at time zero.
    pub fn performance(&self, touch: Touch) -> Performance {
        let events = vec![TouchEvent::new(0, 0, touch)];
        Performance {
            voices: vec![self.voice.clone()],
            events,
            rate_hz: self.rate_hz,
            signal: None,
        }
    }

    /// The voice as it rings under the note's damper, if there is one.
    pub fn damped(&self) -> Voice {
        match self.damper() {
            Some(Touch::Held(Held::Damper { resistance_n_s_m, .. }, _)) => {
                self.voice.clone().damped(resistance_n_s_m)
            }
            _ => self.voice.clone(),
        }
    }

    /// The time in which the note's low partials fall silent once it is let go.
    pub fn release_s(&self) -> f64 {
        let voice = self.damped();
        let pulse = Pulse { impulse_n_s: 1.0, duration_s: 1.0 / voice.partials[0].hz() };
        voice.ring_s(pulse, 20.0) * RELEASE_DB / 20.0
    }
}

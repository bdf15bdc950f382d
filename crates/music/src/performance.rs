//! A performance, which is touches on voices, and a bus, which is a performance under a fader.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use eigentone_synth::{Engine, EngineSettings, Frame, Held, Touch, TouchEvent, Voice};

use crate::{Fader, Mastering, master};

/// A tail is over once it has fallen this far.
const TAIL_DB: f64 = 70.0;
/// The longest tail, unless a length is asked for.
const MAX_TAIL_S: f64 = 60.0;
/// A firm damper partly holds its place still, and so takes longer than its resistance says.
const DAMPED_MARGIN: f64 = 2.0;
/// A voice that fades is silent after this long.
const FADE_S: f64 = 0.1;

/// Everything that decides a sound.
#[derive(Debug, Clone)]
pub struct Performance {
    /// The bodies that are played.
    pub voices: Vec<Voice>,
    /// The touches on the voices, in order of time.
    pub events: Vec<TouchEvent>,
    /// The sample rate.
    pub rate_hz: f64,
    /// The samples that any held signal follows, from the first frame.
    pub signal: Option<Arc<[f32]>>,
}

/// One input of a mix.
#[derive(Debug, Clone)]
pub struct Bus {
    /// The bus's sound.
    pub performance: Performance,
    /// The volume and pan that the sound passes through.
    pub fader: Fader,
    /// The index of the stem that the bus is part of.
    pub stem: usize,
}

impl Performance {
    /// The time by which every note has died away.
    pub fn natural_length_s(&self) -> f64 {
        // For each place on each voice, its last touch, and a damper that then stays on it.
        let mut last_touches = BTreeMap::new();
        let mut dampers = BTreeMap::new();
        // For each voice, when it last began a fade that no touch has ended.
        let mut fades_s = BTreeMap::new();
        for event @ &TouchEvent { frame, voice, place, touch } in &self.events {
            let time_s = frame as f64 / self.rate_hz;
            match touch {
                Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_) => {}
                Touch::Fade => _ = fades_s.insert(voice, time_s),
                Touch::Held(Held::Damper { resistance_n_s_m, .. }, _) => {
                    dampers.insert((voice, place), (time_s, resistance_n_s_m));
                }
                _ => {
                    last_touches.insert((voice, place), event);
                    dampers.remove(&(voice, place));
                    fades_s.remove(&voice);
                }
            }
        }
        let end_s = |&TouchEvent { frame, voice, place, touch }: &TouchEvent| {
            let faded_s = fades_s.get(&voice).map_or(f64::INFINITY, |time_s| time_s + FADE_S);
            let damper = dampers.get(&(voice, place));
            let voice = &self.voices[voice].at_place(place);
            let from_s = frame as f64 / self.rate_hz + touch.duration_s();
            let tail_s = |voice: &Voice| {
                voice.ring_s(voice.equivalent_pulse(touch), TAIL_DB).clamp(0.1, MAX_TAIL_S)
            };
            let damped_s = damper.map_or(f64::INFINITY, |&(time_s, resistance_n_s_m)| {
                time_s.max(from_s) + DAMPED_MARGIN * tail_s(&voice.clone().damped(resistance_n_s_m))
            });
            damped_s.min(faded_s).min(from_s + tail_s(voice))
        };
        last_touches.into_values().map(end_s).fold(0.0, f64::max)
    }

    /// An engine at rest for the voices. A bend, a slide or a change of pressure takes effect at the start of its
    /// hop, so a performance with any gets a short hop.
    pub fn engine(&self) -> Engine {
        let is_bent = self.events.iter().any(|event| {
            matches!(event.touch, Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_))
        });
        let settings = match is_bent {
            true => EngineSettings::live(self.rate_hz),
            false => EngineSettings::offline(self.rate_hz, &self.voices),
        };
        Engine::new(&self.voices, settings).with_signal(self.signal.clone())
    }

    /// Renders the first `frames`, in pascals.
    pub fn dry(&self, frames: usize) -> Vec<Frame> {
        let mut sound = Vec::with_capacity(frames);
        let Ok(()) = self.render(frames as u64, Mastering::Dry, |block| {
            sound.extend_from_slice(block);
            Ok::<_, Infallible>(())
        });
        sound
    }

    /// Hands the first `frames` to `sink` in blocks, until it fails.
    pub fn render<E>(
        &self,
        frames: u64,
        mastering: Mastering<'_>,
        sink: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut engine = self.engine();
        let mut events = self.events.iter().copied().peekable();
        let source = |block: &mut [Frame]| {
            engine.render(&mut events, block);
            Ok(())
        };
        master(source, frames, self.rate_hz, mastering, sink)
    }
}

impl From<Performance> for Bus {
    fn from(performance: Performance) -> Self {
        Self { performance, fader: Fader::default(), stem: 0 }
    }
}

//! Strikes on voices, and several such under their faders.

use std::collections::BTreeMap;
use std::convert::Infallible;

use eigentone_synth::{Engine, Frame, Held, Settings, Strike, Touch, Voice};

use crate::{Fader, Level, master};

/// A tail is over once it has fallen this far.
const TAIL_DB: f64 = 70.0;
/// The longest tail, unless a length is asked for.
const LONGEST_TAIL_S: f64 = 60.0;
/// A firm damper partly holds its place still, and so takes longer than its resistance says.
const DAMPED_MARGIN: f64 = 2.0;
/// A voice that fades is silent after this long.
const FADE_S: f64 = 0.1;

/// Everything that decides a sound.
#[derive(Debug, Clone)]
pub struct Performance {
    /// The bodies.
    pub voices: Vec<Voice>,
    /// In order of time.
    pub strikes: Vec<Strike>,
    /// Samples a second.
    pub rate_hz: f64,
}

/// One share of a mix.
#[derive(Debug, Clone)]
pub struct Bus {
    /// Its sound.
    pub performance: Performance,
    /// What that passes through.
    pub fader: Fader,
    /// The index of the stem that it is part of.
    pub stem: usize,
}

impl Performance {
    /// The time by which every note has died away.
    pub fn natural_length_s(&self) -> f64 {
        // For each place on each voice, its last touch, and a damper that then stays on it.
        let (mut lasts, mut dampers) = (BTreeMap::new(), BTreeMap::new());
        // For each voice, when it last began a fade that no touch has ended.
        let mut fades_s = BTreeMap::new();
        for strike @ &Strike { frame, voice, place, touch } in &self.strikes {
            let time_s = frame as f64 / self.rate_hz;
            match touch {
                Touch::Bend(_) => {}
                Touch::Fade => _ = fades_s.insert(voice, time_s),
                Touch::Held(Held::Damper { resistance }, _) => {
                    dampers.insert((voice, place), (time_s, resistance));
                }
                _ => {
                    lasts.insert((voice, place), strike);
                    dampers.remove(&(voice, place));
                    fades_s.remove(&voice);
                }
            }
        }
        let end_s = |&Strike { frame, voice, place, touch }: &Strike| {
            let faded_s = fades_s.get(&voice).map_or(f64::INFINITY, |time_s| time_s + FADE_S);
            let (damper, voice) = (dampers.get(&(voice, place)), &self.voices[voice].at(place));
            let from_s = frame as f64 / self.rate_hz + touch.duration_s();
            let tail_s = |voice: &Voice| {
                voice.ring_s(touch.like_pulse(voice), TAIL_DB).clamp(0.1, LONGEST_TAIL_S)
            };
            let damped_s = damper.map_or(f64::INFINITY, |&(time_s, resistance)| {
                time_s.max(from_s) + DAMPED_MARGIN * tail_s(&voice.clone().damped(resistance))
            });
            damped_s.min(faded_s).min(from_s + tail_s(voice))
        };
        lasts.into_values().map(end_s).fold(0.0, f64::max)
    }

    /// A still engine for its voices. A bend takes effect at the start of its hop, so with any that is short.
    pub fn engine(&self) -> Engine {
        let is_bent = self.strikes.iter().any(|strike| matches!(strike.touch, Touch::Bend(_)));
        let settings = match is_bent {
            true => Settings::live(self.rate_hz),
            false => Settings::offline(self.rate_hz, &self.voices),
        };
        Engine::new(&self.voices, settings)
    }

    /// Its first `frames`, in pascals.
    pub fn dry(&self, frames: usize) -> Vec<Frame> {
        let mut sound = Vec::with_capacity(frames);
        let Ok(()) = self.render(frames as u64, Level::Dry, |block| {
            sound.extend_from_slice(block);
            Ok::<_, Infallible>(())
        });
        sound
    }

    /// Hands the first `frames` to `sink` in blocks, until it fails.
    pub fn render<E>(
        &self,
        frames: u64,
        level: Level<'_>,
        sink: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut engine, mut strikes) = (self.engine(), self.strikes.iter().copied().peekable());
        let source = |block: &mut [Frame]| {
            engine.render(&mut strikes, block);
            Ok(())
        };
        master(source, (frames, self.rate_hz), level, sink)
    }
}

impl From<Performance> for Bus {
    fn from(performance: Performance) -> Self {
        Self { performance, fader: Fader::default(), stem: 0 }
    }
}

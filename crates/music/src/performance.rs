//! Rendering strikes on voices as a stream, so that memory does not grow with its length.

use std::collections::BTreeMap;

use eigentone_synth::{
    Chain, Effects, Engine, Frame, Held, Limiter, Settings, Strike, Touch, Voice,
};

const BLOCK: usize = 8192;
/// A finished sound fades over its last moment, in case it is cut while ringing.
const FADE_S: f64 = 0.02;
/// A tail is over once it has fallen this far.
const TAIL_DB: f64 = 70.0;
/// The longest tail, unless a length is asked for.
const LONGEST_TAIL_S: f64 = 60.0;
/// A firm damper partly holds its place still, and so takes longer than its resistance says.
const DAMPED_MARGIN: f64 = 2.0;

/// What is done to the pressure at the ears.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Level<'a> {
    /// Nothing: samples are pascals.
    Dry,
    /// A pressure, usually the dry sound's peak, becomes full scale, and then the effects act.
    Wet(f32, &'a Effects),
    /// The same; then a level, usually that sound's peak, becomes full scale, and the limiter and
    /// the fade act.
    Finished(f32, &'a Effects, f32),
}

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

impl Performance {
    /// The time by which every note has died away.
    pub fn natural_length_s(&self) -> f64 {
        // For each voice, its last touch, and a damper that then stays on it.
        let (mut lasts, mut dampers) = (BTreeMap::new(), BTreeMap::new());
        for strike @ &Strike { frame, voice, touch } in &self.strikes {
            if let Touch::Held(Held::Damper { resistance }, _) = touch {
                dampers.insert(voice, (frame as f64 / self.rate_hz, resistance));
            } else {
                lasts.insert(voice, strike);
                dampers.remove(&voice);
            }
        }
        let end_s = |&Strike { frame, voice, touch }: &Strike| {
            let (damper, voice) = (dampers.get(&voice), &self.voices[voice]);
            let from_s = frame as f64 / self.rate_hz + touch.duration_s();
            let tail_s = |voice: &Voice| {
                voice.ring_s(touch.like_pulse(voice), TAIL_DB).clamp(0.1, LONGEST_TAIL_S)
            };
            let damped_s = damper.map_or(f64::INFINITY, |&(time_s, resistance)| {
                let damped = voice.clone().changed(|partial| {
                    partial.pole.re -= resistance * partial.other_input.powi(2) / 2.0;
                });
                time_s.max(from_s) + DAMPED_MARGIN * tail_s(&damped)
            });
            damped_s.min(from_s + tail_s(voice))
        };
        lasts.into_values().map(end_s).fold(0.0, f64::max)
    }

    /// A still engine for its voices.
    pub fn engine(&self) -> Engine {
        Engine::new(&self.voices, Settings::offline(self.rate_hz, &self.voices))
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
        self.render_from(source, frames, level, sink)
    }

    /// The same, where `source` fills each block with the next of the dry sound.
    pub fn render_from<E>(
        &self,
        mut source: impl FnMut(&mut [Frame]) -> Result<(), E>,
        frames: u64,
        level: Level<'_>,
        mut sink: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut limiter = Limiter::new(self.rate_hz);
        let mut wet = match level {
            Level::Dry => None,
            Level::Wet(full_scale_pa, effects) | Level::Finished(full_scale_pa, effects, _) => {
                Some((full_scale_pa, Chain::new(effects, self.rate_hz)))
            }
        };
        let mut produce = |block: &mut [Frame]| {
            source(block)?;
            if let Some((full_scale_pa, chain)) = &mut wet {
                block.as_flattened_mut().iter_mut().for_each(|sample| *sample /= *full_scale_pa);
                chain.process(block);
            }
            if let Level::Finished(.., full_scale) = level {
                block.as_flattened_mut().iter_mut().for_each(|sample| *sample /= full_scale);
                limiter.process(block);
            }
            Ok(())
        };

        let mut buffer = vec![[0.0; 2]; BLOCK];
        let mut fade_frames = 0;
        if matches!(level, Level::Finished(..)) {
            // Running ahead by the limiter's delay keeps onsets on their samples.
            produce(&mut buffer[..Limiter::DELAY])?;
            fade_frames = ((FADE_S * self.rate_hz) as u64).min(frames / 2);
        }
        let mut left = frames;
        while left > 0 {
            let block = &mut buffer[..left.min(BLOCK as u64) as usize];
            produce(block)?;
            left -= block.len() as u64;
            for (frame, after) in block.iter_mut().rev().zip(left..fade_frames) {
                *frame = frame.map(|sample| sample * after as f32 / fade_frames as f32);
            }
            sink(block)?;
        }
        Ok(())
    }
}

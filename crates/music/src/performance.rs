//! Rendering strikes on voices as a stream, so that memory does not grow with its length.

use std::collections::BTreeMap;

use eigentone_synth::{Engine, Frame, Limiter, Settings, Strike, Voice};

const BLOCK: usize = 8192;
/// A finished sound fades over its last moment, in case it is cut while ringing.
const FADE_S: f64 = 0.02;
/// A tail is over once it has fallen this far.
const TAIL_DB: f64 = 70.0;
/// The longest tail, unless a length is asked for.
const LONGEST_TAIL_S: f64 = 60.0;

/// What is done to the pressure at the ears.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Level {
    /// Nothing: samples are pascals.
    Dry,
    /// This pressure becomes full scale; then the limiter and the fade act.
    Finished {
        /// The pressure, usually the dry sound's peak.
        full_scale_pa: f32,
    },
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
        let last_strikes: BTreeMap<_, _> =
            self.strikes.iter().map(|strike| (strike.voice, strike)).collect();
        let end_s = |strike: &Strike| {
            let tail_s =
                self.voices[strike.voice].ring_s(strike.pulse, TAIL_DB).clamp(0.1, LONGEST_TAIL_S);
            strike.frame as f64 / self.rate_hz + tail_s
        };
        last_strikes.into_values().map(end_s).fold(0.0, f64::max)
    }

    /// A still engine for its voices.
    pub fn engine(&self) -> Engine {
        Engine::new(&self.voices, Settings::offline(self.rate_hz, &self.voices))
    }

    /// Hands the first `frames` to `sink` in blocks, until it fails.
    pub fn render<E>(
        &self,
        frames: u64,
        level: Level,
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
        level: Level,
        mut sink: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut limiter = Limiter::new(self.rate_hz);
        let mut produce = |block: &mut [Frame]| {
            source(block)?;
            if let Level::Finished { full_scale_pa } = level {
                block.as_flattened_mut().iter_mut().for_each(|sample| *sample /= full_scale_pa);
                limiter.process(block);
            }
            Ok(())
        };

        let mut buffer = vec![[0.0; 2]; BLOCK];
        let mut fade_frames = 0;
        if level != Level::Dry {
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

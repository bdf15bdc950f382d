//! From pressure to a finished sound, as a stream, so that memory does not grow with its length.

use eigentone_synth::{Chain, Effects, Frame, Limiter};

use crate::Fader;

const BLOCK: usize = 8192;
/// A finished sound fades over its last moment, in case it is cut while ringing.
const FADE_S: f64 = 0.02;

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

/// Hands some `frames` to `sink` in blocks, until it fails. `source` fills each block with the next
/// of the dry sound; all but the last are a whole number of a fader's ramps.
pub fn master<E>(
    mut source: impl FnMut(&mut [Frame]) -> Result<(), E>,
    (frames, rate_hz): (u64, f64),
    level: Level<'_>,
    mut sink: impl FnMut(&[Frame]) -> Result<(), E>,
) -> Result<(), E> {
    const { assert!(BLOCK.is_multiple_of(Fader::RAMP) && Limiter::DELAY.is_multiple_of(Fader::RAMP)) };
    let mut limiter = Limiter::new(rate_hz);
    let mut wet = match level {
        Level::Dry => None,
        Level::Wet(full_scale_pa, effects) | Level::Finished(full_scale_pa, effects, _) => {
            Some((full_scale_pa, Chain::new(effects, rate_hz)))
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
        fade_frames = ((FADE_S * rate_hz) as u64).min(frames / 2);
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

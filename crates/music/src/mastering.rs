//! From pressure to a finished sound, as a stream, so that memory does not grow with its length.

use eigentone_synth::{EffectChain, Effects, Frame, Limiter};

use crate::Fader;

const BLOCK: usize = 8192;
/// A finished sound fades over its last moment, in case it is cut while ringing.
const FADE_S: f64 = 0.02;

/// How far the pressure at the ears is taken towards a finished sound.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mastering<'a> {
    /// Nothing is done: the samples are pascals.
    Dry,
    /// The pressure is scaled, and then the effects act.
    Wet {
        /// The pressure that becomes full scale, usually the dry sound's peak.
        full_scale_pa: f32,
        /// The effects to apply.
        effects: &'a Effects,
    },
    /// The wet sound is scaled again, limited, and faded out at its end.
    Finished {
        /// The pressure that is full scale to the effects.
        full_scale_pa: f32,
        /// The effects to apply.
        effects: &'a Effects,
        /// The level of the wet sound that is full scale to the limiter, usually its peak.
        full_scale: f32,
    },
}

/// Hands some `frames` to `sink` in blocks, until it fails. `source` fills each block with the next
/// of the dry sound; all but the last are a whole number of a fader's ramps.
pub fn master<E>(
    mut source: impl FnMut(&mut [Frame]) -> Result<(), E>,
    frames: u64,
    rate_hz: f64,
    mastering: Mastering<'_>,
    mut sink: impl FnMut(&[Frame]) -> Result<(), E>,
) -> Result<(), E> {
    const { assert!(BLOCK.is_multiple_of(Fader::RAMP) && Limiter::DELAY.is_multiple_of(Fader::RAMP)) };
    let mut limiter = Limiter::new(rate_hz);
    let mut wet = match mastering {
        Mastering::Dry => None,
        Mastering::Wet { full_scale_pa, effects }
        | Mastering::Finished { full_scale_pa, effects, .. } => {
            Some((full_scale_pa, EffectChain::new(effects, rate_hz)))
        }
    };
    let mut produce = |block: &mut [Frame]| {
        source(block)?;
        if let Some((full_scale_pa, chain)) = &mut wet {
            block.as_flattened_mut().iter_mut().for_each(|sample| *sample /= *full_scale_pa);
            chain.process(block);
        }
        if let Mastering::Finished { full_scale, .. } = mastering {
            block.as_flattened_mut().iter_mut().for_each(|sample| *sample /= full_scale);
            limiter.process(block);
        }
        Ok(())
    };

    let mut buffer = vec![[0.0; 2]; BLOCK];
    let mut fade_frames = 0;
    if matches!(mastering, Mastering::Finished { .. }) {
        // Running ahead by the limiter's delay keeps onsets on their samples.
        produce(&mut buffer[..Limiter::DELAY])?;
        fade_frames = ((FADE_S * rate_hz) as u64).min(frames / 2);
    }
    let mut frames_left = frames;
    while frames_left > 0 {
        let block = &mut buffer[..frames_left.min(BLOCK as u64) as usize];
        produce(block)?;
        frames_left -= block.len() as u64;
        for (frame, after) in block.iter_mut().rev().zip(frames_left..fade_frames) {
            *frame = frame.map(|sample| sample * after as f32 / fade_frames as f32);
        }
        sink(block)?;
    }
    Ok(())
}

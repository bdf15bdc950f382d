//! A soft limiter that looks ahead, so it rides the gain and never bends the waveform.

use crate::Frame;

/// Frames over which the gain moves in one straight line.
const BLOCK: usize = 64;
const RELEASE_S: f32 = 0.15;

/// Keeps both channels under [`Limiter::CEILING`] with one gain.
#[derive(Debug, Clone)]
pub struct Limiter {
    /// The block being output and then overwritten, and the block after it.
    blocks: [[Frame; BLOCK]; 2],
    position: usize,
    /// The gain at the start and the end of the block being output.
    gains: [f32; 2],
    release: f32,
}

impl Limiter {
    /// The frames by which the output lags the input.
    pub const DELAY: usize = 2 * BLOCK;
    /// The level, −3 dB, up to which peaks pass unchanged.
    pub const KNEE: f32 = 0.708;
    /// The level, −1 dB, that no output sample exceeds.
    pub const CEILING: f32 = 0.891;

    /// A limiter at rest.
    pub fn new(rate_hz: f64) -> Self {
        let release = 1.0 - (-(BLOCK as f32) / (RELEASE_S * rate_hz as f32)).exp();
        Self { blocks: [[[0.0; 2]; BLOCK]; 2], position: 0, gains: [1.0; 2], release }
    }

    /// Replaces each frame by the limited one from [`Self::DELAY`] frames before.
    pub fn process(&mut self, frames: &mut [Frame]) {
        for frame in frames {
            let [start, end] = self.gains;
            let gain = start + (end - start) * self.position as f32 / BLOCK as f32;
            *frame = std::mem::replace(&mut self.blocks[0][self.position], *frame)
                .map(|sample| sample * gain);
            self.position = (self.position + 1) % BLOCK;
            if self.position == 0 {
                self.blocks.swap(0, 1);
                // Both ends of a ramp are safe for its block, so all of it is.
                let samples = self.blocks.as_flattened().as_flattened();
                let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
                self.gains = [end, safe_gain(peak).min(end + (1.0 - end) * self.release)];
            }
        }
    }
}

fn safe_gain(peak: f32) -> f32 {
    if peak <= Limiter::KNEE {
        return 1.0;
    }
    let room = 0.9999 * Limiter::CEILING - Limiter::KNEE;
    (Limiter::KNEE + room * ((peak - Limiter::KNEE) / room).tanh()) / peak
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited(input: &[Frame]) -> Vec<Frame> {
        let mut frames = [input, &[[0.0; 2]; Limiter::DELAY]].concat();
        let mut limiter = Limiter::new(48_000.0);
        frames.chunks_mut(37).for_each(|chunk| limiter.process(chunk));
        frames.split_off(Limiter::DELAY)
    }

    #[test]
    fn quiet_sound_passes_unchanged() {
        let input: Vec<_> = (0..1000).map(|n| [0.7 * (n as f32).sin(), 0.1]).collect();
        assert_eq!(limited(&input), input);
    }

    #[test]
    fn bursts_stay_under_the_ceiling_with_a_gain_that_never_jumps() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut burst = || if random.u32(..300) == 0 { 200.0 * (random.f32() - 0.5) } else { 0.5 };
        let input: Vec<_> = (0..50_000).map(|_| [burst(), 0.25]).collect();
        let output = limited(&input);
        assert!(output.as_flattened().iter().all(|sample| sample.abs() <= Limiter::CEILING));
        assert!(output.windows(2).all(|pair| (pair[1][1] - pair[0][1]).abs() <= 0.25 / 63.0));
    }
}

//! The audio callback: stereo frames in, a device's samples out.

use eigentone_synth::{Frame, Player};

/// Frames asked of the source at once.
const BLOCK: usize = 512;

/// Where sound comes from. It is called on the audio thread.
pub trait AudioSource: Send + 'static {
    /// Fills `output` with the next frames, without allocating, locking or waiting.
    fn render(&mut self, output: &mut [Frame]);
}

impl AudioSource for Player {
    fn render(&mut self, output: &mut [Frame]) {
        Self::render(self, output);
    }
}

/// A device's audio callback: a source, fitted to the device's channels and sample format.
pub struct AudioCallback<S> {
    source: S,
    channels: usize,
}

impl<S: AudioSource> AudioCallback<S> {
    /// A callback for some channels. A mono device gets the mean of left and right, and channels beyond the
    /// second get silence.
    pub fn new(source: S, channels: usize) -> Self {
        Self { source, channels }
    }

    /// Fills a buffer of interleaved samples, of any length.
    pub fn fill<T>(&mut self, samples: &mut [T], convert: impl Fn(f32) -> T) {
        let mut frames = [[0.0; 2]; BLOCK];
        for block in samples.chunks_mut(BLOCK * self.channels) {
            let frames = &mut frames[..block.len() / self.channels];
            self.source.render(frames);
            for (samples, &mut [left, right]) in block.chunks_mut(self.channels).zip(frames) {
                let first = if self.channels == 1 { (left + right) / 2.0 } else { left };
                let values = [first, right].into_iter().chain(std::iter::repeat(0.0));
                samples.iter_mut().zip(values).for_each(|(sample, value)| *sample = convert(value));
            }
        }
    }
}

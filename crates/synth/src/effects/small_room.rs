//! The small room in which a sound is heard by default: early reflections, and then a short reverberation.
//!
//! The side walls are heard as a figure-of-eight microphone hears them, in opposite phase at the two
//! ears. So they widen the sound, but leave its mono sum alone and make no key louder than the next.

use super::reverb::SUBNORMAL_GUARD;
use crate::Frame;

/// The time in which the reverberation falls by 60 dB.
pub(super) const T60_S: f64 = 0.6;
/// The reverberation's share of the power. It is fitted to what lies between the partials of recorded keyboards.
const LATE_SHARE: f64 = 0.015;
/// Each reflection's delay in seconds, and its gain at the left and the right ear: the floor, the near and
/// the far side wall, and those walls by way of the ceiling and of each other. The walls' gains are fitted
/// to the correlation between the channels of recordings.
const REFLECTIONS: [(f64, [f32; 2]); 5] = [
    (0.0049, [0.05, 0.05]),
    (0.0083, [0.3, -0.3]),
    (0.0131, [-0.21, 0.21]),
    (0.0173, [0.13, -0.13]),
    (0.0241, [-0.1, 0.1]),
];
const LINES: usize = 8;
/// The delays of the feedback network, of which no two are in a simple ratio.
const LINES_S: [f64; LINES] = [0.0167, 0.0193, 0.0227, 0.0257, 0.0293, 0.0331, 0.0379, 0.0431];
/// The frames that are processed together. At the lowest sample rate, the shortest line is longer.
const BLOCK: usize = 128;

/// A delay line that keeps each sample twice, so that any block of it is one slice.
struct Delay {
    samples: Vec<f32>,
    /// The position of the next sample, in the first half.
    position: usize,
}

impl Delay {
    fn new(max_frames: usize) -> Self {
        Self { samples: vec![0.0; 2 * (max_frames + BLOCK)], position: 0 }
    }

    /// The samples from one that was pushed `frames` ago.
    fn since(&self, frames: usize) -> &[f32] {
        &self.samples[self.position + self.samples.len() / 2 - frames..]
    }

    fn push(&mut self, block: &[f32]) {
        let length = self.samples.len() / 2;
        let (first, wrapped) = block.split_at(block.len().min(length - self.position));
        for half in self.samples.chunks_mut(length) {
            half[self.position..][..first.len()].copy_from_slice(first);
            half[..wrapped.len()].copy_from_slice(wrapped);
        }
        self.position = (self.position + block.len()) % length;
    }
}

/// One line of the feedback network.
struct Line {
    delay: Delay,
    frames: usize,
    gain: f32,
}

pub(super) struct SmallRoom {
    input: Delay,
    reflections: [(usize, [f32; 2]); REFLECTIONS.len()],
    lines: [Line; LINES],
    /// Each line averages two samples this far apart, so that the treble dies sooner.
    averaged_frames: usize,
    late_gain: f32,
    block_frames: usize,
}

impl SmallRoom {
    pub(super) fn new(rate_hz: f64) -> Self {
        let frames = |time_s: f64| ((time_s * rate_hz) as usize).max(1);
        let averaged_frames = frames(1.0 / 44_000.0);
        let kept = |time_s: f64| 0.001_f64.powf(time_s / T60_S);
        let line = |time_s: f64| Line {
            delay: Delay::new(frames(time_s) + averaged_frames),
            frames: frames(time_s),
            // The Hadamard matrix multiplies the power by LINES, and the average doubles the amplitude.
            gain: (kept(time_s) / 2.0 / (LINES as f64).sqrt()) as f32,
        };
        let kept_power = kept(LINES_S.iter().sum::<f64>() / LINES as f64).powi(2);
        let reflections = REFLECTIONS.map(|(time_s, gains)| (frames(time_s), gains));
        Self {
            input: Delay::new(reflections[REFLECTIONS.len() - 1].0),
            reflections,
            lines: LINES_S.map(line),
            averaged_frames,
            late_gain: (LATE_SHARE * (1.0 - kept_power) / kept_power).sqrt() as f32,
            block_frames: BLOCK.min(frames(LINES_S[0])),
        }
    }

    pub(super) fn reset(&mut self) {
        let delays = self.lines.iter_mut().map(|line| &mut line.delay).chain([&mut self.input]);
        delays.for_each(|delay| delay.samples.fill(0.0));
    }

    /// Adds the room to some frames, at the gain that `gain_at` gives for each one's index.
    pub(super) fn process(&mut self, frames: &mut [Frame], gain_at: impl Fn(usize) -> f32) {
        let starts = (0..).step_by(self.block_frames);
        for (block, start) in frames.chunks_mut(self.block_frames).zip(starts) {
            self.process_block(block, |index| gain_at(start + index));
        }
    }

    fn process_block(&mut self, frames: &mut [Frame], gain_at: impl Fn(usize) -> f32) {
        let count = frames.len();
        let mut middle = [0.0; BLOCK];
        for (middle, [left, right]) in middle.iter_mut().zip(&*frames) {
            *middle = (left + right) / 2.0 + SUBNORMAL_GUARD;
        }
        self.input.push(&middle[..count]);

        let mut echoes = [[0.0; BLOCK]; LINES];
        for (echoes, line) in echoes.iter_mut().zip(&self.lines) {
            let [newer, older] =
                [0, self.averaged_frames].map(|more| line.delay.since(line.frames + more));
            for ((echo, newer), older) in echoes[..count].iter_mut().zip(newer).zip(older) {
                *echo = line.gain * (newer + older);
            }
        }
        hadamard(&mut echoes);
        let mut heard = [echoes[3], echoes[5]];
        heard.as_flattened_mut().iter_mut().for_each(|echo| *echo *= self.late_gain);
        for (echoes, line) in echoes.iter_mut().zip(&mut self.lines) {
            echoes.iter_mut().zip(&middle).for_each(|(echo, middle)| *echo += middle);
            line.delay.push(&echoes[..count]);
        }

        for (delay_frames, gains) in self.reflections {
            let reflected = self.input.since(delay_frames + count);
            for (heard, gain) in heard.iter_mut().zip(gains) {
                heard[..count]
                    .iter_mut()
                    .zip(reflected)
                    .for_each(|(sum, sample)| *sum += gain * sample);
            }
        }
        for (index, ((frame, left), right)) in
            frames.iter_mut().zip(&heard[0]).zip(&heard[1]).enumerate()
        {
            let gain = gain_at(index);
            *frame = [frame[0] + gain * left, frame[1] + gain * right];
        }
    }
}

/// Mixes every line into every other, by sums and differences.
fn hadamard(lines: &mut [[f32; BLOCK]; LINES]) {
    for span in [1, 2, 4] {
        for group in lines.chunks_mut(2 * span) {
            let (low, high) = group.split_at_mut(span);
            for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}

//! One recording of one note, faded or looped.

use std::f32::consts::PI;
use std::ops::Range;

use eigentone_model::ExtremeByValue;
use eigentone_music::Performance;
use eigentone_synth::Frame;

/// A held note is recorded for this long, by when even a slow bow has settled.
pub(super) const HELD_S: f64 = 6.0;
/// The shortest and the longest loop.
const LOOP_S: [f64; 2] = [1.0, 1.5];
/// A loop's end is blended over this long into what comes before its start.
const BLEND_S: f64 = 0.25;
/// The sound that follows a loop, for a player that reads ahead.
const AFTER_S: f64 = 0.05;
/// How many frames are compared for each length of loop.
const PROBES: usize = 400;

#[derive(Clone)]
pub(super) struct Sample {
    pub(super) frames: Vec<Frame>,
    pub(super) looped: Option<Range<usize>>,
}

impl Sample {
    /// Renders a note, in pascals. A note that is not held fades over its last quarter.
    pub(super) fn record(performance: &Performance, seconds: f64, is_held: bool) -> Self {
        let count = (seconds * performance.rate_hz) as usize;
        let mut frames = performance.dry(count);
        let looped = is_held.then(|| make_loop(&mut frames, performance.rate_hz));
        let tail = &mut frames[looped.as_ref().map_or(count - count / 4, |range| range.end)..];
        let last = (tail.len() - 1) as f32;
        for (index, frame) in tail.iter_mut().enumerate() {
            let left = 1.0 - index as f32 / last;
            *frame = frame.map(|sample| sample * left * left * (3.0 - 2.0 * left));
        }
        Self { frames, looped }
    }

    pub(super) fn peak(&self) -> f32 {
        self.frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }
}

/// Finds the length at which the sound best repeats, and blends away what still differs.
fn make_loop(frames: &mut [Frame], rate_hz: f64) -> Range<usize> {
    let [shortest, longest, blend, after] =
        [LOOP_S[0], LOOP_S[1], BLEND_S, AFTER_S].map(|seconds| (seconds * rate_hz) as usize);
    let end = frames.len() - after;
    // Uneven steps, so that no partial hides between them.
    let probes: Vec<_> = (0..PROBES)
        .map(|probe| end - 1 - ((probe as f64 * 0.618_034).fract() * blend as f64) as usize)
        .collect();
    let correlation = |length: usize| {
        let pairs = probes.iter().flat_map(|&at| frames[at].into_iter().zip(frames[at - length]));
        let mut cross = 0.0;
        let mut power = f64::MIN_POSITIVE;
        for (a, b) in pairs.map(|(a, b)| (f64::from(a), f64::from(b))) {
            cross += 2.0 * a * b;
            power = power + a * a + b * b;
        }
        (cross / power, length)
    };
    let best = (shortest..longest).map(correlation).max_by_value(|&(correlation, _)| correlation);
    let (correlation, length) = best.expect("a loop has a length");
    for (step, at) in (end - blend..frames.len()).enumerate() {
        let earlier = (PI / 2.0 * (step as f32 / blend as f32).min(1.0)).sin().powi(2);
        // Sounds that are unlike add in power, and would dip.
        let power = 1.0 - 2.0 * earlier * (1.0 - earlier) * (1.0 - correlation.max(0.0) as f32);
        frames[at] = [0, 1].map(|ear| {
            (frames[at][ear] * (1.0 - earlier) + frames[at - length][ear] * earlier) / power.sqrt()
        });
    }
    end - length..end
}

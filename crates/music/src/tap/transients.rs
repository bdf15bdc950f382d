//! The sudden sounds in a recording, and which of them are taps.
//!
//! An onset spreads power into bins that had none, even when the piece is still ringing. A tap then
//! leaves tones that were not there, or changes those that were. A click leaves them as they would have been.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_model::{ExtremeByValue, SortByValue};
use eigentone_synth::Frame;
use realfft::{RealFftPlanner, RealToComplex};
use rustfft::num_complex::{Complex32, Complex64};

use super::signal::{blackman, quantile};

/// The window in which onsets are looked for, and the one in which tones are compared across them.
const ONSET_WINDOW_S: f64 = 0.021;
const TONE_WINDOW_S: f64 = 0.043;
/// A window moves by a quarter of itself. It is compared with those from 4 to 12 steps before.
const STEPS: usize = 4;
const REMEMBERED_STEPS: usize = 12;
/// Power is new where it is this many times the most that those had. A cymbal's shimmer stays under that.
const NEW_POWER: f32 = 16.0;
/// A transient has at least this share of the greatest one's new power.
const MIN_TRANSIENT_SHARE: f64 = 3e-5;
const MAX_TRANSIENTS: usize = 400;
/// A mallet's bounce or a resonator's swell within this time belongs to the tap before it.
const BOUNCE_S: f64 = 0.11;
/// A tone's bin has this many times the median power of the bins within this reach.
const TONE_PROMINENCE: f64 = 10.0;
const TONE_REACH: usize = 12;
/// A tap is of use until its strongest tone has fallen to this share of its power.
const USEFUL_FALL: f64 = 3e-4;

/// One sudden sound. Powers are in any one unit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Transient {
    /// The frame at which the sound starts.
    pub(super) start: usize,
    /// Whether this is only what sounds as the recording starts, which may be the room's hum.
    pub(super) is_at_start: bool,
    /// The new power at the onset, tonal or not.
    pub(super) onset_power: f64,
    /// The power of the tones that the sound adds, a moment later.
    pub(super) tone_power: f64,
    /// Whether the tones after the sound differ from what those before it would have become.
    pub(super) changes_tones: bool,
    /// The frequency of the strongest added tone, in cycles a frame.
    strongest_cycles: f64,
    /// The power of the noise round the strongest added tone.
    noise_power: f64,
}

/// A Blackman window and its transform.
struct BlackmanFft {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
}

/// Finds and measures the transients of one recording.
pub(super) struct TransientFinder<'a> {
    frames: &'a [Frame],
    rate_hz: f64,
    onsets: BlackmanFft,
    tones: BlackmanFft,
}

impl BlackmanFft {
    fn new(window_s: f64, rate_hz: f64) -> Self {
        let size = 1 << (window_s * rate_hz).log2().round() as u32;
        let window = (0..size).map(|at| blackman(at, size) as f32).collect();
        Self { fft: RealFftPlanner::new().plan_fft_forward(size), window }
    }

    fn len(&self) -> usize {
        self.window.len()
    }

    /// Each ear's bins for the window from a frame, with silence beyond both ends of the recording.
    fn bins(&self, frames: &[Frame], first: isize) -> [Vec<Complex32>; 2] {
        [0, 1].map(|ear| {
            let sample = |(at, weight): (isize, &f32)| {
                frames.get(at.cast_unsigned()).map_or(0.0, |frame| frame[ear] * weight)
            };
            let mut input: Vec<_> = (first..).zip(&self.window).map(sample).collect();
            let mut output = self.fft.make_output_vec();
            self.fft.process(&mut input, &mut output).expect("the buffers are the transform's own");
            output
        })
    }
}

impl<'a> TransientFinder<'a> {
    pub(super) fn new(frames: &'a [Frame], rate_hz: f64) -> Self {
        let [onsets, tones] = [ONSET_WINDOW_S, TONE_WINDOW_S].map(|s| BlackmanFft::new(s, rate_hz));
        Self { frames, rate_hz, onsets, tones }
    }

    /// The transients in order of time. Whatever sounds as the recording starts is one.
    pub(super) fn transients(&self) -> Vec<Transient> {
        let powers = self.new_powers();
        let min_power = MIN_TRANSIENT_SHARE * powers.iter().copied().fold(0.0, f64::max);
        let is_peak = |&step: &usize| {
            let near = &powers[step.saturating_sub(6)..powers.len().min(step + 7)];
            powers[step] > min_power && near.iter().all(|&other| other <= powers[step])
        };
        let mut peaks: Vec<_> = (0..powers.len()).filter(is_peak).collect();
        peaks.sort_falling(|&bin| powers[bin]);
        peaks.truncate(MAX_TRANSIENTS);
        let measured = |peak: usize| {
            let start = self.start_before(&powers, peak);
            Transient {
                is_at_start: start.is_none(),
                ..self.measured(start.unwrap_or(0), powers[peak])
            }
        };
        let mut transients: Vec<_> = peaks.into_iter().map(measured).collect();
        transients.sort_by_key(|transient| transient.start);
        transients.dedup_by(|later, earlier| {
            let is_bounce = later.start < earlier.start + (BOUNCE_S * self.rate_hz) as usize
                && later.tone_power < 30.0 * earlier.tone_power;
            if is_bounce {
                earlier.onset_power = earlier.onset_power.max(later.onset_power);
                earlier.tone_power = earlier.tone_power.max(later.tone_power);
            }
            is_bounce
        });
        transients
    }

    /// For how many frames a transient's strongest tone stands clear of the noise, up to the frame
    /// `end`.
    pub(super) fn useful_frames(&self, transient: &Transient, end: usize) -> usize {
        let turn = Complex64::cis(-TAU * transient.strongest_cycles);
        let power = |frames: &[Frame]| {
            let of_ear = |ear: usize| {
                let samples = frames
                    .iter()
                    .zip(&self.tones.window)
                    .map(|(frame, weight)| frame[ear] * weight);
                samples
                    .fold(Complex64::ZERO, |sum, sample| sum * turn + f64::from(sample))
                    .norm_sqr()
            };
            of_ear(0) + of_ear(1)
        };
        let powers: Vec<_> =
            self.frames[transient.start..end].chunks(self.tones.len()).map(power).collect();
        let floor =
            (USEFUL_FALL * powers.first().unwrap_or(&0.0)).max(30.0 * transient.noise_power);
        // The dip of a beat does not end it, and a late click does not prolong it.
        let heard = powers.windows(3).position(|three| three.iter().all(|&power| power < floor));
        (heard.unwrap_or(powers.len()).max(1) * self.tones.len()).min(end - transient.start)
    }

    /// The new power of each window. The first ends one step into the recording.
    fn new_powers(&self) -> Vec<f64> {
        let step = self.onsets.len() / STEPS;
        let silence = vec![0.0_f32; self.onsets.len() / 2 + 1];
        let mut remembered = VecDeque::from(vec![silence.clone(); REMEMBERED_STEPS]);
        let new_power = |index: usize| {
            let [left, right] = self.onsets.bins(self.frames, self.window_start(index));
            let powers: Vec<_> =
                left.iter().zip(&right).map(|(a, b)| a.norm_sqr() + b.norm_sqr()).collect();
            let mut max_powers = silence.clone();
            for earlier in remembered.range(..=REMEMBERED_STEPS - STEPS) {
                max_powers
                    .iter_mut()
                    .zip(earlier)
                    .for_each(|(max_powers, power)| *max_powers = power.max(*max_powers));
            }
            let excess = |(power, old): (&f32, &[f32; 3])| {
                f64::from((power - NEW_POWER * old[0].max(old[1]).max(old[2])).max(0.0))
            };
            let sum = powers[1..].iter().zip(max_powers.array_windows()).map(excess).sum();
            remembered.pop_front();
            remembered.push_back(powers);
            sum
        };
        (0..self.frames.len() / step).map(new_power).collect()
    }

    fn window_start(&self, index: usize) -> isize {
        ((index + 1) * self.onsets.len() / STEPS).cast_signed() - self.onsets.len().cast_signed()
    }

    /// The millisecond at which the power steps up, in the windows that lead to a peak of new power,
    /// unless that peak is only the start of the recording.
    fn start_before(&self, new_powers: &[f64], peak: usize) -> Option<usize> {
        let rising = new_powers[..peak].iter().rev().take(REMEMBERED_STEPS);
        let first = peak - rising.take_while(|&&power| power > new_powers[peak] / 30.0).count();
        let [from, peak_from] = [first, peak].map(|index| self.window_start(index));
        let to = (peak_from + self.onsets.len().cast_signed()).cast_unsigned();
        let is_at_start = first < STEPS;
        let min_step = if is_at_start { 30.0 } else { 2.0 };
        // Differences leave out hum and rumble, and the longer one keeps a low tone above the hiss.
        let block = (self.rate_hz / 1e3) as usize;
        let power = |frames: &[Frame]| {
            let pairs = [1, block / 3]
                .into_iter()
                .flat_map(|lag| frames.iter().zip(frames.iter().skip(lag)));
            pairs
                .flat_map(|(a, b)| [0, 1].map(|ear| f64::from(b[ear] - a[ear]).powi(2)))
                .sum::<f64>()
        };
        let from = from.max(0).cast_unsigned() / block * block;
        let powers: Vec<_> = self.frames[from..to].chunks_exact(block).map(power).collect();
        // Anything 40 dB under the loudest block, such as a codec's pre-echo, counts as silence.
        let silence = 1e-4 * powers.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let mean = |powers: &[f64]| silence + powers.iter().sum::<f64>() / powers.len() as f64;
        // The likeliest split into two stretches of steady power.
        let cost = |split: usize| {
            let (before, after) = powers.split_at(split);
            let cost =
                before.len() as f64 * mean(before).ln() + after.len() as f64 * mean(after).ln();
            (mean(after) > min_step * mean(before)).then_some((split, cost))
        };
        let best = (1..powers.len()).filter_map(cost).min_by_value(|&(_, cost)| cost);
        let middle = (!is_at_start).then(|| to.saturating_sub(self.onsets.len() / 2));
        best.map(|(split, _)| from + split * block).or(middle)
    }

    /// Compares the tones just before a frame, carried forward, with those once a click would be over.
    fn measured(&self, start: usize, onset_power: f64) -> Transient {
        const STEPS_ACROSS: u32 = 7;
        let step = (self.tones.len() / STEPS).cast_signed();
        let before_from = start.cast_signed() - 9 * step / 2;
        let [earlier, before, after] = [-1, 0, STEPS_ACROSS as isize]
            .map(|steps| self.tones.bins(self.frames, before_from + steps * step));
        let power = |bins: &[Vec<Complex32>; 2], bin: usize| {
            f64::from(bins[0][bin].norm_sqr() + bins[1][bin].norm_sqr())
        };
        let powers: Vec<_> = (0..after[0].len()).map(|bin| power(&after, bin)).collect();
        let mut transient = Transient {
            start,
            is_at_start: false,
            onset_power,
            tone_power: 0.0,
            changes_tones: false,
            strongest_cycles: 0.0,
            noise_power: 0.0,
        };
        let mut all = 0.0;
        let mut changed = 0.0;
        let mut strongest = 0.0;
        for (bin, &now) in powers.iter().enumerate().skip(1) {
            let near =
                &powers[bin.saturating_sub(TONE_REACH)..powers.len().min(bin + TONE_REACH + 1)];
            let noise_power = quantile(near, 0.3);
            if now <= TONE_PROMINENCE * noise_power {
                continue;
            }
            let turn: Complex32 =
                (0..2).map(|ear| before[ear][bin] * earlier[ear][bin].conj()).sum();
            let turn = turn / (power(&earlier, bin) as f32).max(turn.norm()).max(1e-30);
            let error = |ear: usize| after[ear][bin] - before[ear][bin] * turn.powu(STEPS_ACROSS);
            let change = f64::from(error(0).norm_sqr() + error(1).norm_sqr()).min(now);
            // A second tap may only turn a tone's phase. That counts for less, since a beat does so too.
            let rise = (now.sqrt() - power(&before, bin).sqrt()).max(0.0).powi(2);
            let added = rise.max(0.1 * change);
            all += now;
            changed += change;
            transient.tone_power += added;
            if added > strongest {
                strongest = added;
                transient.strongest_cycles = bin as f64 / self.tones.len() as f64;
                transient.noise_power = noise_power;
            }
        }
        Transient { changes_tones: changed > 0.02 * all, ..transient }
    }
}

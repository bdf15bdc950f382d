//! Schroeder's reverb for one ear: combs side by side, and then all-passes in turn.

use std::f64::consts::TAU;

/// Added to each recursion so that it never decays to slow, subnormal numbers. It is far below hearing.
pub(super) const SUBNORMAL_GUARD: f32 = 1e-18;

const COMBS: usize = 12;
/// The shortest and longest comb delay. The others are spread between them in equal ratios.
const COMB_S: [f64; 2] = [0.027, 0.071];
const ALL_PASS_S: [f64; 4] = [0.0119, 0.0073, 0.0043, 0.0017];
const ALL_PASS_GAIN: f32 = 0.6;
/// The right ear's delays are longer by this factor, so that the two tails differ.
const RIGHT_EAR_STRETCH: f64 = 1.037;
/// The frequency at which the tail is half as long, as in a hall.
const HALF_DECAY_HZ: f64 = 6000.0;

struct Delay {
    samples: Vec<f32>,
    position: usize,
}

struct Comb {
    delay: Delay,
    gain: f32,
    /// The pole of the low-pass filter in the comb's loop.
    low_pass_pole: f32,
    low_passed: f32,
    level: f32,
}

pub(super) struct Reverb {
    combs: Vec<Comb>,
    all_passes: [Delay; 4],
}

impl Delay {
    /// A delay of the next prime length, so that no two share an echo.
    fn new(samples: f64) -> Self {
        let is_prime = |&count: &usize| (2..=count.isqrt()).all(|factor| count % factor > 0);
        let count = (samples.max(2.0) as usize..).find(is_prime).expect("primes do not end");
        Self { samples: vec![0.0; count], position: 0 }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.position]
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.position] = sample + SUBNORMAL_GUARD;
        self.position = if self.position + 1 < self.samples.len() { self.position + 1 } else { 0 };
    }
}

impl Reverb {
    /// One ear's reverb. Below a few kHz it keeps the power of noise.
    pub(super) fn new(t60_s: f64, rate_hz: f64, ear: usize) -> Self {
        let delay = |time_s: f64| Delay::new(time_s * rate_hz * RIGHT_EAR_STRETCH.powi(ear as i32));
        let comb = |index: usize| {
            let [short_s, long_s] = COMB_S;
            let share = index as f64 / (COMBS - 1) as f64;
            let delay = delay(short_s * (long_s / short_s).powf(share));
            let gain = 0.001_f64.powf(delay.samples.len() as f64 / (rate_hz * t60_s));
            // |1 − d|²/|1 − d·e^(−iω)|² = gain² there, which is a quadratic in d.
            let square = gain * gain;
            let cos = (TAU * (HALF_DECAY_HZ / rate_hz).min(0.5)).cos();
            let middle = (1.0 - square * cos) / (1.0 - square);
            let sign = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            Comb {
                delay,
                gain: gain as f32,
                low_pass_pole: (middle + (middle * middle - 1.0).max(0.0).sqrt()).recip() as f32,
                low_passed: 0.0,
                level: sign * ((1.0 - square) / COMBS as f64).sqrt() as f32,
            }
        };
        Self { combs: (0..COMBS).map(comb).collect(), all_passes: ALL_PASS_S.map(delay) }
    }

    pub(super) fn reset(&mut self) {
        self.combs.iter_mut().for_each(|comb| comb.low_passed = 0.0);
        let delays = self.combs.iter_mut().map(|comb| &mut comb.delay).chain(&mut self.all_passes);
        delays.for_each(|delay| delay.samples.fill(0.0));
    }

    pub(super) fn process(&mut self, dry: f32) -> f32 {
        let mut wet = 0.0;
        for comb in &mut self.combs {
            let echo = comb.delay.oldest();
            comb.low_passed = echo + comb.low_pass_pole * (comb.low_passed - echo);
            comb.delay.push(dry + comb.gain * comb.low_passed);
            wet += comb.level * echo;
        }
        for delay in &mut self.all_passes {
            let passed = delay.oldest() - ALL_PASS_GAIN * wet;
            delay.push(wet + ALL_PASS_GAIN * passed);
            wet = passed;
        }
        wet
    }
}

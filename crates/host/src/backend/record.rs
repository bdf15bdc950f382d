//! What was measured on this machine's GPU, from which `auto` chooses.

use std::collections::BTreeMap;

use eigentone_music::Performance;
use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;
/// The engine goes on ringing a mode until it has fallen this far.
const SPENT_DB: f64 = 174.0;

/// The timings of one GPU beside this CPU.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(super) version: u32,
    /// The card's name.
    pub gpu: String,
    /// The trials of the GPU's eigensolver; differences are in cents.
    pub solving: Route<SolveTrial>,
    /// The trials of the GPU's sound kernels; differences are in dB.
    pub sound: Route<SoundTrial>,
}

/// The trials of one kind of work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Route<T> {
    /// The time to start the GPU and its library.
    pub start_s: f64,
    /// The trials that finished, in rising size.
    pub trials: Vec<T>,
    /// The greatest difference from the CPU, in the trials and in harder cases that are not timed.
    pub worst: Option<f64>,
    /// Why the GPU is not to be used for this work.
    pub fault: Option<String>,
}

/// One eigenproblem, by Lanczos and by cuSOLVER.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SolveTrial {
    /// The size of the eigenproblem.
    pub unknowns: usize,
    /// The time that Lanczos took.
    pub cpu_s: f64,
    /// The time that cuSOLVER took, with its copies and its check.
    pub gpu_s: f64,
    /// The greatest difference between the two solves' frequencies.
    pub cents: f64,
}

/// One body, struck once and ringing at 48 kHz in stereo.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SoundTrial {
    /// How many modes ring.
    pub modes: usize,
    /// The time to render a second of free decay on one core.
    pub cpu_s: f64,
    /// The time to render a second of free decay on the GPU.
    pub gpu_s: f64,
    /// The time to render the hop with the strike on one core.
    pub cpu_strike_s: f64,
    /// The time to render the hop with the strike on the GPU, with the copying of its tables.
    pub gpu_strike_s: f64,
    /// The greatest difference between the two sounds, relative to the peak.
    pub error_db: f64,
}

impl<T> Route<T> {
    fn usable(&self) -> &[T] {
        if self.fault.is_none() { &self.trials } else { &[] }
    }
}

impl Record {
    /// What the GPU would save on one solve, were it started for that alone. It is judged by the
    /// largest trial that is no larger.
    pub(super) fn solve_saving_s(&self, unknowns: usize) -> f64 {
        let trial = self.solving.usable().iter().rfind(|trial| trial.unknowns <= unknowns);
        trial.map_or(0.0, |trial| trial.cpu_s - trial.gpu_s) - self.solving.start_s
    }

    /// What the GPU would save on one sound. A body smaller than any trial costs the GPU as much as the
    /// smallest, and is counted as free on the CPU.
    pub(super) fn sound_saving_s(&self, performance: &Performance, seconds: f64) -> f64 {
        let Some(smallest) = self.sound.usable().first() else {
            return 0.0;
        };
        let firsts: BTreeMap<_, _> =
            performance.events.iter().rev().map(|strike| (strike.voice, strike)).collect();
        let savings = firsts.into_values().map(|strike| {
            let voice = &performance.voices[strike.voice];
            let left_s = (seconds - strike.frame as f64 / performance.rate_hz).max(0.0);
            match self.sound.trials.iter().rfind(|trial| trial.modes <= voice.partials.len()) {
                Some(trial) if trial.cpu_s > trial.gpu_s => {
                    let ringing_s =
                        voice.ring_s(voice.equivalent_pulse(strike.touch), SPENT_DB).min(left_s);
                    (trial.cpu_s - trial.gpu_s) * ringing_s + trial.cpu_strike_s
                        - trial.gpu_strike_s
                }
                trial => -trial.unwrap_or(smallest).gpu_s * left_s,
            }
        });
        savings.sum::<f64>() - self.sound.start_s
    }
}

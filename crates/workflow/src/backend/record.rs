//! What was measured on this machine's GPU, from which `auto` chooses.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use eigentone_music::Performance;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files;

const FILE: &str = "gpu.json";
const MOST_BYTES: u64 = 1 << 20;
pub(super) const VERSION: u32 = 1;
/// The most that the GPU may differ from the CPU.
const MOST_CENTS: f64 = 0.01;
const MOST_ERROR_DB: f64 = -100.0;
/// The engine goes on ringing a mode until it has fallen this far.
const SPENT_DB: f64 = 174.0;

/// One GPU beside this CPU.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(super) version: u32,
    /// The card's name.
    pub gpu: String,
    /// Starting the GPU and cuSOLVER.
    pub solver_start_s: f64,
    /// Starting the GPU and compiling the kernels.
    pub kernel_start_s: f64,
    /// In rising size.
    pub solves: Vec<SolveTrial>,
    /// In rising size.
    pub sounds: Vec<SoundTrial>,
    /// The worst of these and of the harder cases that are not timed.
    pub agreement: Agreement,
}

/// One eigenproblem, by Lanczos and by cuSOLVER.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SolveTrial {
    /// Its size.
    pub unknowns: usize,
    /// Lanczos.
    pub cpu_s: f64,
    /// The dense route, with its copies and its check.
    pub gpu_s: f64,
    /// The greatest difference.
    pub cents: f64,
}

/// One body, struck once and ringing at 48 kHz in stereo.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SoundTrial {
    /// Its size.
    pub modes: usize,
    /// A second of free decay, on one core.
    pub cpu_s: f64,
    /// The same on the GPU.
    pub gpu_s: f64,
    /// The hop with the strike, on one core.
    pub cpu_strike_s: f64,
    /// The same on the GPU, with the copying of its tables.
    pub gpu_strike_s: f64,
    /// The greatest difference, over the peak.
    pub error_db: f64,
}

/// How far the GPU is from the CPU.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// In frequency.
    pub cents: f64,
    /// In sound.
    pub error_db: f64,
}

impl Agreement {
    /// Whether it is within 0.01 cent and −100 dB.
    pub fn holds(&self) -> bool {
        self.cents <= MOST_CENTS && self.error_db <= MOST_ERROR_DB
    }
}

impl Record {
    /// The one in a folder, if it has one.
    pub fn load(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        let bytes = match files::read(&path, MOST_BYTES) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(|error| Error::in_file(&path, error))?,
        };
        serde_json::from_slice(&bytes).map_err(|error| Error::in_file(&path, error))
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), Error> {
        files::save_json(folder, FILE, self)
    }

    /// What the GPU would save on one solve, were it started for that alone. It is judged by the
    /// largest trial that is no larger.
    pub(super) fn solve_saving_s(&self, unknowns: usize) -> f64 {
        let trial = self.solves.iter().rfind(|trial| trial.unknowns <= unknowns);
        let trial = trial.filter(|_| self.agreement.holds());
        trial.map_or(0.0, |trial| trial.cpu_s - trial.gpu_s) - self.solver_start_s
    }

    /// The same for a sound. A body smaller than any trial costs the GPU as much as the smallest,
    /// and is counted as free on the CPU.
    pub(super) fn sound_saving_s(&self, performance: &Performance, seconds: f64) -> f64 {
        let Some(smallest) = self.sounds.first().filter(|_| self.agreement.holds()) else {
            return 0.0;
        };
        let firsts: BTreeMap<_, _> =
            performance.strikes.iter().rev().map(|strike| (strike.voice, strike)).collect();
        let savings = firsts.into_values().map(|strike| {
            let voice = &performance.voices[strike.voice];
            let left_s = (seconds - strike.frame as f64 / performance.rate_hz).max(0.0);
            match self.sounds.iter().rfind(|trial| trial.modes <= voice.partials.len()) {
                Some(trial) if trial.cpu_s > trial.gpu_s => {
                    let ringing_s = voice.ring_s(strike.pulse, SPENT_DB).min(left_s);
                    (trial.cpu_s - trial.gpu_s) * ringing_s + trial.cpu_strike_s
                        - trial.gpu_strike_s
                }
                trial => -trial.unwrap_or(smallest).gpu_s * left_s,
            }
        });
        savings.sum::<f64>() - self.kernel_start_s
    }
}

//! The choice of device for each piece of work, and what happens when the GPU fails.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use eigentone_cuda::{Gate, Gpu};
use eigentone_music::Performance;
use eigentone_solver::DenseSolver;
use eigentone_synth::Accelerator;
use eigentone_workflow::Error;
use eigentone_workflow::host::Accelerators;
use nalgebra::DMatrix;

use super::{Backend, Record};

/// A [`Backend`] that has been started. The default is the CPU.
pub struct Compute {
    pub(super) backend: Backend,
    /// Under `auto`, what was measured on this machine.
    pub(super) record: Option<Record>,
    pub(super) gate: Gate,
    gpu: OnceLock<Result<Gpu, String>>,
    has_failed: AtomicBool,
    notices: Mutex<Notices>,
}

#[derive(Default)]
struct Notices {
    all: Vec<String>,
    taken: usize,
}

impl Default for Compute {
    fn default() -> Self {
        Self {
            backend: Backend::Cpu,
            record: None,
            gate: Gate::default(),
            gpu: OnceLock::new(),
            has_failed: false.into(),
            notices: Mutex::default(),
        }
    }
}

impl Compute {
    fn chooses(&self, saving_s: impl Fn(&Record) -> f64) -> bool {
        let is_faster = self.record.as_ref().is_some_and(|record| saving_s(record) > 0.0);
        self.backend == Backend::Cuda || (is_faster && !self.has_failed.load(Relaxed))
    }

    pub(super) fn gpu(&self) -> Result<&Gpu, String> {
        let gpu = self.gpu.get_or_init(|| Gpu::start(&self.gate)).as_ref()?;
        match self.record.as_ref().filter(|record| record.gpu != gpu.info().name) {
            Some(record) => Err(format!("it is not the {} that was measured", record.gpu)),
            None => Ok(gpu),
        }
    }

    pub(super) fn add_notice(&self, notice: String) {
        let all = &mut self.notices().all;
        if !all.contains(&notice) {
            all.push(notice);
        }
    }

    fn notices(&self) -> MutexGuard<'_, Notices> {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Accelerators for Compute {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn take_notices(&self) -> Vec<String> {
        let Notices { all, taken } = &mut *self.notices();
        all[std::mem::replace(taken, all.len())..].to_vec()
    }

    fn takes_sound(&self, performance: &Performance, seconds: f64) -> bool {
        self.chooses(|record| record.sound_saving_s(performance, seconds))
    }

    fn accelerator(&self) -> Result<Box<dyn Accelerator>, String> {
        self.gpu()?.accelerator()
    }
}

impl DenseSolver for Compute {
    fn takes(&self, unknowns: usize) -> bool {
        if unknowns > MAX_DENSE_UNKNOWNS && self.backend == Backend::Cuda {
            self.add_notice(format!(
                "eigenproblems of over {MAX_DENSE_UNKNOWNS} unknowns are solved on the CPU, not with CUDA"
            ));
        }
        unknowns <= MAX_DENSE_UNKNOWNS && self.chooses(|record| record.solve_saving_s(unknowns))
    }

    fn solve(&self, a: DMatrix<f64>, b: DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        self.gpu()?.eigenpairs(a, &b)
    }

    fn fall_back(&self, cause: String) -> Result<(), String> {
        if self.backend == Backend::Cuda {
            return Err(cause);
        }
        if !self.has_failed.swap(true, Relaxed) {
            self.add_notice(format!("the CPU takes over from the GPU: {cause}"));
        }
        Ok(())
    }

    fn fell_short(&self) {
        self.add_notice(
            "a solve with CUDA was short of its tolerance, and the CPU finished it".into(),
        );
    }
}

/// A GPU's failure, as the fault of the option that asked for it.
pub(crate) fn failure(cause: String) -> Error {
    eigentone_instrument::Error::of_gpu(cause).into()
}

/// The largest eigenproblem that goes to the GPU. A dense solve costs the cube of its size, where
/// Lanczos costs little more than the size itself.
pub(super) const MAX_DENSE_UNKNOWNS: usize = 512;

//! One started GPU.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cudarc::driver::{CudaContext, CudaModule};
use cudarc::nvrtc::Ptx;
use eigentone_synth::Accelerator;
use nalgebra::DMatrix;

use crate::eigensolver::Eigensolver;
use crate::gate::Gate;
use crate::mixer::Mixer;
use crate::{GpuInfo, compile, libraries};

/// The first GPU that the driver lists; `CUDA_VISIBLE_DEVICES` picks which that is.
/// cuSOLVER and NVRTC are each loaded when first needed, since either can take a second.
pub struct Gpu {
    gate: Gate,
    info: GpuInfo,
    /// The major version of CUDA that the driver runs.
    driver_major: i32,
    context: Arc<CudaContext>,
    eigensolver: OnceLock<Result<Mutex<Eigensolver>, String>>,
    module: OnceLock<Result<Arc<CudaModule>, String>>,
}

impl Gpu {
    /// Starts the GPU, or says why it cannot be started. All its calls into CUDA will pass `gate`.
    pub fn start(gate: &Gate) -> Result<Self, String> {
        gate.guarded(|| {
            let ([driver_major, _], mut gpus) = libraries::driver()?;
            let info = gpus.remove(0);
            let context = CudaContext::new(0)?;
            // SAFETY: each buffer is only ever used on the stream that made it.
            unsafe { context.disable_event_tracking() };
            Ok(Self {
                gate: gate.clone(),
                info,
                driver_major,
                context,
                eigensolver: OnceLock::new(),
                module: OnceLock::new(),
            })
        })
    }

    /// The GPU's name, memory and compute capability.
    pub fn info(&self) -> &GpuInfo {
        &self.info
    }

    /// Every μ of A x = μ B x in rising order, and a column for each with xᵀBx = 1. Only the lower
    /// triangles are read. Callers on several threads take turns.
    pub fn eigenpairs(
        &self,
        a: DMatrix<f64>,
        b: &DMatrix<f64>,
    ) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        let start = || {
            self.gate.guarded(|| Eigensolver::new(&self.context, self.driver_major)).map(Mutex::new)
        };
        let eigensolver = self.eigensolver.get_or_init(start).as_ref()?;
        self.gate.guarded(|| eigensolver.lock().unwrap_or_else(PoisonError::into_inner).solve(a, b))
    }

    /// An accelerator for one engine, on a stream of its own.
    pub fn accelerator(&self) -> Result<Box<dyn Accelerator>, String> {
        let load = || {
            let image =
                Ptx::from_binary(compile(&self.gate, self.info.capability, self.driver_major)?);
            self.gate.guarded(|| Ok(self.context.load_module(image)?))
        };
        let module = self.module.get_or_init(load).as_ref()?;
        Ok(Box::new(
            self.gate
                .guarded(|| Mixer::new(self.gate.clone(), self.context.new_stream()?, module))?,
        ))
    }
}

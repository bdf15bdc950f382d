//! One started GPU.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cudarc::driver::{CudaContext, CudaModule};
use cudarc::nvrtc::Ptx;
use eigentone_synth::Accelerator;
use nalgebra::DMatrix;

use crate::eigensolver::Eigensolver;
use crate::gate::guarded;
use crate::mixer::Mixer;
use crate::{Card, compile, libraries};

/// The first GPU that the driver lists; `CUDA_VISIBLE_DEVICES` picks which that is.
/// cuSOLVER and NVRTC are each loaded when first needed, since either can take a second.
pub struct Gpu {
    card: Card,
    /// The major version of CUDA that the driver runs.
    newest: i32,
    context: Arc<CudaContext>,
    eigensolver: OnceLock<Result<Mutex<Eigensolver>, String>>,
    module: OnceLock<Result<Arc<CudaModule>, String>>,
}

impl Gpu {
    /// Starts it, or says why it cannot be.
    pub fn start() -> Result<Self, String> {
        guarded(|| {
            let ([newest, _], mut cards) = libraries::driver()?;
            let (card, context) = (cards.remove(0), CudaContext::new(0)?);
            // SAFETY: each buffer is only ever used on the stream that made it.
            unsafe { context.disable_event_tracking() };
            Ok(Self {
                card,
                newest,
                context,
                eigensolver: OnceLock::new(),
                module: OnceLock::new(),
            })
        })
    }

    /// Which it is.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// Every μ of A x = μ B x in rising order, and a column for each with xᵀBx = 1. Only the lower
    /// triangles are read. Callers on several threads take turns.
    pub fn eigenpairs(
        &self,
        a: DMatrix<f64>,
        b: &DMatrix<f64>,
    ) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        let start = || guarded(|| Eigensolver::new(&self.context, self.newest)).map(Mutex::new);
        let eigensolver = self.eigensolver.get_or_init(start).as_ref()?;
        guarded(|| eigensolver.lock().unwrap_or_else(PoisonError::into_inner).solve(a, b))
    }

    /// Runs one engine's kernels, on a stream of its own.
    pub fn accelerator(&self) -> Result<Box<dyn Accelerator>, String> {
        let load = || {
            let image = Ptx::from_binary(compile(self.card.capability, self.newest)?);
            guarded(|| Ok(self.context.load_module(image)?))
        };
        let module = self.module.get_or_init(load).as_ref()?;
        Ok(Box::new(guarded(|| Mixer::new(self.context.new_stream()?, module))?))
    }
}

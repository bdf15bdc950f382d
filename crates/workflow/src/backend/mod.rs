//! Where the numbers are computed: on the CPU, or on an NVIDIA GPU.

mod compute;
mod devices;
mod measure;
mod record;
mod rendering;
mod trials;

use serde::{Deserialize, Serialize};

pub use compute::Compute;
pub(crate) use compute::failure;
pub use devices::{AudioDevice, Devices, GpuReport, devices};
pub use eigentone_cuda::shut;
pub use measure::{Effort, measure};
pub use record::{Record, Route, SolveTrial, SoundTrial};
pub(crate) use rendering::DrySound;

/// The largest eigenproblem that goes to the GPU. A dense solve costs the cube of its size, where
/// Lanczos costs little more than the size itself.
pub const MOST_DENSE_UNKNOWNS: usize = 512;

/// The user's choice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The GPU where its [`Record`] shows it to be faster, and the CPU if it fails.
    #[default]
    Auto,
    /// Never loads CUDA.
    Cpu,
    /// The GPU wherever it can serve; its failure is an error.
    Cuda,
}

/// A report's name for where a result came from.
pub(crate) fn name(is_from_gpu: bool) -> &'static str {
    if is_from_gpu { "cuda" } else { "cpu" }
}

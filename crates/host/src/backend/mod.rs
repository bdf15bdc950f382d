//! Where the numbers are computed: on the CPU, or on an NVIDIA GPU.

mod compute;
mod devices;
mod measure;
mod record;
mod trials;

pub use compute::Compute;
use compute::failure;
pub use devices::{AudioDevice, Devices, GpuReport, devices};
pub use eigentone_workflow::host::Backend;

pub use eigentone_cuda::Gate;
pub use measure::{Effort, measure};
pub use record::{Record, Route, SolveTrial, SoundTrial};

/// The largest eigenproblem that goes to the GPU. A dense solve costs the cube of its size, where
/// Lanczos costs little more than the size itself.
pub const MAX_DENSE_UNKNOWNS: usize = 512;

//! Where the numbers are computed: on the CPU, or on an NVIDIA GPU.

mod compute;
mod devices;
mod measure;
mod record;
mod starting;
mod trials;

pub use compute::Compute;
use compute::failure;
pub use devices::{AudioDevice, Devices, GpuReport, devices};
pub use eigentone_cuda::Gate;
pub use eigentone_workflow::host::Backend;
pub use measure::{Effort, measure};
pub use record::{Record, Route, SolveTrial, SoundTrial};

//! CUDA's errors, in words.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cudarc::cusolver::result::CusolverError;
use cudarc::driver::DriverError;
use cudarc::nvrtc::result::NvrtcError;

pub(crate) struct Fault(pub(crate) String);

impl From<DriverError> for Fault {
    fn from(error: DriverError) -> Self {
        let words = error.error_string().unwrap_or_default().to_string_lossy();
        Self(format!("the NVIDIA driver reports {:?} ({words})", error.0))
    }
}

impl From<CusolverError> for Fault {
    fn from(error: CusolverError) -> Self {
        Self(format!("cuSOLVER reports {:?}", error.0))
    }
}

impl From<NvrtcError> for Fault {
    fn from(error: NvrtcError) -> Self {
        Self(format!("NVRTC reports {:?}", error.0))
    }
}

/// Runs calls into CUDA. cudarc looks each function up as it is first called, and panics if a
/// library lacks it.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, String> {
    let lacking = |_| Err(Fault("a CUDA library lacks a function; CUDA 12 or 13 is needed".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(lacking).map_err(|fault| fault.0)
}

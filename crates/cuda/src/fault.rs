//! CUDA's errors, in words.

use cudarc::cusolver::result::CusolverError;
use cudarc::driver::DriverError;

pub(crate) struct CudaError(pub(crate) String);

impl From<DriverError> for CudaError {
    fn from(error: DriverError) -> Self {
        let words = error.error_string().unwrap_or_default().to_string_lossy();
        Self(format!("the NVIDIA driver reports {:?} ({words})", error.0))
    }
}

impl From<CusolverError> for CudaError {
    fn from(error: CusolverError) -> Self {
        Self(format!("cuSOLVER reports {:?}", error.0))
    }
}

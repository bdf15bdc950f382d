//! Compiling the mode kernels with NVRTC.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use crate::fault::CudaError;
use crate::gate::Gate;
use crate::nvrtc::{self, Handle, Status};
use crate::{Version, libraries};

const SOURCE: &str = include_str!("../../../kernels/modes.cu");

/// Compiles the kernels for a compute capability, to an image that the driver can load.
///
/// The image is machine code, since a driver refuses PTX from a newer NVRTC than itself. For a GPU
/// that this NVRTC does not know it is PTX, ending in a zero, which the driver finishes. `driver_major`
/// is the major version of CUDA that the driver runs.
pub fn compile(gate: &Gate, [major, minor]: Version, driver_major: i32) -> Result<Vec<u8>, String> {
    gate.guarded(|| {
        let [release, _] = libraries::nvrtc(driver_major)?;
        if 10 * major + minor < oldest_architecture()? {
            return Err(CudaError(format!(
                "NVRTC {release} cannot compile for a GPU as old as compute capability {major}.{minor}"
            )));
        }
        let source = CString::new(SOURCE).expect("the source is text");
        let option = CString::new(format!("--gpu-architecture=sm_{major}{minor}")).expect("it is text");
        let program = Program::new(&source)?;
        match program.compile(&[&option])? {
            nvrtc::INVALID_OPTION => {
                let program = Program::new(&source)?;
                program.check(program.compile(&[])?)?;
                program.bytes(nvrtc::ptx_size, nvrtc::ptx)
            }
            status => program.check(status).and_then(|()| program.bytes(nvrtc::cubin_size, nvrtc::cubin)),
        }
    })
}

fn oldest_architecture() -> Result<i32, CudaError> {
    let mut count = 0;
    // SAFETY: the list has the length that NVRTC gave.
    unsafe {
        nvrtc::architecture_count(&raw mut count)?.result()?;
        let mut architectures = vec![0; count as usize];
        nvrtc::architectures(architectures.as_mut_ptr())?.result()?;
        Ok(architectures.into_iter().min().unwrap_or(0))
    }
}

/// A live handle, which is all that the calls below need to be sound.
struct Program(Handle);

/// One of NVRTC's functions that write something of a program's.
type Getter<T> = unsafe fn(Handle, *mut T) -> Result<Status, CudaError>;

impl Program {
    fn new(source: &CStr) -> Result<Self, CudaError> {
        let mut handle = null_mut();
        // SAFETY: both strings end in a zero, and there are no headers.
        unsafe {
            nvrtc::create(&raw mut handle, source.as_ptr(), c"modes.cu".as_ptr(), 0, null(), null())
        }?
        .result()?;
        Ok(Self(handle))
    }

    fn compile(&self, options: &[&CStr]) -> Result<Status, CudaError> {
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        // SAFETY: the handle is live, and its source and the options outlive the call.
        unsafe { nvrtc::compile(self.0, options.len() as i32, options.as_ptr()) }
    }

    /// An error with the compiler's log, unless compiling went well.
    fn check(&self, status: Status) -> Result<(), CudaError> {
        status.result().map_err(|CudaError(cause)| {
            let log = self.bytes(nvrtc::log_size, nvrtc::log).unwrap_or_default();
            CudaError(format!(
                "{cause}: {}",
                String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n'])
            ))
        })
    }

    /// What `fill` writes, whose length `measure` gives.
    fn bytes(&self, measure: Getter<usize>, fill: Getter<u8>) -> Result<Vec<u8>, CudaError> {
        let mut size = 0;
        // SAFETY: the handle is live, and the buffer has the size that NVRTC gave.
        unsafe {
            measure(self.0, &raw mut size)?.result()?;
            let mut bytes = vec![0; size];
            fill(self.0, bytes.as_mut_ptr())?.result()?;
            Ok(bytes)
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        let _ = unsafe { nvrtc::destroy(&raw mut self.0) };
    }
}

//! Compiling the mode kernels with NVRTC.

use std::ffi::{CStr, CString};

use cudarc::nvrtc::{result, sys};

use crate::fault::CudaError;
use crate::gate::Gate;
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
        let program = Program::new(&source)?;
        match program.compile(&[format!("--gpu-architecture=sm_{major}{minor}")]) {
            Err(error) if error.0 == sys::nvrtcResult::NVRTC_ERROR_INVALID_OPTION => {
                let program = Program::new(&source)?;
                program.compile(&[]).map_err(|error| program.fault(error))?;
                program.ptx()
            }
            Err(error) => Err(program.fault(error)),
            Ok(()) => program.machine_code(),
        }
    })
}

fn oldest_architecture() -> Result<i32, CudaError> {
    let mut count = 0;
    // SAFETY: the list has the length that NVRTC gave.
    unsafe {
        sys::nvrtcGetNumSupportedArchs(&raw mut count).result()?;
        let mut architectures = vec![0; count as usize];
        sys::nvrtcGetSupportedArchs(architectures.as_mut_ptr()).result()?;
        Ok(architectures.into_iter().min().unwrap_or(0))
    }
}

/// A live handle, which is all that the calls below need to be sound.
struct Program(sys::nvrtcProgram);

impl Program {
    fn new(source: &CStr) -> Result<Self, CudaError> {
        Ok(Self(result::create_program(source, Some(c"modes.cu"))?))
    }

    fn compile(&self, options: &[String]) -> Result<(), result::NvrtcError> {
        // SAFETY: the handle is live, and its source outlives it.
        unsafe { result::compile_program(self.0, options) }
    }

    fn fault(&self, error: result::NvrtcError) -> CudaError {
        // SAFETY: the handle is live.
        let log = unsafe { result::get_program_log(self.0) }.unwrap_or_default();
        let log = String::from_utf8_lossy(bytemuck::cast_slice(&log));
        CudaError(format!("{}: {}", CudaError::from(error).0, log.trim_end_matches(['\0', '\n'])))
    }

    fn ptx(&self) -> Result<Vec<u8>, CudaError> {
        // SAFETY: the handle is live.
        Ok(bytemuck::cast_slice(&unsafe { result::get_ptx(self.0) }?).to_vec())
    }

    fn machine_code(&self) -> Result<Vec<u8>, CudaError> {
        let mut size = 0;
        // SAFETY: the handle is live, and the buffer has the size that NVRTC gave.
        unsafe {
            sys::nvrtcGetCUBINSize(self.0, &raw mut size).result()?;
            let mut image = vec![0_u8; size];
            sys::nvrtcGetCUBIN(self.0, image.as_mut_ptr().cast()).result()?;
            Ok(image)
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        let _ = unsafe { result::destroy_program(self.0) };
    }
}

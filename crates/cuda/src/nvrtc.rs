//! The part of NVRTC's C interface that compiling needs.
//!
//! cudarc looks for the library by one release's name, which on Windows misses either CUDA 12 or 13.

use std::ffi::{c_char, c_int, c_void};
use std::sync::LazyLock;

use libloading::Library;

use crate::fault::CudaError;

/// The library's names, the newest first.
const NAMES: &[&str] = match cfg!(windows) {
    true => &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
    false => &["libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"],
};

/// The status for an option that this NVRTC does not know, such as a later GPU's architecture.
pub(crate) const INVALID_OPTION: Status = Status(5);

/// A handle to a program.
pub(crate) type Handle = *mut c_void;

/// An `nvrtcResult`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
#[must_use]
pub(crate) struct Status(c_int);

impl Status {
    pub(crate) fn result(self) -> Result<(), CudaError> {
        match self.0 {
            0 => Ok(()),
            code => Err(CudaError(format!("NVRTC reports error {code}"))),
        }
    }
}

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: loading runs only NVIDIA's own start-up code.
    NAMES.iter().find_map(|&name| unsafe { Library::new(name) }.ok())
});

pub(crate) fn is_present() -> bool {
    LIBRARY.is_some()
}

/// Declares a Rust function for each of NVRTC's, as `nvrtc.h` has it.
macro_rules! functions {
    ($($name:ident = $symbol:literal($($argument:ident: $type:ty),*);)*) => {$(
        /// # Safety
        ///
        /// The arguments must be as NVRTC's manual asks.
        pub(crate) unsafe fn $name($($argument: $type),*) -> Result<Status, CudaError> {
            let lacking = || CudaError(format!("NVRTC lacks {}", $symbol));
            let library = LIBRARY.as_ref().ok_or_else(lacking)?;
            // SAFETY: the type is that of the header.
            let function = unsafe { library.get::<unsafe extern "C" fn($($type),*) -> Status>($symbol) };
            // SAFETY: the caller vouches for the arguments.
            function.map(|function| unsafe { function($($argument),*) }).map_err(|_| lacking())
        }
    )*};
}

functions! {
    version = "nvrtcVersion"(major: *mut c_int, minor: *mut c_int);
    architecture_count = "nvrtcGetNumSupportedArchs"(count: *mut c_int);
    architectures = "nvrtcGetSupportedArchs"(list: *mut c_int);
    create = "nvrtcCreateProgram"(
        program: *mut Handle,
        source: *const c_char,
        name: *const c_char,
        header_count: c_int,
        headers: *const *const c_char,
        header_names: *const *const c_char
    );
    compile = "nvrtcCompileProgram"(program: Handle, count: c_int, options: *const *const c_char);
    destroy = "nvrtcDestroyProgram"(program: *mut Handle);
    log_size = "nvrtcGetProgramLogSize"(program: Handle, size: *mut usize);
    log = "nvrtcGetProgramLog"(program: Handle, bytes: *mut u8);
    ptx_size = "nvrtcGetPTXSize"(program: Handle, size: *mut usize);
    ptx = "nvrtcGetPTX"(program: Handle, bytes: *mut u8);
    cubin_size = "nvrtcGetCUBINSize"(program: Handle, size: *mut usize);
    cubin = "nvrtcGetCUBIN"(program: Handle, bytes: *mut u8);
}

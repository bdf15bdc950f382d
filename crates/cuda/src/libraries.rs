//! Which of CUDA's parts this machine has.

use cudarc::driver::sys::CUdevice_attribute as Attribute;
use cudarc::{cusolver, driver};

use crate::fault::CudaError;
use crate::gate::Gate;
use crate::nvrtc;

/// A major and a minor version number.
pub type Version = [i32; 2];

/// The description of one GPU.
#[derive(Debug, Clone)]
pub struct GpuInfo {
    /// The GPU's name, as its maker gives it.
    pub name: String,
    /// The GPU's total memory.
    pub memory_bytes: usize,
    /// The GPU's compute capability.
    pub capability: Version,
}

/// Each part of CUDA on this machine, or why it cannot be used.
#[derive(Debug, Clone)]
pub struct Survey {
    /// The newest CUDA that the driver runs, and its GPUs.
    pub driver: Result<(Version, Vec<GpuInfo>), String>,
    /// The version of NVRTC, which compiles the mode kernels.
    pub nvrtc: Result<Version, String>,
    /// Whether cuSOLVER, the dense eigensolver, can be used.
    pub cusolver: Result<(), String>,
}

/// Looks for every part of CUDA, and starts no GPU.
pub fn survey(gate: &Gate) -> Survey {
    let driver = gate.guarded(driver);
    let driver_major = driver.as_ref().map_or(i32::MAX, |([major, _], _)| *major);
    Survey {
        driver,
        nvrtc: gate.guarded(|| nvrtc(driver_major)),
        cusolver: gate.guarded(|| cusolver(driver_major)),
    }
}

/// The newest CUDA that the driver runs, and its GPUs, of which there is at least one.
pub(crate) fn driver() -> Result<(Version, Vec<GpuInfo>), CudaError> {
    // SAFETY: loading runs only NVIDIA's own start-up code.
    if !unsafe { driver::sys::is_culib_present() } {
        return Err(CudaError(
            "the NVIDIA driver is missing: its library, libcuda, was not found".into(),
        ));
    }
    let mut number = 0;
    // SAFETY: it writes one int, and may be called before the driver is started.
    unsafe { driver::sys::cuDriverGetVersion(&raw mut number) }.result()?;
    let version @ [major, minor] = [number / 1000, number % 1000 / 10];
    driver::result::init()?;
    if major < 12 {
        return Err(CudaError(format!(
            "the NVIDIA driver is for CUDA {major}.{minor}, not 12 or later"
        )));
    }
    let gpus: Vec<_> =
        (0..driver::result::device::get_count()?).map(gpu_info).collect::<Result<_, _>>()?;
    if gpus.is_empty() {
        return Err(CudaError("the NVIDIA driver finds no GPU".into()));
    }
    Ok((version, gpus))
}

fn gpu_info(ordinal: i32) -> Result<GpuInfo, CudaError> {
    use driver::result::device;
    let handle = device::get(ordinal)?;
    // SAFETY: the handle is the driver's own.
    let (memory_bytes, major, minor) = unsafe {
        (
            device::total_mem(handle)?,
            device::get_attribute(handle, Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            device::get_attribute(handle, Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        )
    };
    Ok(GpuInfo { name: device::get_name(handle)?, memory_bytes, capability: [major, minor] })
}

/// NVRTC's version. `driver_major` is the major version of CUDA that the driver runs.
pub(crate) fn nvrtc(driver_major: i32) -> Result<Version, CudaError> {
    if !nvrtc::is_present() {
        return Err(missing("NVRTC", "sound", "libnvrtc"));
    }
    let [mut major, mut minor] = [0; 2];
    // SAFETY: it writes two ints.
    unsafe { nvrtc::version(&raw mut major, &raw mut minor) }?.result()?;
    no_newer("NVRTC", major, driver_major).map(|()| [major, minor])
}

pub(crate) fn cusolver(driver_major: i32) -> Result<(), CudaError> {
    use cusolver::sys;
    // SAFETY: as for the driver.
    if !unsafe { sys::is_culib_present() } {
        return Err(missing(
            "cuSOLVER",
            "solving",
            "libcusolver, with the libraries that it loads,",
        ));
    }
    let mut major = 0;
    // SAFETY: it writes one int.
    unsafe { sys::cusolverGetProperty(sys::libraryPropertyType::MAJOR_VERSION, &raw mut major) }
        .result()?;
    // cuSOLVER 11 comes with CUDA 12, and 12 with 13.
    no_newer("cuSOLVER", major + 1, driver_major)
}

fn missing(part: &str, job: &str, file: &str) -> CudaError {
    CudaError(format!(
        "{part} is missing, and {job} on a GPU needs it: {file} comes with the CUDA toolkit, 12 or 13"
    ))
}

fn no_newer(part: &str, major: i32, driver_major: i32) -> Result<(), CudaError> {
    let fault = || {
        CudaError(format!(
            "the {part} that was found is for CUDA {major}, and the driver only for {driver_major}"
        ))
    };
    (major <= driver_major).then_some(()).ok_or_else(fault)
}

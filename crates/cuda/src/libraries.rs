//! Which of CUDA's parts this machine has.

use cudarc::driver::sys::CUdevice_attribute as Attribute;
use cudarc::{cusolver, driver, nvrtc};

use crate::fault::Fault;
use crate::gate::guarded;

/// Major and minor.
pub type Version = [i32; 2];

/// One GPU.
#[derive(Debug, Clone)]
pub struct Card {
    /// As its maker gives it.
    pub name: String,
    /// All of its memory.
    pub memory_bytes: usize,
    /// Its compute capability.
    pub capability: Version,
}

/// Each part, or why it cannot be used.
#[derive(Debug, Clone)]
pub struct Survey {
    /// The newest CUDA that the driver runs, and its GPUs.
    pub driver: Result<(Version, Vec<Card>), String>,
    /// The compiler of the mode kernels.
    pub nvrtc: Result<Version, String>,
    /// The dense eigensolver.
    pub cusolver: Result<(), String>,
}

/// Looks for every part, and starts no GPU.
pub fn survey() -> Survey {
    let driver = guarded(driver);
    let newest = driver.as_ref().map_or(i32::MAX, |driver| driver.0[0]);
    Survey { driver, nvrtc: guarded(|| nvrtc(newest)), cusolver: guarded(|| cusolver(newest)) }
}

/// There is at least one card.
pub(crate) fn driver() -> Result<(Version, Vec<Card>), Fault> {
    // SAFETY: loading runs only NVIDIA's own start-up code.
    if !unsafe { driver::sys::is_culib_present() } {
        return Err(Fault(
            "the NVIDIA driver is missing: its library, libcuda, was not found".into(),
        ));
    }
    let mut number = 0;
    // SAFETY: it writes one int, and may be called before the driver is started.
    unsafe { driver::sys::cuDriverGetVersion(&raw mut number) }.result()?;
    let version @ [major, minor] = [number / 1000, number % 1000 / 10];
    driver::result::init()?;
    if major < 12 {
        return Err(Fault(format!(
            "the NVIDIA driver is for CUDA {major}.{minor}, not 12 or later"
        )));
    }
    let cards: Vec<_> =
        (0..driver::result::device::get_count()?).map(card).collect::<Result<_, _>>()?;
    if cards.is_empty() {
        return Err(Fault("the NVIDIA driver finds no GPU".into()));
    }
    Ok((version, cards))
}

fn card(ordinal: i32) -> Result<Card, Fault> {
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
    Ok(Card { name: device::get_name(handle)?, memory_bytes, capability: [major, minor] })
}

/// `newest` is the major version of CUDA that the driver runs.
pub(crate) fn nvrtc(newest: i32) -> Result<Version, Fault> {
    // SAFETY: as for the driver.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        return Err(missing("NVRTC", "sound", "libnvrtc"));
    }
    let [mut major, mut minor] = [0; 2];
    // SAFETY: it writes two ints.
    unsafe { nvrtc::sys::nvrtcVersion(&raw mut major, &raw mut minor) }.result()?;
    no_newer("NVRTC", major, newest).map(|()| [major, minor])
}

pub(crate) fn cusolver(newest: i32) -> Result<(), Fault> {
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
    no_newer("cuSOLVER", major + 1, newest)
}

fn missing(part: &str, job: &str, file: &str) -> Fault {
    Fault(format!(
        "{part} is missing, and {job} on a GPU needs it: {file} comes with the CUDA toolkit, 12 or 13"
    ))
}

fn no_newer(part: &str, major: i32, newest: i32) -> Result<(), Fault> {
    let fault = || {
        Fault(format!(
            "the {part} that was found is for CUDA {major}, and the driver only for {newest}"
        ))
    };
    (major <= newest).then_some(()).ok_or_else(fault)
}

//! What this machine can compute and play on, and what it lacks.

use eigentone_cuda::{Gate, GpuInfo, Survey, Version};
use eigentone_speaker::Device;
use serde::Serialize;

use super::Record;
use crate::home;

/// What this machine can compute and play on.
#[derive(Debug, Clone, Serialize)]
pub struct Devices {
    /// The threads that a solve may use.
    pub threads: usize,
    /// The vector instructions that the sound uses.
    pub simd: &'static str,
    /// The NVIDIA GPUs; the first is the one used.
    pub gpus: Vec<GpuReport>,
    /// The newest CUDA that the driver runs.
    pub cuda_driver: Option<String>,
    /// NVRTC's version.
    pub nvrtc: Option<String>,
    /// Whether cuSOLVER was found.
    pub cusolver: bool,
    /// Where sound can be played.
    pub audio: Vec<AudioDevice>,
    /// Where taps can be heard from.
    pub microphones: Vec<AudioDevice>,
    /// Each driver, library or device that is missing, and what needs it.
    pub missing: Vec<String>,
    /// The timings that `auto` chooses from; without them, it takes the CPU.
    pub measured: Option<Record>,
}

/// One GPU.
#[derive(Debug, Clone, Serialize)]
pub struct GpuReport {
    /// The name that the GPU's maker gives it.
    pub name: String,
    /// All of the GPU's memory.
    pub memory_mib: usize,
    /// The GPU's compute capability.
    pub capability: String,
}

/// One sound output or input.
#[derive(Debug, Clone, Serialize)]
pub struct AudioDevice {
    /// A name that stays the same from one run to the next.
    pub id: String,
    /// The device's name for people.
    pub name: String,
}

/// Looks for every device, and starts no GPU.
pub fn devices(gate: &Gate) -> Devices {
    let Survey { driver, nvrtc, cusolver } = eigentone_cuda::survey(gate);
    let listed = |devices: Vec<Device>| {
        devices.into_iter().map(|Device { id, name }| AudioDevice { id, name }).collect()
    };
    // ALSA lists its plug-ins even where there is no card behind them.
    let silence = eigentone_speaker::Playback::open().err();
    let missing = [driver.as_ref().err(), cusolver.as_ref().err(), nvrtc.as_ref().err()];
    let missing = missing.into_iter().flatten().cloned();

    let dotted = |[major, minor]: Version| format!("{major}.{minor}");
    let gpu = |card: &GpuInfo| GpuReport {
        name: card.name.clone(),
        memory_mib: card.memory_bytes >> 20,
        capability: dotted(card.capability),
    };
    Devices {
        threads: rayon::current_num_threads(),
        simd: match eigentone_synth::vector_bits() {
            512 => "AVX-512",
            256 => "AVX2",
            128 => "NEON",
            _ => "none",
        },
        missing: missing
            .chain(silence.map(|cause| format!("the default sound device does not open: {cause}")))
            .collect(),
        gpus: driver.iter().flat_map(|(_, cards)| cards).map(gpu).collect(),
        cuda_driver: driver.ok().map(|(version, _)| dotted(version)),
        nvrtc: nvrtc.ok().map(dotted),
        cusolver: cusolver.is_ok(),
        audio: listed(eigentone_speaker::devices()),
        microphones: listed(eigentone_speaker::microphones()),
        // One that cannot be read is reported when `auto` meets it.
        measured: home::folder().and_then(|folder| Record::load(&folder).ok()?),
    }
}

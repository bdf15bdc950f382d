//! The native machine: the disk, the cache, settings, threads, CUDA and sound devices.
//!
//! [`new`] gives the [`Host`] through which every action reaches those.

pub mod backend;
mod cache;
mod disk;
mod folders;
pub mod home;
mod midi_playing;
mod system;

use std::sync::Arc;

use backend::Compute;
pub use disk::Disk;
use eigentone_workflow::{Host, Overwrite};
pub use midi_playing::{MidiReport, play_from_midi};

/// This machine, with a disk and a choice of backend. Outputs replace only earlier outputs.
pub fn new(disk: Disk, compute: Arc<Compute>) -> Host {
    Host {
        files: Arc::new(disk),
        overwrite: Overwrite::default(),
        cache: Arc::new(cache::DiskCache::new()),
        threads: Arc::new(system::NativeThreads::new()),
        accelerators: compute,
        open_speaker: system::open_speaker,
        microphones: Arc::new(system::SystemMicrophones),
    }
}

/// This machine, without its GPU.
pub fn on_cpu() -> Host {
    new(Disk::default(), Arc::default())
}

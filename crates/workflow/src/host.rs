//! What an action needs of the machine that it runs on. A native program, a plug-in and a browser
//! each supply their own.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use eigentone_music::Performance;
use eigentone_solver::{Cache, DenseSolver, Job};
use eigentone_synth::{Accelerator, Frame};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The machine, as an action sees it. It is cheap to clone.
#[derive(Clone)]
pub struct Host {
    /// Where documents are read and outputs are written.
    pub files: Arc<dyn Files>,
    /// Which existing files an output may replace.
    pub overwrite: Overwrite,
    /// Where solves are kept for later actions.
    pub cache: Arc<dyn Cache + Send>,
    /// Background threads and the clock.
    pub threads: Arc<dyn Threads>,
    /// Any GPU.
    pub accelerators: Arc<dyn Accelerators>,
    /// Opens the default sound device, or says why that fails.
    pub open_speaker: fn() -> Result<Box<dyn SoundDevice>, String>,
    /// The microphones.
    pub microphones: Arc<dyn Microphones>,
}

impl Host {
    /// A job on this machine's GPU and cache, which stops when a flag is raised.
    pub fn job<'a>(&'a self, cancel: &'a AtomicBool) -> Job<'a> {
        // A GPU's answer differs in its rounding, so it is kept apart from the cache.
        let cache = (!self.accelerators.insists_on_gpu()).then_some(&*self.cache as &dyn Cache);
        Job { dense: Some(&*self.accelerators), cache, ..cancel.into() }
    }

    /// A job on this machine's GPU and cache, for a caller that never stops it.
    pub fn plain_job(&self) -> Job<'_> {
        self.job(Job::default().cancel)
    }
}

/// What the outputs of an action may replace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Overwrite {
    /// A file against which [`objection`](crate::output::objection) finds nothing.
    #[default]
    EarlierOutput,
    /// Any file, because the user has said so.
    Anything,
}

/// A file system.
pub trait Files: Send + Sync {
    /// Opens a file for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>>;

    /// What stands at a path, with links followed, or `None` if nothing does.
    fn entry(&self, path: &Path) -> Option<Entry>;

    /// When a file was last written, if that is known.
    fn modified(&self, path: &Path) -> Option<SystemTime>;

    /// The absolute form of a path, with links followed if it exists.
    fn resolve(&self, path: &Path) -> PathBuf;

    /// The user's home folder, for which a typed `~` stands.
    fn home_folder(&self) -> Option<PathBuf>;

    /// The paths in a folder, in no order, or none if the folder cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Starts an empty draft of the file at a path.
    fn draft(&self, path: &Path) -> io::Result<Box<dyn Draft>>;

    /// Starts an empty draft of some files in the folder at a path.
    fn draft_folder(&self, path: &Path) -> io::Result<Box<dyn FolderDraft>>;

    /// The most bytes that one output may have, where outputs are held in memory.
    fn max_output_bytes(&self) -> Option<usize> {
        None
    }

    /// Waits until no other run is updating a file, and keeps others out until the result is dropped.
    fn lock(&self, path: &Path, job: Job<'_>) -> Result<Box<dyn Send>, Error>;
}

/// What stands at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// A plain file.
    File {
        /// Whether the file holds no bytes.
        is_empty: bool,
    },
    /// A folder.
    Folder,
    /// A pipe, a device or the like.
    Other,
}

/// An open file that is being read.
pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// An open file that is being written.
pub trait WriteSeek: Write + Seek {}
impl<T: Write + Seek> WriteSeek for T {}

/// A file that takes its name only when it is committed, and vanishes if it is dropped before.
pub trait Draft {
    /// The draft's contents, for writing.
    fn file(&mut self) -> &mut dyn WriteSeek;

    /// Waits until the contents would outlast a loss of power.
    fn sync(&mut self) -> io::Result<()>;

    /// Puts the draft in place of any earlier file, in one step.
    fn commit(self: Box<Self>) -> io::Result<()>;
}

/// New files for a folder, which appear together or not at all. Its other files are left alone.
pub trait FolderDraft: Sync {
    /// Starts one of the files. `name` is at most one folder deep.
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteSeek>>;

    /// Puts the named files in place, from the last to the first.
    fn commit(self: Box<Self>, names: &[String]) -> Result<(), Error>;
}

/// Background threads, and a steady clock.
pub trait Threads: Send + Sync {
    /// Runs some work on a new thread.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>);

    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// Pauses the calling thread, which must be a background one.
    fn sleep(&self, time: Duration);
}

/// A pool of some of a host's threads, for parallel work.
pub fn thread_pool(threads: &dyn Threads, count: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .spawn_handler(|thread| {
            threads.spawn(Box::new(|| thread.run()));
            Ok(())
        })
        .build()
        .expect("the host's threads do not fail to start")
}

/// The user's choice of device to compute on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The GPU where it was measured to be faster, and the CPU if it fails.
    #[default]
    Auto,
    /// Never loads CUDA.
    Cpu,
    /// The GPU wherever it can serve; its failure is an error.
    Cuda,
}

/// The choice between the CPU and a GPU for each piece of work.
pub trait Accelerators: DenseSolver + Send {
    /// The backend that the user chose.
    fn backend(&self) -> Backend;

    /// The warnings that the user has not yet been given. None is given twice.
    fn take_notices(&self) -> Vec<String>;

    /// Whether the user has asked for the GPU wherever it can serve.
    fn insists_on_gpu(&self) -> bool {
        self.backend() == Backend::Cuda
    }

    /// Whether the GPU should render the first `seconds` of a performance.
    fn takes_sound(&self, performance: &Performance, seconds: f64) -> bool;

    /// Starts the GPU's mode kernels, or says why that fails.
    fn accelerator(&self) -> Result<Box<dyn Accelerator>, String>;
}

/// An open sound device, which plays a stream that is rendered ahead of it.
pub trait SoundDevice {
    /// The device's sample rate.
    fn rate_hz(&self) -> f64;

    /// Queues some frames, and waits while the queue is full.
    fn write(&mut self, frames: &[Frame]) -> Result<(), String>;

    /// Waits until all that was written has been played.
    fn finish(self: Box<Self>) -> Result<(), String>;
}

/// The devices that sound can be taken from. Each method may wait, so call it on a background thread.
pub trait Microphones: Send + Sync {
    /// The name of each device.
    fn names(&self) -> Vec<String>;

    /// Opens the device whose name holds some text, or else the default, or says why that fails.
    fn open(&self, name: Option<&str>) -> Result<Box<dyn SoundInput>, String>;
}

/// An open microphone.
pub trait SoundInput {
    /// The device's sample rate.
    fn rate_hz(&self) -> u32;

    /// Appends the frames that have come since the last call, with no waiting, and returns whether none was lost. It
    /// fails once the device has gone.
    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String>;
}

/// A report's name for the device that a result came from.
pub(crate) fn backend_name(is_from_gpu: bool) -> &'static str {
    if is_from_gpu { "cuda" } else { "cpu" }
}

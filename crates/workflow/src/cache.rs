//! Solves, their radiation and their stresses, kept on disk by what they were made from.
//!
//! An entry is a checksum and then its bytes. One that is missing, damaged or from another build is
//! made again, so no failure here is ever an error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Job, files};

const MOST_ENTRY_BYTES: u64 = 128 << 20;
/// Beyond this in all, the entries that were used longest ago are removed.
const MOST_BYTES: u64 = 512 << 20;
/// That is done with the first entry that a run stores, and again after this much.
const PRUNING_BYTES: u64 = 64 << 20;

/// Whether a solve is looked for in the cache, and kept there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caching {
    On,
    Off,
}

impl Caching {
    /// A GPU's answer differs in its rounding, so it is kept apart from the cache.
    pub(crate) fn of(job: Job<'_>) -> Self {
        if job.compute.insists_on_gpu() { Self::Off } else { Self::On }
    }
}

/// The place for one result.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    folder: PathBuf,
    key: blake3::Hash,
}

impl Entry {
    /// For what this build makes from some inputs, if the user has a folder for it.
    pub(crate) fn of(inputs: &impl Serialize) -> Option<Self> {
        let folder = directories::ProjectDirs::from("", "", "eigentone")?.cache_dir().into();
        let build = env!("EIGENTONE_BUILD_HASH");
        Some(Self { folder, key: blake3::hash(&serde_json::to_vec(&(build, inputs)).ok()?) })
    }

    /// For what is made from this one's result and some more inputs.
    pub(crate) fn then(&self, inputs: &impl Serialize) -> Option<Self> {
        let key = blake3::keyed_hash(self.key.as_bytes(), &serde_json::to_vec(inputs).ok()?);
        Some(Self { folder: self.folder.clone(), key })
    }

    pub(crate) fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = files::read(&self.path(), MOST_ENTRY_BYTES).ok()?;
        let (checksum, bytes) = bytes.split_at_checked(blake3::OUT_LEN)?;
        let _ = File::open(self.path()).and_then(|file| file.set_modified(SystemTime::now()));
        (self.checksum(bytes) == *checksum).then(|| postcard::from_bytes(bytes).ok())?
    }

    pub(crate) fn store(&self, value: &impl Serialize) {
        static STORED_BYTES: AtomicU64 = AtomicU64::new(0);
        let write = |bytes: Vec<u8>| {
            let before = STORED_BYTES.fetch_add(bytes.len() as u64, Ordering::Relaxed);
            if before == 0 || before / PRUNING_BYTES < (before + bytes.len() as u64) / PRUNING_BYTES
            {
                _ = prune(&self.folder);
            }
            fs::create_dir_all(&self.folder)?;
            let mut draft = tempfile::Builder::new().suffix(".bin").tempfile_in(&self.folder)?;
            draft.write_all(self.checksum(&bytes).as_bytes())?;
            draft.write_all(&bytes)?;
            Ok::<_, io::Error>(draft.persist(self.path())?)
        };
        let bytes = postcard::to_allocvec(value).ok();
        let _ = bytes.filter(|bytes| (bytes.len() as u64) < MOST_ENTRY_BYTES).map(write);
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.bin", self.key))
    }

    fn checksum(&self, bytes: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.key.as_bytes(), bytes)
    }
}

fn prune(folder: &Path) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in
        fs::read_dir(folder)?.flatten().filter(|entry| files::extension(&entry.path()) == "bin")
    {
        let file = entry.metadata()?;
        entries.push((file.modified()?, file.len(), entry.path()));
    }
    entries.sort_unstable_by(|a, b| b.cmp(a));
    let mut total = 0;
    for (_, bytes, path) in entries {
        total += bytes;
        if total > MOST_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

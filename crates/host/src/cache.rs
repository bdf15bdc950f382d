//! The cache on disk.
//!
//! An entry is a checksum and then its bytes. One that is missing, damaged or from another build is
//! computed again, so no failure here is ever an error.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use eigentone_solver::Cache;

const MAX_ENTRY_BYTES: u64 = 128 << 20;
/// When the cache is larger than this, the entries that were used longest ago are removed.
const MAX_BYTES: u64 = 512 << 20;
/// The cache is pruned with the first entry that a run stores, and again after this many bytes.
const PRUNING_BYTES: u64 = 64 << 20;

pub(crate) struct DiskCache {
    /// The cache's folder, or `None` if the user has none.
    folder: Option<PathBuf>,
    stored_bytes: AtomicU64,
}

impl DiskCache {
    pub(crate) fn new() -> Self {
        Self { folder: crate::folders::cache(), stored_bytes: 0.into() }
    }

    /// An entry's file, whose name depends on the build as well as on the key.
    fn path(&self, key: &[u8; 32]) -> Option<PathBuf> {
        let name = blake3::keyed_hash(key, env!("EIGENTONE_BUILD_HASH").as_bytes());
        Some(self.folder.as_ref()?.join(format!("{name}.bin")))
    }

    fn write(&self, folder: &Path, path: &Path, key: &[u8; 32], bytes: &[u8]) -> io::Result<()> {
        let before = self.stored_bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if before == 0 || before / PRUNING_BYTES < (before + bytes.len() as u64) / PRUNING_BYTES {
            _ = prune(folder);
        }
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().suffix(".bin").tempfile_in(folder)?;
        draft.write_all(blake3::keyed_hash(key, bytes).as_bytes())?;
        draft.write_all(bytes)?;
        draft.persist(path)?;
        Ok(())
    }
}

impl Cache for DiskCache {
    fn load(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        // Windows sets a file's time only if it was opened for writing.
        let mut file =
            File::options().read(true).write(cfg!(windows)).open(self.path(key)?).ok()?;
        let _ = file.set_modified(SystemTime::now());
        let mut checksum = [0; blake3::OUT_LEN];
        let mut bytes = Vec::new();
        file.read_exact(&mut checksum).ok()?;
        file.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes).ok()?;
        (blake3::keyed_hash(key, &bytes) == checksum).then_some(bytes)
    }

    fn store(&self, key: &[u8; 32], bytes: &[u8]) {
        if let Some((folder, path)) = self.folder.as_ref().zip(self.path(key))
            && (bytes.len() as u64) < MAX_ENTRY_BYTES
        {
            _ = self.write(folder, &path, key, bytes);
        }
    }
}

fn prune(folder: &Path) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension() == Some("bin".as_ref()))
    {
        let file = entry.metadata()?;
        entries.push((file.modified()?, file.len(), entry.path()));
    }
    entries.sort_unstable_by(|a, b| b.cmp(a));
    let mut total = 0;
    for (_, bytes, path) in entries {
        total += bytes;
        if total > MAX_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

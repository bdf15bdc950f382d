//! Taking turns at a document that is read, changed and written again.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eigentone_workflow::{Error, Job};

use super::drafts;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A lock on a hidden file beside the document, whose own file is swapped by each save. The system
/// frees the lock however the program ends.
pub(super) struct UpdateLock {
    pub(super) path: PathBuf,
    file: File,
}

impl UpdateLock {
    /// Waits until no other run is updating `target`.
    pub(super) fn acquire(target: &Path, job: Job<'_>) -> Result<Self, Error> {
        // A hash keeps the name short, and one lock serves names that differ only in case.
        let name = target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let hash = blake3::hash(name.as_bytes()).to_hex();
        let path = target.with_file_name(format!("{}{}.lock", drafts::PREFIX, &hash[..16]));
        loop {
            let file = File::options().append(true).read(true).create(true).open(&path);
            let file = file.map_err(|error| Error::cannot_write(target, &error))?;
            // Where a file system has no locks, the check before each commit still loses nothing.
            while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                job.begin("Waiting for another run on this file");
                job.check_cancelled()?;
                std::thread::sleep(POLL_INTERVAL);
            }
            let was_removed = file.metadata().is_ok_and(|metadata| metadata.len() > 0);
            if !was_removed {
                return Ok(Self { path, file });
            }
            job.check_cancelled()?;
        }
    }
}

impl Drop for UpdateLock {
    /// The byte tells a run that is waiting on the removed file to open a new one.
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.write_all(b"x");
        }
    }
}

//! The native file system.

mod drafts;
mod lock;
mod windows;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use drafts::{FileDraft, LibraryDraft};
use eigentone_workflow::host::{Draft, Entry, Files, FolderDraft, ReadSeek};
use eigentone_workflow::{Error, Job};
use lock::UpdateLock;

/// The native file system. Its clones share one list of unfinished outputs.
#[derive(Clone, Default)]
pub struct Disk {
    /// The drafts and locks of every pending output, and some that are gone.
    hidden: Arc<Mutex<Vec<PathBuf>>>,
}

/// A lock whose file is discarded only while this run holds it. Later, that name is another run's lock.
struct RegisteredLock {
    disk: Disk,
    lock: UpdateLock,
}

impl Drop for RegisteredLock {
    fn drop(&mut self) {
        self.disk.hidden().retain(|path| *path != self.lock.path);
    }
}

impl Disk {
    /// Removes every unfinished output, for a program that is about to exit in the middle of its work.
    pub fn discard_drafts(&self) {
        for path in self.hidden().iter() {
            _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }

    fn register(&self, path: &Path) {
        let mut hidden = self.hidden();
        hidden.retain(|path| path.exists());
        hidden.push(path.to_owned());
    }

    fn hidden(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.hidden.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        Ok(Box::new(File::open(path)?))
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        Some(match fs::metadata(path).ok()? {
            file if file.is_file() => Entry::File { is_empty: file.len() == 0 },
            folder if folder.is_dir() => Entry::Folder,
            _ => Entry::Other,
        })
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok()?.modified().ok()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        // The standard library's form starts with \\?\ on Windows, which users and other programs do not know.
        dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or(path.into())
    }

    fn home_folder(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn draft(&self, path: &Path) -> io::Result<Box<dyn Draft>> {
        windows::check_name(path)?;
        let draft = FileDraft::new(self.resolve(path))?;
        self.register(draft.file.path());
        Ok(Box::new(draft))
    }

    fn draft_folder(&self, path: &Path) -> io::Result<Box<dyn FolderDraft>> {
        windows::check_name(path)?;
        let draft = LibraryDraft::new(path)?;
        self.register(draft.folder.path());
        Ok(Box::new(draft))
    }

    fn lock(&self, path: &Path, job: Job<'_>) -> Result<Box<dyn Send>, Error> {
        let lock = UpdateLock::acquire(&self.resolve(path), job)?;
        self.register(&lock.path);
        Ok(Box::new(RegisteredLock { disk: self.clone(), lock }))
    }
}

//! A copy of unsaved work, which outlives a crash.
//!
//! A studio copies each document to a file `NAME.json`, and holds a lock on `NAME.lock`.
//! The system frees the lock however the studio ends, so a copy with a free lock has no owner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use eigentone_model::Document;

use crate::latest::Latest;
use crate::output::Overwrite;
use crate::{Error, Job, editing, source};

const FOLDER: &str = "recovery";

/// The place for one document's copy.
pub struct Recovery {
    copy: PathBuf,
    _lock: File,
    writer: Option<Latest<Option<Document>>>,
    failures: Receiver<Error>,
}

/// Work that a studio left behind.
pub struct Rescued {
    /// As it last stood.
    pub document: Document,
    /// Its place, which the finder may take over or clear.
    pub recovery: Recovery,
}

impl Recovery {
    /// A new, empty place under the studio's folder.
    pub fn new(home: &Path) -> Result<Self, Error> {
        let folder = home.join(FOLDER);
        let create = || {
            fs::create_dir_all(&folder)?;
            let lock =
                tempfile::Builder::new().prefix("design-").suffix(".lock").tempfile_in(&folder)?;
            Self::claim(&lock.into_temp_path().keep()?)
        };
        create().map_err(|error| {
            Error::in_file(&folder, format!("cannot keep a copy of your work: {error}"))
        })
    }

    /// The copies that no running studio owns.
    pub fn rescue(home: &Path) -> Vec<Rescued> {
        let paths = fs::read_dir(home.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let locks =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
        let rescue = |lock: PathBuf| {
            let recovery = Self::claim(&lock).ok()?;
            Some(Rescued {
                document: source::document(&recovery.copy, Job::plain()).ok()?,
                recovery,
            })
        };
        locks.filter_map(rescue).collect()
    }

    fn claim(lock_path: &Path) -> io::Result<Self> {
        let lock = File::options().write(true).open(lock_path)?;
        lock.try_lock()?;
        let (copy, (failed, failures)) = (lock_path.with_extension("json"), mpsc::channel());
        let path = copy.clone();
        let writer = Latest::new(move |document: Option<Document>| match document {
            Some(document) => drop(
                editing::save(document, &path, Overwrite::Anything)
                    .map_err(|error| failed.send(error)),
            ),
            None => drop(fs::remove_file(&path)),
        });
        Ok(Self { copy, _lock: lock, writer: Some(writer), failures })
    }

    /// Replaces the copy, in the background. With none, nothing is left to recover.
    pub fn keep(&self, document: Option<Document>) {
        // One that could not be opened again leaves the last copy in place.
        if let Some(writer) = &self.writer
            && document.as_ref().is_none_or(|document| document.validate().is_ok())
        {
            writer.give(document);
        }
    }

    /// Why a copy could not be written, if one could not.
    pub fn failure(&self) -> Option<Error> {
        self.failures.try_iter().last()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.writer.take().into_iter().for_each(Latest::finish);
        if !self.copy.exists() {
            let _ = fs::remove_file(self.copy.with_extension("lock"));
        }
    }
}

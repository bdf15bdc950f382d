//! A copy of unsaved work, which outlives a crash.
//!
//! A studio copies each document to a file `NAME.json`, says in `NAME.origin.json` where it belongs and how to
//! undo it, and holds a lock on `NAME.lock`. The system frees the lock however the studio ends, so a copy with a
//! free lock has no owner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use eigentone_model::{Document, limits};
use eigentone_workflow::output::{Kind, PendingFile};
use eigentone_workflow::recovery::{CopyHeader, Origin, RecoveredWork, Recovery, UnsavedWork};
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host, editing};

use super::storage::disk;

const FOLDER: &str = "recovery";

/// The place for one document's copy.
pub(super) struct RecoveryFile {
    copy: PathBuf,
    _lock: File,
    writer: Worker<Option<UnsavedWork>, Error>,
}

impl RecoveryFile {
    /// A new, empty place under the studio's folder.
    pub(super) fn new(home: &Path) -> Result<Self, Error> {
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

    /// The copies that no running studio owns, in the order of their roles.
    pub(super) fn recover(home: &Path) -> Vec<RecoveredWork> {
        let paths = fs::read_dir(home.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let locks =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
        let recover = |lock: PathBuf| {
            let recovery = Self::claim(&lock).ok()?;
            let document = disk().parse(&recovery.copy, limits::DOCUMENT_BYTES, Document::parse);
            let header = disk().read(&origin_path(&recovery.copy), limits::DOCUMENT_BYTES).ok();
            let header: Option<CopyHeader> =
                header.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            Some(header.unwrap_or_default().recovered(document.ok()?, Box::new(recovery)))
        };
        let mut recovered: Vec<_> = locks.filter_map(recover).collect();
        recovered.sort_by_key(|work| work.origin.role);
        recovered
    }

    fn claim(lock_path: &Path) -> io::Result<Self> {
        let lock = File::options().write(true).open(lock_path)?;
        lock.try_lock()?;
        let copy = lock_path.with_extension("json");
        let disk = disk();
        let path = copy.clone();
        let mut written = None;
        let writer = Worker::new(
            &disk.clone(),
            || {},
            move |work, reply| {
                write(&path, work, &mut written, &disk).unwrap_or_else(|error| reply.send(error));
            },
        );
        Ok(Self { copy, _lock: lock, writer })
    }
}

impl Recovery for RecoveryFile {
    fn keep(&mut self, work: Option<UnsavedWork>) {
        // One that could not be opened again leaves the last copy in place.
        if work.as_ref().is_none_or(|work| work.document.validate().is_ok()) {
            self.writer.queue(work);
        }
    }

    fn failure(&mut self) -> Option<Error> {
        self.writer.answers().last()
    }
}

fn origin_path(copy: &Path) -> PathBuf {
    copy.with_extension("origin.json")
}

/// Writes or removes a recovery copy. `written` is the origin that is on the disk. A stale origin is
/// removed first, so that no crash can pair a document with another's file.
fn write(
    copy: &Path,
    work: Option<UnsavedWork>,
    written: &mut Option<Origin>,
    disk: &Host,
) -> Result<(), Error> {
    if work.as_ref().map(|work| &work.origin) != written.as_ref() || work.is_none() {
        let _ = fs::remove_file(origin_path(copy));
        *written = None;
    }
    let Some(UnsavedWork { document, origin, undo_steps }) = work else {
        let _ = fs::remove_file(copy);
        return Ok(());
    };
    editing::save(document, copy, disk)?;
    // JSON cannot hold a path that is not Unicode, and such work is recovered without its file.
    if let Ok(text) = serde_json::to_vec_pretty(&CopyHeader::new(origin.clone(), undo_steps)) {
        PendingFile::create(&origin_path(copy), Kind::Settings, &[], disk)?.write(text)?;
        *written = Some(origin);
    }
    Ok(())
}

impl Drop for RecoveryFile {
    fn drop(&mut self) {
        self.writer.finish();
        if !self.copy.exists() {
            let _ = fs::remove_file(self.copy.with_extension("lock"));
        }
    }
}

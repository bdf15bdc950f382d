//! A copy of unsaved work, which outlives a crash.
//!
//! A studio copies each document to a file `NAME.json`, says in `NAME.origin.json` where it belongs, and
//! holds a lock on `NAME.lock`. The system frees the lock however the studio ends, so a copy with a
//! free lock has no owner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use eigentone_model::{Document, limits};
use serde::{Deserialize, Serialize};

use eigentone_workflow::output::{Kind, PendingFile, SourceFile};
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host, editing};

const FOLDER: &str = "recovery";

/// The place for one document's copy.
pub struct Recovery {
    copy: PathBuf,
    _lock: File,
    writer: Worker<Option<(Document, Origin)>, Error>,
}

/// Where some unsaved work belongs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What the work is to the studio.
    pub role: Role,
    /// The file that it was opened from or, for a proposal, that its blank was.
    pub file: Option<SourceFile>,
}

/// What a document is to the studio.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The open design, ensemble or scene.
    #[default]
    Document,
    /// A tuned or calibrated design that has not been accepted.
    Proposal,
    /// The nearest design of a search that missed or was stopped.
    Miss,
    /// A range of notes that was built from a design.
    Range,
}

/// Work that a studio left behind.
pub struct RecoveredWork {
    /// As it last stood.
    pub document: Document,
    /// Where it belongs.
    pub origin: Origin,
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

    /// The copies that no running studio owns, in the order of their roles.
    pub fn rescue(home: &Path) -> Vec<RecoveredWork> {
        let paths = fs::read_dir(home.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let locks =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
        let rescue = |lock: PathBuf| {
            let recovery = Self::claim(&lock).ok()?;
            let document =
                crate::home::disk().parse(&recovery.copy, limits::DOCUMENT_BYTES, Document::parse);
            let origin =
                crate::home::disk().read(&origin_path(&recovery.copy), limits::DOCUMENT_BYTES).ok();
            let origin = origin.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            Some(RecoveredWork {
                document: document.ok()?,
                origin: origin.unwrap_or_default(),
                recovery,
            })
        };
        let mut rescued: Vec<_> = locks.filter_map(rescue).collect();
        rescued.sort_by_key(|work| work.origin.role);
        rescued
    }

    fn claim(lock_path: &Path) -> io::Result<Self> {
        let lock = File::options().write(true).open(lock_path)?;
        lock.try_lock()?;
        let copy = lock_path.with_extension("json");
        let disk = super::disk();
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

    /// Replaces the copy, in the background. With none, nothing is left to recover.
    pub fn keep(&mut self, work: Option<(Document, Origin)>) {
        // One that could not be opened again leaves the last copy in place.
        if work.as_ref().is_none_or(|(document, _)| document.validate().is_ok()) {
            self.writer.queue(work);
        }
    }

    /// Why a copy could not be written, if one could not.
    pub fn failure(&mut self) -> Option<Error> {
        self.writer.answers().last()
    }
}

fn origin_path(copy: &Path) -> PathBuf {
    copy.with_extension("origin.json")
}

/// `written` is the origin that is on the disk. A stale one goes first, so that no crash can pair a
/// document with another's file.
fn write(
    copy: &Path,
    work: Option<(Document, Origin)>,
    written: &mut Option<Origin>,
    disk: &Host,
) -> Result<(), Error> {
    if work.as_ref().map(|(_, origin)| origin) != written.as_ref() || work.is_none() {
        let _ = fs::remove_file(origin_path(copy));
        *written = None;
    }
    let Some((document, origin)) = work else {
        let _ = fs::remove_file(copy);
        return Ok(());
    };
    editing::save(document, copy, disk)?;
    // JSON cannot hold a path that is not Unicode, and such work is recovered without its file.
    if let (None, Ok(text)) = (&written, serde_json::to_vec_pretty(&origin)) {
        PendingFile::create(&origin_path(copy), Kind::Settings, &[], disk)?.write(text)?;
        *written = Some(origin);
    }
    Ok(())
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.writer.finish();
        if !self.copy.exists() {
            let _ = fs::remove_file(self.copy.with_extension("lock"));
        }
    }
}

//! The page's files, which are those that the user has opened or saved.
//!
//! A browser gives a file's name and no folder, so all files share one folder. A document that names
//! `rooms/hall.wav` therefore finds any `hall.wav` that has been opened.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use eigentone_model::Document;
use eigentone_workflow::file_names::extension;
use eigentone_workflow::host::{Draft, Entry, Files, FolderDraft, ReadSeek};
use eigentone_workflow::{Error, Job};

use crate::drafts::{Archive, Download};
use crate::{Tell, Topic};

/// The limit on all opened files together, and on one export.
pub(crate) const MAX_BYTES: usize = 512 << 20;

/// The page's files. Its clones share them.
#[derive(Clone)]
pub struct PageFiles {
    by_name: Arc<Mutex<BTreeMap<String, Arc<[u8]>>>>,
    pub(crate) tell: Tell,
}

/// The last part of a path from any system, or `None` if the path names the folder.
fn file_name(path: &Path) -> Option<&str> {
    let last = path.to_str()?.rsplit(['/', '\\']).next();
    last.filter(|name| !["", ".", ".."].contains(name))
}

pub(crate) fn too_large() -> io::Error {
    io::Error::other(format!(
        "it is past the limit of {} MiB for files in a browser's memory; the desktop program takes larger ones",
        MAX_BYTES >> 20
    ))
}

fn is_document(name: &str) -> bool {
    extension(Path::new(name)) == "json"
}

impl PageFiles {
    /// An empty folder.
    pub fn new(tell: Tell) -> Self {
        Self { by_name: Arc::default(), tell }
    }

    /// Puts back a file that was kept from an earlier visit.
    pub fn restore(&self, name: String, bytes: &[u8]) {
        self.by_name().insert(name, bytes.into());
    }

    /// Takes in a file of the user's, and gives its path. A document never replaces another, which may be the only
    /// copy, and takes a numbered name instead.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let given = Path::new(file_name(Path::new(name)).unwrap_or("untitled"));
        let stem = given.file_stem().unwrap_or_default().display();
        let mut name = given.display().to_string();
        let by_name = self.by_name();
        for number in 2.. {
            if !is_document(&name) || by_name.get(&name).is_none_or(|held| **held == *bytes) {
                break;
            }
            name = format!("{stem} {number}.json");
        }
        let others = by_name.iter().filter(|file| *file.0 != name).map(|file| file.1.len());
        if others.sum::<usize>() + bytes.len() > MAX_BYTES {
            return Err(Error::in_file(given, too_large()));
        }
        drop(by_name);
        self.keep(&name, bytes);
        Ok(name.into())
    }

    /// Hands the user an output. One that the studio can open again is kept as well.
    pub(crate) fn deliver(&self, name: &str, bytes: &[u8]) {
        if is_document(name) || eigentone_workflow::editing::is_score(Path::new(name)) {
            self.keep(name, bytes);
        }
        (self.tell)(Topic::Download, name, bytes);
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        self.restore(name.into(), bytes);
        // Documents are never dropped from storage, so a file that only has the name of one is not among them.
        let is_valid = is_document(name) && Document::parse(bytes).is_ok();
        (self.tell)(if is_valid { Topic::KeepDocument } else { Topic::KeepFile }, name, bytes);
    }

    fn by_name(&self) -> MutexGuard<'_, BTreeMap<String, Arc<[u8]>>> {
        self.by_name.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn output_name(path: &Path) -> io::Result<String> {
        file_name(path).map(String::from).ok_or_else(|| io::Error::other("it has no name"))
    }
}

impl Files for PageFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        let bytes = file_name(path).and_then(|name| self.by_name().get(name).cloned());
        let missing = "no such file has been opened in this page; drop it on the page";
        Ok(Box::new(Cursor::new(bytes.ok_or(io::Error::new(io::ErrorKind::NotFound, missing))?)))
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let Some(name) = file_name(path) else { return Some(Entry::Folder) };
        self.by_name().get(name).map(|bytes| Entry::File { is_empty: bytes.is_empty() })
    }

    fn modified(&self, _: &Path) -> Option<SystemTime> {
        None
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        file_name(path).unwrap_or_default().into()
    }

    fn home_folder(&self) -> Option<PathBuf> {
        None
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.by_name().keys().filter(|_| file_name(folder).is_none()).map(PathBuf::from).collect()
    }

    fn draft(&self, path: &Path) -> io::Result<Box<dyn Draft>> {
        Ok(Box::new(Download::new(Self::output_name(path)?, self.clone())))
    }

    fn draft_folder(&self, path: &Path) -> io::Result<Box<dyn FolderDraft>> {
        Ok(Box::new(Archive::new(Self::output_name(path)?, self.clone())))
    }

    fn max_output_bytes(&self) -> Option<usize> {
        Some(MAX_BYTES)
    }

    /// No other run shares a page's files.
    fn lock(&self, _: &Path, _: Job<'_>) -> Result<Box<dyn Send>, Error> {
        Ok(Box::new(()))
    }
}

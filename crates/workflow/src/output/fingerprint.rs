//! Noticing that a document's file has changed since it was read.

use std::path::{Path, PathBuf};

use eigentone_model::limits;
use serde::{Deserialize, Serialize};

use crate::Host;

/// A hash of a document's bytes. Dates would not do, since copying and syncing change them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint(String);

impl Fingerprint {
    /// The fingerprint of a file as it now stands, or `None` if it cannot be read.
    pub(super) fn of(path: &Path, host: &Host) -> Option<Self> {
        let bytes = host.is_file(path).then(|| host.read(path, limits::DOCUMENT_BYTES))?.ok()?;
        Some(Self(blake3::hash(&bytes).to_hex().to_string()))
    }
}

/// A document's file, as it was when it was last opened or saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file's path, with links followed.
    pub path: PathBuf,
    /// What the file held when it was opened or saved.
    fingerprint: Option<Fingerprint>,
}

impl SourceFile {
    /// The file at a path as it now stands, if there is one.
    pub fn at(path: &Path, host: &Host) -> Option<Self> {
        let path = host.is_file(path).then(|| host.files.resolve(path))?;
        Some(Self { fingerprint: Fingerprint::of(&path, host), path })
    }

    /// Whether the file is there, and holds something else by now.
    pub fn has_changed(&self, host: &Host) -> bool {
        host.exists(&self.path) && Fingerprint::of(&self.path, host) != self.fingerprint
    }
}

//! Noticing that a document's file has changed since it was read.

use std::path::Path;

use eigentone_model::limits;
use serde::{Deserialize, Serialize};

use crate::files;

/// A hash of a document's bytes. Dates would not do, since copying and syncing change them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// The fingerprint of a file as it now stands, or `None` if it cannot be read.
    pub fn of(path: &Path) -> Option<Self> {
        let bytes = path.is_file().then(|| files::read(path, limits::DOCUMENT_BYTES))?.ok()?;
        Some(Self(blake3::hash(&bytes).to_hex().to_string()))
    }
}

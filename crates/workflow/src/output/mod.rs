//! Writing files. Each appears whole or not at all, and replaces only what [`objection`] allows.

mod checksum;
mod drafts;
mod fingerprint;
mod lock;
mod pending_file;
mod pending_folder;
mod rule;

use std::io;
use std::path::Path;

pub use drafts::discard_drafts;
use fingerprint::Fingerprint;
pub use fingerprint::SourceFile;
pub(crate) use pending_file::PendingFile;
pub(crate) use pending_folder::PendingFolder;
pub use rule::{Kind, Overwrite, objection};

use crate::Error;

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {error}"))
}

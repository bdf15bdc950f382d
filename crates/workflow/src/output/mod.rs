//! Writing files. Each appears whole or not at all, and replaces only what [`objection`] allows.

mod checksum;
mod fingerprint;
mod kind;
mod pending_file;
mod pending_folder;
mod rule;

use fingerprint::Fingerprint;
pub use fingerprint::SourceFile;
pub use kind::Kind;
pub use pending_file::PendingFile;
pub(crate) use pending_folder::PendingFolder;
pub use rule::objection;

//! The documents that are open: their files, their histories and their recovery copies.

mod backup;
mod editable;
mod open;

pub(crate) use backup::Backup;
pub(crate) use editable::Editable;
pub(crate) use open::{OpenDocument, Saveable, Undoable, save_over};

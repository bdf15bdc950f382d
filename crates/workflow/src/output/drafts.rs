//! The hidden files of unfinished outputs, which an interrupted program removes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The start of each draft's name.
pub(super) const PREFIX: &str = ".eigentone-";

/// The drafts of every pending file and folder, and some that are gone.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every unfinished output, for a program that is about to exit in the middle of its work.
pub fn discard_drafts() {
    let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts
        .iter()
        .for_each(|draft| _ = fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft)));
}

pub(super) fn register(path: &Path) {
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts.retain(|draft| draft.exists());
    drafts.push(path.to_owned());
}

//! Many outputs that appear together, or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;
use crate::files::{cannot_write, note_draft};

/// A folder's new files, which vanish if it is dropped. It leaves any others that the folder has.
pub(crate) struct PendingFolder {
    path: PathBuf,
    /// In the folder if that exists, and otherwise beside it.
    draft: TempDir,
}

impl PendingFolder {
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        let create = || {
            let whole = std::path::absolute(path)?;
            if whole.exists() && !whole.is_dir() {
                return Err(io::Error::other("it is a file, and a library needs a folder"));
            }
            let home = whole.parent().filter(|_| !whole.is_dir()).unwrap_or(&whole);
            fs::metadata(home)?;
            let draft = tempfile::Builder::new().prefix(".eigentone-").tempdir_in(home)?;
            note_draft(draft.path());
            let folder = Self { path: path.to_owned(), draft };
            fs::create_dir(folder.staged()).map(|()| folder)
        };
        create().map_err(|error| cannot_write(path, &error))
    }

    /// `name` is of our own making, and at most one folder deep.
    pub(crate) fn write(
        &self,
        name: &str,
        write: impl FnOnce(&File) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.staged().join(name);
        // One level alone, so that a draft which has been discarded does not come back.
        let _ = path.parent().map(fs::create_dir);
        let written = File::create_new(&path).and_then(|file| write(&file));
        written.map_err(|error| cannot_write(&self.path.join(name), &error))
    }

    /// Puts the files in place, from the last to the first, and returns their paths.
    pub(crate) fn commit(self, names: &[String]) -> Result<Vec<String>, Error> {
        let targets: Vec<_> = names.iter().map(|name| self.path.join(name)).collect();
        if !self.path.exists() {
            fs::rename(self.staged(), &self.path)
                .map_err(|error| cannot_write(&self.path, &error))?;
        } else {
            for target in &targets {
                let is_kept = fs::metadata(target)
                    .is_ok_and(|own| own.is_dir() || own.permissions().readonly());
                let ready = match target.parent() {
                    Some(folder) if !is_kept => fs::create_dir_all(folder),
                    _ => Err(io::Error::other("it is read-only, or not a plain file")),
                };
                ready.map_err(|error| cannot_write(target, &error))?;
            }
            for (name, target) in names.iter().zip(&targets).rev() {
                fs::rename(self.staged().join(name), target)
                    .map_err(|error| cannot_write(target, &error))?;
            }
        }
        Ok(targets.iter().map(|path| path.display().to_string()).collect())
    }

    /// It has the usual permissions, where a temporary folder's may be private.
    fn staged(&self) -> PathBuf {
        self.draft.path().join("new")
    }
}

//! A sample library, whose files appear together, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Kind, Overwrite, cannot_write, checksum, drafts, objection};
use crate::Error;

/// A folder's new files, which vanish if it is dropped. It leaves any others that the folder has.
pub(crate) struct PendingFolder {
    path: PathBuf,
    /// In the folder if that exists, and otherwise beside it.
    draft: TempDir,
    overwrite: Overwrite,
}

impl PendingFolder {
    pub(crate) fn create(path: &Path, overwrite: Overwrite) -> Result<Self, Error> {
        let create = || {
            let whole = std::path::absolute(path)?;
            if whole.exists() && !whole.is_dir() {
                return Err(io::Error::other("it is a file, and a library needs a folder"));
            }
            let home = whole.parent().filter(|_| !whole.is_dir()).unwrap_or(&whole);
            fs::metadata(home)?;
            let draft = tempfile::Builder::new().prefix(drafts::PREFIX).tempdir_in(home)?;
            drafts::register(draft.path());
            let folder = Self { path: path.to_owned(), draft, overwrite };
            fs::create_dir(folder.staged()).map(|()| folder)
        };
        create().map_err(|error| cannot_write(path, &error))
    }

    /// Refuses now what [`Self::commit`] would refuse of some maps and samples.
    pub(crate) fn check(&self, names: &[String]) -> Result<(), Error> {
        if self.overwrite == Overwrite::Anything {
            return Ok(());
        }
        names.iter().try_for_each(|name| {
            let path = self.path.join(name);
            let kind = if name.ends_with(".sfz") { Kind::Sfz } else { Kind::Wav };
            objection(&path, kind).map_or(Ok(()), |reason| Err(Error::Kept { path, reason }))
        })
    }

    pub(crate) fn write_map(&self, name: &str, text: String) -> Result<(), Error> {
        self.write(name, |mut file| file.write_all(&checksum::sign(Kind::Sfz, text.into_bytes())))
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
        self.check(names)?;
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

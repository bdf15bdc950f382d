//! A sample library, whose files appear together, or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Kind, checksum, objection};
use crate::host::{FolderDraft, WriteSeek};
use crate::{Error, Host, Overwrite};

/// A folder's new files, which vanish if it is dropped. It leaves any others that the folder has.
pub(crate) struct PendingFolder<'a> {
    path: PathBuf,
    draft: Box<dyn FolderDraft>,
    host: &'a Host,
}

impl<'a> PendingFolder<'a> {
    pub(crate) fn create(path: &Path, host: &'a Host) -> Result<Self, Error> {
        let draft =
            host.files.draft_folder(path).map_err(|error| Error::cannot_write(path, &error))?;
        Ok(Self { path: path.into(), draft, host })
    }

    /// Refuses now what [`Self::commit`] would refuse of some maps and samples.
    pub(crate) fn check(&self, names: &[String]) -> Result<(), Error> {
        if self.host.overwrite == Overwrite::Anything {
            return Ok(());
        }
        names.iter().try_for_each(|name| {
            let path = self.path.join(name);
            let kind = if name.ends_with(".sfz") { Kind::Sfz } else { Kind::Wav };
            objection(&path, kind, self.host)
                .map_or(Ok(()), |reason| Err(Error::Kept { path, reason }))
        })
    }

    pub(crate) fn write_map(&self, name: &str, text: String) -> Result<(), Error> {
        self.write(name, |mut file| file.write_all(&checksum::sign(Kind::Sfz, text.into_bytes())))
    }

    /// Writes one file, whose `name` is at most one folder deep.
    pub(crate) fn write(
        &self,
        name: &str,
        write: impl FnOnce(Box<dyn WriteSeek>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = self.draft.create(name).and_then(write);
        written.map_err(|error| Error::cannot_write(&self.path.join(name), &error))
    }

    /// Puts the files in place, and returns their paths.
    pub(crate) fn commit(self, names: &[String]) -> Result<Vec<String>, Error> {
        self.check(names)?;
        self.draft.commit(names)?;
        Ok(names.iter().map(|name| self.path.join(name).display().to_string()).collect())
    }
}

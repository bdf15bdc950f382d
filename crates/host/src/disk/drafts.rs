//! The hidden files of unfinished outputs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use eigentone_workflow::Error;
use eigentone_workflow::host::{Draft, FolderDraft, WriteSeek};
use tempfile::{NamedTempFile, TempDir};

use super::windows::rename;

/// The start of each draft's name.
pub(super) const PREFIX: &str = ".eigentone-";

pub(super) struct FileDraft {
    /// The output, with links followed, so that a link stays one.
    target: PathBuf,
    pub(super) file: NamedTempFile,
}

pub(super) struct LibraryDraft {
    path: PathBuf,
    /// The draft, which is in the library's folder if that exists, and otherwise beside it.
    pub(super) folder: TempDir,
}

fn not_replaceable() -> io::Error {
    io::Error::other("it is read-only, or not a plain file")
}

impl FileDraft {
    pub(super) fn new(target: PathBuf) -> io::Result<Self> {
        let existing = fs::metadata(&target).ok();
        let is_replaceable =
            existing.as_ref().is_none_or(|file| file.is_file() && !file.permissions().readonly());
        let folder = target.parent().filter(|_| is_replaceable).ok_or_else(not_replaceable)?;
        // `File::create_new` gives the default permissions, where a temporary file's are private.
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .make_in(folder, |draft| File::create_new(draft))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { target, file })
    }
}

impl Draft for FileDraft {
    fn file(&mut self) -> &mut dyn WriteSeek {
        self.file.as_file_mut()
    }

    fn sync(&mut self) -> io::Result<()> {
        self.file.as_file().sync_all()
    }

    fn commit(self: Box<Self>) -> io::Result<()> {
        // This closes the draft, which is still removed if the rename fails.
        let mut draft = self.file.into_temp_path();
        rename(&draft, &self.target)?;
        draft.disable_cleanup(true);
        Ok(())
    }
}

impl LibraryDraft {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let whole = std::path::absolute(path)?;
        if whole.exists() && !whole.is_dir() {
            return Err(io::Error::other("it is a file, and a library needs a folder"));
        }
        let home = whole.parent().filter(|_| !whole.is_dir()).unwrap_or(&whole);
        fs::metadata(home)?;
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(home)?;
        let draft = Self { path: path.to_owned(), folder };
        fs::create_dir(draft.staged())?;
        Ok(draft)
    }

    /// A folder with the default permissions, where a temporary folder's may be private.
    fn staged(&self) -> PathBuf {
        self.folder.path().join("new")
    }
}

impl FolderDraft for LibraryDraft {
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteSeek>> {
        let path = self.staged().join(name);
        // One level alone, so that a draft which has been discarded does not come back.
        let _ = path.parent().map(fs::create_dir);
        Ok(Box::new(File::create_new(&path)?))
    }

    fn commit(self: Box<Self>, names: &[String]) -> Result<(), Error> {
        if !self.path.exists() {
            return rename(&self.staged(), &self.path)
                .map_err(|error| Error::cannot_write(&self.path, &error));
        }
        for target in names.iter().map(|name| self.path.join(name)) {
            let is_kept = fs::metadata(&target)
                .is_ok_and(|file| file.is_dir() || file.permissions().readonly());
            let folder = target.parent().filter(|_| !is_kept).ok_or_else(not_replaceable);
            folder
                .and_then(fs::create_dir_all)
                .map_err(|error| Error::cannot_write(&target, &error))?;
        }
        names.iter().rev().try_for_each(|name| {
            let target = self.path.join(name);
            rename(&self.staged().join(name), &target)
                .map_err(|error| Error::cannot_write(&target, &error))
        })
    }
}

//! Reading files within a limit, and asking what a path leads to.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use eigentone_model::Note;

use crate::file_names::{extension, stem};
use crate::host::Entry;
use crate::{Error, Host};

impl Host {
    /// A whole file, unless it is larger than a limit.
    pub fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.files.open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > max_bytes {
            let cause = format!("is larger than the limit of {} MiB", max_bytes >> 20);
            return Err(io::Error::other(cause));
        }
        Ok(bytes)
    }

    /// Reads and parses a file, which any error names.
    pub fn parse<T, Fault: Display>(
        &self,
        path: &Path,
        max_bytes: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let bytes = self.read(path, max_bytes).map_err(|error| Error::in_file(path, error))?;
        parse(&bytes).map_err(|fault| Error::in_file(path, fault))
    }

    /// Whether anything stands at a path.
    pub fn exists(&self, path: &Path) -> bool {
        self.files.entry(path).is_some()
    }

    /// Whether a path leads to a plain file.
    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.files.entry(path), Some(Entry::File { .. }))
    }

    /// Whether a path leads to a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.entry(path) == Some(Entry::Folder)
    }

    /// The absolute path of the folder that holds a file.
    pub(crate) fn folder_of(&self, file: &Path) -> PathBuf {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        self.files.resolve(folder.unwrap_or(Path::new(".")))
    }

    /// The file and the note in a name such as `set.json@C4`, unless a file has that whole name.
    pub(crate) fn picked_note<'a>(&self, source: &'a Path) -> Option<(&'a Path, Note)> {
        let (file, note) = source.to_str().filter(|_| !self.exists(source))?.rsplit_once('@')?;
        Some((Path::new(file), note.parse().ok()?))
    }

    /// Whether an output is the existing file that an input is read from.
    pub(crate) fn are_same(&self, input: &Path, output: &Path) -> bool {
        let input = self.picked_note(input).map_or(input, |(file, _)| file);
        self.exists(input) && self.files.resolve(input) == self.files.resolve(output)
    }

    /// One of the stems that an earlier mix left beside a path. A stem is named as its mix, and then by a
    /// number.
    pub fn earlier_stem(&self, mix: &Path) -> Option<PathBuf> {
        let start = format!("{}-", stem(mix));
        let is_stem = |path: &PathBuf| {
            let name = stem(path);
            let number = name.strip_prefix(&start).and_then(|rest| rest.split('-').next());
            number.is_some_and(|digits| digits.len() > 1 && digits.parse::<u16>().is_ok())
                && extension(path) == "wav"
        };
        self.files.list(&self.folder_of(mix)).into_iter().filter(is_stem).min()
    }
}

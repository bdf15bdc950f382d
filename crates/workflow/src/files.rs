//! Reading within a limit, and writing atomically.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use eigentone_export::Picture;
use eigentone_model::Document;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{Error, paths, source};

/// Those of every pending file and folder, and of some that are gone.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every unfinished output, for a program that is about to exit in the middle of its work.
pub fn discard_drafts() {
    let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts
        .iter()
        .for_each(|draft| _ = fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft)));
}

pub(crate) fn note_draft(path: &Path) {
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts.retain(|draft| draft.exists());
    drafts.push(path.to_owned());
}

pub(crate) fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most_bytes {
        return Err(io::Error::other(format!(
            "is larger than the limit of {} MiB",
            most_bytes >> 20
        )));
    }
    Ok(bytes)
}

/// Reads and parses a file, which any error names.
pub(crate) fn parsed<T, Fault: Display>(
    path: &Path,
    most_bytes: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, Fault>,
) -> Result<T, Error> {
    let bytes = read(path, most_bytes).map_err(|error| Error::in_file(path, error))?;
    parse(&bytes).map_err(|fault| Error::in_file(path, fault))
}

/// Writes a file of the program's own, making its folder if need be.
pub(crate) fn save_json(folder: &Path, name: &str, value: &impl Serialize) -> Result<(), Error> {
    let path = folder.join(name);
    let text = serde_json::to_vec_pretty(value).map_err(|error| Error::in_file(&path, error))?;
    fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
    PendingFile::create(&path, &["json"], &[])?.write(&text)
}

/// In lower case, or empty.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The first letters and digits of a user's text, with hyphens between its words.
pub(crate) fn plain(text: &str, most_letters: usize) -> String {
    let words: Vec<_> = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").chars().take(most_letters).collect()
}

/// A file named as another, and then by a user's text.
pub(crate) fn beside(path: &Path, text: &str, extension: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}.{extension}", plain(text, 40)));
    path.with_file_name(name)
}

/// One of the stems that an earlier mix left beside a path, whose names go on with a number.
pub fn earlier_stem(mix: &Path) -> Option<PathBuf> {
    let (folder, start) = (std::path::absolute(mix).ok()?, format!("{}-", source::stem(mix)));
    let is_stem = |path: &PathBuf| {
        let name = source::stem(path);
        let number = name.strip_prefix(&start).and_then(|rest| rest.split('-').next());
        number.is_some_and(|own| own.len() > 1 && own.parse::<u16>().is_ok())
            && extension(path) == "wav"
    };
    fs::read_dir(folder.parent()?).ok()?.flatten().map(|entry| entry.path()).filter(is_stem).min()
}

/// Whether an output is the existing file that an input is read from.
pub(crate) fn are_same(input: &Path, output: &Path) -> bool {
    let input = source::picked(input).map_or(input, |picked| picked.0);
    matches!((input.canonicalize(), output.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// An output that takes its name only once it is whole, and vanishes if it is dropped before.
///
/// It is created before the work, so that a bad path is reported at once.
pub(crate) struct PendingFile {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed, so that a link stays one.
    target: PathBuf,
    draft: NamedTempFile,
}

impl PendingFile {
    /// Refuses to replace one of the `inputs`, or a file whose name says that it is of another kind.
    pub(crate) fn create(
        path: &Path,
        extensions: &[&str],
        inputs: &[&Path],
    ) -> Result<Self, Error> {
        if path.extension().is_some() && !extensions.contains(&extension(path).as_str()) {
            return Err(Error::in_file(
                path,
                format!("the name of this output must end in .{}", extensions.join(" or .")),
            ));
        } else if inputs.iter().any(|input| are_same(input, path)) {
            return Err(Error::in_file(path, "is being read, and the output would replace it"));
        }
        let create = || {
            let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let existing = fs::metadata(&target).ok();
            let is_replaceable = existing
                .as_ref()
                .is_none_or(|file| file.is_file() && !file.permissions().readonly());
            let folder = target
                .parent()
                .filter(|_| is_replaceable)
                .ok_or_else(|| io::Error::other("it is read-only, or not a plain file"))?;
            // `File::create_new` gives the usual permissions, where a temporary file's are private.
            let draft = tempfile::Builder::new()
                .prefix(".eigentone-")
                .make_in(folder, |draft| File::create_new(draft))?;
            note_draft(draft.path());
            if let Some(existing) = existing {
                draft.as_file().set_permissions(existing.permissions())?;
            }
            Ok(Self { path: path.to_owned(), target, draft })
        };
        create().map_err(|error| cannot_write(path, &error))
    }

    pub(crate) fn file(&self) -> &File {
        self.draft.as_file()
    }

    pub(crate) fn failure(&self, error: &io::Error) -> Error {
        cannot_write(&self.path, error)
    }

    /// Puts the draft in place.
    pub(crate) fn commit(self) -> Result<(), Error> {
        self.draft
            .persist(&self.target)
            .map(drop)
            .map_err(|failure| cannot_write(&self.path, &failure.error))
    }

    /// One that could not be opened again is refused.
    pub(crate) fn save(self, mut document: Document) -> Result<(), Error> {
        let unfit = |fault| Error::in_file(&self.path, format!("was not saved: {fault}"));
        document.validate().map_err(unfit)?;
        paths::release(&mut document, &self.path);
        self.write(document.to_json().as_bytes())
    }

    /// For a picture, if one is asked for.
    pub(crate) fn for_plot(path: Option<&Path>, inputs: &[&Path]) -> Result<Option<Self>, Error> {
        path.map(|path| Self::create(path, &["png", "svg"], inputs)).transpose()
    }

    /// As SVG if its name says so, and otherwise as PNG.
    pub(crate) fn draw(self, picture: &Picture) -> Result<(), Error> {
        let is_svg = extension(&self.path) == "svg";
        self.write(&if is_svg { picture.to_svg().into_bytes() } else { picture.to_png() })
    }

    /// Writes the whole file and puts it in place. It may be the user's own work, unlike a sound
    /// that can be rendered again, so it reaches the disk before it replaces anything.
    pub(crate) fn write(self, bytes: &[u8]) -> Result<(), Error> {
        let written = self.file().write_all(bytes).and_then(|()| self.file().sync_all());
        written.map_err(|error| self.failure(&error))?;
        self.commit()
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {error}"))
}

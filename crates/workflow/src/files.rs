//! Reading within a limit, and naming files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::output::{Kind, Overwrite, PendingFile};
use crate::{Error, source};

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
    PendingFile::create(&path, Kind::Settings, &[], Overwrite::Anything)?.write(text)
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

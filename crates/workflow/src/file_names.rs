//! The names of files and of documents.

use std::path::{Path, PathBuf};

/// A document's name unless that is blank, and otherwise its file's.
pub fn name(document_name: Option<&str>, path: &Path) -> String {
    document_name.filter(|name| !name.trim().is_empty()).map_or_else(|| stem(path), String::from)
}

/// A file's name without its folder or extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The first letters and digits of a user's text, with hyphens between its words.
pub fn plain(text: &str, max_letters: usize) -> String {
    let words: Vec<_> = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").chars().take(max_letters).collect()
}

/// A file named as another, and then by a user's text.
pub(crate) fn beside(path: &Path, text: &str, extension: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}.{extension}", plain(text, 40)));
    path.with_file_name(name)
}

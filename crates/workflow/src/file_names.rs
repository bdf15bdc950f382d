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

/// Whether Windows takes a file of this name for a device, whatever its folder and its extension.
pub fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}

/// A stem that was made from a user's text, as every system can store it.
pub fn portable(stem: String) -> String {
    if is_reserved(&stem) { stem + "_" } else { stem }
}

/// A file named as another, and then by a user's text.
pub(crate) fn beside(path: &Path, text: &str, extension: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}.{extension}", plain(text, 40)));
    path.with_file_name(name)
}

#[test]
fn only_the_names_of_devices_are_reserved() {
    for name in ["con", "Aux.sfz", "NUL.tar.gz", "com1.wav", "LPT².json", "prn .txt"] {
        assert!(is_reserved(name), "{name}");
    }
    for name in ["conga", "aux-1.sfz", "com", "com10", "lpt.json", "", "my.con"] {
        assert!(!is_reserved(name), "{name}");
    }
    assert_eq!(portable(plain("Aux!", 9)), "Aux_");
}

//! A document that an editor works on.

use std::path::Path;

use eigentone_model::Design;

use crate::output::SourceFile;

/// A document that an editor has opened, and where it came from.
#[derive(Debug, Clone, Default)]
pub struct Opened<T = Design> {
    /// A design, an ensemble or a scene.
    pub contents: T,
    /// The file that saving may replace. A preset, a drawing or a part of a file gives none.
    pub file: Option<SourceFile>,
    /// The name of the preset that the document is, if it is one.
    pub preset: Option<&'static str>,
    /// What the user should know of how the document was read.
    pub remark: Option<String>,
}

impl<T> Opened<T> {
    /// A document that came from no file.
    pub fn new(contents: T) -> Self {
        Self { contents, file: None, preset: None, remark: None }
    }

    /// The path of the file that saving may replace.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }
}

/// A document, and the path that names it in errors and titles.
#[derive(Debug, Clone, Copy)]
pub struct Named<'a, T> {
    /// The file or the preset, as the user named it.
    pub path: &'a Path,
    /// The document.
    pub contents: T,
}

//! A document being worked on: its file, its history, and its copy against a crash.

use std::path::{Path, PathBuf};

use eigentone_model::{Design, Document, Ensemble, Scene};
use eigentone_sketch::History;
use eigentone_workflow::Error;
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::home::{Origin, Recovery, Role};
use eigentone_workflow::output::{Overwrite, SourceFile};

use super::backup::Backup;

/// A design, an ensemble or a scene.
pub(crate) trait Contents: Clone + PartialEq {
    /// Each is a whole copy.
    const UNDO_STEPS: usize;

    fn name(&self) -> Option<&str>;
    fn document(&self) -> Document;
}

pub(crate) struct Work<T> {
    /// Panels change it freely; [`Self::settle`] notices.
    pub(crate) contents: T,
    file: Option<SourceFile>,
    role: Role,
    history: History<T>,
    pub(crate) backup: Backup<T>,
    /// As it was opened or saved. Recovered work has no such state.
    saved: Option<T>,
}

/// What Undo and Redo need of a document.
pub(crate) trait Undoable {
    /// Whether it can be undone, and redone.
    fn can_step(&self) -> [bool; 2];
    fn undo(&mut self);
    fn redo(&mut self);
}

/// What the File menu needs of any kind of work.
pub(crate) trait Filed {
    /// The file that saving replaces.
    fn file(&self) -> Option<&SourceFile>;
    fn is_changed(&self) -> bool;
    /// Its file's name, or else its own.
    fn title(&self) -> String;
    /// The caller has asked about any file that is there.
    fn save(&mut self, path: &Path) -> Result<(), Error>;
    /// From here on nothing counts as unsaved.
    fn forget_changes(&mut self);

    fn path(&self) -> Option<&Path> {
        self.file().map(|file| &*file.path)
    }

    /// What names it in errors, and gives the folder that its paths start from.
    fn source(&self) -> PathBuf {
        self.path().map_or_else(|| self.title().replace(['/', '\\'], "-").into(), PathBuf::from)
    }

    /// Where the paths in it start from.
    fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

impl<T: Contents> Work<T> {
    pub(crate) fn new(Opened { contents, file, .. }: Opened<T>, backup: Backup<T>) -> Self {
        let history = History::new(&contents, T::UNDO_STEPS);
        Self {
            saved: Some(contents.clone()),
            contents,
            file,
            role: Role::Document,
            history,
            backup,
        }
    }

    /// Work that has no file yet, and is unsaved from the start.
    pub(crate) fn unsaved(contents: T, role: Role, backup: Backup<T>) -> Self {
        Self { saved: None, role, ..Self::new(Opened::new(contents), backup) }
    }

    /// Work that goes on in the place where it was found.
    pub(crate) fn recovered(contents: T, origin: Origin, recovery: Recovery) -> Self {
        let backup = Backup::holding(recovery, contents.clone(), origin.clone());
        Self { file: origin.file, ..Self::unsaved(contents, origin.role, backup) }
    }

    /// Ends a gesture: what it changed becomes one step of the history, and is copied.
    pub(crate) fn settle(&mut self) {
        self.history.settle(&self.contents);
        let unsaved = Some(&self.contents).filter(|_| self.is_changed());
        self.backup.keep(unsaved, Origin { role: self.role, file: self.file.clone() });
    }
}

impl<T: Contents> Filed for Work<T> {
    fn file(&self) -> Option<&SourceFile> {
        self.file.as_ref()
    }

    fn is_changed(&self) -> bool {
        self.saved.as_ref() != Some(&self.contents)
    }

    fn title(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let own = self.contents.name().filter(|name| !name.trim().is_empty());
        file.as_deref().or(own).unwrap_or("Untitled").into()
    }

    fn save(&mut self, path: &Path) -> Result<(), Error> {
        editing::save(self.contents.document(), path, Overwrite::Anything)?;
        self.file = SourceFile::at(path);
        self.forget_changes();
        Ok(())
    }

    fn forget_changes(&mut self) {
        self.saved = Some(self.contents.clone());
        self.settle();
    }
}

impl<T: Contents> Undoable for Work<T> {
    fn can_step(&self) -> [bool; 2] {
        [self.history.can_undo(), self.history.can_redo()]
    }

    fn undo(&mut self) {
        self.history.undo(&mut self.contents);
    }

    fn redo(&mut self) {
        self.history.redo(&mut self.contents);
    }
}

impl Contents for Design {
    const UNDO_STEPS: usize = 500;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn document(&self) -> Document {
        Document::Design(self.clone().into())
    }
}

impl Contents for Ensemble {
    const UNDO_STEPS: usize = 100;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn document(&self) -> Document {
        Document::Ensemble(self.clone().into())
    }
}

impl Contents for Scene {
    const UNDO_STEPS: usize = 200;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn document(&self) -> Document {
        Document::Scene(self.clone().into())
    }
}

//! A document that is open: its file, its history, and its copy against a crash.

use std::path::{Path, PathBuf};

use eigentone_model::Document;
use eigentone_sketch::History;
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::output::SourceFile;
use eigentone_workflow::recovery::{Origin, Recovery, Role};
use eigentone_workflow::{Error, Host, Overwrite};

use super::backup::Backup;
use super::editable::Editable;

/// A document that is being edited, with its file, its history and its recovery copy.
pub(crate) struct OpenDocument<T> {
    /// The document's contents. Panels change them freely, and [`Self::commit`] notices.
    pub(crate) contents: T,
    file: Option<SourceFile>,
    role: Role,
    history: History<T>,
    pub(crate) backup: Backup<T>,
    /// The contents as they were opened or saved. A recovered document has no such state.
    saved: Option<T>,
    /// The name of the preset that the document was opened from, until it is saved.
    preset: Option<&'static str>,
    /// Whether this is side B of a comparison.
    is_b: bool,
    /// The side of a comparison that is not shown.
    other_side: Option<Box<Self>>,
}

/// What Undo, Redo and the A and B buttons need of a document.
pub(crate) trait Undoable {
    fn can_undo(&self) -> bool;
    fn can_redo(&self) -> bool;
    fn undo(&mut self);
    fn redo(&mut self);
    fn is_b(&self) -> bool;
    /// Shows the other side, which starts as a copy of this one. `new_recovery` gives that its recovery copy.
    fn switch_sides(&mut self, new_recovery: &mut dyn FnMut() -> Option<Box<dyn Recovery>>);
    /// Whether the side that is not shown holds changes that neither a file nor the shown side has.
    fn has_hidden_work(&self) -> bool;
    fn drop_other_side(&mut self);
}

/// What the File menu needs of any kind of document.
pub(crate) trait Saveable {
    /// The file that saving replaces.
    fn file(&self) -> Option<&SourceFile>;
    fn is_changed(&self) -> bool;
    /// The file's name, or else the document's own name.
    fn title(&self) -> String;
    /// Writes the document to `path`. The caller has asked about any file that is there.
    fn save(&mut self, path: &Path, host: &Host) -> Result<(), Error>;
    /// Counts the present contents as saved.
    fn mark_saved(&mut self);

    fn path(&self) -> Option<&Path> {
        self.file().map(|file| &*file.path)
    }

    /// The path that names the document in errors, and whose folder its own paths start from.
    fn source(&self) -> PathBuf {
        self.path().map_or_else(|| self.title().replace(['/', '\\'], "-").into(), PathBuf::from)
    }

    /// The folder that the document's paths start from.
    fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// Writes a document over whatever is at `path`. The caller has asked the user about that.
pub(crate) fn save_over(contents: &impl Editable, path: &Path, host: &Host) -> Result<(), Error> {
    editing::save(
        contents.to_document(),
        path,
        &Host { overwrite: Overwrite::Anything, ..host.clone() },
    )
}

impl<T: Editable> OpenDocument<T> {
    pub(crate) fn new(Opened { contents, file, preset, .. }: Opened<T>, backup: Backup<T>) -> Self {
        let history = History::new(&contents, T::UNDO_STEPS);
        Self {
            saved: Some(contents.clone()),
            contents,
            file,
            role: Role::Document,
            history,
            backup,
            preset,
            is_b: false,
            other_side: None,
        }
    }

    /// A document that has no file yet, and is unsaved from the start.
    pub(crate) fn unsaved(contents: T, role: Role, backup: Backup<T>) -> Self {
        Self { saved: None, role, ..Self::new(Opened::new(contents), backup) }
    }

    /// A recovered document, whose recovery copy stays where it was found.
    pub(crate) fn recovered(
        contents: T,
        origin: Origin,
        undo_steps: Vec<Document>,
        recovery: Box<dyn Recovery>,
    ) -> Self {
        let backup = Backup::holding(recovery, contents.clone(), origin.clone());
        let unsaved = Self::unsaved(contents, origin.role, backup);
        let history = unsaved.history.after(undo_steps.into_iter().filter_map(T::from_document));
        Self { file: origin.file, history, ..unsaved }
    }

    /// The file or the preset that would open the document again.
    pub(crate) fn origin(&self) -> Option<&str> {
        self.path().map_or(self.preset, Path::to_str)
    }

    /// Replaces the document by one that has been opened, and keeps its place for a recovery copy.
    pub(crate) fn replace(&mut self, opened: Opened<T>) {
        self.drop_other_side();
        *self = Self::new(opened, self.backup.hand_over());
    }

    /// Ends a gesture: what it changed becomes one undo step, and goes to the recovery copy.
    pub(crate) fn commit(&mut self) {
        self.history.commit(&self.contents);
        let unsaved = Some(&self.contents).filter(|_| self.is_changed());
        self.backup.keep(
            unsaved,
            Origin { role: self.role, file: self.file.clone() },
            Some(&self.history),
        );
    }
}

impl<T: Editable> Saveable for OpenDocument<T> {
    fn file(&self) -> Option<&SourceFile> {
        self.file.as_ref()
    }

    fn is_changed(&self) -> bool {
        self.saved.as_ref() != Some(&self.contents)
    }

    fn title(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name = self.contents.name().filter(|name| !name.trim().is_empty());
        file.as_deref().or(name).unwrap_or("Untitled").into()
    }

    fn save(&mut self, path: &Path, host: &Host) -> Result<(), Error> {
        save_over(&self.contents, path, host)?;
        self.file = SourceFile::at(path, host);
        self.mark_saved();
        // The other side of a comparison is now measured against what its file holds.
        if let Some(other) = &mut self.other_side
            && other.path() == self.file.as_ref().map(|file| &*file.path)
        {
            other.file.clone_from(&self.file);
            other.saved.clone_from(&self.saved);
            other.commit();
        }
        Ok(())
    }

    fn mark_saved(&mut self) {
        self.saved = Some(self.contents.clone());
        self.commit();
    }
}

impl<T: Editable> Undoable for OpenDocument<T> {
    fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    fn undo(&mut self) {
        self.history.undo(&mut self.contents);
    }

    fn redo(&mut self) {
        self.history.redo(&mut self.contents);
    }

    fn is_b(&self) -> bool {
        self.is_b
    }

    fn switch_sides(&mut self, new_recovery: &mut dyn FnMut() -> Option<Box<dyn Recovery>>) {
        self.commit();
        let mut other = self.other_side.take().unwrap_or_else(|| {
            let opened = Opened {
                contents: self.contents.clone(),
                file: self.file.clone(),
                preset: self.preset,
                remark: None,
            };
            Self {
                saved: self.saved.clone(),
                is_b: !self.is_b,
                ..Self::new(opened, Backup::new(new_recovery()))
            }
            .into()
        });
        std::mem::swap(self, &mut other);
        self.other_side = Some(other);
    }

    fn has_hidden_work(&self) -> bool {
        self.other_side
            .as_ref()
            .is_some_and(|other| other.is_changed() && other.contents != self.contents)
    }

    fn drop_other_side(&mut self) {
        self.other_side.take().into_iter().for_each(|mut other| other.mark_saved());
    }
}

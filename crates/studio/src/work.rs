//! The design being worked on: its file, its history, and its copy against a crash.

use std::path::{Path, PathBuf};

use eigentone_model::Design;
use eigentone_sketch::History;
use eigentone_workflow::Error;
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::home::Recovery;

pub(crate) struct Work {
    /// Panels change it freely; [`Self::settle`] notices.
    pub(crate) design: Design,
    pub(crate) path: Option<PathBuf>,
    pub(crate) history: History,
    pub(crate) recovery: Option<Recovery>,
    /// As it was opened or saved. Recovered work has no such state.
    saved: Option<Design>,
    /// What the recovery copy holds.
    copied: Option<Design>,
}

impl Work {
    pub(crate) fn new(Opened { design, path, .. }: Opened, recovery: Option<Recovery>) -> Self {
        recovery.iter().for_each(|recovery| recovery.keep(None));
        Self {
            history: History::new(&design),
            saved: Some(design.clone()),
            copied: None,
            design,
            path,
            recovery,
        }
    }

    /// Work that goes on in the place where it was found.
    pub(crate) fn recovered(design: Design, recovery: Recovery) -> Self {
        let (history, copied) = (History::new(&design), Some(design.clone()));
        Self { history, saved: None, copied, design, path: None, recovery: Some(recovery) }
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.saved.as_ref() != Some(&self.design)
    }

    /// Its file's name, or else its own.
    pub(crate) fn title(&self) -> String {
        let file = self
            .path
            .as_deref()
            .and_then(Path::file_name)
            .map(|name| name.to_string_lossy().into());
        file.or_else(|| self.design.name.clone().filter(|name| !name.trim().is_empty()))
            .unwrap_or("Untitled".into())
    }

    /// Ends a gesture: what it changed becomes one step of the history, and is copied.
    pub(crate) fn settle(&mut self) {
        self.history.settle(&self.design);
        let unsaved = Some(&self.design).filter(|_| self.is_changed());
        if unsaved != self.copied.as_ref() {
            self.recovery.iter().for_each(|recovery| recovery.keep(unsaved));
            self.copied = unsaved.cloned();
        }
    }

    pub(crate) fn save(&mut self, path: &Path) -> Result<(), Error> {
        editing::save(&self.design, path)?;
        self.path = Some(path.canonicalize().unwrap_or(path.into()));
        self.forget_changes();
        Ok(())
    }

    /// From here on nothing counts as unsaved.
    pub(crate) fn forget_changes(&mut self) {
        self.saved = Some(self.design.clone());
        self.settle();
    }
}

//! The design that a search or a calibration offers in place of the open one.

use std::path::Path;

use eigentone_model::Design;
use eigentone_workflow::output::SourceFile;
use eigentone_workflow::recovery::{Origin, Role};
use eigentone_workflow::{Error, Host};

use crate::document::{Backup, Saveable, save_over};

/// The one proposal that is kept, if any. Like any document, it is never dropped without asking.
#[derive(Default)]
pub(crate) struct Proposal {
    pub(super) design: Option<Design>,
    /// Whether the proposal is only the nearest that a search came, or a calibration that rival
    /// pairings dispute.
    pub(super) is_miss: bool,
    /// Whether the proposal has been neither saved nor discarded.
    is_unsaved: bool,
    pub(crate) backup: Backup<Design>,
}

impl Proposal {
    pub(super) fn offer(&mut self, design: Design, is_miss: bool) {
        self.design = Some(design);
        self.is_miss = is_miss;
        self.is_unsaved = true;
    }

    /// Writes the proposal's recovery copy, with the file of the design that it was made from.
    pub(crate) fn commit(&mut self, blank_file: Option<&SourceFile>) {
        let role = if self.is_miss { Role::Miss } else { Role::Proposal };
        let unsaved = self.design.as_ref().filter(|_| self.is_unsaved);
        self.backup.keep(unsaved, Origin { role, file: blank_file.cloned() }, None);
    }
}

impl Saveable for Proposal {
    fn file(&self) -> Option<&SourceFile> {
        None
    }

    fn is_changed(&self) -> bool {
        self.design.is_some() && self.is_unsaved
    }

    fn title(&self) -> String {
        let name = self.design.as_ref().and_then(|design| design.name.as_deref());
        let contact = self.design.as_ref().and_then(|design| design.contacts.first());
        let note = contact.map(|contact| contact.note.to_string());
        let note = note.as_deref().filter(|&note| Some(note) != name);
        let words: Vec<_> = name.into_iter().chain(note).collect();
        if words.is_empty() { "Proposal".into() } else { words.join(" ") }
    }

    fn save(&mut self, path: &Path, host: &Host) -> Result<(), Error> {
        if let Some(design) = &self.design {
            save_over(design, path, host)?;
        }
        self.mark_saved();
        Ok(())
    }

    fn mark_saved(&mut self) {
        self.is_unsaved = false;
        self.commit(None);
    }
}

//! The copy of an unsaved document that is kept against a crash.

use eigentone_sketch::History;
use eigentone_workflow::Error;
use eigentone_workflow::recovery::{Origin, Recovery, UnsavedWork};

use super::editable::Editable;

/// The copy of an unsaved document that is kept against a crash.
pub(crate) struct Backup<T> {
    /// Where the copy is kept, or `None` if the studio has no folder.
    recovery: Option<Box<dyn Recovery>>,
    /// What the copy holds.
    copied: Option<(T, Origin)>,
}

impl<T> Default for Backup<T> {
    fn default() -> Self {
        Self { recovery: None, copied: None }
    }
}

impl<T: Editable> Backup<T> {
    /// A backup that holds nothing yet.
    pub(crate) fn new(recovery: Option<Box<dyn Recovery>>) -> Self {
        Self { recovery, copied: None }
    }

    /// A backup that goes on from a recovered copy.
    pub(crate) fn holding(recovery: Box<dyn Recovery>, contents: T, origin: Origin) -> Self {
        Self { recovery: Some(recovery), copied: Some((contents, origin)) }
    }

    /// Makes the copy hold these unsaved contents and their undo steps, or nothing.
    pub(crate) fn keep(
        &mut self,
        unsaved: Option<&T>,
        origin: Origin,
        history: Option<&History<T>>,
    ) {
        let copied = self.copied.as_ref().map(|(contents, origin)| (contents, origin));
        if unsaved.map(|contents| (contents, &origin)) != copied {
            if let Some(recovery) = &mut self.recovery {
                let earlier = history.map(History::earlier_states).unwrap_or_default();
                recovery.keep(unsaved.map(|contents| UnsavedWork {
                    document: contents.to_document(),
                    origin: origin.clone(),
                    undo_steps: Box::new(earlier.into_iter().map(|state| state.to_document())),
                }));
            }
            self.copied = unsaved.map(|contents| (contents.clone(), origin));
        }
    }

    /// Empties the backup, and gives its place to another document.
    pub(crate) fn hand_over(&mut self) -> Self {
        self.keep(None, Origin::default(), None);
        std::mem::take(self)
    }

    /// Why a copy could not be written, if one could not.
    pub(crate) fn failure(&mut self) -> Option<Error> {
        self.recovery.as_mut()?.failure()
    }
}

//! Copies of work that was never saved, which outlive a crash or a reload.

use eigentone_model::Document;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::output::SourceFile;

/// A copy is written after each edit, so it holds only the latest undo steps that fit in this.
const MAX_UNDO_BYTES: usize = 2 << 20;

/// The place for one document's recovery copy, which outlives a crash.
pub trait Recovery {
    /// Replaces the copy, in the background. With `None`, nothing is left to recover.
    fn keep(&mut self, work: Option<UnsavedWork>);

    /// Why a copy could not be written, if one could not.
    fn failure(&mut self) -> Option<Error>;
}

/// What a recovery copy is to hold.
pub struct UnsavedWork {
    /// The document as it stands.
    pub document: Document,
    /// Where the document belongs.
    pub origin: Origin,
    /// The states that undoing would lead to, the latest first. They are made on the thread that writes them.
    pub undo_steps: Box<dyn Iterator<Item = Document> + Send>,
}

/// What is stored beside the document in a recovery copy.
#[derive(Default, Serialize, Deserialize)]
pub struct CopyHeader {
    #[serde(flatten)]
    origin: Origin,
    /// The JSON of each undo step, the latest first.
    #[serde(default)]
    undo: Vec<String>,
}

impl CopyHeader {
    /// The header of some work, with as many of its undo steps as fit.
    pub fn new(origin: Origin, undo_steps: impl Iterator<Item = Document>) -> Self {
        let mut bytes = 0;
        let fits = |json: &String| {
            bytes += json.len();
            bytes <= MAX_UNDO_BYTES
        };
        Self { origin, undo: undo_steps.map(|step| step.to_json()).take_while(fits).collect() }
    }

    /// The work that a copy held. An undo step that is not a valid document is left out.
    pub fn recovered(self, document: Document, recovery: Box<dyn Recovery>) -> RecoveredWork {
        let undo_steps =
            self.undo.iter().flat_map(|json| Document::parse(json.as_bytes())).collect();
        RecoveredWork { document, origin: self.origin, undo_steps, recovery }
    }
}

/// Where some unsaved work belongs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What the work is to the studio.
    pub role: Role,
    /// The file that the work was opened from. For a proposal, this is the file of its blank.
    pub file: Option<SourceFile>,
}

/// What a document is to the studio.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The open design, ensemble or scene.
    #[default]
    Document,
    /// A tuned or calibrated design that has not been accepted.
    Proposal,
    /// The nearest design of a search that missed or was stopped.
    Miss,
    /// A range of notes that was built from a design.
    Range,
}

/// Work that a studio left behind.
pub struct RecoveredWork {
    /// The document as it last stood.
    pub document: Document,
    /// Where the document belongs.
    pub origin: Origin,
    /// The states that undoing would lead to, the latest first.
    pub undo_steps: Vec<Document>,
    /// The place of the recovery copy, which the caller may take over or clear.
    pub recovery: Box<dyn Recovery>,
}

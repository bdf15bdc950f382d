//! What the studio needs of a design, an ensemble and a scene alike.

use eigentone_model::{Design, Document, Ensemble, Scene};

/// A design, an ensemble or a scene.
pub(crate) trait Editable: Clone + PartialEq + Send + Sync + 'static {
    /// The number of undo steps that are kept. Each is a whole copy of the document.
    const UNDO_STEPS: usize;

    fn name(&self) -> Option<&str>;
    fn to_document(&self) -> Document;
    /// The contents of a document, if it is of this kind.
    fn from_document(document: Document) -> Option<Self>;
}

impl Editable for Design {
    const UNDO_STEPS: usize = 500;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn to_document(&self) -> Document {
        Document::Design(self.clone().into())
    }

    fn from_document(document: Document) -> Option<Self> {
        if let Document::Design(design) = document { Some(*design) } else { None }
    }
}

impl Editable for Ensemble {
    const UNDO_STEPS: usize = 100;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn to_document(&self) -> Document {
        Document::Ensemble(self.clone().into())
    }

    fn from_document(document: Document) -> Option<Self> {
        if let Document::Ensemble(ensemble) = document { Some(*ensemble) } else { None }
    }
}

impl Editable for Scene {
    const UNDO_STEPS: usize = 200;

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn to_document(&self) -> Document {
        Document::Scene(self.clone().into())
    }

    fn from_document(document: Document) -> Option<Self> {
        if let Document::Scene(scene) = document { Some(*scene) } else { None }
    }
}

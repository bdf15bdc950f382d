//! The questions that the studio stops to ask, and what waits on their answers.

use std::path::PathBuf;
use std::sync::Arc;

use eigentone_instrument::ensemble::Stems;
use eigentone_model::{Document, Ensemble};
use eigentone_music::{BodyNote, Take};
use eigentone_workflow::editing::OpenedDocument;
use eigentone_workflow::output::Kind;
use eigentone_workflow::recovery::RecoveredWork;

use super::setup::Workspace;
use crate::design::tune::BuildRequest;
use crate::dialogs::importing::ImportDialog;
use crate::dialogs::importing_mesh::MeshDialog;
use crate::dialogs::path_prompt::PathPrompt;
use crate::dialogs::starting::StartDialog;

/// One of the five documents that the studio holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DocumentKind {
    /// The design that Tune offers in place of the open one.
    Proposal,
    Design,
    /// The range of notes that Tune has built.
    Range,
    Ensemble,
    Scene,
}

impl DocumentKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Proposal, Self::Design, Self::Range, Self::Ensemble, Self::Scene];

    /// The workspace that shows the document.
    pub(super) fn workspace(self) -> Workspace {
        match self {
            Self::Design => Workspace::Design,
            Self::Proposal | Self::Range => Workspace::Tune,
            Self::Ensemble => Workspace::Music,
            Self::Scene => Workspace::Scene,
        }
    }
}

/// The modal dialog that is open.
pub(crate) enum Dialog {
    Gallery(GalleryPurpose),
    Path(PathPrompt, PathPurpose),
    Export(PathPrompt, Box<ExportSource>),
    Import(Box<ImportDialog>),
    ImportMesh(Box<MeshDialog>),
    Start(Box<StartDialog>),
    /// A file that was dropped on an ensemble.
    Dropped(PathBuf),
    Unsaved(DocumentKind, PendingIntent),
    /// Asks about unsaved changes on the side of a comparison that is not shown.
    HiddenSide(DocumentKind, PendingIntent),
    /// Asks whether to stop the task that the sentence names.
    StopTask(&'static str, PendingIntent),
    /// Asks about a file that another program has changed, with what to do once the document is
    /// saved.
    ChangedOnDisk(DocumentKind, PathBuf, Option<PendingIntent>),
    /// Offers the documents that a crash left behind, in order.
    Recover(Vec<RecoveredWork>),
}

/// What a card of the gallery is picked for.
#[derive(Clone, Copy)]
pub(crate) enum GalleryPurpose {
    Open,
    AddSet,
    AddThing,
}

/// What a path is asked for.
pub(crate) enum PathPurpose {
    Open,
    AddSet,
    Score,
    /// Saving a document, with what to do once it is saved.
    Save(DocumentKind, Option<PendingIntent>),
    /// Saving the note of the range that is shown.
    SaveNote,
    Mix(Option<Stems>),
    SceneSound,
    /// Saving what was just played.
    Take(Arc<Take>),
    /// Exporting one hit of the design.
    Hit,
}

impl PathPurpose {
    /// The kind of file that is written, if one is.
    pub(super) fn output(&self) -> Option<Kind> {
        match self {
            Self::Open | Self::AddSet | Self::Score => None,
            Self::Save(DocumentKind::Proposal | DocumentKind::Design, _) | Self::SaveNote => {
                Some(Kind::Design)
            }
            Self::Save(DocumentKind::Range | DocumentKind::Ensemble, _) => Some(Kind::Ensemble),
            Self::Save(DocumentKind::Scene, _) => Some(Kind::Scene),
            Self::Mix(_) | Self::SceneSound | Self::Take(_) | Self::Hit => Some(Kind::Wav),
        }
    }
}

/// What was on the screen when the export was asked for.
pub(crate) struct ExportSource {
    pub(super) heading: &'static str,
    pub(super) document: Document,
    /// The path that names the document in errors.
    pub(super) source: PathBuf,
}

/// An action that may discard unsaved changes, so that the studio may have to ask first.
pub(crate) enum Intent {
    Open(OpenedDocument),
    /// Opens a body of the ensemble, to edit it in place.
    EditBody(BodyNote),
    /// Calibrates the design from a recording of a tap.
    Calibrate(PathBuf),
    Build(Box<BuildRequest>),
    /// Moves the built range to Music.
    OpenRange,
    /// Opens a project that the Bench has planned.
    OpenPlan(Box<Ensemble>),
    Quit,
}

/// An intent that waits for an answer.
pub(crate) struct PendingIntent {
    pub(super) intent: Intent,
    /// The documents whose changes the user has agreed to lose. They are kept until the last
    /// question is answered.
    pub(super) discarded: Vec<DocumentKind>,
    /// The documents whose hidden side the user has agreed to lose.
    pub(super) hidden_discarded: Vec<DocumentKind>,
    /// Whether the user has agreed to stop a running task.
    pub(super) may_stop: bool,
}

impl Intent {
    /// The documents that the intent replaces or closes.
    pub(super) fn ends(&self) -> &'static [DocumentKind] {
        match self {
            Self::Open(OpenedDocument::Design(_)) | Self::EditBody(_) => {
                &[DocumentKind::Proposal, DocumentKind::Design]
            }
            Self::Open(OpenedDocument::Ensemble(_)) | Self::OpenRange | Self::OpenPlan(_) => {
                &[DocumentKind::Ensemble]
            }
            Self::Open(OpenedDocument::Scene(_)) => &[DocumentKind::Scene],
            Self::Calibrate(_) => &[DocumentKind::Proposal],
            Self::Build(_) => &[DocumentKind::Range],
            Self::Quit => &DocumentKind::ALL,
        }
    }
}

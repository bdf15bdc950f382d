//! Which document is on the screen, opening another, and offering a path.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_workflow::editing::{self, Opened, OpenedDocument};

use super::questions::{Dialog, DocumentKind, Intent, PathPurpose};
use super::state::{Studio, Workspace};
use crate::dialogs::importing::ImportDialog;
use crate::dialogs::path_prompt::PathPrompt;
use crate::document::{OpenDocument, Saveable, Undoable};
use crate::labels::error_text;

impl Studio {
    /// The document that the workspace edits.
    pub(crate) fn document_kind(&self) -> DocumentKind {
        match self.workspace {
            Workspace::Design | Workspace::Tune => DocumentKind::Design,
            Workspace::Music => DocumentKind::Ensemble,
            Workspace::Scene => DocumentKind::Scene,
        }
    }

    /// The document on the screen, which Save and Export write. A note of a range counts as a
    /// proposal.
    pub(crate) fn kind_on_screen(&self) -> DocumentKind {
        match self.workspace {
            Workspace::Tune if self.panels.tune.shown().is_some() => DocumentKind::Proposal,
            Workspace::Tune if self.panels.tune.shows_range() => DocumentKind::Range,
            _ => self.document_kind(),
        }
    }

    pub(crate) fn saveable(&mut self, kind: DocumentKind) -> &mut dyn Saveable {
        match kind {
            DocumentKind::Proposal => &mut self.panels.tune.proposal,
            DocumentKind::Design => &mut self.document,
            DocumentKind::Range => &mut self.panels.tune.range.document,
            DocumentKind::Ensemble => &mut self.music.document,
            DocumentKind::Scene => &mut self.scene.document,
        }
    }

    /// The history of the document that the workspace edits.
    pub(crate) fn history(&mut self) -> &mut dyn Undoable {
        match self.workspace {
            Workspace::Design | Workspace::Tune => &mut self.document,
            Workspace::Music => &mut self.music.document,
            Workspace::Scene => &mut self.scene.document,
        }
    }

    /// Opens any file or preset. The file is read first, so that one which cannot be opened costs
    /// nothing. A recording calibrates, a drawing is previewed, a score or an ensemble goes to
    /// Music, and a scene to Scene.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) {
            self.request_intent(context, Intent::Calibrate(source.into()));
            return Ok(());
        } else if editing::is_drawing(source) {
            self.dialog = Some(Dialog::Import(
                ImportDialog::new(context, self.session.host(), source).into(),
            ));
            return Ok(());
        } else if editing::is_score(source) {
            self.music.choose_score(source, self.session.host()).map_err(error_text)?;
            self.workspace = Workspace::Music;
            self.dialog = None;
            return Ok(());
        }
        let opened_document =
            editing::open_document(source, self.session.host()).map_err(error_text)?;
        self.request_intent(context, Intent::Open(opened_document));
        Ok(())
    }

    pub(crate) fn open_or_warn(&mut self, context: &Context, source: &Path) {
        self.open(context, source).unwrap_or_else(|cause| self.notice.warn(cause));
    }

    pub(super) fn load(&mut self, context: &Context, opened_document: OpenedDocument) {
        opened_document.path().into_iter().for_each(|path| self.settings.remember(path));
        match opened_document {
            OpenedDocument::Design(opened) => self.load_design(*opened),
            OpenedDocument::Ensemble(opened) => {
                let document = OpenDocument::new(*opened, self.music.document.backup.hand_over());
                self.music.load(document);
                self.workspace = Workspace::Music;
            }
            OpenedDocument::Scene(opened) => {
                let document = OpenDocument::new(*opened, self.scene.document.backup.hand_over());
                self.scene.load(context, self.session.host(), document);
                self.workspace = Workspace::Scene;
            }
        }
    }

    pub(crate) fn load_design(&mut self, opened: Opened) {
        opened.remark.iter().for_each(|remark| self.notice.info(remark));
        self.document = OpenDocument::new(opened, self.document.backup.hand_over());
        self.reset_design_panels();
    }

    pub(super) fn reset_design_panels(&mut self) {
        if self.document_kind() != DocumentKind::Design {
            self.workspace = Workspace::Design;
        }
        self.session.restart();
        self.panels.restart();
    }

    pub(crate) fn ask_for_path(&mut self, purpose: PathPurpose) {
        let path = match purpose {
            PathPurpose::Save(kind, _) => {
                let path = self.saveable(kind).path().map(PathBuf::from);
                let title = self.saveable(kind).title();
                path.unwrap_or_else(|| self.suggested_path(&title, ".json"))
            }
            PathPurpose::SaveNote => {
                let title = self.title_on_screen();
                self.suggested_path(&title, ".json")
            }
            PathPurpose::Mix(_) => self.suggested_path(&self.music.score_title(), ".wav"),
            PathPurpose::SceneSound => {
                self.suggested_path(self.scene.document.title().trim_end_matches(".json"), ".wav")
            }
            PathPurpose::Open | PathPurpose::AddSet | PathPurpose::Score => self.folder().join(""),
        };
        self.dialog = Some(Dialog::Path(self.path_prompt(&path), purpose));
    }

    pub(super) fn path_prompt(&self, path: &Path) -> PathPrompt {
        PathPrompt::new(path, self.session.host(), self.file_dialog)
    }

    /// The title that a file made from the document on the screen is named after.
    pub(super) fn title_on_screen(&mut self) -> String {
        match self.panels.tune.range.picked_title().filter(|_| self.workspace == Workspace::Tune) {
            Some(title) => title,
            None => self.saveable(self.kind_on_screen()).title().trim_end_matches(".json").into(),
        }
    }

    /// The path to offer for a file with this title and ending.
    pub(crate) fn suggested_path(&self, title: &str, ending: &str) -> PathBuf {
        let plain =
            |letter: char| if letter.is_alphanumeric() || letter == '#' { letter } else { '-' };
        self.folder()
            .join(title.to_lowercase().chars().take(60).map(plain).collect::<String>() + ending)
    }

    /// Where files were last opened or saved.
    fn folder(&self) -> PathBuf {
        let host = self.session.host();
        let last = self.settings.recent.first().and_then(|path| path.parent());
        last.filter(|folder| host.is_folder(folder))
            .map_or_else(|| host.files.resolve(Path::new(".")), PathBuf::from)
    }
}

//! Which document is on the screen, opening another, and offering a path.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_model::{Design, Document};
use eigentone_workflow::editing::{self, Opened, OpenedDocument};
use eigentone_workflow::presets::SCENES;
use eigentone_workflow::{file_names, take};
use itertools::Itertools;

use super::questions::{Dialog, DocumentKind, GalleryPurpose, Intent, PathPurpose};
use super::setup::Workspace;
use super::state::Studio;
use crate::dialogs::importing::ImportDialog;
use crate::dialogs::importing_mesh::MeshDialog;
use crate::dialogs::path_prompt::PathPrompt;
use crate::document::{Editable, Saveable, Undoable};
use crate::gallery;
use crate::labels::error_text;

impl Studio {
    /// The document that the workspace edits.
    pub(crate) fn document_kind(&self) -> DocumentKind {
        match self.workspace {
            Workspace::Design | Workspace::Tune => DocumentKind::Design,
            Workspace::Bench | Workspace::Music => DocumentKind::Ensemble,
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

    /// A copy of the document on the screen.
    pub fn document_on_screen(&self) -> Document {
        match self.kind_on_screen() {
            DocumentKind::Proposal => {
                self.panels.tune.shown().unwrap_or(&self.document.contents).to_document()
            }
            DocumentKind::Design => self.document.contents.to_document(),
            DocumentKind::Range => self.panels.tune.range.document.contents.to_document(),
            DocumentKind::Ensemble => self.music.document.contents.to_document(),
            DocumentKind::Scene => self.scene.document.contents.to_document(),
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
        self.history_of(self.document_kind()).expect("each workspace's document has a history")
    }

    /// The history of a design, an ensemble or a scene.
    pub(super) fn history_of(&mut self, kind: DocumentKind) -> Option<&mut dyn Undoable> {
        match kind {
            DocumentKind::Design => Some(&mut self.document),
            DocumentKind::Ensemble => Some(&mut self.music.document),
            DocumentKind::Scene => Some(&mut self.scene.document),
            DocumentKind::Proposal | DocumentKind::Range => None,
        }
    }

    /// Shows the other side of the workspace's document.
    pub(super) fn switch_sides(&mut self) {
        let home = self.home.take();
        self.history().switch_sides(&mut || home.as_ref()?.0.new_recovery().ok());
        self.home = home;
    }

    /// The design that is solved and played: Tune's proposal while that is shown, and otherwise the open one.
    pub(super) fn heard_design(&self) -> &Design {
        self.panels
            .tune
            .heard()
            .filter(|_| self.workspace == Workspace::Tune)
            .unwrap_or(&self.document.contents)
    }

    pub(super) fn open_gallery(&mut self, purpose: GalleryPurpose) {
        self.gallery.open(&self.own_documents());
        self.dialog = Some(Dialog::Gallery(purpose));
    }

    fn own_documents(&self) -> Vec<PathBuf> {
        self.settings.gallery.iter().chain(&self.settings.recent).unique().cloned().collect()
    }

    /// Opens the gallery's next document of the workspace's kind, or the one before.
    pub(super) fn step_through_gallery(&mut self, context: &Context, is_forward: bool) {
        let kind = self.document_kind();
        let scenes = SCENES.map(|preset| PathBuf::from(preset.name));
        let mut sources: Vec<_> =
            gallery::sources(&self.own_documents()).map(|source| source.1).chain(scenes).collect();
        if !is_forward {
            sources.reverse();
        }
        let origin = match kind {
            DocumentKind::Ensemble => self.music.document.origin(),
            DocumentKind::Scene => self.scene.document.origin(),
            _ => self.document.origin(),
        };
        let after = sources
            .iter()
            .position(|source| source.to_str() == origin)
            .map_or(0, |index| index + 1);
        sources.rotate_left(after);
        let is_of_kind = |opened: &OpenedDocument| {
            matches!(
                (opened, kind),
                (OpenedDocument::Design(_), DocumentKind::Design)
                    | (OpenedDocument::Ensemble(_), DocumentKind::Ensemble)
                    | (OpenedDocument::Scene(_), DocumentKind::Scene)
            )
        };
        let next = sources
            .iter()
            .filter_map(|source| editing::open_document(source, self.session.host()).ok())
            .find(is_of_kind);
        next.into_iter().for_each(|opened| self.request_intent(context, Intent::Open(opened)));
    }

    /// Opens any file or preset. The file is read first, so that one which cannot be opened costs
    /// nothing. A recording calibrates, a drawing or a mesh is previewed, a score is played where the user is, an
    /// ensemble goes to Music, and a scene to Scene.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) && self.workspace == Workspace::Bench {
            return self.give_bench_recordings(vec![source.into()]);
        } else if editing::is_recording(source) {
            self.request_intent(context, Intent::Calibrate(source.into()));
            return Ok(());
        } else if editing::is_drawing(source) {
            self.dialog = Some(Dialog::Import(
                ImportDialog::new(context, self.session.host(), source).into(),
            ));
            return Ok(());
        } else if eigentone_workflow::import::is_mesh(source) {
            self.dialog = Some(Dialog::ImportMesh(
                MeshDialog::new(context, self.session.host(), source).into(),
            ));
            return Ok(());
        } else if editing::is_score(source) {
            self.choose_score(source)?;
            self.dialog = None;
            return Ok(());
        }
        let opened_document =
            editing::open_document(source, self.session.host()).map_err(error_text)?;
        self.request_intent(context, Intent::Open(opened_document));
        Ok(())
    }

    pub(super) fn give_bench_recordings(&mut self, paths: Vec<PathBuf>) -> Result<(), String> {
        self.bench.take_recordings(
            paths,
            &self.music.document.contents,
            &self.session,
            self.settings.inches,
        )
    }

    /// Opens any file or preset, or shows why it does not open.
    pub(super) fn open_or_warn(&mut self, context: &Context, source: &Path) {
        self.open(context, source).unwrap_or_else(|cause| self.notice.warn(cause));
    }

    /// Opens the document of a link in the workspace that plays it, wherever the user was.
    pub fn open_linked(&mut self, context: &Context, source: &Path) {
        self.workspace = Workspace::Design;
        self.open_or_warn(context, source);
    }

    pub(super) fn load(&mut self, context: &Context, opened_document: OpenedDocument) {
        opened_document.path().into_iter().for_each(|path| self.settings.remember(path));
        match opened_document {
            OpenedDocument::Design(opened) => self.load_design(*opened),
            OpenedDocument::Ensemble(opened) => {
                self.music.document.replace(*opened);
                self.show_new_ensemble(false);
            }
            OpenedDocument::Scene(opened) => {
                self.scene.document.replace(*opened);
                self.scene.restart(context, self.session.host());
                self.workspace = Workspace::Scene;
            }
        }
    }

    pub(crate) fn load_design(&mut self, opened: Opened) {
        opened.remark.iter().for_each(|remark| self.notice.info(remark));
        self.document.replace(opened);
        self.reset_design_panels();
    }

    /// Shows the ensemble in Music, unless the user is at the Bench. `is_planned` says that the Bench has just made it.
    pub(super) fn show_new_ensemble(&mut self, is_planned: bool) {
        self.bench.restart(is_planned);
        self.music.restart();
        self.link = None;
        self.named_score = None;
        if self.workspace != Workspace::Bench {
            self.workspace = Workspace::Music;
        }
    }

    pub(super) fn reset_design_panels(&mut self) {
        self.link = None;
        // The Bench plans from the open design.
        if matches!(self.workspace, Workspace::Music | Workspace::Scene) {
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
            PathPurpose::Mix(_) => self.suggested_path(&self.session.score.title(), ".wav"),
            PathPurpose::Take(_) => {
                let host = self.session.host();
                let mut paths =
                    (1..1000).map(|number| self.suggested_path(&format!("take {number}"), ".wav"));
                paths
                    .find(|path| !host.exists(path) && !host.exists(&take::midi_path(path)))
                    .unwrap_or_default()
            }
            PathPurpose::Hit => self.suggested_path(
                &format!("{} hit", self.document.title().trim_end_matches(".json")),
                ".wav",
            ),
            PathPurpose::SceneSound => {
                self.suggested_path(self.scene.document.title().trim_end_matches(".json"), ".wav")
            }
            PathPurpose::Open | PathPurpose::AddSet | PathPurpose::Score => self.folder().join(""),
        };
        self.dialog = Some(Dialog::Path(self.path_prompt(&path), purpose));
    }

    pub(super) fn path_prompt(&self, path: &Path) -> PathPrompt {
        PathPrompt::new(path, self.session.host(), self.file_dialog)
            .downloading(self.web_page.is_some())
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
        let stem = title.to_lowercase().chars().take(60).map(plain).collect();
        self.folder().join(file_names::portable(stem) + ending)
    }

    /// Where files were last opened or saved.
    fn folder(&self) -> PathBuf {
        let host = self.session.host();
        let last = self.settings.recent.first().and_then(|path| path.parent());
        last.filter(|folder| host.is_folder(folder))
            .map_or_else(|| host.files.resolve(Path::new(".")), PathBuf::from)
    }
}

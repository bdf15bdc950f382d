//! Saving what is on the screen.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_workflow::output::SourceFile;

use super::questions::{Dialog, DocumentKind, PathPurpose, PendingIntent};
use super::setup::Workspace;
use super::state::Studio;
use crate::document::save_over;
use crate::labels::error_text;
use crate::platform::WebPage;

/// Why a search's shape can be neither saved nor exported yet.
pub(super) const SEARCHING: &str = "A search is under way. Wait for it, or stop it.";

impl Studio {
    /// Saves the document on the screen. With `picks_path`, asks where, as Save as does.
    pub(crate) fn save_on_screen(&mut self, context: &Context, picks_path: bool) {
        let tune = &self.panels.tune;
        match self.kind_on_screen() {
            _ if self.workspace == Workspace::Tune && tune.is_searching() => {
                self.notice.warn(SEARCHING)
            }
            DocumentKind::Proposal if tune.shown_proposal().is_none() => {
                self.ask_for_path(PathPurpose::SaveNote)
            }
            DocumentKind::Design if self.link.is_some() && !picks_path => {
                if let Err(fault) = self.document.contents.validate() {
                    return self.notice.warn(format!("Nothing was saved: {fault}"));
                }
                self.follow_link();
                self.save(context, DocumentKind::Ensemble, None);
            }
            kind if picks_path => self.ask_for_path(PathPurpose::Save(kind, None)),
            kind => self.save(context, kind, None),
        }
    }

    /// Saves a document to its file, or asks for one, and then resumes the intent that was waiting.
    /// A proposal that improves the design is saved to the design's file.
    pub(super) fn save(
        &mut self,
        context: &Context,
        kind: DocumentKind,
        then: Option<PendingIntent>,
    ) {
        let is_improvement = kind == DocumentKind::Proposal && self.panels.tune.shows_improvement();
        let file =
            self.saveable(if is_improvement { DocumentKind::Design } else { kind }).file().cloned();
        match file {
            Some(file) if file.has_changed(self.session.host()) => {
                self.dialog = Some(Dialog::ChangedOnDisk(kind, file.path, then));
            }
            Some(SourceFile { path, .. }) => self.replace(context, kind, path, then),
            None => self.ask_for_path(PathPurpose::Save(kind, then)),
        }
    }

    /// Saves over a file with no more questions. If that fails, it asks for another path.
    pub(super) fn replace(
        &mut self,
        context: &Context,
        kind: DocumentKind,
        path: PathBuf,
        then: Option<PendingIntent>,
    ) {
        match self.save_to(kind, &path) {
            Ok(()) => then.into_iter().for_each(|pending| self.resume_intent(context, pending)),
            Err(cause) => {
                self.ask_for_path(PathPurpose::Save(kind, then));
                if let Some(Dialog::Path(prompt, _)) = &mut self.dialog {
                    prompt.error = Some(cause);
                }
            }
        }
    }

    /// Writes a document to `path`. A proposal that is shown is also accepted; one that was set
    /// aside is only written.
    pub(super) fn save_to(&mut self, mut kind: DocumentKind, path: &Path) -> Result<(), String> {
        if kind == DocumentKind::Proposal && self.panels.tune.shown_proposal().is_some() {
            self.panels.tune.accept(&mut self.document.contents);
            kind = DocumentKind::Design;
        }
        let host = self.session.host().clone();
        self.saveable(kind).save(path, &host).map_err(error_text)?;
        // A body that has a file of its own is no longer the ensemble's.
        self.link.take_if(|_| kind == DocumentKind::Design);
        self.report_saved(path);
        Ok(())
    }

    /// Writes the note of the range that is shown, as a design of its own.
    pub(super) fn save_note_to(&mut self, path: &Path) -> Result<(), String> {
        let design = self.panels.tune.shown().unwrap_or(&self.document.contents);
        save_over(design, path, self.session.host()).map_err(error_text)?;
        self.report_saved(path);
        Ok(())
    }

    /// Puts a link to the document on the screen on the clipboard.
    pub(super) fn copy_link(&mut self, context: &Context, page: WebPage) {
        match (page.link_to)(&self.document_on_screen()) {
            Ok(link) => {
                context.copy_text(link);
                self.notice.info("The link is on the clipboard.");
            }
            Err(cause) => self.notice.warn(cause),
        }
    }

    fn report_saved(&mut self, path: &Path) {
        self.settings.remember(&self.session.host().files.resolve(path));
        self.notice.info(format!("Saved {}", path.display()));
    }
}

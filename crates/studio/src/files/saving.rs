//! Saving what is on the screen.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_workflow::editing;
use eigentone_workflow::output::{Overwrite, SourceFile};

use super::Paper;
use super::dialogs::{Dialog, Purpose};
use super::intents::Pending;
use super::work::Contents;
use crate::{Studio, Workspace};

/// Why a search's shape can be neither saved nor exported yet.
pub(super) const SEARCHING: &str = "A search is under way. Wait for it, or stop it.";

impl Studio {
    /// Save, or with `picks_path` Save as.
    pub(crate) fn save_on_screen(&mut self, context: &Context, picks_path: bool) {
        let tune = &self.bench.tune;
        match self.paper_on_screen() {
            _ if self.workspace == Workspace::Tune && tune.is_searching() => {
                self.notice.warn(SEARCHING)
            }
            Paper::Proposal if tune.shown_proposal().is_none() => {
                self.ask_for_path(Purpose::SaveNote)
            }
            paper if picks_path => self.ask_for_path(Purpose::Save(paper, None)),
            paper => self.save(context, paper, None),
        }
    }

    /// Saves to its own file, or asks for one, and then does what was waiting on that. A proposal
    /// that improves the design is saved to the design's file.
    pub(super) fn save(&mut self, context: &Context, paper: Paper, then: Option<Pending>) {
        let is_improvement = paper == Paper::Proposal && self.bench.tune.shows_improvement();
        let file = self.filed(if is_improvement { Paper::Design } else { paper }).file().cloned();
        match file {
            Some(file) if file.has_changed() => {
                self.dialog = Some(Dialog::ChangedOnDisk(paper, file.path, then));
            }
            Some(SourceFile { path, .. }) => self.replace(context, paper, path, then),
            None => self.ask_for_path(Purpose::Save(paper, then)),
        }
    }

    /// Saves over a file with no more questions. If that fails, it asks for another path.
    pub(super) fn replace(
        &mut self,
        context: &Context,
        paper: Paper,
        path: PathBuf,
        then: Option<Pending>,
    ) {
        match self.save_to(paper, &path) {
            Ok(()) => then.into_iter().for_each(|pending| self.pursue(context, pending)),
            Err(cause) => {
                self.ask_for_path(Purpose::Save(paper, then));
                if let Some(Dialog::Path(prompt, _)) = &mut self.dialog {
                    prompt.complaint = Some(cause);
                }
            }
        }
    }

    /// A proposal that is shown is accepted by this, and one that was set aside is only written.
    pub(super) fn save_to(&mut self, mut paper: Paper, path: &Path) -> Result<(), String> {
        if paper == Paper::Proposal && self.bench.tune.shown_proposal().is_some() {
            self.bench.tune.accept(&mut self.work.contents);
            paper = Paper::Design;
        }
        self.filed(paper).save(path).map_err(|error| error.to_string())?;
        self.tell_saved(path);
        Ok(())
    }

    /// Writes the note of the range that is shown, as a design of its own.
    pub(super) fn save_note_to(&mut self, path: &Path) -> Result<(), String> {
        let design = self.bench.tune.shown().unwrap_or(&self.work.contents);
        editing::save(design.document(), path, Overwrite::Anything)
            .map_err(|error| error.to_string())?;
        self.tell_saved(path);
        Ok(())
    }

    fn tell_saved(&mut self, path: &Path) {
        self.settings.remember(&path.canonicalize().unwrap_or(path.into()));
        self.notice.tell(format!("Saved {}", path.display()));
    }
}

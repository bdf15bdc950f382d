//! Taking up the work that a crash left behind.

use eframe::egui::{Context, Ui};
use eigentone_model::{Design, Document};
use eigentone_workflow::editing::{self, OpenedDocument};
use eigentone_workflow::recovery::{Origin, RecoveredWork, Recovery, Role};

use super::questions::Dialog;
use super::setup::Workspace;
use super::state::Studio;
use crate::document::{Backup, OpenDocument, Saveable};
use crate::fields::buttons_ui;
use crate::theme;

impl Studio {
    /// Offers the work that was left unsaved. A page that was reloaded takes it all up, unless one piece would displace
    /// another.
    pub(super) fn offer_recovery(&mut self, context: &Context, recovered: Vec<RecoveredWork>) {
        let has_rivals = recovered.iter().enumerate().any(|(index, taken)| {
            recovered[index + 1..].iter().any(|later| displaces(later, taken))
        });
        if self.web_page.is_some_and(|page| page.resumes_work) && !has_rivals {
            let workspace = self.workspace;
            recovered.into_iter().for_each(|work| self.recover(context, work));
            self.workspace = workspace;
        } else if !recovered.is_empty() {
            self.dialog = Some(Dialog::Recover(recovered));
        }
    }

    /// Offers to recover the first document. Returns the dialog while any is left.
    pub(super) fn recover_ui(
        &mut self,
        ui: &mut Ui,
        mut recovered: Vec<RecoveredWork>,
    ) -> Option<Dialog> {
        let RecoveredWork { document, origin, .. } = recovered.first()?;
        ui.heading("Recover unsaved work?");
        let name = document.name().map_or(format!("an untitled {}", document.kind()), String::from);
        ui.label(match origin.role {
            Role::Document => format!("The studio ended with unsaved changes to {name}."),
            Role::Proposal | Role::Miss => format!("The studio ended with a proposal for {name}."),
            Role::Range => format!("The studio ended with an unsaved range, {name}."),
        });
        if let Some(file) = &origin.file {
            theme::remark_ui(ui, file.path.display().to_string());
        }
        match buttons_ui(ui, &["Recover", "Discard", "Ask next time"]) {
            Some("Recover") => {
                let taken = recovered.remove(0);
                // Whatever would displace it waits for the next start.
                recovered.retain(|later| !displaces(later, &taken));
                self.recover(ui.ctx(), taken);
            }
            Some("Discard") => recovered.remove(0).recovery.keep(None),
            Some(_) => return None,
            None => {}
        }
        (!recovered.is_empty()).then_some(Dialog::Recover(recovered))
    }

    fn recover(
        &mut self,
        context: &Context,
        RecoveredWork { document, origin, undo_steps, recovery }: RecoveredWork,
    ) {
        match (document, origin.role) {
            (Document::Design(design), Role::Proposal | Role::Miss) => {
                self.recover_proposal(*design, origin, recovery);
            }
            (Document::Design(design), _) => {
                self.document = OpenDocument::recovered(*design, origin, undo_steps, recovery);
                self.reset_design_panels();
            }
            (Document::Ensemble(ensemble), Role::Range) => {
                self.panels
                    .tune
                    .range
                    .recover(OpenDocument::recovered(*ensemble, origin, undo_steps, recovery));
                self.workspace = Workspace::Tune;
            }
            (Document::Ensemble(ensemble), _) => {
                self.music.document =
                    OpenDocument::recovered(*ensemble, origin, undo_steps, recovery);
                self.show_new_ensemble(false);
            }
            (Document::Scene(scene), _) => {
                self.scene.document = OpenDocument::recovered(*scene, origin, undo_steps, recovery);
                self.scene.restart(context, self.session.host());
                self.workspace = Workspace::Scene;
            }
        }
    }

    /// Offers a recovered proposal again over its blank. If the blank is gone, the proposal becomes
    /// the design.
    fn recover_proposal(&mut self, proposal: Design, origin: Origin, recovery: Box<dyn Recovery>) {
        let blank_path = origin.file.as_ref().map(|file| &*file.path);
        let is_blank_recovered = self.document.is_changed() && self.document.path() == blank_path;
        if !is_blank_recovered {
            let Some(Ok(OpenedDocument::Design(mut blank))) =
                blank_path.map(|path| editing::open_document(path, self.session.host()))
            else {
                self.document =
                    OpenDocument::recovered(proposal, Origin::default(), Vec::new(), recovery);
                return self.reset_design_panels();
            };
            // Saving must still notice a change that was made to the file since the crash.
            blank.file.clone_from(&origin.file);
            self.load_design(*blank);
        }
        let is_miss = origin.role == Role::Miss;
        let backup = Backup::holding(recovery, proposal.clone(), origin);
        self.panels.tune.recover(&self.document.contents, proposal, is_miss, backup);
        self.workspace = Workspace::Tune;
    }
}

/// Whether recovering `later` would replace `taken`, which has just been recovered.
fn displaces(later: &RecoveredWork, taken: &RecoveredWork) -> bool {
    let is_range = |document: &RecoveredWork| document.origin.role == Role::Range;
    let is_its_proposal = taken.origin.role == Role::Document
        && matches!(later.origin.role, Role::Proposal | Role::Miss)
        && later.origin.file == taken.origin.file;
    later.document.kind() == taken.document.kind()
        && is_range(later) == is_range(taken)
        && !is_its_proposal
}

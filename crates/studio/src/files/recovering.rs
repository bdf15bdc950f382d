//! Taking up the work that a crash left behind.

use eframe::egui::{Context, Ui};
use eigentone_model::{Design, Document};
use eigentone_workflow::editing::{self, Found};
use eigentone_workflow::home::{Origin, Recovery, Rescued, Role};

use super::backup::Backup;
use super::dialogs::{Dialog, buttons_ui};
use super::work::{Filed, Work};
use crate::{Studio, Workspace, theme};

impl Studio {
    /// Offers the first of some work. Gives the dialog back while any is left.
    pub(super) fn rescue_ui(&mut self, ui: &mut Ui, mut rescued: Vec<Rescued>) -> Option<Dialog> {
        let Rescued { document, origin, .. } = rescued.first()?;
        ui.heading("Recover unsaved work?");
        let name = document.name().map_or(format!("an untitled {}", document.kind()), String::from);
        ui.label(match origin.role {
            Role::Document => format!("The studio ended with unsaved changes to {name}."),
            Role::Proposal | Role::Miss => format!("The studio ended with a proposal for {name}."),
            Role::Range => format!("The studio ended with an unsaved range, {name}."),
        });
        if let Some(file) = &origin.file {
            ui.label(theme::faint(file.path.display().to_string()));
        }
        match buttons_ui(ui, &["Recover", "Discard", "Ask next time"]) {
            Some("Recover") => {
                let taken = rescued.remove(0);
                // Whatever would displace it waits for the next start.
                rescued.retain(|later| !displaces(later, &taken));
                self.recover(ui.ctx(), taken);
            }
            Some("Discard") => rescued.remove(0).recovery.keep(None),
            Some(_) => return None,
            None => {}
        }
        (!rescued.is_empty()).then_some(Dialog::Rescue(rescued))
    }

    fn recover(&mut self, context: &Context, Rescued { document, origin, recovery }: Rescued) {
        match (document, origin.role) {
            (Document::Design(design), Role::Proposal | Role::Miss) => {
                self.recover_proposal(*design, origin, recovery);
            }
            (Document::Design(design), _) => {
                self.work = Work::recovered(*design, origin, recovery);
                self.start_afresh();
            }
            (Document::Ensemble(ensemble), Role::Range) => {
                self.bench.tune.range.recover(Work::recovered(*ensemble, origin, recovery));
                self.workspace = Workspace::Tune;
            }
            (Document::Ensemble(ensemble), _) => {
                self.music.take_up(Work::recovered(*ensemble, origin, recovery));
                self.workspace = Workspace::Music;
            }
            (Document::Scene(scene), _) => {
                self.stage.take_up(context, Work::recovered(*scene, origin, recovery));
                self.workspace = Workspace::Scene;
            }
        }
    }

    /// Offers it again over its blank. Where that blank is gone, it becomes the design.
    fn recover_proposal(&mut self, proposal: Design, origin: Origin, recovery: Recovery) {
        let blank_path = origin.file.as_ref().map(|file| &*file.path);
        let is_blank_recovered = self.work.is_changed() && self.work.path() == blank_path;
        if !is_blank_recovered {
            let Some(Ok(Found::Design(mut blank))) = blank_path.map(editing::find) else {
                self.work = Work::recovered(proposal, Origin::default(), recovery);
                return self.start_afresh();
            };
            // Saving must still notice a change that was made to the file since the crash.
            blank.file.clone_from(&origin.file);
            self.take_up(*blank);
        }
        let is_miss = origin.role == Role::Miss;
        let backup = Backup::holding(recovery, proposal.clone(), origin);
        self.bench.tune.recover(&self.work.contents, proposal, is_miss, backup);
        self.workspace = Workspace::Tune;
    }
}

/// Whether recovering some later work would take the place of work that has just been recovered.
fn displaces(later: &Rescued, taken: &Rescued) -> bool {
    let is_range = |work: &Rescued| work.origin.role == Role::Range;
    let is_its_proposal = taken.origin.role == Role::Document
        && matches!(later.origin.role, Role::Proposal | Role::Miss)
        && later.origin.file == taken.origin.file;
    later.document.kind() == taken.document.kind()
        && is_range(later) == is_range(taken)
        && !is_its_proposal
}

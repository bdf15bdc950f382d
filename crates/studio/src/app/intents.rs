//! What would end some work, and the questions that come first.

use eframe::egui::{Context, ViewportCommand};
use eigentone_workflow::editing::{self, OpenedDocument};

use super::questions::{Dialog, DocumentKind, Intent, PendingIntent};
use super::setup::Workspace;
use super::state::Studio;
use crate::document::Saveable;

impl Studio {
    pub(crate) fn request_intent(&mut self, context: &Context, intent: Intent) {
        self.resume_intent(
            context,
            PendingIntent {
                intent,
                discarded: Vec::new(),
                hidden_discarded: Vec::new(),
                may_stop: false,
            },
        );
    }

    /// A sentence that names the task that is still running for a document, if there is one.
    pub(crate) fn running_task(&self, kind: DocumentKind) -> Option<&'static str> {
        match kind {
            DocumentKind::Proposal => {
                self.panels.tune.is_searching().then_some("A search is under way.")
            }
            DocumentKind::Range => {
                self.panels.tune.range.is_building().then_some("A range is being built.")
            }
            DocumentKind::Ensemble => (self.music.has_tasks() || self.bench.has_task())
                .then_some("The ensemble is being worked on."),
            DocumentKind::Design | DocumentKind::Scene => None,
        }
    }

    /// Whether a search, a build or an export is under way, which closing the window would lose.
    pub fn has_running_task(&self) -> bool {
        self.export_task.is_some()
            || DocumentKind::ALL.into_iter().any(|kind| self.running_task(kind).is_some())
    }

    /// Asks the next question or, if none is left, carries the intent out.
    pub(super) fn resume_intent(&mut self, context: &Context, pending: PendingIntent) {
        self.dialog = None;
        if matches!(pending.intent, Intent::Quit) && self.export_task.is_some() {
            return self
                .notice
                .warn("An export is under way. Wait for it or stop it, and then quit.");
        }
        let ended = pending.intent.ends();
        let running = ended.iter().find_map(|&kind| self.running_task(kind));
        if let Some(text) = running.filter(|_| !pending.may_stop) {
            self.dialog = Some(Dialog::StopTask(text, pending));
            return;
        }
        if let Some(kind) = ended.iter().copied().find(|&kind| {
            !pending.hidden_discarded.contains(&kind)
                && self.history_of(kind).is_some_and(|history| history.has_hidden_work())
        }) {
            self.dialog = Some(Dialog::HiddenSide(kind, pending));
            return;
        }
        let is_at_stake = |kind: &DocumentKind| {
            let is_step = *kind == DocumentKind::Proposal && self.panels.tune.is_searching();
            !is_step && !pending.discarded.contains(kind) && self.saveable(*kind).is_changed()
        };
        if let Some(kind) = ended.iter().copied().find(is_at_stake) {
            self.dialog = Some(Dialog::Unsaved(kind, pending));
            return;
        }
        match pending.intent {
            Intent::Open(opened_document) => {
                // Its own file may have been saved since it was read.
                let reread = opened_document
                    .path()
                    .and_then(|path| editing::open_document(path, self.session.host()).ok());
                self.load(context, reread.unwrap_or(opened_document));
            }
            Intent::EditBody(source) => self.edit_in_place(source),
            Intent::Calibrate(recording) => {
                self.workspace = Workspace::Tune;
                let design = &self.document.contents;
                self.panels.tune.take_recording(context, design, &self.session, &recording);
            }
            // The last range stays, unsaved, until the new one arrives.
            Intent::Build(request) => {
                self.panels.tune.range.start(context, *request, &self.session)
            }
            Intent::OpenRange => {
                self.load(context, OpenedDocument::Ensemble(Box::default()));
                self.music.document.contents = self.panels.tune.range.document.contents.clone();
                self.panels.tune.range.document.mark_saved();
            }
            Intent::OpenPlan(project) => {
                self.music.document.replace(Default::default());
                self.music.document.contents = *project;
                self.show_new_ensemble(true);
            }
            Intent::Quit => {
                self.bench.stop();
                self.panels.tune.discard_proposal();
                self.panels.tune.range.stop();
                self.music.stop_tasks();
                for kind in DocumentKind::ALL {
                    self.history_of(kind).into_iter().for_each(|history| history.drop_other_side());
                    self.saveable(kind).mark_saved();
                }
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

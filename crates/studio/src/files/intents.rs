//! What would end some work, and the questions that come first.

use std::path::PathBuf;

use eframe::egui::{Context, ViewportCommand};
use eigentone_workflow::editing::{self, Found};

use super::Paper;
use super::dialogs::Dialog;
use super::work::Filed;
use crate::design::tune::Order;
use crate::{Studio, Workspace};

/// Something that would end some of the present work.
pub(crate) enum Intent {
    Take(Found),
    /// From a recording of a tap.
    Calibrate(PathBuf),
    Build(Box<Order>),
    /// Moves the built range to Music.
    OpenRange,
    Quit,
}

/// An intent that waits for an answer.
pub(crate) struct Pending {
    intent: Intent,
    /// The work that the user has agreed to lose. Until the last answer, all may still be called off.
    pub(super) given_up: Vec<Paper>,
    /// Whether the user has agreed to stop what is being worked out.
    pub(super) may_stop: bool,
}

impl Intent {
    /// The work that it ends.
    fn ends(&self) -> &'static [Paper] {
        match self {
            Self::Take(Found::Design(_)) => &[Paper::Proposal, Paper::Design],
            Self::Take(Found::Ensemble(_)) | Self::OpenRange => &[Paper::Ensemble],
            Self::Take(Found::Scene(_)) => &[Paper::Scene],
            Self::Calibrate(_) => &[Paper::Proposal],
            Self::Build(_) => &[Paper::Range],
            Self::Quit => &Paper::ALL,
        }
    }
}

impl Studio {
    pub(crate) fn intend(&mut self, context: &Context, intent: Intent) {
        self.pursue(context, Pending { intent, given_up: Vec::new(), may_stop: false });
    }

    /// What is still being worked out for a paper, in words.
    pub(crate) fn under_way(&self, paper: Paper) -> Option<&'static str> {
        match paper {
            Paper::Proposal => self.bench.tune.is_searching().then_some("A search is under way."),
            Paper::Range => {
                self.bench.tune.range.is_building().then_some("A range is being built.")
            }
            Paper::Ensemble => {
                self.music.has_chores().then_some("The ensemble is being worked on.")
            }
            Paper::Design | Paper::Scene => None,
        }
    }

    /// Asks the next question or, if none is left, carries the intent out.
    pub(super) fn pursue(&mut self, context: &Context, pending: Pending) {
        self.dialog = None;
        if matches!(pending.intent, Intent::Quit) && self.exporting.is_busy() {
            return self
                .notice
                .warn("An export is under way. Wait for it or stop it, and then quit.");
        }
        let ended = pending.intent.ends();
        let running = ended.iter().find_map(|&paper| self.under_way(paper));
        if let Some(words) = running.filter(|_| !pending.may_stop) {
            self.dialog = Some(Dialog::UnderWay(words, pending));
            return;
        }
        let is_at_stake = |paper: &Paper| {
            let is_step = *paper == Paper::Proposal && self.bench.tune.is_searching();
            !is_step && !pending.given_up.contains(paper) && self.filed(*paper).is_changed()
        };
        if let Some(paper) = ended.iter().copied().find(is_at_stake) {
            self.dialog = Some(Dialog::Unsaved(paper, pending));
            return;
        }
        match pending.intent {
            Intent::Take(found) => {
                // Its own file may have been saved since it was read.
                let reread = found.path().and_then(|path| editing::find(path).ok());
                self.take(context, reread.unwrap_or(found));
            }
            Intent::Calibrate(recording) => {
                self.workspace = Workspace::Tune;
                let design = &self.work.contents;
                self.bench.tune.take_recording(context, design, &self.session, &recording);
            }
            // The last range stays, unsaved, until the new one arrives.
            Intent::Build(order) => self.bench.tune.range.start(context, *order, &self.session),
            Intent::OpenRange => {
                self.take(context, Found::Ensemble(Box::default()));
                self.music.work.contents = self.bench.tune.range.work.contents.clone();
                self.bench.tune.range.work.forget_changes();
            }
            Intent::Quit => {
                self.bench.tune.forget();
                self.bench.tune.range.stop();
                self.music.stop_chores();
                Paper::ALL.into_iter().for_each(|paper| self.filed(paper).forget_changes());
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

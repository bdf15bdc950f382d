//! The Bench's state, and the work that it has under way.

use std::path::PathBuf;

use eframe::egui::Context;
use eigentone_model::{Ensemble, Member};
use eigentone_music::{Clip, PlayedOnce};
use eigentone_synth::{BackingLayer, Frame};
use eigentone_tuning::BuildReport;
use eigentone_tuning::bench::Tapping;
use eigentone_tuning::calibration::GuidedTap;
use eigentone_workflow::bench::{self, BlankReport, BlankRequest, PieceId, PieceReport};
use eigentone_workflow::{CalibrateRequest, Error, Host, Job, Measurement, PlanReport, Prompt};

use super::blank::BlankForm;
use super::listening::Listening;
use super::planning::PlanForm;
use super::taps::TapsForm;
use crate::notice::Notice;
use crate::reports::guide::Prompts;
use crate::session::Session;
use crate::task::Task;

/// The piece that is being made, the forms, and what the last task came to.
pub(crate) struct BenchWorkspace {
    pub(super) context: Context,
    pub(super) id: PieceId,
    pub(super) plan: PlanForm,
    pub(super) blank: BlankForm,
    pub(super) taps: TapsForm,
    /// The temperature of the workshop; the plan's until it is changed.
    pub(super) temperature_c: Option<f64>,
    /// Whether the piece has been changed otherwise than as advised.
    pub(super) is_recut: bool,
    /// Whether a dropped recording is of a blank, and not of a piece that has been cut.
    pub(super) shows_blank: bool,
    pub(super) listening: Listening,
    /// The sound of the last tap on the piece.
    pub(super) last_tap: Option<Clip>,
    pub(super) task: Option<Task<Message>>,
    pub(super) outcome: Outcome,
    /// The member as it was when the outcome came. Any change to it outdates the outcome.
    pub(super) outcome_member: Option<Member>,
    pub(super) request: Option<Request>,
    /// A project that has been planned, until the studio can open it.
    pub(crate) planned: Option<Box<Ensemble>>,
}

/// What the workspace asks of the rest of the studio.
pub(crate) enum Request {
    StartFromSizes,
    Export,
}

/// A message from a task.
pub(super) enum Message {
    Prompted(Prompt),
    Planned(Box<Ensemble>, PlanReport),
    /// The project before and after the taps of some recordings, the sound of the last, and any warnings.
    Tapped(Box<[Ensemble; 2]>, Option<Clip>, Vec<String>),
    /// The project before and after the task.
    Changed(Box<[Ensemble; 2]>, Outcome),
    Compared(Vec<Frame>),
}

/// What the last task came to.
#[derive(Default)]
pub(super) enum Outcome {
    #[default]
    None,
    Planned(PlanReport),
    Guide(Vec<GuidedTap>),
    Prompted(Prompts),
    Measured(Box<(BlankRequest, CalibrateRequest)>, Box<BlankReport>),
    Shared(BuildReport),
    Advised(Box<PieceReport>),
}

impl BenchWorkspace {
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            id: PieceId::default(),
            plan: PlanForm::default(),
            blank: BlankForm::default(),
            taps: TapsForm::default(),
            temperature_c: None,
            is_recut: false,
            shows_blank: true,
            listening: Listening::default(),
            last_tap: None,
            task: None,
            outcome: Outcome::None,
            outcome_member: None,
            request: None,
            planned: None,
        }
    }

    /// Resets the workspace for another ensemble. The report of the plan that made that one stays.
    pub(crate) fn restart(&mut self, is_planned: bool) {
        let outcome = std::mem::take(&mut self.outcome);
        self.stop();
        self.choose(PieceId::default());
        self.outcome = if is_planned { outcome } else { Outcome::None };
    }

    pub(crate) fn stop(&mut self) {
        self.task = None;
        self.listening = Listening::default();
    }

    /// Whether work would be lost by closing the ensemble now.
    pub(crate) fn has_task(&self) -> bool {
        self.task.is_some() || self.listening.has_waiting_taps()
    }

    pub(super) fn choose(&mut self, id: PieceId) {
        self.id = id;
        self.last_tap = None;
        self.is_recut = false;
        self.blank.forget_piece();
    }

    pub(super) fn tapping(&self, project: &Ensemble) -> Tapping {
        Tapping {
            temperature_c: self
                .temperature_c
                .unwrap_or_else(|| self.id.plan(project).temperature_c),
            is_recut: self.is_recut,
        }
    }

    /// Takes in the microphone's taps and the task's messages. The microphone is open only while the Bench is shown.
    pub(crate) fn update(
        &mut self,
        project: &mut Ensemble,
        session: &Session,
        notice: &mut Notice,
        is_shown: bool,
    ) {
        if self.id.get(project).is_none() {
            self.id = PieceId::default();
        }
        self.poll_microphone(project, session, notice, is_shown);
        while let Some(message) = self.task.as_mut().and_then(Task::next_message) {
            match message {
                Ok(message) => self.handle_message(message, project, session, notice),
                Err(error) => {
                    self.end_task();
                    notice.error(error);
                }
            }
        }
    }

    pub(super) fn end_task(&mut self) {
        self.task = None;
        if matches!(self.outcome, Outcome::Prompted(_)) {
            self.outcome = Outcome::None;
        }
    }

    fn handle_message(
        &mut self,
        message: Message,
        project: &mut Ensemble,
        session: &Session,
        notice: &mut Notice,
    ) {
        let mut merge = |states: Box<[Ensemble; 2]>, notice: &mut Notice| {
            let is_merged = bench::take_changes(project, &states[0], &states[1]);
            if !is_merged {
                notice.warn("That piece was edited meanwhile, so it was not changed.");
            }
            is_merged
        };
        match message {
            Message::Prompted(prompt) => {
                if let Outcome::Prompted(prompts) = &mut self.outcome {
                    prompts.take(prompt);
                }
            }
            Message::Planned(ensemble, report) => {
                self.task = None;
                self.planned = Some(ensemble);
                self.outcome = Outcome::Planned(report);
            }
            Message::Tapped(states, tap, warnings) => {
                merge(states, notice);
                self.last_tap = tap.or(self.last_tap.take());
                if !warnings.is_empty() {
                    notice.report("The tap was taken.".into(), warnings.into_iter().collect());
                }
            }
            Message::Changed(states, outcome) => {
                self.task = None;
                let is_merged = merge(states, notice);
                if let Outcome::Measured(_, report) = &outcome
                    && let Some(piece) = report.piece.as_ref().filter(|_| is_merged)
                {
                    self.choose(piece.id);
                }
                self.outcome = outcome;
                self.outcome_member = self.id.get(project).cloned();
            }
            Message::Compared(frames) => {
                self.task = None;
                let sound = Box::new(PlayedOnce::new(frames));
                session
                    .sound
                    .with_handle(|handle| handle.set_backing(BackingLayer::Recording, Some(sound)));
            }
        }
    }

    /// Does some work on a copy of the project, whose changes are taken when it ends.
    pub(super) fn change(
        &mut self,
        project: &Ensemble,
        session: &Session,
        work: impl FnOnce(
            &mut Ensemble,
            &Host,
            Job<'_>,
            &(dyn Fn(Message) + Sync),
        ) -> Result<Outcome, Error>
        + Send
        + 'static,
    ) {
        let before = project.clone();
        self.task = Some(Task::start(&self.context, session.host(), |host, job, send| {
            let mut after = before.clone();
            let outcome = work(&mut after, host, job, send)?;
            Ok(Message::Changed([before, after].into(), outcome))
        }));
    }

    /// Takes recordings that were dropped on the window, as the blank's or as the piece's.
    pub(crate) fn take_recordings(
        &mut self,
        mut paths: Vec<PathBuf>,
        project: &Ensemble,
        session: &Session,
        inches: bool,
    ) -> Result<(), String> {
        if self.id.get(project).is_none() {
            return Err("Plan an instrument first.".into());
        } else if self.task.is_some() {
            return Err("The bench is busy. Drop it again in a moment.".into());
        }
        paths.sort();
        let measurement = Measurement::Recordings(paths);
        if self.shows_blank {
            self.measure_blank(self.blank.source(measurement), project, session);
        } else {
            self.add_taps(measurement, project, session, inches);
        }
        Ok(())
    }
}

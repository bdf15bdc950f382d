//! The Tune panel's state: its search, its proposal and its range.

use std::path::Path;

use eframe::egui::Context;
use eigentone_model::{Design, Ensemble};
use eigentone_tuning::NoteReport;
use eigentone_tuning::advice::AdviseReport;
use eigentone_tuning::calibration::{CalibrateOptions, CalibrateReport};
use eigentone_workflow::{CalibrateRequest, Error, Host, Job, Measurement, Prompt, TapSource};

use super::proposal::Proposal;
use super::range::Range;
use crate::document::Backup;
use crate::forms::tuning::Form;
use crate::notice::Notice;
use crate::reports::guide::Prompts;
use crate::session::{Playback, Session};
use crate::task::Task;

/// The Tune workspace's form, and what its last task came to.
pub(crate) struct TunePanel {
    pub(super) form: Form,
    pub(super) note: String,
    pub(super) range_notes: String,
    pub(super) recording: String,
    pub(super) mass_g: Option<f64>,
    pub(super) task: Option<Task<Message>>,
    /// The design that the task, its proposal and its outcome belong to.
    pub(super) base: Option<Design>,
    /// Whether `base` is still the open design. If not, the proposal and the outcome are set aside.
    pub(super) is_current: bool,
    /// The proposed design. While a search runs, this is its nearest step yet.
    pub(crate) proposal: Proposal,
    /// The error of each partial in cents, at each step.
    pub(super) steps: Vec<Vec<f64>>,
    pub(super) outcome: Outcome,
    pub(crate) range: Range,
}

/// A message from a tuning, calibration or advice task.
pub(super) enum Message {
    /// One step of a search: a design, and each of its partials' errors in cents.
    Step(Design, Vec<f64>),
    Prompted(Prompt),
    Tuned(Design, NoteReport),
    Calibrated(Design, CalibrateRequest, CalibrateReport),
    Advised(AdviseReport),
}

#[derive(Default)]
pub(super) enum Outcome {
    /// No task has finished, or the last was stopped.
    #[default]
    None,
    /// A calibration is listening.
    Prompted(Prompts),
    Tuned(NoteReport),
    Calibrated(CalibrateRequest, CalibrateReport),
    Advised(AdviseReport),
    /// The proposal outlived a crash, and its report did not.
    Recovered,
}

impl TunePanel {
    pub(crate) fn new(
        proposal_backup: Backup<Design>,
        range_backup: Backup<Ensemble>,
        playback: Playback,
    ) -> Self {
        let mut proposal = Proposal::default();
        proposal.backup = proposal_backup;
        Self {
            form: Form::default(),
            note: String::new(),
            range_notes: String::new(),
            recording: String::new(),
            mass_g: None,
            task: None,
            base: None,
            is_current: false,
            proposal,
            steps: Vec::new(),
            outcome: Outcome::None,
            range: Range::new(range_backup, playback),
        }
    }

    /// What the sketch shows in place of the design: a note of the range, or the proposal.
    pub(crate) fn shown(&self) -> Option<&Design> {
        self.range.picked_design().or(self.shown_proposal())
    }

    /// The proposal, unless it has been set aside.
    pub(crate) fn shown_proposal(&self) -> Option<&Design> {
        self.proposal.design.as_ref().filter(|_| self.is_current && !self.range.is_shown)
    }

    /// Whether the range as a whole is what the workspace shows.
    pub(crate) fn shows_range(&self) -> bool {
        self.range.is_shown && self.range.picked.is_none()
    }

    /// Whether what is shown is the open design made better, so that it may be saved in its place.
    pub(crate) fn shows_improvement(&self) -> bool {
        self.shown_proposal().is_some() && !self.proposal.is_miss
    }

    /// The design that is solved and played in place of the open one. There is none during a
    /// search, which needs the processor.
    pub(crate) fn heard(&self) -> Option<&Design> {
        self.shown().filter(|_| !self.is_searching())
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.task.is_some()
    }

    /// Handles the tasks' messages. A change to the design sets aside whatever was started from it.
    pub(crate) fn update(&mut self, design: &Design, notice: &mut Notice) {
        self.range.update(design, &self.form, notice);
        // How it is played and seen is no part of a search.
        if let Some(base) = &mut self.base {
            base.sound = design.sound.clone();
            base.view = design.view;
        }
        self.is_current = self.base.as_ref() == Some(design);
        while let Some(message) = self.task.as_mut().and_then(Task::next_message) {
            self.handle_message(message, notice);
        }
        if let Some(proposal) = &mut self.proposal.design {
            proposal.sound = design.sound.clone();
            proposal.view = design.view;
        }
    }

    fn handle_message(&mut self, message: Result<Message, Error>, notice: &mut Notice) {
        self.outcome = match message {
            Ok(Message::Step(design, cents)) => {
                let size = |cents: &[f64]| cents.iter().copied().fold(0.0, f64::hypot);
                if self.steps.iter().all(|earlier| size(&cents) <= size(earlier)) {
                    self.proposal.offer(design, true);
                }
                return self.steps.push(cents);
            }
            Ok(Message::Prompted(prompt)) => {
                let mut prompts = match std::mem::take(&mut self.outcome) {
                    Outcome::Prompted(prompts) => prompts,
                    _ => Prompts::default(),
                };
                prompts.take(prompt);
                self.outcome = Outcome::Prompted(prompts);
                return;
            }
            Ok(Message::Tuned(design, report)) => {
                // The last step that was tried need not be the one that was kept.
                self.steps.push(report.partials.iter().map(|partial| partial.cents).collect());
                self.proposal.offer(design, !report.reached);
                Outcome::Tuned(report)
            }
            Ok(Message::Calibrated(design, request, report)) => {
                self.proposal.offer(design, report.is_ambiguous);
                Outcome::Calibrated(request, report)
            }
            Ok(Message::Advised(report)) => Outcome::Advised(report),
            Err(error) => {
                notice.error(error);
                self.proposal.design = None;
                Outcome::None
            }
        };
        self.task = None;
    }

    /// Makes what is shown the open design.
    pub(crate) fn accept(&mut self, design: &mut Design) {
        if let Some(note) = self.range.picked_design() {
            *design = note.clone();
            self.range.picked = None;
        } else if let Some(proposal) = self.proposal.design.take() {
            *design = proposal;
            self.base = Some(design.clone());
        }
    }

    /// Shows the proposal over the design as it now stands.
    pub(super) fn show_proposal(&mut self, design: &Design) {
        self.base = Some(design.clone());
        self.is_current = true;
        self.range.hide();
    }

    pub(crate) fn recover(
        &mut self,
        design: &Design,
        proposal: Design,
        is_miss: bool,
        backup: Backup<Design>,
    ) {
        self.discard_proposal();
        self.proposal.offer(proposal, is_miss);
        self.proposal.backup = backup;
        self.outcome = Outcome::Recovered;
        self.show_proposal(design);
    }

    /// Resets the panel for another design, and forgets the last piece's mass, tap and margins.
    pub(crate) fn restart(&mut self) {
        self.discard_proposal();
        self.range.hide();
        self.base = None;
        self.mass_g = None;
        self.recording.clear();
        self.form.margins.clear();
        self.form.medium = None;
    }

    /// Stops any search, and drops its proposal.
    pub(crate) fn discard_proposal(&mut self) {
        self.task = None;
        self.proposal.design = None;
        self.steps.clear();
        self.outcome = Outcome::None;
    }

    pub(super) fn start(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        run: impl FnOnce(Design, &Host, Job<'_>, &(dyn Fn(Message) + Sync)) -> Result<Message, Error>
        + Send
        + 'static,
    ) {
        self.discard_proposal();
        self.show_proposal(design);
        let blank = design.clone();
        self.task = Some(Task::start(context, session.host(), |host, job, send| {
            run(blank, host, job, send)
        }));
    }

    pub(crate) fn take_recording(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        path: &Path,
    ) {
        self.recording = path.display().to_string();
        let request =
            self.calibrate_request(TapSource::Given(Measurement::Recordings(vec![path.into()])));
        self.calibrate(context, design, session, request);
    }

    pub(super) fn calibrate_request(&self, source: TapSource) -> CalibrateRequest {
        let options = CalibrateOptions {
            modes: None,
            pairing: None,
            mass_g: self.mass_g,
            medium: self.form.medium,
        };
        CalibrateRequest { source, options }
    }

    pub(super) fn calibrate(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        request: CalibrateRequest,
    ) {
        self.start(context, design, session, move |design, host, job, send| {
            request
                .calibrate(design, &|prompt| send(Message::Prompted(prompt)), host, job)
                .map(|(design, report)| Message::Calibrated(design, request, report))
        });
    }
}

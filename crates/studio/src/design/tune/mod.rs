//! The Tune workspace's panel. A search only proposes; the design changes when that is accepted.

mod asking;
mod calibration;
mod form;
mod next_cut;
mod proposal;
mod range;
mod results;

use std::path::Path;

use eframe::egui::Context;
use eigentone_model::{Design, Ensemble};
use eigentone_workflow::{
    self as workflow, AdviseReport, CalibrateOptions, CalibrateReport, Error, Measurement,
    NoteReport,
};

use crate::errand::Errand;
use crate::files::backup::Backup;
use crate::notice::Notice;
use crate::session::Session;
use form::Form;
use proposal::Proposal;
pub(crate) use range::Order;
use range::Range;

/// Names the design in errors.
const NAME: &str = "this design";

pub(crate) struct TunePanel {
    form: Form,
    note: String,
    range_notes: String,
    recording: String,
    mass_g: Option<f64>,
    errand: Option<Errand<News>>,
    /// The design that the errand, its proposal and its outcome belong to.
    base: Option<Design>,
    /// Whether that is still the open design. If it is not, they are set aside.
    is_current: bool,
    /// While a search runs, this is its nearest step yet.
    pub(crate) proposal: Proposal,
    /// How sharp each partial was at each step.
    steps: Vec<Vec<f64>>,
    outcome: Outcome,
    pub(crate) range: Range,
}

/// What the panel asks of the rest of the studio.
pub(crate) enum Request {
    Build(Box<Order>),
    SaveRange,
    OpenRange,
}

/// What an errand has to tell.
enum News {
    /// A design on the way, and how sharp each of its partials is.
    Step(Design, Vec<f64>),
    Tuned(Design, NoteReport),
    Calibrated(Design, CalibrateOptions, CalibrateReport),
    Advised(AdviseReport),
}

#[derive(Default)]
enum Outcome {
    /// Nothing has ended, or it was stopped.
    #[default]
    None,
    Tuned(NoteReport),
    Calibrated(CalibrateOptions, CalibrateReport),
    Advised(AdviseReport),
    /// The proposal outlived a crash, and its report did not.
    Recovered,
}

impl TunePanel {
    pub(crate) fn new(proposal_backup: Backup<Design>, range_backup: Backup<Ensemble>) -> Self {
        let mut proposal = Proposal::default();
        proposal.backup = proposal_backup;
        Self {
            form: Form::default(),
            note: String::new(),
            range_notes: String::new(),
            recording: String::new(),
            mass_g: None,
            errand: None,
            base: None,
            is_current: false,
            proposal,
            steps: Vec::new(),
            outcome: Outcome::None,
            range: Range::new(range_backup),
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

    /// What is solved and played in its place. A search keeps the processor to itself.
    pub(crate) fn heard(&self) -> Option<&Design> {
        self.shown().filter(|_| !self.is_searching())
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.errand.is_some()
    }

    /// Takes the errands' news. A change to the design sets aside what was started from it.
    pub(crate) fn follow(&mut self, design: &Design, notice: &mut Notice) {
        self.range.follow(design, &self.form, notice);
        // How it is played and seen is no part of a search.
        if let Some(base) = &mut self.base {
            (base.sound, base.view) = (design.sound.clone(), design.view);
        }
        self.is_current = self.base.as_ref() == Some(design);
        let news: Vec<_> = self.errand.iter().flat_map(|errand| errand.news.try_iter()).collect();
        for news in news {
            self.take_news(news, notice);
        }
        if let Some(proposal) = &mut self.proposal.design {
            (proposal.sound, proposal.view) = (design.sound.clone(), design.view);
        }
    }

    fn take_news(&mut self, news: Result<News, Error>, notice: &mut Notice) {
        self.outcome = match news {
            Ok(News::Step(design, cents)) => {
                let size = |cents: &[f64]| cents.iter().copied().fold(0.0, f64::hypot);
                if self.steps.iter().all(|earlier| size(&cents) <= size(earlier)) {
                    self.proposal.offer(design, true);
                }
                return self.steps.push(cents);
            }
            Ok(News::Tuned(design, report)) => {
                // The last step that was tried need not be the one that was kept.
                self.steps.push(report.partials.iter().map(|partial| partial.cents).collect());
                self.proposal.offer(design, !report.reached);
                Outcome::Tuned(report)
            }
            Ok(News::Calibrated(design, options, report)) => {
                self.proposal.offer(design, report.is_ambiguous);
                Outcome::Calibrated(options, report)
            }
            Ok(News::Advised(report)) => Outcome::Advised(report),
            Err(error) => {
                notice.warn(error);
                self.proposal.design = None;
                Outcome::None
            }
        };
        self.errand = None;
    }

    /// Makes what is shown the open design.
    pub(crate) fn accept(&mut self, design: &mut Design) {
        if let Some(note) = self.range.picked_design() {
            *design = note.clone();
            self.range.picked = None;
        } else if let Some(proposal) = self.proposal.design.take() {
            *design = proposal;
            self.base = Some(design.clone());
            self.form.in_air |=
                matches!(&self.outcome, Outcome::Calibrated(_, report) if report.in_air);
        }
    }

    /// Shows the proposal over the design as it now stands.
    fn show_proposal(&mut self, design: &Design) {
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
        self.forget();
        self.proposal.offer(proposal, is_miss);
        self.proposal.backup = backup;
        self.outcome = Outcome::Recovered;
        self.show_proposal(design);
    }

    /// For another design. What was said of the last piece is not true of this one.
    pub(crate) fn restart(&mut self) {
        self.forget();
        self.range.hide();
        (self.base, self.mass_g, self.recording) = Default::default();
        (self.form.margins, self.form.in_air) = Default::default();
    }

    /// Stops any search, and drops its proposal.
    pub(crate) fn forget(&mut self) {
        (self.errand, self.proposal.design, self.steps, self.outcome) = Default::default();
    }

    fn start(
        &mut self,
        context: &Context,
        (design, session): (&Design, &Session),
        work: impl FnOnce(
            (&Path, Design),
            workflow::Job<'_>,
            &(dyn Fn(News) + Sync),
        ) -> Result<News, Error>
        + Send
        + 'static,
    ) {
        self.forget();
        self.show_proposal(design);
        let blank = design.clone();
        self.errand =
            Some(Errand::start(context, session.solver().compute.clone(), |job, tell| {
                work((Path::new(NAME), blank), job, tell)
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
        let options = self.calibrate_options(Measurement::Recording(path.into()));
        self.calibrate(context, design, session, options);
    }

    fn calibrate_options(&self, measurement: Measurement) -> CalibrateOptions {
        CalibrateOptions { measurement, modes: None, pairing: None, mass_g: self.mass_g }
    }

    fn calibrate(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        options: CalibrateOptions,
    ) {
        self.start(context, (design, session), move |design, job, _| {
            workflow::calibrated(design, &options, job)
                .map(|(design, report)| News::Calibrated(design, options, report))
        });
    }
}

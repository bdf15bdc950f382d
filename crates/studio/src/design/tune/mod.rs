//! The Tune workspace's panel. A search only proposes; the design changes when that is accepted.

mod form;
mod next_cut;
mod results;

use std::path::Path;

use eframe::egui::{Button, Context, ScrollArea, Ui};
use eigentone_model::{Body, Design, Member, Note, limits};
use eigentone_tuning::TunedPartial;
use eigentone_workflow::{
    self as workflow, AdviseOptions, AdviseReport, BuildReport, CalibrateOptions, CalibrateReport,
    Error, Measurement, NoteReport, TuneOptions,
};

use crate::errand::Errand;
use crate::fields::{number_ui, optional_ui, text_ui};
use crate::notice::Notice;
use crate::session::Session;
use crate::{labels, theme};
use form::Form;

/// Names the design in errors.
const NAME: &str = "this design";

#[derive(Default)]
pub(crate) struct TunePanel {
    form: Form,
    note: String,
    range: String,
    recording: String,
    mass_g: Option<f64>,
    errand: Option<Errand<News>>,
    /// The design that the errand and its proposal started from.
    base: Option<Design>,
    /// What is shown in its place. While a search runs, that is its nearest step yet.
    proposal: Option<Design>,
    /// How sharp each partial was at each step.
    steps: Vec<Vec<f64>>,
    outcome: Outcome,
    set: Option<BuiltRange>,
}

/// What an errand has to tell.
enum News {
    /// A design on the way, and how sharp each of its partials is.
    Step(Design, Vec<f64>),
    Tuned(Design, NoteReport),
    Built(Vec<Member>, BuildReport),
    Calibrated(Design, CalibrateReport),
    Advised(AdviseReport),
}

#[derive(Default)]
enum Outcome {
    /// Nothing has ended, or it was stopped.
    #[default]
    None,
    Tuned(NoteReport),
    Calibrated(CalibrateReport),
    Advised(AdviseReport),
    Built,
}

/// A range of notes, and what it was built from.
struct BuiltRange {
    members: Vec<Member>,
    report: BuildReport,
    blank: Design,
    form: Form,
    is_current: bool,
    path: String,
}

impl TunePanel {
    /// What the sketch shows in place of the design.
    pub(crate) fn shown(&self) -> Option<&Design> {
        self.proposal.as_ref()
    }

    /// What is solved and played in its place. A search keeps the processor to itself.
    pub(crate) fn heard(&self) -> Option<&Design> {
        self.shown().filter(|_| self.errand.is_none())
    }

    /// The last range that was built, under its blank's name.
    pub(crate) fn built(&self) -> Option<(&str, &[Member])> {
        let set = self.set.as_ref()?;
        Some((set.blank.name.as_deref().unwrap_or("range"), &set.members))
    }

    /// Takes the errand's news. Any change to the design ends what was started from it.
    pub(crate) fn follow(&mut self, design: &Design, notice: &mut Notice) {
        if let Some(base) = &mut self.base {
            (base.sound, base.view) = (design.sound.clone(), design.view);
        }
        if self.base.take_if(|base| base != design).is_some() {
            self.forget();
        } else if self.proposal.is_some() {
            self.base.get_or_insert_with(|| design.clone());
        }
        let news: Vec<_> = self.errand.iter().flat_map(|errand| errand.news.try_iter()).collect();
        for news in news {
            let (proposal, outcome) = match news {
                Ok(News::Step(design, cents)) => {
                    let size = |cents: &[f64]| cents.iter().copied().fold(0.0, f64::hypot);
                    if self.steps.iter().all(|earlier| size(&cents) <= size(earlier)) {
                        self.proposal = Some(design);
                    }
                    self.steps.push(cents);
                    continue;
                }
                Ok(News::Tuned(design, report)) => {
                    // The last step that was tried need not be the one that was kept.
                    self.steps.push(report.partials.iter().map(|own| own.cents).collect());
                    (Some(design), Outcome::Tuned(report))
                }
                Ok(News::Calibrated(design, report)) => (Some(design), Outcome::Calibrated(report)),
                Ok(News::Advised(report)) => (None, Outcome::Advised(report)),
                Ok(News::Built(members, report)) => {
                    let (blank, form, path) = (design.clone(), self.form.clone(), String::new());
                    self.set =
                        Some(BuiltRange { members, report, blank, form, is_current: true, path });
                    (None, Outcome::Built)
                }
                Err(error) => {
                    notice.warn(labels::in_tuning(error));
                    (None, Outcome::None)
                }
            };
            (self.errand, self.proposal, self.outcome) = (None, proposal, outcome);
        }
        // How it is played and seen is no part of a search.
        if let Some(proposal) = &mut self.proposal {
            (proposal.sound, proposal.view) = (design.sound.clone(), design.view);
        }
        if let Some(set) = &mut self.set {
            set.is_current = set.blank.rings_like(design) && set.form == self.form;
        }
    }

    /// For another design. What was said of the last piece is not true of this one.
    pub(crate) fn restart(&mut self) {
        self.forget();
        (self.base, self.mass_g, self.recording) = Default::default();
        (self.form.margins, self.form.in_air) = Default::default();
    }

    fn forget(&mut self) {
        (self.errand, self.proposal, self.steps, self.outcome) = Default::default();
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
        let (own, compute) = (design.clone(), session.solver().compute.clone());
        self.errand = Some(Errand::start(context, compute, |job, tell| {
            work((Path::new(NAME), own), job, tell)
        }));
        self.base = Some(design.clone());
    }

    pub(crate) fn take_recording(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        path: &Path,
    ) {
        self.recording = path.display().to_string();
        self.calibrate(context, design, session, Measurement::Recording(path.into()));
    }

    fn calibrate(
        &mut self,
        context: &Context,
        design: &Design,
        session: &Session,
        measurement: Measurement,
    ) {
        let options = CalibrateOptions { measurement, modes: None, mass_g: self.mass_g };
        self.start(context, (design, session), move |design, job, _| {
            workflow::calibrated(design, &options, job)
                .map(|(design, report)| News::Calibrated(design, report))
        });
    }

    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &mut Design,
        session: &Session,
        (inches, notice): (bool, &mut Notice),
    ) {
        if matches!(design.body, Body::Table(_)) {
            ui.label("A table of modes has no shape to tune.");
            return;
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            theme::heading_ui(ui, "Tune");
            let is_free = self.errand.is_none() && self.proposal.is_none();
            if !is_free {
                self.decision_ui(ui, design);
            }
            let asked =
                ui.add_enabled_ui(is_free, |ui| self.asking_ui(ui, design, session, inches));
            asked.inner.unwrap_or_else(|cause| notice.warn(cause));
        });
    }

    fn decision_ui(&mut self, ui: &mut Ui, design: &mut Design) {
        ui.horizontal(|ui| {
            if self.errand.is_some() {
                self.errand.take_if(|errand| errand.ui(ui));
            } else if ui.add(Button::new("Accept").selected(true)).clicked() {
                *design = self.proposal.take().unwrap_or(design.clone());
                self.base = Some(design.clone());
                self.form.in_air |= matches!(&self.outcome, Outcome::Calibrated(own) if own.in_air);
            } else if ui.button("Revert").clicked() {
                self.proposal = None;
                if !matches!(self.outcome, Outcome::Built) {
                    self.forget();
                }
            }
        });
    }

    fn asking_ui(
        &mut self,
        ui: &mut Ui,
        design: &Design,
        session: &Session,
        inches: bool,
    ) -> Result<(), String> {
        let (context, nearest) = (ui.ctx().clone(), form::nearest_note(&self.form, session));
        let nearest = design.contacts.first().map(|own| own.note).or(nearest);
        let above = nearest.and_then(|note| Note::new(i64::from(note.number()) + 12));
        let [note_hint, above] =
            [nearest, above].map(|note| note.map(|note| note.to_string()).unwrap_or_default());
        let range_hint = format!("{note_hint}..{above}");
        let note_hint = self.form.own_notes(design, session).unwrap_or(note_hint);
        text_ui(ui, "Note", &mut self.note, &note_hint);
        self.form.ui(ui, design, session, inches);
        if let Some(reminder) = self.form.reminder() {
            ui.colored_label(theme::AMBER, reminder);
        }
        let tunes = ui
            .button("Tune it")
            .on_hover_text("A list of notes, as C4,E4,G4, tunes its lowest modes")
            .clicked();

        ui.separator();
        theme::heading_ui(ui, "A range");
        text_ui(ui, "Notes", &mut self.range, &range_hint);
        let builds =
            ui.button("Build them").on_hover_text("One body for each note, as set above").clicked();
        if self.set.is_some()
            && !matches!(self.outcome, Outcome::Built)
            && ui.button("Show the last range").clicked()
        {
            self.outcome = Outcome::Built;
        }

        ui.separator();
        if !design.body.has_shape() {
            ui.disable();
        }
        theme::heading_ui(ui, "The real piece");
        ui.label(theme::faint("Draw it exactly, tap it, and drop the recording on this window."));
        optional_ui(ui, "I have weighed it", &mut self.mass_g, 100.0, |ui, mass_g| {
            number_ui(ui, "Mass", mass_g, limits::MASS_G, "g");
        });
        text_ui(ui, "Its tap", &mut self.recording, "a path, or Hz");
        let about = "Toward the note and ratios above, or else the design's own targets";
        let buttons = |ui: &mut Ui| {
            [ui.button("Calibrate"), ui.button("Next cut").on_hover_text(about)]
                .map(|own| own.clicked())
        };
        let measurement = form::measurement(&self.recording);
        let [calibrates, advises] = ui
            .add_enabled_ui(!self.recording.trim().is_empty(), |ui| ui.horizontal(buttons).inner)
            .inner;
        if calibrates {
            self.calibrate(&context, design, session, measurement);
        } else if advises {
            let TuneOptions { ratios, floor_mm, temperament, .. } =
                self.form.options(design, session)?;
            let is_named =
                !self.note.trim().is_empty() || ratios.is_some() || design.contacts.is_empty();
            let notes = if is_named { form::pitches(&self.note, &note_hint)? } else { Vec::new() };
            let options = AdviseOptions {
                measurement,
                notes,
                ratios,
                partials: None,
                floor_mm,
                temperament,
                inches,
                plot: None,
            };
            self.start(&context, (design, session), move |design, job, _| {
                workflow::advised(design, &options, job).map(News::Advised)
            });
        } else if tunes {
            let (pitches, options) =
                (form::pitches(&self.note, &note_hint)?, self.form.options(design, session)?);
            self.start(&context, (design, session), move |design, job, tell| {
                let watch = |design: &Design, partials: &[TunedPartial]| {
                    tell(News::Step(
                        design.clone(),
                        partials.iter().map(TunedPartial::cents).collect(),
                    ))
                };
                workflow::tuned(design, &pitches, &options, job, &watch)
                    .map(|(design, report)| News::Tuned(design, report))
            });
        } else if builds {
            let (pitches, options) =
                (form::pitches(&self.range, &range_hint)?, self.form.options(design, session)?);
            self.start(&context, (design, session), move |design, job, _| {
                workflow::built(design, &pitches, &options, job)
                    .map(|(members, report)| News::Built(members, report))
            });
        }
        Ok(())
    }
}

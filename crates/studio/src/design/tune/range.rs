//! A range of notes that is built from the design. It outlasts edits, and the design itself.

use eframe::egui::{Button, Context, RichText, ScrollArea, Ui};
use eigentone_model::{Design, Ensemble, Member};
use eigentone_tuning::BuildReport;
use eigentone_tuning::Verdict;
use eigentone_workflow::TuneRequest;
use eigentone_workflow::editing::Opened;
use eigentone_workflow::home::Role;

use super::form::Form;
use super::report::{colour_of, note_ui};
use crate::document::{Backup, OpenDocument, Saveable};
use crate::notice::Notice;
use crate::session::Session;
use crate::task::Task;
use crate::theme;

/// What the panel asks of the rest of the studio.
pub(crate) enum Request {
    Build(Box<BuildRequest>),
    SaveRange,
    OpenRange,
}

/// The last range that was built, and any build that is under way.
pub(crate) struct Range {
    /// The range as an ensemble of one set, or of none before the first build.
    pub(crate) document: OpenDocument<Ensemble>,
    /// The range's request and report. A recovered range has neither, so its notes are not called
    /// tuned.
    built: Option<(BuildRequest, BuildReport)>,
    build: Option<(BuildRequest, BuildTask)>,
    /// Whether the range fills the panel under the sketch.
    pub(super) is_shown: bool,
    /// The index of the member that the sketch shows.
    pub(super) picked: Option<usize>,
    /// Whether the open design is still the one that the range was built from.
    is_of_design: bool,
    /// Whether the settings are still those that the range was built with.
    is_of_form: bool,
}

type BuildTask = Task<(Vec<Member>, BuildReport)>;

/// What a range is built from.
pub(crate) struct BuildRequest {
    /// The blank's name.
    pub(super) name: String,
    pub(super) blank: Design,
    pub(super) form: Form,
    pub(super) tuning: TuneRequest,
}

impl Range {
    pub(super) fn new(backup: Backup<Ensemble>) -> Self {
        Self {
            document: OpenDocument::new(Opened::default(), backup),
            built: None,
            build: None,
            is_shown: false,
            picked: None,
            is_of_design: false,
            is_of_form: false,
        }
    }

    pub(crate) fn recover(&mut self, document: OpenDocument<Ensemble>) {
        *self = Self { document, is_shown: true, ..Self::new(Backup::default()) };
    }

    pub(crate) fn members(&self) -> &[Member] {
        self.document.contents.sets.first().map_or(&[], |set| &set.members)
    }

    /// The design of the note that was clicked.
    pub(super) fn picked_design(&self) -> Option<&Design> {
        Some(&self.members().get(self.picked?)?.design)
    }

    /// The name of the note that was clicked, after its blank's.
    pub(crate) fn picked_title(&self) -> Option<String> {
        let note = self.members().get(self.picked?)?.note?;
        Some(format!("{} {note}", self.document.contents.sets[0].name))
    }

    pub(super) fn hide(&mut self) {
        self.is_shown = false;
        self.picked = None;
    }

    pub(crate) fn is_building(&self) -> bool {
        self.build.is_some()
    }

    pub(crate) fn stop(&mut self) {
        self.build = None;
    }

    pub(crate) fn start(&mut self, context: &Context, request: BuildRequest, session: &Session) {
        let blank = request.blank.clone();
        let tuning = request.tuning.clone();
        let task = Task::start(context, session.host(), move |host, job, _| {
            tuning.build(blank, host, job)
        });
        self.build = Some((request, task));
    }

    /// Takes a finished build. An edit to the design puts the range out of sight, and no more.
    pub(super) fn update(&mut self, design: &Design, form: &Form, notice: &mut Notice) {
        let result = self.build.as_mut().and_then(|(_, task)| task.next_message());
        let mut was_of_design = self.is_of_design;
        if let Some(result) = result
            && let Some((request, _)) = self.build.take()
        {
            match result {
                Ok((members, report)) => self.take(request, members, report),
                Err(error) => notice.error(error),
            }
            was_of_design = false;
        }
        let request = self.built.as_ref().map(|(request, _)| request);
        self.is_of_design = request.is_some_and(|request| request.blank.rings_like(design));
        self.is_of_form = request.is_some_and(|request| request.form == *form);
        if was_of_design && !self.is_of_design {
            self.hide();
        }
    }

    fn take(&mut self, request: BuildRequest, members: Vec<Member>, report: BuildReport) {
        let mut ensemble = Ensemble::of_one_set(request.name.clone(), members);
        ensemble.name = ensemble.sets[0].span().map(|[low, high]| match low == high {
            true => format!("{} {low}", request.name),
            false => format!("{} {low} to {high}", request.name),
        });
        self.document =
            OpenDocument::unsaved(ensemble, Role::Range, self.document.backup.hand_over());
        self.built = Some((request, report));
        self.is_shown = true;
        self.picked = None;
    }

    /// Shows a build's progress, with the button that stops it.
    pub(super) fn progress_ui(&mut self, ui: &mut Ui) {
        self.build.take_if(|(_, task)| task.ui(ui));
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, inches: bool) -> Option<Request> {
        let reports = self.built.as_ref().map(|(_, report)| &report.notes);
        let is_current = self.is_of_design && self.is_of_form;
        let heading = ui.horizontal_wrapped(|ui| {
            ui.label(match reports {
                None => "Recovered. Click a note to solve and hear it.".into(),
                Some(notes) if is_current => {
                    let tuned =
                        notes.iter().filter(|note| note.verdict() == Verdict::Tuned).count();
                    format!("{tuned} of {} tuned. Click one to hear it.", notes.len())
                }
                Some(_) => "Out of date: the design or the settings have changed.".into(),
            });
            let saves = ui.button("Save the set…").clicked().then_some(Request::SaveRange);
            let about = "By itself, to play it. To join it to other sets, use Add a set there";
            let opens = ui.button("Open in Music").on_hover_text(about).clicked();
            if !self.document.is_changed() && self.document.path().is_some() {
                ui.label(theme::faint(format!("Saved as {}", self.document.title())));
            }
            saves.or(opens.then_some(Request::OpenRange))
        });
        ui.add_space(4.0);
        let mut picked = self.picked;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, member) in self.members().iter().enumerate() {
                    let report = reports.map(|notes| &notes[index]);
                    let (verdict, colour) = match report {
                        None => ("recovered".into(), theme::FAINT),
                        Some(_) if !is_current => ("out of date".into(), theme::FAINT),
                        Some(report) if report.reached && !report.clashes.is_empty() => {
                            ("may beat".into(), theme::AMBER)
                        }
                        Some(report) => (report.verdict().to_string(), colour_of(report.verdict())),
                    };
                    let note = member.note.map(|note| note.to_string()).unwrap_or_default();
                    let label = RichText::new(format!("{note} {verdict}")).color(colour);
                    let mut button = ui.add(Button::new(label).selected(picked == Some(index)));
                    if let Some(report) = report {
                        button = button.on_hover_ui(|ui| note_ui(ui, report, |_| None, inches));
                    }
                    if button.clicked() {
                        picked = Some(index).filter(|_| picked != Some(index));
                    }
                }
            });
        });
        self.picked = picked;
        heading.inner
    }
}

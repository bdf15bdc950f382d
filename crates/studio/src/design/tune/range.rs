//! A range of notes that is built from the design. It outlasts edits, and the design itself.

use std::path::Path;

use eframe::egui::{Button, Context, RichText, ScrollArea, Ui};
use eigentone_model::{Design, Ensemble, Member, Pitch};
use eigentone_workflow::editing::Opened;
use eigentone_workflow::home::Role;
use eigentone_workflow::{self as workflow, BuildReport, TuneOptions};

use super::form::Form;
use super::results::note_ui;
use super::{NAME, Request};
use crate::errand::Errand;
use crate::files::backup::Backup;
use crate::files::work::{Filed, Work};
use crate::notice::Notice;
use crate::session::Session;
use crate::theme;

/// The last range that was built, and any build that is under way.
pub(crate) struct Range {
    /// One set, or none before the first build.
    pub(crate) work: Work<Ensemble>,
    /// Absent for a recovered range, whose notes are then not called tuned.
    made: Option<(Order, BuildReport)>,
    build: Option<(Order, Errand<(Vec<Member>, BuildReport)>)>,
    /// Whether it fills the panel under the sketch.
    pub(super) is_shown: bool,
    /// The index of the member that the sketch shows.
    pub(super) picked: Option<usize>,
    /// Whether the design, and whether the settings, are still those that it was built from.
    is_of_design: bool,
    is_of_form: bool,
}

/// What a range is built from.
pub(crate) struct Order {
    /// The blank's name.
    pub(super) name: String,
    pub(super) blank: Design,
    pub(super) form: Form,
    pub(super) pitches: Vec<Pitch>,
    pub(super) options: TuneOptions,
}

impl Range {
    pub(super) fn new(backup: Backup<Ensemble>) -> Self {
        Self {
            work: Work::new(Opened::default(), backup),
            made: None,
            build: None,
            is_shown: false,
            picked: None,
            is_of_design: false,
            is_of_form: false,
        }
    }

    pub(crate) fn recover(&mut self, work: Work<Ensemble>) {
        *self = Self { work, is_shown: true, ..Self::new(Backup::default()) };
    }

    pub(crate) fn members(&self) -> &[Member] {
        self.work.contents.sets.first().map_or(&[], |set| &set.members)
    }

    /// The note that was clicked.
    pub(super) fn picked_design(&self) -> Option<&Design> {
        Some(&self.members().get(self.picked?)?.design)
    }

    /// The name of the note that was clicked, after its blank's.
    pub(crate) fn picked_title(&self) -> Option<String> {
        let note = self.members().get(self.picked?)?.note?;
        Some(format!("{} {note}", self.work.contents.sets[0].name))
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

    pub(crate) fn start(&mut self, context: &Context, order: Order, session: &Session) {
        let blank = order.blank.clone();
        let pitches = order.pitches.clone();
        let options = order.options.clone();
        let errand = Errand::start(context, session.solver().compute.clone(), move |job, _| {
            workflow::built((Path::new(NAME), blank), &pitches, &options, job)
        });
        self.build = Some((order, errand));
    }

    /// Takes a finished build. An edit to the design puts the range out of sight, and no more.
    pub(super) fn follow(&mut self, design: &Design, form: &Form, notice: &mut Notice) {
        let news = self.build.as_ref().and_then(|(_, errand)| errand.news.try_recv().ok());
        let mut was_of_design = self.is_of_design;
        if let Some(news) = news
            && let Some((order, _)) = self.build.take()
        {
            match news {
                Ok((members, report)) => self.take(order, members, report),
                Err(error) => notice.warn(error),
            }
            was_of_design = false;
        }
        let order = self.made.as_ref().map(|(order, _)| order);
        self.is_of_design = order.is_some_and(|order| order.blank.rings_like(design));
        self.is_of_form = order.is_some_and(|order| order.form == *form);
        if was_of_design && !self.is_of_design {
            self.hide();
        }
    }

    fn take(&mut self, order: Order, members: Vec<Member>, report: BuildReport) {
        let mut ensemble = Ensemble::of_one_set(order.name.clone(), members);
        ensemble.name = ensemble.sets[0].span().map(|[low, high]| match low == high {
            true => format!("{} {low}", order.name),
            false => format!("{} {low} to {high}", order.name),
        });
        self.work = Work::unsaved(ensemble, Role::Range, self.work.backup.hand_over());
        self.made = Some((order, report));
        self.is_shown = true;
        self.picked = None;
    }

    /// How far a build has come, with the button that stops it.
    pub(super) fn progress_ui(&mut self, ui: &mut Ui) {
        self.build.take_if(|(_, errand)| errand.ui(ui));
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, inches: bool) -> Option<Request> {
        let reports = self.made.as_ref().map(|(_, report)| &report.notes);
        let is_current = self.is_of_design && self.is_of_form;
        let heading = ui.horizontal_wrapped(|ui| {
            ui.label(match reports {
                None => "Recovered. Click a note to solve and hear it.".into(),
                Some(notes) if is_current => {
                    let tuned = notes.iter().filter(|note| note.reached).count();
                    format!("{tuned} of {} tuned. Click one to hear it.", notes.len())
                }
                Some(_) => "Out of date: the design or the settings have changed.".into(),
            });
            let saves = ui.button("Save the set…").clicked().then_some(Request::SaveRange);
            let about = "By itself, to play it. To join it to other sets, use Add a set there";
            let opens = ui.button("Open in Music").on_hover_text(about).clicked();
            if !self.work.is_changed() && self.work.path().is_some() {
                ui.label(theme::faint(format!("Saved as {}", self.work.title())));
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
                        None => ("recovered", theme::FAINT),
                        Some(_) if !is_current => ("out of date", theme::FAINT),
                        Some(report) if !report.reached => ("missed", theme::RED),
                        Some(report) if !report.clashes.is_empty() => ("may beat", theme::AMBER),
                        Some(_) => ("tuned", theme::GREEN),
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

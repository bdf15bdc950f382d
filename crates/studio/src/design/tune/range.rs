//! A range of notes that is built from the design. It outlasts edits, and the design itself.

use eframe::egui::{Context, Ui};
use eigentone_model::{Design, Ensemble, Member, Note, Set};
use eigentone_tuning::{BuildReport, NoteReport};
use eigentone_workflow::TuneRequest;
use eigentone_workflow::editing::Opened;
use eigentone_workflow::recovery::Role;

use crate::forms::tuning::Form;

use crate::document::{Backup, OpenDocument};
use crate::notice::Notice;
use crate::session::{Playback, Session};
use crate::task::Task;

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
    pub(super) built: Option<(BuildRequest, BuildReport)>,
    pub(super) build: Option<Build>,
    /// The range as it sounds.
    pub(crate) playback: Playback,
    /// The key that the pointer holds down.
    pub(super) held: Option<Note>,
    /// Whether the range fills the panel under the sketch.
    pub(super) is_shown: bool,
    /// The index of the member that the sketch shows.
    pub(super) picked: Option<usize>,
    /// Whether the open design is still the one that the range was built from.
    pub(super) is_of_design: bool,
    /// Whether the settings are still those that the range was built with.
    pub(super) is_of_form: bool,
}

/// A build that is under way.
pub(super) struct Build {
    pub(super) request: BuildRequest,
    task: Task<BuildMessage>,
    /// The notes that are finished, as they came, and their reports.
    pub(super) ensemble: Ensemble,
    pub(super) reports: Vec<NoteReport>,
}

enum BuildMessage {
    Note(Box<Member>, Box<NoteReport>),
    Finished(Vec<Member>, BuildReport),
}

/// What a range is built from.
pub(crate) struct BuildRequest {
    /// The blank's name.
    pub(super) name: String,
    pub(super) blank: Design,
    pub(super) form: Form,
    pub(super) tuning: TuneRequest,
}

impl Range {
    pub(super) fn new(backup: Backup<Ensemble>, playback: Playback) -> Self {
        Self {
            document: OpenDocument::new(Opened::default(), backup),
            built: None,
            playback,
            held: None,
            build: None,
            is_shown: false,
            picked: None,
            is_of_design: false,
            is_of_form: false,
        }
    }

    pub(crate) fn recover(&mut self, document: OpenDocument<Ensemble>) {
        self.document = document;
        self.built = None;
        self.picked = None;
        self.is_shown = true;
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
        self.is_shown &= !self.members().is_empty();
    }

    /// Whether the range is what the keys and the score play.
    pub(crate) fn is_played(&self) -> bool {
        self.is_shown
            && self
                .build
                .as_ref()
                .map_or(!self.members().is_empty(), |build| !build.reports.is_empty())
    }

    /// The range as it stands, which during a build is the notes that are finished.
    pub(crate) fn ensemble_mut(&mut self) -> &mut Ensemble {
        self.build.as_mut().map_or(&mut self.document.contents, |build| &mut build.ensemble)
    }

    /// Makes the range the ensemble that is heard.
    pub(crate) fn play(&mut self, session: &mut Session, is_settled: bool) {
        let ensemble = self.build.as_ref().map_or(&self.document.contents, |build| &build.ensemble);
        self.playback.play(ensemble, None, session, is_settled && self.build.is_none());
    }

    pub(crate) fn start(&mut self, context: &Context, request: BuildRequest, session: &Session) {
        let blank = request.blank.clone();
        let tuning = request.tuning.clone();
        let task = Task::start(context, session.host(), move |host, job, send| {
            let on_note = |member: &Member, report: &NoteReport| {
                send(BuildMessage::Note(member.clone().into(), report.clone().into()))
            };
            tuning
                .build(blank, &on_note, host, job)
                .map(|(members, report)| BuildMessage::Finished(members, report))
        });
        self.build =
            Some(Build { request, task, ensemble: Ensemble::default(), reports: Vec::new() });
        self.is_shown = true;
        self.picked = None;
    }

    /// Takes the notes of a build. An edit to the design puts the range out of sight, and no more.
    pub(super) fn update(&mut self, design: &Design, form: &Form, notice: &mut Notice) {
        let mut was_of_design = self.is_of_design && self.build.is_none();
        while let Some(build) = &mut self.build
            && let Some(message) = build.task.next_message()
        {
            match message {
                Ok(BuildMessage::Note(member, report)) => {
                    if build.ensemble.sets.is_empty() {
                        build.ensemble.sets.push(Set::new(build.request.name.clone(), Vec::new()));
                    }
                    build.ensemble.sets[0].members.push(*member);
                    build.reports.push(*report);
                }
                Ok(BuildMessage::Finished(members, report)) => {
                    if let Some(Build { request, .. }) = self.build.take() {
                        self.take(request, members, report);
                    }
                    was_of_design = false;
                }
                Err(error) => {
                    notice.error(error);
                    self.stop();
                }
            }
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
        if self.build.as_ref().is_some_and(|build| build.task.ui(ui)) {
            self.stop();
        }
    }
}

//! The panel on the left: what is asked, and whether to take the answer.

use eframe::egui::{Button, CollapsingHeader, ScrollArea, Ui};
use eigentone_model::{Design, Note, limits, parse_notes};
use eigentone_tuning::advice::{AdviseOptions, Limits};
use eigentone_tuning::{TuneOptions, TunedPartial};
use eigentone_workflow::{AdviseRequest, TapSource, TuneRequest};

use super::range::{BuildRequest, Request};
use super::state::{Message, Outcome, TunePanel};
use crate::document::{OpenDocument, Saveable};
use crate::fields::{button_ui, number_ui, optional_ui, text_ui, wide_button_ui};
use crate::forms::tuning;
use crate::notice::Notice;
use crate::panels::tabs_ui;
use crate::session::Session;
use crate::theme;

const TASKS: [(&str, &str); 2] = [
    ("One note", "Reshape this body to a note"),
    ("A range", "Make one body like it for each note of a range"),
];

impl TunePanel {
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        tab: &mut String,
        document: &mut OpenDocument<Design>,
        session: &Session,
        inches: bool,
        notice: &mut Notice,
    ) -> Option<Request> {
        let panel = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let is_range = ui.horizontal(|ui| tabs_ui(ui, tab, &TASKS)).inner == TASKS[1].0;
            ui.separator();
            let is_free =
                !self.is_searching() && !self.range.is_building() && self.shown().is_none();
            if !is_free {
                ui.horizontal_wrapped(|ui| self.decision_ui(ui, &mut document.contents));
            }
            self.set_aside_ui(ui, &document.contents);
            if !document.contents.body.capabilities().has_places {
                ui.label("A table of modes has no shape to tune.");
                return Ok(None);
            }
            ui.add_enabled_ui(is_free, |ui| self.form_ui(ui, document, session, is_range, inches))
                .inner
        });
        panel.inner.map_err(|cause| notice.warn(cause)).ok()?
    }

    /// The folded fields of a piece that has been tapped. Returns whether to calibrate, to advise, and to listen.
    fn real_piece_ui(&mut self, ui: &mut Ui) -> Option<[bool; 3]> {
        ui.separator();
        let header = CollapsingHeader::new("The real piece")
            .open(self.task.as_ref().map(|_| true).filter(|_| !self.recording.is_empty()));
        let fields = header.show_unindented(ui, |ui| {
            ui.label(theme::faint(
                "Draw it exactly, tap it, and drop the recording on this window.",
            ));
            optional_ui(ui, "I have weighed it", &mut self.mass_g, 100.0, |ui, mass_g| {
                number_ui(ui, "Mass", mass_g, limits::MASS_G, "g");
            });
            text_ui(ui, "Its tap", &mut self.recording, "a path, or Hz");
            let about = "Toward the note and ratios above, or else the design's own targets";
            let buttons = |ui: &mut Ui| {
                [ui.button("Calibrate"), ui.button("Next cut").on_hover_text(about)]
                    .map(|button| button.clicked())
            };
            let [calibrates, advises] = ui
                .add_enabled_ui(!self.recording.trim().is_empty(), |ui| {
                    ui.horizontal(buttons).inner
                })
                .inner;
            [
                calibrates,
                advises,
                button_ui(
                    ui,
                    "Calibrate by microphone",
                    "Shows where to hold and strike it, and hears each tap",
                ),
            ]
        });
        fields.body_returned
    }

    /// The frequencies that the typed note and ratios ask for, if a note has been typed.
    pub(crate) fn typed_targets_hz(&self) -> Option<Vec<f64>> {
        self.form.targets_hz(&parse_notes(&self.note).ok()?)
    }

    fn decision_ui(&mut self, ui: &mut Ui, design: &mut Design) {
        if self.is_searching() {
            if self.task.take_if(|task| task.ui(ui)).is_some()
                && matches!(self.outcome, Outcome::Prompted(_))
            {
                self.outcome = Outcome::None;
            }
        } else if self.range.is_building() {
            self.range.progress_ui(ui);
        } else if ui.add(Button::new("Accept").selected(true)).clicked() {
            self.accept(design);
        } else if ui.button("Revert").clicked() && self.range.picked.take().is_none() {
            self.discard_proposal();
        }
    }

    /// The buttons that bring back a proposal or a range that was set aside.
    fn set_aside_ui(&mut self, ui: &mut Ui, design: &Design) {
        let about = "It was made before the last change. A new search takes its place";
        if self.proposal.design.is_some()
            && self.shown_proposal().is_none()
            && ui.button("Show the last proposal").on_hover_text(about).clicked()
        {
            self.show_proposal(design);
        }
        if !self.range.members().is_empty()
            && !self.range.is_shown
            && ui.button("Show the last range").clicked()
        {
            self.range.is_shown = true;
        }
    }

    fn form_ui(
        &mut self,
        ui: &mut Ui,
        document: &OpenDocument<Design>,
        session: &Session,
        is_range: bool,
        inches: bool,
    ) -> Result<Option<Request>, String> {
        let design = &document.contents;
        let context = ui.ctx().clone();
        let nearest = tuning::nearest_note(&self.form, session);
        let nearest = design.contacts.first().map(|contact| contact.note).or(nearest);
        let above = nearest.and_then(|note| Note::new(i64::from(note.number()) + 12));
        let [note_hint, above] =
            [nearest, above].map(|note| note.map(|note| note.to_string()).unwrap_or_default());
        let range_hint = format!("{note_hint}..{above}");
        let note_hint = self.form.design_notes(design, session).unwrap_or(note_hint);
        if is_range {
            text_ui(ui, "Notes", &mut self.range_notes, &range_hint);
        } else {
            text_ui(ui, "Note", &mut self.note, &note_hint);
        }
        self.form.ui(ui, design, session, inches);
        if let Some(reminder) = self.form.reminder() {
            ui.colored_label(theme::AMBER, reminder);
        }
        let (verb, about) = if is_range {
            ("Build them", "One body for each note, as set above")
        } else {
            ("Tune it", "A list of notes, as C4,E4,G4, tunes its lowest modes")
        };
        let starts = wide_button_ui(ui, verb, true, true).on_hover_text(about).clicked();
        let has_piece = !is_range && design.body.has_shape();
        let [calibrates, advises, listens] =
            has_piece.then(|| self.real_piece_ui(ui)).flatten().unwrap_or_default();
        if calibrates || listens {
            let source = if listens {
                TapSource::Microphone(session.microphone.clone())
            } else {
                TapSource::Given(tuning::measurement(&self.recording)?)
            };
            let request = self.calibrate_request(source);
            self.calibrate(&context, design, session, request);
        } else if advises {
            let TuneRequest { options: TuneOptions { ratios, floor_mm, .. }, temperament, .. } =
                self.form.request(Vec::new(), design, session)?;
            let is_named =
                !self.note.trim().is_empty() || ratios.is_some() || design.contacts.is_empty();
            let notes =
                if is_named { tuning::pitches(&self.note, &note_hint)? } else { Vec::new() };
            let request = AdviseRequest {
                measurement: tuning::measurement(&self.recording)?,
                options: AdviseOptions {
                    notes,
                    ratios,
                    partials: None,
                    limits: Limits { floor_mm, actions: Vec::new(), inches },
                },
                temperament,
            };
            self.start(&context, design, session, move |design, host, job, _| {
                request.advise(&design, host, job).map(Message::Advised)
            });
        } else if starts && !is_range {
            let pitches = tuning::pitches(&self.note, &note_hint)?;
            let request = self.form.request(pitches, design, session)?;
            self.start(&context, design, session, move |design, host, job, send| {
                let watch = |design: &Design, partials: &[TunedPartial]| {
                    send(Message::Step(
                        design.clone(),
                        partials.iter().map(TunedPartial::cents).collect(),
                    ))
                };
                request
                    .tune(design, &watch, host, job)
                    .map(|(design, report)| Message::Tuned(design, report))
            });
        } else if starts {
            return Ok(Some(Request::Build(Box::new(BuildRequest {
                name: eigentone_workflow::file_names::name(
                    design.name.as_deref(),
                    &document.source(),
                ),
                blank: design.clone(),
                form: self.form.clone(),
                tuning: self.form.request(
                    tuning::pitches(&self.range_notes, &range_hint)?,
                    design,
                    session,
                )?,
            }))));
        }
        Ok(None)
    }
}

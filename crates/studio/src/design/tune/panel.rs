//! The panel on the left: what is asked, and whether to take the answer.

use eframe::egui::{Button, ScrollArea, Ui};
use eigentone_model::{Design, Note, limits};
use eigentone_tuning::advice::AdviseOptions;
use eigentone_tuning::{TuneOptions, TunedPartial};
use eigentone_workflow::{AdviseRequest, TuneRequest};

use super::form;
use super::range::{BuildRequest, Request};
use super::state::{Message, TunePanel};
use crate::document::{OpenDocument, Saveable};
use crate::fields::{number_ui, optional_ui, text_ui};
use crate::notice::Notice;
use crate::session::Session;
use crate::theme;

impl TunePanel {
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        document: &mut OpenDocument<Design>,
        session: &Session,
        inches: bool,
        notice: &mut Notice,
    ) -> Option<Request> {
        let panel = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            theme::heading_ui(ui, "Tune");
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
            ui.add_enabled_ui(is_free, |ui| self.form_ui(ui, document, session, inches)).inner
        });
        panel.inner.map_err(|cause| notice.warn(cause)).ok()?
    }

    fn decision_ui(&mut self, ui: &mut Ui, design: &mut Design) {
        if self.is_searching() {
            self.task.take_if(|task| task.ui(ui));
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
        inches: bool,
    ) -> Result<Option<Request>, String> {
        let design = &document.contents;
        let context = ui.ctx().clone();
        let nearest = form::nearest_note(&self.form, session);
        let nearest = design.contacts.first().map(|contact| contact.note).or(nearest);
        let above = nearest.and_then(|note| Note::new(i64::from(note.number()) + 12));
        let [note_hint, above] =
            [nearest, above].map(|note| note.map(|note| note.to_string()).unwrap_or_default());
        let range_hint = format!("{note_hint}..{above}");
        let note_hint = self.form.design_notes(design, session).unwrap_or(note_hint);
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
        text_ui(ui, "Notes", &mut self.range_notes, &range_hint);
        let builds =
            ui.button("Build them").on_hover_text("One body for each note, as set above").clicked();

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
                .map(|button| button.clicked())
        };
        let [calibrates, advises] = ui
            .add_enabled_ui(!self.recording.trim().is_empty(), |ui| ui.horizontal(buttons).inner)
            .inner;
        if calibrates {
            let request = self.calibrate_request(form::measurement(&self.recording)?);
            self.calibrate(&context, design, session, request);
        } else if advises {
            let TuneRequest { options: TuneOptions { ratios, floor_mm, .. }, temperament, .. } =
                self.form.request(Vec::new(), design, session)?;
            let is_named =
                !self.note.trim().is_empty() || ratios.is_some() || design.contacts.is_empty();
            let notes = if is_named { form::pitches(&self.note, &note_hint)? } else { Vec::new() };
            let request = AdviseRequest {
                measurement: form::measurement(&self.recording)?,
                options: AdviseOptions { notes, ratios, partials: None, floor_mm, inches },
                temperament,
            };
            self.start(&context, design, session, move |design, host, job, _| {
                request.advise(&design, host, job).map(Message::Advised)
            });
        } else if tunes {
            let pitches = form::pitches(&self.note, &note_hint)?;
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
        } else if builds {
            return Ok(Some(Request::Build(Box::new(BuildRequest {
                name: eigentone_workflow::name(design.name.as_deref(), &document.source()),
                blank: design.clone(),
                form: self.form.clone(),
                tuning: self.form.request(
                    form::pitches(&self.range_notes, &range_hint)?,
                    design,
                    session,
                )?,
            }))));
        }
        Ok(None)
    }
}

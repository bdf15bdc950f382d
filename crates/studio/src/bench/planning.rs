//! The form that plans a whole instrument from the open design.

use eframe::egui::Ui;
use eigentone_model::{Design, Order, Plan, limits};
use eigentone_tuning::{Grading, PlanOptions};
use eigentone_workflow::PlanRequest;

use super::state::{BenchWorkspace, Message, Request};
use crate::document::{OpenDocument, Saveable};
use crate::fields::{
    button_ui, folded_ui, length_ui, number_ui, optional_ui, select_ui, text_ui, wide_button_ui,
};
use crate::forms::ORDERS;
use crate::forms::tuning::{self, Form};
use crate::session::Session;
use crate::task::Task;
use crate::theme;

const USUAL_NOTES: &str = "C4..C5";

/// A plan, as typed.
#[derive(Default)]
pub(super) struct PlanForm {
    notes: String,
    lengths: String,
    widths: String,
    thicknesses: String,
    mounting_holes_mm: Option<f64>,
    partner_hz: Option<f64>,
    is_made: bool,
    plan: Plan,
    tuning: Form,
}

impl PlanForm {
    fn ui(
        &mut self,
        ui: &mut Ui,
        blank: &Design,
        notes_hint: &str,
        session: &Session,
        inches: bool,
    ) {
        text_ui(ui, "Notes", &mut self.notes, notes_hint)
            .on_hover_text("A range or a list, as A2..C7, C4..C6:pentatonic or C4,E4,G4");
        ui.checkbox(&mut self.is_made, "It exists already")
            .on_hover_text("Keep its shape, and only give it targets, as for a repair");
        if !self.is_made {
            let about = "From bass to treble: graded evenly as 64..40, or picked from your stock as 2in,1-1/2in";
            if blank.body.undercut().is_some() {
                text_ui(ui, "Lengths", &mut self.lengths, "to suit the rails")
                    .on_hover_text("From bass to treble, as for a frame that you have: graded evenly as 400..250, or listed as 400,385,370");
            }
            text_ui(ui, "Widths", &mut self.widths, "as drawn").on_hover_text(about);
            text_ui(ui, "Thicknesses", &mut self.thicknesses, "as drawn").on_hover_text(about);
        }
        self.tuning.ui(ui, blank, session, inches);
        folded_ui(ui, "The whole instrument", |ui| {
            let Plan { gap_mm, order, temperature_c, tolerance_cents, .. } = &mut self.plan;
            select_ui(ui, "Order", order, &ORDERS);
            length_ui(ui, "Between pieces", gap_mm, limits::SPACE_MM, inches);
            number_ui(ui, "In tune at", temperature_c, limits::TEMPERATURE_C, "°C");
            number_ui(ui, "Tolerance", tolerance_cents, limits::TOLERANCE_CENTS, "cents");
            optional_ui(ui, "Mounting holes", &mut self.mounting_holes_mm, 5.0, |ui, mm| {
                length_ui(ui, "Hole diameter", mm, limits::CORD_HOLE_MM, inches);
            });
            optional_ui(ui, "A partner that beats", &mut self.partner_hz, 6.0, |ui, hz| {
                number_ui(ui, "Higher by", hz, limits::BEAT_HZ, "Hz");
            });
        });
        self.tuning
            .reminder()
            .into_iter()
            .for_each(|reminder| _ = ui.colored_label(theme::AMBER, reminder));
    }

    fn request(
        &self,
        blank: &Design,
        notes_hint: &str,
        session: &Session,
        inches: bool,
    ) -> Result<PlanRequest, String> {
        let grading = |typed: &str| {
            (!self.is_made && !typed.trim().is_empty())
                .then(|| Grading::parse(typed, inches))
                .transpose()
        };
        let plan = Plan {
            order: if self.is_made { Order::Rising } else { self.plan.order },
            ..self.plan.clone()
        };
        Ok(PlanRequest {
            tuning: self.tuning.request(
                tuning::pitches(&self.notes, notes_hint)?,
                blank,
                session,
            )?,
            options: PlanOptions {
                lengths: grading(&self.lengths)?.filter(|_| blank.body.undercut().is_some()),
                widths: grading(&self.widths)?,
                thicknesses: grading(&self.thicknesses)?,
                mounting_holes_mm: self.mounting_holes_mm.filter(|_| !self.is_made),
                is_made: self.is_made,
                plan,
            },
            partner_hz: self.partner_hz.filter(|_| !self.is_made),
        })
    }
}

impl BenchWorkspace {
    /// Offers the notes that a design was started with.
    pub(crate) fn offer_notes(&mut self, notes: &str) {
        if !notes.trim().is_empty() {
            self.plan.notes = notes.into();
        }
    }

    pub(super) fn plan_ui(
        &mut self,
        ui: &mut Ui,
        design: &OpenDocument<Design>,
        session: &Session,
        inches: bool,
    ) -> Result<(), String> {
        theme::remark_ui(
            ui,
            format!("From the open design: {}", theme::shortened(&design.title(), 14)),
        );
        if button_ui(ui, "New from sizes…", "Start a bar, a tube, a tine, a plate or a drum") {
            self.request = Some(Request::StartFromSizes);
        }
        ui.separator();
        let blank = &design.contents;
        let drawn_notes = self
            .plan
            .tuning
            .design_notes(blank, session)
            .filter(|_| self.plan.is_made || blank.contacts.len() > 1);
        let notes_hint = drawn_notes.as_deref().unwrap_or(USUAL_NOTES);
        self.plan.ui(ui, blank, notes_hint, session, inches);
        if wide_button_ui(ui, "Plan it", true, self.task.is_none()).clicked() {
            let request = self.plan.request(blank, notes_hint, session, inches)?;
            let name =
                eigentone_workflow::file_names::name(blank.name.as_deref(), &design.source());
            let blank = blank.clone();
            self.task = Some(Task::start(&self.context, session.host(), move |host, job, _| {
                let (mut ensemble, report) = request.plan(&name, &blank, host, job)?;
                // Its file must not be offered the name of its blank's.
                ensemble.name = Some(format!("{name} project"));
                Ok(Message::Planned(ensemble.into(), report))
            }));
        }
        Ok(())
    }
}

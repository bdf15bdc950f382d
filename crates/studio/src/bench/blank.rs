//! The form that measures a blank.

use eframe::egui::{Button, Ui};
use eigentone_model::{Ensemble, Section, limits};
use eigentone_tuning::bench::{BlankSizes, blank_design, default_margin_cents};
use eigentone_tuning::calibration::CalibrateOptions;
use eigentone_workflow::bench::BlankRequest;
use eigentone_workflow::{CalibrateRequest, Measurement, TapSource};

use super::state::{BenchWorkspace, Message, Outcome};
use crate::fields::{
    button_ui, given_ui, length_ui, number_ui, optional_ui, section_ui, select_ui, text_ui,
    wide_button_ui,
};
use crate::forms::tuning;
use crate::reports::guide::Prompts;
use crate::session::Session;
use crate::theme;

/// What a blank is measured for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Purpose {
    #[default]
    ThisNote,
    BestNote,
    Sample,
}

/// A blank, as typed.
#[derive(Default)]
pub(super) struct BlankForm {
    purpose: Purpose,
    name: String,
    size_mm: BlankSizes,
    mass_g: Option<f64>,
    margin_cents: Option<f64>,
    taps: String,
    /// Whether dropped recordings were made where the guide says, in its order.
    is_guided: bool,
}

impl BlankForm {
    /// Clears what belongs to one blank, so that it is not taken for the next one's.
    pub(super) fn forget_piece(&mut self) {
        *self = Self {
            purpose: self.purpose,
            margin_cents: self.margin_cents,
            is_guided: self.is_guided,
            ..Self::default()
        };
    }

    pub(super) fn source(&self, measurement: Measurement) -> TapSource {
        match measurement {
            Measurement::Recordings(_) if self.is_guided => TapSource::Guided(measurement),
            _ => TapSource::Given(measurement),
        }
    }

    pub(super) fn margin_cents(&self) -> Option<f64> {
        self.margin_cents
    }
}

impl BenchWorkspace {
    pub(super) fn blank_ui(
        &mut self,
        ui: &mut Ui,
        project: &Ensemble,
        session: &mut Session,
        inches: bool,
    ) -> Result<(), String> {
        let planned = project.sets[self.id.set].members[self.id.member].planned();
        let form = &mut self.blank;
        let purposes = [
            (Purpose::ThisNote, "This note"),
            (Purpose::BestNote, "Its best note"),
            (Purpose::Sample, "A sample"),
        ];
        select_ui(ui, "It is for", &mut form.purpose, &purposes);
        if form.purpose == Purpose::Sample {
            theme::remark_ui(
                ui,
                "Every piece with no blank and no taps is designed again in its material.",
            );
        } else {
            text_ui(ui, "Marked", &mut form.name, "as written on it");
        }
        let labels = match planned.body.section() {
            Some(Section::Tube(_)) => ["Length", "Diameter", "Wall"],
            Some(Section::SquareTube(_)) => ["Length", "Width", "Wall"],
            _ => ["Length", "Width", "Thickness"],
        };
        if let Ok((_, shown_mm)) = blank_design(planned, [None; 3]) {
            for ((label, given_mm), planned_mm) in
                labels.into_iter().zip(&mut form.size_mm).zip(shown_mm)
            {
                let mut mm = given_mm.unwrap_or(planned_mm);
                if length_ui(ui, label, &mut mm, limits::SIZE_MM, inches) {
                    *given_mm = Some(mm);
                }
            }
        }
        optional_ui(ui, "I have weighed it", &mut form.mass_g, 100.0, |ui, mass_g| {
            number_ui(ui, "Mass", mass_g, limits::MASS_G, "g");
        });
        given_ui(
            ui,
            "Leave sharp",
            &mut form.margin_cents,
            default_margin_cents(planned),
            limits::MARGIN_CENTS,
            "cents",
        );

        section_ui(ui, "Tap it");
        self.microphone_ui(ui, project, session);
        if wide_button_ui(ui, "Guide and listen", true, true)
            .on_hover_text("Shows where to hold and strike it, and hears each tap")
            .clicked()
        {
            session.sound.damp_all();
            self.measure_blank(TapSource::Microphone(session.microphone.clone()), project, session);
        }
        section_ui(ui, "Or bring its taps");
        theme::remark_ui(ui, "Drop recordings on this window, or type what a tuner shows.");
        if button_ui(ui, "Show where to tap", "For each mode that tells its stiffness") {
            let request = self.blank_request(project);
            self.change(project, session, move |project, host, job, _| {
                Ok(Outcome::Guide(request.guide(project, None, inches, host, job)?.taps))
            });
        }
        ui.checkbox(&mut self.blank.is_guided, "Recorded there, named in order");
        text_ui(ui, "Its tap", &mut self.blank.taps, "a path, or Hz");
        if ui.add_enabled(!self.blank.taps.trim().is_empty(), Button::new("Measure it")).clicked() {
            self.measure_blank(
                self.blank.source(tuning::measurement(&self.blank.taps)?),
                project,
                session,
            );
        }
        Ok(())
    }

    fn blank_request(&self, project: &Ensemble) -> BlankRequest {
        let form = &self.blank;
        let mut size_mm = form.size_mm;
        let planned = project.sets[self.id.set].members[self.id.member].planned();
        // The sizes that are shown are this note's, which a blank for any note must be given.
        if form.purpose != Purpose::ThisNote
            && project.sets[self.id.set].members.len() > 1
            && let Ok((_, shown_mm)) = blank_design(planned, size_mm)
        {
            size_mm = shown_mm.map(Some);
        }
        BlankRequest {
            set: self.id.set,
            member: (form.purpose == Purpose::ThisNote).then_some(self.id.member),
            is_sample: form.purpose == Purpose::Sample,
            name: Some(form.name.trim().to_owned()).filter(|name| !name.is_empty()),
            size_mm,
            temperature_c: self.temperature_c,
            margin_cents: form.margin_cents,
        }
    }

    pub(super) fn measure_blank(
        &mut self,
        source: TapSource,
        project: &Ensemble,
        session: &Session,
    ) {
        let options = CalibrateOptions {
            modes: None,
            pairing: None,
            mass_g: self.blank.mass_g,
            medium: None,
        };
        self.run_calibration(
            self.blank_request(project),
            CalibrateRequest { source, options },
            project,
            session,
        );
    }

    pub(super) fn run_calibration(
        &mut self,
        request: BlankRequest,
        calibration: CalibrateRequest,
        project: &Ensemble,
        session: &Session,
    ) {
        self.listening.close();
        self.outcome = Outcome::Prompted(Prompts::default());
        self.change(project, session, move |project, host, job, send| {
            let report = request.measure(
                project,
                &calibration,
                &|prompt| send(Message::Prompted(prompt)),
                host,
                job,
            )?;
            Ok(Outcome::Measured((request, calibration).into(), report.into()))
        });
    }
}

//! The controls for a piece that is being cut: its taps, and its next cut.

use eframe::egui::{Button, ComboBox, Ui};
use eigentone_model::{Action, Design, Ensemble, State, limits};
use eigentone_tuning::advice::Limits;
use eigentone_workflow::{Error, Measurement, bench};

use super::state::{BenchWorkspace, Message, Outcome};
use crate::document::{OpenDocument, Saveable};
use crate::fields::{
    FIELD_WIDTH, button_ui, folded_ui, given_ui, row_ui, section_ui, select_ui, text_ui,
    wide_button_ui,
};
use crate::forms::tuning;
use crate::labels::error_text;
use crate::session::Session;
use crate::task::Task;
use crate::theme;

const ACTIONS: [(Option<Action>, &str); 9] = [
    (None, "What suits it"),
    (Some(Action::Thin), "Thinning"),
    (Some(Action::Edge), "Filing the edge"),
    (Some(Action::Shorten), "Shortening"),
    (Some(Action::Lengthen), "Sliding it out"),
    (Some(Action::Slit), "Longer slits"),
    (Some(Action::Weight), "A magnet"),
    (Some(Action::Pocket), "A pocket"),
    (Some(Action::Tighten), "Tightening"),
];

#[derive(Default)]
pub(super) struct TapsForm {
    typed: String,
    action: Option<Action>,
    /// The microphones as last listed, and the search for them while their list is open.
    microphones: Vec<String>,
    listing: Option<Task<Vec<String>>>,
}

impl BenchWorkspace {
    /// The temperature, and the choice of microphone.
    pub(super) fn microphone_ui(&mut self, ui: &mut Ui, project: &Ensemble, session: &mut Session) {
        let planned_c = self.id.plan(project).temperature_c;
        given_ui(
            ui,
            "Temperature",
            &mut self.temperature_c,
            planned_c,
            limits::TEMPERATURE_C,
            "°C",
        );
        let form = &mut self.taps;
        let mut chosen = session.microphone.clone();
        let list = ComboBox::from_id_salt("microphone")
            .width(FIELD_WIDTH)
            .selected_text(theme::shortened(chosen.as_deref().unwrap_or("The default"), 11));
        row_ui(ui, "Microphone", |ui| {
            let shown = list.show_ui(ui, |ui| {
                let listing = form.listing.get_or_insert_with(|| {
                    Task::start(ui.ctx(), session.host(), |host, _, _| Ok(host.microphones.names()))
                });
                listing
                    .next_message()
                    .into_iter()
                    .flatten()
                    .for_each(|names| form.microphones = names);
                ui.selectable_value(&mut chosen, None, "The default");
                for name in &form.microphones {
                    ui.selectable_value(
                        &mut chosen,
                        Some(name.clone()),
                        theme::shortened(name, 40),
                    );
                }
            });
            form.listing.take_if(|_| shown.inner.is_none());
            shown.response
        });
        if std::mem::replace(&mut session.microphone, chosen) != session.microphone
            && self.listening.is_open()
        {
            self.open_microphone(session);
        }
    }

    pub(super) fn taps_ui(
        &mut self,
        ui: &mut Ui,
        project: &mut Ensemble,
        design: &OpenDocument<Design>,
        session: &mut Session,
        inches: bool,
    ) -> Result<(), String> {
        self.microphone_ui(ui, project, session);

        if self.listening.is_open() {
            if wide_button_ui(ui, "Stop listening", false, true).clicked() {
                self.listening.close();
            }
            self.listening.meter_ui(ui);
        } else if wide_button_ui(ui, "Listen", true, true)
            .on_hover_text("Each tap is found, averaged and kept")
            .clicked()
        {
            self.open_microphone(session);
        }
        theme::remark_ui(ui, "Or drop recordings on this window, or type what a tuner shows.");
        text_ui(ui, "Its tap", &mut self.taps.typed, "a path, or Hz");
        if ui.add_enabled(!self.taps.typed.trim().is_empty(), Button::new("Add it")).clicked() {
            self.add_taps(tuning::measurement(&self.taps.typed)?, project, session, inches);
        }

        section_ui(ui, "Cutting");
        select_ui(ui, "Tune it by", &mut self.taps.action, &ACTIONS);
        let member = self.id.member_mut(project);
        let is_tapped = member.rounds().last().is_some_and(|round| !round.taps.is_empty());
        let is_begun = member.state() != State::Planned;
        if wide_button_ui(ui, "Next cut", true, is_tapped)
            .on_disabled_hover_text("Tap it first")
            .clicked()
        {
            self.advise(project, session, inches);
        }
        let hear = Button::new("Hear the tap, then the model");
        if ui
            .add_enabled(self.last_tap.is_some(), hear)
            .on_disabled_hover_text("Tap it first")
            .clicked()
        {
            self.compare(project, session);
        }

        let mut outcome = Ok(());
        folded_ui(ui, "More", |ui| {
            outcome = self.more_ui(ui, project, design, is_begun, session, inches)
        });
        outcome.map_err(error_text)
    }

    fn more_ui(
        &mut self,
        ui: &mut Ui,
        project: &mut Ensemble,
        design: &OpenDocument<Design>,
        is_begun: bool,
        session: &Session,
        inches: bool,
    ) -> Result<(), Error> {
        let id = self.id;
        ui.checkbox(&mut self.is_recut, "I have recut it")
            .on_hover_text("Takes its taps however far it has moved");
        if ui
            .add_enabled(is_begun, Button::new("Take back"))
            .on_hover_text("Its last round of taps or, if it has none, its blank")
            .clicked()
        {
            bench::take_back(project, id)?;
            self.advise(project, session, inches);
        }
        let about = "Designs every piece with no blank and no taps in this one's material, as after a pilot";
        if ui
            .add_enabled(is_begun, Button::new("Share its material"))
            .on_hover_text(about)
            .clicked()
        {
            let margin_cents = self.blank.margin_cents();
            self.change(project, session, move |project, _, job, _| {
                bench::share_material(project, id, margin_cents, job).map(Outcome::Shared)
            });
        }
        if button_ui(
            ui,
            "Put the open design here",
            format!(
                "{} takes this note's place, as a piece that was calibrated or recut",
                design.title()
            ),
        ) {
            bench::place(project, id, design.contents.clone())?;
        }
        Ok(())
    }

    fn limits(&self, inches: bool) -> Limits {
        Limits { floor_mm: None, actions: Vec::from_iter(self.taps.action), inches }
    }

    pub(super) fn advise(&mut self, project: &Ensemble, session: &Session, inches: bool) {
        let id = self.id;
        let limits = self.limits(inches);
        self.change(project, session, move |project, _, job, _| {
            Ok(Outcome::Advised(bench::advise(project, id, &limits, job)?.into()))
        });
    }

    /// Adds taps to the piece, and advises on its next cut. The taps are kept even if the advice fails.
    pub(super) fn add_taps(
        &mut self,
        measurement: Measurement,
        project: &Ensemble,
        session: &Session,
        inches: bool,
    ) {
        let id = self.id;
        let tapping = self.tapping(project);
        let limits = self.limits(inches);
        let before = project.clone();
        self.taps.typed.clear();
        self.task = Some(Task::start(&self.context, session.host(), move |host, job, send| {
            let mut tapped = before.clone();
            let warnings =
                bench::add_taps(&mut tapped, id, &measurement, None, tapping, host, job)?;
            let sound = match &measurement {
                Measurement::Recordings(paths) => {
                    paths.last().and_then(|path| bench::recorded_tap(path, host).ok())
                }
                Measurement::Typed(_) => None,
            };
            send(Message::Tapped([before, tapped.clone()].into(), sound, warnings));
            let mut advised = tapped.clone();
            let report = bench::advise(&mut advised, id, &limits, job)?;
            Ok(Message::Changed([tapped, advised].into(), Outcome::Advised(report.into())))
        }));
    }

    fn compare(&mut self, project: &Ensemble, session: &Session) {
        let Some((tap, rate_hz)) = self.last_tap.clone().zip(session.sound.rate_hz()) else {
            return;
        };
        let design = project.sets[self.id.set].members[self.id.member].design.clone();
        self.task = Some(Task::start(&self.context, session.host(), move |_, job, _| {
            bench::beside_model(&tap, &design, rate_hz, job).map(Message::Compared)
        }));
    }
}

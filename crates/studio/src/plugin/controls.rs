//! The plug-in's parameters, as the studio's knobs and fields, and its meter.

use std::time::Duration;

use eframe::egui::{Ui, vec2};
use eigentone_daw::{Instance, Parameter, Status, Values};

use crate::dial::Dial;
use crate::fields::choice_ui;
use crate::meter;

/// The meter is drawn this often as it falls.
const FALL_INTERVAL: Duration = Duration::from_millis(50);
const CHOICES_WIDTH: f32 = 166.0;
const ADVICE: &str = "Drag to turn it, or double-click to put it back.";

#[derive(Default)]
pub(super) struct Controls {
    /// The recent peak at each ear, as a share of full scale.
    peaks: [f32; 2],
    /// When those were last read.
    read_s: f64,
}

impl Controls {
    pub(super) fn ui(&mut self, ui: &mut Ui, instance: &Instance, status: &Status) {
        let values = instance.values();
        let now_s = ui.input(|input| input.time);
        let passed_s = (now_s - std::mem::replace(&mut self.read_s, now_s)) as f32;
        let peaks = instance.take_peaks();
        self.peaks = [0, 1].map(|ear| peaks[ear].max(meter::fallen(self.peaks[ear], passed_s)));
        if self.peaks.into_iter().any(meter::shows) {
            ui.ctx().request_repaint_after(FALL_INTERVAL);
        }
        let (choices, dials): (Vec<_>, Vec<_>) =
            Parameter::ALL.iter().partition(|parameter| parameter.is_stepped());
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(CHOICES_WIDTH, ui.available_height()), |ui| {
                ui.vertical(|ui| {
                    ui.set_width(CHOICES_WIDTH);
                    ui.add_space(13.0);
                    choices.into_iter().for_each(|parameter| list_ui(ui, parameter, values));
                })
            });
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.add_space(6.0);
            dials.into_iter().for_each(|parameter| dial_ui(ui, parameter, values, status));
            ui.add_space(6.0);
            meter::ui(ui, self.peaks);
        });
    }
}

fn list_ui(ui: &mut Ui, parameter: Parameter, values: &Values) {
    let choices: Vec<_> = parameter.choices().into_iter().enumerate().collect();
    let row =
        ui.scope(|ui| choice_ui(ui, parameter.name(), values.get(parameter) as usize, &choices));
    row.inner.into_iter().for_each(|choice| values.edit(parameter, choice as f64));
    row.response.on_hover_text(parameter.about());
}

fn dial_ui(ui: &mut Ui, parameter: Parameter, values: &Values, status: &Status) {
    let dial = Dial {
        name: parameter.name(),
        about: parameter.about(),
        default_position: parameter.default_position(),
        idle: idle(parameter, status),
    };
    let (response, moved) = dial.interact(ui, crate::dial::WIDTH, values.get(parameter));
    values.hold(parameter, response.dragged() && dial.idle.is_none());
    moved
        .filter(|&position| position != values.get(parameter))
        .into_iter()
        .for_each(|position| values.edit(parameter, position));
    let position = values.get(parameter);
    dial.show(ui, response, position, &parameter.text(position), ADVICE, false);
}

/// Why a parameter changes nothing on the instrument, if it does not.
fn idle(
    parameter: Parameter,
    Status { ensemble, solved, waiting, .. }: &Status,
) -> Option<&'static str> {
    let designs = ensemble.sets.iter().flat_map(|set| &set.members).map(|member| &member.design);
    let has_motor = || {
        designs
            .flat_map(|design| &design.resonators)
            .any(|resonator| resonator.motor_hz > Some(0.0))
    };
    let may_be_round =
        || *waiting > 0 || solved.iter().any(|(_, solved_note)| solved_note.is_round);
    match parameter {
        Parameter::Motor if !has_motor() => Some("This instrument has no motor."),
        Parameter::Unevenness if !may_be_round() => Some("No body here is round."),
        _ => None,
    }
}

//! The controls beside the keys: the tool, and what matters most to it.

use eframe::egui::{Slider, Ui, vec2};
use eigentone_model::{Design, Tool};

use crate::fields::{FIELD_WIDTH, choice_ui, row_ui};
use crate::forms::{MALLETS, TOOLS};
use crate::session::Session;

pub(crate) fn ui(ui: &mut Ui, design: &mut Design, session: &mut Session) {
    ui.spacing_mut().slider_width = FIELD_WIDTH;
    column_ui(ui, 168.0, |ui| {
        if let Some(tool) = choice_ui(ui, "Tool", design.tool(), &TOOLS) {
            design.sound.get_or_insert_default().tool = Some(tool);
        }
        let force = Slider::new(&mut session.velocity, 0.05..=1.0).show_value(false);
        let label = match design.tool() {
            Tool::Bow => "Speed",
            Tool::Blow => "Breath",
            _ => "Force",
        };
        if row_ui(ui, label, |ui| ui.add(force)).changed() {
            session.revise();
        }
    });
    ui.add_space(4.0);
    column_ui(ui, 180.0, |ui| {
        let tool = design.tool();
        let technique = &mut session.technique;
        let has_head = !matches!(tool, Tool::Rub | Tool::Sustain | Tool::Sweep | Tool::Blow)
            && (tool != Tool::Bow || !technique.is_continuous);
        if let Some(mallet) =
            has_head.then(|| choice_ui(ui, "Mallet", design.mallet(), &MALLETS)).flatten()
        {
            let sound = design.sound.get_or_insert_default();
            (sound.mallet, sound.mallet_stiffness) = (Some(mallet), None);
        }
        let (label, slider) = match tool {
            Tool::Bow | Tool::Rub => ("Pressure", Slider::new(&mut technique.pressure, 0.0..=1.0)),
            Tool::Repeat => {
                ("Rate", Slider::new(&mut technique.per_second, 1.0..=60.0).logarithmic(true))
            }
            _ => return,
        };
        row_ui(ui, label, |ui| ui.add(slider.show_value(false)));
    });
    ui.add_space(4.0);
}

fn column_ui(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(width, 56.0), |ui| {
        ui.vertical(|ui| {
            ui.set_width(width);
            contents(ui);
        })
    });
}

//! The controls beside the knobs: the tool, its head and its force.

use eframe::egui::{Label, Slider, Ui, vec2};
use eigentone_model::{Design, Tool};

use crate::fields::{FIELD_WIDTH, choice_ui, row_ui};
use crate::forms::{MALLETS, TOOLS};
use crate::theme;

const WIDTH: f32 = 166.0;

/// Shows the design's touch or, with none, the name of what is `played` and the keys' own `velocity`.
pub(super) fn ui(ui: &mut Ui, design: Option<&mut Design>, velocity: &mut f64, played: &str) {
    let column = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().slider_width = FIELD_WIDTH;
        ui.spacing_mut().item_spacing.y = 2.0;
        match design {
            Some(design) => design_ui(ui, design),
            None => {
                theme::heading_ui(ui, "The keys play");
                ui.add_space(6.0);
                ui.add(Label::new(played).truncate());
                ui.add_space(10.0);
                force_ui(ui, "Force", velocity);
            }
        }
    };
    ui.allocate_ui(vec2(WIDTH, ui.available_height()), |ui| ui.vertical(column));
}

fn design_ui(ui: &mut Ui, design: &mut Design) {
    if let Some(tool) = choice_ui(ui, "Tool", design.tool(), &TOOLS) {
        design.sound.get_or_insert_default().tool = Some(tool);
    }
    let tool = design.tool();
    let has_impacts = design.sound.as_ref().is_some_and(|sound| sound.no_contact);
    let has_head = !matches!(tool, Tool::Rub | Tool::Sustain | Tool::Sweep | Tool::Blow)
        && (tool != Tool::Bow || has_impacts);
    if let Some(mallet) =
        ui.add_enabled_ui(has_head, |ui| choice_ui(ui, "Mallet", design.mallet(), &MALLETS)).inner
    {
        let sound = design.sound.get_or_insert_default();
        sound.mallet = Some(mallet);
        sound.mallet_stiffness = None;
    }
    let label = match tool {
        Tool::Bow => "Speed",
        Tool::Blow => "Breath",
        _ => "Force",
    };
    let mut velocity = design.velocity();
    if force_ui(ui, label, &mut velocity) {
        design.sound.get_or_insert_default().velocity = Some(velocity);
    }
}

/// Returns whether the velocity was changed.
fn force_ui(ui: &mut Ui, label: &str, velocity: &mut f64) -> bool {
    let slider = Slider::new(velocity, 0.05..=1.0)
        .show_value(false)
        .max_decimals(2)
        .clamping(eframe::egui::SliderClamping::Edits);
    row_ui(ui, label, |ui| ui.add(slider)).changed()
}

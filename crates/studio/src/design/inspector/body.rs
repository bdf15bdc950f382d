//! A body's type, and the dimensions that are not drawn.

use eframe::egui::{ComboBox, Ui};
use eigentone_model::{BodyKind, Design, Role, Theory};
use eigentone_sketch::{arch, convert, set_extent};

use crate::fields::{FIELD_WIDTH, choice_ui, length_ui, number_ui, row_ui};
use crate::forms::section;

pub(super) fn ui(ui: &mut Ui, design: &mut Design, inches: bool) {
    let mut kind = design.body.kind();
    row_ui(ui, "Type", |ui| {
        let list = ComboBox::from_id_salt("type")
            .width(FIELD_WIDTH)
            .height(340.0)
            .selected_text(kind.to_string());
        list.show_ui(ui, |ui| {
            for choice in BodyKind::offered() {
                let purpose = choice.menu_entry().map_or("", |entry| entry.purpose);
                ui.selectable_value(&mut kind, choice, choice.to_string()).on_hover_text(purpose);
            }
        })
        .response
    });
    if kind != design.body.kind() {
        convert(design, kind);
    }

    let mut resized = None;
    for mut parameter in design.body.parameters() {
        let mut value = parameter.value();
        let bounds = parameter.bounds.clone();
        let is_changed = match parameter.unit {
            "mm" => length_ui(ui, parameter.name, &mut value, bounds, inches),
            unit => number_ui(ui, parameter.name, &mut value, bounds, unit),
        };
        match parameter.role {
            _ if !is_changed => {}
            Some(Role::Extent(axis)) => resized = Some((axis, value)),
            _ => parameter.set(value),
        }
    }
    if let Some((axis, mm)) = resized {
        set_extent(design, axis, mm);
    }

    let present = design.theory();
    let body = &mut design.body;
    if let Some(section) = body.section_mut() {
        section::ui(ui, section, inches);
    }
    if let Some(present) = present
        && let Some(theory) = body.theory_mut()
    {
        theory_ui(ui, present, theory);
    }
    if let Some(is_cut) = body.undercut().map(|undercut| !undercut.points_mm.is_empty()) {
        let button = ui.button(if is_cut { "Remove the undercut" } else { "Add an undercut" });
        if button.on_hover_text("Double-click the side view to add a point to it").clicked() {
            if is_cut { body.set_undercut(Vec::new()) } else { arch(body) }
        }
    }
}

fn theory_ui(ui: &mut Ui, present: Theory, theory: &mut Option<Theory>) {
    let choices = [(Theory::Elasticity, "3-D"), (Theory::Thick, "thick"), (Theory::Thin, "thin")];
    if let Some(chosen) = choice_ui(ui, "Theory", present, &choices) {
        *theory = Some(chosen);
    }
}

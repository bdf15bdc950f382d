//! A design's material and grain.

use eframe::egui::{ComboBox, Ui};
use eigentone_model::{Design, Grain, Material, OneOrThree, library, limits};

use crate::fields::{FIELD_WIDTH, folded_ui, number_ui, row_ui};

const EDITED: &str = ", edited";

pub(crate) fn ui(ui: &mut Ui, design: &mut Design) {
    let Some(material) = &mut design.material else { return };
    let grain = design.body.capabilities().grain;
    name_ui(ui, material, grain != Grain::Forbidden);

    if material.has_grain() && grain == Grain::Turnable {
        let mut degrees = design.grain_deg.unwrap_or(0.0);
        if number_ui(ui, "Grain", &mut degrees, limits::ANGLE_DEG, "°") {
            design.grain_deg = (degrees != 0.0).then_some(degrees);
        }
    }
    folded_ui(ui, "Constants", |ui| constants_ui(ui, material));
}

/// The list of the library's materials.
pub(crate) fn name_ui(ui: &mut Ui, material: &mut Material, may_have_grain: bool) {
    let name = material.name.clone().unwrap_or("custom".into());
    let list = ComboBox::from_id_salt("material").width(FIELD_WIDTH).height(400.0).truncate();
    let list = list.selected_text(
        name.split(',').next().unwrap_or_default().chars().take(12).collect::<String>(),
    );
    let entries_ui = |ui: &mut Ui| {
        let suits = |entry: &library::Entry| !entry.material.has_grain() || may_have_grain;
        for entry in library::entries().into_iter().filter(suits) {
            ui.selectable_value(material, entry.material, entry.name).on_hover_text(entry.source);
        }
    };
    row_ui(ui, "Material", |ui| list.show_ui(ui, entries_ui).response).on_hover_text(name);
}

/// A material's constants. Wood's are shown along the grain, and the others keep their ratios to
/// those.
fn constants_ui(ui: &mut Ui, material: &mut Material) {
    let scaled = |values: OneOrThree, first: f64| match values {
        OneOrThree::One(_) => OneOrThree::One(first),
        OneOrThree::Three([along, second, third]) => {
            OneOrThree::Three([first, second * first / along, third * first / along])
        }
    };
    let before = material.clone();
    let mut young = material.young_gpa.each()[0];
    let mut loss = material.loss_factor.each()[0];
    number_ui(ui, "Density", &mut material.density_kg_m3, limits::DENSITY_KG_M3, "kg/m³");
    if number_ui(ui, "Stiffness", &mut young, limits::MODULUS_GPA, "GPa") {
        material.shear_gpa = material
            .shear_gpa
            .map(|shears| shears.map(|shear| shear * young / before.young_gpa.each()[0]));
        material.young_gpa = scaled(material.young_gpa, young);
    }
    if number_ui(ui, "Loss factor", &mut loss, limits::LOSS_FACTOR, "") {
        material.loss_factor = scaled(material.loss_factor, loss);
    }
    let is_edited = *material != before;
    if let Some(name) = material.name.as_mut().filter(|name| is_edited && !name.ends_with(EDITED)) {
        name.push_str(EDITED);
    }
}

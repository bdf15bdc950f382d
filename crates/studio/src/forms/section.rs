//! A beam's section.

use eframe::egui::Ui;
use eigentone_model::{Flat, Section, Tube, limits};

use crate::fields::{either_ui, length_ui};

pub(crate) fn ui(ui: &mut Ui, section: &mut Section, inches: bool) {
    let mut is_tube = matches!(section, Section::Tube(_));
    either_ui(ui, "Section", &mut is_tube, ["flat", "tube"]);
    match (&mut *section, is_tube) {
        (Section::Rectangle(flat), false) => {
            length_ui(ui, "Width", &mut flat.width_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Thickness", &mut flat.thickness_mm, limits::THICKNESS_MM, inches);
        }
        (Section::Tube(tube), true) => {
            length_ui(ui, "Diameter", &mut tube.outer_diameter_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Wall", &mut tube.wall_mm, limits::THICKNESS_MM, inches);
        }
        (&mut Section::Rectangle(Flat { width_mm, .. }), true) => {
            *section =
                Section::Tube(Tube { outer_diameter_mm: width_mm, wall_mm: width_mm / 10.0 });
        }
        (&mut Section::Tube(Tube { outer_diameter_mm, .. }), false) => {
            *section = Section::Rectangle(Flat {
                width_mm: outer_diameter_mm,
                thickness_mm: outer_diameter_mm / 4.0,
            });
        }
    }
}

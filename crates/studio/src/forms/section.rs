//! A beam's section.

use eframe::egui::Ui;
use eigentone_model::{Flat, Section, SquareTube, Tube, limits, pipe_sizes};

use crate::fields::{choice_ui, length_ui};

const SHAPES: [(usize, &str); 4] = [(0, "flat"), (1, "tube"), (2, "rod"), (3, "square tube")];

pub(crate) fn ui(ui: &mut Ui, section: &mut Section, inches: bool) {
    let is_rod = |tube: Tube| 2.0 * tube.wall_mm == tube.outer_diameter_mm;
    let shape = match *section {
        Section::Rectangle(_) => 0,
        Section::Tube(tube) => 1 + usize::from(is_rod(tube)),
        Section::SquareTube(_) => 3,
    };
    let [width_mm, _] = section.across_mm();
    *section = match choice_ui(ui, "Section", shape, &SHAPES) {
        None => *section,
        Some(0) => Section::Rectangle(Flat { width_mm, thickness_mm: width_mm / 4.0 }),
        Some(1) => Section::Tube(Tube { outer_diameter_mm: width_mm, wall_mm: width_mm / 10.0 }),
        Some(2) => Section::Tube(Tube { outer_diameter_mm: width_mm, wall_mm: width_mm / 2.0 }),
        Some(_) => Section::SquareTube(SquareTube { width_mm, wall_mm: width_mm / 10.0 }),
    };
    match section {
        Section::Rectangle(flat) => {
            length_ui(ui, "Width", &mut flat.width_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Thickness", &mut flat.thickness_mm, limits::THICKNESS_MM, inches);
        }
        Section::Tube(rod) if is_rod(*rod) => {
            length_ui(ui, "Diameter", &mut rod.outer_diameter_mm, limits::SIZE_MM, inches);
            rod.wall_mm = rod.outer_diameter_mm / 2.0;
        }
        Section::Tube(tube) => {
            let sizes = pipe_sizes();
            let named = sizes.iter().map(|size| (Some(size.section), size.name.as_str()));
            *tube = choice_ui(ui, "Pipe", Some(*tube), &named.collect::<Vec<_>>())
                .flatten()
                .unwrap_or(*tube);
            length_ui(ui, "Diameter", &mut tube.outer_diameter_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Wall", &mut tube.wall_mm, limits::THICKNESS_MM, inches);
        }
        Section::SquareTube(tube) => {
            length_ui(ui, "Width", &mut tube.width_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Wall", &mut tube.wall_mm, limits::THICKNESS_MM, inches);
        }
    }
}

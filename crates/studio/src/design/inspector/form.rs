//! A formed sheet's features, and the numbers of the one that is selected.

use eframe::egui::Ui;
use eigentone_model::{Design, Form, limits};
use eigentone_sketch::{FormFeature, FormHandle, add_feature};

use crate::design::sketch::Sketch;
use crate::fields::{button_ui, length_ui, number_ui, optional_ui, section_ui};

const FEATURES: [(FormFeature, &str, &str); 7] = [
    (
        FormFeature::Profile,
        "Profile",
        "Add a point to a profile that is turned about a centre, as a cymbal's is",
    ),
    (FormFeature::Taper, "Taper", "Add a thickness at a radius from that centre"),
    (FormFeature::Wall, "Wall", "Bend a wall down from the outline, as on a tank drum"),
    (
        FormFeature::Arch,
        "Arch",
        "Add a height to an arching that is level with the outline at its edge",
    ),
    (FormFeature::Thickness, "Thickness point", "Add a point to the map of thicknesses"),
    (FormFeature::Field, "Note field", "Add a flattened ellipse with a dimple, as on a handpan"),
    (FormFeature::Brace, "Brace", "Glue a brace under the sheet"),
];

/// The buttons that add features.
pub(super) fn features_ui(ui: &mut Ui, design: &mut Design, sketch: &mut Sketch) {
    section_ui(ui, "Add to the form");
    ui.horizontal_wrapped(|ui| {
        for (feature, label, about) in FEATURES {
            if button_ui(ui, label, about)
                && let Some((handle, facing)) = add_feature(design, feature)
            {
                sketch.show(handle, facing);
            }
        }
    });
}

/// The numbers of one point or feature that its place does not give.
pub(super) fn numbers_ui(ui: &mut Ui, form: &mut Form, handle: FormHandle, inches: bool) {
    let heights_mm = || -limits::SIZE_MM.end()..=*limits::SIZE_MM.end();
    match handle {
        FormHandle::Centre => section_ui(ui, "Centre of the profile"),
        FormHandle::Profile(_) => section_ui(ui, "Point of the profile"),
        FormHandle::Wall => {
            section_ui(ui, "Wall");
            form.wall_mm.as_mut().map(|mm| length_ui(ui, "Depth", mm, limits::SIZE_MM, inches));
        }
        FormHandle::Taper(index) => {
            section_ui(ui, "Point of the taper");
            length_ui(
                ui,
                "Thickness there",
                &mut form.taper_mm[index][1],
                limits::THICKNESS_MM,
                inches,
            );
        }
        FormHandle::Arch(index) => {
            section_ui(ui, "Point of the arching");
            length_ui(ui, "Height there", &mut form.arching_mm[index][2], heights_mm(), inches);
        }
        FormHandle::Thickness(index) => {
            section_ui(ui, "Point of the graduation");
            length_ui(
                ui,
                "Thickness there",
                &mut form.graduation_mm[index][2],
                limits::THICKNESS_MM,
                inches,
            );
        }
        FormHandle::Field(index)
        | FormHandle::FieldAxis(index, _)
        | FormHandle::DimpleAxis(index, _) => {
            section_ui(ui, &format!("Note field {}", index + 1));
            let field = &mut form.fields[index];
            for (label, mm) in
                ["First radius", "Second radius"].into_iter().zip(&mut field.radii_mm)
            {
                length_ui(ui, label, mm, limits::SIZE_MM, inches);
            }
            number_ui(ui, "Turned by", &mut field.angle_deg, limits::ANGLE_DEG, "°");
            length_ui(ui, "Crown", &mut field.crown_mm, heights_mm(), inches);
            optional_ui(
                ui,
                "Dimple",
                &mut field.dimple_radii_mm,
                field.radii_mm.map(|mm| (mm / 3.0).ceil()),
                |ui, radii_mm| {
                    length_ui(ui, "Its depth", &mut field.dimple_mm, heights_mm(), inches);
                    for (label, mm) in
                        ["Its first radius", "Its second radius"].into_iter().zip(radii_mm)
                    {
                        length_ui(ui, label, mm, limits::SIZE_MM, inches);
                    }
                },
            );
            if field.dimple_radii_mm.is_none() {
                field.dimple_mm = 0.0;
            }
        }
        FormHandle::BraceEnd(index, _) => {
            section_ui(ui, &format!("Brace {}", index + 1));
            length_ui(ui, "Its width", &mut form.braces[index].width_mm, limits::SIZE_MM, inches);
            length_ui(ui, "Its height", &mut form.braces[index].height_mm, limits::SIZE_MM, inches);
        }
    }
}

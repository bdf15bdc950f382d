//! The three layers of a picture: the body's motion, the pressure in its resonators, and its field.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Checkbox, Grid, PopupCloseBehavior, Slider, Ui};
use eigentone_instrument::voicing::PressureVertex;
use eigentone_model::{View, limits};
use nalgebra::Vector3;

use super::gpu::AirVertex;
use crate::theme;

/// A narrower toolbar leaves the magnification to the menu of layers.
const MIN_MAGNIFY_WIDTH: f32 = 660.0;

/// A resonator's walls, ready to draw.
pub(crate) fn walls(
    walls: &[PressureVertex],
    place: impl Fn(Vector3<f64>) -> Vector3<f32>,
) -> impl Iterator<Item = AirVertex> {
    walls.iter().map(move |&(corner_m, pressure)| AirVertex {
        position: place(corner_m).push(0.0).into(),
        pressure: [pressure.re as f32, pressure.im as f32, 1.0, 0.0],
    })
}

pub(crate) fn ui(ui: &mut Ui, layers: &mut View, has_field: bool) {
    if ui.max_rect().width() > MIN_MAGNIFY_WIDTH {
        theme::remark_ui(ui, "Magnify");
        ui.add(Slider::new(&mut layers.motion.exposure, limits::EXPOSURE).fixed_decimals(1))
            .accessible_name("Magnification");
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Layers").config(stays_open).ui(ui, |ui| {
        let rows = [
            (&mut layers.motion, true, "Body motion", "How the body moves"),
            (
                &mut layers.cavity,
                true,
                "Cavity pressure",
                "In a tube, a box or a cavity. A long tube is drawn shorter",
            ),
            (
                &mut layers.field,
                has_field,
                "Radiated field",
                "The pressure in a slice of the air through the strike point",
            ),
        ];
        Grid::new("layers").show(ui, |ui| {
            for (layer, is_possible, name, about) in rows {
                ui.add_enabled(is_possible, Checkbox::new(&mut layer.shown, name))
                    .on_hover_text(about)
                    .on_disabled_hover_text("This graphics adapter has no compute shaders");
                ui.add_enabled(
                    layer.shown,
                    Slider::new(&mut layer.exposure, limits::EXPOSURE).fixed_decimals(1),
                )
                .accessible_name(format!("{name} exposure"));
                ui.end_row();
            }
        });
    });
}

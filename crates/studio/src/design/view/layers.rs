//! The three layers of the picture, and the two of them that are air.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Checkbox, Grid, PopupCloseBehavior, Slider, Ui};
use eframe::egui_wgpu::RenderState;
use eigentone_instrument::live::{Instrument, wavenumber};
use eigentone_model::{View, limits};

use super::field::Field;
use super::gpu::AirVertex;
use super::model::BodyModel;
use crate::theme;

/// The pressure of one mode in the resonator and in the open air, ready to draw.
pub(super) struct AirLayers {
    pub(super) field: Option<Field>,
    pub(super) walls: Vec<AirVertex>,
    /// The session's revision and the mode that the walls were made for.
    walls_key: Option<(u64, usize)>,
    /// The session's revision and the mode that the field was made for.
    field_key: Option<(u64, usize)>,
}

impl AirLayers {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            field: gpu.and_then(Field::new),
            walls: Vec::new(),
            walls_key: None,
            field_key: None,
        }
    }

    /// Brings the layers that are shown up to date.
    pub(super) fn update(
        &mut self,
        gpu: &RenderState,
        model: &BodyModel,
        instrument: &Instrument,
        layers: View,
        revision: u64,
        mode: usize,
    ) {
        let wanted = (revision, mode);
        if !layers.cavity.shown {
            self.walls = Vec::new();
            self.walls_key = None;
        } else if self.walls_key.replace(wanted) != Some(wanted) {
            let vertex =
                |(corner_m, pressure): eigentone_instrument::live::PressureVertex| AirVertex {
                    position: model.scaled(corner_m).push(0.0).into(),
                    pressure: [pressure.re as f32, pressure.im as f32, 1.0, 0.0],
                };
            self.walls = instrument.walls(mode).into_iter().map(vertex).collect();
        }
        if let (Some(field), Some([through_m, _])) =
            (self.field.as_ref().filter(|_| layers.field.shown), instrument.strike_arrow())
            && self.field_key.replace(wanted) != Some(wanted)
        {
            field.compute(
                gpu,
                model,
                &instrument.sources(mode),
                through_m,
                wavenumber(model.solved.modes[mode].hz),
            );
        }
    }
}

pub(super) fn ui(ui: &mut Ui, layers: &mut View, has_field: bool) {
    theme::remark_ui(ui, "Magnify");
    ui.add(Slider::new(&mut layers.motion.exposure, limits::EXPOSURE).fixed_decimals(1))
        .accessible_name("Magnification");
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

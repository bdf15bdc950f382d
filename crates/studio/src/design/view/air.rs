//! The pressure of one mode in the resonators and in the open air, ready to draw.

use eigentone_instrument::live::{Instrument, wavenumber};
use eigentone_model::View;

use super::model::BodyModel;
use crate::render::gpu::AirVertex;
use crate::render::layers;
use crate::render::renderer::Renderer;

#[derive(Default)]
pub(super) struct AirLayers {
    pub(super) walls: Vec<AirVertex>,
    /// The session's revision, the mode, and whether each layer was shown, when the layers were made.
    key: Option<(u64, usize, [bool; 2])>,
}

impl AirLayers {
    /// Brings the layers that are shown up to date. The renderer's one field may have been used by another view
    /// since, so [`Self::forget`] must follow a frame in which this view was not shown.
    pub(super) fn update(
        &mut self,
        renderer: &Renderer,
        model: &BodyModel,
        instrument: &Instrument,
        layers: View,
        revision: u64,
        mode: usize,
    ) {
        let has_walls = layers.cavity.shown && !instrument.design().resonators.is_empty();
        let key = (revision, mode, [has_walls, layers.field.shown]);
        if self.key.replace(key) == Some(key) {
            return;
        }
        self.walls.clear();
        if !has_walls && !layers.field.shown {
            return;
        }
        let air = instrument.air(mode);
        if has_walls {
            self.walls.extend(layers::walls(&air.walls, |corner_m| model.scale.of(corner_m)));
        }
        if let Some((field, [through_m, _])) =
            renderer.field.as_ref().filter(|_| layers.field.shown).zip(instrument.strike_arrow())
        {
            field.compute(
                &renderer.gpu,
                model.scale,
                &air.sources,
                through_m,
                wavenumber(model.solved.modes[mode].hz),
            );
        }
    }

    pub(super) fn forget(&mut self) {
        self.key = None;
    }
}

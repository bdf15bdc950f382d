//! The classes of a round sheet: one for each harmonic, each a small problem along a meridian.

use std::f64::consts::PI;
use std::sync::Arc;

use eigentone_geometry::{AnnularElements, RoundSheet, Shape};

use super::Plan;
use super::model::GeneralModel;
use crate::class::{Class, Classes};

impl Plan {
    /// Its sheet, if that is the same all round, with its material and all that is fixed to it.
    pub(super) fn round(&self) -> Option<RoundSheet> {
        let Shape::Sheet(sheet) = &self.part.shape else { return None };
        let is_plain = self.part.loads.is_empty() && !self.substance.material.has_grain();
        is_plain.then(|| RoundSheet::of(sheet)).flatten()
    }

    /// Those that should hold wanted modes, and then the rest.
    pub(super) fn harmonics(self: Arc<Self>, sheet: RoundSheet) -> Classes {
        // By Weyl's law a disc has (ka)²/4 modes, and no more than ka waves fit its rim.
        let rim_waves = 2.0 * self.modes.sqrt();
        let mut all = (0..).map(move |harmonic: usize| {
            let (plan, share) = (self.clone(), (harmonic as f64 / rim_waves).min(1.0));
            // The zeros of Bessel's function below ka.
            let radial = rim_waves * ((1.0 - share * share).sqrt() - share * share.acos()) / PI;
            Class {
                part: self.index,
                rigid_modes: sheet.rigid_modes(harmonic),
                harmonic: Some(harmonic),
                shift: self.shift * (1.0 + (harmonic as f64 / 3.0).powi(2)),
                expected_modes: 2 + (1.2 * radial) as usize,
                expected_order: None,
                discretise: Box::new(move |level| {
                    let elements =
                        AnnularElements::new(sheet, harmonic, plan.largest_m(level), level.order);
                    GeneralModel::discretise(
                        Box::new(elements),
                        &plan.part,
                        &plan.substance,
                        plan.kind(None),
                        level.order,
                    )
                }),
            }
        });
        (all.by_ref().take(rim_waves as usize + 4).collect(), Box::new(all))
    }
}

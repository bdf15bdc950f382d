//! How fine a bar's first model should be, from the wavelengths of its highest mode.
//!
//! These are estimates that save time. The error bars, not they, decide when to stop.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use std::f64::consts::{PI, TAU};

use super::meshing::BarMeshing;
use super::shape::BarShape;
use crate::eigenproblem::class::{Level, hz_where};
use crate::eigenproblem::request::{Request, Wanted};
use crate::fem::elasticity::Elasticity;

/// The mesh and the width's polynomials at the first step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Resolution {
    pub(super) meshing: BarMeshing,
    pub(super) width_terms: usize,
    /// Roughly how many modes of all kinds lie below the highest wanted.
    pub(super) modes: f64,
}

impl Resolution {
    pub(super) fn new(
        shape: &BarShape,
        material: &Elasticity,
        request: &Request,
        half: bool,
    ) -> Self {
        let waves = Waves { shape, material };
        let share = if request.even_across_width { 0.5 } else { 1.0 };
        let top_hz = match request.wanted {
            Wanted::Lowest(count) | Wanted::Transverse(count) => {
                hz_where(|hz| share * waves.modes_below(hz) >= count as f64)
            }
            Wanted::Below { hz, max_count } => {
                hz.min(hz_where(|hz| share * waves.modes_below(hz) >= max_count as f64))
            }
            Wanted::Bending(count) => hz_where(|hz| waves.half_waves(hz)[0] >= count as f64 + 0.5),
        };
        let [along, across, through] = waves.half_waves(top_hz);
        // At order 5, an element follows this many half waves to within the tolerance.
        let per_element = 0.85 * request.cents_at(top_hz, true).min(100.0).powf(0.1);
        // Edges and corners are resolved even for a loose tolerance, or the error bars would not
        // see them. A free edge has a layer one thickness wide, which is strongest in torsion, and
        // n terms across the width resolve width/n².
        let cents = request.cents.min(1.0);
        let layer = shape.min_thickness_m() / shape.width_m * cents.sqrt();
        let for_edges =
            (if request.even_across_width { 0.8 } else { 1.0 } / layer.sqrt()).min(12.0);
        let for_waves = 0.8 * across / per_element;
        Self {
            meshing: BarMeshing {
                largest_m: [
                    shape.length_m * per_element / along.max(2.0),
                    shape.mean_thickness_m() * per_element / through.max(0.3),
                ],
                stretch: material.stretch_along_x(),
                corner_cents: cents,
                half,
            },
            width_terms: (for_edges.max(for_waves) as usize).max(2),
            modes: waves.modes_below(top_hz),
        }
    }

    /// The resolution at a later level, when `self` is that of the first. Each order adds a term
    /// across the width.
    pub(super) fn at(mut self, level: Level) -> Self {
        let sizes = level.size_factor();
        self.meshing.largest_m = self.meshing.largest_m.map(|size_m| size_m * sizes);
        self.meshing.corner_cents *= level.corner_factor();
        self.width_terms = (self.width_terms as f64 / sizes).ceil() as usize + level.order - 2;
        self
    }
}

/// Estimates of the waves in a bar.
pub(super) struct Waves<'a> {
    pub(super) shape: &'a BarShape,
    pub(super) material: &'a Elasticity,
}

impl Waves<'_> {
    /// The half waves that fit the length, the width and the thickness at a frequency.
    fn half_waves(&self, hz: f64) -> [f64; 3] {
        let Self { shape, material } = self;
        let omega = TAU * hz;
        let thickness_m = shape.mean_thickness_m();
        let speed = |modulus_pa: f64| (modulus_pa / material.density_kg_m3).sqrt();
        let wavenumber = |young_pa: f64, shear_pa: f64, depth_m: f64| {
            let bending = (omega * 12_f64.sqrt() / (speed(young_pa) * depth_m)).sqrt();
            bending.max(omega / speed(shear_pa))
        };
        let [young_x, young_y, young_z] = material.young_pa;
        let [_, shear_xz, shear_yz] = material.shear_pa;
        [
            shape.length_m * wavenumber(young_x, shear_xz, thickness_m.min(shape.width_m)),
            shape.width_m
                * wavenumber(young_y, shear_yz, shape.min_thickness_m().min(shape.length_m)),
            thickness_m * wavenumber(young_z, shear_yz, shape.width_m.min(shape.length_m)),
        ]
        .map(|phase| phase / PI)
    }

    /// Counts bending waves over the bar's faces, and shear waves for each other family.
    pub(super) fn modes_below(&self, hz: f64) -> f64 {
        let [along, across, through] = self.half_waves(hz);
        let shear_speed = (self.material.shear_pa[0] / self.material.density_kg_m3).sqrt();
        let sheared = 2.0 * hz * self.shape.length_m / shear_speed;
        along
            + (along + 0.5 * sheared) * (0.5 * across + 0.5 * through)
            + 0.5 * across * through
            + sheared
    }
}

//! Estimates of a body's wavelengths and number of modes, from which its first mesh is sized.
//!
//! They only save time. The error bars, not they, decide when to stop.

use std::f64::consts::{PI, TAU};

use eigentone_geometry::{Elasticity, Shape, Surface, Theory};

/// One part's waves.
pub(super) struct Waves<'a> {
    shape: &'a Shape,
    material: &'a Elasticity,
    /// Of its mid-surface, and its wall's thickness. Each is a sum over all its sides.
    area_m2: f64,
    thickness_m: f64,
}

impl<'a> Waves<'a> {
    pub(super) fn new(shape: &'a Shape, material: &'a Elasticity) -> Self {
        let (area_m2, thickness_m) = match shape {
            Shape::Sheet(sheet) => (sheet.region.area_m2(), sheet.thickness_m),
            Shape::Revolved(body) => (body.area_m2() / 2.0, body.wall_m()),
            _ => (shape.surface().area_m2() / 2.0, shape.surface().breadth_m()[1]),
        };
        Self { shape, material, area_m2, thickness_m }
    }

    /// In radians a metre, along the stiffest direction and the softest.
    pub(super) fn wavenumbers(&self, hz: f64) -> [f64; 2] {
        let (omega, material) = (TAU * hz, self.material);
        let slowness = |modulus_pa: f64| (material.density_kg_m3 / modulus_pa).sqrt();
        let [young_x, young_y, young_z] = material.young_pa;
        let [shear_xy, shear_xz, shear_yz] = material.shear_pa;
        // With a radius of gyration g, bending alone gives k² = ω·slowness/g. Shear adds to it.
        let bending = |young_pa: f64, shear_pa: f64, gyration_m: f64| {
            (omega * slowness(young_pa) / gyration_m + (omega * slowness(shear_pa)).powi(2)).sqrt()
        };
        let plate = |thickness_m: f64, shears: bool| {
            let moduli = [(young_x, shear_xz), (young_y, shear_yz)];
            moduli.map(|(young, shear)| {
                bending(
                    young,
                    if shears { shear } else { f64::INFINITY },
                    thickness_m / 12_f64.sqrt(),
                )
            })
        };
        match self.shape {
            Shape::Line(line) => {
                let stiff = bending(
                    young_x,
                    if line.is_thick { shear_xz / 2.0 } else { f64::INFINITY },
                    (line.second_moment_m4 / line.area_m2).sqrt(),
                );
                [stiff.min(omega * slowness(line.tension_n / line.area_m2)); 2]
            }
            Shape::Sheet(sheet) => match sheet.theory {
                Theory::Membrane { thickness_m, tension_n_m } => {
                    [omega * slowness(tension_n_m / thickness_m); 2]
                }
                Theory::Planar { .. } => [omega * slowness(shear_xy.min(young_y)); 2],
                theory => plate(sheet.thickness_m, theory.shears()),
            },
            Shape::Revolved(_) => plate(self.thickness_m, true),
            Shape::Solid(_) | Shape::Bar(_) => {
                let thickness_m = self.thickness_m;
                [
                    bending(young_x, shear_xy.min(shear_xz), thickness_m / 3.0),
                    bending(young_y.min(young_z), shear_yz, thickness_m / 3.0),
                ]
            }
        }
    }

    /// Weyl's law, with the term that the boundary adds when it is free.
    pub(super) fn modes_below(&self, hz: f64) -> f64 {
        let [least, most] = self.wavenumbers(hz);
        let (mean, along) = ((least * most).sqrt(), least * self.surface().size_m() / PI);
        let over = self.area_m2 * mean * mean / (4.0 * PI);
        match self.shape {
            Shape::Line(line) => along - line.support_count().max(1) as f64 + 1.0,
            Shape::Sheet(sheet) if matches!(sheet.theory, Theory::Planar { .. }) => {
                1.35 * over + 0.5 * along
            }
            Shape::Sheet(sheet) => over + if sheet.is_free() { 0.5 * along } else { 0.0 },
            // Curvature stiffens all but the modes that do not stretch the wall.
            Shape::Revolved(_) => 0.4 * over + 0.5 * along,
            Shape::Solid(_) | Shape::Bar(_) => over + along,
        }
    }

    fn surface(&self) -> &dyn Surface {
        self.shape.surface()
    }
}

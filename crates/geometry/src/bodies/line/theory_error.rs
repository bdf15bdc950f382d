//! How far a beam theory's frequencies lie from those of 3-D elasticity.
//!
//! Both theories let each section change its shape freely, as Poisson's ratio asks. A short wave
//! resists that, and a clamp prevents it. The thin theory also lacks shear and rotary inertia.
//!
//! The factors are round numbers, chosen to lie above the errors of the lowest modes of 13 beams that
//! were solved by both theories and in 3-D. `docs/internals/accuracy.md` says how well they fit.

use super::shape::LineShape;
use crate::eigenproblem::class::CENTS_PER_LOG_EIGENVALUE;
use crate::fem::elasticity::Elasticity;

impl LineShape {
    /// The most by which the beam's mode at a frequency is likely to be off.
    pub(super) fn theory_cents(&self, material: &Elasticity, hz: f64) -> f64 {
        let wavenumber = self.wavenumber(material, hz);
        let [across, deep] = self.across_m.map(|across_m| (wavenumber * across_m).powi(2));
        let compliance = material.plane_compliance();
        let poisson_square = compliance.m12.powi(2) / (compliance.m11 * compliance.m22);
        let held =
            if self.supports.is_empty() { 0.0 } else { self.across_m[0] / self.longest_span_m() };
        let section_cents = if self.square_bore > 0.0 {
            // Flat walls bend under their own inertia, as plates of the tube's width, and lag in shear.
            let slenderness = self.across_m[0] / self.wall_m();
            across * (25.0 + 0.3 * across * slenderness.powi(2)) + 50.0 * held
        } else if self.hollow.is_some() {
            let softness = (material.young_pa[0] / material.young_pa[1]).sqrt();
            25.0 * across * softness + 50.0 * held
        } else {
            // A section that cannot change at all is as stiff as a plate.
            let plate_cents = -CENTS_PER_LOG_EIGENVALUE * (1.0 - poisson_square).ln();
            (poisson_square * (60.0 * across + 1500.0 * held)).min(plate_cents) + 10.0 * deep
        };
        if self.is_thick {
            return section_cents;
        }
        let shear_pa = self.shear_factor(material) * material.shear_pa[1];
        let gyration = wavenumber.powi(2) * self.second_moment_m4 / self.area_m2;
        section_cents
            + 1.5
                * CENTS_PER_LOG_EIGENVALUE
                * (gyration * (1.0 + material.young_pa[0] / shear_pa)).ln_1p()
    }
}

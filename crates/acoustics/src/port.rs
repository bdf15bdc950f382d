//! The holes and slits in a cavity's lid, as one plug of air.
//!
//! The flow is shared among the openings by their conductance. Its kinetic energy is that of the air in
//! each neck, and of the air that each opening moves on either side as a piston in a wall does
//! (Rayleigh's integral). Masses are acoustic, in kg/m⁴: a pressure over a flow's rate of change.

use std::f64::consts::TAU;

use nalgebra::{DVector, Vector2};

use crate::{AIR_DENSITY_KG_M3, VISCOSITY_M2_S, wavenumber};

/// A hole or a slit through a lid.
#[derive(Debug, Clone)]
pub struct Opening {
    /// The middle of the opening, in plan.
    pub centre_m: Vector2<f64>,
    /// The opening's area.
    pub area_m2: f64,
    /// The length round the opening.
    pub perimeter_m: f64,
    /// The thickness of the lid.
    pub neck_m: f64,
    /// The mean over the opening of each mode ψ of the cavity's plan.
    pub plan_means: DVector<f64>,
}

/// All the openings of a lid together.
#[derive(Debug, Clone)]
pub struct Port {
    /// The mass that neither the cavity's own modes nor the open air over the whole lid accounts for.
    pub(crate) mass_kg_m4: f64,
    /// The mean of each mode of the plan, weighted by the flow.
    pub(crate) plan_means: DVector<f64>,
    /// For each opening, its area over half its perimeter, and the mass of the air that rubs on its walls.
    necks: Vec<(f64, f64)>,
}

impl Port {
    /// The port in a lid of some area and perimeter, over a plan whose modes have these frequencies.
    pub fn new(
        openings: &[Opening],
        [area_m2, perimeter_m]: [f64; 2],
        plan_hz: &[f64],
    ) -> Option<Self> {
        let mut plan_means = DVector::zeros(openings.first()?.plan_means.len());
        let radii_m: Vec<_> = openings
            .iter()
            .map(|opening| mean_radius_m(opening.area_m2, opening.perimeter_m))
            .collect();
        let conductance_m = |(opening, radius_m): (&Opening, &f64)| {
            (opening.neck_m / opening.area_m2 + 2.0 / (TAU * radius_m)).recip()
        };
        let shares = DVector::from_iterator(
            openings.len(),
            openings.iter().zip(&radii_m).map(conductance_m),
        );
        let shares = &shares / shares.sum();
        let mut necks = Vec::new();
        let mut neck_per_m = 0.0;
        let mut beyond_per_m = 0.0;
        for ((opening, share), radius_m) in openings.iter().zip(&shares).zip(&radii_m) {
            plan_means += &opening.plan_means * *share;
            neck_per_m += share * share * opening.neck_m / opening.area_m2;
            // The air rubs on both faces too, as if the neck were longer by a hole's diameter (Ingard).
            let width_m = 2.0 * opening.area_m2 / opening.perimeter_m;
            let rubbed_m = opening.neck_m + 2.0 * width_m;
            necks.push((width_m, AIR_DENSITY_KG_M3 * share * share * rubbed_m / opening.area_m2));
            for ((other, other_share), other_m) in openings.iter().zip(&shares).zip(&radii_m) {
                let apart_m2 = (other.centre_m - opening.centre_m).norm_squared()
                    + f64::midpoint(radius_m * radius_m, other_m * other_m);
                beyond_per_m += share * other_share / (TAU * apart_m2.sqrt());
            }
        }
        // The same flow, spread over the whole lid, is counted by the open air and by the even mode.
        let outside_per_m =
            (beyond_per_m - (TAU * mean_radius_m(area_m2, perimeter_m)).recip()).max(0.0);
        let resolved = plan_means.iter().zip(plan_hz).skip(1);
        let resolved_per_m: f64 = resolved.map(|(mean, &hz)| mean * mean / wavenumber(hz)).sum();
        let inside_per_m = (outside_per_m - resolved_per_m).max(0.0);
        Some(Self {
            mass_kg_m4: AIR_DENSITY_KG_M3 * (neck_per_m + outside_per_m + inside_per_m),
            plan_means,
            necks,
        })
    }

    /// The rate at which a mode would fall if the port held all its kinetic energy.
    pub(crate) fn decay(&self, hz: f64) -> f64 {
        let resistance = |&(width_m, mass_kg_m4): &(f64, f64)| {
            // Poiseuille's flow in a narrow slit, and a boundary layer in a wide one.
            let steady = 12.0 * VISCOSITY_M2_S / (width_m * width_m);
            mass_kg_m4 * steady.hypot((2.0 * VISCOSITY_M2_S * TAU * hz).sqrt() / width_m)
        };
        let rate = self.necks.iter().map(resistance).sum::<f64>() / self.mass_kg_m4;
        // Friction also holds the flow back, which the undamped mode does not show.
        rate / 2.0 / (1.0 + (rate / (TAU * hz)).powi(2))
    }
}

/// The harmonic mean of the distance between two points of an opening. It is that of the rectangle of
/// the same area and perimeter, or else of the square, which is within 1.2 % of a circle's.
fn mean_radius_m(area_m2: f64, perimeter_m: f64) -> f64 {
    let half_sum = (perimeter_m / 4.0).max(area_m2.sqrt());
    let long = half_sum + (half_sum * half_sum - area_m2).max(0.0).sqrt();
    let short = area_m2 / long;
    let cubes = long.powi(3) + short.powi(3) - long.hypot(short).powi(3);
    let integral = 2.0 * area_m2 * (long * (short / long).asinh() + short * (long / short).asinh())
        + cubes * 2.0 / 3.0;
    area_m2 * area_m2 / integral
}

//! A mode's loss factor, from the material and from heat.

use std::f64::consts::{PI, TAU};

use eigentone_model::Thermal;

/// A mode's loss factor: the material's, weighted by where the mode stores its energy.
///
/// `energies` are stress times strain for xx, yy, zz, xy, xz and yz, and `material` is the loss
/// along the grain, across it, and in shear.
pub(crate) fn loss_factor(material: [f64; 3], [xx, yy, zz, xy, xz, yz]: [f64; 6]) -> f64 {
    // Poisson coupling can make a normal term slightly negative.
    let shares = [xx, yy + zz, xy + xz + yz].map(|energy| energy.max(0.0));
    let weighted: f64 = shares.iter().zip(material).map(|(share, loss)| share * loss).sum();
    weighted / shares.iter().sum::<f64>()
}

/// Zener's loss factor for a strip that bends: Δ·ωτ/(1 + ω²τ²), where τ = h²/(π²χ).
pub(crate) fn thermoelastic(thermal: Thermal, thickness_m: f64, hz: f64) -> f64 {
    let phase = TAU * hz * (thickness_m / PI).powi(2) / (thermal.diffusivity_mm2_s / 1e6);
    thermal.relaxation * phase / (1.0 + phase * phase)
}

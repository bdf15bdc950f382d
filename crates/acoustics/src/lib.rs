//! Modes and the air: how each is heard and damped by the open air, and by resonators.
//!
//! Motion goes as e^(iωt). Sound is held as a potential ψ for each unit of modal velocity, and its
//! pressure is iωρψ.

mod cavity;
mod coupling;
mod dipole;
mod efficiency;
mod far_field;
mod flat_sheet;
mod influence;
mod mouth;
mod open_air;
mod patterns;
mod port;
mod sources;
mod wave;

use std::f64::consts::TAU;

pub use cavity::{Cavity, Mixture};
pub use coupling::Coupled;
pub use dipole::{DipoleEstimate, MovingSurface};
pub use efficiency::{facing_efficiency, sheet_efficiency};
pub use flat_sheet::FlatSheet;
pub use mouth::{AirMode, Mouth};
pub use open_air::{Field, OpenAir};
pub use port::{Opening, Port};
pub use sources::Source;

/// The speed of sound at 20 °C.
pub const SOUND_SPEED_M_S: f64 = 343.2;
/// The density of air at 20 °C.
pub const AIR_DENSITY_KG_M3: f64 = 1.204;
/// The kinematic viscosity of air at 20 °C.
const VISCOSITY_M2_S: f64 = 1.51e-5;

/// What the open air does to one mass-normalised mode.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct AirLoad {
    /// The mass of air that the mode carries, over its own mass.
    pub added_mass: f64,
    /// The estimated bound on the error of `added_mass`.
    pub doubt: f64,
    /// The rate at which radiation takes the mode's amplitude.
    pub decay: f64,
}

/// The wavenumber of sound in air, in radians a metre.
pub fn wavenumber(hz: f64) -> f64 {
    TAU * hz / SOUND_SPEED_M_S
}

/// The decay that friction and heat at its walls give air with this much wall for its volume.
fn wall_decay(hz: f64, wall_per_m: f64) -> f64 {
    let layer_m = 1.475 * (2.0 * VISCOSITY_M2_S / (TAU * hz)).sqrt();
    TAU * hz * layer_m * wall_per_m / 4.0
}

//! Modes and the air: how strongly each is heard at two ears.

mod dipole;

use eigentone_geometry::Panel;
use nalgebra::Vector3;
use num_complex::Complex64;

pub use dipole::DipoleEstimate;

/// The speed of sound at 20 °C.
pub const SOUND_SPEED_M_S: f64 = 343.2;
/// The density of air at 20 °C.
pub const AIR_DENSITY_KG_M3: f64 = 1.204;

/// A body's surface, and how each mode moves it.
#[derive(Debug, Clone)]
pub struct MovingSurface {
    /// A closed surface.
    pub panels: Vec<Panel>,
    /// For each panel, each mode's outward displacement.
    pub outward: Vec<Vec<f64>>,
    /// Each mode's frequency.
    pub hz: Vec<f64>,
}

/// A model of radiation into open air.
pub trait Radiation {
    /// For each mode, the pressure at each ear per unit of modal velocity, for motion as e^(iωt).
    /// The travel time from the body's centre is left out.
    fn ear_gains(&self, surface: &MovingSurface, ears_m: [Vector3<f64>; 2]) -> Vec<[Complex64; 2]>;
}

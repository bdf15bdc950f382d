//! A sound field as a few points, for drawing it.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use num_complex::Complex64;

/// A point monopole and dipole. At an offset d of length r, its potential is (flow + dipole·d·(1 +
/// ikr)/r²)·e^(−ikr)/(4πr).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Source {
    /// The source's position.
    pub position_m: Vector3<f64>,
    /// The monopole strength: the outward flow, in m³/s.
    pub flow: Complex64,
    /// The dipole moment, in m⁴/s.
    pub dipole: Vector3<Complex64>,
}

impl Source {
    /// One source for each cube of a size that holds any, with their flow and their moment.
    pub fn merged(sources: impl Iterator<Item = Self>, size_m: f64) -> Vec<Self> {
        let mut cubes = BTreeMap::<[i64; 3], Vec<Self>>::new();
        for source in sources {
            cubes
                .entry(source.position_m.map(|at_m| (at_m / size_m).round() as i64).into())
                .or_default()
                .push(source);
        }
        let merged = |near: Vec<Self>| {
            let position_m = near.iter().map(|source| source.position_m).sum::<Vector3<f64>>()
                / near.len() as f64;
            let moment = |source: &Self| {
                source.dipole + (source.position_m - position_m).map(|off_m| source.flow * off_m)
            };
            Self {
                position_m,
                flow: near.iter().map(|source| source.flow).sum(),
                dipole: near.iter().map(moment).sum(),
            }
        };
        cubes.into_values().map(merged).collect()
    }

    /// The source's potential at a point, at a wavenumber.
    pub fn potential(&self, point_m: Vector3<f64>, k: f64) -> Complex64 {
        let offset_m = point_m - self.position_m;
        let range_m = offset_m.norm();
        let facing = self.dipole.dot(&offset_m.map(Complex64::from));
        (self.flow + facing * Complex64::new(1.0, k * range_m) / range_m.powi(2))
            * Complex64::cis(-k * range_m)
            / (4.0 * std::f64::consts::PI * range_m)
    }

    /// The source with its strength times a factor.
    #[must_use]
    pub fn scaled(self, factor: Complex64) -> Self {
        Self { flow: self.flow * factor, dipole: self.dipole * factor, ..self }
    }
}

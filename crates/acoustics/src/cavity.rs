//! A drum of air behind a sheet.
//!
//! Each of its pressure modes is a mass on a spring that the sheet stretches: it stores
//! (g·q − ω·η)²/2, where q are the sheet's modes and η is its own motion. The whole is symmetric, so
//! its modes are real, and their decays follow from where their energy lies. A port is one more mode of
//! the lid, with no stiffness of its own.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};

use crate::{AIR_DENSITY_KG_M3, Port, SOUND_SPEED_M_S, wall_decay};

/// The pressure modes that ring. Those above are a mass that the sheet carries.
const MAX_RINGING: usize = 120;
/// The half waves in the depth that are counted.
const DEEPEST: usize = 600;

/// A prism with rigid walls, and what its lid does.
#[derive(Debug, Clone)]
pub struct Cavity {
    /// The depth from the lid down.
    pub depth_m: f64,
    /// The area of the cavity's walls over its volume.
    pub wall_per_m: f64,
    /// The frequencies of the modes of its plan, from the even one at 0.
    pub plan_hz: Vec<f64>,
    /// ∫ψ·w dA, for each of those with ∫ψ² dA = 1, by each of the lid's modes w.
    pub overlaps: DMatrix<f64>,
    /// The openings in the lid, unless it is sealed.
    pub port: Option<Port>,
}

/// The mass-normalised modes of a lid and its cavity together, in rising order.
#[derive(Debug, Clone)]
pub struct Mixture {
    /// The frequency of each mixed mode.
    pub hz: Vec<f64>,
    /// The rates at which they fall.
    pub decays: Vec<f64>,
    /// The lid's own modes, by these.
    pub shapes: DMatrix<f64>,
    /// For each mixed mode, ∫ψ·w dA of the even pressure mode over both the lid and its port. A sealed
    /// lid has none.
    pub vented_overlaps: Option<Vec<f64>>,
    /// The mixed mode that is the port's own, which is the Helmholtz resonance.
    pub helmholtz: Option<usize>,
    /// The pressure modes: the index in the plan, and the half waves in the depth.
    pub airs: Vec<(usize, usize)>,
    /// The factor on ψ·cos(nπz/depth) of each pressure mode (rows) in each mixed mode (columns), in
    /// pascals for each unit of displacement.
    pub pressures: DMatrix<f64>,
}

impl Cavity {
    /// The modes of the cavity together with a lid whose modes have these frequencies and decays.
    pub fn mix(&self, hz: &[f64], decays: &[f64]) -> Mixture {
        let count = hz.len() + usize::from(self.port.is_some());
        let mut overlaps = self.overlaps.clone().resize_horizontally(count, 0.0);
        if let Some(port) = &self.port {
            overlaps.set_column(hz.len(), &(&port.plan_means / port.mass_kg_m4.sqrt()));
        }
        let bulk_pa = AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S.powi(2);
        let air_hz = |&(plan, waves): &(usize, usize)| {
            self.plan_hz[plan].hypot(waves as f64 * SOUND_SPEED_M_S / (2.0 * self.depth_m))
        };
        let stiffness_pa_m =
            |waves: usize| bulk_pa * if waves == 0 { 1.0 } else { 2.0 } / self.depth_m;
        let mut airs: Vec<_> = (0..self.plan_hz.len())
            .flat_map(|plan| (0..DEEPEST).map(move |waves| (plan, waves)))
            .collect();
        // The bits of positive numbers are in their order.
        airs.sort_by_cached_key(|air| air_hz(air).to_bits());
        let top_hz = 3.0 * hz.last().unwrap_or(&0.0);
        let carried =
            airs.split_off(airs.partition_point(|air| air_hz(air) <= top_hz).min(MAX_RINGING));

        // The even pressure is the first, and has no motion of its own.
        let size = count + airs.len() - 1;
        let mut stretches = DMatrix::zeros(airs.len(), size);
        for (row, air @ &(plan, waves)) in airs.iter().enumerate() {
            stretches
                .view_mut((row, 0), (1, count))
                .copy_from(&(overlaps.row(plan) * stiffness_pa_m(waves).sqrt()));
            if row > 0 {
                stretches[(row, count + row - 1)] = -TAU * air_hz(air);
            }
        }
        let mut stiffness = stretches.tr_mul(&stretches);
        hz.iter().enumerate().for_each(|(mode, hz)| stiffness[(mode, mode)] += (TAU * hz).powi(2));
        let mut mass = DMatrix::identity(size, size);
        let mut loads = DVector::zeros(self.plan_hz.len());
        carried
            .iter()
            .for_each(|air| loads[air.0] += stiffness_pa_m(air.1) / (TAU * air_hz(air)).powi(2));
        let mut of_lid = mass.view_mut((0, 0), (count, count));
        of_lid += overlaps.tr_mul(&(DMatrix::from_diagonal(&loads) * &overlaps));

        let root = mass
            .cholesky()
            .and_then(|factor| factor.unpack().try_inverse())
            .expect("a mass is positive");
        let modes = (&root * stiffness * root.transpose()).symmetric_eigen();
        let mut order: Vec<_> = (0..size).collect();
        order.sort_by(|&a, &b| modes.eigenvalues[a].total_cmp(&modes.eigenvalues[b]));
        let vectors = root.tr_mul(&modes.eigenvectors.select_columns(&order));

        let of_air = airs[1..].iter().map(|air| wall_decay(air_hz(air), self.wall_per_m));
        let of_lid = decays.iter().copied().chain(self.port.as_ref().map(|_| 0.0));
        let uncoupled_decays = DVector::from_iterator(size, of_lid.chain(of_air));
        let mut pressures = stretches * &vectors;
        pressures
            .row_iter_mut()
            .zip(&airs)
            .for_each(|(mut row, air)| row *= -stiffness_pa_m(air.1).sqrt());
        let mixed_hz: Vec<_> =
            order.iter().map(|&mode| modes.eigenvalues[mode].max(1e-12).sqrt() / TAU).collect();
        let mut decays: Vec<_> = vectors
            .column_iter()
            .map(|vector| vector.component_mul(&vector).dot(&uncoupled_decays))
            .collect();
        let shapes = vectors.rows(0, hz.len()).into_owned();
        let even = overlaps.row(0) * vectors.rows(0, count);
        let vented_overlaps = self.port.as_ref().map(|_| even.iter().copied().collect());
        let mut helmholtz = None;
        if let Some(port) = &self.port {
            let shares = vectors.row(hz.len()).transpose();
            for (mode, share) in shares.iter().enumerate() {
                decays[mode] += share * share * port.decay(mixed_hz[mode]);
            }
            helmholtz = Some(shares.iamax())
                .filter(|&mode| shapes.column(mode).amax() < shares[mode].abs());
        }
        Mixture { hz: mixed_hz, decays, shapes, vented_overlaps, helmholtz, airs, pressures }
    }
}

//! How solved modes would move under a slight change, with no new solve: dλ = φᵀ(dK − λ·dM)φ.

use std::f64::consts::TAU;

use eigentone_geometry::{
    Change, Elasticity, Kinematics, Load, OrientedMaterial, Part, Shape, SolveError, Spot, Zone,
};
use eigentone_model::Design;
use nalgebra::{DMatrix, Vector3};
use rayon::prelude::*;

use crate::solved::Solved;

impl Solved {
    /// The rise in ln f of some modes (rows) under each change (columns). A bar's or a block's mesh
    /// cannot follow a change of shape, which gives none.
    pub fn frequency_shifts(
        &self,
        modes: &[usize],
        changes: &[Change<'_>],
    ) -> Result<Option<DMatrix<f64>>, SolveError> {
        let mut rises = DMatrix::zeros(modes.len(), changes.len());
        for (index, class) in self.classes.iter().enumerate() {
            let rows: Vec<_> =
                (0..modes.len()).filter(|&row| self.chosen[modes[row]].class == index).collect();
            if rows.is_empty() {
                continue;
            }
            let ranks: Vec<_> = rows.iter().map(|&row| self.chosen[modes[row]].rank).collect();
            let vectors = class.vectors.select_rows(&ranks).transpose();
            let each: Vec<_> = changes.iter().copied().map(Some).chain([None]).collect();
            let energies =
                each.into_par_iter().map(|change| class.model.energies(&vectors, change));
            let Some(mut energies) = energies.collect::<Result<Option<Vec<_>>, _>>()? else {
                return Ok(None);
            };
            let before = energies.pop().expect("the last is of no change");
            for (column, after) in energies.iter().enumerate() {
                for (vector, &row) in rows.iter().enumerate() {
                    let [stiffer, heavier] =
                        [0, 1].map(|kind| after[kind][vector] - before[kind][vector]);
                    let eigenvalue = (TAU * self.modes[modes[row]].hz).powi(2);
                    rises[(row, column)] = (stiffer / eigenvalue - heavier) / 2.0;
                }
            }
        }
        Ok(Some(rises))
    }

    /// For each mass of a part and each mode, its share of the kinetic energy along x, y and z.
    pub fn mass_shares(
        &self,
        index: usize,
        part: &Part,
        modes: &[usize],
    ) -> Vec<Vec<Vector3<f64>>> {
        let masses = part.loads.iter().filter_map(Load::lumps_kg);
        masses.map(|lumps_kg| self.kinetic_shares(index, modes, &lumps_kg)).collect()
    }

    /// Σ m·φ² along each axis.
    fn kinetic_shares(
        &self,
        part: usize,
        modes: &[usize],
        lumps_kg: &[(Vector3<f64>, f64)],
    ) -> Vec<Vector3<f64>> {
        let points_m: Vec<_> = lumps_kg.iter().map(|lump| lump.0).collect();
        let motions = self.displacements(part, &points_m);
        let of_mode = |&mode: &usize| {
            motions.iter().zip(lumps_kg).map(|(at, lump)| at[mode].map(|m| m * m * lump.1)).sum()
        };
        modes.iter().map(of_mode).collect()
    }

    /// How ln f of some modes (rows) follows the logarithm of a bar's or a block's size along x, y and
    /// z (columns), with its tunnels stretched too.
    ///
    /// It is the share of kinetic energy that way, less twice that of strain energy. Added masses do
    /// not grow with the body, which gives back half of their share.
    pub fn size_sensitivities(
        &self,
        index: usize,
        part: &Part,
        modes: &[usize],
    ) -> Result<DMatrix<f64>, SolveError> {
        const STEP: f64 = 1e-6;
        let changes = [0, 1, 2].map(|axis| Change::Stretch(axis, STEP.exp()));
        let stiffer =
            self.frequency_shifts(modes, &changes)?.expect("any mesh takes another stiffness");
        let inside: Vec<_> = part
            .shape
            .as_block()
            .into_iter()
            .flat_map(|block| block.points_inside(1500))
            .map(|point| (point, 1.0))
            .collect();
        let body = self.kinetic_shares(index, modes, &inside);
        let masses = self.mass_shares(index, part, modes);
        Ok(stiffer.map_with_location(|row, axis, rise| {
            let added: Vector3<f64> = masses.iter().map(|shares| shares[row]).sum();
            let body_share = (1.0 - added.sum()) * body[row][axis] / body[row].sum();
            rise / STEP + body_share + added[axis] + added.sum() / 2.0
        }))
    }

    /// The rise in ln f of some modes for each metre sawn off the first end of a bar or a beam, and
    /// off the last. A free end holds no strain, so only its kinetic energy goes.
    pub fn shortening_sensitivities(
        &self,
        design: &Design,
        shape: &Shape,
        modes: &[usize],
    ) -> [Vec<f64>; 2] {
        let density_kg_m3 = OrientedMaterial::of(design).elasticity.density_kg_m3;
        shape.end_faces().map(|face| {
            let lumps_kg: Vec<_> =
                face.into_iter().map(|(point, m2)| (point, m2 * density_kg_m3)).collect();
            self.kinetic_shares(0, modes, &lumps_kg)
                .iter()
                .map(|shares| shares.sum() / 2.0)
                .collect()
        })
    }

    /// The rise in ln f of some modes (rows) for each metre taken off each zone (columns) of a part.
    ///
    /// A layer on a free surface holds strain energy and kinetic energy. Taking it away lowers the
    /// eigenvalue by the first and raises it by the second.
    pub fn thinning_sensitivities(
        &self,
        design: &Design,
        part: usize,
        modes: &[usize],
        zones: &[Zone],
    ) -> DMatrix<f64> {
        let material = OrientedMaterial::of(design).elasticity;
        let of_zone = |zone: &Zone| {
            let mut rises = vec![0.0; modes.len()];
            // A plate or a beam has only its deflection, whose curvature needs a longer step.
            let step_m =
                zone.size_m / if zone.kinematics == Kinematics::Continuum { 100.0 } else { 4.3 };
            for spot in &zone.spots {
                let offsets = (0..9).map(|at| [at % 3, at / 3].map(|steps| f64::from(steps - 1)));
                let place = |[a, b]: [f64; 2]| {
                    spot.position_m + (spot.tangents[0] * a + spot.tangents[1] * b) * step_m
                };
                let motions = self.displacements(part, &offsets.map(place).collect::<Vec<_>>());
                for (rise, &mode) in rises.iter_mut().zip(modes) {
                    let grid_motions = std::array::from_fn(|at| motions[at][mode] / step_m);

                    let strain_density =
                        strain_energy(zone.kinematics, &material, spot, grid_motions, step_m);
                    let kinetic = material.density_kg_m3 * motions[4][mode].norm_squared();
                    let eigenvalue = (TAU * self.modes[mode].hz).powi(2);
                    *rise += spot.area_m2 * (kinetic - strain_density / eigenvalue) / 2.0;
                }
            }
            rises
        };
        DMatrix::from_vec(
            modes.len(),
            zones.len(),
            zones.par_iter().flat_map_iter(of_zone).collect(),
        )
    }
}

/// Stress times strain at a spot. `u` is the motion on a grid of three by three round it, over the grid's step.
fn strain_energy(
    kinematics: Kinematics,
    material: &Elasticity,
    spot: &Spot,
    u: [Vector3<f64>; 9],
    step_m: f64,
) -> f64 {
    let [first, second] = spot.tangents;
    let [along, across] = [u[5] - u[3], u[7] - u[1]].map(|difference| difference / 2.0);
    let stretching = Vector3::new(
        along.dot(&first),
        across.dot(&second),
        along.dot(&second) + across.dot(&first),
    );
    let w = u.map(|motion| motion.dot(&first.cross(&second)) / step_m);
    let curvatures = Vector3::new(
        w[3] - 2.0 * w[4] + w[5],
        w[1] - 2.0 * w[4] + w[7],
        (w[0] - w[2] - w[6] + w[8]) / 2.0,
    );
    match kinematics {
        Kinematics::LineBending { lever_m } => {
            material.young_pa[0] * (lever_m * curvatures.x).powi(2)
        }
        Kinematics::PlaneBending { lever_m } => {
            material.surface_energy(spot.tangents, stretching + curvatures * lever_m)
        }
        Kinematics::Continuum => material.surface_energy(spot.tangents, stretching),
    }
}

//! The stretching of one cell of a shell.
//!
//! A thin shell's lowest modes bend without stretching, which polynomials on a curved surface cannot
//! quite do, so they would lock. The strain is therefore replaced by Regge's interpolant of one
//! degree less, as Neunteufel and Schöberl propose: it keeps the moments of the stretch along each
//! edge, and the lower moments inside.

use std::sync::OnceLock;

use nalgebra::{DMatrix, Matrix3, Vector3};

use super::bending::carried;
use super::frame::Frame;
use super::reference::{Reference, Sample, corner};
use super::{Dome, MOST_ORDER, PlaneMesh};
use crate::Elasticity;
use crate::basis::triangle::{self, EDGES};
use crate::elements::gram;

/// The stiffness among the three fields' functions. `frames` are those of the inside samples.
pub(super) fn stiffness(
    mesh: &PlaneMesh,
    cell: usize,
    order: usize,
    (dome, thickness_m): (Dome, f64),
    frames: &[Frame],
    material: &Elasticity,
) -> DMatrix<f64> {
    let (reference, count) = (Reference::of(order), triangle::function_count(order));
    let on_sides: Vec<_> = samples(reference)
        .skip(frames.len())
        .map(|at| Frame::new(mesh.map(cell, order, at.place), Some(dome)))
        .collect();
    let mut strains = DMatrix::zeros(3 * (frames.len() + on_sides.len()), 3 * count);
    for (point, (at, frame)) in samples(reference).zip(frames.iter().chain(&on_sides)).enumerate() {
        for column in 0..3 * count {
            let (along, slope) =
                (frame.tangents.row(column / count), at.slopes.column(column % count));
            let strain = Vector3::new(
                along[0] * slope[0],
                along[1] * slope[1],
                (along[0] * slope[1] + along[1] * slope[0]) / 2.0,
            );
            strains.fixed_view_mut::<3, 1>(3 * point, column).copy_from(&strain);
        }
    }

    let [fit, values] = interpolation(order);
    let mut smoothed = values * (fit * strains);
    let root = material.stiffness_root(&[0, 1, 3]).fixed_resize::<3, 3>(0.0)
        * Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, 2.0));
    for (point, (at, frame)) in reference.inside.iter().zip(frames).enumerate() {
        let weighted = root
            * carried(&frame.to_axes)
            * (at.weight * frame.stretch * thickness_m).sqrt()
            * smoothed.fixed_rows::<3>(3 * point);
        smoothed.fixed_rows_mut::<3>(3 * point).copy_from(&weighted);
    }
    gram(&smoothed)
}

fn samples(reference: &Reference) -> impl Iterator<Item = &Sample> {
    reference.inside.iter().chain(reference.sides.iter().flatten().map(|side| &side.0))
}

/// From a strain at every sample to its interpolant's coefficients, and from those to its values inside.
fn interpolation(order: usize) -> &'static [DMatrix<f64>; 2] {
    static TABLES: [OnceLock<[DMatrix<f64>; 2]>; MOST_ORDER + 1] =
        [const { OnceLock::new() }; MOST_ORDER + 1];
    TABLES[order].get_or_init(|| {
        let (reference, lower) = (Reference::of(order), triangle::function_count(order - 2));
        let (all, count): (Vec<_>, _) =
            (samples(reference).collect(), 3 * triangle::function_count(order - 1));
        let values = DMatrix::from_fn(3 * all.len(), count, |row, column| {
            if row % 3 == column % 3 { all[row / 3].values[column / 3] } else { 0.0 }
        });

        let mut moments = DMatrix::zeros(count, 3 * all.len());
        for (point, at) in reference.inside.iter().enumerate() {
            for row in 0..3 * lower {
                // The hierarchy starts with three linear functions, so it has no constant of its own.
                moments[(row, 3 * point + row % 3)] =
                    at.weight * if lower == 1 { 1.0 } else { at.values[row / 3] };
            }
        }
        let on_edges = reference
            .sides
            .iter()
            .enumerate()
            .flat_map(|(edge, side)| side.iter().map(move |sample| (edge, sample)));
        for (point, (edge, (at, polynomials))) in (reference.inside.len()..).zip(on_edges) {
            let along = corner(EDGES[edge][1]) - corner(EDGES[edge][0]);
            let stretch =
                Vector3::new(along.x * along.x, along.y * along.y, 2.0 * along.x * along.y)
                    * at.weight;
            for (degree, polynomial) in polynomials.iter().enumerate() {
                moments
                    .fixed_view_mut::<1, 3>(3 * lower + edge * order + degree, 3 * point)
                    .tr_copy_from(&(stretch * *polynomial));
            }
        }
        let fit =
            (&moments * &values).lu().solve(&moments).expect("the moments fix the interpolant");
        [fit, values.rows(0, 3 * reference.inside.len()).into_owned()]
    })
}

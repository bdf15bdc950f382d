//! The stretching of a shell, which adds to the bending and inertia of [`super::plate`].
//!
//! ```text
//! uᵀKu = ∫ h ε:C:ε dA        ε_ab = (∂ₐX·∂_b u + ∂_b X·∂ₐu)/2
//! ```
//!
//! X is the mid-surface, u its displacement, h the thickness and C the plane-stress stiffness.
//!
//! A thin shell's lowest modes bend without stretching, which polynomials on a curved surface cannot
//! quite do, so they would lock. The strain is therefore replaced by Regge's interpolant of one
//! degree less, as Neunteufel and Schöberl propose: it keeps the moments of the stretch along each
//! edge, and the lower moments inside.

use std::sync::OnceLock;

use nalgebra::{DMatrix, Matrix3, Vector3};

use super::plate::push_forward;
use crate::fem::basis::triangle::{CORNERS, EDGES};
use crate::fem::basis::{MAX_ORDER, triangle};
use crate::fem::dense::{columns, gram, product};
use crate::fem::elasticity::Elasticity;
use crate::fem::plane::frame::Frame;
use crate::fem::plane::reference::ReferenceTriangle;

/// The stiffness among the three fields' functions. There is a frame for each sample.
pub(crate) fn stiffness(
    order: usize,
    thickness_m: f64,
    frames: &[Frame],
    material: &Elasticity,
) -> DMatrix<f64> {
    let reference = ReferenceTriangle::of(order);
    let count = triangle::function_count(order);
    let mut strains = Vec::with_capacity(frames.len() * 3 * count);
    for field in 0..3 {
        for (along_u, along_v) in columns(&reference.slopes[0]).zip(columns(&reference.slopes[1])) {
            strains.extend(frames.iter().zip(along_u.iter().zip(along_v)).map(
                |(frame, (u, v))| {
                    let along = frame.tangents.row(field);
                    [along[0] * u, along[1] * v, (along[0] * v + along[1] * u) / 2.0]
                },
            ));
        }
    }
    let strains = DMatrix::from_vec(3 * frames.len(), 3 * count, strains.into_flattened());

    let [fit, values] = interpolation(order);
    let mut smoothed = product(values, &product(fit, &strains));
    let root = material.stiffness_root(&[0, 1, 3]).fixed_resize::<3, 3>(0.0)
        * Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, 2.0));
    let weighted = |(frame, weight): (&Frame, &f64)| {
        root * push_forward(&frame.inverse_jacobian_t) * (weight * frame.det_j * thickness_m).sqrt()
    };
    let maps: Vec<_> =
        frames[..reference.inside].iter().zip(&reference.weights).map(weighted).collect();
    for (strain, map) in
        smoothed.as_mut_slice().as_chunks_mut().0.iter_mut().zip(maps.iter().cycle())
    {
        *strain = (map * Vector3::from(*strain)).into();
    }
    gram(&smoothed)
}

/// The matrices that take a strain at every sample to its interpolant's coefficients, and those to
/// its values inside.
fn interpolation(order: usize) -> &'static [DMatrix<f64>; 2] {
    static TABLES: [OnceLock<[DMatrix<f64>; 2]>; MAX_ORDER + 1] =
        [const { OnceLock::new() }; MAX_ORDER + 1];
    TABLES[order].get_or_init(|| {
        let reference = ReferenceTriangle::of(order);
        let lower = triangle::function_count(order - 2);
        let samples = reference.places.len();
        let count = 3 * triangle::function_count(order - 1);
        let values = DMatrix::from_fn(3 * samples, count, |row, column| {
            if row % 3 == column % 3 { reference.values[(row / 3, column / 3)] } else { 0.0 }
        });

        let mut moments = DMatrix::zeros(count, 3 * samples);
        for (point, weight) in reference.weights[..reference.inside].iter().enumerate() {
            for row in 0..3 * lower {
                // The hierarchy starts with three linear functions, so it has no constant of its own.
                moments[(row, 3 * point + row % 3)] =
                    weight * if lower == 1 { 1.0 } else { reference.values[(point, row / 3)] };
            }
        }
        for (edge, [from, to]) in EDGES.into_iter().enumerate() {
            let along = CORNERS[to] - CORNERS[from];
            let stretch =
                Vector3::new(along.x * along.x, along.y * along.y, 2.0 * along.x * along.y);
            for (point, polynomials) in reference.side(edge).zip(reference.along.row_iter()) {
                for (degree, polynomial) in polynomials.iter().enumerate() {
                    moments
                        .fixed_view_mut::<1, 3>(3 * lower + edge * order + degree, 3 * point)
                        .tr_copy_from(&(stretch * (reference.weights[point] * polynomial)));
                }
            }
        }
        let fit =
            (&moments * &values).lu().solve(&moments).expect("the moments fix the interpolant");
        [fit, values.rows(0, 3 * reference.inside).into_owned()]
    })
}

//! The bending and shear of a plate or shell, by Kirchhoff's theory or Mindlin's.
//!
//! ```text
//! uᵀKu = ∫ (h³/12) κ:C:κ + k_s h γ·Gγ dA        uᵀMu = ∫ ρh |u|² + (ρh³/12) |θ|² dA
//! ```
//!
//! u is the displacement, n the normal, κ the change of curvature, h the thickness, ρ the density, C
//! the plane-stress stiffness, G the shear moduli through the thickness, and k_s = 5/6. A thin plate
//! lacks the second term of each integral.
//!
//! In a wave of wavenumber k, those two terms lower ω² by the share k²h²(1 + C₁₁/(k_s G))/12, to first order. A
//! thin plate may be given 1 + C₁₁/(k_s G) times the rotary inertia, and then has the same frequencies.
//!
//! The normal turns by θ = n·∇u − γ, where the shear strain γ is a field of its own and is absent
//! from a thin plate, so nothing locks. Only θ's tangential part is continuous. Each edge carries
//! its own normal part σ, and the curvature is what does the same work as ∇θ, with its jumps to σ,
//! against every moment m of one degree less:
//!
//! ```text
//! ∫ κ:m = ∫ ∇θ:m − ∮ m_nn (θ_n − σ)
//! ```
//!
//! This is the hybridised element of Hellan, Herrmann and Johnson, and with γ that of Pechstein and
//! Schöberl. It is written in the cell's own coordinates, and integrated by parts.

use std::borrow::Cow;
use std::sync::OnceLock;

use eigentone_outline::Point;
use nalgebra::{DMatrix, Matrix2, Matrix2x3, Matrix3, RowVector3};

use super::Formulation;
use crate::error::MeshError;
use crate::fem::basis::MAX_ORDER;
use crate::fem::basis::triangle::{CORNERS, EDGES};
use crate::fem::dense::{columns, gram, inverse_gram, product, product_from, scaled_rows};
use crate::fem::elasticity::{Elasticity, SHEAR_FACTOR};
use crate::fem::plane::frame::Frame;
use crate::fem::plane::reference::ReferenceTriangle;

/// The pairs of coordinates of a moment's three components.
const COMPONENTS: [[usize; 2]; 3] = [[0, 0], [1, 1], [0, 1]];

/// One cell of a plate or shell. Its functions are the fields' in turn, then γ's if it shears, then
/// each edge's σ.
pub(crate) struct PlateCell<'a> {
    pub(crate) order: usize,
    pub(crate) formulation: Formulation,
    pub(crate) thickness_m: f64,
    /// The surface's frame at every sample.
    pub(crate) frames: &'a [Frame],
    /// Whether the frames are all alike.
    pub(crate) is_straight: bool,
}

/// θ for each function but the σ.
#[derive(Clone)]
struct Rotations {
    /// The components of θ along the cell's coordinates, at each sample.
    parts: [DMatrix<f64>; 2],
    /// ∫ θ_b ∂ₐψ for each polynomial ψ of the moments, by a and b.
    moment_integrals: [[DMatrix<f64>; 2]; 2],
}

impl PlateCell<'_> {
    /// Adds the cell's bending stiffness and, if it shears, its shear stiffness and rotary inertia.
    pub(crate) fn add_to(
        &self,
        [stiffness, mass]: &mut [DMatrix<f64>; 2],
        material: &Elasticity,
    ) -> Result<(), MeshError> {
        // With the flexibility A = LLᵀ and the work F, the stiffness is FᵀA⁻¹F. The moments are
        // recombined to make A the identity on a straight cell, and near that on any other.
        let reference = ReferenceTriangle::of(self.order);
        let rotations = self.rotations();
        let compliance = material.plane_compliance() * (12.0 / self.thickness_m.powi(3));
        let root = compliance.cholesky().ok_or(MeshError::Degenerate)?.l().transpose();
        let middle = &self.frames[reference.inside / 2];
        let basis = push_forward(&middle.inverse_jacobian_t.transpose())
            * root.try_inverse().ok_or(MeshError::Degenerate)?
            * middle.det_j.sqrt();
        let work = self.work(&rotations, &basis);
        *stiffness += match self.is_straight {
            true => gram(&work),
            false => {
                inverse_gram(self.flexibility(&root, &basis), &work).ok_or(MeshError::Degenerate)?
            }
        };

        if self.formulation.shears() {
            let all = rotations.parts[0].ncols();
            let shears = reference.shears[0].ncols();
            let root = material.stiffness_root(&[4, 5]).fixed_view::<2, 2>(0, 0)
                * (SHEAR_FACTOR * self.thickness_m).sqrt();
            let mut block = stiffness.view_mut((all - shears, all - shears), (shears, shears));
            block += self.squares(&reference.shears, root);
            self.add_rotary_inertia(mass, &rotations, material.density_kg_m3);
        }
        Ok(())
    }

    /// Adds the inertia that stands for both shear and rotary inertia in a thin, isotropic plate.
    pub(crate) fn add_inertial_shear(&self, mass: &mut DMatrix<f64>, material: &Elasticity) {
        let factor = 1.0 + material.mean_plane_modulus_pa() / (SHEAR_FACTOR * material.shear_pa[1]);
        self.add_rotary_inertia(mass, &self.rotations(), factor * material.density_kg_m3);
    }

    fn add_rotary_inertia(
        &self,
        mass: &mut DMatrix<f64>,
        rotations: &Rotations,
        density_kg_m3: f64,
    ) {
        let all = rotations.parts[0].ncols();
        let inertia = density_kg_m3 * self.thickness_m.powi(3) / 12.0;
        let mut block = mass.view_mut((0, 0), (all, all));
        block += self.squares(&rotations.parts, Matrix2::identity() * inertia.sqrt());
    }

    /// ∫ (R·v)·(R·v′) for each pair of some vectors, with R along the material's axes.
    fn squares(&self, [first, second]: &[DMatrix<f64>; 2], root: Matrix2<f64>) -> DMatrix<f64> {
        let reference = ReferenceTriangle::of(self.order);
        let frames = self.frames[..reference.inside].iter().zip(&reference.weights);
        let maps: Vec<_> = frames
            .map(|(at, weight)| root * at.inverse_jacobian_t * (weight * at.det_j).sqrt())
            .collect();
        let mut entries = Vec::with_capacity(maps.len() * first.ncols());
        for (first, second) in columns(first).zip(columns(second)) {
            let each = maps.iter().zip(first.iter().zip(second));
            entries.extend(each.map(|(map, (&u, &v))| <[f64; 2]>::from(map * Point::new(u, v))));
        }
        gram(&DMatrix::from_vec(2 * maps.len(), first.ncols(), entries.into_flattened()))
    }

    /// θ for each function. On a flat plate that is the same in every cell, and is tabulated once.
    fn rotations(&self) -> Cow<'static, Rotations> {
        static THIN: [OnceLock<Rotations>; MAX_ORDER + 1] = [const { OnceLock::new() }; _];
        static THICK: [OnceLock<Rotations>; MAX_ORDER + 1] = [const { OnceLock::new() }; _];
        let reference = ReferenceTriangle::of(self.order);
        let make = || {
            let parts = [0, 1].map(|axis| {
                let mut entries = Vec::new();
                for direction in self.formulation.directions() {
                    let leans =
                        Vec::from_iter(self.frames.iter().map(|at| at.normal.dot(&direction)));
                    entries.extend(scaled_rows(&reference.slopes[axis], &leans).as_slice());
                }
                if self.formulation.shears() {
                    entries.extend(reference.shears[axis].as_slice().iter().map(|shear| -shear));
                }
                DMatrix::from_vec(self.frames.len(), entries.len() / self.frames.len(), entries)
            });
            let moment_integrals = |slopes: &DMatrix<f64>| {
                parts
                    .each_ref()
                    .map(|part| product(slopes, &part.rows(0, reference.inside).into_owned()))
            };
            Rotations {
                moment_integrals: reference.moment_slopes.each_ref().map(moment_integrals),
                parts,
            }
        };
        match self.formulation.dome() {
            Some(_) => Cow::Owned(make()),
            None if self.formulation.shears() => Cow::Borrowed(THICK[self.order].get_or_init(make)),
            None => Cow::Borrowed(THIN[self.order].get_or_init(make)),
        }
    }

    /// ∫ κ:m for each function, and each polynomial times each column of `basis`.
    fn work(&self, rotations: &Rotations, basis: &Matrix3<f64>) -> DMatrix<f64> {
        let reference = ReferenceTriangle::of(self.order);
        let functions = rotations.parts[0].ncols();
        let moments = reference.moments.nrows();
        // At each sample, the work of θ's two parts against each moment's value there.
        let mut weights = if self.is_straight { Vec::new() } else { self.christoffel_terms() };
        let first = reference.inside - weights.len();
        let mut across = Vec::new();
        for (edge, [from, to]) in EDGES.into_iter().enumerate() {
            let along = CORNERS[to] - CORNERS[from];
            let outward = [-Point::y(), -Point::x(), Point::repeat(1.0)][edge];
            let applied = Matrix2x3::new(outward.x, 0.0, outward.y, 0.0, outward.y, outward.x);
            let moment_nn: RowVector3<f64> = outward.transpose() * applied;
            for point in reference.side(edge) {
                let frame = &self.frames[point];
                let weight = reference.weights[point];
                let (tangent, normal) =
                    (frame.jacobian * along, frame.inverse_jacobian_t * outward);
                let normal_part =
                    frame.inverse_jacobian_t.transpose() * normal / normal.norm_squared();
                weights.push((applied - normal_part * moment_nn) * weight);
                // σ is θ's part to the right of the edge, times the edge's length.
                let scale = normal.perp(&tangent).signum() * frame.det_j / tangent.norm_squared();
                across.push(moment_nn * basis * (weight * scale));
            }
        }
        weights.iter_mut().for_each(|weight| *weight *= basis);

        let samples = weights.len();
        let all = functions + 3 * self.order;
        let mut sampled = Vec::with_capacity(samples * 3 * all);
        for (u, v) in columns(&rotations.parts[0]).zip(columns(&rotations.parts[1])) {
            for moment in 0..3 {
                let each = weights.iter().zip(u[first..].iter().zip(&v[first..]));
                sampled.extend(each.map(|(at, (u, v))| at[(0, moment)] * u + at[(1, moment)] * v));
            }
        }
        sampled.resize(samples * 3 * all, 0.0);
        let mut slopes = sampled[samples * 3 * functions..].chunks_mut(samples);
        for (edge, across) in across.chunks(reference.along.nrows()).enumerate() {
            for (polynomial, moment) in
                columns(&reference.along).flat_map(|column| [0, 1, 2].map(|c| (column, c)))
            {
                let column = slopes.next().expect("three for each σ");
                let each = column[reference.side(edge).start - first..].iter_mut().zip(across);
                each.zip(polynomial).for_each(|((entry, at), value)| *entry = at[moment] * value);
            }
        }
        let sampled = DMatrix::from_vec(samples, 3 * all, sampled);
        let mut work: Vec<_> = product_from(&reference.moments, first, &sampled).data.into();

        // Less θ·div m.
        let [[uu, uv], [vu, vv]] =
            rotations.moment_integrals.each_ref().map(|row| row.each_ref().map(columns));
        for (sums, ((uu, uv), (vu, vv))) in
            work.chunks_mut(3 * moments).zip(uu.zip(uv).zip(vu.zip(vv)))
        {
            for (sums, shares) in sums.chunks_mut(moments).zip(basis.column_iter()) {
                for (at, sum) in sums.iter_mut().enumerate() {
                    *sum -= shares[0] * uu[at] + shares[1] * vv[at] + shares[2] * (uv[at] + vu[at]);
                }
            }
        }
        DMatrix::from_vec(3 * moments, all, work)
    }

    /// At each inside sample, minus its weight times Christoffel's symbols for each of [`COMPONENTS`].
    fn christoffel_terms(&self) -> Vec<Matrix2x3<f64>> {
        let reference = ReferenceTriangle::of(self.order);
        // Less their first values, so that only rounding in the bend itself is left.
        let tangents = DMatrix::from_fn(reference.inside, 4, |point, column| {
            let entry = |point: usize| self.frames[point].tangents[(column % 2, column / 2)];
            entry(point) - entry(0)
        });
        let bends = reference
            .differentiation
            .each_ref()
            .map(|differentiation| product(differentiation, &tangents));
        let at = |point: usize| {
            let symbols = COMPONENTS.map(|[a, b]| {
                let bend = Point::from_fn(|axis, _| bends[b][(point, 2 * a + axis)]);
                let twice = if a == b { 1.0 } else { 2.0 };
                self.frames[point].christoffel_symbols([a, b], bend, self.formulation.dome())
                    * twice
            });
            Matrix2x3::from_columns(&symbols) * -reference.weights[point]
        };
        (0..reference.inside).map(at).collect()
    }

    /// The upper triangle of ∫ m:S:m′ for each pair of moments, where S = RᵀR is the compliance.
    fn flexibility(&self, root: &Matrix3<f64>, basis: &Matrix3<f64>) -> DMatrix<f64> {
        let reference = ReferenceTriangle::of(self.order);
        let local = |(frame, weight): (&Frame, &f64)| {
            let moment = root * push_forward(&frame.jacobian) * basis;
            moment.transpose() * moment * (weight / frame.det_j)
        };
        let locals: Vec<_> =
            self.frames[..reference.inside].iter().zip(&reference.weights).map(local).collect();
        let values = reference.moments.columns(0, reference.inside);
        let moments = values.nrows();
        let by_sample = values.transpose();
        let mut flexibility = DMatrix::zeros(3 * moments, 3 * moments);
        for (i, j) in (0..3).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let factors = Vec::from_iter(locals.iter().map(|local| local[(i, j)]));
            let block = product_from(&reference.moments, 0, &scaled_rows(&by_sample, &factors));
            flexibility.view_mut((j * moments, i * moments), (moments, moments)).copy_from(&block);
        }
        flexibility
    }
}

/// m ↦ J·m·Jᵀ, on a symmetric tensor's three components.
pub(crate) fn push_forward(jacobian: &Matrix2<f64>) -> Matrix3<f64> {
    let [[a, c], [b, d]]: [[f64; 2]; 2] = (*jacobian).into();
    Matrix3::new(a * a, b * b, 2.0 * a * b, c * c, d * d, 2.0 * c * d, a * c, b * d, a * d + b * c)
}

//! The bending and shear of one cell of a plate or shell.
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

use nalgebra::{DMatrix, Matrix2, Matrix2xX, Matrix3, Vector3};

use super::frame::Frame;
use super::reference::{Reference, Sample, corner};
use super::{PlaneMesh, Theory};
use crate::basis::triangle::{self, EDGES};
use crate::elements::gram;
use crate::outline::Point;
use crate::{Elasticity, MeshError};

const SHEAR_FACTOR: f64 = 5.0 / 6.0;
/// The pairs of coordinates of a moment's three components.
const COMPONENTS: [[usize; 2]; 3] = [[0, 0], [1, 1], [0, 1]];

/// One cell. Its functions are the fields' in turn, then γ's if it shears, then each edge's σ.
pub(super) struct Bending<'a> {
    pub(super) mesh: &'a PlaneMesh,
    pub(super) cell: usize,
    pub(super) order: usize,
    pub(super) theory: Theory,
    pub(super) thickness_m: f64,
    /// At the inside samples.
    pub(super) frames: &'a [Frame],
}

impl Bending<'_> {
    /// Adds its stiffness, and its rotary inertia if it shears.
    pub(super) fn add_to(
        &self,
        [stiffness, mass]: &mut [DMatrix<f64>; 2],
        material: &Elasticity,
    ) -> Result<(), MeshError> {
        let samples = &Reference::of(self.order).inside;
        let directions = self.theory.directions();
        let turns: Vec<_> = samples
            .iter()
            .zip(self.frames)
            .map(|(at, frame)| self.turns(at, frame, &directions))
            .collect();

        // With the flexibility A = LLᵀ and the work F, the stiffness is FᵀA⁻¹F.
        // The moments are recombined to suit the cell's middle, or a thin cell's A would be singular.
        let basis = carried(&self.frames[self.frames.len() / 2].to_axes.transpose());
        let (own, moments) =
            (self.work(&turns, &directions), triangle::function_count(self.order - 1));
        let mut work = DMatrix::zeros(own.nrows(), own.ncols());
        let columns =
            work.as_mut_slice().chunks_mut(3 * moments).zip(own.as_slice().chunks(3 * moments));
        for (mixed, parts) in columns {
            for (mixed, shares) in mixed.chunks_mut(moments).zip(basis.column_iter()) {
                for (part, share) in parts.chunks(moments).zip(&shares) {
                    mixed.iter_mut().zip(part).for_each(|(sum, value)| *sum += share * value);
                }
            }
        }
        let flexibility =
            self.flexibility(material, &basis).cholesky().ok_or(MeshError::Degenerate)?;
        flexibility.l_dirty().solve_lower_triangular_mut(&mut work);
        *stiffness += gram(&work);

        if self.theory.shears() {
            let (all, shears) = (turns[0].ncols(), samples[0].shears.ncols());
            let root = material.stiffness_root(&[4, 5]).fixed_view::<2, 2>(0, 0)
                * (SHEAR_FACTOR * self.thickness_m).sqrt();
            let inertia = material.density_kg_m3 * self.thickness_m.powi(3) / 12.0;
            let (mut sheared, mut turned) =
                (DMatrix::zeros(2 * samples.len(), shears), DMatrix::zeros(2 * samples.len(), all));
            for (index, (at, frame)) in samples.iter().zip(self.frames).enumerate() {
                let to_axes = frame.to_axes * (at.weight * frame.stretch).sqrt();
                sheared.rows_mut(2 * index, 2).copy_from(&(root * to_axes * &at.shears));
                turned
                    .rows_mut(2 * index, 2)
                    .copy_from(&(to_axes * inertia.sqrt() * &turns[index]));
            }
            let (mut shear_block, mut turn_block) = (
                stiffness.view_mut((all - shears, all - shears), (shears, shears)),
                mass.view_mut((0, 0), (all, all)),
            );
            shear_block += gram(&sheared);
            turn_block += gram(&turned);
        }
        Ok(())
    }

    /// θ's components along the cell's coordinates, for each function but the σ.
    fn turns(&self, at: &Sample, frame: &Frame, directions: &[Vector3<f64>]) -> Matrix2xX<f64> {
        let (count, shears) =
            (at.slopes.ncols(), if self.theory.shears() { at.shears.ncols() } else { 0 });
        let mut turns = Matrix2xX::zeros(directions.len() * count + shears);
        for (field, direction) in directions.iter().enumerate() {
            turns
                .columns_mut(field * count, count)
                .copy_from(&(&at.slopes * frame.normal.dot(direction)));
        }
        turns
            .columns_mut(directions.len() * count, shears)
            .copy_from(&-at.shears.columns(0, shears));
        turns
    }

    /// ∫ κ:m for each moment and each function.
    fn work(&self, turns: &[Matrix2xX<f64>], directions: &[Vector3<f64>]) -> DMatrix<f64> {
        let reference = Reference::of(self.order);
        let (moments, functions) = (triangle::function_count(self.order - 1), turns[0].ncols());
        let points = reference.inside.len() + reference.sides.iter().map(Vec::len).sum::<usize>();
        // The work is Σ weights·θ over all the samples, and then that of σ.
        let (mut weights, mut all_turns) =
            (DMatrix::zeros(3 * moments, 2 * points), DMatrix::zeros(2 * points, functions));
        let mut work = DMatrix::zeros(3 * moments, functions + 3 * self.order);

        let bends = self.bends();
        for (point, (at, frame)) in reference.inside.iter().zip(self.frames).enumerate() {
            let connections = [0, 1, 2].map(|index| {
                let twice = if index == 2 { 2.0 } else { 1.0 };
                frame.connection(
                    COMPONENTS[index],
                    bends[index].row(point).transpose().fixed_resize(0.0),
                    self.theory.dome(),
                ) * twice
            });
            all_turns.rows_mut(2 * point, 2).copy_from(&turns[point]);
            set_weights(&mut weights, point, |component, moment| {
                -(applied(component, at.slopes.column(moment).into())
                    + connections[component] * at.values[moment])
                    * at.weight
            });
        }

        let mut point = reference.inside.len();
        for (edge, (samples, [from, to])) in reference.sides.iter().zip(EDGES).enumerate() {
            let (along, outward) =
                (corner(to) - corner(from), [-Point::y(), -Point::x(), Point::repeat(1.0)][edge]);
            for (at, polynomials) in samples {
                let frame =
                    Frame::new(self.mesh.map(self.cell, self.order, at.place), self.theory.dome());
                let (tangent, normal) = (frame.jacobian * along, frame.to_axes * outward);
                let normal_part = frame.to_axes.transpose() * normal / normal.norm_squared();
                let moment_nn = |component: usize| applied(component, outward).dot(&outward);
                all_turns.rows_mut(2 * point, 2).copy_from(&self.turns(at, &frame, directions));
                set_weights(&mut weights, point, |component, moment| {
                    (applied(component, outward) - normal_part * moment_nn(component))
                        * (at.weight * at.values[moment])
                });
                // σ is θ's part to the right of the edge, times the edge's length.
                let scale = at.weight * normal.perp(&tangent).signum() * frame.stretch
                    / tangent.norm_squared();
                for (degree, polynomial) in polynomials.iter().enumerate() {
                    let mut column = work.column_mut(functions + edge * self.order + degree);
                    for (component, sums) in column.as_mut_slice().chunks_mut(moments).enumerate() {
                        let factor = scale * polynomial * moment_nn(component);
                        sums.iter_mut()
                            .zip(at.values.iter())
                            .for_each(|(sum, value)| *sum += factor * value);
                    }
                }
                point += 1;
            }
        }
        work.columns_mut(0, functions).gemm(1.0, &weights, &all_turns, 0.0);
        work
    }

    /// For each of [`COMPONENTS`], the plan's second derivative at each sample.
    fn bends(&self) -> [DMatrix<f64>; 3] {
        COMPONENTS.map(|[a, b]| {
            // Less its first value, so that a straight cell gives exactly zero.
            let tangent = |point: usize, axis: usize| {
                self.frames[point].tangents[(axis, a)] - self.frames[0].tangents[(axis, a)]
            };
            &Reference::of(self.order).differences[b]
                * DMatrix::from_fn(self.frames.len(), 2, tangent)
        })
    }

    /// ∫ m:S:m′ for each pair of moments, where S is the compliance in bending.
    fn flexibility(&self, material: &Elasticity, basis: &Matrix3<f64>) -> DMatrix<f64> {
        let (samples, moments) =
            (&Reference::of(self.order).inside, triangle::function_count(self.order - 1));
        let compliance = material.plane_compliance() * (12.0 / self.thickness_m.powi(3));
        let local = |(at, frame): (&Sample, &Frame)| {
            let moment = carried(&frame.jacobian) * basis;
            moment.transpose() * compliance * moment * (at.weight / frame.stretch)
        };
        let locals: Vec<_> = samples.iter().zip(self.frames).map(local).collect();
        let values =
            DMatrix::from_fn(moments, samples.len(), |moment, point| samples[point].values[moment]);
        // A Cholesky factorisation reads only the lower triangle.
        let mut flexibility = DMatrix::zeros(3 * moments, 3 * moments);
        for (i, j) in (0..3).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let mut weighted = values.transpose();
            for column in weighted.as_mut_slice().chunks_mut(samples.len()) {
                column.iter_mut().zip(&locals).for_each(|(value, local)| *value *= local[(i, j)]);
            }
            flexibility
                .view_mut((i * moments, j * moments), (moments, moments))
                .gemm(1.0, &values, &weighted, 0.0);
        }
        flexibility
    }
}

/// Fills one sample's two columns, from the weight of each component of each moment.
fn set_weights(weights: &mut DMatrix<f64>, point: usize, weight: impl Fn(usize, usize) -> Point) {
    let rows = weights.nrows();
    let (first, second) = weights.as_mut_slice()[2 * point * rows..].split_at_mut(rows);
    let components = first.chunks_mut(rows / 3).zip(second.chunks_mut(rows / 3));
    for (component, (first, second)) in components.enumerate() {
        for (moment, (x, y)) in first.iter_mut().zip(second).enumerate() {
            [*x, *y] = weight(component, moment).into();
        }
    }
}

/// m ↦ J·m·Jᵀ, on a symmetric tensor's three components.
pub(super) fn carried(jacobian: &Matrix2<f64>) -> Matrix3<f64> {
    let [[a, c], [b, d]]: [[f64; 2]; 2] = (*jacobian).into();
    Matrix3::new(a * a, b * b, 2.0 * a * b, c * c, d * d, 2.0 * c * d, a * c, b * d, a * d + b * c)
}

/// The unit moment of one of [`COMPONENTS`], times a vector.
fn applied(component: usize, vector: Point) -> Point {
    [Point::new(vector.x, 0.0), Point::new(0.0, vector.y), vector.yx()][component]
}

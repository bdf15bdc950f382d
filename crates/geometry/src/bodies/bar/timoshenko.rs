//! A bar as a Timoshenko beam: deflection w and section rotation ψ along a line.
//!
//! Twice its strain energy is ∫ EI ψ′² + κGA (w′ − ψ)², and its inertia is ∫ ρA w² + ρI ψ².
//! E and G are Young's and the shear modulus, ρ the density, A the section's area, I its second moment
//! and κ = 5/6. A prime is a derivative along the bar.

use nalgebra::{DMatrix, DVector, DVectorView};
use nalgebra_sparse::{CooMatrix, CscMatrix};

use super::shape::BarShape;
use crate::fem::basis::jet::Jet;
use crate::fem::basis::line;
use crate::fem::elasticity::{Elasticity, SHEAR_FACTOR};

const ORDER: usize = 4;
/// Unknowns that each element adds: w and ψ in turn, for all but its last function.
const STRIDE: usize = 2 * ORDER;

/// Line elements along a bar's underside.
///
/// They are tied to its points and not to lengths, so they also fit any bar with those points
/// moved a little. That gives dK and dM.
#[derive(Debug, Clone)]
pub struct TimoshenkoBeam {
    /// Each element's stretch of the underside, and where in it the element starts and ends.
    elements: Vec<(usize, [f64; 2])>,
    /// Each Gauss point's place in 0..1, its weight, and the shape functions there.
    points: Vec<(f64, f64, Vec<Jet>)>,
}

/// One term of an energy: `weight` times the square of `operator` · unknowns.
struct Term {
    weight: f64,
    operator: [f64; STRIDE + 2],
}

impl TimoshenkoBeam {
    /// Divides a bar finely enough for its lowest `modes`.
    pub fn new(shape: &BarShape, modes: usize) -> Self {
        let mut elements = Vec::new();
        for (stretch, ends) in shape.underside.windows(2).enumerate() {
            let share = (ends[1][0] - ends[0][0]) / shape.length_m;
            // A step has no length, and so no energy in this theory.
            let pieces =
                if share < 1e-5 { 0 } else { (share * (modes + 2) as f64).ceil() as usize };
            elements.extend(
                (0..pieces).map(|piece| {
                    (stretch, [piece, piece + 1].map(|end| end as f64 / pieces as f64))
                }),
            );
        }
        let point = |&(s, weight): &(f64, f64)| {
            (0.5 + 0.5 * s, 0.5 * weight, line::shape_functions(ORDER, s))
        };
        Self { elements, points: line::gauss(ORDER + 2).iter().map(point).collect() }
    }

    /// The lower triangles of K and M, per metre of width.
    pub fn matrices(&self, shape: &BarShape, material: &Elasticity) -> [CscMatrix<f64>; 2] {
        let size = STRIDE * self.elements.len() + 2;
        let mut matrices = [CooMatrix::new(size, size), CooMatrix::new(size, size)];
        for element in 0..self.elements.len() {
            let mut blocks = [(); 2].map(|()| DMatrix::zeros(STRIDE + 2, STRIDE + 2));
            self.visit_terms(element, shape, material, |energy, term| {
                let operator = DVector::from_row_slice(&term.operator);
                blocks[energy].ger(term.weight, &operator, &operator, 1.0);
            });
            for (matrix, block) in matrices.iter_mut().zip(blocks) {
                for (i, j) in (0..STRIDE + 2).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                    matrix.push(STRIDE * element + i, STRIDE * element + j, block[(i, j)]);
                }
            }
        }
        matrices.each_ref().map(CscMatrix::from)
    }

    /// φᵀKφ / φᵀMφ for a motion φ.
    pub fn rayleigh_quotient(
        &self,
        shape: &BarShape,
        material: &Elasticity,
        motion: DVectorView<'_, f64>,
    ) -> f64 {
        let mut energies = [0.0; 2];
        for element in 0..self.elements.len() {
            let local = &motion.as_slice()[STRIDE * element..];
            self.visit_terms(element, shape, material, |energy, term| {
                let value: f64 = term.operator.iter().zip(local).map(|(a, b)| a * b).sum();
                energies[energy] += term.weight * value * value;
            });
        }
        energies[0] / energies[1]
    }

    /// The first and the last place along the bar at which a motion's deflection changes sign.
    pub fn outer_nodes_m(
        &self,
        shape: &BarShape,
        motion: DVectorView<'_, f64>,
    ) -> Option<[f64; 2]> {
        let mut samples = Vec::new();
        for (element, &(stretch, [start, end])) in self.elements.iter().enumerate() {
            let [x0, x1] = [stretch, stretch + 1].map(|corner| shape.underside[corner][0]);
            let deflections = motion.as_slice()[STRIDE * element..].iter().step_by(2);
            for (place, _, functions) in &self.points {
                let terms = functions.iter().zip(deflections.clone());
                let deflection = terms.map(|(function, value)| function.0[0] * value).sum();
                samples.push([x0 + (x1 - x0) * (start + (end - start) * place), deflection]);
            }
        }
        samples.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut nodes_m = samples.windows(2).filter_map(|ends| {
            let [[x0, w0], [x1, w1]] = [ends[0], ends[1]];
            ((w0 < 0.0) != (w1 < 0.0)).then(|| x0 + (x1 - x0) * w0 / (w0 - w1))
        });
        Some([nodes_m.next()?, nodes_m.next_back()?])
    }

    /// Calls `visit` with each term of the stiffness (0) and of the inertia (1).
    fn visit_terms(
        &self,
        element: usize,
        shape: &BarShape,
        material: &Elasticity,
        mut visit: impl FnMut(usize, Term),
    ) {
        let (stretch, [start, end]) = self.elements[element];
        let [x0, h0] = shape.underside[stretch];
        let [x1, h1] = shape.underside[stretch + 1];
        let length_m = (x1 - x0) * (end - start);
        for (place, weight, functions) in &self.points {
            let thickness_m = h0 + (h1 - h0) * (start + (end - start) * place);
            let area = weight * length_m * thickness_m;
            let second_moment = area * thickness_m * thickness_m / 12.0;
            // Each operator is given as its multiples of w, w′, ψ and ψ′.
            let terms = [
                (0, material.young_pa[0] * second_moment, [[0.0, 0.0], [0.0, 1.0]]),
                (0, SHEAR_FACTOR * material.shear_pa[1] * area, [[0.0, 1.0], [-1.0, 0.0]]),
                (1, material.density_kg_m3 * area, [[1.0, 0.0], [0.0, 0.0]]),
                (1, material.density_kg_m3 * second_moment, [[0.0, 0.0], [1.0, 0.0]]),
            ];
            for (energy, weight, multiples) in terms {
                let operator = std::array::from_fn(|unknown| {
                    let Jet([value, slope, _]) = functions[unknown / 2];
                    let [of_value, of_slope] = multiples[unknown % 2];
                    of_value * value + of_slope * slope * 2.0 / length_m
                });
                visit(energy, Term { weight, operator });
            }
        }
    }
}

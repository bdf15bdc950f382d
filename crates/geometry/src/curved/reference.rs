//! The reference triangle's functions, tabulated once for each order.

use std::sync::OnceLock;

use nalgebra::{DMatrix, DVector, Matrix2xX};

use super::MOST_ORDER;
use crate::basis::triangle::{self, EDGES};
use crate::basis::{Jet, line};
use crate::outline::Point;

/// The functions at one quadrature point.
pub(super) struct Sample {
    pub(super) place: Point,
    pub(super) weight: f64,
    pub(super) values: DVector<f64>,
    pub(super) slopes: Matrix2xX<f64>,
    /// Vectors whose tangential part is continuous across edges; see [`shear_functions`].
    pub(super) shears: Matrix2xX<f64>,
}

/// The tables of one order.
pub(super) struct Reference {
    pub(super) inside: Vec<Sample>,
    /// For each of [`EDGES`], its samples, each with Legendre's polynomials along it.
    pub(super) sides: [Vec<(Sample, Vec<f64>)>; 3],
    /// From a polynomial's values at the inside samples to its two slopes there.
    pub(super) differences: [DMatrix<f64>; 2],
}

/// The reference triangle's corners.
pub(super) fn corner(index: usize) -> Point {
    [Point::zeros(), Point::x(), Point::y()][index]
}

impl Reference {
    pub(super) fn of(order: usize) -> &'static Self {
        static TABLES: [OnceLock<Reference>; MOST_ORDER + 1] =
            [const { OnceLock::new() }; MOST_ORDER + 1];
        TABLES[order].get_or_init(|| Self::new(order))
    }

    fn new(order: usize) -> Self {
        // One order more than a straight triangle needs, for curves and for a revolved body's radius.
        let inside: Vec<_> = triangle::quadrature(order + 1)
            .into_iter()
            .map(|(place, weight)| Sample::new(order, place.into(), weight))
            .collect();
        let side = |[from, to]: [usize; 2]| {
            let sample = |(s, weight): (f64, f64)| {
                let along = line::legendre(order - 1, s).iter().map(|jet| jet.0[0]).collect();
                (
                    Sample::new(order, corner(from).lerp(&corner(to), 0.5 + 0.5 * s), 0.5 * weight),
                    along,
                )
            };
            line::gauss(order + 1).into_iter().map(sample).collect()
        };

        let table = |entry: &dyn Fn(&Sample, usize) -> f64| {
            DMatrix::from_fn(inside.len(), triangle::function_count(order), |row, column| {
                entry(&inside[row], column)
            })
        };
        let (values, weighted) =
            (table(&|at, i| at.values[i]), table(&|at, i| at.weight * at.values[i]).transpose());
        let fit = (&weighted * values)
            .cholesky()
            .expect("the functions are independent")
            .solve(&weighted);
        let differences = [0, 1].map(|axis| table(&|at, i| at.slopes[(axis, i)]) * &fit);
        Self { sides: EDGES.map(side), differences, inside }
    }
}

impl Sample {
    fn new(order: usize, place: Point, weight: f64) -> Self {
        let functions = triangle::shape_functions(order, place.into());
        Self {
            place,
            weight,
            values: DVector::from_iterator(functions.len(), functions.iter().map(|jet| jet.0[0])),
            slopes: Matrix2xX::from_columns(&functions.iter().map(gradient).collect::<Vec<_>>()),
            shears: Matrix2xX::from_columns(&shear_functions(order, &functions)),
        }
    }
}

fn gradient(jet: &Jet) -> Point {
    Point::new(jet.0[1], jet.0[2])
}

/// Nédélec's functions, which span the vector polynomials of degree `order` − 1.
///
/// For each degree d from 1 there is one on each edge and then, from d = 3, 2d − 3 inside.
fn shear_functions(order: usize, scalars: &[Jet]) -> Vec<Point> {
    let (share, slope) =
        (|index: usize| scalars[index].0[0], |index: usize| gradient(&scalars[index]));
    let mut functions = EDGES.map(|[a, b]| slope(b) * share(a) - slope(a) * share(b)).to_vec();
    let bubble = |a: usize, b: usize, c: usize| slope(c) * (share(a) * share(b));
    let across = line::scaled_jacobi(order, 0.0, scalars[1] - scalars[0], scalars[0] + scalars[1]);
    let up = line::legendre(order, 2.0 * share(2) - 1.0);
    for degree in 2..=order {
        let first = triangle::function_count(degree - 1);
        functions.extend((first..first + 3).map(slope));
        if let Some(rest) = degree.checked_sub(3) {
            for base in 0..=rest {
                let factor = across[base].0[0] * up[rest - base].0[0];
                functions.extend([bubble(1, 2, 0) * factor, bubble(0, 2, 1) * factor]);
            }
            // With a factor of the third share, this family would be a sum of the other two.
            functions.push(bubble(0, 1, 2) * across[rest].0[0]);
        }
    }
    functions
}

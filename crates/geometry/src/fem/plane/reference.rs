//! The reference triangle's functions, tabulated once for each order.

use std::ops::Range;
use std::sync::OnceLock;

use eigentone_outline::Point;
use nalgebra::DMatrix;

use crate::fem::basis::jet::Jet;
use crate::fem::basis::triangle::{CORNERS, EDGES};
use crate::fem::basis::{MAX_ORDER, line, triangle};
use crate::fem::dense::{gram, product, scaled_rows};

/// The tables of one order. Each has a row for each sample and a column for each function.
pub(crate) struct ReferenceTriangle {
    /// The samples inside, and then those along each of [`EDGES`].
    pub(crate) places: Vec<Point>,
    pub(crate) weights: Vec<f64>,
    /// The number of samples inside the triangle.
    pub(crate) inside: usize,
    pub(crate) values: DMatrix<f64>,
    pub(crate) slopes: [DMatrix<f64>; 2],
    /// Vectors whose tangential part is continuous across edges; see [`shear_functions`].
    pub(crate) shears: [DMatrix<f64>; 2],
    /// Legendre's polynomials at the samples of one edge.
    pub(crate) along: DMatrix<f64>,
    /// ∫ of each product of two functions.
    pub(crate) mass: DMatrix<f64>,
    /// Orthonormal polynomials of one degree less, as rows.
    pub(crate) moments: DMatrix<f64>,
    /// The two slopes of the [`Self::moments`] at the inside samples, times the weights.
    pub(crate) moment_slopes: [DMatrix<f64>; 2],
    /// The matrices that take a polynomial's values at the inside samples to its two slopes there.
    pub(crate) differentiation: [DMatrix<f64>; 2],
}

impl ReferenceTriangle {
    pub(crate) fn of(order: usize) -> &'static Self {
        static TABLES: [OnceLock<ReferenceTriangle>; MAX_ORDER + 1] =
            [const { OnceLock::new() }; MAX_ORDER + 1];
        TABLES[order].get_or_init(|| Self::new(order))
    }

    /// The samples along one edge.
    pub(crate) fn side(&self, edge: usize) -> Range<usize> {
        let first = self.inside + edge * self.along.nrows();
        first..first + self.along.nrows()
    }

    fn new(order: usize) -> Self {
        // One order more than a straight triangle needs, for curves and for a revolved body's radius.
        let within = triangle::quadrature(order + 1);
        let gauss = line::gauss(order + 1);
        let on_side = |[from, to]: [usize; 2]| {
            let at = move |s: f64| CORNERS[from].lerp(&CORNERS[to], 0.5 + 0.5 * s);
            gauss.iter().map(move |&(s, weight)| (at(s), 0.5 * weight))
        };
        let inside = within.len();
        let all = within.into_iter().map(|at| (at.0.into(), at.1));
        let (places, weights): (Vec<Point>, Vec<_>) =
            all.chain(EDGES.into_iter().flat_map(on_side)).unzip();

        let jets: Vec<_> =
            places.iter().map(|&place| triangle::shape_functions(order, place.into())).collect();
        let vectors: Vec<_> = jets.iter().map(|jets| shear_functions(order, jets)).collect();
        let [values, along_u, along_v] = [0, 1, 2]
            .map(|part| DMatrix::from_fn(jets.len(), jets[0].len(), |i, j| jets[i][j].0[part]));
        let shears = [0, 1]
            .map(|axis| DMatrix::from_fn(jets.len(), vectors[0].len(), |i, j| vectors[i][j][axis]));
        let legendre: Vec<_> = gauss.iter().map(|at| line::legendre(order - 1, at.0)).collect();

        let roots: Vec<_> = weights[..inside].iter().map(|weight| weight.sqrt()).collect();
        let mass = gram(&scaled_rows(&values, &roots));
        let root = mass.clone().cholesky().expect("the functions are independent");
        let to_orthonormal = root
            .l_dirty()
            .solve_lower_triangular(&DMatrix::identity(mass.nrows(), mass.nrows()))
            .expect("it is definite");
        let whole = |table: &DMatrix<f64>| product(&to_orthonormal, &table.transpose());
        let fit =
            product(&to_orthonormal.transpose(), &whole(&scaled_rows(&values, &weights[..inside])));
        let orthonormal = |table: &DMatrix<f64>| {
            whole(table).rows(0, triangle::function_count(order - 1)).into_owned()
        };
        let slopes = [along_u, along_v];
        Self {
            along: DMatrix::from_fn(gauss.len(), order, |i, j| legendre[i][j].0[0]),
            moments: orthonormal(&values),
            moment_slopes: slopes
                .each_ref()
                .map(|table| orthonormal(&scaled_rows(table, &weights[..inside]))),
            differentiation: slopes
                .each_ref()
                .map(|table| product(&table.rows(0, inside).into_owned(), &fit)),
            places,
            weights,
            inside,
            values,
            slopes,
            shears,
            mass,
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
    let share = |index: usize| scalars[index].0[0];
    let slope = |index: usize| gradient(&scalars[index]);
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

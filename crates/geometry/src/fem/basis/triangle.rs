//! Polynomials and quadrature on the triangle (0, 0), (1, 0), (0, 1).

use eigentone_outline::Point;

use super::jet::Jet;
use crate::fem::basis::line;

pub(crate) const CORNERS: [Point; 3] =
    [Point::new(0.0, 0.0), Point::new(1.0, 0.0), Point::new(0.0, 1.0)];

/// The corners that each edge joins, lower first, so that neighbours agree on its direction.
pub(crate) const EDGES: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

/// How many functions there are up to `order`.
pub(crate) fn function_count(order: usize) -> usize {
    (order + 1) * (order + 2) / 2
}

/// The three corner functions, then for each degree d from 2: one on each edge and d − 2 inside.
pub(crate) fn shape_functions(order: usize, [u, v]: [f64; 2]) -> Vec<Jet> {
    let corners = [Jet([1.0 - u - v, -1.0, -1.0]), Jet([u, 1.0, 0.0]), Jet([v, 0.0, 1.0])];
    let edges = EDGES.map(|[a, b]| {
        line::scaled_bubbles(order, corners[b] - corners[a], corners[a] + corners[b])
            .collect::<Vec<_>>()
    });
    let height = corners[2] * 2.0 - Jet::ONE;
    let rising: Vec<_> = (2..order)
        .map(|base| {
            line::scaled_jacobi(order - 1 - base, 2.0 * base as f64 - 1.0, height, Jet::ONE)
        })
        .collect();

    let mut functions = corners.to_vec();
    for degree in 2..=order {
        functions.extend(edges.iter().map(|edge| edge[degree - 2]));
        functions.extend(
            (2..degree)
                .map(|base| edges[0][base - 2] * corners[2] * rising[base - 2][degree - 1 - base]),
        );
    }
    functions
}

/// Points and weights that integrate a product of two functions of `order` exactly.
pub(crate) fn quadrature(order: usize) -> Vec<([f64; 2], f64)> {
    let unit: Vec<_> =
        line::gauss(order + 1).iter().map(|(s, weight)| (0.5 + 0.5 * s, 0.5 * weight)).collect();
    let row = |&(v, outer): &(f64, f64)| {
        unit.iter().map(move |&(u, inner)| ([u * (1.0 - v), v], inner * outer * (1.0 - v)))
    };
    unit.iter().flat_map(row).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use nalgebra::DMatrix;

    use super::*;

    #[test]
    fn quadrature_integrates_monomials_exactly() {
        let factorial = |n: i32| (1..=n).map(f64::from).product::<f64>();
        for a in 0..=10 {
            let b = 10 - a;
            let integral: f64 =
                quadrature(5).iter().map(|([u, v], weight)| weight * u.powi(a) * v.powi(b)).sum();
            assert!((integral / (factorial(a) * factorial(b) / factorial(12)) - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_functions_span_every_polynomial_of_their_order() {
        let order = 6;
        let points = quadrature(order + 1);
        let values = DMatrix::from_fn(points.len(), function_count(order), |i, j| {
            shape_functions(order, points[i].0)[j].0[0]
        });
        let fit = values.clone().svd(true, true);
        assert_eq!(fit.rank(1e-6), function_count(order));
        for power in 0..=order as i32 {
            let monomial = DMatrix::from_fn(points.len(), 1, |i, _| {
                points[i].0[0].powi(power) * points[i].0[1].powi(6 - power)
            });
            assert!((&values * fit.solve(&monomial, 0.0).unwrap() - monomial).amax() < 1e-10);
        }
    }
}

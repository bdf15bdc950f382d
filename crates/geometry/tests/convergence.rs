//! The rate at which real elements close on an exact eigenvalue, against the rate that theory gives.
//!
//! With polynomials of order p and elements of size h, a conforming element's eigenvalue
//! has an error that goes as h^(2p). A plate's mixed elements err to either side, so on unstructured
//! meshes their error has no steady slope; the answer key covers them.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::Arc;

use eigentone_geometry::{Elasticity, Elements, Formulation, PlaneElements, PlaneMeshing};
use eigentone_outline::Region;
use nalgebra::DMatrix;
use serde_json::json;

const LENGTH_M: f64 = 1.0;
const THICKNESS_M: f64 = 0.01;
const DENSITY_KG_M3: f64 = 1000.0;
const YOUNG_PA: f64 = 1e9;

/// The number of elements in a free strip, and its ω² that is nearest to the exact one.
fn solve(formulation: Formulation, order: usize, size_m: f64, exact: f64) -> (f64, f64) {
    let outline = json!({ "shape": "rectangle", "width_mm": 1e3 * LENGTH_M, "height_mm": 400 });
    let region = Region::new("outline", &serde_json::from_value(outline).unwrap(), &[]).unwrap();
    let meshing = PlaneMeshing { largest_m: size_m, corner_cents: 1e9, ..Default::default() };
    let elements = PlaneElements::new(Arc::new(meshing.mesh(&region).unwrap()), formulation, order);
    // With no Poisson effect the strip moves exactly as a rod or a beam does.
    let material = json!({ "density_kg_m3": DENSITY_KG_M3, "young_gpa": YOUNG_PA / 1e9, "poisson": 0, "loss_factor": 0.001 });
    let material = Elasticity::new(&serde_json::from_value(material).unwrap());

    let mut numbers = BTreeMap::new();
    for function in (0..elements.count()).flat_map(|element| elements.functions(element)) {
        let next = numbers.len();
        numbers.entry(function).or_insert(next);
    }
    let mut global = [(); 2].map(|()| DMatrix::<f64>::zeros(numbers.len(), numbers.len()));
    for element in 0..elements.count() {
        let places: Vec<_> =
            elements.functions(element).iter().map(|function| numbers[function]).collect();
        for (sum, local) in global.iter_mut().zip(elements.matrices(element, &material).unwrap()) {
            for (row, column) in
                (0..places.len()).flat_map(|row| (0..places.len()).map(move |column| (row, column)))
            {
                sum[(places[row], places[column])] += local[(row, column)];
            }
        }
    }
    let [stiffness, mass] = global;
    // K + σM is positive definite, even where a rigid motion has no stiffness or a rotation no mass.
    let factor = (stiffness + &mass * exact).cholesky().unwrap().unpack();
    let half = factor.solve_lower_triangular(&mass).unwrap();
    let inverses =
        factor.solve_lower_triangular(&half.transpose()).unwrap().symmetric_eigenvalues();
    let values = inverses.iter().map(|inverse| inverse.recip() - exact);
    (
        elements.count() as f64,
        values.min_by(|a, b| (a - exact).abs().total_cmp(&(b - exact).abs())).unwrap(),
    )
}

/// The slope of ln(error) against ln(h), by least squares over several meshes.
fn rate(formulation: Formulation, order: usize, exact: f64) -> f64 {
    let points = [0.2, 0.16, 0.13, 0.1, 0.08].map(|size_m| {
        let (count, value) = solve(formulation, order, size_m, exact);
        [-0.5 * count.ln(), (value - exact).abs().ln()]
    });
    let mean =
        |of: &dyn Fn(&[f64; 2]) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let middle = mean(&|[log_size, _]| *log_size);

    mean(&|[log_size, log_error]| (log_size - middle) * log_error)
        / mean(&|[log_size, _]| (log_size - middle).powi(2))
}

#[test]
fn a_membranes_error_falls_as_the_size_to_twice_the_order() {
    let membrane = Formulation::Membrane { thickness_m: THICKNESS_M, tension_n_m: 1000.0 };
    let exact = 1000.0 / (DENSITY_KG_M3 * THICKNESS_M) * (PI / LENGTH_M).powi(2);
    for order in [2, 3] {
        let found = rate(membrane, order, exact);
        assert!((found / (2 * order) as f64 - 1.0).abs() < 0.15, "{found} at order {order}");
    }
}

#[test]
fn plane_stress_has_the_same_rate() {
    let exact = YOUNG_PA / DENSITY_KG_M3 * (PI / LENGTH_M).powi(2);

    let found = rate(Formulation::PlaneStress { thickness_m: THICKNESS_M }, 2, exact);
    assert!((found / 4.0 - 1.0).abs() < 0.15, "{found}");
}

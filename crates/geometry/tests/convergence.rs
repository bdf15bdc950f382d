//! The rate at which real elements close on an exact eigenvalue, against the rate that theory gives.
//!
//! With polynomials of order p and elements of size h, an eigenvalue's error goes as h^(2(p + 1 − m)),
//! where m is the order of the derivatives in the strain energy.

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

/// The number of elements in a free strip, and its lowest ω² above its rigid motions.
fn solve(formulation: Formulation, order: usize, size_m: f64, rigid_modes: usize) -> (f64, f64) {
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
    let factor = mass.cholesky().unwrap().unpack();
    let half = factor.solve_lower_triangular(&stiffness).unwrap();
    let mut values = Vec::from_iter(
        factor
            .solve_lower_triangular(&half.transpose())
            .unwrap()
            .symmetric_eigenvalues()
            .iter()
            .copied(),
    );
    values.sort_by(f64::total_cmp);
    (elements.count() as f64, values[rigid_modes])
}

/// The slope of ln(error) against ln(h), between a coarse mesh and a fine one.
fn rate(formulation: Formulation, order: usize, rigid_modes: usize, exact: f64) -> f64 {
    let [(few, coarse), (many, fine)] =
        [0.3, 0.1].map(|size_m| solve(formulation, order, size_m, rigid_modes));
    ((coarse - exact) / (fine - exact)).abs().ln() / (many / few).sqrt().ln()
}

#[test]
fn a_membranes_error_falls_as_the_size_to_twice_the_order() {
    let membrane = Formulation::Membrane { thickness_m: THICKNESS_M, tension_n_m: 1000.0 };
    let exact = 1000.0 / (DENSITY_KG_M3 * THICKNESS_M) * (PI / LENGTH_M).powi(2);
    for order in [2, 3] {
        let found = rate(membrane, order, 1, exact);
        assert!((found / (2 * order) as f64 - 1.0).abs() < 0.15, "{found} at order {order}");
    }
}

#[test]
fn plane_stress_has_the_same_rate() {
    let exact = YOUNG_PA / DENSITY_KG_M3 * (PI / LENGTH_M).powi(2);
    // Three rigid motions and one bending mode lie below the first axial one.
    let found = rate(Formulation::PlaneStress { thickness_m: THICKNESS_M }, 2, 4, exact);
    assert!((found / 4.0 - 1.0).abs() < 0.15, "{found}");
}

#[test]
fn a_thin_plates_error_falls_two_powers_more_slowly() {
    const FREE_BEAM_ROOT: f64 = 4.730_040_744_862_704;
    let plate = Formulation::Plate { thickness_m: THICKNESS_M, shears: false };
    let exact = (FREE_BEAM_ROOT / LENGTH_M).powi(4) * YOUNG_PA * THICKNESS_M.powi(2)
        / (12.0 * DENSITY_KG_M3);
    let found = rate(plate, 3, 3, exact);
    assert!((found / 4.0 - 1.0).abs() < 0.15, "{found}");
}

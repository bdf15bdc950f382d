//! Random bars' meshes, matrices and surfaces, against their exact volume and energy.

use eigentone_geometry::{
    BarMeshing, BarShape, Elasticity, Integrals, Parity, Space, Surface, Sweep, Unknowns,
};
use eigentone_model::{Bar, library};
use eigentone_solver::{Job, SymmetricMatrix};
use nalgebra::{DMatrix, Vector3};
use proptest::prelude::*;

/// Points lie on a coarse grid, so that steps, spikes, repeats and cut ends all occur.
fn bars() -> impl Strategy<Value = Bar> {
    let points = prop::collection::vec((0..=12_u32, 1..=5_u32), 0..9);
    (30.0..900.0_f64, 5.0..90.0_f64, points)
        .prop_map(|(length_mm, width_mm, mut points)| {
            points.sort_by_key(|point| point.0);
            let in_mm = |(x, depth)| [f64::from(x) / 12.0 * length_mm, 4.0 * f64::from(depth)];
            let undercut_mm = points.into_iter().map(in_mm).collect();
            Bar { length_mm, width_mm, thickness_mm: 20.0, undercut_mm }
        })
        .prop_filter("valid", |bar| bar.validate().is_ok())
}

fn volume_m3(bar: &Bar) -> f64 {
    let removed = |ends: &[[f64; 2]]| {
        (ends[1][0] - ends[0][0]) * (bar.thickness_mm - (ends[0][1] + ends[1][1]) / 2.0)
    };
    let side_mm2 =
        bar.length_mm * bar.thickness_mm - bar.undercut_mm.windows(2).map(removed).sum::<f64>();
    side_mm2 * bar.width_mm / 1e9
}

fn energy(lower: &SymmetricMatrix, motion: &DMatrix<f64>) -> f64 {
    let of_column = |j: usize| {
        let (rows, values) = lower.column(j);
        let term = |(&i, value): (&u32, &f64)| {
            (if i as usize == j { 1.0 } else { 2.0 }) * value * motion[i as usize]
        };
        motion[j] * rows.iter().zip(values).map(term).sum::<f64>()
    };
    (0..lower.size()).map(of_column).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_translation_moves_the_whole_mass_and_strains_nothing(bar in bars()) {
        let (shape, material) = (BarShape::new(&bar), Elasticity::new(&library::find("maple").unwrap()));
        let half = shape.is_mirrored();
        let meshing = BarMeshing { largest_m: [0.1, 0.012], stretch: 2.0, corner_cents: 1.0, half };
        let space = Space::new(shape.mesh(&meshing).unwrap(), 3);
        let (integrals, sweep) = (Integrals::new(&space), Sweep::new(shape.width_m, Some(Parity::Even), 2));
        let fields: Vec<_> = sweep.fields().collect();
        let order: Vec<_> = (0..space.node_count()).rev().collect();
        let unknowns = Unknowns::of_slots(&order, |_| 0..fields.len());
        let (mut upward, field) = (DMatrix::zeros(unknowns.count(), 1), fields.iter().position(|&field| field == (2, 0)).unwrap());
        for &node in order.iter().filter(|&&node| space.degree_of(node) == 1) {
            upward[unknowns.place((node, field)).unwrap()] = 1.0;
        }

        let mass_kg = material.density_kg_m3 * volume_m3(&bar) / if half { 2.0 } else { 1.0 };
        let forms = [&sweep.stiffness(&material), &sweep.inertia(&material)];
        let [stiffness, mass] = integrals.matrices(forms, &unknowns, Job::default()).unwrap();
        prop_assert!((energy(&mass, &upward) / mass_kg - 1.0).abs() < 1e-9);
        let trace: f64 = (0..stiffness.size()).map(|at| stiffness.column(at).1[0]).sum();
        prop_assert!(energy(&stiffness, &upward).abs() < 1e-12 * trace);
    }

    // By the divergence theorem, ∮ n dA = 0 and ∮ z·n_z dA is the volume.
    #[test]
    fn the_panels_close_around_the_volume(bar in bars()) {
        let panels = BarShape::new(&bar).panels(0.01);
        let open: Vector3<f64> = panels.iter().map(|panel| panel.centre.normal * panel.area_m2).sum();
        prop_assert!(open.norm() < 1e-12);
        let enclosed: f64 = panels
            .iter()
            .map(|panel| panel.centre.position_m.z * panel.centre.normal.z * panel.area_m2)
            .sum();
        prop_assert!((enclosed / volume_m3(&bar) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_strike_snaps_to_the_nearest_face() {
    let undercut_mm = vec![[100.0, 8.0], [300.0, 8.0]];
    let shape =
        BarShape::new(&Bar { length_mm: 400.0, width_mm: 50.0, thickness_mm: 20.0, undercut_mm });
    let cases = [
        ([0.5, 0.0, 1.0], [0.2, -0.025, 0.0], Vector3::z()),
        ([0.5, 0.5, 0.0], [0.2, 0.0, -0.008], -Vector3::z()),
        ([0.0, 0.5, 0.5], [0.0, 0.0, -0.01], -Vector3::x()),
        ([0.1, 1.0, 0.5], [0.04, 0.025, -0.01], Vector3::y()),
    ];
    for (fractions, position_m, normal) in cases {
        let found = shape.nearest(fractions);
        assert!((found.position_m - Vector3::from(position_m)).norm() < 1e-12, "{found:?}");
        assert!((found.normal - normal).norm() < 1e-12, "{found:?}");
    }
}

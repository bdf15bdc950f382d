//! The eigensolver against closed forms and a dense solver.

use std::f64::consts::PI;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use eigentone_solver::{
    DenseSolver, Eigenpairs, Eigensolver, Error, Job, Pencil, Search, factor_entries, small,
};
use nalgebra::DMatrix;
use nalgebra_sparse::{CooMatrix, CscMatrix};
use proptest::prelude::*;

static GO_ON: AtomicBool = AtomicBool::new(false);

fn lower(size: usize, entries: impl IntoIterator<Item = (usize, usize, f64)>) -> CscMatrix<f64> {
    let mut matrix = CooMatrix::new(size, size);
    entries.into_iter().for_each(|(i, j, value)| matrix.push(i.max(j), i.min(j), value));
    CscMatrix::from(&matrix)
}

fn whole(lower: &CscMatrix<f64>) -> DMatrix<f64> {
    let mut dense = DMatrix::from(lower);
    dense.fill_upper_triangle_with_lower_triangle();
    dense
}

fn springs(size: usize, links: impl IntoIterator<Item = (usize, usize, f64)>) -> CscMatrix<f64> {
    lower(size, links.into_iter().flat_map(|(i, j, k)| [(i, i, k), (j, j, k), (i, j, -k)]))
}

fn search(count: usize) -> Search<'static> {
    Search::new(count, -0.01, 1e-8)
}

/// Lanczos's answer, which the dense route must share wherever that is quick.
fn proven(solver: &Eigensolver, search: Search<'_>) -> Eigenpairs {
    let found = solver.lowest(search, &GO_ON).unwrap();
    let pairs = solver.complete(&found, f64::INFINITY, search, &GO_ON).unwrap().unwrap_or(found);
    if solver.unknowns() < 100 {
        let dense = OnCpu(|_, _| (), None).lowest(solver, search).unwrap();
        assert_agree(&pairs.values, &dense.values);
        assert!(dense.is_dense || pairs.values.len() < search.count.min(solver.unknowns()));
    }
    pairs
}

/// A dense solver by Cholesky's reduction, what is then done to its answer, and any failure.
struct OnCpu(fn(&mut [f64], &mut DMatrix<f64>), Option<&'static str>);

impl OnCpu {
    fn lowest(&self, solver: &Eigensolver, search: Search<'_>) -> Result<Eigenpairs, Error> {
        solver.lowest(search, Job { dense: Some(self), ..(&GO_ON).into() })
    }
}

impl DenseSolver for OnCpu {
    fn takes(&self, _: usize) -> bool {
        true
    }

    fn solve(
        &self,
        mut a: DMatrix<f64>,
        b: DMatrix<f64>,
    ) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        a.fill_upper_triangle_with_lower_triangle();
        let inverse = b.cholesky().unwrap().l().try_inverse().unwrap();
        let eigen = (&inverse * a * inverse.transpose()).symmetric_eigen();
        let mut order: Vec<_> = (0..inverse.nrows()).collect();
        order.sort_by(|&i, &j| eigen.eigenvalues[i].total_cmp(&eigen.eigenvalues[j]));
        let mut values: Vec<_> = order.iter().map(|&i| eigen.eigenvalues[i]).collect();
        let mut vectors = inverse.transpose() * eigen.eigenvectors.select_columns(&order);
        self.0(&mut values, &mut vectors);
        self.1.map_or(Ok((values, vectors)), |cause| Err(cause.into()))
    }

    fn fall_back(&self, cause: String) -> Result<(), String> {
        if cause == "fatal" { Err(cause) } else { Ok(()) }
    }
}

/// A free cubic lattice of unit masses, whose eigenvalues repeat up to six times and more.
fn lattice(side: usize) -> (Eigensolver, Vec<f64>) {
    let size = side.pow(3);
    let strides = [1, side, side * side];
    let links = (0..size).flat_map(|i| {
        strides.into_iter().filter(move |s| i / s % side + 1 < side).map(move |s| (i, i + s, 1.0))
    });
    let chain = |k: usize| 2.0 - 2.0 * (PI * k as f64 / side as f64).cos();
    let mut exact: Vec<f64> =
        (0..size).map(|i| strides.iter().map(|s| chain(i / s % side)).sum()).collect();
    exact.sort_by(f64::total_cmp);
    (Eigensolver::new(springs(size, links), CscMatrix::identity(size)).unwrap(), exact)
}

fn assert_agree(found: &[f64], exact: &[f64]) {
    assert!(found.len() >= exact.len(), "{} values, not {}", found.len(), exact.len());
    for (found, exact) in found.iter().zip(exact) {
        assert!((found - exact).abs() < 1e-7 * (1.0 + exact), "{found}, not {exact}");
    }
}

#[test]
fn repeated_eigenvalues_are_all_found() {
    let (solver, exact) = lattice(11);
    for count in [1, 2, 7, 20, 40, 90] {
        assert_agree(&proven(&solver, search(count)).values, &exact[..count]);
    }
}

#[test]
fn slices_of_the_spectrum_join_with_no_pair_lost_or_doubled() {
    // Its values repeat up to 33 times, which is more than a slice starts with.
    let (solver, exact) = lattice(12);
    let Eigenpairs { values, vectors, .. } = proven(&solver, search(400));
    assert_agree(&values, &exact[..400]);
    assert!(
        (vectors.tr_mul(&vectors) - DMatrix::identity(values.len(), values.len())).amax() < 1e-5
    );
}

#[test]
fn a_coarser_models_value_follows_from_a_finer_ones_vector() {
    // A fixed chain, and the same with one node held still where the second mode hardly moves.
    let chain = |size: usize, cut: usize| {
        let links = (0..size - 1).filter(move |&i| i != cut).map(|i| (i, i + 1, -1.0));
        Eigensolver::new(
            lower(size, (0..size).map(|i| (i, i, 2.0)).chain(links)),
            CscMatrix::identity(size),
        )
        .unwrap()
    };
    let (fine, coarse) = (chain(200, 200), chain(199, 98));
    let search = Search { shift: -1e-3, ..search(2) };
    let vectors = fine.lowest(search, &GO_ON).unwrap().vectors;
    let places: Vec<_> = (0..200).filter(|&i| i != 99).map(Some).collect();
    let value = fine
        .coarse_eigenvalues(
            &[(coarse, places)],
            vectors.columns(1, 1),
            search.shift,
            (&GO_ON).into(),
        )
        .unwrap()[0][0];
    // The pieces have 99 and 100 nodes, and the mode is an even mixture of their lowest.
    let lowest = |nodes: f64| 2.0 - 2.0 * (PI / (nodes + 1.0)).cos();
    assert!((value / f64::midpoint(lowest(99.0), lowest(100.0)) - 1.0).abs() < 1e-3, "{value}");
}

#[test]
fn a_factors_size_is_known_from_its_graph() {
    // A star fills in wholly if its hub goes first, and not at all if it goes last.
    let star = lower(6, (0..6).flat_map(|i| [(i, 0, 1.0), (i, i, 1.0)]));
    let entries = |order: [usize; 6]| factor_entries(star.pattern(), &order, &[2; 6]);
    assert_eq!(entries([0, 1, 2, 3, 4, 5]), 12 * 13 / 2);
    assert_eq!(entries([1, 2, 3, 4, 5, 0]), 6 * 3 + 5 * 4);
}

#[test]
fn the_inertia_count_is_exact() {
    for side in [3, 14] {
        let (solver, exact) = lattice(side);
        for ceiling in [0.01, 0.31, 1.7, 5.1] {
            assert_eq!(
                solver.count_below(ceiling, &GO_ON),
                Ok(exact.partition_point(|&value| value < ceiling))
            );
        }
    }
}

#[test]
fn a_skipped_pair_is_filled_in() {
    let (solver, exact) = lattice(6);
    let all = proven(&solver, search(8));
    let mut values = all.values.clone();
    values.remove(2);
    let gapped = Eigenpairs { values, ..Eigenpairs::unsolved(all.vectors.remove_column(2)) };
    assert_agree(
        &solver.complete(&gapped, f64::INFINITY, search(7), &GO_ON).unwrap().unwrap().values,
        &exact[..8],
    );
}

#[test]
fn massless_unknowns_are_allowed() {
    // Every other node is massless, which leaves a chain of 20 with springs of a half.
    let stiffness = springs(39, (0..38).map(|i| (i, i + 1, 1.0)));
    let solver =
        Eigensolver::new(stiffness, lower(39, (0..20).map(|i| (2 * i, 2 * i, 1.0)))).unwrap();
    let exact: Vec<f64> = (0..20).map(|k| 1.0 - (PI * f64::from(k) / 20.0).cos()).collect();
    assert_agree(&proven(&solver, search(6)).values, &exact[..6]);
    let all = proven(&solver, search(30)).values;
    assert_eq!(all.len(), 20);
    assert_agree(&all, &exact);
}

#[test]
fn a_spring_may_be_given_as_a_row_of_its_own() {
    // A stiff spring on the sum of two nodes of a chain, and a redundant copy of it.
    let size = 30;
    let links = || (0..29).map(|i| (i, i + 1, 1.0));
    let chain = links().flat_map(|(i, j, k)| [(i, i, k), (j, j, k), (i, j, -k)]);
    let rows = [size, size + 1].map(|row| [(row, 4, 1.0), (row, 20, 1.0), (row, row, -1e-4)]);
    let bordered = lower(size + 2, chain.chain(rows.concat()));
    let solver = Eigensolver::new(bordered, CscMatrix::identity(size)).unwrap();

    let joined = lower(size, [(4, 4, 2e4), (20, 20, 2e4), (4, 20, 2e4)]) + springs(size, links());
    let mut exact: Vec<f64> = whole(&joined).symmetric_eigenvalues().iter().copied().collect();
    exact.sort_by(f64::total_cmp);
    assert_agree(&proven(&solver, search(8)).values, &exact[..8]);
    assert_eq!(solver.count_below(f64::midpoint(exact[4], exact[5]), &GO_ON), Ok(5));
}

#[test]
fn a_value_that_repeats_more_often_than_a_block_is_wide_is_all_found() {
    let links = (0..40 * 12).filter(|i| i % 12 < 11).map(|i| (i, i + 1, 1.0));
    let solver = Eigensolver::new(springs(480, links), CscMatrix::identity(480)).unwrap();
    let exact: Vec<f64> =
        (0..90).map(|k| 2.0 - 2.0 * (PI * f64::from(k / 40) / 12.0).cos()).collect();
    let rough = solver.lowest(search(90), &GO_ON).unwrap().vectors;
    assert_agree(&proven(&solver, Search { start: Some(&rough), ..search(90) }).values, &exact);
}

#[test]
fn a_dense_answer_that_fails_or_is_wrong_is_never_passed_on() {
    let (solver, exact) = lattice(4);
    let pairs = OnCpu(|_, _| (), None).lowest(&solver, search(7)).unwrap();
    assert!(pairs.is_dense);
    assert!((pairs.vectors.tr_mul(&pairs.vectors) - DMatrix::identity(7, 7)).amax() < 1e-10);
    for spoilt in [
        OnCpu(|_, _| (), Some("out of memory")),
        OnCpu(|values, _| values.fill(f64::NAN), None),
        OnCpu(|values, _| values[62] *= 1.000_01, None),
        OnCpu(|_, vectors| vectors.swap_rows(0, 21), None),
    ] {
        let pairs = spoilt.lowest(&solver, search(7)).unwrap();
        assert!(!pairs.is_dense);
        assert_agree(
            &solver
                .complete(&pairs, f64::INFINITY, search(7), &GO_ON)
                .unwrap()
                .unwrap_or(pairs)
                .values,
            &exact[..7],
        );
    }
    let fatal = OnCpu(|_, _| (), Some("fatal")).lowest(&solver, search(7));
    assert_eq!(fatal.unwrap_err(), Error::Device("fatal".into()));
}

#[test]
fn a_raised_flag_stops_the_search() {
    assert_eq!(
        lattice(4).0.lowest(search(3), &AtomicBool::new(true)).unwrap_err(),
        Error::Cancelled
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn random_networks_match_a_dense_solve(
        masses in prop::collection::vec(0.1..10.0_f64, 3..60),
        extra in prop::collection::vec((0..1000_usize, 1..1000_usize, 0.01..100.0_f64), 0..40),
        count in 1..25_usize,
    ) {
        let size = masses.len();
        let extra = extra.into_iter().map(|(i, step, k)| (i % size, (i + 1 + step % (size - 1)) % size, k));
        let stiffness = springs(size, (1..size).map(|i| (i - 1, i, 1.0)).chain(extra));
        let mass = lower(size, masses.iter().enumerate().map(|(i, &m)| (i, i, m)));
        let (k, m) = (whole(&stiffness), whole(&mass));
        let scaled = DMatrix::from_fn(size, size, |i, j| k[(i, j)] / (masses[i] * masses[j]).sqrt());
        let mut exact: Vec<f64> = scaled.symmetric_eigenvalues().iter().copied().collect();
        exact.sort_by(f64::total_cmp);

        let Eigenpairs { values, vectors, .. } = proven(&Eigensolver::new(stiffness, mass).unwrap(), search(count));
        assert_agree(&values, &exact[..count.min(size)]);
        let identity = DMatrix::identity(values.len(), values.len());
        prop_assert!((vectors.transpose() * &m * &vectors - identity).amax() < 1e-8);
        for (value, vector) in values.iter().zip(vectors.column_iter()) {
            prop_assert!((&k * vector - *value * &m * vector).amax() < 1e-5 * (1.0 + value));
        }
    }
}

#[test]
fn problems_that_share_a_pencil_each_hold_their_own_unknowns() {
    for size in [60, 900] {
        // A chain that is fixed at its first end. Holding its last mass fixes the other end too.
        let links = (0..size - 1).map(|i| (i, i + 1, -1.0));
        let diagonal = (0..size).map(|i| (i, i, if i + 1 < size { 2.0 } else { 1.0 }));
        let matrices = [lower(size, diagonal.chain(links)), CscMatrix::identity(size)];
        let [stiffness, mass] = matrices.map(Into::into);
        let pencil = Arc::new(Pencil::new(stiffness, mass).unwrap().sharing(size - 1));
        for is_held in [false, true, true, false] {
            let solver =
                Eigensolver::holding(pencil.clone(), Vec::from_iter(is_held.then_some(size - 1)));
            let phase =
                |k: f64| if is_held { k / size as f64 } else { (k - 0.5) / (size as f64 + 0.5) };
            let exact: Vec<_> = (1..=6).map(|k| 2.0 - 2.0 * (PI * phase(k.into())).cos()).collect();
            assert_agree(&solver.lowest(search(6), &GO_ON).unwrap().values, &exact);
            let pairs = proven(&solver, search(6));
            assert_eq!(pairs.vectors.row(size - 1).amax() < 1e-30, is_held);
        }
    }
}

#[test]
fn a_value_that_is_skipped_above_the_ceiling_is_not_sought() {
    let (solver, exact) = lattice(5);
    let mut pairs = solver.lowest(search(8), &GO_ON).unwrap();
    pairs.values.remove(5);
    pairs.residuals.remove(5);
    pairs.vectors = pairs.vectors.remove_column(5);
    let complete = |ceiling: f64| solver.complete(&pairs, ceiling, search(7), &GO_ON).unwrap();
    assert!(complete(0.9 * exact[5]).is_none());
    assert_agree(&complete(1.1 * exact[5]).unwrap().values, &exact[..8]);
}

#[test]
fn an_elements_algebra_agrees_with_nalgebras() {
    let mut random = fastrand::Rng::with_seed(3);
    for (size, count) in [(1, 1), (7, 3), (18, 29), (63, 46)] {
        let [root, columns] =
            [size, count].map(|count| DMatrix::from_fn(size, count, |_, _| random.f64() - 0.5));
        let definite = root.tr_mul(&root) + DMatrix::identity(size, size);
        let exact = columns.tr_mul(&definite.clone().cholesky().unwrap().solve(&columns));
        assert!(
            (small::inverse_gram(definite.upper_triangle(), &columns).unwrap() - exact).amax()
                < 1e-12
        );
        assert!((small::product(&root, &columns) - &root * &columns).amax() < 1e-12);
        assert!(small::inverse_gram(-definite, &columns).is_none());
    }
}

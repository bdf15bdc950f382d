//! Solved bars against another solver, closed forms, measurements and exact laws.

use std::f64::consts::{PI, TAU};
use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BarShape, BeamEstimate, Elasticity};
use eigentone_modal::{Kind, Mode, Request, Solved};
use eigentone_model::{Bar, Body, Material, OneOrThree, cents, library};
use nalgebra::Vector3;
use proptest::prelude::*;

static GO_ON: AtomicBool = AtomicBool::new(false);
/// The roots of cos x · cosh x = 1, which give a free thin beam's modes.
const FREE_BEAM: [f64; 3] = [4.730_040_745, 7.853_204_624, 10.995_607_838];

fn plain(length_mm: f64, width_mm: f64, thickness_mm: f64) -> Bar {
    Bar { length_mm, width_mm, thickness_mm, undercut_mm: Vec::new() }
}

fn arched() -> Bar {
    let undercut_mm = vec![[100.0, 20.0], [160.0, 9.0], [240.0, 9.0], [300.0, 20.0]];
    Bar { undercut_mm, ..plain(400.0, 50.0, 20.0) }
}

fn material(name: &str) -> Material {
    library::find(name).unwrap()
}

fn solve(bar: &Bar, material: &Material, request: Request) -> Solved {
    Solved::of_free_body(Body::Bar(bar.clone()), material, &request, &GO_ON).unwrap()
}

fn of_kind(modes: &[Mode], kind: Kind) -> Vec<Mode> {
    modes.iter().filter(|mode| mode.kind == kind).copied().collect()
}

// At this slenderness, shear and rotary inertia flatten the third mode by under 0.4 cent.
#[test]
fn a_slender_bar_is_a_thin_beam_in_both_planes_and_has_its_shapes() {
    let bar = plain(1000.0, 3.0, 2.0);
    let steel = Material { thermal: None, ..material("steel") };
    let solved = solve(&bar, &steel, Request::lowest(6, 0.1));
    let modes = solved.modes();
    let speed_m_s = (210e9_f64 / 7800.0).sqrt();
    for (kind, depth_m) in [(Kind::Vertical, 0.002), (Kind::Lateral, 0.003)] {
        let found = of_kind(modes, kind);
        assert_eq!(found.len(), 3);
        for (mode, root) in found.iter().zip(FREE_BEAM) {
            let exact_hz = root * root * speed_m_s * depth_m / 12_f64.sqrt() / TAU;
            assert!(cents(mode.hz, exact_hz).abs() < 0.6, "{mode:?}, not {exact_hz}");
            assert!((mode.t60_s * PI * 1.5e-4 * mode.hz / 1000_f64.ln() - 1.0).abs() < 1e-9);
        }
    }
    // Every mass-normalised mode of a free beam moves its ends by 2/√mass.
    let at_ends =
        [0.0, 1.0].map(|x| solved.displacements(0, &[Vector3::new(x, 0.0, 0.0)]).remove(0));
    let mass_kg: f64 = 7800.0 * 0.003 * 0.002;
    for motion in at_ends.concat() {
        assert!((motion.norm() * mass_kg.sqrt() / 2.0 - 1.0).abs() < 1e-3);
    }
    assert!(solved.displacements(0, &[Vector3::new(0.224_158, 0.0, 0.0)])[0][0].z.abs() < 1e-3);
}

#[test]
fn a_rod_stretches_and_twists_at_its_classical_frequencies() {
    let brass = material("brass");
    let modes = solve(&plain(400.0, 20.0, 20.0), &brass, Request::lowest(14, 0.3)).modes().to_vec();
    // Love's correction for the section's sideways inertia.
    let sideways = 1.0 + (0.33 * PI / 400.0_f64).powi(2) * 20.0 * 20.0 / 6.0;
    let axial_hz = (95e9 / 8500.0 / sideways).sqrt() / 0.8;
    assert!(cents(of_kind(&modes, Kind::Axial)[0].hz, axial_hz).abs() < 0.3);
    // Saint-Venant's constant for a square is 0.140577 a⁴.
    let torsion_hz = (95e9 / 2.66 / 8500.0 * 0.140_577 * 6.0_f64).sqrt() / 0.8;
    assert!(cents(of_kind(&modes, Kind::Torsion)[0].hz, torsion_hz).abs() < 0.5);
    // A square section bends alike both ways, and both modes are found.
    assert!(cents(modes[1].hz, modes[0].hz) < 0.3 && modes[0].kind != modes[1].kind);
}

// Howell, NASA TM X-2852 (1974), read second-hand. The strips were measured in air, carried
// gauges, and have nominal sizes, so 2 % is as close as can be asked. Constants are for 2024-T4.
#[test]
#[expect(clippy::approx_constant, reason = "one strip is 3.14 mm thick")]
fn measured_strips_are_predicted_within_two_percent() {
    let alloy = Material {
        density_kg_m3: 2780.0,
        young_gpa: OneOrThree::One(73.1),
        ..material("aluminium")
    };
    for (thickness_mm, measured_hz) in [(1.62, 369.0), (3.14, 719.0), (4.7, 1063.0)] {
        let hz = solve(&plain(152.4, 25.4, thickness_mm), &alloy, Request::bending(1, 1.0)).modes()
            [0]
        .hz;
        assert!((hz / measured_hz - 1.0).abs() < 0.02, "{hz} Hz, not {measured_hz}");
    }
}

#[test]
fn wood_loses_energy_along_the_grain_in_bending_and_in_shear_in_torsion() {
    let wood =
        Material { loss_factor: OneOrThree::Three([0.004, 0.05, 0.012]), ..material("padauk") };
    let modes = solve(&plain(1500.0, 14.0, 10.0), &wood, Request::lowest(12, 3.0)).modes().to_vec();
    for (kind, loss_factor) in [(Kind::Vertical, 0.004), (Kind::Torsion, 0.012)] {
        let mode = of_kind(&modes, kind)[0];
        let found = 1000_f64.ln() / (PI * mode.t60_s * mode.hz);
        assert!((found / loss_factor - 1.0).abs() < 0.01, "{found} for {mode:?}");
    }
}

#[test]
fn a_bar_that_is_all_but_mirrored_rings_as_the_mirrored_one() {
    let mut uneven = arched();
    let maple = material("maple");
    uneven.undercut_mm[0][0] += 0.001;
    assert!(BarShape::new(&arched()).is_mirrored() && !BarShape::new(&uneven).is_mirrored());
    let [half, whole] = [arched(), uneven].map(|bar| solve(&bar, &maple, Request::lowest(6, 1.0)));
    for (a, b) in half.modes().iter().zip(whole.modes()) {
        assert!(cents(a.hz, b.hz).abs() <= a.error_cents.max(b.error_cents) && a.kind == b.kind);
    }
    let at_m = Vector3::new(0.37, 0.02, 0.0);
    for (a, b) in half
        .displacements(0, &[at_m])
        .remove(0)
        .iter()
        .zip(whole.displacements(0, &[at_m]).remove(0))
    {
        assert!((a - b).norm().min((a + b).norm()) < 0.01 * a.norm());
    }
}

#[test]
fn a_sensitivity_matches_solving_again() {
    let mut deeper = arched();
    let wood = Elasticity::new(&material("padauk"));
    deeper.undercut_mm[1][1] -= 0.001;
    let bars = [arched(), deeper];
    let [before, after] =
        bars.each_ref().map(|bar| BeamEstimate::solve(bar.underside(), &wood, 3, &GO_ON).unwrap());
    for mode in 0..3 {
        let predicted = before.hz_when_changed(bars[1].underside())(mode) - before.hz(mode);
        assert!((predicted / (after.hz(mode) - before.hz(mode)) - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_raised_flag_stops_the_solve() {
    let stopped = Solved::of_free_body(
        Body::Bar(arched()),
        &material("maple"),
        &Request::lowest(6, 1.0),
        &AtomicBool::new(true),
    );
    assert!(stopped.is_err_and(|error| error.is_cancelled()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn pitch_follows_size_and_density_and_ignores_which_end_is_which(
        scale in 0.02..40.0_f64,
        heavier in 0.2..5.0_f64,
        (x_mm, left_mm) in (60.0..240.0_f64, 6.0..18.0_f64),
    ) {
        let (light, request) = (material("aluminium"), Request::lowest(5, 1.0));
        let heavy = Material { density_kg_m3: heavier * light.density_kg_m3, ..light.clone() };
        let bar = Bar { undercut_mm: vec![[20.0, 20.0], [x_mm, left_mm], [270.0, 20.0]], ..plain(300.0, 40.0, 20.0) };
        let undercut_mm = bar.undercut_mm.iter().map(|[x, left]| [scale * (300.0 - x), scale * left]).collect();
        let turned = Bar { undercut_mm, ..plain(scale * 300.0, scale * 40.0, scale * 20.0) };
        for (a, b) in solve(&bar, &light, request).modes().iter().zip(solve(&turned, &heavy, request).modes()) {
            prop_assert!(cents(a.hz, b.hz * scale * heavier.sqrt()).abs() <= a.error_cents.max(b.error_cents));
        }
    }
}

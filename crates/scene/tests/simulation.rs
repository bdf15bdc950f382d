//! Simulations, against the mechanics of rigid bodies and Hertz's contact.

use std::sync::Arc;

use eigentone_model::{Scene, Thing, ThingKind};
use eigentone_scene::{LiveSimulation, SceneCommand, Simulation, SolvedScene, Timbre};
use eigentone_synth::{Held, Partial, Swing, Touch, TouchEvent, Voice};
use num_complex::Complex64;
use proptest::prelude::*;

const RATE_HZ: f64 = 48_000.0;
const G: f64 = 9.81;
const BALL_KG: f64 = 0.02;

/// A solved scene in which each beam has one mode and eleven places.
fn solved(things: Vec<Thing>) -> SolvedScene {
    let timbre = |thing: &Thing| {
        let is_ball = thing.kind == ThingKind::Ball;
        let mode = Partial::new(500.0, 5.0, 1.0, [Complex64::ONE; 2]);
        let voice = match is_ball {
            true => Voice::rigid(Vec::new()),
            false => Voice { extra_inputs: vec![vec![1.0]; 11], ..Voice::new(vec![mode]) },
        };
        let mass_kg = if is_ball { BALL_KG } else { 1.0 };
        Arc::new(Timbre {
            voice,
            size_mm: thing.size_mm(),
            thickness_mm: thing.thickness_mm(),
            mass_kg,
            hz: None,
        })
    };
    let mut scene = Scene::default();
    (scene.size_mm, scene.things) = ([1000.0; 2], things);
    SolvedScene { timbres: scene.things.iter().map(timbre).collect(), scene }
}

fn played(solved: &SolvedScene, seconds: f64) -> (Simulation, Vec<TouchEvent>) {
    let mut simulation = Simulation::new(solved, RATE_HZ);
    let mut events = Vec::new();
    simulation.advance((seconds * RATE_HZ) as u64, &mut events);
    (simulation, events)
}

fn swings(events: &[TouchEvent], voice: usize) -> Vec<(TouchEvent, Swing)> {
    let on_voice = events.iter().filter(|event| event.voice == voice);
    on_voice
        .filter_map(
            |&event| {
                if let Touch::Swing(swing) = event.touch { Some((event, swing)) } else { None }
            },
        )
        .collect()
}

/// A ball that falls some way on a bar, 60 mm to the right of its middle.
fn dropped(x_mm: f64, fall_mm: f64) -> Vec<Thing> {
    vec![
        Thing::new(ThingKind::Bar, [x_mm - 60.0, 96.0]),
        Thing::new(ThingKind::Ball, [x_mm, 112.5 + fall_mm]),
    ]
}

#[test]
fn a_fall_rings_both_things_at_its_own_time_and_place_and_bounces() {
    for fall_mm in [50.0, 203.0, 207.0, 800.0] {
        let events = played(&solved(dropped(500.0, fall_mm)), 1.2).1;
        let fall_s = (2e-3 * fall_mm / G).sqrt();
        let ([(bar, swing), (again, _), ..], [(ball, _), ..]) =
            (&swings(&events, 0)[..], &swings(&events, 2)[..])
        else {
            panic!("{events:?}")
        };
        let time_s = bar.frame as f64 / RATE_HZ;
        assert!((time_s - fall_s).abs() < 5e-5, "{time_s} s for {fall_s}");
        assert_eq!((bar.frame, bar.place), (ball.frame, 1 + 8));
        assert!((swing.speed_m_s * 2_f64.sqrt() / (G * fall_s) - 1.0).abs() < 0.01);
        let flight = (again.frame - bar.frame) as f64 / RATE_HZ / (2.0 * 0.7 * fall_s);
        assert!((flight - 1.0).abs() < 0.02, "{flight} of its flight from {fall_mm} mm");
    }
}

// Hertz's time is 2.868·(m²/(R·E²·v))^⅕, for glass on aluminium.
#[test]
fn a_contact_lasts_as_long_as_its_speed_and_its_materials_say() {
    let things = dropped(500.0, 0.0);
    let compliance = |thing: &Thing| {
        (1.0 - thing.material().poisson.each()[0].powi(2))
            / thing.material().young_gpa.each()[0]
            / 1e9
    };
    let modulus_pa = things.iter().map(compliance).sum::<f64>().recip();
    let mass_kg = (BALL_KG.recip() + 1.0 + 12.0 * 0.3 * 0.3).recip();
    for fall_mm in [20.0, 800.0] {
        let found_s = swings(&played(&solved(dropped(500.0, fall_mm)), 0.5).1, 0)[0]
            .1
            .pulse(f64::INFINITY)
            .duration_s;
        let hertz_s = 2.868
            * (mass_kg.powi(2) / (0.0125 * modulus_pa.powi(2) * (2e-3 * G * fall_mm).sqrt()))
                .powf(0.2);
        assert!((found_s / hertz_s - 1.0).abs() < 0.01, "{found_s} s for {hertz_s}");
    }
}

#[test]
fn place_sets_the_pan_at_constant_power() {
    let [left, middle, right] = [100.0, 500.0, 900.0].map(|x_mm| {
        let events = played(&solved(dropped(x_mm, 100.0)), 0.2).1;
        [0, 1].map(|ear| swings(&events, ear)[0].1.pulse(f64::INFINITY).impulse_n_s)
    });
    assert!(
        left[0] > 4.0 * left[1]
            && (left[0] / right[1] - 1.0).abs() < 1e-3
            && (middle[0] / middle[1] - 1.0).abs() < 1e-3
    );
    assert!((left[0].hypot(left[1]) / middle[0].hypot(middle[1]) - 1.0).abs() < 1e-3);
}

#[test]
fn a_ball_rolls_as_a_sphere_and_is_heard_all_the_way_until_it_rests() {
    let ramp = |angle_deg| Thing {
        angle_deg: Some(angle_deg),
        length_mm: Some(1000.0),
        ..Thing::new(ThingKind::Ramp, [500.0; 2])
    };
    let (sin, cos) = 5_f64.to_radians().sin_cos();
    let ball = Thing::new(ThingKind::Ball, [500.0 + 20.0 * sin, 500.0 + 20.0 * cos]);
    let (simulation, events) = played(&solved(vec![ramp(-5.0), ball.clone()]), 1.0);
    let rolled_m = (simulation.thing_states().last().unwrap().pose.unwrap().at_mm[0]
        - ball.at_mm[0])
        / cos
        / 1e3;
    assert!((rolled_m / (5.0 / 14.0 * G * sin) - 1.0).abs() < 0.01, "{rolled_m} m");

    let noise = |event: &TouchEvent| match event.touch {
        Touch::Held(Held::Noise { cutoff_hz, .. }, 0.02) if event.voice == 0 => {
            Some((event.frame, event.place, cutoff_hz))
        }
        _ => None,
    };
    let grains: Vec<_> = events.iter().filter_map(noise).collect();
    assert!(grains.len() > 45 && simulation.collisions() == 0);
    assert!(
        grains.is_sorted_by(|a, b| b.0 - a.0 == 960 && a.1 <= b.1 && a.2 < b.2)
            && grains[grains.len() - 1].1 == 1 + 8
    );
    assert!(
        played(&solved(vec![ramp(0.0), Thing::new(ThingKind::Ball, [500.0, 520.0])]), 1.0)
            .1
            .is_empty()
    );
}

#[test]
fn a_loose_bar_is_heard_as_it_slides() {
    let ramp = Thing { length_mm: Some(1000.0), ..Thing::new(ThingKind::Ramp, [500.0; 2]) };
    let bar = Thing {
        fixed: Some(false),
        velocity_m_s: Some([1.0, 0.0]),
        ..Thing::new(ThingKind::Bar, [300.0, 511.5])
    };
    let events = played(&solved(vec![ramp, bar]), 1.0).1;
    // Friction of 0.4 stops it in a quarter of a second.
    let last_s = events[events.len() - 1].frame as f64 / RATE_HZ;
    assert!(
        (0.22..0.27).contains(&last_s)
            && (0..4).all(|voice| events.iter().any(|event| event.voice == voice)),
        "{last_s} s"
    );
}

#[test]
fn a_thing_that_hangs_swings_as_a_pendulum() {
    let bob = Thing {
        cord_mm: Some(395.0),
        diameter_mm: Some(10.0),
        angle_deg: Some(5.0),
        ..Thing::new(ThingKind::Ball, [500.0, 900.0])
    };
    let mut simulation = Simulation::new(&solved(vec![bob]), RATE_HZ);
    let quarter_s = std::f64::consts::FRAC_PI_2 * (0.4 / G).sqrt();
    let [before, after] = [0.98, 1.03].map(|share| {
        simulation.advance((share * quarter_s * RATE_HZ) as u64, &mut Vec::new());
        simulation.thing_states().next().unwrap().pose.unwrap().at_mm[0]
    });
    assert!(before > 500.0 && after < 500.0, "{before} and {after} mm");
}

#[test]
fn past_the_budget_the_quietest_fades() {
    let inert = |thing: Thing| Thing { bounce: Some(0.0), ..thing };
    let things = [(150.0, 30.0), (450.0, 10.0), (750.0, 200.0)]
        .into_iter()
        .flat_map(|(x_mm, fall_mm)| dropped(x_mm, fall_mm));
    let mut solved = solved(things.map(inert).collect());
    solved.scene.voices = Some(2);
    let (simulation, events) = played(&solved, 0.5);
    let faded: Vec<_> =
        events.iter().filter(|event| event.touch == Touch::Fade).map(|event| event.voice).collect();
    assert_eq!((faded, simulation.fades(), simulation.collisions()), (vec![4, 5], 1, 3));
}

#[test]
fn a_ball_waits_for_its_time_and_is_put_back() {
    let mut things = dropped(500.0, 100.0);
    things[1] = Thing { start_s: Some(0.5), every_s: Some(0.25), ..things[1].clone() };
    let frames: Vec<_> =
        swings(&played(&solved(things), 1.2).1, 0).iter().map(|(event, _)| event.frame).collect();
    assert!(
        frames.len() == 3
            && frames[0] > 24_000
            && frames.is_sorted_by(|a, b| (b - a).abs_diff(12_000) <= 48),
        "{frames:?}"
    );
}

#[test]
fn a_live_simulation_moves_only_as_it_is_polled_and_heard() {
    let (live, mut backing, mut poll) = LiveSimulation::new(RATE_HZ);
    live.send(SceneCommand::Load(solved(dropped(500.0, 50.0)).into()));
    live.send(SceneCommand::Play(true));
    let mut sound = vec![[0.0; 2]; 7200];
    for block in sound.chunks_mut(480) {
        assert!(poll());
        backing.add_to(block, false);
    }
    let onset_s = sound.iter().position(|frame| frame[0] != 0.0).unwrap() as f64 / RATE_HZ;
    assert!((onset_s - (0.1 / G).sqrt()).abs() < 1e-4 && live.snapshot().collisions == 1);
    drop(live);
    assert!(!poll());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn with_no_wind_nothing_climbs_above_its_start_and_strikes_keep_their_order(seed: u64, block in 1_u64..3000) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut things = vec![Thing { bounce: Some(0.98 * random.f64()), ..Thing::new(ThingKind::Ball, [450.0 + 100.0 * random.f64(), 700.0]) }];
        things.extend([(300.0, -30.0), (700.0, 30.0)].map(|(x_mm, degrees)| Thing {
            angle_deg: Some(degrees * (0.5 + random.f64())),
            bounce: Some(0.98 * random.f64()),
            ..Thing::new(ThingKind::Ramp, [x_mm, 300.0])
        }));
        let solved = solved(things);
        let mut simulation = Simulation::new(&solved, RATE_HZ);
        let mut events = Vec::new();
        for frame in (0..72_000).step_by(block as usize).chain([72_000]) {
            simulation.advance(frame, &mut events);
            prop_assert!(simulation.thing_states().next().unwrap().pose.is_none_or(|pose| pose.at_mm[1] <= 700.001));
        }
        prop_assert!(simulation.collisions() > 0 && events.is_sorted_by_key(|event| event.frame));
        prop_assert_eq!(events, played(&solved, 1.5).1);
    }
}

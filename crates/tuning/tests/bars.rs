//! Tuned bars, judged by a finer solve than the tuner's own.

use eigentone_modal::{Request, Solved};
use eigentone_model::{Bar, Body, Design, Material, cents, library};
use eigentone_solver::Job;
use eigentone_tuning::{
    Dimension, Obstacle, Partial, Picking, Search, Tuned, Tuner, TuningProblem, Varied,
};

const PLANK: Bar =
    Bar { length_mm: 450.0, width_mm: 50.0, thickness_mm: 22.0, undercut_mm: Vec::new() };
const BOTH: &[Dimension] = &[Dimension::Length, Dimension::Undercut];
const UNDERCUT: &[Dimension] = &[Dimension::Undercut];
const LENGTH: &[Dimension] = &[Dimension::Length];

fn padauk() -> Material {
    library::find("padauk").unwrap()
}

fn problem(ratios: &[f64], vary: &[Dimension]) -> TuningProblem {
    let partials =
        ratios.iter().zip(1..).map(|(&ratio, number)| Partial { number, ratio }).collect();
    TuningProblem {
        partials,
        registers: Vec::new(),
        part: 0,
        picking: Picking::Lowest,
        least_mm: None,
        cutter_mm: None,
        in_air: false,
        rail: None,
        hole_mm: Some(0.0),
        search: Search::Auto,
        varied: vary.iter().copied().map(Varied::from).collect(),
        floor_mm: 4.4,
        overtone_limit_hz: TuningProblem::OVERTONE_LIMIT_HZ,
    }
}

fn tuner<'a>(blank: &'a Design, problem: &'a TuningProblem) -> Tuner<'a> {
    Tuner { blank, problem, job: Job::default(), watch: &|_, _| {} }
}

fn blank(bar: &Bar, material: &Material) -> Design {
    Design::new(Body::Bar(bar.clone()), Some(material.clone()))
}

fn bar(tuned: &Tuned) -> &Bar {
    let Body::Bar(bar) = &tuned.design.body else { panic!() };
    bar
}

fn tune(problem: &TuningProblem, note_hz: f64) -> Tuned {
    let tuned = tuner(&blank(&PLANK, &padauk()), problem).tune(&[note_hz]).unwrap();
    assert_eq!(bar(&tuned).validate(), Ok(()));
    assert!(bar(&tuned).min_thickness_mm() >= problem.floor_mm);
    tuned
}

fn assert_sounds(tuned: &Tuned, targets_hz: &[f64]) {
    assert!(tuned.reached(), "{:?}", tuned.partials);
    let request = Request::bending(targets_hz.len(), 0.2);
    let modes =
        Solved::of_free_body(tuned.design.body.clone(), &padauk(), &request, Job::default())
            .unwrap()
            .modes()
            .to_vec();
    let bending: Vec<_> = modes.iter().filter(|mode| mode.bends_lengthwise).collect();
    for (index, &target_hz) in targets_hz.iter().enumerate() {
        let mode = bending[index];
        assert!(cents(mode.hz, target_hz).abs() + mode.error_cents < 1.0, "{mode:?}");
    }
}

#[test]
fn default_and_unusual_ratios_are_reached() {
    let cases: [(f64, &[f64]); 4] = [
        (130.81, &[1.0, 4.0, 10.0]),
        (523.25, &[1.0, 3.0]),
        (220.0, &[1.0, 3.0, 6.0]),
        (110.0, &[1.0, 5.0, 11.5]),
    ];
    for (note_hz, ratios) in cases {
        let targets_hz: Vec<_> = ratios.iter().map(|ratio| ratio * note_hz).collect();
        assert_sounds(&tune(&problem(ratios, BOTH), note_hz), &targets_hz);
    }
}

#[test]
fn only_what_may_vary_does() {
    let kept = tune(&problem(&[1.0, 4.0], UNDERCUT), 164.81);
    assert_sounds(&kept, &[164.81, 4.0 * 164.81]);
    assert_eq!(bar(&kept).length_mm, PLANK.length_mm);

    let sawn = tune(&problem(&[1.0], LENGTH), 880.0);
    assert_sounds(&sawn, &[880.0]);
    assert_eq!(Bar { length_mm: PLANK.length_mm, ..bar(&sawn).clone() }, PLANK);
}

#[test]
fn an_overtone_above_the_limit_is_left_free() {
    let tuned = tune(&problem(&[1.0, 4.0, 10.0], BOTH), 523.25);
    assert!(tuned.reached() && tuned.partials.len() == 2);
    assert_eq!(
        problem(&[1.0, 4.0, 10.0], BOTH).split(523.25).1,
        [Partial { number: 3, ratio: 10.0 }]
    );
}

#[test]
fn a_miss_is_called_one_and_keeps_the_closest_bar() {
    let too_high = tune(&problem(&[1.0], UNDERCUT), 1000.0);
    assert!(!too_high.reached() && too_high.obstacles.contains(&Obstacle::Uncut));
    assert_eq!(*bar(&too_high), PLANK);

    let too_low = tune(&problem(&[1.0], UNDERCUT), 30.0);
    assert!(!too_low.reached() && too_low.obstacles.contains(&Obstacle::Floor));

    let too_wide = tune(&problem(&[1.0, 20.0], BOTH), 110.0);
    assert!(!too_wide.reached() && too_wide.partials[0].reached(), "{:?}", too_wide.partials);
}

#[test]
fn lengths_fall_evenly_where_an_overtone_is_let_go() {
    let notes_hz: Vec<_> = (-5..2).map(|step| 440.0 * (f64::from(step) / 12.0).exp2()).collect();
    let problem = problem(&[1.0, 4.0, 10.0], BOTH);
    let wood = padauk();
    let bars = tuner(&blank(&PLANK, &wood), &problem).build(&notes_hz).unwrap();
    assert!(
        bars.iter().all(Tuned::reached)
            && bars[0].partials.len() == 3
            && bars[6].partials.len() == 2
    );
    for pair in bars.windows(2) {
        let step = bar(&pair[1]).length_mm / bar(&pair[0]).length_mm;
        assert!((0.965..0.99).contains(&step), "{step}");
    }
}

#[test]
fn a_bar_fits_its_blank_if_it_can() {
    let fitting = tune(&problem(&[1.0, 4.0, 10.0], BOTH), 98.0);
    assert!(
        fitting.reached() && bar(&fitting).length_mm <= PLANK.length_mm,
        "{:?}",
        fitting.partials
    );
    let longer = tune(&problem(&[1.0, 4.0], BOTH), 41.2);
    assert!(longer.reached() && bar(&longer).length_mm > PLANK.length_mm, "{:?}", longer.partials);
}

#[test]
fn modes_across_a_wide_blank_are_passed_over_and_counted() {
    let wide = Bar { width_mm: 300.0, ..PLANK };
    let problem = problem(&[1.0], LENGTH);
    // As a beam across the grain it rings at 340 Hz.
    let tuned = tuner(&blank(&wide, &padauk()), &problem).tune(&[440.0]).unwrap();
    assert!(tuned.reached());
    assert_eq!((tuned.partials[0].mode, tuned.crosswise_modes()), (2, 1));
}

#[test]
fn a_short_thick_bar_is_reached_with_a_gentle_arch() {
    let maple = library::find("maple").unwrap();
    let problem = problem(&[1.0, 3.0], BOTH);
    let thick = Bar { width_mm: 40.0, thickness_mm: 25.0, ..PLANK };
    let tuned = tuner(&blank(&thick, &maple), &problem).tune(&[1318.51]).unwrap();
    assert!(tuned.reached(), "{:?}", tuned.partials);
    assert!(
        bar(&tuned)
            .undercut_mm
            .windows(2)
            .all(|ends| (ends[1][1] - ends[0][1]).abs() < 1.3 * (ends[1][0] - ends[0][0]))
    );
}

#[test]
fn a_bar_that_is_in_tune_is_left_alone() {
    let problem = problem(&[1.0, 4.0], BOTH);
    let first = bar(&tune(&problem, 220.0)).clone();
    assert_eq!(*bar(&tuner(&blank(&first, &padauk()), &problem).tune(&[220.0]).unwrap()), first);
}

#[test]
fn bounds_a_cutter_and_the_air_keep_the_same_arch() {
    let plain = problem(&[1.0, 4.0], BOTH);
    let points = bar(&tune(&plain, 220.0)).undercut_mm.len();

    let mut bounded = plain.clone();
    bounded.varied[0].bounds = Some([300.0, 330.0]);
    let short = tune(&bounded, 220.0);
    assert_sounds(&short, &[220.0, 880.0]);
    assert!((300.0..=330.0).contains(&bar(&short).length_mm));
    assert_eq!(bar(&short).undercut_mm.len(), points);

    let rounded = tune(&TuningProblem { cutter_mm: Some(6.0), ..plain.clone() }, 220.0);
    assert_sounds(&rounded, &[220.0, 880.0]);
    assert!(bar(&rounded).undercut_mm.len() > points);

    // The air's mass can only flatten a mode, so the bar is cut sharp of the note in vacuum.
    let in_air = tune(&TuningProblem { in_air: true, ..plain }, 220.0);
    assert!(in_air.reached() && cents(in_air.partials[0].hz, 220.0) > 1.0);
    assert_eq!(bar(&in_air).undercut_mm.len(), points);
}

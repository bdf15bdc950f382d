//! Tuned bars, judged by a finer solve than the tuner's own.

use std::sync::atomic::AtomicBool;

use eigentone_modal::{Request, Solved};
use eigentone_model::{Bar, Material, cents, library};
use eigentone_tuning::{Brief, Obstacle, Partial, Tuned, Tuner, Vary};

static GO_ON: AtomicBool = AtomicBool::new(false);
const PLANK: Bar =
    Bar { length_mm: 450.0, width_mm: 50.0, thickness_mm: 22.0, undercut_mm: Vec::new() };
const BOTH: Vary = Vary { length: true, undercut: true };
const UNDERCUT: Vary = Vary { length: false, undercut: true };

fn padauk() -> Material {
    library::find("padauk").unwrap()
}

fn brief(ratios: &[f64], vary: Vary) -> Brief {
    let partials =
        ratios.iter().zip(1..).map(|(&ratio, number)| Partial { number, ratio }).collect();
    Brief {
        partials,
        registers: Vec::new(),
        vary,
        floor_mm: 4.4,
        overtone_limit_hz: Brief::OVERTONE_LIMIT_HZ,
    }
}

fn tune(brief: &Brief, note_hz: f64) -> Tuned {
    let tuned = Tuner::new(&PLANK, &padauk(), brief, &GO_ON).tune(note_hz).unwrap();
    assert_eq!(tuned.bar.validate(), Ok(()));
    assert!(tuned.bar.least_thickness_mm() >= brief.floor_mm);
    tuned
}

fn assert_sounds(tuned: &Tuned, targets_hz: &[f64]) {
    assert!(tuned.reached(), "{tuned:?}");
    let request = Request::bending(targets_hz.len(), 0.2);
    let modes = Solved::of_bar(&tuned.bar, &padauk(), &request, &GO_ON).unwrap().modes().to_vec();
    let bending: Vec<_> = modes.iter().filter(|mode| mode.bends_lengthwise).collect();
    for (index, &target_hz) in targets_hz.iter().enumerate() {
        let mode = bending[index];
        assert!(cents(mode.hz, target_hz).abs() + mode.error_cents < 1.0, "{mode:?}");
    }
}

#[test]
fn usual_and_unusual_ratios_are_reached() {
    let cases: [(f64, &[f64]); 4] = [
        (130.81, &[1.0, 4.0, 10.0]),
        (523.25, &[1.0, 3.0]),
        (220.0, &[1.0, 3.0, 6.0]),
        (110.0, &[1.0, 5.0, 11.5]),
    ];
    for (note_hz, ratios) in cases {
        let targets_hz: Vec<_> = ratios.iter().map(|ratio| ratio * note_hz).collect();
        assert_sounds(&tune(&brief(ratios, BOTH), note_hz), &targets_hz);
    }
}

#[test]
fn only_what_may_vary_does() {
    let kept = tune(&brief(&[1.0, 4.0], UNDERCUT), 164.81);
    assert_sounds(&kept, &[164.81, 4.0 * 164.81]);
    assert_eq!(kept.bar.length_mm, PLANK.length_mm);

    let sawn = tune(&brief(&[1.0], Vary { length: true, undercut: false }), 880.0);
    assert_sounds(&sawn, &[880.0]);
    assert_eq!(Bar { length_mm: PLANK.length_mm, ..sawn.bar }, PLANK);
}

#[test]
fn an_overtone_above_the_limit_is_left_free() {
    let tuned = tune(&brief(&[1.0, 4.0, 10.0], BOTH), 523.25);
    assert!(tuned.reached() && tuned.partials.len() == 2);
    assert_eq!(tuned.free, [Partial { number: 3, ratio: 10.0 }]);
}

#[test]
fn a_miss_is_called_one_and_keeps_the_closest_bar() {
    let too_high = tune(&brief(&[1.0], UNDERCUT), 1000.0);
    assert!(!too_high.reached() && too_high.obstacles.contains(&Obstacle::Uncut));
    assert_eq!(too_high.bar, PLANK);

    let too_low = tune(&brief(&[1.0], UNDERCUT), 30.0);
    assert!(!too_low.reached() && too_low.obstacles.contains(&Obstacle::Floor));

    let too_wide = tune(&brief(&[1.0, 20.0], BOTH), 110.0);
    assert!(!too_wide.reached() && too_wide.partials[0].reached(), "{too_wide:?}");
}

#[test]
fn lengths_fall_evenly_where_an_overtone_is_let_go() {
    let notes_hz: Vec<_> = (-5..2).map(|step| 440.0 * (f64::from(step) / 12.0).exp2()).collect();
    let brief = brief(&[1.0, 4.0, 10.0], BOTH);
    let wood = padauk();
    let bars = Tuner::new(&PLANK, &wood, &brief, &GO_ON).build(&notes_hz, |_| {}).unwrap();
    assert!(bars.iter().all(Tuned::reached) && bars[0].free.is_empty() && !bars[6].free.is_empty());
    for pair in bars.windows(2) {
        let step = pair[1].bar.length_mm / pair[0].bar.length_mm;
        assert!((0.965..0.99).contains(&step), "{step}");
    }
}

#[test]
fn a_bar_fits_its_blank_if_it_can() {
    let fitting = tune(&brief(&[1.0, 4.0, 10.0], BOTH), 98.0);
    assert!(fitting.reached() && fitting.bar.length_mm <= PLANK.length_mm, "{fitting:?}");
    let longer = tune(&brief(&[1.0, 4.0], BOTH), 41.2);
    assert!(longer.reached() && longer.bar.length_mm > PLANK.length_mm, "{longer:?}");
}

#[test]
fn modes_across_a_wide_blank_are_passed_over_and_counted() {
    let wide = Bar { width_mm: 300.0, ..PLANK };
    let brief = brief(&[1.0], Vary { length: true, undercut: false });
    // As a beam across the grain it rings at 340 Hz.
    let tuned = Tuner::new(&wide, &padauk(), &brief, &GO_ON).tune(440.0).unwrap();
    assert!(tuned.reached());
    assert_eq!((tuned.partials[0].mode, tuned.crosswise_modes), (2, 1));
}

#[test]
fn a_short_thick_bar_is_reached_with_a_gentle_arch() {
    let maple = library::find("maple").unwrap();
    let brief = brief(&[1.0, 3.0], BOTH);
    let blank = Bar { width_mm: 40.0, thickness_mm: 25.0, ..PLANK };
    let tuned = Tuner::new(&blank, &maple, &brief, &GO_ON).tune(1318.51).unwrap();
    assert!(tuned.reached(), "{tuned:?}");
    assert!(
        tuned
            .bar
            .undercut_mm
            .windows(2)
            .all(|ends| (ends[1][1] - ends[0][1]).abs() < 1.3 * (ends[1][0] - ends[0][0]))
    );
}

#[test]
fn a_bar_that_is_in_tune_is_left_alone() {
    let brief = brief(&[1.0, 4.0], BOTH);
    let first = tune(&brief, 220.0).bar;
    assert_eq!(Tuner::new(&first, &padauk(), &brief, &GO_ON).tune(220.0).unwrap().bar, first);
}

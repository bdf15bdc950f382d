//! Gaps, doubled lines and specks, and the flaws that must not be healed.

use std::f64::consts::{PI, TAU};

use eigentone_outline::drawing::{Choices, Omission, Pick, Remedy, Repair, Target};
use proptest::prelude::*;

use crate::{
    IN_MM, PLATE, assert_cuts, assert_cuts_with, assert_is_plate, dxf, fault, lines, paths,
    picking, svg,
};

const RIM: &str = "M20 20H180V110H20Z";

#[test]
fn gaps_of_up_to_three_tenths_are_joined_and_wider_ones_are_named() {
    for sides in [
        &["M20 20H180", "M180 20.3V110H20V20"][..],
        &["M20 20H179.8", "M180 20.2V110H20V20"],
        &["M100.3 20H180V110H20V20H100"],
        &["M19.8 20H180.2", "M180 19.8V112", "M185 110H20", "M20 110V20.2"],
        &["M100.4 20H180V110H20V20H100", "M100.15 20h0.1"],
    ] {
        assert!(assert_is_plate(&paths(sides)).healed[&Repair::Gap] > 0, "{sides:?}");
    }
    let arcs = "0 ARC 40 20 50 0 51 179.7 0 ARC 40 20 50 180.2 51 359.9";
    assert_cuts(&dxf("", "", "", arcs).unwrap(), [40.0; 2], 400.0 * PI, &[0]);
    let open = fault(&paths(&["M20.4 20H180V110H20V20"]));
    assert!(open.cause.contains("open, between (20.4, -20) mm and (20, -20) mm"), "{open}");
}

#[test]
fn a_gap_is_measured_once_the_drawing_is_resized() {
    let resized = |width_mm: f64| Choices { width_mm: Some(width_mm), ..Choices::default() };
    assert_cuts_with(&paths(&["M21 20H180V110H20V20"]), &resized(40.0), [40.0, 22.5], 900.0, &[0]);
    assert!(paths(&["M20.2 20H180V110H20V20"]).read(&resized(800.0)).cutout.is_err());
}

#[test]
fn the_holes_of_an_open_outline_are_not_taken_for_parts() {
    let hole = "M50 50H70V70H50Z";
    let apart = ["M21 20H179", "M180 21V109", "M179 110H21", "M20 109V21", hole];
    for sides in [&["M20 20H180V110H20", hole][..], &apart, &[RIM, "M200 20H280V110H200V25"]] {
        assert!(fault(&paths(sides)).cause.contains("is open"), "{sides:?}");
    }
    let dimension = "M20 112V130M180 112V130M20 125H180";
    assert!(assert_is_plate(&paths(&[RIM, dimension])).left_out.contains_key(&Omission::Stray));
}

#[test]
fn doubled_and_overlapping_lines_are_taken_once() {
    for sides in [
        &[RIM, "M180 110V20H20V110Z"][..],
        &[RIM, "M20 20H180", "M180 110V20"],
        &[RIM, "M60 20H120"],
        &[RIM, "M60 20.05H120"],
        &[RIM, "M20.05 20.03h160v90h-160Z"],
        &["M110 20H20V110H180V20H90"],
        &["M20 20H183H180V110H20Z"],
        &["M19.9 19.9H180.1V110.1H19.9Z", "M20.1 20.1H179.9V109.9H20.1Z"],
    ] {
        assert!(assert_is_plate(&paths(sides)).healed[&Repair::Doubled] > 0, "{sides:?}");
    }
    assert_cuts(
        &dxf("", "", "", "0 CIRCLE 40 80 0 ARC 40 80 50 10 51 200").unwrap(),
        [160.0; 2],
        6400.0 * PI,
        &[0],
    );
}

#[test]
fn specks_are_left_out_wherever_they_lie() {
    for speck in
        ["M50 50l0.07 0.04", "M50 50h0.6", "M50 50h0.1v0.1Z", "M100 20v0.2", "M90000 50h0.1"]
    {
        assert_eq!(assert_is_plate(&paths(&[RIM, speck])).left_out[&Omission::Speck], 1, "{speck}");
    }
    assert_is_plate(&paths(&["M20 20H180.1L180 19.9V110H20Z"]));
}

#[test]
fn a_drawn_slit_is_never_closed() {
    for width in [0.02, 0.1, 0.2] {
        let right = 100.0 + width;
        let area_mm2 = 14_400.0 - 60.0 * width;
        let rim = format!("M100 20H20V110H180V20H{right}");
        for walls in [
            format!("M100 20V80H{right}V20"),
            format!("M100 20V80M{right} 20V80"),
            format!("M100 20.22V80H{right}V20.22"),
        ] {
            assert_cuts(&paths(&[&rim, &walls]), [160.0, 90.0], area_mm2, &[0]);
        }
        assert_cuts(
            &paths(&[RIM, &format!("M100 30V90H{right}V30Z")]),
            [160.0, 90.0],
            area_mm2,
            &[1],
        );
    }
    let ring = r#"<circle cx="99" cy="65" r="20"/><circle cx="99" cy="65" r="20.2"/>"#;
    assert_cuts(
        &lines(&format!("{PLATE}{ring}")),
        [160.0, 90.0],
        14_400.0 - PI * 0.2 * 40.2,
        &[1, 0],
    );
    assert_eq!(fault(&paths(&["M20 20H100V80V20H180V110H20Z"])).remedies[0], Remedy::Kerf);
}

#[test]
fn contours_that_cross_are_refused_unless_they_make_one_small_hole() {
    assert!(
        fault(&svg(IN_MM, r#"<path d="M0 0L40 40V0L0 40Z"/>"#)).cause.contains("at (20, -20) mm")
    );
    let keyhole = paths(&[RIM, "M50 50h10v10h-10Z", "M55 53h20v4h-20Z"]);
    assert_cuts(&keyhole, [160.0, 90.0], 14_400.0 - 160.0, &[1]);
    for circle in [r#"<circle cx="100" cy="20" r="20"/>"#, r#"<circle cx="100" cy="40" r="20"/>"#] {
        let drawing = lines(&format!("{PLATE}{circle}"));
        let refusal = fault(&drawing);
        assert!(refusal.cause.contains("crosses or touches"), "{refusal}");
        let Remedy::LeaveOut(target) = refusal.remedies[1] else { panic!("{refusal:?}") };
        assert_cuts_with(&drawing, &picking(Pick::LeaveOut(target)), [160.0, 90.0], 14_400.0, &[0]);
    }
    let pitch_circle = r#"<circle cx="100" cy="65" r="35"/><circle cx="135" cy="65" r="4"/>"#;
    assert!(fault(&lines(&format!("{PLATE}{pitch_circle}"))).cause.contains("crosses"));
}

#[test]
fn a_pick_takes_a_whole_contour_with_its_copies() {
    let drawing = paths(&[RIM, "M50 50H70", "M70 50V70", "M70 70H50V50.1", "M70 50H50"]);
    let findings = assert_cuts(&drawing, [160.0, 90.0], 14_000.0, &[1]);
    let place_mm = [70.5, -60.0].into();
    let mut choices = picking(findings.pick_at(place_mm, 1.0).unwrap());
    let findings = assert_cuts_with(&drawing, &choices, [160.0, 90.0], 14_400.0, &[0]);
    choices.picks.push(findings.pick_at(place_mm, 1.0).unwrap());
    choices.change_unit(Some(2.0), 1.0);
    assert_cuts_with(&drawing, &choices, [320.0, 180.0], 56_000.0, &[1]);
    let astray = picking(Pick::LeaveOut(Target::LineAt([70.0, 60.0])));
    assert!(drawing.read(&astray).cutout.unwrap_err().cause.contains("y is upward"));
}

#[test]
fn a_curve_saved_as_many_rounded_points_becomes_a_few_arcs() {
    let corner = |step: u32| {
        let (sine, cosine) = (TAU * f64::from(step) / 4000.0).sin_cos();
        format!("10 {:.2} 20 {:.2} ", 70.0 * cosine, 70.0 * sine)
    };
    let drawing = dxf(
        "",
        "",
        "",
        &format!("0 LWPOLYLINE 70 1 {}", (0..4000).map(corner).collect::<String>()),
    );
    let cutout = drawing.unwrap().read(&Choices::default()).cutout.unwrap();
    assert!(cutout.parts[0].outline.to_path().segments.len() < 400);
    // The rounding errors have a deviation of 0.003 mm, and average out over 4,000 points.
    assert!((cutout.area_mm2 / (PI * 4900.0) - 1.0).abs() < 2e-5, "{}", cutout.area_mm2);
}

#[test]
fn lines_that_all_cross_each_other_are_refused_at_the_limit() {
    let mesh: String =
        (0..1200).map(|step| format!("M{0} 0V200M0 {0}H200", f64::from(step) / 6.0)).collect();
    assert!(fault(&paths(&[&mesh])).cause.contains("limit"));
}

/// What is done to one side of a polygon.
#[derive(Debug, Clone)]
struct Flaws {
    /// How far each end runs past its corner, or stops short of it.
    overshoots_mm: [f64; 2],
    /// The shares of its length between which it is drawn a second time.
    retraced: Option<[f64; 2]>,
    is_reversed: bool,
}

fn flaws() -> impl Strategy<Value = Flaws> {
    let overshoot = || prop_oneof![Just(0.0), -0.14..-0.03, 0.03..0.14];
    let retraced = prop::option::of([0.05..0.45, 0.55..0.95]);
    ([overshoot(), overshoot()], retraced, any::<bool>()).prop_map(
        |(overshoots_mm, retraced, is_reversed)| Flaws { overshoots_mm, retraced, is_reversed },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn a_flawed_regular_polygon_has_its_area(sides in prop::collection::vec(flaws(), 3..9), turn in 0.0..TAU, radius in 30.0..90.0_f64) {
        let angle = TAU / sides.len() as f64;
        let side_mm = 2.0 * radius * (angle / 2.0).sin();
        let mut entities = String::new();
        for (index, side) in sides.iter().enumerate() {
            let [from, to] = [index, index + 1].map(|corner| f64::sin_cos(turn + angle * corner as f64));
            let mut whole = [-side.overshoots_mm[0] / side_mm, 1.0 + side.overshoots_mm[1] / side_mm];
            if side.is_reversed {
                whole.reverse();
            }
            for shares in [whole].into_iter().chain(side.retraced) {
                let [[x, y], [to_x, to_y]] = shares.map(|share| [from.1 + share * (to.1 - from.1), from.0 + share * (to.0 - from.0)].map(|unit| unit * radius));
                entities += &format!("0 LINE 10 {x} 20 {y} 11 {to_x} 21 {to_y} ");
            }
        }
        let cutout = dxf("", "", "", &entities).unwrap().read(&Choices::default()).cutout.unwrap();
        let area_mm2 = sides.len() as f64 * radius * radius * angle.sin() / 2.0;
        prop_assert!((cutout.area_mm2 / area_mm2 - 1.0).abs() < 2e-5, "{} for {area_mm2}", cutout.area_mm2);
        prop_assert_eq!(cutout.parts.len(), 1);
    }
}

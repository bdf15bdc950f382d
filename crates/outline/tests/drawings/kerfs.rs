//! Lines that are cut to a width. A cut of length L and width k takes L·k, and π·k²/8 at a free end.

use std::f64::consts::PI;

use eigentone_outline::drawing::{Choices, Pick, Remedy, Target};
use proptest::prelude::*;

use crate::{IN_MM, PLATE, assert_cuts, assert_cuts_with, fault, lines, paths, picking, svg};

const RIM: &str = "M20 20H180V110H20Z";

fn kerf(kerf_mm: f64) -> Choices {
    Choices { kerf_mm: Some(kerf_mm), ..Choices::default() }
}

#[test]
fn an_open_line_is_a_cut_only_once_it_has_a_width() {
    let end_mm2 = PI / 8.0;
    for (cuts, taken_mm2, holes) in [
        ("M50 50H150V80H50", 230.0 + 2.0 * end_mm2, 1),
        ("M50 45H120A20 20 0 0 1 120 85H50", 140.0 + 20.0 * PI + 2.0 * end_mm2, 1),
        ("M50 50H150M50 80H150M100 50V80", 229.0 + 4.0 * end_mm2, 1),
        ("M60 20V90M100 15V90M140 20.2V90", 210.0 + 3.0 * end_mm2, 0),
    ] {
        let drawing = paths(&[RIM, cuts]);
        assert_eq!(fault(&drawing).remedies[0], Remedy::Kerf);
        assert_cuts_with(&drawing, &kerf(1.0), [160.0, 90.0], 14_400.0 - taken_mm2, &[holes]);
    }
    let doubled = Choices { width_mm: Some(320.0), ..kerf(1.0) };
    assert_cuts_with(
        &paths(&[RIM, "M50 50H150"]),
        &doubled,
        [320.0, 180.0],
        57_400.0 - 2.0 * end_mm2,
        &[1],
    );
}

#[test]
fn a_shared_line_parts_its_neighbours_however_it_is_drawn() {
    let [upper, lower] = ["M20 20H180V65H20Z", "M20 65H180V110H20Z"];
    for sides in [[upper, lower], [RIM, "M20 65H180"], [upper, "M20 65V110H180V65"]] {
        assert!(fault(&paths(&sides)).cause.contains("share a line"), "{sides:?}");
        assert_cuts_with(&paths(&sides), &kerf(0.2), [160.0, 90.0], 160.0 * 89.8, &[0, 0]);
    }
    let grid = paths(&[RIM, "M20 65H180M100 20V110"]);
    assert_cuts_with(&grid, &kerf(0.2), [160.0, 90.0], 159.8 * 89.8, &[0; 4]);
    let filled = svg(IN_MM, &format!(r#"<path d="{upper}"/><path d="{lower}"/>"#));
    assert_cuts(&filled, [160.0, 90.0], 14_400.0, &[0]);
    assert_cuts_with(&filled, &kerf(0.2), [160.0, 90.0], 160.0 * 89.8, &[0, 0]);
}

#[test]
fn a_hole_stays_a_hole_when_a_line_passes_through_it_from_rim_to_rim() {
    let drawing = paths(&[RIM, "M90 55h20v20h-20Z", "M10 65H190"]);
    assert_cuts_with(&drawing, &kerf(1.0), [160.0, 90.0], 14_000.0 - 140.0, &[0, 0]);
    assert_cuts_with(
        &drawing,
        &picking(Pick::LeaveOut(Target::OpenLines)),
        [160.0, 90.0],
        14_000.0,
        &[1],
    );
}

#[test]
fn a_curved_cut_has_true_arcs_and_leaves_other_holes_as_drawn() {
    let drawing = lines(&format!(
        r#"{PLATE}<circle cx="35" cy="35" r="5"/><path d="M50 45H120A20 20 0 0 1 120 85H50"/>"#
    ));
    let holes = drawing.read(&kerf(0.2)).cutout.unwrap().parts.remove(0).holes;
    let mut counts: Vec<_> = holes.iter().map(|hole| hole.to_path().segments.len()).collect();
    counts.sort_unstable();
    // Four quarters of a circle; and two ends, with two lines and two quarters on each wall.
    assert_eq!(counts, [4, 10]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn a_tongue_at_any_angle_has_its_area(degrees in 0.0..360.0, radius in 4.0..20.0_f64, kerf_mm in 0.1..3.0_f64) {
        let tongue = format!(r#"<path transform="translate(100 100) rotate({degrees})" d="M-40 {0}H20A{radius} {radius} 0 0 1 20 {radius}H-40"/>"#, -radius);
        let drawing = lines(&format!(r#"<circle cx="100" cy="100" r="80"/>{tongue}"#));
        let area_mm2 = PI * 6400.0 - kerf_mm * (120.0 + PI * radius + PI * kerf_mm / 4.0);
        assert_cuts_with(&drawing, &kerf(kerf_mm), [160.0; 2], area_mm2, &[1]);
    }
}

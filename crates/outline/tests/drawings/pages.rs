//! Rectangles that match the page: backdrops, borders, and parts whose page was fitted to them.

use std::f64::consts::PI;

use eigentone_outline::drawing::{Omission, Pick, Remedy, Target};

use crate::{
    IN_MM, PLATE, assert_cuts, assert_cuts_with, assert_is_plate, dxf, fault, lines, picking, svg,
};

const PAGE: &str = r#"<rect width="300" height="200"/>"#;

#[test]
fn a_backdrop_of_any_colour_is_left_out() {
    for backdrop in [
        r#"<rect width="100%" height="100%" fill="white"/>"#,
        r##"<rect x="-10" y="-10" width="320" height="220" fill="#345"/>"##,
        r##"<path d="M0 0H300V200H0" fill="#eee"/>"##,
        r#"<rect width="300" height="200" fill="navy"/>"#,
        r##"<rect width="300" height="200" fill="#eee"/><rect width="300" height="200" fill="none" stroke="black"/>"##,
    ] {
        let drawing = svg(IN_MM, &format!(r#"{backdrop}<g fill="peru">{PLATE}</g>"#));
        assert_eq!(assert_is_plate(&drawing).left_out[&Omission::Backdrop], 1, "{backdrop}");
    }
}

#[test]
fn a_border_is_left_out_with_a_warning_and_can_be_kept() {
    let loose = r#"<path d="M0 0H300M300 0V200M0 200H300M0 0V200"/>"#;
    for border in
        [PAGE, r#"<rect x="0.5" y="0.5" width="299" height="199" stroke="black"/>"#, loose]
    {
        let findings = assert_is_plate(&lines(&format!("{border}{PLATE}")));
        assert_eq!(findings.caveats[0].remedies, [Remedy::Keep(Target::Border)], "{border}");
    }
    let framed = lines(&format!("{PAGE}{PLATE}"));
    for target in [Target::Border, Target::LineAt([0.0, -100.0])] {
        assert_cuts_with(&framed, &picking(Pick::Keep(target)), [300.0, 200.0], 45_600.0, &[1]);
    }
    let limits = "9 $LIMMIN 10 0 20 0 9 $LIMMAX 10 420 20 297";
    let sheet = "0 LWPOLYLINE 70 1 10 0 20 0 10 420 20 0 10 420 20 297 10 0 20 297 0 CIRCLE 10 99 20 99 40 30";
    assert_cuts(&dxf(limits, "", "", sheet).unwrap(), [60.0; 2], PI * 900.0, &[0]);
}

#[test]
fn a_plate_that_fills_its_page_keeps_its_holes() {
    let hole = r#"<circle cx="99" cy="99" r="20"/>"#;
    for drawing in [
        lines(&format!("{PAGE}{hole}")),
        svg(IN_MM, &format!(r#"{PAGE}<g fill="white">{hole}</g>"#)),
        svg(
            IN_MM,
            r#"<path fill-rule="evenodd" d="M0 0H300V200H0ZM79 99a20 20 0 0 0 40 0a20 20 0 0 0-40 0Z"/>"#,
        ),
        svg(
            r#"width="300.2mm" height="200.2mm" viewBox="-0.1 -0.1 300.2 200.2""#,
            &format!(
                r#"<g fill="none" stroke="blue" stroke-width="0.2">{PAGE}<g stroke="red">{hole}</g></g>"#
            ),
        ),
    ] {
        assert_cuts(&drawing, [300.0, 200.0], 60_000.0 - PI * 400.0, &[1]);
    }
    assert_cuts(&lines(PAGE), [300.0, 200.0], 60_000.0, &[0]);
}

#[test]
fn a_rectangle_that_could_be_either_is_asked_about() {
    let either = svg(IN_MM, &format!(r#"{PAGE}<g fill="white">{PLATE}</g>"#));
    assert_eq!(
        fault(&either).remedies,
        [Remedy::LeaveOut(Target::Border), Remedy::Keep(Target::Border)]
    );
    assert_cuts_with(
        &either,
        &picking(Pick::LeaveOut(Target::Border)),
        [160.0, 90.0],
        14_400.0,
        &[0],
    );
}

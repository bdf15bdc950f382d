//! Sections through a cup 80 mm across and 50 mm high, with a wall of 4 mm and a base of 6 mm.

use eigentone_outline::drawing::{AxisChoice, Choices, Drawing, Reading, Remedy};

use crate::{dxf, lines, paths};

const RIGHT_HALF: &str = "M100 100H140V50H136V94H100Z";
const CUP_MM: [[f64; 2]; 6] =
    [[0.0, 0.0], [0.0, 6.0], [36.0, 6.0], [36.0, 50.0], [40.0, 0.0], [40.0, 50.0]];
const TUBE_MM: [[f64; 2]; 4] = [[36.0, 0.0], [36.0, 50.0], [40.0, 0.0], [40.0, 50.0]];

fn read(drawing: &Drawing, axis: AxisChoice) -> Reading {
    drawing.read(&Choices { axis: Some(axis), ..Choices::default() })
}

/// The profile's corners in (r, z), to a micron and in rising order.
#[track_caller]
fn corners_mm(drawing: &Drawing, axis: AxisChoice) -> Vec<[f64; 2]> {
    let cutout = read(drawing, axis).cutout.unwrap();
    assert!((cutout.radius_mm.unwrap() - 40.0).abs() < 1e-3);
    let segments = cutout.parts[0].outline.to_path().segments;
    let mut corners: Vec<_> =
        segments.iter().map(|segment| segment.to_mm.map(|mm| (mm * 1e3).round() / 1e3)).collect();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    corners
}

#[test]
fn a_half_or_a_whole_section_gives_the_same_profile() {
    let whole = "M60 100H140V50H136V94H64V50H60Z";
    let on_its_side = r#"<path d="M100 100V60H150V64H106V100Z"/><path d="M90 100H160" stroke-dasharray="6 1 1 1"/>"#;
    for drawing in [
        paths(&[RIGHT_HALF]),
        paths(&["M100 100H60V50H64V94H100Z"]),
        paths(&["M100 100H140V50H136V94H100.05Z"]),
        paths(&[whole]),
        paths(&[whole, "M100 40V110"]),
        lines(on_its_side),
    ] {
        assert_eq!(corners_mm(&drawing, AxisChoice::AsDrawn), CUP_MM);
    }
}

#[test]
fn a_wall_that_stands_off_the_axis_keeps_its_radius_or_is_asked_about() {
    let wall = "M136 50H140V100H136Z";
    for drawing in [
        paths(&[wall, "M60 50H64V100H60Z"]),
        paths(&[wall, "M100 40V110"]),
        dxf("", "", "", "0 LWPOLYLINE 70 1 10 36 20 7 10 40 20 7 10 40 20 57 10 36 20 57").unwrap(),
    ] {
        assert_eq!(corners_mm(&drawing, AxisChoice::AsDrawn), TUBE_MM);
    }
    assert_eq!(
        read(&paths(&[wall]), AxisChoice::AsDrawn).cutout.unwrap_err().remedies[0],
        Remedy::Axis
    );
    assert_eq!(corners_mm(&paths(&[wall]), AxisChoice::AtX(176.0)), TUBE_MM);
}

#[test]
fn a_section_that_is_no_profile_is_refused() {
    let cause = |sides: &[&str], axis| read(&paths(sides), axis).cutout.unwrap_err().cause;
    assert!(cause(&[RIGHT_HALF], AxisChoice::AtX(120.0)).contains("two sides differ"));
    assert!(cause(&[RIGHT_HALF, "M110 96h5v2h-5Z"], AxisChoice::Left).contains("one contour"));
}

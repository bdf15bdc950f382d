//! SVG and DXF drawings whose sizes and areas are known exactly.

use std::f64::consts::PI;

use eigentone_geometry::{Cutout, Drawing};

fn svg(size: &str, inside: &str) -> Drawing {
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;
    Drawing::from_svg(format!("\u{feff}<svg {spaces} {size}>{inside}</svg>").as_bytes()).unwrap()
}

const IN_MM: &str = r#"width="300mm" height="200mm" viewBox="0 0 300 200""#;

/// Each section is given as codes and values between spaces.
fn dxf(header: &str, layers: &str, blocks: &str, entities: &str) -> Result<Drawing, String> {
    let words = format!(
        "0 SECTION 2 HEADER {header} 0 ENDSEC 0 SECTION 2 TABLES 0 TABLE 2 LAYER {layers} 0 ENDTAB 0 ENDSEC \
         0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    Drawing::from_dxf(
        words.split_whitespace().flat_map(|word| [word, "\r\n"]).collect::<String>().as_bytes(),
    )
}

fn assert_cuts(drawing: &Drawing, size_mm: [f64; 2], area_mm2: f64, holes: &[usize]) {
    let Cutout { parts, size_mm: found_mm, area_mm2: found_mm2 } = drawing.cutout(None).unwrap();
    assert!((0..2).all(|axis| (found_mm[axis] / size_mm[axis] - 1.0).abs() < 1e-4), "{found_mm:?}");
    assert!((found_mm2 / area_mm2 - 1.0).abs() < 2e-5, "{found_mm2}, not {area_mm2}");
    assert_eq!(parts.iter().map(|part| part.holes.len()).collect::<Vec<_>>(), holes);
}

#[test]
fn svg_has_real_units_transforms_true_circles_and_holes_by_nesting() {
    let shapes = r#"<g transform="translate(9 9) rotate(90) scale(2 1)"><rect width="20" height="60"/></g>
        <circle cx="100" cy="40" r="30"/><circle cx="100" cy="40" r="20"/><ellipse cx="100" cy="40" rx="10" ry="10"/>
        <g display="none"><rect width="900" height="900"/></g><text x="100" y="40">A</text>"#;
    assert_cuts(&svg(IN_MM, shapes), [181.0, 61.0], 2400.0 + PI * 600.0, &[1, 0, 0]);

    let square = r#"<rect width="90" height="90"/>"#;
    let inches = svg(r#"width="2in" height="2in" viewBox="0 0 180 180""#, square);
    assert_cuts(&inches, [25.4; 2], 25.4 * 25.4, &[0]);
    assert!(
        inches.assumption.is_none()
            && svg(r#"width="850.39px" height="99px""#, square).assumption.is_some()
    );
    assert_eq!(inches.cutout(Some(50.0)).unwrap().size_mm.map(f64::round), [50.0; 2]);
}

#[test]
fn svg_is_turned_upright() {
    let part = svg(IN_MM, r#"<path d="M0 0H40L0 30Z"/>"#).cutout(None).unwrap().parts.remove(0);
    let corners: Vec<_> = part
        .outline
        .to_path()
        .segments
        .iter()
        .map(|segment| segment.to_mm.map(f64::round))
        .collect();
    assert!(corners.contains(&[40.0, 30.0]), "{corners:?}");
}

#[test]
fn loose_lines_are_chained_in_any_order_and_copies_are_dropped() {
    let lines = ["M0 0H50", "M0 30L50 30.001", "M50 0V30", "M0 0V30", "M50 0H0"]
        .map(|line| format!(r#"<path d="{line}" stroke="red"/>"#));
    assert_cuts(&svg(IN_MM, &lines.concat()), [50.0, 30.0], 1500.0, &[0]);
}

#[test]
fn an_open_or_crossing_contour_gives_its_place_and_a_layer_can_be_picked() {
    let cause = |inside: &str| svg(IN_MM, inside).cutout(None).unwrap_err();
    assert!(cause(r#"<path d="M20 60L20.001 60Q0 0 20 60"/>"#).contains("is a hairline"));
    assert!(
        cause(r#"<path d="M10 0H50V30H12" stroke="red"/>"#)
            .contains("open, between (12, -30) mm and (10, 0) mm")
    );
    assert!(cause(r#"<path d="M0 0L40 40V0L0 40Z"/>"#).contains("itself at (20, -20) mm"));
    assert!(cause("<text>A</text>").contains("no visible lines"));

    let mut layered = svg(
        IN_MM,
        r#"<g id="g1" inkscape:label="Cut"><rect width="9" height="9"/></g><g id="marks"><rect x="5" y="5" width="9" height="9"/></g>"#,
    );
    assert!(layered.cutout(None).unwrap_err().contains("another"));
    assert!(layered.keep_layers(&["cutt".into()]).unwrap_err().contains(r#"["Cut", "marks"]"#));
    layered.keep_layers(&["CUT".into()]).unwrap();
    assert_cuts(&layered, [9.0; 2], 81.0, &[0]);
}

#[test]
fn a_bulge_keeps_its_side_in_a_mirror_a_stretch_and_a_flipped_plane() {
    let slot = "0 LWPOLYLINE 70 1 10 0 20 0 10 40 20 0 42 1 10 40 20 20 10 0 20 20";
    let (block, area_mm2) =
        (format!("0 BLOCK 2 slot 10 5 20 5 {slot} 0 ENDBLK"), 800.0 + 50.0 * PI);
    let loose = "0 LINE 10 0 20 0 11 40 21 0 0 LINE 10 0 20 20 11 40 21 20 0 LINE 10 0 20 0 11 0 21 20 \
                 0 ARC 10 -40 20 10 40 10 50 90 51 270 210 0 220 0 230 -1";
    for entities in [slot, loose, "0 INSERT 2 slot 41 -1"] {
        assert_cuts(&dxf("", "", &block, entities).unwrap(), [50.0, 20.0], area_mm2, &[0]);
    }
    let array =
        dxf("9 $INSUNITS 70 5", "", &block, "0 INSERT 2 SLOT 41 2 50 90 71 2 45 30").unwrap();
    assert_cuts(&array, [500.0, 1000.0], 400.0 * area_mm2, &[0, 0]);
}

#[test]
fn splines_and_ellipses_enclose_their_exact_areas() {
    let knots = [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4].map(|knot| format!("40 {knot} ")).concat();
    let controls = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1], [1, 0]];
    let points = controls
        .map(|[x, y]: [i32; 2]| {
            format!("10 {x}0 20 {y}0 30 0 41 {} ", f64::from(x * x + y * y).sqrt().recip())
        })
        .concat();
    assert_cuts(
        &dxf("", "", "", &format!("0 SPLINE 70 4 71 2 {knots}{points}")).unwrap(),
        [20.0; 2],
        100.0 * PI,
        &[0],
    );
    assert_cuts(
        &dxf("", "", "", "0 ELLIPSE 10 5 20 5 11 0 21 30 40 0.5 41 0 42 6.283185307179586")
            .unwrap(),
        [30.0, 60.0],
        450.0 * PI,
        &[0],
    );

    let fitted: String = (0..36)
        .map(|step| (f64::from(step) * PI / 18.0).sin_cos())
        .map(|(y, x)| format!("11 {x} 21 {y} 31 0 "))
        .collect();
    assert_cuts(
        &dxf("", "", "", &format!("0 SPLINE 70 1 71 3 {fitted}")).unwrap(),
        [2.0; 2],
        PI,
        &[0],
    );
    assert!(
        dxf("", "", "", &format!("0 SPLINE 71 3 {knots}{points}")).unwrap_err().contains("knots")
    );
}

#[test]
fn what_is_hidden_is_not_material_and_a_block_may_not_hold_itself() {
    let layers = "0 LAYER 2 off 70 0 62 -7 0 LAYER 2 frozen 70 1 62 7";
    let circles = "0 CIRCLE 40 10 0 CIRCLE 8 OFF 40 20 0 CIRCLE 8 frozen 40 30 0 CIRCLE 67 1 40 40 0 CIRCLE 60 1 40 50 0 POINT 10 90";
    let drawing = dxf("", layers, "", circles).unwrap();
    assert_cuts(&drawing, [20.0; 2], 100.0 * PI, &[0]);
    assert_eq!(drawing.assumption, Some("millimetres"));
    assert!(
        dxf("", "", "0 BLOCK 2 b 0 INSERT 2 b 0 ENDBLK", "0 INSERT 2 b")
            .unwrap_err()
            .contains("holds itself")
    );
    assert!(Drawing::from_dxf(b"<html>").is_err() && Drawing::from_svg(b"0\nEOF").is_err());
}

#[test]
fn a_dxf_reads_the_same_with_any_line_ends_and_an_empty_one_says_so() {
    let words = "0 SECTION 2 ENTITIES 0 CIRCLE 8 cut 40 10 0 ENDSEC 0 EOF";
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut files = ["\n", "\r", "\r\n", " \t\n", " \r"]
        .map(|end| words.replace(' ', end).into_bytes())
        .to_vec();
    files.push(utf16(format!("\u{feff}\r\n{}", words.replace(' ', "\r\n"))));
    for bytes in files {
        let drawing = Drawing::from_dxf(&bytes).unwrap();
        assert_eq!(drawing.layers(), ["cut"]);
        assert_cuts(&drawing, [20.0; 2], 100.0 * PI, &[0]);
    }
    for blank in ["", " \r\n", "\u{feff}"] {
        assert_eq!(Drawing::from_dxf(blank.as_bytes()).unwrap_err(), "is empty");
    }
}

#[test]
fn a_misspelt_number_is_named_and_never_drops_a_hole() {
    let plate = r#"<rect width="90" height="50" rx="auto"/>"#;
    for size in ["100 mm", "100,0mm", "100MM"] {
        let drawing = svg(&format!(r#"width="{size}" height="60mm" viewBox="0 0 100 60""#), plate);
        assert!(drawing.assumption.unwrap().contains("is not written as"), "{size}");
    }
    let holed = format!("<svg {IN_MM}>{plate}\n<circle cx='20' cy='20' r='5,5'/></svg>");
    assert!(Drawing::from_svg(holed.as_bytes()).err().unwrap().starts_with("line 2: r=\"5,5\""));
    let circles = "0 CIRCLE 10 0 20 0 40 50 0 CIRCLE 10 0 20 0 40 5,5";
    assert!(dxf("", "", "", circles).err().unwrap().contains("\"5,5\" is not a number"));
}

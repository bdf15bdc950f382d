//! What is taken from an SVG file.

use std::f64::consts::PI;

use eigentone_outline::drawing::{Choices, Drawing, Omission, Pick, Remedy, Repair, Target};

use crate::{
    IN_MM, PLATE, assert_cuts, assert_cuts_with, assert_is_plate, fault, lines, picking, svg,
};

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
    assert_eq!(
        inches
            .read(&Choices { width_mm: Some(50.0), ..Choices::default() })
            .cutout
            .unwrap()
            .size_mm
            .map(f64::round),
        [50.0; 2]
    );
}

#[test]
fn svg_is_turned_upright() {
    let part = svg(IN_MM, r#"<path d="M0 0H40L0 30Z"/>"#)
        .read(&Choices::default())
        .cutout
        .unwrap()
        .parts
        .remove(0);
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
fn a_pixel_is_as_long_as_the_program_that_saved_it_holds() {
    let square = r#"<rect width="360" height="360"/>"#;
    let credit = "<!-- Generator: Adobe Illustrator 27.0.0, SVG Export Plug-In -->";
    for (attributes, comment, per_inch) in [
        ("", "", 96.0),
        ("", credit, 72.0),
        (r#"data-name="Layer 1""#, "", 72.0),
        (r#"inkscape:version="0.91 r13725""#, "", 90.0),
        (r#"inkscape:version="1.3""#, credit, 96.0),
    ] {
        let drawing =
            svg(&format!(r#"viewBox="0 0 500 500" {attributes}"#), &format!("{comment}{square}"));
        let side_mm = 360.0 * 25.4 / per_inch;
        assert_cuts(&drawing, [side_mm; 2], side_mm * side_mm, &[0]);
        assert!(drawing.assumption.is_some());
    }
}

#[test]
fn what_does_not_show_is_not_material() {
    for paint in [
        r#"fill="none""#,
        r#"fill="transparent""#,
        r#"fill-opacity="0" stroke="red" stroke-opacity="0""#,
        r#"fill="none" stroke="red" stroke-width="0""#,
        r#"opacity="0""#,
        r#"visibility="hidden""#,
        r#"fill="white""#,
    ] {
        let drawing = svg(IN_MM, &format!(r#"<circle cx="180" cy="110" r="40" {paint}/>{PLATE}"#));
        assert_eq!(assert_is_plate(&drawing).left_out[&Omission::Invisible], 1, "{paint}");
    }
    let unpainted = svg(IN_MM, &format!(r#"<g fill="none">{PLATE}</g>"#));
    assert_eq!(fault(&unpainted).remedies, [Remedy::Keep(Target::Hidden)]);
    assert_cuts_with(
        &unpainted,
        &picking(Pick::Keep(Target::Hidden)),
        [160.0, 90.0],
        14_400.0,
        &[0],
    );
}

#[test]
fn dashed_lines_and_markers_are_not_material() {
    let guides = r#"<circle cx="100" cy="65" r="20" stroke-dasharray="2 1"/><line x2="300" y2="200" fill="black" style="stroke-dasharray:4"/>"#;
    let drawing = lines(&format!("{PLATE}{guides}"));
    assert_eq!(assert_is_plate(&drawing).left_out[&Omission::Dashed], 2);
    let kept = picking(Pick::Keep(Target::LineAt([120.0, -65.0])));
    assert_cuts_with(&drawing, &kept, [160.0, 90.0], 14_400.0 - PI * 400.0, &[1]);
    assert_is_plate(&lines(&format!(r#"<g stroke-dasharray="5 0">{PLATE}</g>"#)));

    let dot = r#"<marker id="dot" overflow="visible"><circle r="30" fill="black"/></marker>"#;
    for marking in [r#"marker-mid="url(#dot)""#, r#"style="marker:url(#dot)""#] {
        assert_is_plate(&lines(&format!(r#"{dot}<path d="M20 20H180V110H20Z" {marking}/>"#)));
    }
}

#[test]
fn a_filled_path_closes_itself_unless_its_fill_cannot_be_seen() {
    for paint in ["", r#"stroke="red""#, r#"fill="white" stroke="black""#] {
        let drawing = svg(IN_MM, &format!(r#"<path d="M20 20H180V110H20" {paint}/>"#));
        assert_eq!(assert_is_plate(&drawing).healed[&Repair::Unclosed], 1);
    }
    let holed = svg(
        IN_MM,
        r#"<polyline points="20,20 180,20 180,110 20,110"/><path fill="white" d="M50 50H80V90"/>"#,
    );
    assert_cuts(&holed, [160.0, 90.0], 14_400.0 - 600.0, &[1]);
    // Illustrator gives a new path a white fill and a black line.
    let tongue = svg(
        IN_MM,
        &format!(r#"<g fill="white" stroke="black">{PLATE}<path d="M50 50H150V80H50"/></g>"#),
    );
    assert_eq!(fault(&tongue).remedies[0], Remedy::Kerf);
}

#[test]
fn overlapping_fills_are_painted_in_order_and_keep_their_arcs() {
    let ear = svg(IN_MM, &format!(r#"{PLATE}<circle cx="180" cy="65" r="30"/>"#));
    assert_cuts(&ear, [190.0, 90.0], 14_400.0 + PI * 450.0, &[0]);
    let outline = ear.read(&Choices::default()).cutout.unwrap().parts.remove(0).outline.to_path();
    assert_eq!(outline.segments.iter().filter(|segment| segment.bulge.is_some()).count(), 2);
    let notched = svg(IN_MM, &format!(r#"{PLATE}<circle cx="100" cy="20" r="20" fill="white"/>"#));
    assert_cuts(&notched, [160.0, 90.0], 14_400.0 - PI * 200.0, &[0]);
    let two_colours =
        svg(IN_MM, &format!(r#"{PLATE}<circle cx="180" cy="65" r="30" fill="red"/>"#));
    assert!(fault(&two_colours).remedies.iter().any(|remedy| matches!(remedy, Remedy::Colours(_))));
}

#[test]
fn a_clip_is_refused_only_if_it_hides_some_of_a_shape() {
    let clipped = |clip: &str, inside: &str| {
        svg(
            IN_MM,
            &format!(r#"<clipPath id="c">{clip}</clipPath><g clip-path="url(#c)">{inside}</g>"#),
        )
    };
    assert_is_plate(&clipped(r#"<rect width="300" height="200"/>"#, PLATE));
    assert_is_plate(&clipped(PLATE, &format!(r#"{PLATE}<circle cx="250" cy="150" r="9"/>"#)));
    assert_is_plate(&clipped(r#"<circle cx="100" cy="65" r="95"/>"#, PLATE));
    let with_hole = r#"<path clip-rule="evenodd" d="M0 0H300V200H0ZM50 50H60V60H50Z"/>"#;
    for clip in [r#"<circle cx="100" cy="65" r="85"/>"#, with_hole] {
        assert!(fault(&clipped(clip, PLATE)).cause.contains("a clip or a mask hides"));
    }
    let mask = r#"<mask id="m"><rect width="300" height="200" fill="white"/><circle cx="50" cy="50" r="9"/></mask>"#;
    assert!(
        fault(&svg(IN_MM, &format!(r#"{mask}<g mask="url(#m)">{PLATE}</g>"#)))
            .cause
            .contains("mask")
    );
}

#[test]
fn a_layer_or_a_colour_can_be_chosen() {
    let engraving = r##"<g id="marks" stroke="#00f"><path d="M40 40L70 60"/></g>"##;
    let drawing = lines(&format!(
        r##"<g id="g1" inkscape:label="Cut" stroke="#ed1c24">{PLATE}</g>{engraving}"##
    ));
    let layers = Remedy::Layers(vec!["Cut".into(), "marks".into()]);
    assert!(fault(&drawing).remedies.contains(&layers));
    let only_layer = |name: &str| Choices { layers: vec![name.into()], ..Choices::default() };
    let only_colour = |name: &str| Choices { colours: vec![name.into()], ..Choices::default() };
    let open = picking(Pick::LeaveOut(Target::OpenLines));
    for choices in
        [only_layer("CUT"), only_colour("Red"), only_colour("#ED1C24"), only_colour("ed1c24"), open]
    {
        assert_cuts_with(&drawing, &choices, [160.0, 90.0], 14_400.0, &[0]);
    }
    assert_eq!(drawing.read(&only_layer("cutt")).cutout.unwrap_err().remedies, [layers]);
    assert_eq!(
        drawing.read(&only_colour("#ff0000")).cutout.unwrap_err().remedies,
        [Remedy::Colours(drawing.colours())]
    );
}

#[test]
fn a_label_is_read_in_the_declared_encoding() {
    let text = format!(
        r#"<?xml version="1.0" encoding="ISO-8859-1"?><svg {IN_MM}><g id="Fr*sen">{PLATE}</g></svg>"#
    );
    let bytes: Vec<_> = text.bytes().map(|byte| if byte == b'*' { 0xe4 } else { byte }).collect();
    assert_eq!(Drawing::from_svg(&bytes).unwrap().layers(), ["Fräsen"]);
}

#[test]
fn a_misspelt_number_or_deep_nesting_is_named() {
    for size in ["100 mm", "100,0mm", "100MM"] {
        let drawing = svg(&format!(r#"width="{size}" height="60mm" viewBox="0 0 100 60""#), PLATE);
        assert!(drawing.assumption.unwrap().contains("is not written as"), "{size}");
    }
    let cause = |inside: &str| {
        Drawing::from_svg(format!("<svg {IN_MM}>{inside}</svg>").as_bytes()).unwrap_err().cause
    };
    assert!(cause("\n<circle cx='20' cy='20' r='5,5'/>").starts_with("line 2: r=\"5,5\""));
    assert!(cause("<path d='M0 0H90V50LNaN 60L0 50Z'/>").starts_with("line 1: a path"));
    assert!(cause(&format!("{}{}", "<g>".repeat(200), "</g>".repeat(200))).contains("128 deep"));
    assert!(
        fault(&svg(IN_MM, "<text>A</text>"))
            .cause
            .contains("no visible lines to take, only 1 piece of text")
    );
    assert!(Drawing::from_svg(b"0\nEOF").is_err());
}

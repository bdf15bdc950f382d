//! What is taken from a DXF file.

use std::f64::consts::PI;

use eigentone_outline::drawing::{Choices, Colour, Drawing, Omission, Pick, Remedy, Target};

use crate::{assert_cuts, assert_cuts_with, assert_is_plate, dxf, fault, picking};

const PLATE: &str = "0 LWPOLYLINE 70 1 10 0 20 0 10 160 20 0 10 160 20 90 10 0 20 90";

/// A circle within [`PLATE`], with some more codes.
fn circle(codes: &str) -> String {
    format!("0 CIRCLE {codes} 10 50 20 50 40 10")
}

#[test]
fn a_bulge_keeps_its_side_in_a_mirror_a_stretch_and_a_flipped_plane() {
    let slot = "0 LWPOLYLINE 70 1 10 0 20 0 10 40 20 0 42 1 10 40 20 20 10 0 20 20";
    let block = format!("0 BLOCK 2 slot 10 5 20 5 {slot} 0 ENDBLK");
    let area_mm2 = 800.0 + 50.0 * PI;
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
        dxf("", "", "", &format!("0 SPLINE 71 3 {knots}{points}"))
            .unwrap_err()
            .cause
            .contains("knots")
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
            .cause
            .contains("holds itself")
    );
    assert!(Drawing::from_dxf(b"<html>").is_err());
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
        assert_eq!(Drawing::from_dxf(blank.as_bytes()).unwrap_err().cause, "is empty");
    }
}

#[test]
fn a_guide_is_known_by_its_line_type_or_its_layer_even_within_a_block() {
    let tables = "0 LTYPE 2 Strich 49 5 49 -2 0 LTYPE 2 Voll 0 LAYER 2 axes 6 STRICH 0 LAYER 2 aids 290 0 \
                  0 LAYER 2 ice 70 1 0 LAYER 2 off 62 -1";
    let blocks = format!(
        "0 BLOCK 2 by_block {} 0 ENDBLK 0 BLOCK 2 plain {} 0 ENDBLK 0 BLOCK 2 cut {} 0 ENDBLK",
        circle("6 ByBlock"),
        circle(""),
        circle("8 cut")
    );
    let with = |entity: &str| dxf("", tables, &blocks, &format!("{PLATE} {entity}")).unwrap();
    for (entity, omission) in [
        (circle("6 strich"), Omission::Dashed),
        (circle("6 CENTER2"), Omission::Dashed),
        (circle("8 axes"), Omission::Dashed),
        (circle("8 aids"), Omission::Unplotted),
        (circle("8 Defpoints"), Omission::Unplotted),
        ("0 INSERT 2 by_block 6 Strich".into(), Omission::Dashed),
        ("0 INSERT 2 plain 8 axes".into(), Omission::Dashed),
        ("0 INSERT 2 plain 8 off".into(), Omission::Hidden),
        ("0 INSERT 2 cut 8 ice".into(), Omission::Hidden),
    ] {
        assert_eq!(
            Vec::from_iter(assert_is_plate(&with(&entity)).left_out),
            [(omission, 1)],
            "{entity}"
        );
    }
    let holed_mm2 = 14_400.0 - PI * 100.0;
    for entity in [&circle("8 axes 6 Voll"), "0 INSERT 2 cut 8 off"] {
        assert_cuts(&with(entity), [160.0, 90.0], holed_mm2, &[1]);
    }
    let guides = picking(Pick::Keep(Target::Guides));
    assert_cuts_with(&with(&circle("8 aids")), &guides, [160.0, 90.0], holed_mm2, &[1]);
}

#[test]
fn a_colour_comes_from_the_entity_its_layer_or_its_insert() {
    let block = format!("0 BLOCK 2 hole {} 0 ENDBLK", circle("62 0"));
    for (entity, rgb) in [
        (circle("62 1"), [255, 0, 0]),
        (circle("62 30"), [255, 127, 0]),
        (circle("62 151"), [127, 191, 255]),
        (circle("62 1 420 1193046"), [0x12, 0x34, 0x56]),
        (circle("8 green 62 256"), [0, 255, 0]),
        ("0 INSERT 2 hole 62 5".into(), [0, 0, 255]),
    ] {
        let drawing =
            dxf("", "0 LAYER 2 green 62 3", &block, &format!("{PLATE} {entity}")).unwrap();
        assert_eq!(drawing.colours(), [Colour([0; 3]), Colour(rgb)]);
        for default in ["black", "white"] {
            let choices = Choices { colours: vec![default.into()], ..Choices::default() };
            assert_cuts_with(&drawing, &choices, [160.0, 90.0], 14_400.0, &[0]);
        }
    }
}

/// A binary file with a frozen layer and a thawed one, and a circle on each.
fn binary(has_wide_codes: bool, code_page: &str, [thawed, frozen]: [&[u8]; 2]) -> Vec<u8> {
    let pair =
        |code: u8, value: &[u8]| [&[code, 0][..1 + usize::from(has_wide_codes)], value].concat();
    let text = |code: u8, value: &[u8]| pair(code, &[value, &[0]].concat());
    let section = |name: &[u8], body: &[Vec<u8>]| {
        [text(0, b"SECTION"), text(2, name), body.concat(), text(0, b"ENDSEC")].concat()
    };
    let circle = |layer: &[u8], radius: f64| {
        [text(0, b"CIRCLE"), text(8, layer), pair(40, &radius.to_le_bytes())].concat()
    };
    [
        b"AutoCAD Binary DXF\r\n\x1a\0".to_vec(),
        section(b"HEADER", &[text(9, b"$DWGCODEPAGE"), text(3, code_page.as_bytes())]),
        section(b"TABLES", &[text(0, b"LAYER"), text(2, frozen), pair(70, &[1, 0])]),
        section(b"ENTITIES", &[circle(thawed, 30.0), circle(frozen, 10.0)]),
        text(0, b"EOF"),
    ]
    .concat()
}

#[test]
fn binary_files_of_either_age_are_read_in_their_code_page() {
    let names: [(&str, &[u8], &str); 5] = [
        ("ANSI_1251", b"\xd0\xe5\xe7", "Рез"),
        ("ANSI_932", b"\x90\xd8\x92\x66", "切断"),
        ("dos866", b"\x90\xa5\xa7", "Рез"),
        ("ANSI_1252", "Рез".as_bytes(), "Рез"),
        ("ANSI_1252", b"\\U+0420e\\U+0437", "Рeз"),
    ];
    for has_wide_codes in [false, true] {
        for (code_page, bytes, name) in names {
            let file = binary(has_wide_codes, code_page, [bytes, &[bytes, b"2"].concat()]);
            let drawing = Drawing::from_dxf(&file).unwrap();
            assert_eq!(drawing.layers(), [name]);
            assert_cuts(&drawing, [60.0; 2], 900.0 * PI, &[0]);
            assert!(
                Drawing::from_dxf(&file[..file.len() - 30])
                    .unwrap_err()
                    .cause
                    .contains("cut short")
            );
        }
    }
}

#[test]
fn a_sketch_in_any_one_plane_is_read_square_on() {
    let tilt = 0.5_f64.sqrt();
    // Each plane's x and y, in world coordinates, and its normal.
    for [x, y, normal] in [
        [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]],
        [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]],
        [[1.0, 0.0, 0.0], [0.0, tilt, tilt], [0.0, -tilt, tilt]],
    ] {
        let point = |code: usize, [along, up]: [f64; 2]| -> String {
            (0..3)
                .map(|axis| format!("{} {} ", code + 10 * axis, along * x[axis] + up * y[axis]))
                .collect()
        };
        let corners = [[0.0, 0.0], [160.0, 0.0], [160.0, 90.0], [0.0, 90.0], [0.0, 0.0]];
        let sides: String = corners
            .windows(2)
            .map(|ends| format!("0 LINE {}{}", point(10, ends[0]), point(11, ends[1])))
            .collect();
        assert_eq!(
            assert_is_plate(&dxf("9 $INSUNITS 70 4", "", "", &sides).unwrap()).caveats.len(),
            1
        );
        let hole = circle(&format!("210 {} 220 {} 230 {}", normal[0], normal[1], normal[2]));
        assert_cuts(
            &dxf("", "", "", &format!("{sides}{hole}")).unwrap(),
            [160.0, 90.0],
            14_400.0 - PI * 100.0,
            &[1],
        );
        assert!(
            dxf("", "", "", &format!("{PLATE} {hole}"))
                .unwrap_err()
                .cause
                .contains("more than one plane")
        );
    }
    let extruded = format!("{PLATE} {} 0 LINE 31 3", PLATE.replace("70 1", "70 1 38 3"));
    assert_is_plate(&dxf("", "", "", &extruded).unwrap());
}

#[test]
fn what_cannot_be_read_is_refused_until_it_is_left_out() {
    let blocks = "0 BLOCK 2 other 70 4 0 ENDBLK";
    for (entity, name) in [
        ("REGION", "REGION"),
        ("3DSOLID", "3DSOLID"),
        ("POLYLINE 70 64", "mesh"),
        ("INSERT 2 other", "external"),
    ] {
        let drawing = dxf("", "", blocks, &format!("{PLATE} 0 {entity} 8 solids")).unwrap();
        assert!(fault(&drawing).cause.contains(name));
        let only_layer = Choices { layers: vec!["0".into()], ..Choices::default() };
        for choices in [picking(Pick::LeaveOut(Target::Unreadable)), only_layer] {
            assert_cuts_with(&drawing, &choices, [160.0, 90.0], 14_400.0, &[0]);
        }
    }
    let clip = "0 ENDSEC 0 SECTION 2 OBJECTS 0 DICTIONARY 5 B 330 A 0 DICTIONARY 5 C 330 B 0 SPATIAL_FILTER 5 D 330 C";
    let clipped =
        dxf("", "", &format!("0 BLOCK 2 b {PLATE} 0 ENDBLK"), &format!("0 INSERT 5 A 2 b {clip}"));
    assert!(fault(&clipped.unwrap()).cause.contains("clip"));
    assert!(
        dxf("", "", "", "0 CIRCLE 40 50 0 CIRCLE 40 5,5")
            .unwrap_err()
            .cause
            .contains("\"5,5\" is not a number")
    );
    assert!(Drawing::from_dxf(b"AC1032\0\0").unwrap_err().cause.contains("DWG"));
}

#[test]
fn a_unit_that_makes_an_unlikely_size_must_be_confirmed() {
    let disc = |unit: u8, radius: f64| {
        dxf(&format!("9 $INSUNITS 70 {unit}"), "", "", &format!("0 CIRCLE 40 {radius}")).unwrap()
    };
    for (unit, radius) in [(6, 7.0), (1, 80.0), (4, 0.2), (0, 0.2)] {
        assert_eq!(fault(&disc(unit, radius)).remedies, [Remedy::Unit]);
    }
    assert_cuts(&disc(6, 0.2), [400.0; 2], PI * 4e4, &[0]);
    let in_metres = Choices { unit_mm: Some(1e3), ..Choices::default() };
    assert_cuts_with(&disc(6, 7.0), &in_metres, [14e3; 2], PI * 49e6, &[0]);
}

#[test]
fn an_array_of_nothing_is_refused_at_the_limit() {
    let endless = dxf("", "", "0 BLOCK 2 b 0 ENDBLK", "0 INSERT 2 b 70 30000 71 30000");
    assert!(endless.unwrap_err().cause.contains("limit"));
}

//! SVG and DXF drawings whose sizes and areas are known exactly.

mod dxf_files;
mod healing;
mod kerfs;
mod pages;
mod profiles;
mod svg_files;

use eigentone_outline::drawing::{Choices, Cutout, Drawing, DrawingFault, Findings, Pick};

const IN_MM: &str = r#"width="300mm" height="200mm" viewBox="0 0 300 200""#;
/// 160 × 90 mm.
const PLATE: &str = r#"<rect x="20" y="20" width="160" height="90"/>"#;

fn svg(size: &str, inside: &str) -> Drawing {
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;
    Drawing::from_svg(format!("\u{feff}<svg {spaces} {size}>{inside}</svg>").as_bytes()).unwrap()
}

/// Shapes with thin red lines and no fill, as for a laser.
fn lines(inside: &str) -> Drawing {
    svg(IN_MM, &format!(r#"<g fill="none" stroke="red" stroke-width="0.1">{inside}</g>"#))
}

/// The same, with one path for each of some runs of commands.
fn paths(each: &[&str]) -> Drawing {
    lines(&each.iter().map(|commands| format!(r#"<path d="{commands}"/>"#)).collect::<String>())
}

/// Each section is given as codes and values between spaces.
fn dxf(header: &str, layers: &str, blocks: &str, entities: &str) -> Result<Drawing, DrawingFault> {
    let words = format!(
        "0 SECTION 2 HEADER {header} 0 ENDSEC 0 SECTION 2 TABLES 0 TABLE 2 LAYER {layers} 0 ENDTAB 0 ENDSEC \
         0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    Drawing::from_dxf(
        words.split_whitespace().flat_map(|word| [word, "\r\n"]).collect::<String>().as_bytes(),
    )
}

fn picking(pick: Pick) -> Choices {
    Choices { picks: vec![pick], ..Choices::default() }
}

#[track_caller]
fn fault(drawing: &Drawing) -> DrawingFault {
    drawing.read(&Choices::default()).cutout.unwrap_err()
}

/// `holes` has a count for each part.
#[track_caller]
fn assert_cuts(drawing: &Drawing, size_mm: [f64; 2], area_mm2: f64, holes: &[usize]) -> Findings {
    assert_cuts_with(drawing, &Choices::default(), size_mm, area_mm2, holes)
}

#[track_caller]
fn assert_cuts_with(
    drawing: &Drawing,
    choices: &Choices,
    size_mm: [f64; 2],
    area_mm2: f64,
    holes: &[usize],
) -> Findings {
    let reading = drawing.read(choices);
    let Cutout { parts, size_mm: found_mm, area_mm2: found_mm2, .. } = reading.cutout.unwrap();
    assert!((0..2).all(|axis| (found_mm[axis] / size_mm[axis] - 1.0).abs() < 1e-4), "{found_mm:?}");
    assert!((found_mm2 / area_mm2 - 1.0).abs() < 2e-5, "{found_mm2}, not {area_mm2}");
    assert_eq!(parts.iter().map(|part| part.holes.len()).collect::<Vec<_>>(), holes);
    reading.findings
}

/// That the drawing gives [`PLATE`] and nothing else.
#[track_caller]
fn assert_is_plate(drawing: &Drawing) -> Findings {
    assert_cuts(drawing, [160.0, 90.0], 14_400.0, &[0])
}

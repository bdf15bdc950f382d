//! The length of an SVG file's pixel, and numbers that are misspelt.

use svgtypes::{Length, LengthUnit, NumberListParser, PathParser};
use usvg::roxmltree::{Document, Node};

pub(super) const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

pub(super) struct Pixel {
    pub(super) length_mm: f64,
    /// What was assumed, unless the file's width or height has a real unit.
    pub(super) assumption: Option<&'static str>,
}

/// usvg converts real units to CSS's pixels. Without them, the program that saved the file decides.
pub(super) fn pixel(xml: &Document<'_>) -> Pixel {
    use LengthUnit::{Cm, In, Mm, Pc, Pt};
    let pixel = |per_inch: f64, assumption| Pixel { length_mm: 25.4 / per_inch, assumption };
    let root = xml.root_element();
    let sides = || ["width", "height"].into_iter().filter_map(|side| root.attribute(side));
    let is_real = |length: Length| matches!(length.unit, Mm | Cm | In | Pt | Pc);
    let inkscape = root.attribute((INKSCAPE, "version"));
    let credits_illustrator = |node: Node<'_, '_>| {
        node.is_comment() && node.text().is_some_and(|text| text.contains("Adobe Illustrator"))
    };
    let is_illustrators = root.has_attribute("data-name")
        || xml.root().children().chain(root.children()).any(credits_illustrator);
    if sides().any(is_misspelt) {
        let words =
            "pixels at 96 an inch, since its width or height is not written as 100mm or 2.5in is";
        pixel(96.0, Some(words))
    } else if sides().any(|side| side.trim().parse().is_ok_and(is_real)) {
        pixel(96.0, None)
    } else if inkscape
        .is_some_and(|version| version.starts_with("0.4") || version.starts_with("0.91"))
    {
        pixel(90.0, Some("pixels at 90 an inch, as in Inkscape before 0.92"))
    } else if inkscape.is_none() && is_illustrators {
        pixel(72.0, Some("pixels at 72 an inch, as in Illustrator"))
    } else {
        pixel(96.0, Some("pixels at 96 an inch (Illustrator's are points, at 72 an inch)"))
    }
}

/// A keyword such as `auto` is not.
fn is_misspelt(length: &str) -> bool {
    length.contains(|letter: char| letter.is_ascii_digit())
        && length.trim().parse::<Length>().is_err()
}

/// usvg takes a length that it cannot read as absent, which would drop or move a hole.
pub(super) fn check(xml: &Document<'_>) -> Result<(), String> {
    check_paths(xml)?;
    const SHAPES: [&str; 4] = ["rect", "circle", "ellipse", "line"];
    const LENGTHS: [&str; 13] =
        ["x", "y", "width", "height", "r", "rx", "ry", "cx", "cy", "x1", "y1", "x2", "y2"];
    let shapes = xml.descendants().filter(|node| SHAPES.contains(&node.tag_name().name()));
    let misspelt = shapes.flat_map(|shape| shape.attributes()).find(|attribute| {
        attribute.namespace().is_none()
            && LENGTHS.contains(&attribute.name())
            && is_misspelt(attribute.value())
    });
    misspelt.map_or(Ok(()), |attribute| {
        let line = xml.text_pos_at(attribute.range().start).row;
        let (name, value) = (attribute.name(), attribute.value());
        Err(format!("line {line}: {name}={value:?} is not a length; write it as 5.5 or 5.5mm"))
    })
}

/// usvg ends a path at a number that it cannot read, and a fill would then close what is left.
fn check_paths(xml: &Document<'_>) -> Result<(), String> {
    let is_broken = |node: &Node<'_, '_>| match node.tag_name().name() {
        "path" => node
            .attribute("d")
            .is_some_and(|data| data != "none" && PathParser::from(data).any(|step| step.is_err())),
        "polygon" | "polyline" => node.attribute("points").is_some_and(|points| {
            NumberListParser::from(points.trim()).any(|number| number.is_err())
        }),
        _ => false,
    };
    xml.descendants().find(is_broken).map_or(Ok(()), |node| {
        let line = xml.text_pos_at(node.range().start).row;
        Err(format!(
            "line {line}: a {} has a point that cannot be read; mend it or remove it",
            node.tag_name().name()
        ))
    })
}

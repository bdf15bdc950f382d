//! The visible paths of an SVG file.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Matrix3;
use svgtypes::{Length, LengthUnit, ViewBox};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Group, Node, Resolvers, Transform, Tree, roxmltree};

use super::Drawing;
use super::stroke::Stroke;
use crate::Point;

/// CSS's, which usvg converts every other unit to.
const PIXEL_MM: f64 = 25.4 / 96.0;
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

impl Drawing {
    /// Reads an SVG file. Its unit is that of its `viewBox`. Text and images are not material.
    pub fn from_svg(bytes: &[u8]) -> Result<Self, String> {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("not an SVG file that can be read: {error}");
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(&text, options)
            .map_err(|error| unreadable(&error))?;
        let mut resolvers = Resolvers::default();
        resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
        resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
        let tree = Tree::from_xmltree(&xml, &usvg::Options::default(), &resolvers)
            .map_err(|error| unreadable(&error))?;

        let root = xml.root_element();
        let view = root.attribute("viewBox").and_then(|text| text.parse::<ViewBox>().ok());
        let [width, height] = [tree.size().width(), tree.size().height()].map(f64::from);
        let pixels = view.map_or(1.0, |view| (width / view.w).min(height / view.h));
        check_lengths(&xml)?;

        let labelled = xml
            .descendants()
            .filter_map(|node| Some((node.attribute("id")?, node.attribute((INKSCAPE, "label"))?)));
        let upright = Matrix3::new_nonuniform_scaling(&(Point::new(1.0, -1.0) / pixels));
        let mut strokes = Vec::new();
        read_group(tree.root(), &Arc::from([]), &labelled.collect(), &upright, &mut strokes);
        Self::new(strokes, PIXEL_MM * pixels, assumption(root))
    }
}

/// What its unit is taken to be, unless its width or height gives a real one.
fn assumption(root: roxmltree::Node<'_, '_>) -> Option<&'static str> {
    use LengthUnit::{Cm, In, Mm, Pc, Pt};
    let sides = || ["width", "height"].into_iter().filter_map(|side| root.attribute(side));
    let is_real = |own: Length| matches!(own.unit, Mm | Cm | In | Pt | Pc);
    if sides().any(is_misspelt) {
        Some("pixels at 96 an inch, since its width or height is not written as 100mm or 2.5in is")
    } else if sides().any(|side| side.trim().parse().is_ok_and(is_real)) {
        None
    } else {
        Some("pixels at 96 an inch (Illustrator's are 72: --units pt)")
    }
}

/// A keyword such as `auto` is not.
fn is_misspelt(length: &str) -> bool {
    length.contains(|letter: char| letter.is_ascii_digit())
        && length.trim().parse::<Length>().is_err()
}

/// usvg takes a length that it cannot read as absent, which would drop or move a hole.
fn check_lengths(xml: &roxmltree::Document<'_>) -> Result<(), String> {
    const SHAPES: [&str; 4] = ["rect", "circle", "ellipse", "line"];
    const LENGTHS: [&str; 13] =
        ["x", "y", "width", "height", "r", "rx", "ry", "cx", "cy", "x1", "y1", "x2", "y2"];
    let shapes = xml.descendants().filter(|node| SHAPES.contains(&node.tag_name().name()));
    let mut given = shapes.flat_map(|shape| shape.attributes());
    let fault = given.find(|own| {
        own.namespace().is_none() && LENGTHS.contains(&own.name()) && is_misspelt(own.value())
    });
    fault.map_or(Ok(()), |own| {
        let (line, name, value) = (xml.text_pos_at(own.range().start).row, own.name(), own.value());
        Err(format!("line {line}: {name}={value:?} is not a length; write it as 5.5 or 5.5mm"))
    })
}

/// A group is a layer, named by its Inkscape label or else its id.
fn read_group(
    group: &Group,
    layers: &Arc<[String]>,
    labels: &HashMap<&str, &str>,
    upright: &Matrix3<f64>,
    strokes: &mut Vec<Stroke>,
) {
    for node in group.children() {
        match node {
            Node::Group(inner) if inner.opacity().get() > 0.0 => {
                let name = Some(labels.get(inner.id()).copied().unwrap_or(inner.id()))
                    .filter(|name| !name.is_empty());
                read_group(
                    inner,
                    &layers.iter().cloned().chain(name.map(String::from)).collect(),
                    labels,
                    upright,
                    strokes,
                );
            }
            Node::Path(path) if path.is_visible() => {
                let Transform { sx, kx, ky, sy, tx, ty } = path.abs_transform();
                let map = upright * Matrix3::new(sx, kx, tx, ky, sy, ty, 0.0, 0.0, 1.0).cast();
                strokes.extend(
                    subpaths(path.data(), layers).iter().map(|stroke| stroke.transformed(&map)),
                );
            }
            _ => {}
        }
    }
}

fn subpaths(path: &tiny_skia_path::Path, layers: &Arc<[String]>) -> Vec<Stroke> {
    let (point, mut strokes) =
        (|at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into()), Vec::new());
    for segment in path.segments() {
        match (segment, strokes.last_mut()) {
            (PathSegment::MoveTo(to), _) => strokes.push(Stroke::new(point(to), layers)),
            (PathSegment::LineTo(to), Some(stroke)) => stroke.arc_to(point(to), 0.0),
            (PathSegment::QuadTo(control, to), Some(stroke)) => {
                stroke.cubic_to(
                    [stroke.ends()[1], point(to)].map(|end| end.lerp(&point(control), 2.0 / 3.0)),
                    point(to),
                );
            }
            (PathSegment::CubicTo(first, second, to), Some(stroke)) => {
                stroke.cubic_to([point(first), point(second)], point(to))
            }
            (PathSegment::Close, Some(stroke)) => stroke.close(),
            (_, None) => {}
        }
    }
    strokes
}

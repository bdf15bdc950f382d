//! The shapes of an SVG file, with their paint.

mod clips;
mod conversion;
mod lengths;

use std::collections::HashMap;
use std::sync::Arc;

use clips::{Clips, Visibility};
use conversion::{FAINTEST, colour, matrix, subpaths};
use encoding_rs::Encoding;
use lengths::INKSCAPE;
use nalgebra::Matrix3;
use svgtypes::ViewBox;
use usvg::{FillRule, Group, Node, Paint, Resolvers, Tree, roxmltree};

use super::stroke::{Stroke, length, swept_area};
use super::{Drawing, DrawingFault, Entity, MAX_SEGMENTS, Omission, Style, too_many_segments};
use crate::Point;

/// Elements within elements.
const MAX_DEPTH: u32 = 128;

/// Arrowheads and dots decorate a line. usvg would otherwise turn them into shapes like any other.
const NO_MARKERS: &str = "* { marker: none !important }";

impl Drawing {
    /// Reads an SVG file. Its unit is that of its `viewBox`.
    pub fn from_svg(bytes: &[u8]) -> Result<Self, DrawingFault> {
        if bytes.starts_with(b"\x1f\x8b") {
            return Err(DrawingFault::new("is compressed").or_edit("save it as plain SVG"));
        }
        let text = declared_encoding(bytes).decode(bytes).0;
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| format!("not an SVG file that can be read: {error}"))?;
        let tree = render_tree(&xml)?;
        lengths::check(&xml)?;

        let root = xml.root_element();
        let view = root.attribute("viewBox").and_then(|text| text.parse::<ViewBox>().ok());
        let size = Point::new(tree.size().width().into(), tree.size().height().into());
        let pixels_per_unit = view.map_or(1.0, |view| (size.x / view.w).min(size.y / view.h));
        let label = |node: roxmltree::Node<'_, '_>| {
            let label = node.attribute((INKSCAPE, "label")).or(node.attribute("data-name"))?;
            Some((node.attribute("id")?.to_owned(), label.to_owned()))
        };
        let mut reader = Reader {
            labels: xml.descendants().filter_map(label).collect(),
            clips: Clips::default(),
            entities: Vec::new(),
            segments: 0,
        };
        let upright = Matrix3::new_nonuniform_scaling(&(Point::new(1.0, -1.0) / pixels_per_unit));
        reader.read_group(
            tree.root(),
            &Context { map: upright, layers: Arc::from([]), opacity: 1.0 },
        )?;

        let mut drawing = Self { entities: reader.entities, ..Self::default() };
        for node in xml.descendants() {
            let omission = match node.tag_name().name() {
                "text" | "flowRoot" => Omission::Text,
                "image" => Omission::Image,
                "marker" => Omission::Marker,
                _ => continue,
            };
            *drawing.skipped.entry(omission).or_default() += 1;
        }
        let has_page =
            view.is_some() || root.has_attribute("width") && root.has_attribute("height");
        let page = size / pixels_per_unit;
        drawing.page = has_page.then_some([Point::new(0.0, -page.y), Point::new(page.x, 0.0)]);
        let pixel = lengths::pixel(&xml);
        drawing.unit_mm = pixel.length_mm * pixels_per_unit;
        drawing.assumption = pixel.assumption;
        drawing.checked()
    }
}

/// What the XML declaration names, or else UTF-8. A byte-order mark overrules both.
fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declaration =
        start.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split("?>").next());
    let label =
        declaration.and_then(|text| text.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let encoding = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    encoding.map_or(encoding_rs::UTF_8, Encoding::output_encoding)
}

fn render_tree(xml: &roxmltree::Document<'_>) -> Result<Tree, DrawingFault> {
    let mut resolvers = Resolvers::default();
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let options = usvg::Options {
        style_sheet: Some(NO_MARKERS.into()),
        max_depth: MAX_DEPTH,
        ..Default::default()
    };
    Tree::from_xmltree(xml, &options, &resolvers).map_err(|error| match error {
        usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => format!(
            "has over the limit of a million elements, or has them nested over {MAX_DEPTH} deep"
        )
        .into(),
        _ => format!("not an SVG file that can be read: {error}").into(),
    })
}

struct Reader {
    /// The names that Inkscape and Illustrator show for groups, by id.
    labels: HashMap<String, String>,
    clips: Clips,
    entities: Vec<Entity>,
    segments: usize,
}

/// What a shape takes from the groups round it.
struct Context {
    /// The map to the drawing's coordinates.
    map: Matrix3<f64>,
    layers: Arc<[String]>,
    opacity: f32,
}

impl Reader {
    /// A group is a layer, named by its label or else its id.
    fn read_group(&mut self, group: &Group, outer: &Context) -> Result<(), DrawingFault> {
        let name = self.labels.get(group.id()).map_or(group.id(), String::as_str);
        let context = Context {
            map: outer.map * matrix(group.transform()),
            layers: match name {
                "" => outer.layers.clone(),
                _ => outer.layers.iter().cloned().chain([name.into()]).collect(),
            },
            opacity: outer.opacity * group.opacity().get(),
        };
        let outer_clips = self.clips.enter(group, &context.map);
        for node in group.children() {
            match node {
                Node::Group(inner) => self.read_group(inner, &context)?,
                Node::Path(path) => self.read_path(path, &context)?,
                _ => {}
            }
        }
        self.clips.leave(outer_clips);
        Ok(())
    }

    fn read_path(&mut self, path: &usvg::Path, context: &Context) -> Result<(), DrawingFault> {
        self.segments += path.data().len();
        // A closed subpath has a move and a close besides its segments.
        if self.segments > 2 * MAX_SEGMENTS {
            return Err(too_many_segments());
        }
        let strokes = subpaths(path.data(), &context.map);
        let shown = |paint: &Paint, opacity: f32| {
            colour(paint).filter(|_| path.is_visible() && opacity * context.opacity >= FAINTEST)
        };
        let line = path.stroke().and_then(|line| shown(line.paint(), line.opacity().get()));
        let fill = path.fill().and_then(|fill| shown(fill.paint(), fill.opacity().get()));
        let fill = fill.filter(|_| strokes.iter().any(has_area));
        let has_gaps = |dashes: &[f32]| dashes.iter().skip(1).step_by(2).any(|&gap| gap > 0.0);
        let is_dashed =
            line.is_some() && path.stroke().and_then(usvg::Stroke::dasharray).is_some_and(has_gaps);
        let is_solid_shape =
            fill.is_some_and(|fill| !fill.is_white()) && strokes.iter().any(Stroke::is_closed);
        let visibility = self.clips.visibility(&strokes, fill.is_some());
        let omission = if line.or(fill).is_none() || visibility == Visibility::Hidden {
            Some(Omission::Invisible)
        } else {
            (is_dashed && !is_solid_shape).then_some(Omission::Dashed)
        };
        let width = path.stroke().filter(|_| line.is_some()).map_or(0.0, |line| line.width().get());
        let style = Arc::new(Style {
            layers: context.layers.clone(),
            line,
            line_width: f64::from(width) * context.map.determinant().abs().sqrt(),
            fill,
            is_even_odd: path.fill().is_some_and(|fill| fill.rule() == FillRule::EvenOdd),
            omission,
            is_clipped: visibility == Visibility::Partial,
        });
        self.entities
            .extend(strokes.into_iter().map(|stroke| Entity { stroke, style: style.clone() }));
        Ok(())
    }
}

/// The lobes of a figure of eight both count, though they wind opposite ways.
fn has_area(stroke: &Stroke) -> bool {
    let points = stroke.points(f64::INFINITY);
    let area: f64 = points.windows(2).map(|ends| swept_area(ends, points[0]).abs()).sum();
    area > 1e-6 * length(&points).powi(2)
}

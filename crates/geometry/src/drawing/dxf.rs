//! The visible lines of a DXF file's model space, seen from above.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use dxf::entities::{Entity, EntityType, Insert};
use dxf::enums::Units;
use dxf::{Block, Vector};
use encoding_rs::Encoding;
use nalgebra::{Matrix3, Vector3};

use super::stroke::Stroke;
use super::{Drawing, MOST_SEGMENTS, spline, too_many_segments};
use crate::Point;

/// Blocks within blocks.
const MOST_DEPTH: usize = 32;

impl Drawing {
    /// Reads a DXF file, text or binary. Dimensions, text, hatches and points are not material.
    pub fn from_dxf(bytes: &[u8]) -> Result<Self, String> {
        let bytes = if bytes.starts_with(b"AutoCAD ") { bytes.to_vec() } else { tidied(bytes) };
        if bytes.is_empty() {
            return Err("is empty".into());
        }
        let text = String::from_utf8_lossy(&bytes);
        check_numbers(&text)?;
        let mut hidden = frozen_layers(&text);
        let file = dxf::Drawing::load(&mut &bytes[..])
            .map_err(|error| format!("not a DXF file that can be read: {error}"))?;
        let is_hidden = |layer: &&dxf::tables::Layer| {
            !layer.is_layer_on || layer.name.eq_ignore_ascii_case("defpoints")
        };
        hidden.extend(file.layers().filter(is_hidden).map(|layer| layer.name.to_lowercase()));
        let blocks = file.blocks().map(|block| (block.name.to_lowercase(), block)).collect();

        let mut reader = Reader { blocks, hidden, strokes: Vec::new(), work: 0 };
        file.entities().try_for_each(|entity| reader.read(entity, &Matrix3::identity(), &[]))?;
        let unit_mm = unit_mm(file.header.default_drawing_units);
        let assumption = unit_mm.is_none().then_some("millimetres");
        Self::new(reader.strokes, unit_mm.unwrap_or(1.0), assumption)
    }
}

/// Text as the dxf crate needs it: with no byte-order mark, and each line trimmed and ending in LF.
/// Without a mark the bytes are kept, since the file's header says how to decode them.
fn tidied(bytes: &[u8]) -> Vec<u8> {
    let decoded = Encoding::for_bom(bytes).map(|(encoding, _)| encoding.decode(bytes).0);
    let text = decoded.as_ref().map_or(bytes, |text| text.as_bytes()).trim_ascii();
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text.split(|&byte| byte == end).map(<[u8]>::trim_ascii).collect::<Vec<_>>().join(&b'\n')
}

fn unit_mm(units: Units) -> Option<f64> {
    Some(match units {
        Units::Microinches => 25.4e-6,
        Units::Microns => 1e-3,
        Units::Mils => 0.0254,
        Units::Millimeters => 1.0,
        Units::Centimeters => 10.0,
        Units::Inches | Units::USSurveyInch => 25.4,
        Units::Decimeters => 100.0,
        Units::Feet | Units::USSurveyFeet => 304.8,
        Units::Yards | Units::USSurveyYard => 914.4,
        Units::Meters => 1000.0,
        _ => return None,
    })
}

/// Each group code, and its value.
fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut lines = text.lines().map(str::trim);
    std::iter::from_fn(move || lines.next().zip(lines.next()))
}

/// The dxf crate silently drops the entity in which it meets a bad number.
fn check_numbers(text: &str) -> Result<(), String> {
    let mut is_drawn = false;
    for (index, (code, value)) in pairs(text).enumerate() {
        let is_real = code.parse().is_ok_and(|code: u16| (10..60).contains(&code));
        match (code, value) {
            ("2", "ENTITIES" | "BLOCKS") => is_drawn = true,
            ("0", "ENDSEC") => is_drawn = false,
            _ if is_drawn && is_real && value.parse::<f64>().is_err() => {
                let line = 2 * index + 2;
                return Err(format!("line {line}: {value:?} is not a number; write it as 5.5"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The dxf crate drops a layer's flags, of which the lowest bit says that it is frozen.
fn frozen_layers(text: &str) -> HashSet<String> {
    let (mut is_layer, mut name, mut frozen) = (false, "", HashSet::new());
    for (code, value) in pairs(text) {
        match code {
            "0" => is_layer = value == "LAYER",
            "2" => name = value,
            "70" if is_layer && value.parse().is_ok_and(|flags: i32| flags & 1 == 1) => {
                frozen.insert(name.to_lowercase());
            }
            _ => {}
        }
    }
    frozen
}

struct Reader<'a> {
    blocks: HashMap<String, &'a Block>,
    hidden: HashSet<String>,
    strokes: Vec<Stroke>,
    /// The entities and segments met so far.
    work: usize,
}

impl Reader<'_> {
    /// `within` holds the layers of the inserts round the entity.
    fn read(
        &mut self,
        entity: &Entity,
        map: &Matrix3<f64>,
        within: &[String],
    ) -> Result<(), String> {
        let common = &entity.common;
        self.count(1)?;
        // In a block, layer 0 stands for the insert's own.
        let layer = within.last().filter(|_| common.layer == "0").unwrap_or(&common.layer);
        if !common.is_visible
            || common.is_in_paper_space
            || self.hidden.contains(&layer.to_lowercase())
        {
            return Ok(());
        }
        let layers: Arc<[String]> = within.iter().chain([layer]).cloned().collect();
        if let EntityType::Insert(insert) = &entity.specific {
            return self.insert(insert, map, &layers);
        }
        if let Some((stroke, own)) = stroke(&entity.specific, &layers)? {
            self.count(stroke.path.segments.len())?;
            self.strokes.push(stroke.transformed(&(map * own)));
        }
        Ok(())
    }

    fn insert(
        &mut self,
        insert: &Insert,
        map: &Matrix3<f64>,
        layers: &[String],
    ) -> Result<(), String> {
        let name = &insert.name;
        let block = *self
            .blocks
            .get(&name.to_lowercase())
            .ok_or(format!("the block {name:?} is used, but not defined"))?;
        if layers.len() > MOST_DEPTH {
            return Err(format!(
                "the block {name:?} holds itself, or is nested over the limit of {MOST_DEPTH} deep"
            ));
        }
        let placed = map
            * axes(&insert.extrusion_direction)
            * Matrix3::new_rotation(insert.rotation.to_radians())
                .append_translation(&flat(&insert.location));
        let scaled = Matrix3::new_translation(&-flat(&block.base_point))
            .append_nonuniform_scaling(&Point::new(insert.x_scale_factor, insert.y_scale_factor));
        for (column, row) in (0..insert.column_count.max(1))
            .flat_map(|column| (0..insert.row_count.max(1)).map(move |row| (column, row)))
        {
            self.count(1)?;
            let offset = Point::new(
                f64::from(column) * insert.column_spacing,
                f64::from(row) * insert.row_spacing,
            );
            block.entities.iter().try_for_each(|entity| {
                self.read(entity, &(placed * scaled.append_translation(&offset)), layers)
            })?;
        }
        Ok(())
    }

    fn count(&mut self, work: usize) -> Result<(), String> {
        self.work += work;
        if self.work > 2 * MOST_SEGMENTS { Err(too_many_segments()) } else { Ok(()) }
    }
}

/// An entity's line, if it has one, and the map from its own coordinates.
fn stroke(
    entity: &EntityType,
    layers: &Arc<[String]>,
) -> Result<Option<(Stroke, Matrix3<f64>)>, String> {
    let through = |mut vertices: Vec<(Point, f64)>, is_closed: bool| {
        vertices.extend(vertices.first().copied().filter(|_| is_closed));
        let mut stroke =
            Stroke::new(vertices.first().map_or(Point::zeros(), |first| first.0), layers);
        vertices.windows(2).for_each(|pair| stroke.arc_to(pair[1].0, pair[0].1));
        stroke
    };
    // In two halves, since a whole circle has no bulge.
    let arc = |centre: Point, radius: f64, start: f64, end: f64| {
        let sweep =
            Some((end - start).rem_euclid(TAU)).filter(|&sweep| sweep > 1e-9 && sweep < TAU - 1e-9);
        let vertex = |angle: f64| {
            (
                centre + Point::new(angle.cos(), angle.sin()) * radius,
                (sweep.unwrap_or(TAU) / 8.0).tan(),
            )
        };
        through(
            [0.0, 0.5, 1.0].map(|share| vertex(start + share * sweep.unwrap_or(TAU)))
                [..2 + usize::from(sweep.is_some())]
                .to_vec(),
            sweep.is_none(),
        )
    };
    Ok(Some(match entity {
        EntityType::Line(line) => (
            through(vec![(flat(&line.p1), 0.0), (flat(&line.p2), 0.0)], false),
            Matrix3::identity(),
        ),
        EntityType::Circle(circle) => {
            (arc(flat(&circle.center), circle.radius, 0.0, TAU), axes(&circle.normal))
        }
        EntityType::Arc(part) => (
            arc(
                flat(&part.center),
                part.radius,
                part.start_angle.to_radians(),
                part.end_angle.to_radians(),
            ),
            axes(&part.normal),
        ),
        EntityType::Ellipse(ellipse) => {
            let major = in_space(&ellipse.major_axis);
            let minor =
                in_space(&ellipse.normal).normalize().cross(&major) * ellipse.minor_axis_ratio;
            let map = Matrix3::from_columns(&[
                major.xy().push(0.0),
                minor.xy().push(0.0),
                flat(&ellipse.center).push(1.0),
            ]);
            (arc(Point::zeros(), 1.0, ellipse.start_parameter, ellipse.end_parameter), map)
        }
        EntityType::LwPolyline(line) => {
            let vertices =
                line.vertices.iter().map(|vertex| (Point::new(vertex.x, vertex.y), vertex.bulge));
            (through(vertices.collect(), line.is_closed()), axes(&line.extrusion_direction))
        }
        // The flags 16 and 64 mark a mesh and, on a vertex, 16 marks a spline's frame.
        EntityType::Polyline(line) if line.flags & (16 | 64) == 0 => {
            let vertices = line
                .vertices()
                .filter(|vertex| vertex.flags & 16 == 0)
                .map(|vertex| (flat(&vertex.location), vertex.bulge));
            (through(vertices.collect(), line.is_closed()), axes(&line.normal))
        }
        EntityType::Spline(curve) => {
            let broken = || {
                format!(
                    "a spline on the layer {:?} has knots that do not fit its points",
                    layers[layers.len() - 1]
                )
            };
            (spline::stroke(curve, layers).ok_or_else(broken)?, Matrix3::identity())
        }
        _ => return Ok(None),
    }))
}

/// DXF's arbitrary axis algorithm: the plan of the axes of a plane with this normal.
fn axes(normal: &Vector) -> Matrix3<f64> {
    let normal = in_space(normal).try_normalize(0.0).unwrap_or(Vector3::z());
    let x = (if normal.xy().amax() < 1.0 / 64.0 { Vector3::y() } else { Vector3::z() })
        .cross(&normal)
        .normalize();
    Matrix3::from_columns(&[x.xy().push(0.0), normal.cross(&x).xy().push(0.0), Vector3::z()])
}

fn flat(point: &dxf::Point) -> Point {
    Point::new(point.x, point.y)
}

fn in_space(vector: &Vector) -> Vector3<f64> {
    Vector3::new(vector.x, vector.y, vector.z)
}

//! The lines of a DXF file's model space, with its blocks expanded.

mod plane;
mod records;
mod shapes;
mod spline;
mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix4, Vector3};
use records::Record;
use shapes::Shape;
use tables::Tables;

use super::{
    Colour, Drawing, DrawingFault, Entity, MAX_SEGMENTS, Omission, Style, Unreadable,
    too_many_segments,
};

/// Blocks within blocks.
const MAX_DEPTH: usize = 32;
/// Group codes that are read, with blocks expanded. A segment takes up to about twenty.
const MAX_PAIRS: usize = 40 * MAX_SEGMENTS;
/// Hidden lines are kept only to be shown, so those past this many segments are only counted.
const MAX_HIDDEN_SEGMENTS: usize = 50_000;
/// A name is decoded wherever it is used, so its length is bounded, at DXF's longest string.
const MAX_NAME_BYTES: usize = 2049;

impl Drawing {
    /// Reads a DXF file, text or binary, of any release and in any Windows code page.
    pub fn from_dxf(bytes: &[u8]) -> Result<Self, DrawingFault> {
        let bytes = records::without_mark(bytes);
        let pairs = records::pairs(&bytes)?;
        if pairs
            .iter()
            .any(|pair| matches!(pair.code, 2 | 6 | 8) && pair.bytes().len() > MAX_NAME_BYTES)
        {
            return Err(format!(
                "has a name that is longer than the limit of {MAX_NAME_BYTES} bytes"
            )
            .into());
        }
        let records = Record::all_in(&pairs);
        let tables = Tables::new(&records)?;
        let mut reader = Reader {
            tables: &tables,
            shapes: Vec::new(),
            unreadable: Vec::new(),
            skipped: BTreeMap::new(),
            pairs: 0,
            segments: 0,
            hidden_segments: 0,
        };
        reader.read_all(tables.entities, &Context::model_space(), 0)?;

        let shown = reader.shapes.iter().filter(|(_, style)| style.omission.is_none());
        let view = plane::view(shown.map(|(shape, _)| shape))?;
        let seen = |(shape, style): (Shape, _)| Entity { stroke: shape.seen(&view.axes), style };
        let drawing = Self {
            entities: reader.shapes.into_iter().map(seen).collect(),
            unreadable: reader.unreadable,
            skipped: reader.skipped,
            page: tables.page(),
            is_cad: true,
            caveats: Vec::from_iter(view.caveat),
            unit_mm: tables.unit_mm().unwrap_or(1.0),
            assumption: tables.unit_mm().is_none().then_some("millimetres"),
        };
        drawing.checked()
    }
}

struct Reader<'a> {
    tables: &'a Tables<'a>,
    shapes: Vec<(Shape, Arc<Style>)>,
    unreadable: Vec<Unreadable>,
    skipped: BTreeMap<Omission, usize>,
    /// How many have been read so far.
    pairs: usize,
    segments: usize,
    hidden_segments: usize,
}

/// What an entity takes from the inserts round it.
#[derive(Clone)]
struct Context {
    /// The map to world coordinates.
    placing: Matrix4<f64>,
    layers: Arc<[String]>,
    colour: Colour,
    is_dashed: bool,
    /// Whether the entity is frozen or invisible. A layer that is only off hides none of a block's
    /// others.
    is_frozen: bool,
    is_plotted: bool,
    is_clipped: bool,
}

impl Context {
    fn model_space() -> Self {
        Self {
            placing: Matrix4::identity(),
            layers: Arc::from([]),
            colour: Colour::BLACK,
            is_dashed: false,
            is_frozen: false,
            is_plotted: true,
            is_clipped: false,
        }
    }

    /// The context of an entity that lies within this one.
    fn of(&self, entity: &Record<'_>, tables: &Tables<'_>) -> Self {
        let stated = Some(tables.text(entity, 8)).filter(|name| !name.is_empty() && name != "0");
        // In a block, layer 0 stands for the layer of the insert.
        let name = stated.or(self.layers.last().cloned()).unwrap_or("0".into());
        let layer = tables.layer(&name);
        let inherited_colour =
            if entity.integer(62) == Some(0) { self.colour } else { layer.colour };
        Self {
            placing: self.placing,
            layers: match self.layers.last() {
                Some(last) if *last == name => self.layers.clone(),
                _ => self.layers.iter().cloned().chain([name]).collect(),
            },
            colour: tables::colour(entity).unwrap_or(inherited_colour),
            is_dashed: match tables.name(entity, 6).as_str() {
                "" | "bylayer" => layer.is_dashed,
                "byblock" => self.is_dashed,
                line_type => tables.is_dashed(line_type),
            },
            is_frozen: self.is_frozen || layer.is_frozen || entity.integer(60) == Some(1),
            is_plotted: self.is_plotted && layer.is_plotted,
            is_clipped: self.is_clipped
                || entity.bytes(5).is_some_and(|handle| tables.clipped_inserts.contains(handle)),
        }
    }

    fn style(&self, tables: &Tables<'_>) -> Style {
        let is_off = self.layers.last().is_some_and(|name| tables.layer(name).is_off);
        let reasons = [
            (Omission::Hidden, self.is_frozen || is_off),
            (Omission::Unplotted, !self.is_plotted),
            (Omission::Dashed, self.is_dashed),
        ];
        Style {
            layers: self.layers.clone(),
            line: Some(self.colour),
            omission: reasons.iter().find(|(_, holds)| *holds).map(|&(omission, _)| omission),
            is_clipped: self.is_clipped,
            ..Style::default()
        }
    }
}

impl Reader<'_> {
    /// `depth` counts the inserts round the records.
    fn read_all(
        &mut self,
        records: &[Record<'_>],
        outer: &Context,
        depth: usize,
    ) -> Result<(), DrawingFault> {
        for entity in records.chunk_by(|_, next| next.kind() == "VERTEX") {
            self.count_pairs(entity.iter().map(|record| record.0.len()).sum())?;
            let context = outer.of(&entity[0], self.tables);
            self.count_names(&context, &entity[0]);
            let style = context.style(self.tables);
            let is_hidden = style.omission == Some(Omission::Hidden);
            let read = match omission(&entity[0]) {
                Some(omission) => {
                    *self.skipped.entry(omission).or_default() += 1;
                    Ok(())
                }
                None if is_hidden
                    && self.hidden_segments > MAX_HIDDEN_SEGMENTS
                    && entity[0].kind() != "INSERT" =>
                {
                    *self.skipped.entry(Omission::Hidden).or_default() += 1;
                    Ok(())
                }
                None if entity[0].kind() == "INSERT" => self.insert(&entity[0], &context, depth),
                None => self.read_shape(entity, &context.placing, style),
            };
            // What is wrong with a hidden entity does not matter, unless it is past a limit.
            let may_show =
                if entity[0].kind() == "INSERT" { !context.is_frozen } else { !is_hidden };
            if may_show || self.pairs > MAX_PAIRS {
                read?;
            }
        }
        Ok(())
    }

    /// `records` are the entity's and then those of its vertices.
    fn read_shape(
        &mut self,
        records: &[Record<'_>],
        placing: &Matrix4<f64>,
        style: Style,
    ) -> Result<(), DrawingFault> {
        let last = self.shapes.last().map(|(_, last)| last).filter(|last| ***last == style);
        let style = last.cloned().unwrap_or_else(|| Arc::new(style));
        if let Some(kind) = unreadable_kind(&records[0]) {
            self.unreadable.push(Unreadable { kind: kind.into(), style });
        } else if let Some(shape) = Shape::of(&records[0], &records[1..], placing)? {
            let count = if style.omission == Some(Omission::Hidden) {
                &mut self.hidden_segments
            } else {
                &mut self.segments
            };
            *count += shape.segment_count();
            self.shapes.push((shape, style));
        }
        if self.segments + self.unreadable.len() > MAX_SEGMENTS {
            Err(too_many_segments())
        } else {
            Ok(())
        }
    }

    fn insert(
        &mut self,
        insert: &Record<'_>,
        context: &Context,
        depth: usize,
    ) -> Result<(), DrawingFault> {
        let name = self.tables.text(insert, 2);
        let Some(block) = self.tables.blocks.get(&name.to_lowercase()) else {
            return Err(format!("the block {name:?} is used, but not defined").into());
        };
        if depth >= MAX_DEPTH {
            return Err(format!(
                "the block {name:?} holds itself, or is nested over the limit of {MAX_DEPTH} deep"
            )
            .into());
        } else if block.definition.has_flag(4) {
            let style = Arc::new(context.style(self.tables));
            self.unreadable
                .push(Unreadable { kind: format!("external reference {name:?}"), style });
            return Ok(());
        }
        let turn = Vector3::z() * insert.number_or(50, 0.0)?.to_radians();
        let placed = context.placing
            * shapes::object_axes(insert)?
            * Matrix4::new_rotation(turn).append_translation(&insert.point(10)?);
        let scale = Vector3::new(
            insert.number_or(41, 1.0)?,
            insert.number_or(42, 1.0)?,
            insert.number_or(43, 1.0)?,
        );
        let scaled = Matrix4::new_translation(&-block.definition.point(10)?)
            .append_nonuniform_scaling(&scale);
        let spacing = [insert.number_or(44, 0.0)?, insert.number_or(45, 0.0)?];
        let [columns, rows] = [70, 71].map(|code| insert.integer(code).unwrap_or(1).max(1));
        for column in 0..columns {
            for row in 0..rows {
                self.count_pairs(block.definition.0.len())?;
                let offset = Vector3::new(column as f64 * spacing[0], row as f64 * spacing[1], 0.0);
                let inner = Context {
                    placing: placed * scaled.append_translation(&offset),
                    ..context.clone()
                };
                self.read_all(block.entities, &inner, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Names are decoded and copied for each entity, so long ones count as more pairs.
    fn count_names(&mut self, context: &Context, entity: &Record<'_>) {
        let layers: usize = context.layers.iter().map(String::len).sum();
        let others: usize =
            [2, 6].iter().filter_map(|&code| entity.bytes(code)).map(<[u8]>::len).sum();
        self.pairs += (layers + others) / 8;
    }

    fn count_pairs(&mut self, count: usize) -> Result<(), DrawingFault> {
        // Even an empty record takes as long to place as a short one takes to read.
        self.pairs += count.max(12);
        if self.pairs > MAX_PAIRS { Err(too_many_segments()) } else { Ok(()) }
    }
}

/// Why an entity is never material, if it is not.
fn omission(entity: &Record<'_>) -> Option<Omission> {
    let is_dimension_block = entity.bytes(2).is_some_and(|name| name.starts_with(b"*D"));
    Some(match entity.kind() {
        "VIEWPORT" | "SEQEND" | "ENDBLK" => return None,
        _ if entity.integer(67) == Some(1) => Omission::PaperSpace,
        "TEXT" | "MTEXT" | "ATTRIB" | "ATTDEF" | "ACAD_TABLE" | "RTEXT" => Omission::Text,
        "DIMENSION" | "ARC_DIMENSION" | "LARGE_RADIAL_DIMENSION" | "TOLERANCE" => {
            Omission::Dimension
        }
        "LEADER" | "MLEADER" | "MULTILEADER" => Omission::Dimension,
        "INSERT" if is_dimension_block => Omission::Dimension,
        "HATCH" | "SOLID" | "TRACE" | "WIPEOUT" => Omission::Hatch,
        "POINT" | "XLINE" | "RAY" => Omission::Construction,
        "IMAGE" | "OLE2FRAME" | "PDFUNDERLAY" | "DWFUNDERLAY" | "DGNUNDERLAY" => Omission::Image,
        _ => return None,
    })
}

/// What to call an entity that may be material, and whose shape is not made of lines.
fn unreadable_kind<'a>(entity: &Record<'a>) -> Option<&'a str> {
    match entity.kind() {
        "POLYLINE" if entity.has_flag(16 | 64) => Some("mesh"),
        kind @ ("REGION" | "3DSOLID" | "BODY" | "3DFACE" | "MESH" | "MLINE" | "MPOLYGON") => {
            Some(kind)
        }
        kind @ ("HELIX" | "SHAPE" | "ACAD_PROXY_ENTITY") => Some(kind),
        kind => kind.ends_with("SURFACE").then_some(kind),
    }
}

//! A drawing as DXF. Lines and arcs are polylines, and cubic curves are splines.

use std::io::{self, Write};

use dxf::entities::{Circle, Entity, EntityType, LwPolyline, Spline, Text};
use dxf::enums::{AcadVersion, DrawingUnits, Units};
use dxf::{Color, Drawing, LwPolylineVertex, Point, tables};
use eigentone_model::{Path, Segment};

use super::ShopDrawing;
use super::figure::{Layer, Mark, Mm, from_starts, is_closed};

/// AutoCAD's numbers for black or white, red, and blue.
const COLOURS: [u8; 3] = [7, 1, 5];
/// The dxf crate's own transparency is 0, which some readers take for invisible.
const OPAQUE: i32 = 0x0200_00ff;
const BY_LAYER: i16 = -1;

impl ShopDrawing {
    /// In release 2007's form, the first whose text is UTF-8.
    pub fn write_dxf(&self, sink: &mut impl Write) -> io::Result<()> {
        let (sheet, mut file) = (self.sheet(), Drawing::new());
        let header = &mut file.header;
        header.version = AcadVersion::R2007;
        (header.default_drawing_units, header.drawing_units) =
            (Units::Millimeters, DrawingUnits::Metric);
        [header.minimum_drawing_extents, header.maximum_drawing_extents] = sheet.bounds().map(flat);
        // The crate's own paper is 12 by 9, which was meant as inches.
        header.paperspace_maximum_drawing_limits = flat([297.0, 210.0]);
        // The same design gives the same bytes.
        (header.fingerprint_guid, header.version_guid) = Default::default();
        (header.creation_date, header.creation_date_universal) = Default::default();
        (header.update_date, header.update_date_universal) = Default::default();

        let [low, high] = sheet.bounds();
        for view in file.view_ports_mut() {
            view.view_center = flat([0, 1].map(|axis| f64::midpoint(low[axis], high[axis])));
            view.view_height = 1.1 * (high[0] - low[0]).max(high[1] - low[1]);
        }
        for layer in Layer::ALL {
            let color = Color::from_index(COLOURS[layer as usize]);
            file.add_layer(tables::Layer {
                name: layer.name().into(),
                color,
                ..Default::default()
            });
            for specific in sheet.on(layer).flat_map(entities) {
                let mut entity = Entity::new(specific);
                entity.common.layer = layer.name().into();
                (entity.common.transparency, entity.common.lineweight_enum_value) =
                    (OPAQUE, BY_LAYER);
                file.add_entity(entity);
            }
        }
        file.save(sink).map_err(io::Error::other)
    }
}

fn entities(mark: &Mark) -> Vec<EntityType> {
    match mark {
        Mark::Circle(own) => {
            vec![EntityType::Circle(Circle::new(flat(own.center_mm), own.radius_mm))]
        }
        Mark::Text(at, height, words) => vec![EntityType::Text(Text {
            location: flat(*at),
            text_height: *height,
            // A reader would take %%d for a degree sign, and \U+ for a character's number.
            value: words.replace("%%", "% %").replace('\\', "/"),
            ..Default::default()
        })],
        Mark::Path(path) => runs(path),
    }
}

fn runs(path: &Path) -> Vec<EntityType> {
    let steps: Vec<_> = from_starts(path).collect();
    let is_curve = |step: &(Mm, &Segment)| step.1.controls_mm.is_some();
    let entity = |run: &[(Mm, &Segment)]| match is_curve(&run[0]) {
        true => EntityType::Spline(spline(run)),
        false => EntityType::LwPolyline(polyline(run, run.len() == steps.len() && is_closed(path))),
    };
    steps.chunk_by(|a, b| is_curve(a) == is_curve(b)).map(entity).collect()
}

fn polyline(run: &[(Mm, &Segment)], is_closed: bool) -> LwPolyline {
    let vertex =
        |([x, y], bulge): (Mm, f64)| LwPolylineVertex { x, y, bulge, ..Default::default() };
    let starts = run.iter().map(|(from, segment)| (*from, segment.bulge.unwrap_or(0.0)));
    let end = run.last().filter(|_| !is_closed).map(|last| (last.1.to_mm, 0.0));
    let vertices = starts.chain(end).map(vertex).collect();
    let mut line = LwPolyline { vertices, ..Default::default() };
    line.set_is_closed(is_closed);
    line
}

/// With each inner knot three times over, a B-spline's control points are its Bézier curves'.
fn spline(run: &[(Mm, &Segment)]) -> Spline {
    let points =
        run.iter().flat_map(|(_, own)| own.controls_mm.into_iter().flatten().chain([own.to_mm]));
    let knots = (0..=run.len()).flat_map(|knot| [knot; 3]);
    let mut spline = Spline {
        degree_of_curve: 3,
        normal: dxf::Vector::z_axis(),
        control_points: [run[0].0].into_iter().chain(points).map(flat).collect(),
        knot_values: [0]
            .into_iter()
            .chain(knots)
            .chain([run.len()])
            .map(|own| own as f64)
            .collect(),
        ..Default::default()
    };
    spline.set_is_planar(true);
    spline
}

fn flat([x, y]: Mm) -> Point {
    Point::new(x, y, 0.0)
}

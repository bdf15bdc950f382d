//! The lines of DXF entities, in three dimensions.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::records::Record;
use super::spline::Spline;
use crate::Point;
use crate::drawing::DrawingFault;
use crate::drawing::stroke::Stroke;

/// A line in world coordinates.
pub(super) enum Shape {
    /// Lines and arcs in a plane, with the map from that plane.
    Flat(Stroke, Box<Matrix4<f64>>),
    /// Straight lines from point to point.
    Wire(Vec<Vector3<f64>>),
    Spline(Box<Spline>),
}

impl Shape {
    /// The line of an entity, if it has one. `vertices` are the records that follow a POLYLINE.
    pub(super) fn of(
        entity: &Record<'_>,
        vertices: &[Record<'_>],
        placing: &Matrix4<f64>,
    ) -> Result<Option<Self>, DrawingFault> {
        let placed = |point: Vector3<f64>| placing.transform_point(&point.into()).coords;
        let flat = |stroke: Stroke, elevation: f64| -> Result<_, DrawingFault> {
            let plane = object_axes(entity)?.prepend_translation(&(Vector3::z() * elevation));
            Ok(Self::Flat(stroke, Box::new(placing * plane)))
        };
        let is_closed = entity.has_flag(1);
        Ok(Some(match entity.kind() {
            "LINE" => Self::Wire(vec![placed(entity.point(10)?), placed(entity.point(11)?)]),
            "CIRCLE" | "ARC" => {
                let centre = entity.point(10)?;
                let angles = [entity.number_or(50, 0.0)?, entity.number_or(51, 0.0)?];
                // Rounding makes the ends of a very short arc equal, and that is no circle.
                if angles[0] == angles[1] && angles[0] != 0.0 {
                    return Ok(None);
                }
                flat(
                    arc(centre.xy(), entity.number_or(40, 0.0)?, angles.map(f64::to_radians)),
                    centre.z,
                )?
            }
            "ELLIPSE" => {
                let major = entity.point(11)?;
                let minor = normal(entity)?.cross(&major) * entity.number_or(40, 1.0)?;
                let axes = Matrix3::from_columns(&[major, minor, normal(entity)?]).to_homogeneous();
                let stroke = arc(
                    Point::zeros(),
                    1.0,
                    [entity.number_or(41, 0.0)?, entity.number_or(42, TAU)?],
                );
                Self::Flat(stroke, Box::new(placing * axes.append_translation(&entity.point(10)?)))
            }
            "LWPOLYLINE" => {
                let corners = entity.0.chunk_by(|_, next| next.code != 10).skip(1).map(Record);
                flat(polyline(corners, is_closed)?, entity.number_or(38, 0.0)?)?
            }
            "POLYLINE" => {
                // Flag 16 marks a corner of a spline's frame, which the curve does not pass through.
                let corners = vertices.iter().copied().filter(|vertex| !vertex.has_flag(16));
                if entity.has_flag(8) {
                    let mut points: Vec<_> = corners
                        .map(|corner| corner.point(10).map(placed))
                        .collect::<Result<_, _>>()?;
                    points.extend(points.first().copied().filter(|_| is_closed));
                    Self::Wire(points)
                } else {
                    flat(polyline(corners, is_closed)?, entity.point(10)?.z)?
                }
            }
            "SPLINE" => Self::Spline(Box::new(Spline::new(entity, placing)?)),
            _ => return Ok(None),
        }))
    }

    pub(super) fn segment_count(&self) -> usize {
        match self {
            Self::Flat(stroke, _) => stroke.path.segments.len(),
            Self::Wire(points) => points.len().saturating_sub(1),
            Self::Spline(spline) => spline.segment_count(),
        }
        .max(1)
    }

    /// The unit normal of its plane, if it has a plane of its own and is more than a straight line.
    pub(super) fn normal(&self) -> Option<Vector3<f64>> {
        let Self::Flat(stroke, map) = self else { return None };
        let is_line =
            stroke.path.segments.len() < 2 && stroke.curves().all(|curve| curve.is_straight());
        map.column(0).xyz().cross(&map.column(1).xyz()).try_normalize(0.0).filter(|_| !is_line)
    }

    /// Points that span whatever plane it lies in.
    pub(super) fn points(&self) -> Vec<Vector3<f64>> {
        match self {
            Self::Flat(stroke, map) => {
                let corners =
                    stroke.curves().flat_map(|curve| [curve.from, curve.at(0.5), curve.to()]);
                corners.map(|point| map.transform_point(&point.push(0.0).into()).coords).collect()
            }
            Self::Wire(points) => points.clone(),
            Self::Spline(spline) => spline.points().to_vec(),
        }
    }

    /// The shape as seen in a view whose rows are its right, its up, and the way towards the
    /// viewer.
    pub(super) fn seen(&self, view: &Matrix3<f64>) -> Stroke {
        match self {
            Self::Flat(stroke, map) => {
                let [x, y, origin] = [0, 1, 3].map(|column| (view * map.column(column).xyz()).xy());
                stroke.transformed(&Matrix3::from_columns(&[
                    x.push(0.0),
                    y.push(0.0),
                    origin.push(1.0),
                ]))
            }
            Self::Wire(points) => Stroke::through(points.iter().map(|point| (view * point).xy())),
            Self::Spline(spline) => spline.stroke(view),
        }
    }
}

fn polyline<'a>(
    corners: impl Iterator<Item = Record<'a>>,
    is_closed: bool,
) -> Result<Stroke, DrawingFault> {
    let mut stroke = None;
    let mut bulge = 0.0;
    for corner in corners {
        let place = corner.point(10)?.xy();
        stroke.get_or_insert_with(|| Stroke::new(place)).arc_to(place, bulge);
        bulge = corner.number_or(42, 0.0)?;
    }
    let mut stroke = stroke.unwrap_or(Stroke::new(Point::zeros()));
    if is_closed {
        stroke.arc_to(stroke.ends()[0], bulge);
    }
    Ok(stroke)
}

/// Anticlockwise, in two halves, since a whole circle has no bulge. Equal angles make a circle.
fn arc(centre: Point, radius: f64, [start, end]: [f64; 2]) -> Stroke {
    // 2π written to four decimals or more is a whole turn.
    let is_whole = start == end || ((end - start).abs() - TAU).abs() < 1e-4;
    let sweep = if is_whole { TAU } else { (end - start).rem_euclid(TAU) };
    let at = |share: f64| {
        let (sine, cosine) = (start + share * sweep).sin_cos();
        centre + Point::new(cosine, sine) * radius
    };
    let mut stroke = Stroke::new(at(0.0));
    stroke.arc_to(at(0.5), (sweep / 8.0).tan());
    stroke.arc_to(at(if is_whole { 0.0 } else { 1.0 }), (sweep / 8.0).tan());
    stroke
}

fn normal(entity: &Record<'_>) -> Result<Vector3<f64>, DrawingFault> {
    Ok(entity.point(210)?.try_normalize(0.0).unwrap_or(Vector3::z()))
}

/// The axes of an entity's own coordinates, by DXF's arbitrary axis algorithm.
pub(super) fn object_axes(entity: &Record<'_>) -> Result<Matrix4<f64>, DrawingFault> {
    Ok(axes_round(normal(entity)?).to_homogeneous())
}

/// Columns x, y and z, with z along a unit normal.
pub(super) fn axes_round(normal: Vector3<f64>) -> Matrix3<f64> {
    let helper = if normal.xy().amax() < 1.0 / 64.0 { Vector3::y() } else { Vector3::z() };
    let x = helper.cross(&normal).normalize();
    Matrix3::from_columns(&[x, normal.cross(&x), normal])
}

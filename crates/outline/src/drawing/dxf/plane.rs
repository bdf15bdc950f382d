//! The plane that a DXF drawing lies in. A sketch on the front or the side of a model keeps its place.

use eigentone_model::ExtremeByValue;
use nalgebra::{Matrix3, Vector3};

use super::shapes::{Shape, axes_round};
use crate::drawing::{Caveat, DrawingFault};

/// Points that leave a plane by this share of their spread still lie in it. A plane that is tilted
/// by this angle is shortened by a two-millionth.
const FLATNESS: f64 = 1e-3;

pub(super) struct View {
    /// A matrix whose rows are right, up, and the way towards the viewer.
    pub(super) axes: Matrix3<f64>,
    pub(super) caveat: Option<Caveat>,
}

/// Square on to the plane of the shapes, or from above if they have none.
pub(super) fn view<'a>(
    shapes: impl Iterator<Item = &'a Shape> + Clone,
) -> Result<View, DrawingFault> {
    let mut normals = shapes.clone().filter_map(Shape::normal);
    let stated = normals.next();
    if normals.any(|normal| stated.is_some_and(|first| first.cross(&normal).norm() > FLATNESS)) {
        return Err(DrawingFault::new(
            "its curves lie in more than one plane, so it is a model and not a flat drawing",
        )
        .or_edit("export the one face or sketch that is to be cut"));
    }
    let points: Vec<_> = shapes.clone().flat_map(Shape::points).collect();
    let normal = stated.or_else(|| common_normal(&points)).unwrap_or(Vector3::z());
    let is_level = normal.xy().norm() <= FLATNESS;
    // A view from the front looks along +y, and the others look against their axis.
    let leading = normal.iamax();
    let towards_viewer = normal * normal[leading].signum() * if leading == 1 { -1.0 } else { 1.0 };
    let axes = if is_level { Matrix3::identity() } else { axes_round(towards_viewer).transpose() };

    let slopes = |shape: &Shape| {
        shape.points().array_windows().map(|[a, b]| axes * (b - a)).any(|step| {
            step.z.abs() > FLATNESS * step.norm() && step.xy().norm() > FLATNESS * step.norm()
        })
    };
    let plane = match normal.map(f64::abs) {
        _ if is_level => "the XY plane",
        along if along.y > 1.0 - FLATNESS => "the XZ plane",
        along if along.x > 1.0 - FLATNESS => "the YZ plane",
        _ => "a tilted plane",
    };
    let words = if shapes.into_iter().any(slopes) {
        Some(format!("some of its lines slope out of {plane}, and were flattened onto it"))
    } else {
        (!is_level).then(|| format!("it is drawn in {plane}, and was read square on to that plane"))
    };
    Ok(View { axes, caveat: words.map(|words| Caveat { words, remedies: Vec::new() }) })
}

/// The normal of the plane that all the points lie in, if there is just one.
fn common_normal(points: &[Vector3<f64>]) -> Option<Vector3<f64>> {
    let origin = *points.first()?;
    let longest = |vectors: &mut dyn Iterator<Item = Vector3<f64>>| {
        vectors.max_by_value(|vector| vector.norm())
    };
    let span = longest(&mut points.iter().map(|point| point - origin))?;
    let normal = longest(&mut points.iter().map(|point| span.cross(&(point - origin))))?;
    let normal = normal.try_normalize(1e-9 * span.norm_squared())?;
    points
        .iter()
        .all(|point| normal.dot(&(point - origin)).abs() <= 0.1 * FLATNESS * span.norm())
        .then_some(normal)
}

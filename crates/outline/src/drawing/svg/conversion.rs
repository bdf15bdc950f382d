//! usvg's paints, transforms and paths as this crate's.

use nalgebra::Matrix3;
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Paint, Transform};

use crate::Point;
use crate::drawing::Colour;
use crate::drawing::stroke::Stroke;

/// Paint that is less opaque than this does not show.
pub(super) const FAINTEST: f32 = 0.02;

/// The one colour that stands for a paint: a gradient's darkest that shows, or grey for a pattern.
pub(super) fn colour(paint: &Paint) -> Option<Colour> {
    let plain = |colour: usvg::Color| Colour([colour.red, colour.green, colour.blue]);
    let stops = match paint {
        Paint::Color(colour) => return Some(plain(*colour)),
        Paint::Pattern(_) => return Some(Colour([128; 3])),
        Paint::LinearGradient(gradient) => gradient.stops(),
        Paint::RadialGradient(gradient) => gradient.stops(),
    };
    let shown = stops.iter().filter(|stop| stop.opacity().get() >= FAINTEST);
    shown
        .map(|stop| plain(stop.color()))
        .min_by_key(|colour| colour.0.map(u16::from).iter().sum::<u16>())
}

pub(super) fn matrix(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> Matrix3<f64> {
    Matrix3::new(sx, kx, tx, ky, sy, ty, 0.0, 0.0, 1.0).cast()
}

pub(super) fn subpaths(path: &tiny_skia_path::Path, map: &Matrix3<f64>) -> Vec<Stroke> {
    let point = |at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into());
    let mut strokes = Vec::new();
    for segment in path.segments() {
        match (segment, strokes.last_mut()) {
            (PathSegment::MoveTo(to), _) => strokes.push(Stroke::new(point(to))),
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
    strokes.retain(|stroke| !stroke.path.segments.is_empty());
    strokes.iter().map(|stroke| stroke.transformed(map)).collect()
}

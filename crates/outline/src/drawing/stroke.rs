//! One run of lines, arcs and cubic curves in a drawing.

use eigentone_model::{Contour, Path, Polygon, Segment};
use nalgebra::Matrix3;

use super::curve::Curve;
use crate::point::distance_to;
use crate::{Point, angle_between, bounds, on_arc};

/// A path, in whatever units its drawing has.
#[derive(Debug, Clone)]
pub(super) struct Stroke {
    pub(super) path: Path,
}

impl Stroke {
    pub(super) fn new(start: Point) -> Self {
        Self { path: Path { start_mm: start.into(), segments: Vec::new() } }
    }

    /// Straight lines from point to point.
    pub(super) fn through(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let mut stroke = Self::new(points.next().unwrap_or_default());
        points.for_each(|point| stroke.arc_to(point, 0.0));
        stroke
    }

    pub(super) fn is_closed(&self) -> bool {
        self.ends()[0] == self.ends()[1]
    }

    pub(super) fn curves(&self) -> impl Iterator<Item = Curve> {
        (0..self.path.segments.len()).map(|index| self.curve(index))
    }

    pub(super) fn curve(&self, index: usize) -> Curve {
        let segments = &self.path.segments;
        let from = index.checked_sub(1).map_or(self.path.start_mm, |last| segments[last].to_mm);
        Curve { from: from.into(), segment: segments[index] }
    }

    /// Points along the stroke, whose chords leave it by no more than `sag`.
    pub(super) fn points(&self, sag: f64) -> Vec<Point> {
        let along = self.curves().flat_map(|curve| {
            let steps = curve.steps(sag);
            (1..=steps).map(move |step| curve.at(step as f64 / steps as f64))
        });
        std::iter::once(self.ends()[0]).chain(along).collect()
    }

    /// The stroke's bounding box, to within about 1 % of each curve's size.
    pub(super) fn rough_bounds(&self) -> [Point; 2] {
        bounds(&self.points(f64::INFINITY))
    }

    /// The stroke's length, to within about 1 %.
    pub(super) fn rough_length(&self) -> f64 {
        length(&self.points(f64::INFINITY))
    }

    /// Follows a curve between two of its parameters, from the stroke's end to a point.
    pub(super) fn extend_along(&mut self, curve: Curve, [first, last]: [f64; 2], to: Point) {
        if curve.segment.controls_mm.is_some() {
            let handle = |share: f64| curve.velocity(share) * ((last - first) / 3.0);
            self.cubic_to([self.ends()[1] + handle(first), to - handle(last)], to);
        } else {
            self.arc_to(to, (curve.bulge().atan() * (last - first)).tan());
        }
    }

    /// Lengthens or shortens the last curve, and bends it as far as need be, to end at a point.
    pub(super) fn move_end(&mut self, to: Point) {
        let Some(index) = self.path.segments.len().checked_sub(1) else { return };
        let curve = self.curve(index);
        self.path.segments.pop();
        self.extend_along(curve, [0.0, curve.share_near(to, 1.0)], to);
    }

    pub(super) fn ends(&self) -> [Point; 2] {
        [
            self.path.start_mm,
            self.path.segments.last().map_or(self.path.start_mm, |last| last.to_mm),
        ]
        .map(Point::from)
    }

    /// A line, if the bulge is zero.
    pub(super) fn arc_to(&mut self, to: Point, bulge: f64) {
        if to != self.ends()[1] {
            self.path.segments.push(Segment {
                bulge: (bulge != 0.0).then_some(bulge),
                ..Segment::line(to.into())
            });
        }
    }

    /// Returns the stroke to its start. A gap that is only rounding is closed by moving the start.
    pub(super) fn close(&mut self) {
        let [start, end] = self.ends();
        let reach = self
            .path
            .segments
            .iter()
            .map(|segment| (Point::from(segment.to_mm) - start).norm())
            .fold(0.0, f64::max);
        if (end - start).norm() < 1e-4 * reach {
            self.path.start_mm = end.into()
        } else {
            self.arc_to(start, 0.0)
        }
    }

    pub(super) fn cubic_to(&mut self, controls: [Point; 2], to: Point) {
        let from = self.ends()[1];
        let chord = to - self.ends()[1];
        if controls.iter().all(|&control| distance_to([from, to], control) <= 1e-7 * chord.norm()) {
            return self.arc_to(to, 0.0);
        }
        // SVG has no true arcs after parsing, and a disc of four cubics is half a cent flat. A cubic
        // with the handles that imitate an arc is taken to be that arc.
        let handles = [controls[0] - from, to - controls[1]];
        let angles = [angle_between(handles[0], chord), angle_between(chord, handles[1])];
        let half = f64::midpoint(angles[0], angles[1]);
        let ideal = chord.norm() / (3.0 * (half / 2.0).cos().powi(2));
        if (angles[0] - angles[1]).abs() < 2e-3 * half.abs()
            && half.abs() < 0.8
            && handles.iter().all(|handle| (handle.norm() / ideal - 1.0).abs() < 2e-3)
        {
            return self.arc_to(to, (half / 2.0).tan());
        }
        self.path.segments.push(Segment {
            controls_mm: Some(controls.map(Into::into)),
            ..Segment::line(to.into())
        });
    }

    /// Follows a curve from its parameter 0 to 1, by cubics that each pass through four of its points.
    pub(super) fn follow(&mut self, pieces: usize, curve: impl Fn(f64) -> Point) {
        for piece in 0..pieces {
            let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0]
                .map(|third| curve((piece as f64 + third / 3.0) / pieces as f64));
            self.cubic_to(
                [
                    (b * 18.0 - a * 5.0 - c * 9.0 + d * 2.0) / 6.0,
                    (c * 18.0 - d * 5.0 - b * 9.0 + a * 2.0) / 6.0,
                ],
                d,
            );
        }
    }

    /// The stroke's image under an affine map. A mirror reverses an arc, and a stretch makes it an
    /// ellipse's.
    pub(super) fn transformed(&self, map: &Matrix3<f64>) -> Self {
        let image = |point: Point| (map * point.push(1.0)).xy();
        let linear = map.fixed_view::<2, 2>(0, 0).into_owned();
        let keeps_circles =
            linear.norm_squared() < 2.0 * linear.determinant().abs() * (1.0 + 1e-12);
        let mut stroke = Self::new(image(self.ends()[0]));
        for Curve { from, segment: Segment { to_mm, bulge, controls_mm } } in self.curves() {
            let to = Point::from(to_mm);
            match (bulge, controls_mm) {
                (_, Some(controls)) => {
                    stroke.cubic_to(controls.map(|control| image(control.into())), image(to))
                }
                (Some(bulge), _) if !keeps_circles => {
                    stroke.follow((16.0 * bulge.atan().abs()).ceil() as usize, |share| {
                        image(on_arc(from, to, bulge, share))
                    });
                }
                _ => stroke.arc_to(image(to), bulge.unwrap_or(0.0) * linear.determinant().signum()),
            }
        }
        stroke
    }

    pub(super) fn reversed(&self) -> Self {
        let mut from_mm = self.path.start_mm;
        let mut segments = Vec::new();
        for segment in &self.path.segments {
            let to_mm = std::mem::replace(&mut from_mm, segment.to_mm);
            segments.push(Segment {
                to_mm,
                bulge: segment.bulge.map(|bulge| -bulge),
                controls_mm: segment.controls_mm.map(|[a, b]| [b, a]),
            });
        }
        segments.reverse();
        Self { path: Path { start_mm: from_mm, segments } }
    }

    /// The stroke as a design holds it, rounded to about a ten-millionth of the drawing's size.
    pub(super) fn into_contour(mut self, size_mm: f64) -> Contour {
        let per_mm = 10_f64.powi(7 - size_mm.log10().floor() as i32);
        let round =
            |point: &mut [f64; 2]| *point = point.map(|mm| (mm * per_mm).round() / per_mm + 0.0);
        round(&mut self.path.start_mm);
        for segment in &mut self.path.segments {
            segment.controls_mm.iter_mut().flatten().chain([&mut segment.to_mm]).for_each(round);
            segment.bulge = segment.bulge.map(|bulge| (bulge * 1e9).round() / 1e9);
        }
        if self
            .path
            .segments
            .iter()
            .any(|segment| segment.bulge.is_some() || segment.controls_mm.is_some())
        {
            return Contour::Path(self.path);
        }
        Contour::Polygon(Polygon {
            points_mm: self.path.segments.iter().map(|segment| segment.to_mm).collect(),
        })
    }
}

/// The length of a polyline.
pub(super) fn length(points: &[Point]) -> f64 {
    points.array_windows().map(|[a, b]| (b - a).norm()).sum()
}

/// The area that a polyline sweeps as seen from `origin`, positive anticlockwise.
pub(super) fn swept_area(points: &[Point], origin: Point) -> f64 {
    points.array_windows().map(|[a, b]| (a - origin).perp(&(b - origin)) / 2.0).sum()
}

/// Twice the area of a closed polyline over its length: the width of a strip, or a disc's radius.
pub(super) fn mean_width(points: &[Point]) -> f64 {
    2.0 * swept_area(points, points[0]).abs() / length(points)
}

/// The point halfway along a polyline.
pub(super) fn halfway(points: &[Point]) -> Point {
    let mut remaining = length(points) / 2.0;
    for [a, b] in points.array_windows() {
        let side = (b - a).norm();
        if side > remaining {
            return a.lerp(b, remaining / side);
        }
        remaining -= side;
    }
    points[0]
}

/// The diagonal of a box.
pub(super) fn diagonal([low, high]: [Point; 2]) -> f64 {
    (high - low).norm()
}

/// Whether one box lies within another, or leaves it by no more than `slack`.
pub(super) fn box_contains(outer: [Point; 2], inner: [Point; 2], slack: f64) -> bool {
    (outer[0] - inner[0]).max() <= slack && (inner[1] - outer[1]).max() <= slack
}

/// The box round some boxes, if there are any.
pub(super) fn box_round(boxes: impl IntoIterator<Item = [Point; 2]>) -> Option<[Point; 2]> {
    boxes.into_iter().reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])])
}

//! Points in a plane, and the measures of segments and polylines.

/// A place in a plane, in metres.
pub type Point = nalgebra::Vector2<f64>;

/// A place as users write it.
pub fn in_mm(point: Point) -> String {
    let [x, y] = [point.x, point.y].map(|m| (m * 1e6).round() / 1e3 + 0.0);
    format!("({x}, {y}) mm")
}

/// The share of the way from `a` to `b` at which that segment comes nearest to a point.
pub fn nearest_share([a, b]: [Point; 2], point: Point) -> f64 {
    ((point - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The distance from a point to the nearest point of a straight side.
pub fn distance_to(ends: [Point; 2], point: Point) -> f64 {
    (ends[0].lerp(&ends[1], nearest_share(ends, point)) - point).norm()
}

/// The angle from one direction to another, positive anticlockwise.
pub fn angle_between(from: Point, to: Point) -> f64 {
    from.perp(&to).atan2(from.dot(&to))
}

/// The angle that a closed polyline turns through at a point, positive to the left.
pub(crate) fn turn_at(ring: &[Point], index: usize) -> f64 {
    let [before, at, after] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
    angle_between(at - before, after - at)
}

/// The middle of each piece of an extent, as a share of it, and the piece's length.
pub fn midpoints(extent_m: f64, size_m: f64) -> impl Iterator<Item = (f64, f64)> + Clone {
    let pieces = (extent_m / size_m).ceil();
    (0..pieces as usize).map(move |piece| ((piece as f64 + 0.5) / pieces, extent_m / pieces))
}

/// The least and greatest coordinates of one point or more.
pub fn bounds(points: &[Point]) -> [Point; 2] {
    points.iter().fold([points[0]; 2], |[low, high], point| [low.inf(point), high.sup(point)])
}

pub(crate) fn distance_to_polyline(points: &[Point], point: Point) -> f64 {
    points.array_windows().map(|&ends| distance_to(ends, point)).fold(f64::INFINITY, f64::min)
}

/// Where one segment passes through another, unless they miss or only touch.
pub(crate) fn intersection(segment: [Point; 2], other: [Point; 2]) -> Option<Point> {
    let sides = |[a, b]: [Point; 2], ends: [Point; 2]| ends.map(|end| (b - a).perp(&(end - a)));
    let [before, after] = sides(other, segment);
    let [first, second] = sides(segment, other);
    (before * after < 0.0 && first * second < 0.0)
        .then(|| segment[0].lerp(&segment[1], before / (before - after)))
}

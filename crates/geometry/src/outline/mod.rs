//! Plane regions, bounded by fine polylines.
//!
//! Every contour is flattened once, so finely that no solve can tell. Checking, nesting and meshing
//! then know only one kind of curve, and a circle drawn as a thousand points is as cheap as a true one.

mod clamping;
mod cusps;
mod flatten;
mod region;
mod ring;
mod sides;

pub use flatten::on_arc;
pub(crate) use flatten::on_cubic;
pub use region::Region;
pub(crate) use ring::{Hold, MOST_POINTS};
pub use ring::{Ring, bounds};
pub(crate) use sides::{SideTree, crossing};

/// A place in a plane, in metres.
pub type Point = nalgebra::Vector2<f64>;

/// A place as users write it.
pub(crate) fn in_mm(point: Point) -> String {
    let [x, y] = [point.x, point.y].map(|m| (m * 1e6).round() / 1e3 + 0.0);
    format!("({x}, {y}) mm")
}

/// The share of the way from `a` to `b` at which that segment comes nearest to a point.
pub fn nearest_share([a, b]: [Point; 2], point: Point) -> f64 {
    ((point - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub(crate) fn distance_to(ends: [Point; 2], point: Point) -> f64 {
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

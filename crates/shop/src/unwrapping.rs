//! From a dome's plan to lengths along its outside.
//!
//! No flat drawing keeps every length of a sphere, so each cut is drawn as paper lies over it. A wedge of
//! paper is smoothed down one meridian and then out square to that, which is Cassini's map. Both those
//! lengths are true, and one beside the meridian, at an angle θ from it, is drawn 1/cos θ as long.
//!
//! The rim, and a cut round the top, are drawn at their true distance and bearing from the top. That is
//! the azimuthal equidistant map, which at an angle θ from the top draws circles θ/sin θ as long.

use eigentone_geometry::{MidSurface, Part};
use eigentone_model::{Circle, Contour};
use eigentone_sketch::{Chain, Mm, bent};
use nalgebra::Vector3;

/// A dome, and the face of it that a template is laid on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Unwrapping {
    pub(crate) top: Mm,
    /// The radius of the mid-surface, which the design is the plan of.
    radius_mm: f64,
    outside_mm: f64,
}

impl Unwrapping {
    /// `None` for a flat part.
    pub(crate) fn of(part: &Part, thickness_mm: f64) -> Option<Self> {
        let dome = part.shape.plan().and_then(MidSurface::dome)?;
        let radius_mm = 1e3 * dome.radius_m;
        Some(Self { top: dome.top * 1e3, radius_mm, outside_mm: radius_mm + thickness_mm / 2.0 })
    }

    /// The direction from the sphere's centre to the point above a place in the plan.
    fn direction(self, place: Mm) -> Vector3<f64> {
        let lean = (place - self.top) / self.radius_mm;
        lean.push((1.0 - lean.norm_squared()).max(0.0).sqrt())
    }

    fn angle(self, from: Mm, to: Mm) -> f64 {
        let [from, to] = [from, to].map(|place| self.direction(place));
        from.cross(&to).norm().atan2(from.dot(&to))
    }

    /// The shortest way over the outside between two places of the plan.
    pub(crate) fn distance_mm(self, from: Mm, to: Mm) -> f64 {
        self.outside_mm * self.angle(from, to)
    }

    /// A place of the plan, at its true distance and bearing from the top.
    pub(crate) fn place(self, place: Mm) -> Mm {
        let bearing = (place - self.top).try_normalize(0.0).unwrap_or_default();
        self.top + bearing * self.distance_mm(self.top, place)
    }

    /// The angles to a place: down the meridian that has a `bearing`, and then square to its left.
    fn angles(self, bearing: Mm, place: Mm) -> [f64; 2] {
        let direction = self.direction(place);
        [bearing.dot(&direction.xy()).atan2(direction.z), bearing.perp(&direction.xy()).asin()]
    }

    /// The bearing of the meridian through a cut's middle, unless the cut lies round the top.
    fn bearing(self, cut: &Chain) -> Option<Mm> {
        let mut points = cut.points();
        points.push(points[0]);
        // The centroid of the line turns with the cut, as the middle of its box would not.
        let moment =
            points.array_windows().map(|[from, to]| (from + to) * ((to - from).norm() / 2.0));
        let way = moment.sum::<Mm>() / cut.perimeter_mm() - self.top;
        points.iter().all(|point| (point - self.top).dot(&way) > 0.0).then(|| way.normalize())
    }

    /// A contour, with each point at its true distance and bearing from the top.
    pub(crate) fn outline(self, outline: &Contour) -> Contour {
        if let Contour::Circle(Circle { radius_mm, center_mm }) = *outline
            && (Mm::from(center_mm) - self.top).norm() < 1e-4 * radius_mm
        {
            let radius_mm = self.distance_mm(self.top, self.top + Mm::x() * radius_mm);
            return Contour::Circle(Circle { radius_mm, center_mm });
        }
        let chain = Chain::of(outline);
        bent(&chain, |_| false, |piece, share| self.place(chain.0[piece].at(share)))
    }

    /// A hole, unwrapped along the meridian through its middle.
    pub(crate) fn hole(self, hole: &Contour) -> Contour {
        let chain = Chain::of(hole);
        let Some(bearing) = self.bearing(&chain) else { return self.outline(hole) };
        let flat = |piece: usize, share: f64| {
            let [down, left] = self.angles(bearing, chain.0[piece].at(share));
            self.top + (bearing * down + Mm::new(-bearing.y, bearing.x) * left) * self.outside_mm
        };
        bent(&chain, |_| false, flat)
    }

    /// The greatest share by which a length in a hole's template is longer than on the dome.
    pub(crate) fn stretch(self, hole: &Contour) -> f64 {
        let chain = Chain::of(hole);
        let bearing = self.bearing(&chain);
        let factor = |point: Mm| match bearing {
            Some(bearing) => self.angles(bearing, point)[1].cos().recip(),
            None => self.angle(self.top, point) / self.angle(self.top, point).sin(),
        };
        chain.points().into_iter().map(factor).fold(1.0, f64::max) - 1.0
    }
}

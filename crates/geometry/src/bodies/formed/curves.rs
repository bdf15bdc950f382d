//! Smooth curves and surfaces through a few points.

use eigentone_outline::{Point, Region};
use nalgebra::{DMatrix, DVector};

/// The points of an outline at which a map is held to zero.
const RIM_POINTS: usize = 64;

/// A curve that never overshoots its points, so that a flat stretch stays flat (Fritsch and Butland's cubic). It is
/// level on its axis, and goes straight on beyond its ends.
pub(super) struct RadialCurve {
    points: Vec<[f64; 2]>,
    slopes: Vec<f64>,
}

impl RadialCurve {
    pub(super) fn new(points_mm: &[[f64; 2]]) -> Self {
        let points: Vec<_> = points_mm.iter().map(|point| point.map(|mm| mm / 1e3)).collect();
        let chords: Vec<_> = points
            .array_windows()
            .map(|[a, b]| (b[0] - a[0], (b[1] - a[1]) / (b[0] - a[0])))
            .collect();
        let inner = |&[(before, left), (after, right)]: &[(f64, f64); 2]| match left * right > 0.0 {
            true => {
                3.0 * (before + after)
                    / ((2.0 * after + before) / left + (after + 2.0 * before) / right)
            }
            false => 0.0,
        };
        let mut slopes: Vec<_> =
            [0.0].into_iter().chain(chords.array_windows().map(inner)).collect();
        if let Some(&(_, chord)) = chords.last() {
            // The last stretch is a parabola, unless that would turn back.
            let end = 2.0 * chord - slopes[slopes.len() - 1];
            slopes.push(if end * chord > 0.0 { end } else { 0.0 });
        }
        Self { points, slopes }
    }

    /// The curve at a radius, if it has any points.
    pub(super) fn at(&self, radius_m: f64) -> Option<f64> {
        let next = self.points.partition_point(|point| point[0] <= radius_m);
        let last = next.saturating_sub(1);
        let [from_m, start] = *self.points.get(last)?;
        let Some(&[to_m, end]) = self.points.get(next).filter(|_| next > 0) else {
            return Some(start + self.slopes[last] * (radius_m - from_m));
        };
        let t = (radius_m - from_m) / (to_m - from_m);
        let bend = t
            * (1.0 - t)
            * (to_m - from_m)
            * (self.slopes[last] * (1.0 - t) - self.slopes[next] * t);
        Some(start + (end - start) * t * t * (3.0 - 2.0 * t) + bend)
    }
}

/// The polyharmonic spline, of kernel r³, through some values within an outline and zero on it.
#[derive(Default)]
pub(super) struct Map {
    /// Each kernel's centre and weight, with places measured from the middle in units of the size.
    kernels: Vec<(Point, f64)>,
    plane: [f64; 3],
    middle_m: Point,
    size_m: f64,
}

impl Map {
    /// The map, unless two of its points coincide.
    pub(super) fn new(region: &Region, values: impl Iterator<Item = (Point, f64)>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        if values.is_empty() {
            return Some(Self { size_m: 1.0, ..Self::default() });
        }
        let [low, high] = region.bounds();
        let (middle_m, size_m) = ((low + high) / 2.0, region.size_m());
        values.extend(rim_points(region, middle_m).into_iter().map(|place_m| (place_m, 0.0)));
        let places: Vec<_> = values.iter().map(|value| (value.0 - middle_m) / size_m).collect();
        let count = places.len();
        if (0..count).any(|a| (0..a).any(|b| (places[a] - places[b]).norm() < 1e-4)) {
            return None;
        }
        let system = DMatrix::from_fn(count + 3, count + 3, |row, column| {
            match [row.min(column), row.max(column)] {
                [a, b] if b < count => (places[a] - places[b]).norm().powi(3),
                [a, b] if a < count => places[a].push(1.0)[b - count],
                _ => 0.0,
            }
        });
        let known =
            DVector::from_iterator(count + 3, values.iter().map(|value| value.1).chain([0.0; 3]));
        let weights = system.lu().solve(&known)?;
        let plane = [0, 1, 2].map(|term| weights[count + term]);
        Some(Self {
            kernels: places.into_iter().zip(weights.iter().copied()).collect(),
            plane,
            middle_m,
            size_m,
        })
    }

    pub(super) fn at(&self, place_m: Point) -> f64 {
        let place = (place_m - self.middle_m) / self.size_m;
        let kernels =
            self.kernels.iter().map(|(centre, weight)| weight * (place - centre).norm().powi(3));
        kernels.sum::<f64>() + self.plane[0] * place.x + self.plane[1] * place.y + self.plane[2]
    }
}

/// Even steps round an outline, from where that last crosses the level of its middle. An outline that mirrors about
/// that level then has a map that does.
fn rim_points(region: &Region, middle_m: Point) -> Vec<Point> {
    let mut sides: Vec<_> = region.rings[0].sides().collect();
    let crossing = |(index, [a, b]): (usize, &[Point; 2])| {
        (a.y <= middle_m.y && middle_m.y < b.y)
            .then(|| (index, a.lerp(b, (middle_m.y - a.y) / (b.y - a.y))))
    };
    if let Some((index, start)) =
        sides.iter().enumerate().filter_map(crossing).max_by(|a, b| a.1.x.total_cmp(&b.1.x))
    {
        sides.rotate_left(index);
        sides.push([sides[0][0], start]);
        sides[0][0] = start;
    }
    sides.retain(|[a, b]| a != b);
    let length_m: f64 = sides.iter().map(|[a, b]| (b - a).norm()).sum();
    crate::along_sides(&sides, length_m / (RIM_POINTS as f64 - 0.5))
        .into_iter()
        .map(|step| step.0)
        .collect()
}

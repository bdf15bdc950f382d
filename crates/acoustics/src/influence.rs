//! What one facet does at one point, through G = e^(−ikr)/(4πr).
//!
//! The part that does not depend on k is singular, and is integrated exactly when the point is near.
//! The rest is smooth, or smooth times 1/r, so the facet's centre serves for it.

use std::array::from_fn;
use std::f64::consts::PI;

use eigentone_geometry::Facet;
use nalgebra::Vector3;
use pulp::{Arch, Simd, WithSimd};

use crate::wave::{KernelTerms, LANES, SMALL};

/// Beyond this many of its sides, a facet is a point to within about 1 %.
const NEAR_SIDES: f64 = 3.0;
/// [`NEAR_SIDES`] for a slope, whose terms nearly cancel each other.
const NEAR_SIDES_FOR_SLOPE: f64 = 10.0;

/// The influences of some facets at one point.
pub(crate) struct Influences {
    batches: Vec<Batch>,
}

/// The fields of some [`Influence`]s side by side, so that a loop over them is vectorised.
#[derive(Default)]
struct Batch {
    ranges_m: [f64; LANES],
    spreads_m2: [f64; LANES],
    static_layers: [[f64; LANES]; 2],
    facings: [f64; LANES],
    slants: [f64; LANES],
}

impl FromIterator<Influence> for Influences {
    fn from_iter<Each: IntoIterator<Item = Influence>>(each: Each) -> Self {
        let each = each.into_iter();
        let mut batches = Vec::with_capacity(each.size_hint().0.div_ceil(LANES));
        for (index, influence) in each.enumerate() {
            if index % LANES == 0 {
                batches.push(Batch::default());
            }
            let (batch, lane) = (&mut batches[index / LANES], index % LANES);
            batch.ranges_m[lane] = influence.range_m;
            batch.spreads_m2[lane] = influence.spread_m2;
            [batch.static_layers[0][lane], batch.static_layers[1][lane]] = influence.static_layers;
            batch.facings[lane] = influence.facing;
            batch.slants[lane] = influence.slant;
        }
        Self { batches }
    }
}

impl Influences {
    /// Sets the real and the imaginary part of each facet's single layer, and then those of its double
    /// layer. Zeros may follow the last facet.
    pub(crate) fn layers(&self, k: f64, layers: &mut [Vec<f64>; 4]) {
        layers.iter_mut().for_each(|parts| parts.resize(LANES * self.batches.len(), 0.0));
        Arch::new().dispatch(Layers { batches: &self.batches, k, layers });
    }
}

/// The kernel of [`Influences::layers`].
struct Layers<'a> {
    batches: &'a [Batch],
    k: f64,
    layers: &'a mut [Vec<f64>; 4],
}

impl WithSimd for Layers<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { batches, k, layers } = self;
        for (index, batch) in batches.iter().enumerate() {
            let is_small = batch.ranges_m.map(|range_m| k * range_m < SMALL);
            let parts = match (is_small.contains(&true), is_small.contains(&false)) {
                (_, false) => batch.layers::<true>(k),
                (false, _) => batch.layers::<false>(k),
                _ => {
                    let (series, closed) = (batch.layers::<true>(k), batch.layers::<false>(k));
                    from_fn(|part| {
                        from_fn(|lane| if is_small[lane] { series } else { closed }[part][lane])
                    })
                }
            };
            for (all, part) in layers.iter_mut().zip(&parts) {
                all[LANES * index..][..LANES].copy_from_slice(part);
            }
        }
    }
}

impl Batch {
    /// ∫G, and ∫∂G/∂n or its slope, each as its real and its imaginary part.
    #[inline(always)]
    fn layers<const IS_SMALL: bool>(&self, k: f64) -> [[f64; LANES]; 4] {
        let [mut single_re, mut single_im, mut double_re, mut double_im] = [[0.0; LANES]; 4];
        for lane in 0..LANES {
            let x = k * self.ranges_m[lane];
            let KernelTerms { cos, sinc, cosc, rest } =
                if IS_SMALL { KernelTerms::by_series(x) } else { KernelTerms::in_closed_form(x) };
            let [single, double] = [self.static_layers[0][lane], self.static_layers[1][lane]];
            let [facing, slant] = [self.facings[lane], self.slants[lane]];
            let spread = self.spreads_m2[lane] * k;
            single_re[lane] = single + spread * cosc;
            single_im[lane] = -spread * sinc;
            double_re[lane] =
                double + k * k * single * (facing * rest[0] - slant * (3.0 * rest[0] - cos));
            double_im[lane] = k * k * spread * (facing * rest[1] - slant * (3.0 * rest[1] + sinc));
        }
        [single_re, single_im, double_re, double_im]
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Influence {
    range_m: f64,
    /// The facet's area over 4π.
    spread_m2: f64,
    /// The single and the double layer at k = 0.
    static_layers: [f64; 2],
    /// What multiplies the two moving parts of the double layer.
    facing: f64,
    slant: f64,
}

impl Influence {
    /// The influence of a facet at a point. With a direction, the double layer's slope along that
    /// takes the place of its value.
    pub(crate) fn new(
        facet: &Facet,
        size_m: f64,
        point_m: Vector3<f64>,
        along: Option<Vector3<f64>>,
    ) -> Self {
        let offset_m = point_m - facet.centre_m;
        let range_m = offset_m.norm();
        let height_m = offset_m.dot(&facet.normal);
        let spread_m2 = facet.area_m2 / (4.0 * PI);
        let (facing, slant) = along.map_or((height_m, 0.0), |along| {
            (
                along.dot(&facet.normal),
                height_m * along.dot(&offset_m) / range_m.max(1e-9 * size_m).powi(2),
            )
        });
        let near_sides = if along.is_some() { NEAR_SIDES_FOR_SLOPE } else { NEAR_SIDES };
        let static_layers = if range_m > near_sides * size_m {
            [spread_m2 / range_m, spread_m2 * (facing - 3.0 * slant) / range_m.powi(3)]
        } else {
            let height_m = if height_m.abs() < 1e-10 * size_m { 0.0 } else { height_m };
            exactly(facet, point_m, height_m, along).map(|integral| integral / (4.0 * PI))
        };
        Self { range_m, spread_m2, static_layers, facing, slant }
    }
}

/// ∫1/r, and the solid angle or its slope.
fn exactly(
    facet: &Facet,
    point_m: Vector3<f64>,
    height_m: f64,
    along: Option<Vector3<f64>>,
) -> [f64; 2] {
    let rays = facet.corners_m.map(|corner_m| corner_m - point_m);
    let ranges = rays.map(|ray| ray.norm());
    // Van Oosterom and Strackee's formula for a triangle.
    let triangle = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|at| rays[at]);
        let [ra, rb, rc] = corners.map(|at| ranges[at]);
        -2.0 * a
            .dot(&b.cross(&c))
            .atan2(ra * rb * rc + a.dot(&b) * rc + a.dot(&c) * rb + b.dot(&c) * ra)
    };
    let angle = if height_m == 0.0 { 0.0 } else { triangle([0, 1, 2]) + triangle([0, 2, 3]) };

    let mut single = -height_m * angle;
    let mut slope = 0.0;
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let a = rays[from];
        let b = rays[to];
        let sum = ranges[from] + ranges[to];
        let product = ranges[from] * ranges[to];
        let side_m = (b - a).norm();
        let normal = a.cross(&b);
        if side_m > 1e-9 * sum && sum > side_m {
            single += normal.dot(&facet.normal) / side_m * ((sum + side_m) / (sum - side_m)).ln();
            // The law of Biot and Savart.
            slope -= along
                .map_or(0.0, |along| along.dot(&normal) * sum / (product * (product + a.dot(&b))));
        }
    }
    [single, if along.is_some() { slope } else { angle }]
}

//! What some facets do at one point, through G = e^(−ikr)/(4πr).
//!
//! The part that does not depend on k is singular, and is integrated exactly when the point is near.
//! The rest is smooth, or smooth times 1/r, so the facet's centre serves for it.

use std::f64::consts::PI;

use eigentone_geometry::Facet;
use nalgebra::{Matrix3, Vector3};
use pulp::{Arch, Simd, WithSimd};

use crate::wave::{KernelTerms, LANES};

/// Beyond this many of its longest side, a facet's area and second moments give its layers to within
/// 3 %, and far better on the whole.
const NEAR_SIDES: f64 = 1.6;
/// The same for a slope, which takes the area alone, and whose terms nearly cancel each other.
const NEAR_SIDES_FOR_SLOPE: f64 = 10.0;

/// One figure of each of some facets, side by side so that a loop over them is vectorised.
type Lanes = [f32; LANES];

/// Some facets, each with the same number of images.
pub(crate) struct Facets<'a> {
    /// For each [`LANES`] facets, a batch for each image.
    batches: Vec<FacetBatch<'a>>,
}

#[derive(Default)]
struct FacetBatch<'a> {
    facets: Vec<(&'a Facet, f64)>,
    centres_m: [[f64; LANES]; 3],
    normals: [Lanes; 3],
    sizes_m: Lanes,
    /// Each facet's area over 4π.
    spreads_m2: Lanes,
    /// The means of xx, yy, zz, 2xy, 2xz and 2yz over each facet, from its centre.
    moments_m2: [Lanes; 6],
}

/// The influences of some [`Facets`] at one point, batch by batch.
pub(crate) struct Influences(Vec<InfluenceBatch>);

#[derive(Default)]
struct InfluenceBatch {
    ranges_m: Lanes,
    /// The single and the double layer at k = 0.
    static_layers: [Lanes; 2],
    /// What multiplies the two moving parts of the double layer.
    facings: Lanes,
    slants: Lanes,
}

impl<'a> Facets<'a> {
    /// Takes the first few `images` of each facet, from a list that has `all_images` of each in turn.
    pub(crate) fn new(whole: &'a [Facet], all_images: usize, images: usize) -> Self {
        let of_images = |facets: &'a [Facet]| {
            (0..images)
                .map(move |image| FacetBatch::new(facets[image..].iter().step_by(all_images)))
        };
        Self { batches: whole.chunks(LANES * all_images).flat_map(of_images).collect() }
    }

    /// The influences at a point. With a direction, the double layer's slope along that takes the place
    /// of its value.
    pub(crate) fn at(&self, point_m: Vector3<f64>, along: Option<Vector3<f64>>) -> Influences {
        let mut batches = Arch::new().dispatch(Distant { batches: &self.batches, point_m, along });
        let near_sides = if along.is_some() { NEAR_SIDES_FOR_SLOPE } else { NEAR_SIDES };
        for (influences, FacetBatch { facets, sizes_m, .. }) in
            batches.iter_mut().zip(&self.batches)
        {
            for (lane, &(facet, size_m)) in facets.iter().enumerate() {
                if influences.ranges_m[lane] <= near_sides as f32 * sizes_m[lane] {
                    let height_m = (point_m - facet.centre_m).dot(&facet.normal);
                    let height_m = if height_m.abs() < 1e-10 * size_m { 0.0 } else { height_m };
                    let integrals = exactly(facet, point_m, height_m, along);
                    for (layer, integral) in influences.static_layers.iter_mut().zip(integrals) {
                        layer[lane] = (integral / (4.0 * PI)) as f32;
                    }
                }
            }
        }
        Influences(batches)
    }

    /// Sets the real and the imaginary part of each facet's single layer, and then those of its double
    /// layer, summed over its images by some `weights`. Zeros may follow the last facet.
    pub(crate) fn layers(
        &self,
        influences: &Influences,
        k: f64,
        weights: &[f64],
        layers: &mut [Vec<f32>; 4],
    ) {
        layers.iter_mut().for_each(Vec::clear);
        let kernel = Layers {
            facets: &self.batches,
            influences: &influences.0,
            k: k as f32,
            weights,
            layers,
        };
        Arch::new().dispatch(kernel);
    }
}

impl<'a> FacetBatch<'a> {
    fn new(facets: impl Iterator<Item = &'a Facet>) -> Self {
        let mut batch = Self::default();
        for (lane, facet) in facets.enumerate() {
            let [a, b, c, d] = facet.corners_m.map(|corner_m| corner_m - facet.centre_m);
            let of_triangle = |[a, b, c]: [Vector3<f64>; 3]| {
                let squares = [a, b, c, a + b + c].map(|offset_m| offset_m * offset_m.transpose());
                squares.iter().sum::<Matrix3<f64>>() * (b - a).cross(&(c - a)).dot(&facet.normal)
                    / 24.0
            };
            let moments_m2 = (of_triangle([a, b, c]) + of_triangle([a, c, d])) / facet.area_m2;
            for (axis, pair) in [(0, 1), (0, 2), (1, 2)].into_iter().enumerate() {
                batch.centres_m[axis][lane] = facet.centre_m[axis];
                batch.normals[axis][lane] = facet.normal[axis] as f32;
                batch.moments_m2[axis][lane] = moments_m2[(axis, axis)] as f32;
                batch.moments_m2[3 + axis][lane] = 2.0 * moments_m2[pair] as f32;
            }
            let size_m = facet.size_m();
            batch.sizes_m[lane] = size_m as f32;
            batch.spreads_m2[lane] = (facet.area_m2 / (4.0 * PI)) as f32;
            batch.facets.push((facet, size_m));
        }
        batch
    }
}

/// The kernel that finds every influence as if its facet were far from the point.
struct Distant<'a> {
    batches: &'a [FacetBatch<'a>],
    point_m: Vector3<f64>,
    along: Option<Vector3<f64>>,
}

impl WithSimd for Distant<'_> {
    type Output = Vec<InfluenceBatch>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let Self { batches, point_m, along } = self;
        let [along_x, along_y, along_z]: [f32; 3] = along.unwrap_or_default().cast().into();
        let of_value = f32::from(along.is_none());
        let mut all = Vec::with_capacity(batches.len());
        for FacetBatch { centres_m, normals: [nx, ny, nz], spreads_m2, moments_m2, .. } in batches {
            let mut found = InfluenceBatch::default();
            let [xx, yy, zz, xy, xz, yz] = moments_m2;
            for lane in 0..LANES {
                let x = (point_m.x - centres_m[0][lane]) as f32;
                let y = (point_m.y - centres_m[1][lane]) as f32;
                let z = (point_m.z - centres_m[2][lane]) as f32;
                // A picometre keeps a facet's own centre from dividing by zero.
                let range_m = (x * x + y * y + z * z + 1e-24).sqrt();
                let over = range_m.recip();
                let [x, y, z] = [x * over, y * over, z * over];
                let rise = x * nx[lane] + y * ny[lane] + z * nz[lane];
                let facing = of_value * rise * range_m
                    + (along_x * nx[lane] + along_y * ny[lane] + along_z * nz[lane]);
                let slant = rise * (along_x * x + along_y * y + along_z * z);
                let lengthwise = x * (xx[lane] * x + xy[lane] * y + xz[lane] * z)
                    + y * (yy[lane] * y + yz[lane] * z)
                    + z * zz[lane] * z;
                let whole = xx[lane] + yy[lane] + zz[lane];
                let single = spreads_m2[lane] * over;
                let square = over * over;
                let widening = of_value * (7.5 * lengthwise - 1.5 * whole) * square;
                found.ranges_m[lane] = range_m;
                found.facings[lane] = facing;
                found.slants[lane] = slant;
                found.static_layers[0][lane] =
                    single * (1.0 + (1.5 * lengthwise - 0.5 * whole) * square);
                found.static_layers[1][lane] =
                    single * square * (facing - 3.0 * slant) * (1.0 + widening);
            }
            all.push(found);
        }
        all
    }
}

/// The kernel of [`Facets::layers`].
struct Layers<'a> {
    facets: &'a [FacetBatch<'a>],
    influences: &'a [InfluenceBatch],
    k: f32,
    weights: &'a [f64],
    layers: &'a mut [Vec<f32>; 4],
}

impl WithSimd for Layers<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { facets, influences, k, weights, layers } = self;
        for (facets, influences) in
            facets.chunks(weights.len()).zip(influences.chunks(weights.len()))
        {
            let mut sums = [Lanes::default(); 4];
            for ((facets, batch), &weight) in facets.iter().zip(influences).zip(weights) {
                let weight = weight as f32;
                for (lane, range_m) in batch.ranges_m.iter().enumerate() {
                    let KernelTerms { cos, sinc, cosc, rest } = KernelTerms::at(k * range_m);
                    let single = weight * batch.static_layers[0][lane];
                    let double = weight * batch.static_layers[1][lane];
                    let [facing, slant] = [batch.facings[lane], batch.slants[lane]];
                    let spread = facets.spreads_m2[lane] * (weight * k);
                    sums[0][lane] += single + spread * cosc;
                    sums[1][lane] -= spread * sinc;
                    sums[2][lane] += double
                        + k * k * single * (facing * rest[0] - slant * (3.0 * rest[0] - cos));
                    sums[3][lane] +=
                        k * k * spread * (facing * rest[1] - slant * (3.0 * rest[1] + sinc));
                }
            }
            layers.iter_mut().zip(&sums).for_each(|(all, part)| all.extend_from_slice(part));
        }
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

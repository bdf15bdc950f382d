//! The exact moments of a piece of material in a cell, from its surface alone.
//!
//! ```text
//! ∫ Pₐ(x) P_b(y) P_c(z) dV = ∮ Qₐ(x) P_b(y) P_c(z) nₓ dA,   where Qₐ = (Pₐ₊₁ − Pₐ₋₁)/(2a + 1)
//! ```
//!
//! P is Legendre's polynomial across the cell, and n the outward normal. Qₐ is zero on both faces of the cell, so
//! only the body's surface counts. Where a is 0, y or z serves instead. The volume alone needs a face of the cell.

use eigentone_mesh::Vector;
use nalgebra::DMatrix;

use super::fragment::{Bounds, Fragment};
use crate::fem::basis::line;
use crate::fem::brick::Moments;
use crate::fem::dense::product;

/// The points that go through one matrix product.
const BATCH: usize = 256;

/// A point of quadrature.
struct Sample {
    triangle: usize,
    point_m: Vector,
    /// The normal, as long as the area that the point stands for.
    area_m2: Vector,
}

/// The volume of the piece that some fragments bound, which may hold the cell's high corner.
///
/// The divergence theorem leaves the piece's area on the high face across x, then its length on an edge of that face,
/// and then the corner.
pub(super) fn volume<'a>(
    [low, high]: Bounds,
    fragments: impl Iterator<Item = &'a Fragment>,
    has_corner: bool,
) -> f64 {
    let extent = high - low;
    let mut volume = if has_corner { extent.product() } else { 0.0 };
    for fragment in fragments {
        let first = fragment.corners[0];
        for (p, q) in fragment.sides() {
            volume +=
                (p - first).cross(&(q - first)).x / 2.0 * ((first.x + p.x + q.x) / 3.0 - low.x);
            if p.x == high.x && q.x == high.x {
                let on_edge = |end: Vector| if end.y == high.y { end.z - low.z } else { 0.0 };
                volume += extent.x
                    * (extent.y * (on_edge(q) - on_edge(p))
                        - ((p.y + q.y) / 2.0 - low.y) * (q.z - p.z));
            }
        }
    }
    volume
}

/// The moments of a piece, for functions up to an order.
pub(super) fn of_volume<'a>(
    bounds: Bounds,
    fragments: impl Iterator<Item = &'a Fragment>,
    volume_m3: f64,
    order: usize,
) -> Moments {
    let count = 2 * order + 1;
    let mut moments = Moments {
        values: DMatrix::zeros(count * count, count),
        counts: [count; 3],
        half_m: (bounds[1] - bounds[0]) / 2.0,
    };
    let half_m = moments.half_m;
    in_batches(bounds, fragments, order, |samples, [x, y, z]| {
        let flux = |axis: usize, values: &DMatrix<f64>| {
            let mut flux = DMatrix::zeros(samples.len(), count);
            let weights: Vec<_> =
                samples.iter().map(|sample| sample.area_m2[axis] * half_m[axis]).collect();
            for n in 1..count {
                let terms = column(values, n + 1).iter().zip(column(values, n - 1)).zip(&weights);
                let scale = ((2 * n + 1) as f64).recip();
                let entries = flux.as_mut_slice()[n * samples.len()..].iter_mut();
                entries.zip(terms).for_each(|(entry, ((after, before), weight))| {
                    *entry = (after - before) * weight * scale
                });
            }
            flux
        };
        add_products(&mut moments.values, &flux(0, x), y, z);
        let across = product(&z.columns(0, count).transpose(), &flux(1, y));
        let first = moments.values.as_mut_slice();
        first.iter_mut().zip(across.as_slice()).for_each(|(sum, term)| *sum += term);
        first.iter_mut().zip(flux(2, z).row_sum().iter()).for_each(|(sum, term)| *sum += term);
    });
    moments.values[0] = volume_m3;
    moments
}

/// The moments of a layer on some fragments, whose `depth` is given for a triangle and a point of that.
pub(super) fn of_layer<'a>(
    bounds: Bounds,
    fragments: impl Iterator<Item = &'a Fragment>,
    order: usize,
    depth: impl Fn(usize, Vector) -> f64,
) -> Moments {
    let count = 2 * order + 1;
    let mut values = DMatrix::zeros(count * count, count);
    in_batches(bounds, fragments, order, |samples, [x, y, z]| {
        let weights: Vec<_> = samples
            .iter()
            .map(|sample| sample.area_m2.norm() * depth(sample.triangle, sample.point_m))
            .collect();
        add_products(
            &mut values,
            &crate::fem::dense::scaled_rows(&x.columns(0, count).into_owned(), &weights),
            y,
            z,
        );
    });
    Moments { values, counts: [count; 3], half_m: (bounds[1] - bounds[0]) / 2.0 }
}

fn column(matrix: &DMatrix<f64>, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// Adds Σ xₐ y_b z_c over some points, which are the rows. Only the b and c that two functions' product has are taken.
fn add_products(sums: &mut DMatrix<f64>, x: &DMatrix<f64>, y: &DMatrix<f64>, z: &DMatrix<f64>) {
    let count = x.ncols();
    let pairs = || (0..count).flat_map(move |b| (0..count.min(count + 2 - b)).map(move |c| (b, c)));
    let mut across = Vec::with_capacity(x.nrows() * count * count);
    pairs().for_each(|(b, c)| {
        across.extend(column(y, b).iter().zip(column(z, c)).map(|(y, z)| y * z))
    });
    let terms =
        product(&x.transpose(), &DMatrix::from_vec(x.nrows(), across.len() / x.nrows(), across));
    for (index, (b, c)) in pairs().enumerate() {
        column(&terms, index)
            .iter()
            .enumerate()
            .for_each(|(a, term)| sums[(b * count + c, a)] += term);
    }
}

/// Hands on the points of a rule that is exact on some fragments, with Legendre's polynomials along each axis there.
fn in_batches<'a>(
    [low, high]: Bounds,
    fragments: impl Iterator<Item = &'a Fragment>,
    order: usize,
    mut take: impl FnMut(&[Sample], &[DMatrix<f64>; 3]),
) {
    // Two functions' product has a degree of 2·order + 4. Q adds one, and so does a quadrilateral's Jacobian.
    let rule: Vec<_> = line::gauss(order + 4)
        .into_iter()
        .map(|(s, weight)| ((s + 1.0) / 2.0, weight / 2.0))
        .collect();
    let mut samples = Vec::new();
    let mut flush = |samples: &mut Vec<Sample>| {
        let count = samples.len();
        let legendre = |axis: usize| {
            let mut values = vec![1.0; count * (2 * order + 2)];
            let places = samples.iter().map(|sample| {
                2.0 * (sample.point_m[axis] - low[axis]) / (high[axis] - low[axis]) - 1.0
            });
            values[count..].iter_mut().zip(places).for_each(|(value, s)| *value = s);
            for n in 2..2 * order + 2 {
                let (known, next) = values.split_at_mut(n * count);
                let [up, back] = [(2 * n - 1) as f64 / n as f64, (n - 1) as f64 / n as f64];
                let terms = known[count..]
                    .iter()
                    .zip(&known[(n - 1) * count..])
                    .zip(&known[(n - 2) * count..]);
                next.iter_mut()
                    .zip(terms)
                    .for_each(|(next, ((s, last), before))| *next = up * s * last - back * before);
            }
            DMatrix::from_vec(count, 2 * order + 2, values)
        };
        if count > 0 {
            take(samples, &[0, 1, 2].map(legendre));
        }
        samples.clear();
    };
    for &Fragment { triangle, ref corners } in fragments {
        for first in (1..corners.len() - 1).step_by(2) {
            let [a, b, c, d] =
                [0, first, first + 1, (first + 2) % corners.len()].map(|corner| corners[corner]);
            for &(u, along) in &rule {
                let [from, to] = [a + (b - a) * u, d + (c - d) * u];
                let [first_area, last_area] =
                    [b - a, c - d].map(|side| side.cross(&(to - from)) * along);
                samples.extend(rule.iter().map(|&(v, across)| Sample {
                    triangle,
                    point_m: from + (to - from) * v,
                    area_m2: (first_area + (last_area - first_area) * v) * across,
                }));
            }
            if samples.len() >= BATCH {
                flush(&mut samples);
            }
        }
    }
    flush(&mut samples);
}

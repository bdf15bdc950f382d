//! Polynomials and quadrature on −1 ≤ s ≤ 1.

use std::f64::consts::PI;

use super::jet::Jet;

/// Of the elements between some ends, the one that holds a place, and where in it from −1 to 1.
pub(crate) fn locate(ends: &[f64], at: f64) -> (usize, f64) {
    let index = ends.partition_point(|&end| end <= at).clamp(1, ends.len() - 1) - 1;
    (index, 2.0 * (at - ends[index]) / (ends[index + 1] - ends[index]) - 1.0)
}

/// The Jacobi polynomials tⁿ·Pₙ^(α,0)(s/t) for n up to `degree`. Scaling by t keeps them
/// polynomial on a triangle; α = 0 gives Legendre's.
pub(crate) fn scaled_jacobi(degree: usize, alpha: f64, s: Jet, t: Jet) -> Vec<Jet> {
    let mut values = Vec::with_capacity(degree + 2);
    values.extend([Jet::ONE, (s * (alpha + 2.0) + t * alpha) * 0.5]);
    for index in 2..=degree {
        let n = index as f64;
        let m = 2.0 * index as f64 + alpha;
        let slope = (s * (m * (m - 2.0)) + t * (alpha * alpha)) * (m - 1.0);
        let back = t * t * (2.0 * (n + alpha - 1.0) * (n - 1.0) * m);
        let scale = 2.0 * n * (n + alpha) * (m - 2.0);
        values.push((slope * values[index - 1] - back * values[index - 2]) * scale.recip());
    }
    values.truncate(degree + 1);
    values
}

/// Legendre's polynomials up to `degree`, with their slopes.
pub(crate) fn legendre(degree: usize, s: f64) -> Vec<Jet> {
    scaled_jacobi(degree, 0.0, Jet([s, 1.0, 0.0]), Jet::ONE)
}

/// Legendre's polynomials of every degree from 0, without their slopes.
fn legendre_values(s: f64) -> impl Iterator<Item = f64> {
    (1..u32::MAX).map(f64::from).scan([0.0, 1.0], move |last, n| {
        let [before, value] = *last;
        *last = [value, ((2.0 * n - 1.0) * s * value - (n - 1.0) * before) / n];
        Some(value)
    })
}

/// The integrated Legendre polynomials of degrees 2 to `order`, which vanish at s = ±t.
pub(crate) fn scaled_bubbles(order: usize, s: Jet, t: Jet) -> impl Iterator<Item = Jet> {
    let square = t * t;
    let mut legendre = [Jet::ONE, s];
    (2..order + 1).map(move |degree| {
        let n = degree as f64;
        let back = square * legendre[0];
        let next = (s * legendre[1] * (2.0 * n - 1.0) - back * (n - 1.0)) * n.recip();
        legendre = [legendre[1], next];
        (next - back) * (4.0 * n - 2.0).sqrt().recip()
    })
}

/// A line element's functions: its left end, its bubbles, then its right end.
pub(crate) fn shape_functions(order: usize, s: f64) -> Vec<Jet> {
    let s = Jet([s, 1.0, 0.0]);
    let mut functions = vec![(Jet::ONE - s) * 0.5];
    functions.extend(scaled_bubbles(order, s, Jet::ONE));
    functions.push((Jet::ONE + s) * 0.5);
    functions
}

/// Hermite's cubics for the value and the slope at the left end and then the right, and then smooth
/// bubbles up to degree `order` + 1. Each has two derivatives, along an element of twice `half`.
pub(crate) fn hermite(order: usize, s: f64, half: f64) -> Vec<[f64; 3]> {
    let value = |side: f64| {
        [0.5 + side * s * (3.0 - s * s) / 4.0, side * 0.75 * (1.0 - s * s), -1.5 * side * s]
    };
    let slope = |side: f64| {
        [(s * s - 1.0) * (s + side), 3.0 * s * s + 2.0 * side * s - 1.0, 6.0 * s + 2.0 * side]
            .map(|part| part * half / 4.0)
    };
    let legendre: Vec<_> = legendre_values(s).take(order + 2).collect();
    let integral = |n: usize| (legendre[n + 1] - legendre[n - 1]) / (2 * n + 1) as f64;
    let bubble = |n: usize| {
        [(integral(n + 1) - integral(n - 1)) / (2 * n + 1) as f64, integral(n), legendre[n]]
    };
    let all = [value(-1.0), slope(-1.0), value(1.0), slope(1.0)]
        .into_iter()
        .chain((2..order).map(bubble));
    all.map(|[w, slope, bend]| [w, slope / half, bend / (half * half)]).collect()
}

/// Gauss's points and weights, exact up to degree 2·`count` − 1.
pub(crate) fn gauss(count: usize) -> Vec<(f64, f64)> {
    // Legendre's last polynomial and its slope, by the recurrence.
    let last = |s: f64| {
        let values = legendre_values(s).take(count + 1);
        let [before, value] = values.fold([0.0; 2], |[_, before], value| [before, value]);
        [value, count as f64 * (before - s * value) / (1.0 - s * s)]
    };
    let point = |index: usize| {
        let mut s = -(PI * (index as f64 + 0.75) / (count as f64 + 0.5)).cos();
        for _ in 0..5 {
            let [value, slope] = last(s);
            s -= value / slope;
        }
        let [_, slope] = last(s);
        (s, 2.0 / ((1.0 - s * s) * slope * slope))
    };
    (0..count).map(point).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    #[test]
    fn gauss_integrates_powers_exactly() {
        for count in 1..40 {
            let power = 2 * count as i32 - 2;
            let integral: f64 = gauss(count).iter().map(|(s, weight)| weight * s.powi(power)).sum();
            assert!((integral - 2.0 / f64::from(power + 1)).abs() < 1e-13, "{count} points");
        }
    }

    #[test]
    fn jacobi_polynomials_are_orthogonal_under_their_weight() {
        let product = |i: usize, j: usize| -> f64 {
            let term = |&(s, weight): &(f64, f64)| {
                let values = scaled_jacobi(5, 3.0, Jet([s, 1.0, 0.0]), Jet::ONE);
                weight * (1.0 - s).powi(3) * values[i].0[0] * values[j].0[0]
            };
            gauss(8).iter().map(term).sum()
        };
        for (i, j) in (0..6).flat_map(|i| (0..6).map(move |j| (i, j))) {
            let exact = if i == j { 16.0 / (2.0 * i as f64 + 4.0) } else { 0.0 };
            assert!((product(i, j) - exact).abs() < 1e-12);
        }
    }
}

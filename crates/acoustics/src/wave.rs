//! The functions of kr that sound's kernels are made of.
//!
//! They are in single precision, which is twice as quick, and far finer than the facets and cells are.

use std::f32::consts::TAU;

use num_complex::Complex32;

/// Below this, the last term is summed as a series.
const SMALL: f32 = 0.5;
/// The facets that go through a kernel side by side.
pub(crate) const LANES: usize = 8;

/// The terms of Green's function at x = kr, with g = (1 + ix)·e^(−ix) − 1. None of them cancels as
/// x falls to 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KernelTerms {
    pub(crate) cos: f32,
    /// sin(x)/x.
    pub(crate) sinc: f32,
    /// (cos x − 1)/x.
    pub(crate) cosc: f32,
    /// Re g/x² and Im g/x³.
    pub(crate) rest: [f32; 2],
}

impl KernelTerms {
    #[inline(always)]
    pub(crate) fn at(x: f32) -> Self {
        let x = x.max(1e-6);
        let Complex32 { re: half_cos, im: half_sin } = phasor(0.5 * x);
        let over = x.recip();
        let fall = 2.0 * half_sin * half_sin;
        let [cos, sin] = [1.0 - fall, 2.0 * half_sin * half_cos];
        let [sinc, cosc] = [sin * over, -fall * over];
        let by_series = series(x, [88.0, 54.0, 28.0, 10.0]) * (-1.0 / 3.0);
        let last = if x < SMALL { by_series } else { (cos - sinc) * over * over };
        Self { cos, sinc, cosc, rest: [(cosc + sin) * over, last] }
    }
}

/// 1 − x²/d·(1 − x²/c·(1 − x²/b·(1 − x²/a))).
#[inline(always)]
fn series(x: f32, [a, b, c, d]: [f32; 4]) -> f32 {
    let square = x * x;
    let inner = 1.0 - square * b.recip() * (1.0 - square * a.recip());
    1.0 - square * d.recip() * (1.0 - square * c.recip() * inner)
}

/// e^(iθ) to within 10⁻⁶, and the rounding of θ: the series at a quarter of the angle, squared twice. A moved strike
/// needs a million of these before it can sound, and the library's sine would make that a wait.
#[inline(always)]
pub(crate) fn phasor(angle: f32) -> Complex32 {
    /// Adding this leaves no bits for a fraction.
    const WHOLE: f32 = 1.5 * (1_u32 << 23) as f32;
    let turns = angle * TAU.recip();
    let x = (turns - ((turns + WHOLE) - WHOLE)) * (TAU / 4.0);
    let quarter =
        Complex32::new(series(x, [56.0, 30.0, 12.0, 2.0]), x * series(x, [72.0, 42.0, 20.0, 6.0]));
    let twice = |Complex32 { re, im }| Complex32::new(re * re - im * im, 2.0 * re * im);
    twice(twice(quarter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phasor_is_the_exponential() {
        for angle in (-5000..5000).map(|step| 0.137 * step as f32) {
            assert!(
                (phasor(angle) - Complex32::cis(angle)).norm()
                    < f32::EPSILON * (16.0 + angle.abs())
            );
        }
    }

    #[test]
    fn the_series_are_their_functions() {
        for x in [0.01, 0.2, 0.499, 0.501, 7.0_f64] {
            let KernelTerms { cos, sinc, cosc, rest } = KernelTerms::at(x as f32);
            let g = num_complex::Complex64::new(1.0, x) * num_complex::Complex64::cis(-x) - 1.0;
            let exact =
                [x.cos(), x.sin() / x, (x.cos() - 1.0) / x, g.re / x.powi(2), g.im / x.powi(3)];
            for (found, exact) in [cos, sinc, cosc, rest[0], rest[1]].into_iter().zip(exact) {
                assert!(
                    (f64::from(found) - exact).abs() < 32.0 * f64::from(f32::EPSILON),
                    "at {x}: {found}, not {exact}"
                );
            }
        }
    }
}

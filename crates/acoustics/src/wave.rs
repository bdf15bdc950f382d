//! The functions of kr that sound's kernels are made of.

use std::f64::consts::TAU;

use num_complex::Complex64;

/// Below this, the terms are summed as series.
pub(crate) const SMALL: f64 = 0.5;
/// The facets that go through a kernel side by side.
pub(crate) const LANES: usize = 8;

/// The terms of Green's function at x = kr, with g = (1 + ix)·e^(−ix) − 1. None of them cancels as
/// x falls to 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KernelTerms {
    pub(crate) cos: f64,
    /// sin(x)/x.
    pub(crate) sinc: f64,
    /// (cos x − 1)/x.
    pub(crate) cosc: f64,
    /// Re g/x² and Im g/x³.
    pub(crate) rest: [f64; 2],
}

impl KernelTerms {
    #[inline(always)]
    pub(crate) fn at(x: f64) -> Self {
        if x < SMALL { Self::by_series(x) } else { Self::in_closed_form(x) }
    }

    #[inline(always)]
    pub(crate) fn by_series(x: f64) -> Self {
        let cosc = -x / 2.0 * series(x, [90.0, 56.0, 30.0, 12.0]);
        let sinc = series(x, [72.0, 42.0, 20.0, 6.0]);
        let rest = [
            series(x, [70.0, 40.0, 18.0, 4.0]) * 0.5,
            series(x, [88.0, 54.0, 28.0, 10.0]) * (-1.0 / 3.0),
        ];
        Self { cos: 1.0 + cosc * x, sinc, cosc, rest }
    }

    #[inline(always)]
    pub(crate) fn in_closed_form(x: f64) -> Self {
        let Complex64 { re: cos, im: sin } = phasor(x);
        let over = x.recip();
        let sinc = sin * over;
        let cosc = (cos - 1.0) * over;
        Self { cos, sinc, cosc, rest: [(cosc + sin) * over, (cos - sinc) * over * over] }
    }
}

/// 1 − x²/d·(1 − x²/c·(1 − x²/b·(1 − x²/a))).
#[inline(always)]
fn series(x: f64, [a, b, c, d]: [f64; 4]) -> f64 {
    let square = x * x;
    let inner = 1.0 - square * b.recip() * (1.0 - square * a.recip());
    1.0 - square * d.recip() * (1.0 - square * c.recip() * inner)
}

/// e^(iθ) to within 10⁻⁷: the series at an eighth of the angle, squared three times. A moved strike
/// needs a million of these before it can sound, and the library's sine would make that a wait.
#[inline(always)]
pub(crate) fn phasor(angle: f64) -> Complex64 {
    /// Adding this leaves no bits for a fraction.
    const WHOLE: f64 = 1.5 * (1_u64 << 52) as f64;
    let turns = angle * TAU.recip();
    let x = (turns - ((turns + WHOLE) - WHOLE)) * (TAU / 8.0);
    let eighth =
        Complex64::new(series(x, [56.0, 30.0, 12.0, 2.0]), x * series(x, [72.0, 42.0, 20.0, 6.0]));
    let quarter = eighth * eighth;
    let half = quarter * quarter;
    half * half
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phasor_is_the_exponential() {
        for angle in (-5000..5000).map(|step| 0.137 * f64::from(step)) {
            assert!((phasor(angle) - Complex64::cis(angle)).norm() < 1e-7);
        }
    }

    #[test]
    fn the_series_are_their_functions() {
        for x in [0.01, 0.2, 0.499, 0.501, 7.0_f64] {
            let KernelTerms { cos, sinc, cosc, rest } = KernelTerms::at(x);
            let g = Complex64::new(1.0, x) * Complex64::cis(-x) - 1.0;
            let exact =
                [x.cos(), x.sin() / x, (x.cos() - 1.0) / x, g.re / x.powi(2), g.im / x.powi(3)];
            for (found, exact) in [cos, sinc, cosc, rest[0], rest[1]].into_iter().zip(exact) {
                assert!((found - exact).abs() < 1e-7, "at {x}: {found}, not {exact}");
            }
        }
    }
}

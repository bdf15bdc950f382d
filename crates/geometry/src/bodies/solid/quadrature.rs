//! The moments of the material in one brick, from which the integral of any polynomial follows.
//!
//! Along a line parallel to an axis the material is a set of intervals, which integrate exactly.
//! Only the outermost axis needs many points, or two axes where tunnels run all three ways.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};

use super::shape::Bore;
use crate::fem::basis::line;

/// Places along one axis, with their weights.
type Rule = Vec<(f64, f64)>;

/// A box, and the tunnels that enter it.
pub(super) struct Brick {
    spans_m: [[f64; 2]; 3],
    bores: Vec<Bore>,
    order: usize,
}

impl Brick {
    pub(super) fn new(spans_m: [[f64; 2]; 3], bores: &[Bore], order: usize) -> Self {
        let enters = |bore: &&Bore| {
            let [u, v] = [0, 1].map(|place| {
                let [low, high] = spans_m[bore.across[place]];
                bore.centre_m[place].clamp(low, high) - bore.centre_m[place]
            });
            u.hypot(v) < bore.radius_m
        };
        Self { spans_m, bores: bores.iter().filter(enters).copied().collect(), order }
    }

    pub(super) fn is_cut(&self) -> bool {
        !self.bores.is_empty()
    }

    /// Whether the brick lies wholly inside a tunnel.
    pub(super) fn is_empty(&self) -> bool {
        self.bores.iter().any(|bore| {
            let [u, v] = [0, 1].map(|place| {
                let [low, high] = self.spans_m[bore.across[place]];
                (bore.centre_m[place] - low).max(high - bore.centre_m[place])
            });
            u.hypot(v) <= bore.radius_m
        })
    }

    /// Half the brick's extent along an axis.
    pub(super) fn half_m(&self, axis: usize) -> f64 {
        (self.spans_m[axis][1] - self.spans_m[axis][0]) / 2.0
    }

    /// The degrees whose moments can be other than zero, for a product of two of its functions.
    pub(super) fn degrees(&self, axis: usize) -> usize {
        if self.bores.iter().any(|bore| bore.across.contains(&axis)) {
            2 * self.order + 1
        } else {
            1
        }
    }

    /// ∫ Pₐ(x) P_b(y) P_c(z) over the material, for Legendre's polynomials across the brick. There is
    /// a column for each a, and in it c runs fastest.
    pub(super) fn moments(&self) -> DMatrix<f64> {
        let mut moments = DMatrix::zeros(self.degrees(1) * self.degrees(2), self.degrees(0));
        let mut add = |[x, y, z]: [&DVector<f64>; 3]| moments.ger(1.0, &y.kronecker(z), x, 1.0);
        if !self.is_cut() {
            add([0, 1, 2].map(|axis| self.over(axis, &[self.spans_m[axis]])).each_ref());
            return moments;
        }
        // Across an axis that no tunnel follows, every slice is a set of rectangles.
        let free = (0..3).find(|axis| self.bores.iter().all(|bore| bore.across.contains(axis)));
        let outer = free.unwrap_or(0);
        let (middle, inner) = ((outer + 1) % 3, (outer + 2) % 3);
        let count = if free.is_some() { 2 * self.order + 4 } else { self.order + 3 };

        let levels = self.spans_m.map(Vec::from);
        for (x, weight) in self.between_kinks(outer, self.spans_m[outer], count, &levels) {
            let slice = self.at(outer, x) * weight;
            let mut add = |along_middle: DVector<f64>, inner_spans: &[[f64; 2]]| {
                let mut lines = [&slice; 3];
                let along_inner = self.over(inner, inner_spans);
                (lines[middle], lines[inner]) = (&along_middle, &along_inner);
                add(lines);
            };
            let [middle_spans, inner_spans] =
                [middle, inner].map(|axis| self.outside(axis, &[self.spans_m[axis]], outer, x));
            if free.is_some() {
                add(self.over(middle, &middle_spans), &inner_spans);
                continue;
            }
            let mut levels = [Vec::new(), Vec::new(), Vec::new()];
            levels[inner] = inner_spans.concat();
            for (y, weight) in middle_spans
                .iter()
                .flat_map(|&span| self.between_kinks(middle, span, count, &levels))
            {
                add(self.at(middle, y) * weight, &self.outside(inner, &inner_spans, middle, y));
            }
        }
        moments
    }

    /// What the tunnels leave of some spans along `axis`, at one place on another axis.
    fn outside(&self, axis: usize, spans: &[[f64; 2]], other: usize, at: f64) -> Vec<[f64; 2]> {
        self.bores.iter().filter_map(|bore| bore.chord(axis, other, at)).fold(
            spans.to_vec(),
            |spans, [start, end]| {
                let pieces = spans
                    .into_iter()
                    .flat_map(|[low, high]| [[low, high.min(start)], [low.max(end), high]]);
                pieces.filter(|[low, high]| low < high).collect()
            },
        )
    }

    /// `count` points in each piece of a span between the places where a tunnel begins, or passes
    /// one of the `levels` of another axis. They crowd to the ends, where a chord grows as a root.
    fn between_kinks(
        &self,
        axis: usize,
        [low, high]: [f64; 2],
        count: usize,
        levels: &[Vec<f64>; 3],
    ) -> Rule {
        let mut kinks = vec![low, high];
        for (bore, place) in self.bores.iter().flat_map(|bore| [(bore, 0), (bore, 1)]) {
            let other = bore.across[place];
            let heights =
                levels[other].iter().chain(levels[other].first().map(|_| &bore.centre_m[place]));
            kinks.extend(
                heights
                    .filter_map(|&at| bore.chord(axis, other, at))
                    .flatten()
                    .filter(|at| (low..high).contains(at)),
            );
        }
        kinks.sort_by(f64::total_cmp);
        kinks.dedup();
        let gauss = line::gauss(count);
        let piece = |ends: &[f64]| {
            let middle = f64::midpoint(ends[0], ends[1]);
            let half = (ends[1] - ends[0]) / 2.0;
            gauss.iter().map(move |(s, weight)| {
                (
                    middle + half * (s * PI / 2.0).sin(),
                    weight * half * PI / 2.0 * (s * PI / 2.0).cos(),
                )
            })
        };
        kinks.windows(2).flat_map(piece).collect()
    }

    /// Legendre's polynomials at a place, up to one degree more than the moments need.
    fn legendre(&self, axis: usize, x: f64) -> Vec<f64> {
        let s = (x - self.spans_m[axis][0]) / self.half_m(axis) - 1.0;
        line::legendre(self.degrees(axis), s).iter().map(|jet| jet.0[0]).collect()
    }

    fn at(&self, axis: usize, x: f64) -> DVector<f64> {
        DVector::from_column_slice(&self.legendre(axis, x)[..self.degrees(axis)])
    }

    /// The integrals of Legendre's polynomials over some spans, from ∫ Pₙ = (Pₙ₊₁ − Pₙ₋₁)/(2n + 1).
    fn over(&self, axis: usize, spans: &[[f64; 2]]) -> DVector<f64> {
        let up_to = |x: f64| {
            let values = self.legendre(axis, x);
            DVector::from_fn(self.degrees(axis), |n, _| {
                (values[n + 1] - values[n.saturating_sub(1)]) / (2 * n + 1) as f64
            })
        };
        let zero = DVector::zeros(self.degrees(axis));
        spans.iter().fold(zero, |sum, span| sum + up_to(span[1]) - up_to(span[0]))
            * self.half_m(axis)
    }
}

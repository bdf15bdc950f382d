//! Integrals over the material in one brick, as sums of products of integrals along lines.
//!
//! Along a line parallel to an axis the material is a set of intervals, over which Gauss is exact.
//! Only the outermost axis needs many points, or two axes where tunnels run all three ways.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};

use crate::basis::line;
use crate::shape::Bore;

/// For each axis, the integrals of each pair of line functions; indexed by whether the first and
/// the second is differentiated.
pub(super) type Product = [[[DMatrix<f64>; 2]; 2]; 3];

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

    /// Whether it lies wholly inside a tunnel.
    pub(super) fn is_empty(&self) -> bool {
        self.bores.iter().any(|bore| {
            let [u, v] = [0, 1].map(|place| {
                let [low, high] = self.spans_m[bore.across[place]];
                (bore.centre_m[place] - low).max(high - bore.centre_m[place])
            });
            u.hypot(v) <= bore.radius_m
        })
    }

    /// The integrals over the whole box, times `weight`.
    pub(super) fn whole(&self, weight: f64) -> Product {
        let mut rules = [0, 1, 2].map(|axis| self.exact(&[self.spans_m[axis]]));
        rules[0].iter_mut().for_each(|point| point.1 *= weight);
        self.product(&rules)
    }

    /// The integrals over the material.
    pub(super) fn material(&self) -> Vec<Product> {
        if !self.is_cut() {
            return vec![self.whole(1.0)];
        }
        // Across an axis that no tunnel follows, every slice is a set of rectangles.
        let free = (0..3).find(|axis| self.bores.iter().all(|bore| bore.across.contains(axis)));
        let outer = free.unwrap_or(0);
        let (middle, inner) = ((outer + 1) % 3, (outer + 2) % 3);
        let count = if free.is_some() { 2 * self.order + 4 } else { self.order + 3 };

        let mut terms = Vec::new();
        for (x, weight) in
            self.between_kinks(outer, self.spans_m[outer], count, &self.spans_m.map(Vec::from))
        {
            let mut add = |along_middle: Rule, inner_spans: &[[f64; 2]]| {
                let mut rules = [Rule::new(), Rule::new(), Rule::new()];
                (rules[outer], rules[middle], rules[inner]) =
                    (vec![(x, weight)], along_middle, self.exact(inner_spans));
                terms.extend(
                    rules.iter().all(|rule| !rule.is_empty()).then(|| self.product(&rules)),
                );
            };
            let [middle_spans, inner_spans] =
                [middle, inner].map(|axis| self.outside(axis, &[self.spans_m[axis]], (outer, x)));
            if free.is_some() {
                add(self.exact(&middle_spans), &inner_spans);
                continue;
            }
            let mut levels = [Vec::new(), Vec::new(), Vec::new()];
            levels[inner] = inner_spans.concat();
            for point in middle_spans
                .iter()
                .flat_map(|&span| self.between_kinks(middle, span, count, &levels))
            {
                add(vec![point], &self.outside(inner, &inner_spans, (middle, point.0)));
            }
        }
        terms
    }

    /// What the tunnels leave of some spans along `axis`, at one place on another axis.
    fn outside(&self, axis: usize, spans: &[[f64; 2]], (other, at): (usize, f64)) -> Vec<[f64; 2]> {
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
            let (middle, half) = (f64::midpoint(ends[0], ends[1]), (ends[1] - ends[0]) / 2.0);
            gauss.iter().map(move |(s, weight)| {
                (
                    middle + half * (s * PI / 2.0).sin(),
                    weight * half * PI / 2.0 * (s * PI / 2.0).cos(),
                )
            })
        };
        kinks.windows(2).flat_map(piece).collect()
    }

    fn exact(&self, spans: &[[f64; 2]]) -> Rule {
        let gauss = line::gauss(self.order + 1);
        let piece = |&[low, high]: &[f64; 2]| {
            gauss.iter().map(move |(s, weight)| {
                (low + (high - low) * (s + 1.0) / 2.0, weight * (high - low) / 2.0)
            })
        };
        spans.iter().flat_map(piece).collect()
    }

    fn product(&self, rules: &[Rule; 3]) -> Product {
        [0, 1, 2].map(|axis| {
            let ([low, high], size) = (self.spans_m[axis], self.order + 1);
            let mut integrals = [(); 2].map(|()| [(); 2].map(|()| DMatrix::zeros(size, size)));
            for &(x, weight) in &rules[axis] {
                let functions =
                    line::shape_functions(self.order, 2.0 * (x - low) / (high - low) - 1.0);
                let parts = [0, 1].map(|part| {
                    DVector::from_fn(size, |index, _| {
                        functions[index].0[part] * [1.0, 2.0 / (high - low)][part]
                    })
                });
                for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    integrals[first][second].ger(weight, &parts[first], &parts[second], 1.0);
                }
            }
            integrals
        })
    }
}

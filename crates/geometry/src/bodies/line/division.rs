//! How a line is divided into elements.

use std::collections::BTreeMap;

use eigentone_model::Grip;
use nalgebra::Vector3;

use super::shape::LineShape;

impl LineShape {
    /// The ends of elements no longer than `largest_m`. They include the supports, the masses, and
    /// those of some places for grading that lie on the line.
    pub(super) fn element_ends_m(
        &self,
        masses_m: &[f64],
        graded_m: &[f64],
        largest_m: f64,
    ) -> Vec<f64> {
        let mut marks: Vec<_> =
            self.supports.iter().map(|support| support.0).chain(masses_m.iter().copied()).collect();
        marks.extend(
            graded_m
                .iter()
                .copied()
                .filter(|x| (0.0..self.length_m).contains(x))
                .chain([0.0, self.length_m]),
        );
        marks.sort_by(f64::total_cmp);
        let weld_m = Self::WELD_TOLERANCE * self.length_m;
        // Of marks that are welded, a support keeps its place, since a mode feels that most; then an end.
        let rank =
            |x: f64| (self.supports.iter().any(|support| support.0 == x), x == self.length_m);
        marks.dedup_by(|later, kept| {
            let is_welded = *later - *kept < weld_m;
            if is_welded && rank(*later) > rank(*kept) {
                *kept = *later;
            }
            is_welded
        });

        let mut ends_m = vec![marks[0]];
        for pair in marks.windows(2) {
            let pieces = ((pair[1] - pair[0]) / largest_m).ceil();
            ends_m.extend(
                (1..=pieces as usize)
                    .map(|piece| pair[0] + (pair[1] - pair[0]) * piece as f64 / pieces),
            );
        }
        ends_m
    }

    /// The firmest grip at each node that is held, where the nodes are the ends and middles in turn.
    pub(super) fn grips_at(&self, ends_m: &[f64]) -> BTreeMap<usize, Grip> {
        let weld_m = Self::WELD_TOLERANCE * self.length_m;
        let mut grips = BTreeMap::new();
        for &(x, grip) in &self.supports {
            let end = ends_m.partition_point(|&end| end < x - weld_m).min(ends_m.len() - 1);
            let known = grips.entry(2 * end).or_insert(grip);
            *known = if grip == Grip::Clamped { grip } else { *known };
        }
        grips
    }

    /// The place on a slightly changed line that stands for one on this. Each span between ends and
    /// supports stretches evenly.
    pub(super) fn place_on(&self, changed: &Self, x_m: f64) -> f64 {
        let supports = self.supports.iter().zip(&changed.supports).map(|(old, new)| [old.0, new.0]);
        let known = [[0.0; 2], [self.length_m, changed.length_m]].into_iter().chain(supports);
        let by_place = |a: &[f64; 2], b: &[f64; 2]| a[0].total_cmp(&b[0]);
        let before =
            known.clone().filter(|place| place[0] <= x_m).max_by(by_place).unwrap_or_default();
        let after = known.filter(|place| place[0] > x_m).min_by(by_place);
        let stretch = after.map_or(1.0, |after| (after[1] - before[1]) / (after[0] - before[0]));
        before[1] + (x_m - before[0]) * stretch
    }

    /// A cross at each end of each element, for drawing.
    pub(super) fn crosses_at(&self, ends_m: &[f64]) -> Vec<[Vector3<f64>; 2]> {
        let arm_m = self.across_m[0].max(self.length_m / 60.0);
        let arms = |&x: &f64| {
            [1, 2].map(|axis| {
                [-arm_m, arm_m].map(|end_m| Vector3::x() * x + Vector3::ith(axis, end_m))
            })
        };
        ends_m.iter().flat_map(arms).collect()
    }
}

//! A mesh of a bar's side view.
//!
//! Points on the top stand above points on the underside. Thin, long triangles can then bend
//! without locking, so a slender bar needs no more of them than a stout one.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use super::mesh::{Mesh, between};
use super::shape::{BarShape, WELD_TOLERANCE, thickness_at};
use crate::error::MeshError;
use crate::fem::corners::{GRADING_RATIO, wedge_exponent};
use eigentone_outline::Point;

/// A column of points is left out if it is within this share of an element of the last.
const CROWDED: f64 = 0.3;
/// At a corner of the underside an element is one stretched thickness long, and with distance
/// from it, longer by this share.
const GROWTH: f64 = 1.2;
/// The cents that an ungraded corner is taken to cost for each squared radian of turn. It is
/// generous, so that corners stay well under the error bar.
const CORNER_CENTS: f64 = 20.0;
const MAX_LAYERS: f64 = 9.0;
/// The cents that an ungraded edge of a clamped end is taken to cost. Displacement there goes as r
/// to about [`CLAMP_EXPONENT`].
const CLAMP_CENTS: f64 = 30.0;
const CLAMP_EXPONENT: f64 = 0.7;

/// How finely to mesh a bar.
#[derive(Debug, Clone, Copy)]
pub struct BarMeshing {
    /// The greatest extent of an element along x and along z.
    pub largest_m: [f64; 2],
    /// The material's [`crate::Elasticity::stretch_along_x`].
    pub stretch: f64,
    /// The error that corners may leave, which sets how deeply each is graded.
    pub corner_cents: f64,
    /// Whether to stop at the middle of the length.
    pub half: bool,
}

impl BarShape {
    /// Triangles in (x, z).
    pub fn mesh(&self, meshing: &BarMeshing) -> Result<Mesh, MeshError> {
        let clamped: Vec<_> = (0..2).filter(|&end| self.faces.is_clamped(0, end)).collect();
        let (whole, marks_m) = self.marked_corners(&clamped);
        let mut corners = whole.clone();
        if meshing.half {
            let middle_m = self.length_m / 2.0;
            corners.retain(|corner| corner[0] < middle_m - WELD_TOLERANCE * self.min_thickness_m());
            corners.push([middle_m, thickness_at(&whole, middle_m)]);
        }

        let mut underside = vec![corners[0]];
        let mut graded = Vec::new();
        for (index, ends) in corners.windows(2).enumerate() {
            underside.extend(meshing.divide(ends[0], ends[1], &whole));
            if let Some(&[before, corner, after]) = whole.get(index..index + 3)
                && (corner[0] - ends[1][0]).abs() <= WELD_TOLERANCE * corner[1]
            {
                graded.push((underside.len() - 1, meshing.layers(before, corner, after)));
            }
        }

        let columns = meshing.columns(&underside, &marks_m);
        let first = &columns[0];
        let last = &columns[columns.len() - 1];
        let mut outline: Vec<_> = underside.iter().map(|&[x, thickness]| [x, -thickness]).collect();
        outline.extend(last[1..].iter().rev());
        outline.extend(columns.iter().rev().map(|column| column[0]));
        outline.extend(&first[1..]);
        let holes = &self.holes[..self.holes.len() / if meshing.half { 2 } else { 1 }];
        let is_clear = |point: &[f64; 2]| {
            holes
                .iter()
                .all(|hole| (Point::from(*point) - hole.centre_m).norm() > 1.3 * hole.reach_m())
        };
        let inner_columns = &columns[1..columns.len() - 1];
        let inside: Vec<_> = inner_columns
            .iter()
            .flat_map(|column| &column[1..])
            .copied()
            .filter(is_clear)
            .collect();

        let layers = layers_for(CLAMP_CENTS / meshing.corner_cents, CLAMP_EXPONENT);
        for end_m in clamped.iter().map(|&end| end as f64 * self.length_m) {
            let on_end = (0..outline.len()).filter(|&point| outline[point][0] == end_m);
            let by_height = |&a: &usize, &b: &usize| outline[a][1].total_cmp(&outline[b][1]);
            let ends = [on_end.clone().min_by(by_height), on_end.max_by(by_height)];
            graded.extend(ends.into_iter().flatten().map(|point| (point, layers)));
        }

        let mut mesh = Mesh::triangulate(&outline, &inside, holes, meshing.stretch)?;
        for (point, layers) in graded {
            (0..layers).for_each(|_| mesh.grade(point));
        }
        Ok(mesh)
    }

    /// The underside's corners, with points added at holes, where supports end and just inside the `clamped`
    /// ends; and the places of those, which need a column each.
    fn marked_corners(&self, clamped: &[usize]) -> (Vec<[f64; 2]>, Vec<f64>) {
        let mut corners = self.corners();
        let mut marks_m = Vec::new();
        let beside = clamped.iter().flat_map(|&end| {
            let end_m = end as f64 * self.length_m;
            let depth_m = self.thickness_m_at(end_m).min(self.width_m).min(self.length_m);
            [0.1, 0.5].map(|share| end_m + (1.0 - 2.0 * end as f64) * share * depth_m)
        });
        let holes_m = self.holes.iter().map(|hole| hole.centre_m.x);
        for x in self.marks_m.iter().copied().chain(beside).chain(holes_m) {
            if !(0.0 < x && x < self.length_m) {
                continue;
            }
            let thickness = thickness_at(&corners, x);
            let is_near = |at: f64| (at - x).abs() < 0.02 * thickness.min(self.width_m);
            match corners
                .iter()
                .map(|corner| corner[0])
                .chain([self.length_m / 2.0])
                .find(|&at| is_near(at))
            {
                Some(at) => marks_m.push(at),
                None => {
                    corners.insert(corners.partition_point(|corner| corner[0] < x), [x, thickness]);
                    marks_m.push(x);
                }
            }
        }
        (corners, marks_m)
    }
}

impl BarMeshing {
    /// The points after `from`, up to and including `to`, evenly spaced in element lengths.
    fn divide(&self, from: [f64; 2], to: [f64; 2], corners: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let length_at = |x: f64| {
            let near =
                |corner: &[f64; 2]| self.stretch * corner[1] + GROWTH * (x - corner[0]).abs();
            corners.iter().map(near).fold(self.largest_m[0], f64::min)
        };
        let elements_per_share = |share: f64| {
            let along = (to[0] - from[0]) / length_at(between(from, to, share)[0]);
            along.max((to[1] - from[1]).abs() / self.largest_m[1])
        };
        // March in tenths of an element; the last step overshoots, and counts in part.
        let mut marks = vec![0.0];
        let mut share = 0.0;
        let steps = loop {
            let step = 0.1 / elements_per_share(share);
            marks.push(share + step);
            if share + step >= 1.0 {
                break (marks.len() - 2) as f64 + (1.0 - share) / step;
            }
            share += step;
        };
        let pieces = (0.1 * steps).ceil();
        let point = |piece: usize| {
            let step = steps * piece as f64 / pieces;
            let before = marks[step as usize];
            let after = marks[step as usize + 1];
            between(from, to, before + step.fract() * (after - before))
        };
        (1..pieces as usize).map(point).chain([to]).collect()
    }

    /// Vertical rows of points from the top down, short of the underside, at both ends and above
    /// each point of the underside that is marked, or is not crowded by the one before.
    fn columns(&self, underside: &[[f64; 2]], marks_m: &[f64]) -> Vec<Vec<[f64; 2]>> {
        let end_m = underside[underside.len() - 1][0];
        let mut places = vec![0.0];
        for &[x, thickness] in underside {
            let apart_m = (CROWDED * self.stretch * thickness).min(CROWDED * self.largest_m[0]);
            let apart_m = if marks_m.contains(&x) { 0.0 } else { apart_m };
            if x - places[places.len() - 1] > apart_m && end_m - x > apart_m {
                places.push(x);
            }
        }
        places.push(end_m);
        let column = |x: f64| {
            let thickness = thickness_at(underside, x);
            let rows = (thickness / self.largest_m[1]).ceil();
            (0..rows as usize).map(|row| [x, -thickness * row as f64 / rows]).collect()
        };
        places.into_iter().map(column).collect()
    }

    /// Layers of grading for a corner. Only a re-entrant one is singular: its displacement goes
    /// as r^λ, so its energy within a radius goes as r^2λ.
    fn layers(&self, before: [f64; 2], corner: [f64; 2], after: [f64; 2]) -> usize {
        let heading = |a: [f64; 2], b: [f64; 2]| (b[1] - a[1]).atan2((b[0] - a[0]) / self.stretch);
        let turn = heading(corner, after) - heading(before, corner);
        if turn <= 0.0 {
            return 0;
        }
        layers_for(CORNER_CENTS * turn * turn / self.corner_cents, wedge_exponent(turn))
    }
}

/// The layers that divide a corner's error by `excess`.
fn layers_for(excess: f64, exponent: f64) -> usize {
    (excess.ln() / (-2.0 * exponent * GRADING_RATIO.ln())).ceil().clamp(0.0, MAX_LAYERS) as usize
}

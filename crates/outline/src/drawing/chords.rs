//! Strokes as short straight chords that can be found by place, and that remember their curves.

use std::ops::Range;

use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use super::DrawingFault;
use super::stroke::Stroke;
use crate::point::{distance_to, intersection};
use crate::ring::MAX_POINTS;
use crate::{Point, nearest_share};

/// The flattened points of one drawing.
pub(super) const MAX_DRAWING_POINTS: usize = 4 * MAX_POINTS;

#[derive(Debug, Clone, Copy)]
pub(super) struct Chord {
    pub(super) ends: [Point; 2],
    pub(super) stroke: usize,
    /// The index of its curve in that stroke.
    pub(super) curve: usize,
    /// The curve's parameter at each end.
    pub(super) shares: [f64; 2],
}

pub(super) struct Chords {
    /// Every chord, in order along each stroke.
    pub(super) all: Vec<Chord>,
    tree: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
}

impl Chord {
    pub(super) fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).norm()
    }

    /// The chord's nearest point to another point.
    pub(super) fn foot(&self, point: Point) -> Point {
        self.ends[0].lerp(&self.ends[1], nearest_share(self.ends, point))
    }

    /// The curve's parameter near a point.
    pub(super) fn share_at(&self, point: Point) -> f64 {
        self.shares[0] + (self.shares[1] - self.shares[0]) * nearest_share(self.ends, point)
    }

    /// The point at which the chord passes from one side of another to the other.
    pub(super) fn crossing(&self, other: [Point; 2]) -> Option<Point> {
        intersection(self.ends, other)
    }

    pub(super) fn distance(&self, other: &Self) -> f64 {
        if self.crossing(other.ends).is_some() {
            return 0.0;
        }
        let [a, b] = other.ends.map(|end| distance_to(self.ends, end));
        let [c, d] = self.ends.map(|end| distance_to(other.ends, end));
        a.min(b).min(c).min(d)
    }
}

impl Chords {
    /// Cuts strokes into chords, none of which leaves its curve by more than `sag`.
    pub(super) fn new<'a>(
        strokes: impl IntoIterator<Item = &'a Stroke>,
        sag: f64,
    ) -> Result<Self, DrawingFault> {
        let mut all = Vec::new();
        for (stroke, path) in strokes.into_iter().enumerate() {
            for (index, curve) in path.curves().enumerate() {
                let steps = curve.steps(sag);
                all.extend((0..steps).map(|step| {
                    let shares = [step, step + 1].map(|end| end as f64 / steps as f64);
                    Chord {
                        ends: shares.map(|share| curve.at(share)),
                        stroke,
                        curve: index,
                        shares,
                    }
                }));
                if all.len() > MAX_DRAWING_POINTS {
                    return Err(too_many_points());
                }
            }
        }
        let entry = |(index, chord): (usize, &Chord)| {
            GeomWithData::new(Line::new(chord.ends[0].into(), chord.ends[1].into()), index)
        };
        Ok(Self { tree: RTree::bulk_load(all.iter().enumerate().map(entry).collect()), all })
    }

    /// The indices of the chords of one stroke.
    pub(super) fn of_stroke(&self, stroke: usize) -> Range<usize> {
        self.all.partition_point(|chord| chord.stroke < stroke)
            ..self.all.partition_point(|chord| chord.stroke <= stroke)
    }

    /// The indices of the chords that may come within `reach` of a line.
    pub(super) fn near(&self, ends: [Point; 2], reach: f64) -> impl Iterator<Item = usize> {
        self.tree.locate_in_envelope_intersecting(envelope(ends, reach)).map(|entry| entry.data)
    }

    /// The chords within `reach` of a point.
    pub(super) fn within(&self, point: Point, reach: f64) -> impl Iterator<Item = &Chord> {
        let near = self.near([point; 2], reach).map(|index| &self.all[index]);
        near.filter(move |chord| distance_to(chord.ends, point) <= reach)
    }

    /// Whether a whole polyline lies within `reach` of chords that pass a test.
    pub(super) fn are_along(
        &self,
        points: &[Point],
        reach: f64,
        counts: impl Fn(&Chord) -> bool,
    ) -> bool {
        let probes = points
            .array_windows()
            .flat_map(|[a, b]| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| a.lerp(b, share)));
        probes.into_iter().all(|probe| self.within(probe, reach).any(&counts))
    }
}

/// The box round a line, grown by `reach` on every side.
pub(super) fn envelope([a, b]: [Point; 2], reach: f64) -> AABB<[f64; 2]> {
    AABB::from_corners(a.inf(&b).add_scalar(-reach).into(), a.sup(&b).add_scalar(reach).into())
}

pub(super) fn too_many_points() -> DrawingFault {
    format!("its curves need more than the limit of {MAX_DRAWING_POINTS} points").into()
}

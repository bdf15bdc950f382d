//! A region's boundary, cut into spans that polynomials can follow.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use eigentone_outline::{BoundaryCondition, Point, Region, Ring};

use crate::fem::basis::jet::Jet;
use crate::fem::basis::{MAX_ORDER, line};

/// A point that turns by less, 4°, between short sides is taken as a sample of a smooth curve.
pub(crate) const SMOOTH_TURN: f64 = 0.07;
/// A span is halved if its terms above degree 4 come to this share of its chord.
const ROUGH: f64 = 1.5e-3;

/// How far an edge departs from its chord: the weights of the bubbles of degrees 2 and up.
pub(super) type EdgeCurve = [Point; MAX_ORDER - 1];

/// A stretch of one ring, by distance along it. The end may pass the ring's length.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) ring: usize,
    pub(super) along: [f64; 2],
    /// The ring's point at which it starts, if that is a corner or a change of support.
    pub(super) corner: Option<usize>,
}

impl Span {
    /// The span's pieces between some rising shares of its length.
    pub(super) fn divided(self, shares: impl Iterator<Item = f64>) -> Vec<Self> {
        let [start, end] = self.along;
        let marks: Vec<_> = std::iter::once(start)
            .chain(shares.map(|share| start + share * (end - start)))
            .chain([end])
            .collect();
        let piece = |(index, ends): (usize, &[f64])| Self {
            along: [ends[0], ends[1]],
            corner: self.corner.filter(|_| index == 0),
            ..self
        };
        marks.windows(2).enumerate().map(piece).collect()
    }
}

/// A region's rings, measured.
pub(super) struct Boundary<'a> {
    pub(super) region: &'a Region,
    /// For each ring, the distance to each point over two laps.
    distances: Vec<Vec<f64>>,
}

impl<'a> Boundary<'a> {
    pub(super) fn new(region: &'a Region) -> Self {
        let measure = |ring: &Ring| {
            let mut distances = vec![0.0];
            for [a, b] in ring.sides().chain(ring.sides()) {
                distances.push(distances[distances.len() - 1] + (b - a).norm());
            }
            distances
        };
        Self { region, distances: region.rings.iter().map(measure).collect() }
    }

    /// Spans in order round each ring, none longer than `longest_m` or turning more than `max_turn`.
    pub(super) fn spans(&self, longest_m: f64, max_turn: f64) -> Vec<Span> {
        let mut pending = Vec::new();
        for (index, ring) in self.region.rings.iter().enumerate() {
            let distances = &self.distances[index];
            let mut corners = corners(ring);
            let is_smooth = corners.is_empty();
            corners.extend(is_smooth.then_some(0));
            corners.push(corners[0] + ring.points.len());
            for ends in corners.windows(2) {
                let along = [distances[ends[0]], distances[ends[1]]];
                let whole = Span { ring: index, along, corner: (!is_smooth).then_some(ends[0]) };
                let pieces = ((along[1] - along[0]) / longest_m)
                    .max(self.turning(whole) / max_turn - 0.01)
                    .ceil();
                pending
                    .extend(whole.divided((1..pieces as usize).map(|piece| piece as f64 / pieces)));
            }
        }

        let mut spans = Vec::new();
        pending.reverse();
        while let Some(span) = pending.pop() {
            if self.is_too_curved(span, max_turn) {
                pending.extend(span.divided([0.5].into_iter()).into_iter().rev());
            } else {
                spans.push(span);
            }
        }
        spans
    }

    /// The ring's points strictly inside a span, counted over two laps.
    fn inner(&self, span: Span) -> std::ops::Range<usize> {
        let distances = &self.distances[span.ring];
        let slack = 1e-6 * (span.along[1] - span.along[0]);
        distances.partition_point(|&at| at <= span.along[0] + slack)
            ..distances.partition_point(|&at| at < span.along[1] - slack)
    }

    fn turning(&self, span: Span) -> f64 {
        let ring = &self.region.rings[span.ring];
        self.inner(span).map(|index| ring.turn_at(index % ring.points.len()).abs()).sum()
    }

    fn is_too_curved(&self, span: Span, max_turn: f64) -> bool {
        let Some(curve) = self.curve(span) else { return false };
        let [a, b] = self.ends(span);
        let roughness: f64 = curve[3..].iter().map(Point::norm).sum();
        // A span with one point inside could be halved for ever.
        self.inner(span).len() > 2
            && (self.turning(span) > 1.1 * max_turn || roughness > ROUGH * (b - a).norm())
            || self.is_crowded(span, &curve)
    }

    /// Whether any other boundary comes between a span and its chord, or nearly does.
    fn is_crowded(&self, span: Span, curve: &EdgeCurve) -> bool {
        let [a, b] = self.ends(span);
        let inner_points = self.inner(span);
        let depth = 1.5 * curve.iter().map(Point::norm).sum::<f64>();
        let length = (b - a).norm();
        let count = self.region.rings[span.ring].points.len();
        let mut near =
            self.region.sides.within(a.inf(&b).add_scalar(-depth), a.sup(&b).add_scalar(depth));
        depth > 1e-7 * self.distances[span.ring][count]
            && near.any(|([point, _], (ring, index))| {
                let is_on_span = ring == span.ring
                    && (inner_points.contains(&index) || inner_points.contains(&(index + count)));
                let share = (point - a).dot(&(b - a)) / (length * length);
                let height = (b - a).perp(&(point - a)).abs() / length;
                !is_on_span
                    && (0.001..0.999).contains(&share)
                    && height < 4.0 * depth * share * (1.0 - share)
            })
    }

    fn point(&self, ring: usize, at: f64) -> Point {
        let distances = &self.distances[ring];
        let points = &self.region.rings[ring];
        let index =
            distances.partition_point(|&start| start <= at).clamp(1, distances.len() - 1) - 1;
        let [a, b] = points.side(index % points.points.len());
        a.lerp(&b, (at - distances[index]) / (distances[index + 1] - distances[index]))
    }

    pub(super) fn ends(&self, span: Span) -> [Point; 2] {
        span.along.map(|at| self.point(span.ring, at))
    }

    pub(super) fn hold(&self, span: Span) -> BoundaryCondition {
        let holds = &self.region.rings[span.ring].holds;
        holds[(self.inner(span).start - 1) % holds.len()]
    }

    /// The projection of a span on polynomials, or `None` if it is straight.
    ///
    /// The bubbles' slopes are orthonormal, so each weight is ∫ x′·φ′, which is a sum over the
    /// polyline's sides. It keeps the enclosed area even at degree 2.
    pub(super) fn curve(&self, span: Span) -> Option<EdgeCurve> {
        let [start, end] = span.along;
        let inner = self.inner(span);
        let ring = &self.region.rings[span.ring];
        let distances = &self.distances[span.ring];
        let direction = |index: usize| {
            let [a, b] = ring.side(index % ring.points.len());
            (b - a).normalize()
        };
        let mut curve = [Point::zeros(); MAX_ORDER - 1];
        for index in inner.clone() {
            let s = 2.0 * (distances[index] - start) / (end - start) - 1.0;
            let kink = (direction(index - 1) - direction(index)) * (end - start) / 2.0;
            let bubbles = line::scaled_bubbles(MAX_ORDER, Jet([s, 1.0, 0.0]), Jet::ONE);
            curve
                .iter_mut()
                .zip(bubbles)
                .for_each(|(weight, bubble)| *weight += kink * bubble.0[0]);
        }
        (!inner.is_empty()).then_some(curve)
    }
}

/// The points at which a span must end: corners, changes of support, and the ends of long sides.
fn corners(ring: &Ring) -> Vec<usize> {
    let [low, high] = ring.bounds();
    let size = (high - low).norm();
    let is_corner = |&index: &usize| {
        let before = ring.before(index);
        let [first, second] =
            [before, index].map(|side| ring.side(side)).map(|[a, b]| (b - a).norm());
        let (shorter, longer) = (first.min(second), first.max(second));
        ring.turn_at(index).abs() > SMOOTH_TURN
            || ring.holds[before] != ring.holds[index]
            || shorter > size / 35.0
            || longer > (size / 100.0).max(6.0 * shorter)
    };
    (0..ring.points.len()).filter(is_corner).collect()
}

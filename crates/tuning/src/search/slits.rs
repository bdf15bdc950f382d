//! Making slits and tongues longer, with their kerf as it was.

use eigentone_model::{Contour, Part};
use eigentone_sketch::{Chain, Finger, Mm, Piece, is_slit, notches, teeth};

use super::contours::moved;

/// A tongue is at least this share of its length wide.
const TIP_LEAN: f64 = 0.02;

/// The direction of its longest side.
fn way_of(slit: &Chain) -> Mm {
    let sides = slit.0.iter().map(|piece| piece.to - piece.from);
    sides.max_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or(Mm::x()).normalize()
}

fn span(points: &[Mm], way: Mm) -> [f64; 2] {
    let along = points.iter().map(|point| point.dot(&way));
    [along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max)]
}

/// From end to end, along its longest side.
pub(super) fn length_mm(slit: &Contour) -> f64 {
    let chain = Chain::of(slit);
    let [start, end] = span(&chain.points(), way_of(&chain));
    end - start
}

/// A slit made longer by a factor, along its longest side, with its kerf as it was. Each end takes a
/// share by the room that it has within `bounds`, unless it goes round a tongue and `keeps_tip`.
pub(super) fn lengthened(
    slit: &Contour,
    factor: f64,
    [low, high]: [Mm; 2],
    keeps_tip: bool,
) -> Contour {
    let chain = Chain::of(slit);
    let way = way_of(&chain);
    let corners = [low, high, Mm::new(low.x, high.y), Mm::new(high.x, low.y)];
    let [start, end] = span(&chain.points(), way);
    let [first, last] = span(&corners, way);
    let gain_mm = (factor - 1.0) * (end - start);
    let rooms_mm = [start - first, last - end];
    let share_of = |point: Mm| (point.dot(&way) - start) / (end - start);
    // More of the boundary runs across at a tongue's tip than at its root.
    let across = |piece: &Piece| {
        let chords = piece.points().zip(piece.points().skip(1));
        chords.map(|(a, b)| way.perp(&(b - a)).abs() * (share_of((a + b) / 2.0) - 0.5)).sum::<f64>()
    };
    let lean = chain.0.iter().map(across).sum::<f64>() / (end - start);
    let backward = if keeps_tip && lean.abs() > TIP_LEAN {
        f64::from(lean > 0.0)
    } else {
        rooms_mm[0] / (rooms_mm[0] + rooms_mm[1])
    };
    // The ends move whole, and the middle half stretches.
    moved(slit, 1.0, |point| {
        point + way * gain_mm * ((2.0 * share_of(point) - 0.5).clamp(0.0, 1.0) - backward)
    })
}

/// Whether a slit frees several tongues, as an H does. Its arms then change one by one.
pub(super) fn is_branched(hole: &Contour) -> bool {
    is_slit(hole) && teeth(hole, true).len() > 1
}

/// Some corners of a contour that move together.
pub(super) struct Slide {
    /// The hole that they are on, or `None` for the outline.
    hole: Option<usize>,
    corners: Vec<Mm>,
    /// How far they move to make their notch or their tooth twice as long.
    pub(super) depth_mm: Mm,
}

/// The outline, and each hole that frees several tongues.
fn combs(part: &Part) -> impl Iterator<Item = (Option<usize>, &Contour)> {
    let holes = part.holes.iter().enumerate().filter(|(_, hole)| is_branched(hole));
    [(None, &part.outline)].into_iter().chain(holes.map(|(index, hole)| (Some(index), hole)))
}

/// The closed end of each notch in the outline, and of each arm of a branched slit.
pub(super) fn notch_ends(part: &Part) -> Vec<Slide> {
    let of_contour = |(hole, contour): (Option<usize>, &Contour)| {
        let slide = move |Finger { corners, depth_mm, .. }| Slide { hole, corners, depth_mm };
        notches(contour, hole.is_some()).into_iter().map(slide)
    };
    combs(part).flat_map(of_contour).collect()
}

/// The tip of each tooth of the outline, and each slit that parts two tips in a hole. As that slit
/// moves, one tongue grows and the other shrinks.
pub(super) fn tips(part: &Part) -> Vec<Slide> {
    let mut slides = Vec::new();
    for (hole, contour) in combs(part) {
        let teeth = teeth(contour, hole.is_some());
        for (index, tooth) in teeth.iter().enumerate() {
            let corners = match teeth.iter().position(|other| tooth.faces(other)) {
                Some(other) if other > index => {
                    [&tooth.corners[..], &teeth[other].corners].concat()
                }
                None if hole.is_none() => tooth.corners.clone(),
                _ => continue,
            };
            slides.push(Slide { hole, corners, depth_mm: tooth.depth_mm });
        }
    }
    slides
}

impl Slide {
    /// Makes the notch or the tooth longer by a factor.
    pub(super) fn apply(&self, part: &mut Part, factor: f64) {
        let contour = self.hole.map_or(&mut part.outline, |hole| &mut part.holes[hole]);
        *contour = moved(contour, 1.0, |point| {
            let is_moved = self.corners.iter().any(|corner| (corner - point).norm() < 1e-6);
            point + self.depth_mm * (f64::from(is_moved) * (factor - 1.0))
        });
    }
}

//! Slits, and the straight-sided notches and teeth that they make.

use eigentone_model::Contour;

use crate::{Bend, Chain, Mm};

/// A cut that is on average narrower than this share of its length is a slit.
const SLENDER: f64 = 0.12;
/// Between the two sides of a notch or a tooth there are at most this many pieces.
const END_PIECES: usize = 3;

/// Whether a hole is far longer than it is wide, however it bends or branches.
pub fn is_slit(hole: &Contour) -> bool {
    let chain = Chain::of(hole);
    chain.area_mm2().abs() < SLENDER * (chain.perimeter_mm() / 2.0).powi(2)
}

/// Two straight sides that run side by side to a closed end. It is a notch if there is air between
/// them, and a tooth if there is material.
#[derive(Debug, Clone)]
pub struct Finger {
    /// The corners and control points of the closed end.
    pub corners: Vec<Mm>,
    /// The furthest point of the closed end, half way across.
    pub end: Mm,
    /// Along the shorter side, to the closed end.
    pub depth_mm: Mm,
    /// The distance between the sides.
    pub width_mm: f64,
    /// The indices of the sides among the contour's pieces.
    sides: [usize; 2],
}

impl Finger {
    /// Whether a notch runs along one side of this tooth.
    pub fn is_beside(&self, notch: &Self) -> bool {
        self.sides.iter().any(|side| notch.sides.contains(side))
    }

    /// Whether two teeth point at each other across a slit.
    pub fn faces(&self, other: &Self) -> bool {
        let way = self.depth_mm.normalize();
        let gap = other.end - self.end;
        way.dot(&other.depth_mm.normalize()) < -0.99
            && (0.0..self.width_mm).contains(&gap.dot(&way))
            && way.perp(&gap).abs() < self.width_mm / 2.0
    }
}

/// The slits that are cut in from an outline, or the arms of a hole.
pub fn notches(contour: &Contour, is_hole: bool) -> Vec<Finger> {
    fingers(contour, is_hole, 2.0 * SLENDER)
}

/// The strips of material beside a contour's notches.
pub fn teeth(contour: &Contour, is_hole: bool) -> Vec<Finger> {
    let notches = notches(contour, is_hole);
    let mut teeth = fingers(contour, !is_hole, 1.0);
    teeth.retain(|tooth| notches.iter().any(|notch| tooth.is_beside(notch)));
    teeth
}

/// Those that lie inside a contour, or else outside it, and are at most some share as wide as deep.
fn fingers(contour: &Contour, are_inside: bool, widest: f64) -> Vec<Finger> {
    let chain = Chain::of(contour);
    let side = chain.area_mm2().signum() * if are_inside { 1.0 } else { -1.0 };
    let count = chain.0.len();
    let after = |first: usize, pieces: usize| {
        let sides = [first, first + pieces + 1].map(|at| at % count);
        let [inward, outward] = sides.map(|at| chain.0[at]);
        let [down, up] = [inward, outward].map(|side| side.to - side.from);
        let across = outward.from - inward.to;
        let way = down.normalize();
        let depth_mm = way * down.norm().min(up.norm());
        let is_finger = [inward.bend, outward.bend] == [Bend::Straight; 2]
            && way.dot(&up.normalize()) < -0.99
            && across.norm() < widest * depth_mm.norm()
            && side * down.perp(&(outward.at(0.5) - inward.to)) > 0.0;
        is_finger.then(|| {
            let closing: Vec<_> =
                (1..=pieces).map(|step| chain.0[(first + step) % count]).collect();
            let mut corners = vec![inward.to];
            for piece in &closing {
                if let Bend::Cubic(controls) = piece.bend {
                    corners.extend(controls);
                }
                corners.push(piece.to);
            }
            let middle = inward.to + across / 2.0;
            let points = closing.iter().flat_map(|piece| piece.points());
            let beyond_mm = points.map(|point| (point - middle).dot(&way)).fold(0.0, f64::max);
            let width_mm = way.perp(&across).abs();
            Finger { corners, end: middle + way * beyond_mm, depth_mm, width_mm, sides }
        })
    };
    (0..count)
        .filter_map(|first| (0..=END_PIECES).find_map(|pieces| after(first, pieces)))
        .collect()
}

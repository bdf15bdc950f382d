//! Finding slits, and making them longer with their kerf as it was.

use eigentone_model::Contour;
use eigentone_sketch::{Bend, Chain, Mm, Piece};

use super::contours::{measures, moved};

/// A cut that is on average narrower than this share of its length is a slit.
const SLENDER: f64 = 0.12;
/// A tongue is at least this share of its length wide.
const TIP_LEAN: f64 = 0.02;
/// Between a notch's two sides there are at most this many pieces.
const TIP_PIECES: usize = 3;

pub(super) fn is_slit(hole: &Contour) -> bool {
    let (area_mm2, perimeter_mm) = measures(&Chain::of(hole));
    area_mm2.abs() < SLENDER * (perimeter_mm / 2.0).powi(2)
}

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

/// A slit that is cut in from the edge.
pub(super) struct Notch {
    /// The corners of its closed end.
    tip: Vec<Mm>,
    /// Along its shorter side, to that end.
    pub(super) depth_mm: Mm,
}

/// Those between two straight sides that run side by side, with no material between them.
pub(super) fn notches(outline: &Contour) -> Vec<Notch> {
    let chain = Chain::of(outline);
    let turn = measures(&chain).0.signum();
    let count = chain.0.len();
    let after = |first: usize, pieces: usize| {
        let [inward, outward] = [first, first + pieces + 1].map(|at| chain.0[at % count]);
        let [down, up] = [inward, outward].map(|side| side.to - side.from);
        let across = outward.from - inward.to;
        let depth_mm = down.normalize() * down.norm().min(up.norm());
        let is_notch = [inward.bend, outward.bend] == [Bend::Straight; 2]
            && down.normalize().dot(&up.normalize()) < -0.99
            && across.norm() < 2.0 * SLENDER * depth_mm.norm()
            && turn * down.perp(&(outward.at(0.5) - inward.to)) < 0.0;
        let tip = (first..=first + pieces).flat_map(|at| {
            let piece = chain.0[at % count];
            let controls =
                if let Bend::Cubic(controls) = piece.bend { controls.to_vec() } else { Vec::new() };
            controls.into_iter().chain([piece.to])
        });
        is_notch.then(|| Notch { tip: tip.collect(), depth_mm })
    };
    (0..count)
        .filter_map(|first| (0..=TIP_PIECES).find_map(|pieces| after(first, pieces)))
        .collect()
}

/// The same outline, with each notch deeper by its own factor.
pub(super) fn deepened(outline: &Contour, factor: impl Fn(usize) -> f64) -> Contour {
    let notches = notches(outline);
    moved(outline, 1.0, |point| {
        let holds = |notch: &Notch| notch.tip.iter().any(|corner| (corner - point).norm() < 1e-6);
        let notch = notches.iter().position(holds);
        point + notch.map_or(Mm::zeros(), |index| notches[index].depth_mm * (factor(index) - 1.0))
    })
}

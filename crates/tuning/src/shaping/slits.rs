//! Finding slits, and making them longer with their kerf as it was.

use eigentone_model::Contour;
use eigentone_sketch::{Bend, Chain, Mm};

use super::contours::{measures, moved};

/// A cut that is on average narrower than this share of its length is a slit.
const SLENDER: f64 = 0.12;
/// Between a notch's two sides there are at most this many pieces.
const TIP_PIECES: usize = 3;

pub(super) fn is_slit(hole: &Contour) -> bool {
    let (area_mm2, perimeter_mm) = measures(&Chain::of(hole));
    area_mm2.abs() < SLENDER * (perimeter_mm / 2.0).powi(2)
}

/// A slit made longer by a factor, along its longest side, with its kerf as it was. Each end takes a
/// share by the room that it has within `bounds`.
pub(super) fn lengthened(slit: &Contour, factor: f64, [low, high]: [Mm; 2]) -> Contour {
    let chain = Chain::of(slit);
    let sides = chain.0.iter().map(|piece| piece.to - piece.from);
    let way = sides.max_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or(Mm::x()).normalize();
    let span = |points: &[Mm]| {
        let along = points.iter().map(|point| point.dot(&way));
        [along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max)]
    };
    let ([start, end], [first, last]) =
        (span(&chain.points()), span(&[low, high, Mm::new(low.x, high.y), Mm::new(high.x, low.y)]));
    let (gain_mm, rooms_mm) = ((factor - 1.0) * (end - start), [start - first, last - end]);
    // The ends move whole, and the middle half stretches.
    moved(slit, 1.0, |point| {
        let share = (2.0 * (point.dot(&way) - start) / (end - start) - 0.5).clamp(0.0, 1.0);
        point + way * gain_mm * (share - rooms_mm[0] / (rooms_mm[0] + rooms_mm[1]))
    })
}

/// A slit that is cut in from the edge.
pub(super) struct Notch {
    /// The corners of its closed end.
    tip: Vec<Mm>,
    /// Along its shorter side, to that end.
    depth_mm: Mm,
}

/// Those between two straight sides that run side by side, with no material between them.
pub(super) fn notches(outline: &Contour) -> Vec<Notch> {
    let chain = Chain::of(outline);
    let (turn, count) = (measures(&chain).0.signum(), chain.0.len());
    let after = |first: usize, pieces: usize| {
        let [inward, outward] = [first, first + pieces + 1].map(|at| chain.0[at % count]);
        let ([down, up], across) =
            ([inward, outward].map(|own| own.to - own.from), outward.from - inward.to);
        let depth_mm = down.normalize() * down.norm().min(up.norm());
        let is_notch = [inward.bend, outward.bend] == [Bend::Straight; 2]
            && down.normalize().dot(&up.normalize()) < -0.99
            && across.norm() < 2.0 * SLENDER * depth_mm.norm()
            && turn * down.perp(&(outward.at(0.5) - inward.to)) < 0.0;
        let tip = (first..=first + pieces).flat_map(|at| {
            let piece = chain.0[at % count];
            let controls =
                if let Bend::Cubic(own) = piece.bend { own.to_vec() } else { Vec::new() };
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
        let holds = |notch: &Notch| notch.tip.iter().any(|own| (own - point).norm() < 1e-6);
        let notch = notches.iter().position(holds);
        point + notch.map_or(Mm::zeros(), |own| notches[own].depth_mm * (factor(own) - 1.0))
    })
}

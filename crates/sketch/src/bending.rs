//! A contour's image under any smooth map, always in the same segments.

use eigentone_model::{Contour, Path, Polygon, Segment};

use crate::{Bend, Chain, Mm, Piece};

/// A bent contour has about this many curves, none of which turns further than this.
const CURVES: f64 = 24.0;
const MAX_TURN: f64 = 0.3;

/// The image of a chain, whose points `map` is given by their piece and their share of it. Cubics
/// follow it, but for a straight piece that `stays_straight`.
pub fn bent(
    chain: &Chain,
    stays_straight: impl Fn(&Piece) -> bool,
    map: impl Fn(usize, f64) -> Mm,
) -> Contour {
    const STEP: f64 = 1e-6;
    let longest_mm = chain.perimeter_mm() / CURVES;
    let mut segments = Vec::new();
    for (index, piece) in chain.0.iter().enumerate() {
        let lengths = piece.length_mm() / longest_mm;
        let at = |share: f64| map(index, share);
        if piece.bend == Bend::Straight && (stays_straight(piece) || lengths < 0.1) {
            segments.push(Segment::line(at(1.0).into()));
            continue;
        }
        let turns = if let Bend::Arc(bulge) = piece.bend {
            4.0 * bulge.abs().atan() / MAX_TURN
        } else {
            0.0
        };
        // A curve from an earlier tuning is split only once it has grown far.
        let lengths = if matches!(piece.bend, Bend::Cubic(_)) { lengths / 2.0 } else { lengths };
        let count = (lengths.max(turns) - 1e-6).ceil().max(1.0);
        for piece in 0..count as usize {
            let [start, end] = [piece, piece + 1].map(|step| step as f64 / count);
            let control = |share: f64, way: f64| {
                (at(share) + (at(share + way * STEP) - at(share)) / (3.0 * STEP * count)).into()
            };
            let controls_mm = Some([control(start, 1.0), control(end, -1.0)]);
            segments.push(Segment { controls_mm, ..Segment::line(at(end).into()) });
        }
    }
    if segments.iter().all(|segment| segment.controls_mm.is_none()) {
        return Contour::Polygon(Polygon {
            points_mm: segments.iter().map(|segment| segment.to_mm).collect(),
        });
    }
    Contour::Path(Path { start_mm: segments[segments.len() - 1].to_mm, segments })
}

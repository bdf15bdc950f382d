//! Moving and bending contours, always into the same segments, so that a mesh can follow.

use eigentone_model::{Circle, Contour, Design, Path, Polygon, Rectangle, Segment};
use eigentone_sketch::{Bend, Chain, Mm, Piece};
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// A bent contour has about this many curves, none of which turns further than this.
const CURVES: f64 = 24.0;
const MAX_TURN: f64 = 0.3;

/// Circles stay circles, with their radius times `factor`, and arcs stay arcs.
pub(super) fn moved(contour: &Contour, factor: f64, map: impl Fn(Mm) -> Mm) -> Contour {
    let to = |point: [f64; 2]| -> [f64; 2] { map(point.into()).into() };
    match *contour {
        Contour::Circle(Circle { radius_mm, center_mm }) => {
            Contour::Circle(Circle { radius_mm: radius_mm * factor, center_mm: to(center_mm) })
        }
        Contour::Rectangle(Rectangle { width_mm, height_mm, origin_mm: [x, y] }) => {
            let origin_mm = to([x, y]);
            let [right, top] = to([x + width_mm, y + height_mm]);
            let [width_mm, height_mm] = [right - origin_mm[0], top - origin_mm[1]];
            Contour::Rectangle(Rectangle { width_mm, height_mm, origin_mm })
        }
        Contour::Polygon(ref polygon) => Contour::Polygon(Polygon {
            points_mm: polygon.points_mm.iter().copied().map(to).collect(),
        }),
        Contour::Path(ref path) => {
            let segment = |segment: &Segment| Segment {
                to_mm: to(segment.to_mm),
                controls_mm: segment.controls_mm.map(|controls| controls.map(to)),
                ..*segment
            };
            Contour::Path(Path {
                start_mm: to(path.start_mm),
                segments: path.segments.iter().map(segment).collect(),
            })
        }
    }
}

/// The image of a chain, whose points `map` is given by their piece and their share of it. Cubics
/// follow it, but for a straight piece that `stays_straight`.
pub(super) fn bent(
    chain: &Chain,
    stays_straight: impl Fn(&Piece) -> bool,
    map: impl Fn(usize, f64) -> Mm,
) -> Contour {
    const STEP: f64 = 1e-6;
    let longest_mm = chain.0.iter().map(length_mm).sum::<f64>() / CURVES;
    let mut segments = Vec::new();
    for (index, piece) in chain.0.iter().enumerate() {
        let lengths = length_mm(piece) / longest_mm;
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

pub(super) fn has_arcs(chain: &Chain) -> bool {
    chain.0.iter().any(|piece| matches!(piece.bend, Bend::Arc(_)))
}

fn length_mm(piece: &Piece) -> f64 {
    piece.points().zip(piece.points().skip(1)).map(|(from, to)| (to - from).norm()).sum()
}

/// Its area, which is negative if it runs clockwise, and its perimeter.
pub(super) fn measures(chain: &Chain) -> (f64, f64) {
    let chords = chain.0.iter().flat_map(|piece| piece.points().zip(piece.points().skip(1)));
    (chords.map(|(from, to)| from.perp(&to) / 2.0).sum(), chain.0.iter().map(length_mm).sum())
}

/// The narrowest hole, neck or gap among some contours, or `reach_mm` if none is that narrow.
pub(super) fn narrowest_mm(contours: &[Contour], reach_mm: f64) -> f64 {
    const MAX_POINTS: f64 = 50_000.0;
    let chains: Vec<_> = contours.iter().map(Chain::of).collect();
    let perimeters_mm: Vec<_> = chains.iter().map(|chain| measures(chain).1).collect();
    let step_mm = (reach_mm / 4.0).max(perimeters_mm.iter().sum::<f64>() / MAX_POINTS);
    let mut points = Vec::new();
    let mut least_mm = reach_mm;
    for (ring, chain) in chains.iter().enumerate() {
        let [low, high] = chain.bounds();
        let mut along_mm = 0.0;
        least_mm = least_mm.min((high - low).min());
        for piece in &chain.0 {
            let own_mm = length_mm(piece);
            let count = (length_mm(piece) / step_mm).ceil();
            for share in (0..count as usize).map(|step| step as f64 / count) {
                let point: [f64; 2] = piece.at(share).into();
                points.push(GeomWithData::new(point, (ring, along_mm + share * own_mm)));
            }
            along_mm += own_mm;
        }
    }
    let tree = RTree::bulk_load(points);
    for point in &tree {
        for other in tree.locate_within_distance(*point.geom(), reach_mm * reach_mm) {
            // Two sides of one corner are no neck.
            let (ring, along_mm) = point.data;
            let (other_ring, other_mm) = other.data;
            let round_mm = (along_mm - other_mm).abs();
            if ring != other_ring || round_mm.min(perimeters_mm[ring] - round_mm) > 10.0 * reach_mm
            {
                least_mm = least_mm.min((Mm::from(*point.geom()) - Mm::from(*other.geom())).norm());
            }
        }
    }
    least_mm
}

/// The narrowest feature of a part's plan or profile, up to a reach.
pub(super) fn narrowest(design: &Design, part: usize, reach_mm: f64) -> f64 {
    narrowest_mm(&design.body.contours(part), reach_mm)
}

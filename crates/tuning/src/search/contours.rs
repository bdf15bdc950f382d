//! Moving contours, always into the same segments, so that a mesh can follow.

use eigentone_model::{Circle, Contour, Design, Path, Polygon, Rectangle, Segment};
use eigentone_sketch::{Bend, Chain, Mm};
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// Circles stay circles, with their radius times `factor`, and arcs stay arcs.
pub(crate) fn moved(contour: &Contour, factor: f64, map: impl Fn(Mm) -> Mm) -> Contour {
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

pub(super) fn has_arcs(chain: &Chain) -> bool {
    chain.0.iter().any(|piece| matches!(piece.bend, Bend::Arc(_)))
}

/// The narrowest hole, neck or gap among some contours, or `reach_mm` if none is that narrow.
pub(super) fn narrowest_mm(contours: &[Contour], reach_mm: f64) -> f64 {
    const MAX_POINTS: f64 = 50_000.0;
    let chains: Vec<_> = contours.iter().map(Chain::of).collect();
    let perimeters_mm: Vec<_> = chains.iter().map(|chain| chain.perimeter_mm()).collect();
    let step_mm = (reach_mm / 4.0).max(perimeters_mm.iter().sum::<f64>() / MAX_POINTS);
    let mut points = Vec::new();
    let mut least_mm = reach_mm;
    for (ring, chain) in chains.iter().enumerate() {
        let [low, high] = chain.bounds();
        let mut along_mm = 0.0;
        least_mm = least_mm.min((high - low).min());
        for piece in &chain.0 {
            let piece_mm = piece.length_mm();
            let count = (piece_mm / step_mm).ceil();
            for share in (0..count as usize).map(|step| step as f64 / count) {
                let point: [f64; 2] = piece.at(share).into();
                points.push(GeomWithData::new(point, (ring, along_mm + share * piece_mm)));
            }
            along_mm += piece_mm;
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

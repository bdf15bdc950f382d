//! Quality triangles inside a boundary, curved to follow it.

use std::collections::{BTreeMap, HashSet};

use eigentone_outline::{BoundaryCondition, Point, nearest_share};
use nalgebra::Matrix2;
use spade::handles::FixedVertexHandle;
use spade::{
    AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation,
};

use super::boundary::{Boundary, EdgeCurve, Span};
use crate::error::MeshError;
use crate::fem::basis::jet::Jet;
use crate::fem::basis::triangle::{CORNERS, EDGES};
use crate::fem::basis::{MAX_ORDER, line};
use crate::fem::corners::rising;
use crate::fem::morph::Morph;

pub(super) const MAX_POINTS: usize = 100_000;
/// Refinement splits chords, and moving the new points onto their curves calls for another round.
const ROUNDS: usize = 12;
const MANY_POINTS: usize = 5000;

type Delaunay = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// A map from the reference triangle to the plane.
#[derive(Debug, Clone)]
pub(super) struct Triangle {
    /// The indices of the triangle's corners, in rising order.
    pub(super) points: [usize; 3],
    pub(super) corners: [Point; 3],
    /// The curve of each of [`EDGES`], unless that is straight.
    pub(super) curves: [Option<Box<EdgeCurve>>; 3],
}

impl Triangle {
    /// A place's image and the Jacobian there, with curves cut off at `order`.
    pub(super) fn map(&self, order: usize, place: Point) -> (Point, Matrix2<f64>) {
        let shares = [
            Jet([1.0 - place.x - place.y, -1.0, -1.0]),
            Jet([place.x, 1.0, 0.0]),
            Jet([place.y, 0.0, 1.0]),
        ];
        let [origin, a, b] = self.corners;
        let mut jacobian = Matrix2::from_columns(&[a - origin, b - origin]);
        let mut point = origin + jacobian * place;
        for (curve, [from, to]) in self.curves.iter().zip(EDGES) {
            let Some(curve) = curve else { continue };
            let bubbles =
                line::scaled_bubbles(order, shares[to] - shares[from], shares[from] + shares[to]);
            for (weight, Jet([value, du, dv])) in curve.iter().zip(bubbles) {
                point += weight * value;
                jacobian += weight * Point::new(du, dv).transpose();
            }
        }
        (point, jacobian)
    }

    /// The triangle with those of its edges that lie on the boundary curved to follow a morph.
    pub(super) fn curved(&self, morph: &Morph, is_boundary: [bool; 3]) -> Self {
        const STEPS: u32 = 12;
        let mut moved = self.clone();
        let places = CORNERS;
        for (edge, [from, to]) in EDGES.into_iter().enumerate().filter(|edge| is_boundary[edge.0]) {
            let sample = |step: u32| {
                let share = f64::from(step) / f64::from(STEPS);
                let point = self.map(MAX_ORDER, places[from].lerp(&places[to], share)).0;
                let s = Jet([2.0 * share - 1.0, 1.0, 0.0]);
                (morph.shift_m(point), Vec::from_iter(line::scaled_bubbles(MAX_ORDER, s, Jet::ONE)))
            };
            let curve = moved.curves[edge].get_or_insert_with(|| Box::new([Point::zeros(); _]));
            // Each weight is ∫ x′·φ′, as for the boundary itself.
            for pair in (0..=STEPS).map(sample).collect::<Vec<_>>().windows(2) {
                let slope = (pair[1].0 - pair[0].0) * f64::from(STEPS) / 2.0;
                for (degree, weight) in curve.iter_mut().enumerate() {
                    *weight += slope * (pair[1].1[degree].0[0] - pair[0].1[degree].0[0]);
                }
            }
        }
        moved
    }

    /// Whether the triangle's curves leave its Jacobian well clear of changing sign.
    fn is_unfolded(&self) -> bool {
        let straight = self.map(1, Point::zeros()).1.determinant();
        let places =
            (0..=4).flat_map(|u| (0..=4 - u).map(move |v| Point::new(u.into(), v.into()) / 4.0));
        self.curves.iter().all(Option::is_none)
            || places
                .flat_map(|place| [2, MAX_ORDER].map(|order| self.map(order, place).1))
                .all(|jacobian| jacobian.determinant() / straight > 0.15)
    }
}

/// Triangles that fill a region. Its first points are the starts of the spans.
pub(super) struct BaseMesh {
    pub(super) points: Vec<Point>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) spans: Vec<Span>,
    /// For each edge on the boundary, by its points in rising order.
    pub(super) holds: BTreeMap<[usize; 2], BoundaryCondition>,
}

/// Fills a boundary with triangles of at most an area and at least an angle, which have corners at the `seeds`.
pub(super) fn fill(
    boundary: &Boundary<'_>,
    mut spans: Vec<Span>,
    seeds: &[Point],
    area_m2: f64,
    angle_deg: f64,
) -> Result<BaseMesh, MeshError> {
    // Spade works best near the origin and near a size of one.
    let origin = boundary.region.bounds()[0];
    let size = boundary.region.size_m();
    for round in 0..2 * ROUNDS {
        let mut points: Vec<_> = spans.iter().map(|&span| boundary.ends(span)[0]).collect();
        let edges = edges(&spans);
        let scaled = |point: &Point| {
            spade::mitigate_underflow(Point2::new(
                (point.x - origin.x) / size,
                (point.y - origin.y) / size,
            ))
        };
        let mut plane = constrain(points.iter().map(scaled), &edges)?;
        for seed in seeds {
            plane.insert(scaled(seed)).map_err(|_| MeshError::Degenerate)?;
        }
        let mut settings = RefinementParameters::new()
            .exclude_outer_faces(true)
            .with_angle_limit(AngleLimit::from_deg(angle_deg))
            .with_max_allowed_area(area_m2 / (size * size))
            .with_min_required_area(1e-13)
            .with_max_additional_vertices(MAX_POINTS);
        if round >= ROUNDS {
            settings = settings.keep_constraint_edges();
        }
        let refined = plane.refine(settings);
        if !refined.refinement_complete || spans.len() > MAX_POINTS {
            return Err(MeshError::TooIntricate(MAX_POINTS));
        }
        let added = plane.vertices().skip(points.len()).map(|vertex| vertex.position());
        points.extend(added.map(|at| origin + Point::new(at.x, at.y) * size));

        let chains: Vec<_> = edges.iter().map(|&ends| chain(&plane, ends, spans.len())).collect();
        let mut cuts: Vec<Vec<_>> = chains
            .iter()
            .zip(&edges)
            .map(|(chain, ends)| {
                chain[1..chain.len() - 1]
                    .iter()
                    .map(|&at| nearest_share(ends.map(|end| points[end]), points[at]))
                    .collect()
            })
            .collect();
        let curves: Vec<_> = spans.iter().map(|&span| boundary.curve(span)).collect();
        if curves.iter().zip(&cuts).all(|(curve, cuts)| curve.is_none() || cuts.is_empty()) {
            let outside: HashSet<_> = refined.excluded_faces.into_iter().collect();
            let faces = plane.inner_faces().filter(|face| !outside.contains(&face.fix()));
            let faces = faces.map(|face| rising(face.vertices().map(|vertex| vertex.index())));
            let (triangles, folded) = bend(faces, &points, &edges, &curves);
            if folded.is_empty() {
                let links = chains.iter().zip(&spans).flat_map(|(chain, &span)| {
                    chain.windows(2).map(move |ends| {
                        ([ends[0].min(ends[1]), ends[0].max(ends[1])], boundary.hold(span))
                    })
                });
                return Ok(BaseMesh { holds: links.collect(), points, triangles, spans });
            }
            folded.into_iter().for_each(|span| cuts[span] = vec![0.5]);
        }
        spans = spans
            .iter()
            .zip(cuts)
            .flat_map(|(span, cuts)| span.divided(cuts.into_iter()))
            .collect();
    }
    Err(MeshError::Degenerate)
}

/// Each span's own index, and that of the next round its ring.
fn edges(spans: &[Span]) -> Vec<[usize; 2]> {
    let mut edges = Vec::new();
    for ring in spans.chunk_by(|a, b| a.ring == b.ring) {
        let first = edges.len();
        edges
            .extend((0..ring.len()).map(|index| [first + index, first + (index + 1) % ring.len()]));
    }
    edges
}

/// Closed rings, which have an edge for each point.
fn constrain(
    mut points: impl Iterator<Item = Point2<f64>>,
    edges: &[[usize; 2]],
) -> Result<Delaunay, MeshError> {
    // One by one round a ring, the work grows as the square of the points.
    let plane = if edges.len() > MANY_POINTS {
        Delaunay::bulk_load_cdt(points.collect(), Vec::new())
    } else {
        points.try_fold(Delaunay::new(), |mut plane, point| plane.insert(point).map(|_| plane))
    };
    // Points that coincide are merged.
    let mut plane = plane
        .ok()
        .filter(|plane| plane.num_vertices() == edges.len())
        .ok_or(MeshError::Degenerate)?;
    for ends in edges {
        let [from, to] = ends.map(FixedVertexHandle::from_index);
        if plane.try_add_constraint(from, to).len() != 1 {
            return Err(MeshError::Degenerate);
        }
    }
    Ok(plane)
}

/// The points along a constraint that refinement may have split, with both ends. Those below
/// `given` are the ends of constraints.
fn chain(plane: &Delaunay, [from, to]: [usize; 2], given: usize) -> Vec<usize> {
    let onward = |at: usize| {
        let edges = plane.vertex(FixedVertexHandle::from_index(at)).out_edges();
        edges.filter(|edge| edge.is_constraint_edge()).map(|edge| edge.to().index())
    };
    let follow = |next: usize| {
        let mut chain = vec![from, next];
        while let [.., before, at] = chain[..]
            && at >= given
        {
            chain.push(onward(at).find(|&other| other != before)?);
        }
        (chain[chain.len() - 1] == to).then_some(chain)
    };
    onward(from).find_map(follow).unwrap_or_else(|| vec![from, to])
}

/// The triangles with their curves, and the spans whose curves fold one.
fn bend(
    faces: impl Iterator<Item = [usize; 3]>,
    points: &[Point],
    edges: &[[usize; 2]],
    curves: &[Option<EdgeCurve>],
) -> (Vec<Triangle>, Vec<usize>) {
    let span_of = |[a, b]: [usize; 2]| {
        [[a, b], [b, a]]
            .into_iter()
            .find(|ends| edges.get(ends[0]) == Some(ends))
            .map(|ends| ends[0])
    };
    let mut triangles = Vec::new();
    let mut folded = Vec::new();
    for face in faces {
        let spans = EDGES
            .map(|ends| span_of(ends.map(|end| face[end])).filter(|&span| curves[span].is_some()));
        let curve = |edge: usize| {
            let mut curve = curves[spans[edge]?]?;
            // Run backwards, the bubbles of odd degree change sign.
            if spans[edge] != Some(face[EDGES[edge][0]]) {
                curve.iter_mut().skip(1).step_by(2).for_each(|weight| *weight = -*weight);
            }
            Some(Box::new(curve))
        };
        let triangle = Triangle {
            points: face,
            corners: face.map(|point| points[point]),
            curves: std::array::from_fn(curve),
        };
        if !triangle.is_unfolded() {
            folded.extend(spans.into_iter().flatten());
        }
        triangles.push(triangle);
    }
    (triangles, folded)
}

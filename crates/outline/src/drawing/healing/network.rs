//! Lines as a plane graph: split wherever they meet, and taken once wherever they coincide.
//!
//! The graph is made of chords, whose ends and crossings are snapped to nodes a weld apart. Its
//! edges are then strung into chains from junction to junction, which follow the curves again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use eigentone_model::SortByValue;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::Point;
use crate::drawing::DrawingFault;
use crate::drawing::chords::{Chords, envelope};
use crate::drawing::stroke::Stroke;
use crate::drawing::tolerances::Tolerances;
use crate::point::distance_to;

/// A crossing costs about as much time as this many comparisons of chords.
const CROSSING_COST: usize = 200;

/// A line, with what is known of how it was drawn.
#[derive(Clone)]
pub(super) struct Trace {
    pub(super) stroke: Stroke,
    /// Whether the line was drawn as part of a closed contour.
    pub(super) is_from_contour: bool,
    /// Whether the line was drawn more than once.
    pub(super) is_doubled: bool,
}

/// A line that meets others only at its ends. End 2n is the start of chain n, and 2n + 1 its end.
pub(super) struct Chain {
    pub(super) trace: Trace,
    /// The chain's stroke as a polyline.
    pub(super) points: Vec<Point>,
    pub(super) nodes: [usize; 2],
}

pub(super) struct Network {
    pub(super) chains: Vec<Chain>,
    /// For each node, how many ends of chains meet there.
    pub(super) degrees: Vec<usize>,
    /// The stretches that were drawn more than once.
    pub(super) doubled: Vec<Stroke>,
}

#[derive(Clone, Copy)]
struct Edge {
    nodes: [usize; 2],
    /// The first trace that passes along it, and the index of the curve in that trace.
    trace: usize,
    curve: usize,
    shares: [f64; 2],
    is_doubled: bool,
}

struct Nodes {
    places: Vec<Point>,
    tree: RTree<GeomWithData<[f64; 2], usize>>,
    weld: f64,
}

impl Nodes {
    /// The nearest node within the weld, or else a new one.
    fn at(&mut self, place: Point) -> usize {
        let nearest = self.tree.nearest_neighbor(place.into()).map(|entry| entry.data);
        nearest.filter(|&node| (self.places[node] - place).norm() <= self.weld).unwrap_or_else(
            || {
                self.tree.insert(GeomWithData::new(place.into(), self.places.len()));
                self.places.push(place);
                self.places.len() - 1
            },
        )
    }
}

impl Network {
    pub(super) fn new(
        mut traces: Vec<Trace>,
        tolerances: &Tolerances,
    ) -> Result<Self, DrawingFault> {
        // Where lines coincide, a contour's curves are the ones that are kept.
        traces.sort_by_key(|trace| !trace.is_from_contour);
        let (places, edges) = edges(&traces, tolerances)?;
        let mut incident = vec![Vec::new(); places.len()];
        for (index, edge) in edges.iter().enumerate() {
            edge.nodes.iter().for_each(|&node| incident[node].push(index));
        }
        let mut network =
            Self { chains: Vec::new(), degrees: vec![0; places.len()], doubled: Vec::new() };
        let mut is_used = vec![false; edges.len()];
        let junctions = (0..places.len()).filter(|&node| incident[node].len() != 2);
        for start in junctions.chain(0..places.len()) {
            for &first in &incident[start] {
                let mut path = Vec::new();
                let mut node = start;
                let mut next = Some(first);
                while let Some(index) = next.filter(|&index| !is_used[index]) {
                    is_used[index] = true;
                    path.push(edges[index].leaving(node));
                    node = path[path.len() - 1].nodes[1];
                    next = incident[node]
                        .iter()
                        .copied()
                        .find(|&other| other != index && incident[node].len() == 2);
                }
                if !path.is_empty() {
                    network.add_chain(&path, &traces, &places);
                }
            }
        }
        Ok(network)
    }

    fn add_chain(&mut self, path: &[Edge], traces: &[Trace], places: &[Point]) {
        let nodes = [path[0].nodes[0], path[path.len() - 1].nodes[1]];
        nodes.iter().for_each(|&node| self.degrees[node] += 1);
        let doubled =
            path.chunk_by(|a, b| a.is_doubled == b.is_doubled).filter(|run| run[0].is_doubled);
        self.doubled.extend(doubled.map(|run| restored(run, traces, places)));
        let is_mostly = |holds: &dyn Fn(&Edge) -> bool| {
            let vote = |edge: &Edge| {
                (places[edge.nodes[1]] - places[edge.nodes[0]]).norm()
                    * if holds(edge) { 1.0 } else { -1.0 }
            };
            path.iter().map(vote).sum::<f64>() > 0.0
        };
        let trace = Trace {
            stroke: restored(path, traces, places),
            is_from_contour: is_mostly(&|edge| traces[edge.trace].is_from_contour),
            is_doubled: is_mostly(&|edge| edge.is_doubled || traces[edge.trace].is_doubled),
        };
        let passed = std::iter::once(nodes[0]).chain(path.iter().map(|edge| edge.nodes[1]));
        self.chains.push(Chain { trace, points: passed.map(|node| places[node]).collect(), nodes });
    }

    /// Whether an end of a chain meets no other.
    pub(super) fn is_loose(&self, end: usize) -> bool {
        self.degrees[self.chains[end / 2].nodes[end % 2]] == 1
    }

    pub(super) fn place(&self, end: usize) -> Point {
        let points = &self.chains[end / 2].points;
        points[end % 2 * (points.len() - 1)]
    }

    /// The unit vector from an end of a chain along its first chord.
    pub(super) fn inward(&self, end: usize) -> Point {
        let points = &self.chains[end / 2].points;
        (points[if end.is_multiple_of(2) { 1 } else { points.len() - 2 }] - self.place(end))
            .normalize()
    }
}

impl Edge {
    /// The edge, turned to start at one of its nodes.
    fn leaving(mut self, node: usize) -> Self {
        if self.nodes[0] != node {
            self.nodes.reverse();
            self.shares.reverse();
        }
        self
    }
}

/// The places of the nodes, and the edges between them.
fn edges(
    traces: &[Trace],
    tolerances: &Tolerances,
) -> Result<(Vec<Point>, Vec<Edge>), DrawingFault> {
    let chords = Chords::new(traces.iter().map(|trace| &trace.stroke), tolerances.sag())?;
    let mut nodes = Nodes { places: Vec::new(), tree: RTree::new(), weld: tolerances.weld };
    // The corners that were drawn come first, so that they do not move.
    for curve in traces.iter().flat_map(|trace| trace.stroke.curves()) {
        nodes.at(curve.from);
        nodes.at(curve.to());
    }
    for (index, chord) in chords.all.iter().enumerate() {
        for other in chords.near(chord.ends, 0.0).filter(|&other| other > index) {
            let crossing = chord.crossing(chords.all[other].ends);
            tolerances.spend(if crossing.is_some() { CROSSING_COST } else { 1 })?;
            crossing.map(|place| nodes.at(place));
        }
    }
    chords.all.iter().for_each(|chord| _ = nodes.at(chord.ends[1]));

    let mut edges: Vec<Edge> = Vec::new();
    let mut by_nodes = HashMap::<_, usize>::new();
    for chord in &chords.all {
        let ends = chord.ends.map(|end| nodes.at(end));
        let along = |node: usize| {
            (nodes.places[node] - chord.ends[0]).dot(&(chord.ends[1] - chord.ends[0]))
        };
        let mut passed = Vec::new();
        for entry in nodes.tree.locate_in_envelope(envelope(chord.ends, tolerances.weld)) {
            tolerances.spend(1)?;
            let is_between =
                along(ends[0]) < along(entry.data) && along(entry.data) < along(ends[1]);
            if is_between && distance_to(chord.ends, nodes.places[entry.data]) <= tolerances.weld {
                passed.push(entry.data);
            }
        }
        passed.sort_rising(|&node| along(node));
        passed.insert(0, ends[0]);
        passed.push(ends[1]);
        for &[from, to] in passed.array_windows().filter(|[from, to]| from != to) {
            match by_nodes.entry([from.min(to), from.max(to)]) {
                Entry::Occupied(known) => edges[*known.get()].is_doubled = true,
                Entry::Vacant(new) => {
                    new.insert(edges.len());
                    edges.push(Edge {
                        nodes: [from, to],
                        trace: chord.stroke,
                        curve: chord.curve,
                        shares: [from, to].map(|node| chord.share_at(nodes.places[node])),
                        is_doubled: false,
                    });
                }
            }
        }
    }
    Ok((nodes.places, edges))
}

/// The curves that a path of edges follows.
fn restored(path: &[Edge], traces: &[Trace], places: &[Point]) -> Stroke {
    let continues = |a: &Edge, b: &Edge| {
        a.trace == b.trace && a.curve == b.curve && (a.shares[1] - b.shares[0]).abs() < 0.5
    };
    let mut stroke = Stroke::new(places[path[0].nodes[0]]);
    for run in path.chunk_by(continues) {
        let [first, last] = [run[0], run[run.len() - 1]];
        let curve = traces[first.trace].stroke.curve(first.curve);
        let to = places[last.nodes[1]];
        let shares = [
            curve.share_near(stroke.ends()[1], first.shares[0]),
            curve.share_near(to, last.shares[1]),
        ];
        stroke.extend_along(curve, shares, to);
    }
    stroke
}

//! The faces of a network of lines: which lines go round a figure, and which lie inside one.
//!
//! A walk along chain n from its start is numbered 2n, and from its end 2n + 1, as the ends are.

use std::collections::HashMap;

use eigentone_model::SortByValue;

use super::contacts::CUSP_LENGTH;
use super::leftover::{Leftover, LeftoverKind};
use super::network::Network;
use crate::drawing::groups::Groups;
use crate::drawing::stroke::{Stroke, length, swept_area};
use crate::drawing::tolerances::Tolerances;

pub(super) struct Figures {
    pub(super) contours: Vec<Stroke>,
    pub(super) inner_lines: Vec<InnerLine>,
}

pub(super) struct InnerLine {
    pub(super) leftover: Leftover,
    /// Whether a face beside the line is narrower than the gap.
    pub(super) borders_sliver: bool,
    /// Whether the line is too short to be a cut.
    pub(super) is_speck: bool,
}

/// The walks round one face, which lies on their left.
struct Face {
    walks: Vec<usize>,
    /// Negative for the face that is outside a figure.
    area: f64,
    perimeter: f64,
}

pub(super) fn outer_boundaries(network: &Network, tolerances: &Tolerances) -> Figures {
    let chains = &network.chains;
    // A chain with the same face on both sides bounds nothing.
    let face_of = faces_by_walk(&faces(network, |_| true), chains.len());
    let is_open = |chain: usize| face_of[2 * chain] == face_of[2 * chain + 1];
    let faces = faces(network, |chain| !is_open(chain));
    let face_of = faces_by_walk(&faces, chains.len());
    let mut boundaries = Boundaries { contours: Vec::new(), includes: vec![false; chains.len()] };
    boundaries.add(network, &faces);
    let is_hole = linked_holes(network, |chain| boundaries.includes[chain], is_open);
    boundaries.add(network, &self::faces(network, |chain| is_hole[chain]));

    let mut meets_open_stroke = vec![false; network.degrees.len()];
    for chain in chains.iter().filter(|chain| !chain.trace.is_from_contour) {
        chain.nodes.iter().for_each(|&node| meets_open_stroke[node] = true);
    }
    let open_lengths = connected_lengths(network, is_open);
    let inner_line = |index: usize| {
        let chain = &chains[index];
        let beside = [2 * index, 2 * index + 1].map(|walk| face_of[walk].map(|face| &faces[face]));
        let mut beside = beside.into_iter().flatten();
        let kind = if is_open(index) {
            LeftoverKind::Open
        } else if boundaries.includes[index] {
            return None;
        } else if !chain.trace.is_from_contour {
            LeftoverKind::Dividing
        } else if chain.trace.is_doubled || chain.nodes.iter().all(|&node| meets_open_stroke[node])
        {
            LeftoverKind::Shared
        } else {
            LeftoverKind::Crossing
        };
        // The two sides of a cusp were welded into one line near its tip.
        let cusp = if chain.trace.is_doubled { CUSP_LENGTH * tolerances.size } else { 0.0 };
        Some(InnerLine {
            leftover: Leftover {
                stroke: chain.trace.stroke.clone(),
                points: chain.points.clone(),
                kind,
                has_loose_ends: [2 * index, 2 * index + 1].map(|end| network.is_loose(end)),
            },
            borders_sliver: beside.any(|face| 2.0 * face.area < tolerances.gap * face.perimeter),
            is_speck: is_open(index) && open_lengths[index] <= tolerances.speck.max(cusp),
        })
    };
    let inner_lines = (0..chains.len()).filter_map(inner_line).collect();
    Figures { contours: boundaries.contours, inner_lines }
}

struct Boundaries {
    contours: Vec<Stroke>,
    /// For each chain, whether it is part of a contour.
    includes: Vec<bool>,
}

impl Boundaries {
    /// Adds the boundary of each outer face.
    fn add(&mut self, network: &Network, faces: &[Face]) {
        for face in faces.iter().filter(|face| face.area < 0.0) {
            face.walks.iter().for_each(|walk| self.includes[walk / 2] = true);
            self.contours.extend(loops(network, &face.walks));
        }
    }
}

/// For each chain, whether it belongs to a closed contour that only open lines link to the boundary
/// of its figure. Centre lines that cross a plate and its hole leave the hole a hole.
fn linked_holes(
    network: &Network,
    is_boundary: impl Fn(usize) -> bool,
    is_open: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let chains = &network.chains;
    let is_drawn_closed = |index: usize| chains[index].trace.is_from_contour && !is_open(index);
    let mut groups = Groups::new(network.degrees.len());
    for index in (0..chains.len()).filter(|&index| is_drawn_closed(index)) {
        groups.join(chains[index].nodes[0], chains[index].nodes[1]);
    }
    let mut reaches_boundary = vec![false; network.degrees.len()];
    for node in
        (0..chains.len()).filter(|&index| is_boundary(index)).flat_map(|index| chains[index].nodes)
    {
        reaches_boundary[groups.first(node)] = true;
    }
    let is_linked: Vec<_> = (0..chains.len())
        .map(|index| {
            is_drawn_closed(index) && !reaches_boundary[groups.first(chains[index].nodes[0])]
        })
        .collect();
    let face_of = faces_by_walk(&faces(network, |index| is_linked[index]), chains.len());
    (0..chains.len()).map(|index| face_of[2 * index] != face_of[2 * index + 1]).collect()
}

/// The faces that the included chains bound.
fn faces(network: &Network, is_included: impl Fn(usize) -> bool) -> Vec<Face> {
    let walks = || (0..2 * network.chains.len()).filter(|walk| is_included(walk / 2));
    let mut leaving = vec![Vec::new(); network.degrees.len()];
    walks().for_each(|walk| leaving[network.chains[walk / 2].nodes[walk % 2]].push(walk));
    let angle = |walk: usize| network.inward(walk).y.atan2(network.inward(walk).x);
    // With its face on the left, a walk goes on by the next chain clockwise from the way back.
    let mut next = vec![None; 2 * network.chains.len()];
    for fan in &mut leaving {
        fan.sort_rising(|&walk| angle(walk));
        for (index, &walk) in fan.iter().enumerate() {
            next[walk ^ 1] = Some(fan[(index + fan.len() - 1) % fan.len()]);
        }
    }
    let mut faces = Vec::new();
    for first in walks() {
        let mut face = Face { walks: Vec::new(), area: 0.0, perimeter: 0.0 };
        let mut walk = first;
        while let Some(onward) = next[walk].take() {
            let points = &network.chains[walk / 2].points;
            let direction = if walk % 2 == 0 { 1.0 } else { -1.0 };
            face.area += direction * swept_area(points, network.place(first));
            face.perimeter += length(points);
            face.walks.push(walk);
            walk = onward;
        }
        faces.extend((!face.walks.is_empty()).then_some(face));
    }
    faces
}

fn faces_by_walk(faces: &[Face], chain_count: usize) -> Vec<Option<usize>> {
    let mut face_of = vec![None; 2 * chain_count];
    for (index, face) in faces.iter().enumerate() {
        face.walks.iter().for_each(|&walk| face_of[walk] = Some(index));
    }
    face_of
}

/// A boundary that passes through a node twice is two contours, which touch there.
fn loops(network: &Network, walks: &[usize]) -> Vec<Stroke> {
    let node_at = |end: usize| network.chains[end / 2].nodes[end % 2];
    let mut loops = Vec::new();
    let mut pending = Vec::new();
    let mut position_of_node = HashMap::new();
    for &walk in walks {
        position_of_node.insert(node_at(walk), pending.len());
        pending.push(walk);
        if let Some(&start) = position_of_node.get(&node_at(walk ^ 1)) {
            let mut contour = Stroke::new(network.place(pending[start]));
            for walk in pending.drain(start..) {
                position_of_node.remove(&node_at(walk));
                let stroke = &network.chains[walk / 2].trace.stroke;
                let onward = if walk % 2 == 0 { stroke.clone() } else { stroke.reversed() };
                contour.path.segments.extend(onward.path.segments);
            }
            loops.push(contour);
        }
    }
    loops
}

/// For each included chain, the length of all the included chains that are connected to it.
fn connected_lengths(network: &Network, is_included: impl Fn(usize) -> bool) -> Vec<f64> {
    let included = || network.chains.iter().enumerate().filter(|(index, _)| is_included(*index));
    let mut groups = Groups::new(network.degrees.len());
    included().for_each(|(_, chain)| groups.join(chain.nodes[0], chain.nodes[1]));
    let mut lengths = vec![0.0; network.degrees.len()];
    included()
        .for_each(|(_, chain)| lengths[groups.first(chain.nodes[0])] += length(&chain.points));
    network.chains.iter().map(|chain| lengths[groups.first(chain.nodes[0])]).collect()
}

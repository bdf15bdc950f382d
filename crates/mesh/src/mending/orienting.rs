//! Making every triangle face out of the material.

use std::cell::OnceCell;

use crate::{Locator, TriangleMesh};

/// The points of a shell that are tested, to see whether it lies within another.
const PROBES: usize = 24;

/// Turns each triangle to agree with its neighbours, whichever way turns less of the area, and counts those turned.
pub(super) fn align(mesh: &mut TriangleMesh) -> usize {
    let mut neighbours = vec![Vec::new(); mesh.triangles.len()];
    for edge in mesh.sides().chunk_by(|a, b| a.ends == b.ends) {
        if let [a, b] = edge {
            let disagree = a.is_rising == b.is_rising;
            neighbours[a.triangle as usize].push((b.triangle as usize, disagree));
            neighbours[b.triangle as usize].push((a.triangle as usize, disagree));
        }
    }
    let mut turns = vec![None; mesh.triangles.len()];
    let mut turned = 0;
    for first in 0..turns.len() {
        if turns[first].is_some() {
            continue;
        }
        turns[first] = Some(false);
        let mut reached = vec![(first, false)];
        let mut areas = [0.0; 2];
        let mut next = 0;
        while let Some(&(triangle, is_turned)) = reached.get(next) {
            next += 1;
            areas[usize::from(is_turned)] += mesh.area_vector(triangle).norm();
            for &(other, disagree) in &neighbours[triangle] {
                if turns[other].is_none() {
                    turns[other] = Some(is_turned != disagree);
                    reached.push((other, is_turned != disagree));
                }
            }
        }
        for (triangle, _) in reached.into_iter().filter(|found| found.1 != (areas[1] > areas[0])) {
            mesh.triangles[triangle].swap(1, 2);
            turned += 1;
        }
    }
    turned
}

/// Closed shells that face outward.
#[derive(Default)]
pub(super) struct Oriented {
    pub(super) mesh: TriangleMesh,
    /// The triangles that were turned.
    pub(super) flipped: usize,
    /// Whether a piece lies wholly within another's material.
    pub(super) has_buried_piece: bool,
}

/// Turns each outermost shell that is inside out, and all the shells within that.
pub(super) fn face_outward(mut shells: Vec<TriangleMesh>) -> Oriented {
    let parents = nesting(&mut shells);
    let mut oriented = Oriented::default();
    let mut is_turned = Vec::<bool>::new();
    for (index, parent) in parents.into_iter().enumerate() {
        is_turned
            .push(parent.map_or_else(|| shells[index].volume() < 0.0, |parent| is_turned[parent]));
        if is_turned[index] {
            shells[index].reverse();
            oriented.flipped += shells[index].triangles.len();
        }
        oriented.has_buried_piece |= parent.is_some_and(|parent| {
            (shells[parent].volume() > 0.0) == (shells[index].volume() > 0.0)
        });
        oriented.mesh.append(&shells[index]);
    }
    oriented
}

/// Each shell that holds material, with the shells of its cavities.
pub(super) fn with_cavities(mut shells: Vec<TriangleMesh>) -> Vec<TriangleMesh> {
    let parents = nesting(&mut shells);
    for (index, parent) in parents.into_iter().enumerate() {
        if shells[index].volume() <= 0.0 {
            let cavity = std::mem::take(&mut shells[index]);
            parent.into_iter().for_each(|parent| shells[parent].append(&cavity));
        }
    }
    shells.retain(|shell| !shell.triangles.is_empty());
    shells
}

/// Sorts some closed shells by falling volume, and gives for each the smallest that it lies wholly within.
fn nesting(shells: &mut [TriangleMesh]) -> Vec<Option<usize>> {
    shells.sort_by_cached_key(|shell| std::cmp::Reverse(shell.volume().abs().to_bits()));
    let bounds: Vec<_> = shells.iter().map(TriangleMesh::bounds).collect();
    let locators: Vec<_> = shells.iter().map(|_| OnceCell::new()).collect();
    let parent = |inner: usize| {
        let points = &shells[inner].points;
        // Only so many can be parts, so no later shell need be tried.
        (0..inner.min(4 * eigentone_model::limits::PARTS)).rev().find(|&outer| {
            let contains = |&point| {
                locators[outer].get_or_init(|| Locator::new(&shells[outer])).contains(point)
            };
            bounds[outer][0] < bounds[inner][0]
                && bounds[inner][1] < bounds[outer][1]
                && points.iter().step_by(points.len().div_ceil(PROBES)).all(contains)
        })
    };
    (0..shells.len()).map(parent).collect()
}

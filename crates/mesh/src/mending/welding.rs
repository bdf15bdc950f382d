//! Joining triangles that all but meet, and dropping those that add nothing.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::TriangleMesh;

/// Points on the two banks of a crack are within this share of the mesh's size.
const CRACK_WIDTH: f64 = 1e-4;
/// They are also within this share of their shortest open edge, so that fine detail keeps its shape.
const EDGE_SHARE: f64 = 0.3;

/// Drops triangles with two equal corners, and repeated ones, and counts them. Two that lie back to back are kept
/// where they are the faces of two pieces that touch.
pub(super) fn drop_idle(mesh: &mut TriangleMesh) -> usize {
    let before = mesh.triangles.len();
    mesh.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    let mut seen = HashSet::new();
    let is_first = |triangle: &&[u32; 3]| {
        let mut corners = **triangle;
        corners.sort_unstable();
        seen.insert(corners)
    };
    let once: Vec<_> = mesh.triangles.iter().filter(is_first).copied().collect();
    // A surface that is drawn from both sides is closed, and holds nothing.
    let is_doubled = 2 * once.len() <= mesh.triangles.len();
    if once.len() < mesh.triangles.len() && (is_doubled || !mesh.open_edges().is_empty()) {
        mesh.triangles = once;
    }
    before - mesh.triangles.len()
}

/// Joins the points of open edges that lie side by side, and counts the cracks that this closes.
pub(super) fn close_cracks(mesh: &mut TriangleMesh) -> usize {
    let sides = mesh.sides();
    let open: Vec<_> = sides
        .chunk_by(|a, b| a.ends == b.ends)
        .filter(|edge| edge.len() == 1)
        .map(|edge| edge[0].ends)
        .collect();
    let max_reach = CRACK_WIDTH * mesh.extent().norm();
    let mut reaches = vec![f64::INFINITY; mesh.points.len()];
    let mut banks = UnionFind::<u32>::new(mesh.points.len());
    for &ends in &open {
        let [a, b] = ends.map(|end| end as usize);
        let reach = max_reach.min(EDGE_SHARE * (mesh.points[a] - mesh.points[b]).norm());
        [a, b].into_iter().for_each(|end| reaches[end] = reaches[end].min(reach));
        banks.union(ends[0], ends[1]);
    }
    let on_banks = (0..mesh.points.len()).filter(|&point| reaches[point].is_finite());
    let located =
        on_banks.map(|point| GeomWithData::<[f64; 3], _>::new(mesh.points[point].into(), point));
    let tree = RTree::bulk_load(located.collect());
    let mut sets = UnionFind::<u32>::new(mesh.points.len());
    let mut joined = Vec::new();
    for point in &tree {
        for other in tree.locate_within_distance(*point.geom(), reaches[point.data].powi(2)) {
            let is_near =
                (mesh.points[point.data] - mesh.points[other.data]).norm() <= reaches[other.data];
            let [a, b] = [point.data as u32, other.data as u32];
            if is_near && sets.union(a, b) {
                banks.union(a, b);
                joined.push(a);
            }
        }
    }
    for triangle in &mut mesh.triangles {
        *triangle = triangle.map(|point| sets.find_mut(point));
    }
    mesh.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    joined.into_iter().map(|point| banks.find_mut(point)).collect::<HashSet<_>>().len()
}

//! How a mesh's triangles are joined.

use petgraph::unionfind::UnionFind;

use crate::TriangleMesh;

/// One side of one triangle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    /// The lower point and the higher.
    pub(crate) ends: [u32; 2],
    pub(crate) triangle: u32,
    /// Whether the triangle runs from the lower point to the higher.
    pub(crate) is_rising: bool,
}

/// An edge that just two triangles share.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    /// The edge's points, in the order in which the first triangle runs through them.
    pub ends: [u32; 2],
    /// The two triangles.
    pub triangles: [usize; 2],
    /// The angle between the triangles' normals, which is positive if the surface is convex there.
    pub turn_rad: f64,
    /// The mean of the triangles' heights above the edge.
    pub width: f64,
}

/// A triangle whose height is less than this share of its length has no normal to speak of.
const SLIVER: f64 = 1e-6;

impl TriangleMesh {
    /// Every side of every triangle. Those of one edge lie together.
    pub(crate) fn sides(&self) -> Vec<Side> {
        let of_triangle = |(&[a, b, c], triangle): (&[u32; 3], u32)| {
            [[a, b], [b, c], [c, a]].map(|[from, to]| Side {
                ends: [from.min(to), from.max(to)],
                triangle,
                is_rising: from < to,
            })
        };
        let mut sides: Vec<_> = self.triangles.iter().zip(0..).flat_map(of_triangle).collect();
        sides.sort_unstable();
        sides
    }

    /// The edges that are run through more often one way than the other, in that way. A closed mesh has none.
    pub fn open_edges(&self) -> Vec<[u32; 2]> {
        let mut open = Vec::new();
        for edge in self.sides().chunk_by(|a, b| a.ends == b.ends) {
            let rising = edge.iter().filter(|side| side.is_rising).count();
            let [low, high] = edge[0].ends;
            let way = if 2 * rising > edge.len() { [low, high] } else { [high, low] };
            open.extend(std::iter::repeat_n(way, (2 * rising).abs_diff(edge.len())));
        }
        open
    }

    /// The edges between two triangles, of which neither is a sliver.
    pub fn edges(&self) -> Vec<Edge> {
        let edge = |sides: &[Side]| {
            let &[first, second] = sides else { return None };
            let [low, high] = first.ends;
            let ends = if first.is_rising { [low, high] } else { [high, low] };
            let along = self.points[ends[1] as usize] - self.points[ends[0] as usize];
            let triangles = [first, second].map(|side| side.triangle as usize);
            let [a, b] = triangles.map(|triangle| self.area_vector(triangle));
            let length = along.norm();
            (a.norm().min(b.norm()) > SLIVER * length * length).then(|| Edge {
                ends,
                triangles,
                turn_rad: (a.cross(&b).dot(&along) / length).atan2(a.dot(&b)),
                width: (a.norm() + b.norm()) / length,
            })
        };
        self.sides().chunk_by(|a, b| a.ends == b.ends).filter_map(edge).collect()
    }

    /// The sets of triangles that are joined by their edges.
    pub fn shells(&self) -> Vec<Self> {
        let mut sets = UnionFind::<u32>::new(self.triangles.len());
        for [a, b] in self.sides().array_windows() {
            if a.ends == b.ends {
                sets.union(a.triangle, b.triangle);
            }
        }
        let labels = sets.into_labeling();
        let mut order = Vec::from_iter(0..labels.len());
        order.sort_by_key(|&triangle| labels[triangle]);
        let shells = order.chunk_by(|&a, &b| labels[a] == labels[b]);
        shells.map(|triangles| self.subset(triangles.iter().copied())).collect()
    }
}

/// The closed chains that some directed edges make. Each point must be left as often as it is reached.
pub(crate) fn loops(mut edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    edges.sort_unstable();
    let mut is_used = vec![false; edges.len()];
    let mut loops = Vec::new();
    for first in 0..edges.len() {
        let mut chain = Vec::new();
        let mut places = std::collections::HashMap::new();
        let mut next = Some(first).filter(|&edge| !is_used[edge]);
        while let Some(edge) = next {
            is_used[edge] = true;
            let [from, to] = edges[edge];
            places.insert(from, chain.len());
            chain.push(from);
            if let Some(&place) = places.get(&to) {
                let closed = chain.split_off(place);
                closed.iter().for_each(|point| _ = places.remove(point));
                loops.push(closed);
            }
            let leaving = edges.partition_point(|edge| edge[0] < to)..edges.len();
            next = leaving.take_while(|&edge| edges[edge][0] == to).find(|&edge| !is_used[edge]);
        }
    }
    loops
}

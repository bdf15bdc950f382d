//! The smooth surface that a mesh's facets seem to stand for.

use petgraph::unionfind::UnionFind;

use crate::{TriangleMesh, Vector};

/// The surface is taken to have a crease where it turns by more than this.
const CREASE_RAD: f64 = 0.55;
/// A triangle that is this many times higher than its neighbour belongs to another face, as a flat does beside a fillet.
const MAX_HEIGHT_RATIO: f64 = 6.0;

impl TriangleMesh {
    /// For each corner of each triangle, a label that it shares with the corners of the same smooth face at that point.
    pub fn faces_at_corners(&self) -> Vec<[u32; 3]> {
        self.corner_labels(f64::INFINITY)
    }

    fn corner_labels(&self, max_height_ratio: f64) -> Vec<[u32; 3]> {
        let mut sets = UnionFind::<u32>::new(3 * self.triangles.len());
        for edge in self.edges() {
            let [a, b] = edge.triangles.map(|triangle| self.area_vector(triangle).norm());
            let is_flat = edge.turn_rad.abs() < 1e-3;
            if is_flat
                || (edge.turn_rad.abs() < CREASE_RAD && a.max(b) < max_height_ratio * a.min(b))
            {
                for end in edge.ends {
                    let [first, second] = edge.triangles.map(|triangle| {
                        3 * triangle
                            + self.triangles[triangle].iter().position(|&at| at == end).unwrap_or(0)
                    });
                    sets.union(first as u32, second as u32);
                }
            }
        }
        sets.into_labeling().as_chunks().0.to_vec()
    }

    /// The smooth surface's normal at each corner of each triangle, by Max's weights, which are exact on a sphere.
    pub fn corner_normals(&self) -> Vec<[Vector; 3]> {
        let labels = self.corner_labels(MAX_HEIGHT_RATIO);
        let mut normals = vec![Vector::zeros(); 3 * labels.len()];
        for (corners, labels) in self.all_corners().zip(&labels) {
            for corner in 0..3 {
                let [p, q] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
                normals[labels[corner] as usize] +=
                    p.cross(&q) / (p.norm_squared() * q.norm_squared()).max(f64::MIN_POSITIVE);
            }
        }
        let unit = |label: u32| normals[label as usize].try_normalize(0.0).unwrap_or_default();
        labels.into_iter().map(|labels| labels.map(unit)).collect()
    }

    /// An estimate of how far a smooth surface through the points lies outside each triangle, on average.
    ///
    /// A side from a to b sags by (n_b − n_a)·(b − a)/8 between the normals n, and a triangle by the mean of its sides.
    pub fn facet_gaps(&self) -> Vec<f64> {
        let gap = |(corners, normals): ([Vector; 3], [Vector; 3])| {
            let sag = |(a, b): (usize, usize)| {
                (normals[b] - normals[a]).dot(&(corners[b] - corners[a])) / 8.0
            };
            [(0, 1), (1, 2), (2, 0)].map(sag).iter().sum::<f64>() / 3.0
        };
        self.all_corners().zip(self.corner_normals()).map(gap).collect()
    }
}

//! Continuous piecewise polynomials on a mesh.

use std::collections::BTreeMap;

use super::mesh::Mesh;
use crate::fem::basis::triangle;
use crate::fem::basis::triangle::EDGES;

/// The polynomials of one order on a mesh. Each of its basis functions is called a node.
///
/// Nodes are numbered by degree, so those of a lower order come first and keep their numbers.
#[derive(Debug, Clone)]
pub struct Space {
    pub(crate) mesh: Mesh,
    pub(crate) order: usize,
    edges: Vec<[usize; 2]>,
    /// For each triangle, the node of each of its shape functions.
    pub(crate) triangle_nodes: Vec<Vec<usize>>,
    /// The first node of each degree from 2, and then the number of nodes.
    degree_starts: Vec<usize>,
}

impl Space {
    /// The ends of each edge of the mesh.
    pub fn edges(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        self.edges.iter().map(|ends| ends.map(|end| self.mesh.points[end]))
    }

    /// Numbers the nodes.
    pub fn new(mesh: Mesh, order: usize) -> Self {
        let mut edges = Vec::new();
        let mut numbers = BTreeMap::new();
        let mut edge_number = |ends: [usize; 2]| {
            *numbers.entry(ends).or_insert_with(|| {
                edges.push(ends);
                edges.len() - 1
            })
        };
        let triangle_edges: Vec<_> = mesh
            .triangles
            .iter()
            .map(|corners| EDGES.map(|[a, b]| edge_number([corners[a], corners[b]])))
            .collect();

        let mut triangle_nodes: Vec<_> =
            mesh.triangles.iter().map(|corners| corners.to_vec()).collect();
        let mut degree_starts = vec![mesh.points.len()];
        for inside in 0..order - 1 {
            let start = degree_starts[inside];
            for (index, nodes) in triangle_nodes.iter_mut().enumerate() {
                let first_inside = start + edges.len() + index * inside;
                nodes.extend(triangle_edges[index].map(|edge| start + edge));
                nodes.extend(first_inside..first_inside + inside);
            }
            degree_starts.push(start + edges.len() + mesh.triangles.len() * inside);
        }
        Self { mesh, order, edges, triangle_nodes, degree_starts }
    }

    /// The highest degree.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.degree_starts[self.order - 1]
    }

    /// The degree of a node's polynomial.
    pub fn degree_of(&self, node: usize) -> usize {
        1 + self.degree_starts.partition_point(|&start| start <= node)
    }

    /// For each node, whether it is non-zero somewhere on a straight line, given as a test of points.
    pub fn nodes_on(&self, is_on_line: impl Fn([f64; 2]) -> bool) -> Vec<bool> {
        let mut on: Vec<_> = self.mesh.points.iter().map(|&point| is_on_line(point)).collect();
        on.resize(self.node_count(), false);
        for (edge, &[a, b]) in self.edges.iter().enumerate() {
            for start in &self.degree_starts[..self.order - 1] {
                on[start + edge] = on[a] && on[b];
            }
        }
        on
    }

    /// The nodes that are non-zero at a point, with their values.
    pub fn values_at(&self, point: [f64; 2]) -> impl Iterator<Item = (usize, f64)> {
        let (index, place) = self.mesh.locate(point);
        let values = triangle::shape_functions(self.order, place).into_iter().map(|jet| jet.0[0]);
        self.triangle_nodes[index].iter().copied().zip(values)
    }
}

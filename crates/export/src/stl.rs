//! Closed surfaces as binary STL.

use std::io::{self, Write};

use itertools::Itertools;
use stl_io::{Triangle, Vector};

/// Triangles as the file holds them, which join only by having equal corners.
#[derive(Debug, Clone, Default)]
pub struct Stl(Vec<[[f32; 3]; 3]>);

impl Stl {
    /// Adds a body's triangles, which are anticlockwise from outside. It returns false, and adds
    /// nothing, if they are no longer watertight in single precision. Four faces may meet at an edge only if the
    /// body `may_touch_itself`, as a scan can.
    #[must_use]
    pub fn add(
        &mut self,
        triangles_mm: impl Iterator<Item = [[f64; 3]; 3]>,
        may_touch_itself: bool,
    ) -> bool {
        let rounded =
            triangles_mm.map(|triangle| triangle.map(|corner| corner.map(|mm| mm as f32 + 0.0)));
        let kept: Vec<_> = rounded.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        let edges = |is_reversed: bool| {
            let sides = kept.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let ends = sides.map(|[a, b]| if is_reversed { [b, a] } else { [a, b] });
            ends.map(|edge| edge.map(|end| end.map(f32::to_bits))).sorted_unstable().collect_vec()
        };
        // Each edge is passed once each way.
        let forward = edges(false);
        let is_watertight = !kept.is_empty()
            && (may_touch_itself || forward.is_sorted_by(|a, b| a < b))
            && forward == edges(true);
        self.0.extend(kept.iter().filter(|_| is_watertight));
        is_watertight
    }

    /// The number of triangles.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Writes the whole file.
    pub fn write(&self, sink: &mut impl Write) -> io::Result<()> {
        let triangle = |corners @ [a, b, c]: &[[f32; 3]; 3]| {
            let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| end[axis] - a[axis]));
            let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
            let length = normal.into_iter().fold(f32::MIN_POSITIVE, f32::hypot);
            Triangle {
                normal: Vector(normal.map(|part| part / length)),
                vertices: corners.map(Vector),
            }
        };
        stl_io::write_stl(sink, self.0.iter().map(triangle))
    }
}

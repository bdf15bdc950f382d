//! Cutting long triangles into strips of short ones.

use std::collections::HashMap;

use crate::TriangleMesh;

/// A long side is cut into pieces of at most this share of the limit, so that the rungs between two such sides pass.
const PIECE: f64 = 0.7;

impl TriangleMesh {
    /// The same surface with no side longer than a limit. The points that it had keep their indices.
    #[must_use]
    pub fn subdivided(&self, max_length: f64) -> Self {
        let mut points = self.points.clone();
        let mut triangles = Vec::new();
        // The first point that was put on each long side, which runs from its lower end to its higher.
        let mut firsts = HashMap::new();
        let mut pending = self.triangles.clone();
        while let Some(mut triangle) = pending.pop() {
            let opposite = |corner: usize| {
                (points[triangle[(corner + 1) % 3] as usize]
                    - points[triangle[(corner + 2) % 3] as usize])
                    .norm()
            };
            let lengths = nalgebra::Vector3::from_fn(|corner, _| opposite(corner));
            if lengths.max() <= max_length {
                triangles.push(triangle);
                continue;
            }
            triangle.rotate_left(lengths.imin());
            let [left, right] = [triangle[1], triangle[2]].map(|end| {
                let [low, high] = [triangle[0].min(end), triangle[0].max(end)];
                let [from, to] = [low, high].map(|at| points[at as usize]);
                let length = (to - from).norm();
                let pieces =
                    if length > max_length { (length / (PIECE * max_length)).ceil() } else { 1.0 };
                let first = *firsts.entry([low, high]).or_insert_with(|| {
                    let first = points.len() as u32;
                    points.extend(
                        (1..pieces as u32).map(|piece| from.lerp(&to, f64::from(piece) / pieces)),
                    );
                    first
                });
                let mut side: Vec<_> = [low]
                    .into_iter()
                    .chain(first..first + pieces as u32 - 1)
                    .chain([high])
                    .collect();
                if low == end {
                    side.reverse();
                }
                side
            });
            pending.push([triangle[0], left[1], right[1]]);
            let (mut i, mut j) = (1, 1);
            while i + 1 < left.len() || j + 1 < right.len() {
                let rung = |a: Option<&u32>, b: Option<&u32>| {
                    a.zip(b).map_or(f64::INFINITY, |(&a, &b)| {
                        (points[a as usize] - points[b as usize]).norm()
                    })
                };
                if rung(left.get(i + 1), right.get(j)) < rung(left.get(i), right.get(j + 1)) {
                    pending.push([left[i], left[i + 1], right[j]]);
                    i += 1;
                } else {
                    pending.push([left[i], right[j + 1], right[j]]);
                    j += 1;
                }
            }
        }
        Self { points, triangles }
    }
}

//! The parts of triangles that lie in a box.

use eigentone_mesh::{TriangleMesh, Vector, crossing};
use itertools::Itertools;

/// A box's low and high corner.
pub(super) type Bounds = [Vector; 2];

/// The convex polygon that a box cuts from one triangle.
#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) triangle: usize,
    pub(super) corners: Vec<Vector>,
}

impl Fragment {
    pub(super) fn all_of(mesh: &TriangleMesh) -> Vec<Self> {
        let whole =
            |(triangle, corners): (usize, [Vector; 3])| Self { triangle, corners: corners.into() };
        mesh.all_corners().enumerate().map(whole).collect()
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = (Vector, Vector)> {
        self.corners.iter().copied().circular_tuple_windows()
    }

    pub(super) fn area_vector(&self) -> Vector {
        self.sides().map(|(a, b)| (a - self.corners[0]).cross(&(b - self.corners[0])) / 2.0).sum()
    }

    /// A point within, which no symmetry of a mesh puts in line with its edges.
    pub(super) fn inner_point(&self) -> Vector {
        let weights = (2..).map(|index| f64::from(index).sqrt()).take(self.corners.len());
        self.corners
            .iter()
            .zip(weights.clone())
            .map(|(corner, weight)| corner * weight)
            .sum::<Vector>()
            / weights.sum::<f64>()
    }

    /// Adds the parts below and above a plane to two lists.
    fn split(&self, axis: usize, at: f64, halves: &mut [Vec<Self>; 2]) {
        let side = |corner: &Vector| usize::from(corner[axis] > at);
        if self.corners.iter().map(side).all_equal() {
            return halves[side(&self.corners[0])].push(self.clone());
        }
        let mut parts = [Vec::new(), Vec::new()];
        for (from, to) in self.sides() {
            parts[side(&from)].push(from);
            if side(&from) != side(&to) {
                // Both triangles of an edge must find the same point, to the bit.
                let [low, high] = if side(&from) == 0 { [from, to] } else { [to, from] };
                let mut cut = low + (high - low) * ((at - low[axis]) / (high[axis] - low[axis]));
                cut[axis] = at;
                parts.iter_mut().for_each(|part| part.push(cut));
            }
        }
        for (half, corners) in halves.iter_mut().zip(parts) {
            half.push(Self { triangle: self.triangle, corners });
        }
    }
}

/// The fragments that the way from a point of their box to one of them meets, nearest first, and whether the way
/// leaves the material there. The last is the `target`.
pub(super) fn crossings(
    mesh: &TriangleMesh,
    fragments: &[Fragment],
    from: Vector,
    target: usize,
) -> Vec<(usize, bool)> {
    let along = fragments[target].inner_point() - from;
    let others = fragments.iter().enumerate().filter(|found| found.0 != target);
    let met = others.filter_map(|(index, fragment)| {
        Some((index, crossing(mesh.corners(fragment.triangle), from, along)?))
    });
    let order = met.sorted_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0).chain([target]);
    order
        .map(|index| (index, mesh.area_vector(fragments[index].triangle).dot(&along) > 0.0))
        .collect()
}

/// The largest of some fragments, which is the surest target.
pub(super) fn largest(fragments: &[Fragment], among: impl Iterator<Item = usize>) -> Option<usize> {
    let areas = among.map(|index| (index, fragments[index].area_vector().norm_squared()));
    areas.max_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0)
}

/// The boxes between some `lines` that hold any material, each with its fragments. The outermost lines must enclose
/// the fragments. With no fragment, the material fills every box.
pub(super) fn divide(
    mesh: &TriangleMesh,
    fragments: &[Fragment],
    lines: [&[f64]; 3],
) -> Vec<(Bounds, Vec<Fragment>)> {
    let bounds = |lines: [&[f64]; 3]| {
        [
            Vector::from(lines.map(|lines| lines[0])),
            Vector::from(lines.map(|lines| lines[lines.len() - 1])),
        ]
    };
    let axis = (0..3).max_by_key(|&axis| lines[axis].len()).unwrap_or(0);
    if lines[axis].len() == 2 {
        return vec![(bounds(lines), fragments.to_vec())];
    }
    let middle = lines[axis].len() / 2;
    let mut halves = [Vec::new(), Vec::new()];
    fragments.iter().for_each(|fragment| fragment.split(axis, lines[axis][middle], &mut halves));
    let mut boxes = Vec::new();
    for (half, stretch) in halves.into_iter().zip([&lines[axis][..=middle], &lines[axis][middle..]])
    {
        let mut lines = lines;
        lines[axis] = stretch;
        let [low, high] = bounds(lines);
        let is_filled = || {
            largest(fragments, 0..fragments.len())
                .is_none_or(|target| crossings(mesh, fragments, (low + high) / 2.0, target)[0].1)
        };
        if !half.is_empty() || is_filled() {
            boxes.extend(divide(mesh, &half, lines));
        }
    }
    boxes
}

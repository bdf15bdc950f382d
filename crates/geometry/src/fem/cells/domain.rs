//! A closed mesh in the axes of its grid, and the tree of cells that all its symmetry classes share.

use std::sync::Arc;

use eigentone_mesh::{TriangleMesh, Vector};
use itertools::Itertools;

use super::cell::{ALL_AXES, Axes, Cell, Levels, axes_where};
use super::creases::{CORNER_RAD, Crease};
use super::fragment::{Bounds, Fragment, divide};
use super::symmetry::Symmetry;
use crate::fem::basis::MAX_ORDER;
use crate::fem::brick::LinePairs;

/// Every point is moved at random by this share of the size, so that none lies exactly on a plane of the grid.
const JITTER: f64 = 1e-9;
/// A point within this share of the size of a plane lies on it. An STL file rounds to about a fifth of this.
const ON_PLANE: f64 = 5e-7;
/// A cell is singular if it holds an inner corner of this angle, as long as its wall is thick.
const MIN_CORNER_RAD: f64 = 0.3;
/// A corner is straight if it crosses no more than this share of a cell's breadth while it runs that cell's length.
const MAX_DRIFT: f64 = 0.3;
/// A cell is halved across a straight corner no more than this many times more than along it.
const MAX_ELONGATION: usize = 4;
/// The most planes across one axis that are laid through inner corners.
const MAX_CORNER_PLANES: usize = 4;

pub(crate) struct Domain {
    pub(crate) symmetry: Symmetry,
    /// The surface, in the frame's axes.
    pub(super) mesh: TriangleMesh,
    /// Whether each triangle is clamped.
    pub(super) is_held: Vec<bool>,
    /// The smooth surface's normal at each corner of each triangle.
    pub(super) normals: Vec<[Vector; 3]>,
    pub(super) wall_m: f64,
    pub(super) creases: Vec<Crease>,
    /// The creases on the sides of each triangle.
    pub(super) creases_of: Vec<[Option<u32>; 3]>,
    /// The greatest extent of a cell of the first grid.
    cell_m: f64,
    /// The cells of the first grid that hold material, on the low side of each mirror.
    pub(super) roots: Vec<Arc<Cell>>,
    /// The products of line functions, for each order.
    pub(super) pairs: Vec<LinePairs>,
}

pub(super) fn jittered(mut mesh: TriangleMesh) -> TriangleMesh {
    let step_m = JITTER * mesh.extent().norm();
    let mut random = fastrand::Rng::with_seed(0);
    mesh.points.iter_mut().flatten().for_each(|at_m| *at_m += step_m * (random.f64() - 0.5));
    mesh
}

impl Domain {
    /// Lays a first grid, of cells up to `cell_m` across, over a closed mesh.
    pub(crate) fn new(
        mesh: &TriangleMesh,
        is_held: Vec<bool>,
        symmetry: Symmetry,
        cell_m: f64,
    ) -> Self {
        let mut mesh = mesh.mapped(|point_m| symmetry.frame.to_local(point_m));
        let creases = Crease::all_of(&mesh);
        let [low, high] = mesh.bounds();
        let margin_m = ON_PLANE * (high - low).norm();
        let lines_m = [0, 1, 2].map(|axis| {
            let [first_m, last_m] = [low[axis] - margin_m, high[axis] + margin_m];
            let end_m = if symmetry.is_mirrored[axis] { 0.0 } else { last_m };
            let corners_m = corner_planes(&creases, axis, [first_m, end_m], cell_m, margin_m);
            corners_m.iter().for_each(|&at_m| clear_plane(&mut mesh, axis, at_m, margin_m));
            let marks_m = [first_m].into_iter().chain(corners_m).chain([end_m]);
            let steps = |(from_m, to_m): (f64, f64)| {
                let count = ((to_m - from_m) / cell_m).ceil();
                (0..count as u32)
                    .map(move |step| from_m + (to_m - from_m) * f64::from(step) / count)
            };
            marks_m
                .tuple_windows()
                .flat_map(steps)
                .chain([end_m, last_m])
                .dedup()
                .collect::<Vec<_>>()
        });
        let mut creases_of = vec![[None; 3]; mesh.triangles.len()];
        for (crease, index) in creases.iter().zip(0..) {
            for triangle in crease.triangles {
                creases_of[triangle].rotate_right(1);
                creases_of[triangle][0] = Some(index);
            }
        }
        let mesh = jittered(mesh);
        let mut domain = Self {
            symmetry,
            wall_m: mesh.mean_thickness(),
            normals: mesh.corner_normals(),
            mesh,
            is_held,
            creases,
            creases_of,
            cell_m,
            roots: Vec::new(),
            pairs: (0..=MAX_ORDER).map(|order| LinePairs::new(order.max(1))).collect(),
        };
        let is_solved =
            |[low, _]: Bounds| (0..3).all(|axis| !symmetry.is_mirrored[axis] || low[axis] < 0.0);
        let mut boxes = divide(
            &domain.mesh,
            &Fragment::all_of(&domain.mesh),
            lines_m.each_ref().map(Vec::as_slice),
        );
        boxes.retain(|found| is_solved(found.0));
        // Each crease is tried only in the boxes that its own box meets.
        let located = |(index, crease): (usize, &Crease)| {
            rstar::primitives::GeomWithData::new(
                rstar::primitives::Line::<[f64; 3]>::new(
                    crease.ends_m[0].into(),
                    crease.ends_m[1].into(),
                ),
                index,
            )
        };
        let tree =
            rstar::RTree::bulk_load(domain.creases.iter().enumerate().map(located).collect());
        let root = |(bounds, fragments): (Bounds, _)| {
            let envelope = rstar::AABB::from_corners(
                bounds[0].add_scalar(-margin_m).into(),
                bounds[1].add_scalar(margin_m).into(),
            );
            domain.cell(
                bounds,
                Levels::zeros(),
                domain.wall_m / 2.0,
                fragments,
                tree.locate_in_envelope_intersecting(envelope).map(|found| found.data),
            )
        };
        domain.roots = boxes.into_iter().filter_map(root).collect();
        domain
    }

    /// A cell, if it holds material. Its wall is taken to be no thinner than `min_wall_m`, since it may hold only a sliver.
    fn cell(
        &self,
        bounds: Bounds,
        levels: Levels,
        min_wall_m: f64,
        fragments: Vec<Fragment>,
        creases: impl Iterator<Item = usize>,
    ) -> Option<Arc<Cell>> {
        let mut cell = Cell::new(&self.mesh, bounds, levels, fragments);
        cell.creases = creases
            .map(|index| (index, self.creases[index].length_in(bounds)))
            .filter(|found| found.1 > 0.0)
            .collect();
        cell.wall_m = (2.0 * cell.volume_m3() / cell.area_m2()).min(self.cell_m).max(min_wall_m);
        (!cell.pieces.is_empty()).then(|| cell.into())
    }

    /// The parts of a cell that hold material, one level further along some axes. It is halved only along those on
    /// which it is longer than that level allows, so that a flat cell keeps its thickness.
    pub(super) fn children<'a>(&self, cell: &'a Cell, axes: Axes) -> &'a [Arc<Cell>] {
        cell.children[usize::from(axes)].get_or_init(|| {
            let [low, high] = cell.bounds;
            let levels = cell.levels + Levels::from_fn(|axis, _| usize::from(axes >> axis & 1));
            // Equal cells differ by their rounding, which must not decide.
            let max_m = |axis: usize| 1.001_37 * self.cell_m / 2_f64.powi(levels[axis] as i32);
            let lines_m = [0, 1, 2].map(|axis| match high[axis] - low[axis] > max_m(axis) {
                true => vec![low[axis], f64::midpoint(low[axis], high[axis]), high[axis]],
                false => vec![low[axis], high[axis]],
            });
            let boxes = divide(&self.mesh, &cell.fragments, lines_m.each_ref().map(Vec::as_slice));
            let child = |(bounds, fragments)| {
                self.cell(
                    bounds,
                    levels,
                    cell.wall_m,
                    fragments,
                    cell.creases.iter().map(|found| found.0),
                )
            };
            boxes.into_iter().filter_map(child).collect()
        })
    }

    /// How much of an inner corner a cell holds, as its angle times its length. A clamped face counts as one.
    pub(super) fn corner_m(&self, cell: &Cell) -> f64 {
        let size_m = cell.breadth_m();
        let held = cell.fragments.iter().filter(|fragment| self.is_held[fragment.triangle]);
        let held_m = held.map(|fragment| fragment.area_vector().norm()).sum::<f64>()
            / self.wall_m.min(size_m);
        held_m
            + cell
                .creases
                .iter()
                .map(|&(index, length_m)| length_m * self.creases[index].corner_rad(size_m))
                .sum::<f64>()
                .max(0.0)
    }

    /// The axes across which a cell is best split. The stress at a straight corner is smooth along that corner, so a
    /// cell keeps its length that way while the corner stays near one of its edges.
    pub(super) fn axes_to_split(&self, cell: &Cell) -> Axes {
        let extent_m = cell.extent_m();
        let run = |&(index, length_m): &(usize, f64)| {
            let crease = &self.creases[index];
            (crease.ends_m[1] - crease.ends_m[0]).normalize().abs()
                * (length_m * crease.corner_rad(cell.breadth_m()).abs())
        };
        let cells_crossed = cell.creases.iter().map(run).sum::<Vector>().component_div(&extent_m);
        let along = cells_crossed.imax();
        let is_straight = self.is_singular(cell)
            && cells_crossed.sum() < (1.0 + MAX_DRIFT) * cells_crossed[along]
            && cell.levels.max() < cell.levels[along] + MAX_ELONGATION;
        if is_straight { axes_where(|axis| axis != along) } else { ALL_AXES }
    }

    /// Whether a cell holds a corner that slows its convergence.
    pub(super) fn is_singular(&self, cell: &Cell) -> bool {
        self.corner_m(cell) > MIN_CORNER_RAD * cell.wall_m.min(cell.extent_m().max())
    }
}

/// The planes across an axis, between two ends, that hold the greatest lengths of sharp inner corners. Functions may
/// kink on a plane of the grid, so a corner there costs far less.
fn corner_planes(
    creases: &[Crease],
    axis: usize,
    [first_m, last_m]: [f64; 2],
    cell_m: f64,
    margin_m: f64,
) -> Vec<f64> {
    let level = creases.iter().filter(|crease| {
        crease.turn_rad < -CORNER_RAD
            && (crease.ends_m[0][axis] - crease.ends_m[1][axis]).abs() < margin_m
    });
    let placed = level.map(|Crease { ends_m: [from, to], .. }| (from[axis], (to - from).norm()));
    let sorted: Vec<_> = placed.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect();
    let plane =
        |run: &[(f64, f64)]| (run[run.len() / 2].0, run.iter().map(|found| found.1).sum::<f64>());
    let planes =
        sorted.chunk_by(|a, b| b.0 - a.0 < margin_m).map(plane).filter(|plane| plane.1 > cell_m);
    let mut marks_m = vec![first_m, last_m];
    for (at_m, _) in planes.sorted_by(|a, b| b.1.total_cmp(&a.1)) {
        let is_clear = marks_m.iter().all(|mark_m| (mark_m - at_m).abs() > cell_m / 50.0);
        if is_clear && at_m < last_m && marks_m.len() < 2 + MAX_CORNER_PLANES {
            marks_m.push(at_m);
        }
    }
    marks_m[2..].iter().copied().sorted_by(f64::total_cmp).collect()
}

/// Moves the faces that lie on a plane just into their material, so that no film of that lies beyond the plane.
fn clear_plane(mesh: &mut TriangleMesh, axis: usize, at_m: f64, margin_m: f64) {
    for triangle in 0..mesh.triangles.len() {
        if mesh
            .corners(triangle)
            .iter()
            .all(|corner: &Vector| (corner[axis] - at_m).abs() < margin_m)
        {
            let inward = -mesh.area_vector(triangle)[axis].signum();
            for point in mesh.triangles[triangle] {
                mesh.points[point as usize][axis] =
                    at_m + inward * margin_m * 4.0 * JITTER / ON_PLANE;
            }
        }
    }
}

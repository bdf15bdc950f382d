//! Hulls over the cells of a grid in plan.
//!
//! The counts and shares of cells are empirical. acoustics' `open_air` tests hold them, against
//! closed forms.

use std::f64::consts::PI;

use eigentone_outline::{Point, Region};
use nalgebra::Vector3;

use super::hull::{Facet, Hull, Symmetry, scattered};

/// The cells of a hull that has two faces and walls.
pub(crate) const THICK_CELLS: f64 = 280.0;

/// A lattice of even pressure jumps acts as if it reached this share of a cell further.
pub(crate) const INSET: f64 = 0.25;
const CROWDING: f64 = 0.9;
/// The facets in the quarter of a block, beyond which they are let grow.
const MAX_IN_QUARTER: usize = 380;

/// Lines along x and y, each an even number of cells apart, and which cells hold material.
pub(crate) struct Grid {
    lines_m: [Vec<f64>; 2],
    filled: Vec<bool>,
}

/// The hull of a whole bounding box, with facets of about `size_m`.
pub(crate) fn box_hull(bounds_m @ [low, high]: [Vector3<f64>; 2], size_m: f64) -> Hull {
    block_hull(bounds_m, size_m, |_| [low.z, high.z], true)
}

/// The hull of a body that fills the plan of its bounding box. `faces_m` gives the heights of its
/// foot and its top at a place, and `is_mirrored` says whether its two ends are alike.
pub(crate) fn block_hull(
    [low, high]: [Vector3<f64>; 2],
    mut size_m: f64,
    faces_m: impl Fn(Point) -> [f64; 2],
    is_mirrored: bool,
) -> Hull {
    let extent_m = high - low;
    size_m = size_m.min(extent_m.max() / 16.0);
    let halves = |size_m: f64| {
        [(0, 3.0), (1, 4.0), (2, 2.0)].map(|(axis, min_cells)| {
            (0.65 * extent_m[axis] / size_m).ceil().max(min_cells) as usize
        })
    };
    while let [x, y, z] = halves(size_m)
        && 2 * (x * y + y * z + z * x) > MAX_IN_QUARTER
    {
        size_m *= 1.05;
    }
    let [x, y, z] = halves(size_m);
    let lines = |(axis, half): (usize, usize)| {
        // As far as it is too thin for its walls to count, it is laid out as a sheet is.
        let cell_m = extent_m[axis] / (2 * half) as f64;
        let thinness = (-6.0 * extent_m.z / cell_m.min(extent_m.xy().min() / 8.0)).exp();
        let crowding =
            (half as f64 * extent_m.xy().min() / (2.0 * extent_m[axis])).clamp(0.6, CROWDING);
        let inset_m = INSET * thinness * cell_m * (1.0 - INSET / half as f64);
        graded(2 * half, crowding * (1.0 - thinness), [low[axis] + inset_m, high[axis] - inset_m])
    };
    let lines_m = [(0, x), (1, y)].map(lines);
    let grid = Grid { filled: vec![true; 4 * x * y], lines_m };

    let mut hull = grid.hull(&faces_m, 2 * z, [is_mirrored, true]);
    for facet in &mut hull.facets {
        let [foot_m, top_m] = faces_m(facet.centre_m.xy());
        let point_m = facet.centre_m.xy().push(facet.centre_m.z.clamp(foot_m, top_m));
        facet.moved_by_m = Some(point_m);
    }
    hull
}

/// Walls count against the cells. A sparse region's grid is kept to a size that is quick to search.
pub(crate) fn cell_size_m(region: &Region, cells: f64, height_m: f64) -> f64 {
    let size_m = (region.area_m2() / cells).sqrt().max(region.size_m() / 300.0);
    if height_m == 0.0 {
        return size_m;
    }
    let mut sizes_m = std::iter::successors(Some(size_m), |size_m| Some(size_m * 1.05));
    let walls = |size_m: f64| region.perimeter_m() / size_m * layers(height_m, size_m) as f64;
    sizes_m.find(|&size_m| walls(size_m) < 1.5 * cells).expect("the search is endless")
}

pub(crate) fn layers(height_m: f64, size_m: f64) -> usize {
    (height_m / size_m).ceil() as usize
}

/// Lines that crowd towards the ends, where the flow turns sharply: evenly at 0, and as a cosine at 1.
fn graded(cells: usize, crowding: f64, [from_m, to_m]: [f64; 2]) -> Vec<f64> {
    let share = |even: f64| even + crowding * ((1.0 - (PI * even).cos()) / 2.0 - even);
    (0..=cells).map(|line| from_m + (to_m - from_m) * share(line as f64 / cells as f64)).collect()
}

impl Grid {
    /// The cells whose centres lie deeper in a region than `inset` of a cell. A slit between two
    /// centres takes the outer cell, since even a narrow one lets the air through.
    pub(crate) fn over(region: &Region, size_m: f64, inset: f64) -> Self {
        let [low, high] = region.bounds();
        let lines_m = [0, 1].map(|axis| {
            let cells = 2.0 * ((high[axis] - low[axis]) / (2.0 * size_m)).round().max(1.0);
            let step_m = (high[axis] - low[axis]) / (cells + 2.0 * inset);
            (0..=cells as usize)
                .map(|line| low[axis] + step_m * (inset + line as f64))
                .collect::<Vec<_>>()
        });
        let step_m = Point::from_fn(|axis, _| lines_m[axis][1] - lines_m[axis][0]);
        let is_deep = |point: Point, share: f64| {
            region.contains(point)
                && (region.nearest_boundary(point).0 - point).component_div(&step_m).norm() >= share
        };
        let mut grid = Self { lines_m, filled: Vec::new() };
        let is_filled = |cell: [usize; 2]| {
            let centre = grid.place(cell, [0.5; 2]);
            let is_cut_off = |axis: usize| {
                let inward = Point::ith(
                    axis,
                    step_m[axis].copysign(low[axis] + high[axis] - 2.0 * centre[axis]),
                );
                is_deep(centre + inward, inset) && !is_deep(centre + inward / 2.0, inset)
            };
            is_deep(centre, inset) && !is_cut_off(0) && !is_cut_off(1)
        };
        grid.filled = grid.cells().map(is_filled).collect();
        grid
    }

    fn counts(&self) -> [usize; 2] {
        self.lines_m.each_ref().map(|lines| lines.len() - 1)
    }

    fn cells(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [columns, rows] = self.counts();
        (0..columns).flat_map(move |column| (0..rows).map(move |row| [column, row]))
    }

    fn is_filled(&self, [column, row]: [usize; 2]) -> bool {
        let [columns, rows] = self.counts();
        column < columns && row < rows && self.filled[column * rows + row]
    }

    fn place(&self, cell: [usize; 2], shares: [f64; 2]) -> Point {
        Point::from_fn(|axis, _| {
            let lines = &self.lines_m[axis][cell[axis]..];
            lines[0] * (1.0 - shares[axis]) + lines[1] * shares[axis]
        })
    }

    /// Between a foot and a top, with walls of some layers; with none, the top alone as a thin hull.
    pub(crate) fn hull(
        &self,
        faces_m: impl Fn(Point) -> [f64; 2],
        layers: usize,
        may_mirror: [bool; 2],
    ) -> Hull {
        const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        const BEYOND: [[isize; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
        let counts = self.counts();
        let planes_m = [0, 1].map(|axis| {
            let is_alike = |mut cell: [usize; 2]| {
                let was_filled = self.is_filled(cell);
                cell[axis] = counts[axis] - 1 - cell[axis];
                was_filled == self.is_filled(cell)
            };
            (may_mirror[axis] && self.cells().all(is_alike))
                .then(|| self.lines_m[axis][counts[axis] / 2])
        });
        let is_in_piece = |cell: &[usize; 2]| {
            (0..2).all(|axis| planes_m[axis].is_none() || cell[axis] < counts[axis] / 2)
        };
        let cells: Vec<_> =
            self.cells().filter(|cell| is_in_piece(cell) && self.is_filled(*cell)).collect();
        let at = |place: Point, up: f64| {
            let [foot_m, top_m] = faces_m(place);
            place.push(foot_m + (top_m - foot_m) * up)
        };

        let mut facets = Vec::new();
        let ups = graded(layers.max(1), CROWDING, [0.0, 1.0]);
        for &cell in &cells {
            let corners @ [a, b, c, d] = CORNERS.map(|shares| self.place(cell, shares));
            facets.push(Facet::new(corners.map(|corner| at(corner, 1.0))));
            facets.extend(
                (layers > 0).then(|| Facet::new([d, c, b, a].map(|corner| at(corner, 0.0)))),
            );
            for (side, beyond) in BEYOND.into_iter().enumerate().filter(|_| layers > 0) {
                if !self.is_filled([0, 1].map(|axis| cell[axis].wrapping_add_signed(beyond[axis])))
                {
                    let from = corners[side];
                    let to = corners[(side + 1) % 4];
                    let wall = |up: &[f64]| {
                        Facet::new([at(from, up[0]), at(to, up[0]), at(to, up[1]), at(from, up[1])])
                    };
                    facets.extend(ups.windows(2).map(wall));
                }
            }
        }
        let inner = |index: usize| {
            let [along, up, across] = scattered(index);
            at(
                self.place(cells[(along * cells.len() as f64) as usize], [0.5, 0.2 + 0.6 * across]),
                0.2 + 0.6 * up,
            )
        };
        let height_m = |&cell: &[usize; 2]| {
            let [foot_m, top_m] = faces_m(self.place(cell, [0.5; 2]));
            top_m - foot_m
        };
        let spans_m = self.lines_m.each_ref().map(|lines| lines[lines.len() - 1] - lines[0]);
        Hull {
            within_m: (0..if layers > 0 { facets.len() / 8 } else { 0 }).map(inner).collect(),
            girth_m: cells.iter().map(height_m).fold(0.0, f64::max).min(spans_m[0]).min(spans_m[1]),
            facets,
            symmetry: Symmetry::Mirrors(planes_m),
            is_thin: layers == 0,
        }
    }
}

impl Hull {
    /// A drum with a flat lid at z = 0. `moved_by_m` gives the point that moves each place of the lid.
    pub fn of_cavity(
        plan: &Region,
        depth_m: f64,
        moved_by_m: impl Fn(Point) -> Option<Vector3<f64>>,
    ) -> Self {
        let size_m = cell_size_m(plan, 1.3 * THICK_CELLS, depth_m);
        let mut hull = Grid::over(plan, size_m, 0.0).hull(
            |_| [-depth_m, 0.0],
            layers(depth_m, size_m),
            [true; 2],
        );
        for facet in &mut hull.facets {
            facet.moved_by_m = moved_by_m(facet.centre_m.xy()).filter(|_| facet.normal.z > 0.5);
        }
        hull
    }
}

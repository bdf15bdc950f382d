//! The mesh: curved triangles, each cut into cells.

use std::collections::BTreeMap;
use std::ops::Range;

use eigentone_outline::{BoundaryCondition, Point};
use nalgebra::Matrix2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::triangles::{BaseMesh, Triangle};
use crate::fem::basis::MAX_ORDER;
use crate::fem::basis::triangle::{CORNERS, EDGES};
use crate::fem::morph::Morph;

/// A straight triangle in the reference coordinates of a curved one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    /// The indices of the cell's corners, in rising order.
    pub(super) points: [usize; 3],
    triangle: usize,
    places: [Point; 3],
}

impl Cell {
    pub(super) fn edges(&self) -> [[usize; 2]; 3] {
        EDGES.map(|ends| ends.map(|end| self.points[end]))
    }

    fn axes(&self) -> Matrix2<f64> {
        Matrix2::from_columns(&[self.places[1] - self.places[0], self.places[2] - self.places[0]])
    }
}

/// Conforming, curved cells that fill a region.
#[derive(Debug, Clone)]
pub struct PlaneMesh {
    pub(super) points: Vec<Point>,
    /// The cells, in order of their triangles.
    pub(super) cells: Vec<Cell>,
    /// For each edge on the boundary, by its points in rising order.
    pub(super) holds: BTreeMap<[usize; 2], BoundaryCondition>,
    /// The error that the mesh's corners may leave, and that raising the order would not show.
    pub(super) hidden_cents: f64,
    triangles: Vec<Triangle>,
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl PlaneMesh {
    pub(super) fn new(
        BaseMesh { points, triangles, holds, .. }: BaseMesh,
        hidden_cents: f64,
    ) -> Self {
        let cell = |(triangle, whole): (usize, &Triangle)| Cell {
            points: whole.points,
            triangle,
            places: CORNERS,
        };
        let boxed = |(index, Triangle { corners: [a, b, c], curves, .. }): (usize, &Triangle)| {
            let (low, high) = (a.inf(b).inf(c), a.sup(b).sup(c));
            let margin = 0.01 * (high - low).norm()
                + curves
                    .iter()
                    .flatten()
                    .flat_map(|curve| curve.iter())
                    .map(Point::norm)
                    .sum::<f64>();
            GeomWithData::new(
                Rectangle::from_corners(
                    low.add_scalar(-margin).into(),
                    high.add_scalar(margin).into(),
                ),
                index,
            )
        };
        Self {
            points,
            cells: triangles.iter().enumerate().map(cell).collect(),
            holds,
            hidden_cents,
            boxes: RTree::bulk_load(triangles.iter().enumerate().map(boxed).collect()),
            triangles,
        }
    }

    /// Cuts edges, and with them the cells on either side. `share` is given an edge's two points
    /// and its length, and says how far from the first to cut it, if at all.
    pub(super) fn cut(&mut self, share: impl Fn([usize; 2], f64) -> Option<f64>) {
        let mut cuts = BTreeMap::new();
        for ends @ [a, b] in self.cells.iter().flat_map(Cell::edges) {
            let length = (self.points[b] - self.points[a]).norm();
            let wanted = share([a, b], length).or_else(|| Some(1.0 - share([b, a], length)?));
            if let Some(share) = wanted.filter(|_| !cuts.contains_key(&ends)) {
                let new = self.points.len();
                self.points.push(self.points[a].lerp(&self.points[b], share));
                cuts.insert(ends, (new, share, length));
                if let Some(hold) = self.holds.remove(&ends) {
                    self.holds.extend([([a, new], hold), ([b, new], hold)]);
                }
            }
        }

        let mut pending = std::mem::take(&mut self.cells);
        while let Some(cell) = pending.pop() {
            // The longest edge first, which splits what is left along its shorter diagonal.
            let marked = cell
                .edges()
                .into_iter()
                .zip(EDGES)
                .filter_map(|(ends, edge)| Some((edge, *cuts.get(&ends)?)));
            let Some(([from, to], (new, share, _))) = marked.max_by(|a, b| a.1.2.total_cmp(&b.1.2))
            else {
                self.cells.push(cell);
                continue;
            };
            let place = cell.places[from].lerp(&cell.places[to], share);
            self.points[new] = self.triangles[cell.triangle].map(MAX_ORDER, place).0;
            pending.extend([from, to].map(|replaced| {
                let mut corners: [_; 3] =
                    std::array::from_fn(|index| (cell.points[index], cell.places[index]));
                corners[replaced] = (new, place);
                corners.sort_by_key(|corner| corner.0);
                Cell {
                    points: corners.map(|corner| corner.0),
                    places: corners.map(|corner| corner.1),
                    ..cell
                }
            }));
        }
        self.cells.reverse();
    }

    /// The mesh with unchanged cells on a slightly different region. It serves integrals, and
    /// locates no points.
    pub(super) fn moved(&self, morph: &Morph) -> Self {
        let mut moved = self.clone();
        let mut sharers = BTreeMap::new();
        let ends = |whole: &Triangle, edge: usize| EDGES[edge].map(|end| whole.points[end]);
        for (whole, edge) in
            self.triangles.iter().flat_map(|whole| (0..3).map(move |edge| (whole, edge)))
        {
            *sharers.entry(ends(whole, edge)).or_insert(0) += 1;
        }
        let mut shifts_m = BTreeMap::new();
        for (whole, curved) in self.triangles.iter().zip(&mut moved.triangles) {
            *curved = whole.curved(morph, [0, 1, 2].map(|edge| sharers[&ends(whole, edge)] == 1));
            for (corner, point) in curved.corners.iter_mut().zip(whole.points) {
                *corner += *shifts_m.entry(point).or_insert_with(|| morph.shift_m(*corner));
            }
        }
        moved
    }

    /// Whether a cell has one Jacobian all over.
    pub(super) fn is_straight(&self, cell: usize) -> bool {
        self.triangles[self.cells[cell].triangle].curves.iter().all(Option::is_none)
    }

    /// The image of a place in a cell, and the Jacobian there, with curves cut off at `order`.
    pub(super) fn map(&self, cell: usize, order: usize, place: Point) -> (Point, Matrix2<f64>) {
        let cell = &self.cells[cell];
        let (point, jacobian) =
            self.triangles[cell.triangle].map(order, cell.places[0] + cell.axes() * place);
        (point, jacobian * cell.axes())
    }

    /// The cell that holds a point, or comes closest to, and the point's place in it.
    pub(super) fn locate(&self, order: usize, point: Point) -> (usize, Point) {
        let depth = |place: &Point| place.min().min(1.0 - place.sum());
        let deepest = |a: &(usize, Point), b: &(usize, Point)| depth(&a.1).total_cmp(&depth(&b.1));
        let invert = |triangle: usize| {
            let mut place = Point::repeat(1.0 / 3.0);
            for _ in 0..8 {
                let (image, jacobian) = self.triangles[triangle].map(order, place);
                let step = jacobian.try_inverse().unwrap_or_default() * (point - image);
                place += step;
                if step.norm() < 1e-7 || depth(&place) < -0.5 {
                    break;
                }
            }
            (triangle, place)
        };
        let candidates = self
            .boxes
            .locate_all_at_point(point.into())
            .chain(self.boxes.nearest_neighbor(point.into()));
        let (triangle, place) = candidates
            .map(|found| invert(found.data))
            .max_by(deepest)
            .expect("a mesh has triangles");
        let place = place.sup(&Point::zeros());
        let place = place / place.sum().max(1.0);

        let within = |index: usize| {
            let cell = &self.cells[index];
            (index, cell.axes().try_inverse().unwrap_or_default() * (place - cell.places[0]))
        };
        self.cells_of(triangle).map(within).max_by(deepest).expect("a triangle has cells")
    }

    fn cells_of(&self, triangle: usize) -> Range<usize> {
        self.cells.partition_point(|cell| cell.triangle < triangle)
            ..self.cells.partition_point(|cell| cell.triangle <= triangle)
    }
}

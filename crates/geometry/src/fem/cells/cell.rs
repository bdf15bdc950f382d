//! One cell of the octree, and the separate pieces of material in it.
//!
//! A connected patch of the surface parts its cell in two. So the patches that bound one piece are found by
//! walking from one patch to each other, and joining those with only material between them.

use std::sync::{Arc, OnceLock};

use eigentone_mesh::{TriangleMesh, Vector, nearest_on};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::fragment::{Bounds, Fragment, crossings, largest};
use super::moments;
use super::tractions::SurfaceSample;
use crate::fem::basis::MAX_ORDER;
use crate::fem::brick::Moments;

/// A piece that fills less than this share of its cell is left out.
const MIN_SHARE: f64 = 1e-8;

/// How many times the first grid was halved along each axis. The cells with the same levels make a grid.
pub(super) type Levels = nalgebra::Vector3<usize>;
/// Some of the three axes, as bits.
pub(super) type Axes = u8;
pub(super) const ALL_AXES: Axes = 7;

/// The axes for which something holds.
pub(super) fn axes_where(holds: impl Fn(usize) -> bool) -> Axes {
    (0..3).filter(|&axis| holds(axis)).map(|axis| 1 << axis).sum()
}

pub(super) struct Cell {
    pub(super) bounds: Bounds,
    pub(super) levels: Levels,
    /// The thickness of the wall that passes through, roughly.
    pub(super) wall_m: f64,
    pub(super) fragments: Vec<Fragment>,
    /// The piece that each fragment bounds, unless that was left out.
    owners: Vec<Option<usize>>,
    /// The fragment that is aimed at, to find what a point lies in.
    target: Option<usize>,
    pub(super) pieces: Vec<Piece>,
    /// The low and the high face across each axis.
    pub(super) faces: [[Face; 2]; 3],
    /// The domain's creases that pass through, with their lengths here.
    pub(super) creases: Vec<(usize, f64)>,
    /// Its parts, for each set of [`Axes`] that it may be split across.
    pub(super) children: [OnceLock<Vec<Arc<Cell>>>; 8],
}

/// A connected part of the material in a cell.
pub(super) struct Piece {
    pub(super) volume_m3: f64,
    /// The area of the body's surface that bounds it.
    pub(super) area_m2: f64,
    moments: [OnceLock<Moments>; MAX_ORDER + 1],
    pub(super) samples: OnceLock<Vec<SurfaceSample>>,
}

/// Where the material meets one face of a cell.
#[derive(Default)]
pub(super) struct Face {
    /// The triangles that cross the face, in rising order, each with its piece.
    pub(super) crossings: Vec<(usize, usize)>,
    /// The piece that covers the whole face, if one does.
    pub(super) cover: Option<usize>,
}

impl Face {
    pub(super) fn is_met_by(&self, piece: usize) -> bool {
        self.cover == Some(piece) || self.crossings.iter().any(|crossing| crossing.1 == piece)
    }
}

impl Cell {
    /// The cell with some fragments. With none, it is full.
    pub(super) fn new(
        mesh: &TriangleMesh,
        bounds: Bounds,
        levels: Levels,
        fragments: Vec<Fragment>,
    ) -> Self {
        let target = largest(&fragments, 0..fragments.len());
        let (owners, count) = pieces_of(mesh, &fragments, target);
        let mut cell = Self {
            bounds,
            levels,
            wall_m: 0.0,
            fragments,
            owners: owners.into_iter().map(Some).collect(),
            target,
            pieces: Vec::new(),
            faces: Default::default(),
            creases: Vec::new(),
            children: Default::default(),
        };
        let at_corner = cell.piece_at(mesh, bounds[1]);
        let mut kept = Vec::new();
        for piece in 0..count {
            let volume_m3 =
                moments::volume(bounds, cell.fragments_of(piece), at_corner == Some(piece));
            let is_kept = volume_m3 > MIN_SHARE * cell.extent_m().product();
            kept.push(is_kept.then_some(cell.pieces.len()));
            if is_kept {
                let area_m2 =
                    cell.fragments_of(piece).map(|fragment| fragment.area_vector().norm()).sum();
                cell.pieces.push(Piece {
                    volume_m3,
                    area_m2,
                    moments: Default::default(),
                    samples: OnceLock::new(),
                });
            }
        }
        cell.owners.iter_mut().for_each(|owner| *owner = owner.and_then(|piece| kept[piece]));
        cell.faces = [0, 1, 2].map(|axis| [0, 1].map(|side| cell.face(mesh, axis, side)));
        cell
    }

    pub(super) fn extent_m(&self) -> Vector {
        self.bounds[1] - self.bounds[0]
    }

    /// The greatest extent, leaving out the length of a cell that has been split only across a corner.
    pub(super) fn breadth_m(&self) -> f64 {
        let finest = self.levels.max();
        (0..3)
            .filter(|&axis| self.levels[axis] == finest)
            .map(|axis| self.extent_m()[axis])
            .fold(0.0, f64::max)
    }

    pub(super) fn volume_m3(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.volume_m3).sum()
    }

    pub(super) fn area_m2(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.area_m2).sum()
    }

    pub(super) fn face_centre(&self, axis: usize, side: usize) -> Vector {
        let mut centre = (self.bounds[0] + self.bounds[1]) / 2.0;
        centre[axis] = self.bounds[side][axis];
        centre
    }

    fn face(&self, mesh: &TriangleMesh, axis: usize, side: usize) -> Face {
        let is_on_face = |corner: &Vector| corner[axis] == self.bounds[side][axis];
        let crossing = self
            .fragments
            .iter()
            .zip(&self.owners)
            .filter(|found| found.0.corners.iter().any(is_on_face));
        let crossing: Vec<_> =
            crossing.map(|(fragment, &owner)| (fragment.triangle, owner)).collect();
        Face {
            cover: crossing
                .is_empty()
                .then(|| self.piece_at(mesh, self.face_centre(axis, side)))
                .flatten(),
            crossings: crossing
                .into_iter()
                .filter_map(|(triangle, owner)| Some((triangle, owner?)))
                .sorted_unstable()
                .collect(),
        }
    }

    pub(super) fn fragments_of(&self, piece: usize) -> impl Iterator<Item = &Fragment> + Clone {
        self.fragments
            .iter()
            .zip(&self.owners)
            .filter(move |found| *found.1 == Some(piece))
            .map(|found| found.0)
    }

    /// The piece that a point of the cell lies in, if any.
    pub(super) fn piece_at(&self, mesh: &TriangleMesh, point_m: Vector) -> Option<usize> {
        let Some(target) = self.target else { return Some(0) };
        let (first, is_leaving) = crossings(mesh, &self.fragments, point_m, target)[0];
        self.owners[first].filter(|_| is_leaving)
    }

    /// The piece that a point lies in or nearest to.
    pub(super) fn piece_near(&self, mesh: &TriangleMesh, point_m: Vector) -> usize {
        if self.pieces.len() == 1 {
            return 0;
        }
        // The nearest surface to a point within a piece is that piece's own.
        let distance = |(fragment, &owner): (&Fragment, &Option<usize>)| {
            Some((
                (nearest_on(mesh.corners(fragment.triangle), point_m) - point_m).norm_squared(),
                owner?,
            ))
        };
        let nearest = self
            .fragments
            .iter()
            .zip(&self.owners)
            .filter_map(distance)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(0, |found| found.1)
    }

    /// A piece's moments, for functions up to an order.
    pub(super) fn moments(&self, piece: usize, order: usize) -> Moments {
        let Piece { volume_m3, moments, .. } = &self.pieces[piece];
        moments[order]
            .get_or_init(|| {
                moments::of_volume(self.bounds, self.fragments_of(piece), *volume_m3, order)
            })
            .clone()
    }
}

/// The piece that each fragment bounds, and the number of pieces.
fn pieces_of(
    mesh: &TriangleMesh,
    fragments: &[Fragment],
    start: Option<usize>,
) -> (Vec<usize>, usize) {
    let Some(start) = start else { return (Vec::new(), 1) };
    let mut sets = UnionFind::<usize>::new(fragments.len());
    let corners = fragments.iter().enumerate().flat_map(|(index, fragment)| {
        fragment
            .corners
            .iter()
            .map(move |corner| (<[u64; 3]>::from(corner.map(f64::to_bits)), index))
    });
    for (a, b) in corners.sorted_unstable().tuple_windows() {
        if a.0 == b.0 {
            sets.union(a.1, b.1);
        }
    }
    let patches = sets.clone().into_labeling();
    let by_patch: Vec<_> = (0..fragments.len()).sorted_by_key(|&index| patches[index]).collect();
    let from = fragments[start].inner_point();
    for patch in by_patch
        .chunk_by(|&a, &b| patches[a] == patches[b])
        .filter(|patch| patches[patch[0]] != patches[start])
    {
        let target = largest(fragments, patch.iter().copied()).unwrap_or(patch[0]);
        let is_leaving = mesh
            .area_vector(fragments[start].triangle)
            .dot(&(fragments[target].inner_point() - from))
            > 0.0;
        let later =
            crossings(mesh, fragments, from, target).into_iter().filter(|met| met.0 != start);
        for (a, b) in [(start, is_leaving)].into_iter().chain(later).tuple_windows() {
            // Only a stretch that is void as seen from both of its ends keeps them apart.
            if !a.1 || b.1 {
                sets.union(a.0, b.0);
            }
        }
    }
    let labels = sets.into_labeling();
    let distinct: Vec<_> = labels.iter().copied().sorted_unstable().dedup().collect();
    (
        labels.iter().map(|&label| distinct.partition_point(|&other| other < label)).collect(),
        distinct.len(),
    )
}

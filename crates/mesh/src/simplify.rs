//! Coarse meshes with even triangles, for the air and for small pictures.
//!
//! The points of a finely cut mesh are gathered round evenly spaced seeds. Each fine triangle whose corners went to
//! three different seeds becomes a coarse one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet, VecDeque};

use nalgebra::Matrix3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::{Locator, TriangleMesh, Vector};

/// The fine mesh's sides are no longer than this share of the seeds' spacing.
const FINENESS: f64 = 0.55;
/// A coarse point is drawn to its cluster's middle with this weight, against the planes of its triangles.
const CENTRING: f64 = 0.02;
/// A middle layer stops short of a rim by this share of its spacing. A facet's even jump in pressure overstates the
/// square root at an edge, and this inset gives a disc its exact added mass.
const RIM_INSET: f64 = 0.22;
/// A wall carries the air of a thin one that is broader by this share of its thickness, as a thick disc shows.
const RIM_OUTSET: f64 = 0.35;

/// A surface, divided into patches of about one size.
pub struct Clusters {
    /// The surface, in short triangles.
    pub fine: TriangleMesh,
    /// The patch of each of its points.
    pub labels: Vec<u32>,
    /// The number of patches.
    pub count: usize,
}

impl Clusters {
    /// Patches whose seeds are at least `spacing` apart along the surface, so that none crosses a slit or a wall.
    pub fn new(mesh: &TriangleMesh, spacing: f64) -> Self {
        let fine = mesh.subdivided(FINENESS * spacing);
        let mut neighbours = vec![Vec::new(); fine.points.len()];
        for &[a, b, c] in &fine.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                neighbours[from as usize].push(to as usize);
            }
        }
        let mut distances = vec![f64::INFINITY; fine.points.len()];
        let mut labels = vec![0; fine.points.len()];
        let mut count = 0;
        // Each next seed is just out of reach of the earlier ones, which packs them evenly.
        let mut beyond = VecDeque::new();
        let mut unseen = 0..fine.points.len();
        while let Some(seed) = beyond.pop_front().or_else(|| unseen.next()) {
            if distances[seed] < spacing {
                continue;
            }
            (distances[seed], labels[seed]) = (0.0, count);
            // The bits of positive numbers rise as the numbers do.
            let mut front = BinaryHeap::from([Reverse((0_u64, seed))]);
            while let Some(Reverse((_, point))) = front.pop() {
                for &next in &neighbours[point] {
                    let distance =
                        distances[point] + (fine.points[next] - fine.points[point]).norm();
                    if distance < distances[next] {
                        (distances[next], labels[next]) = (distance, count);
                        if distance < spacing {
                            front.push(Reverse((distance.to_bits(), next)));
                        } else {
                            beyond.push_back(next);
                        }
                    }
                }
            }
            count += 1;
        }
        Self { fine, labels, count: count as usize }
    }

    /// The coarse mesh, which is closed if the surface was. Its points keep to the surface's creases.
    pub fn coarse(&self) -> TriangleMesh {
        let mut sums = vec![(Matrix3::zeros(), Vector::zeros()); self.count];
        for (triangle, corners) in self.fine.triangles.iter().enumerate() {
            let normal = self.fine.normal(triangle);
            let area = self.fine.area_vector(triangle).norm();
            let weight = (normal * normal.transpose() + Matrix3::identity() * CENTRING) * area;
            for &point in corners {
                let sum = &mut sums[self.labels[point as usize] as usize];
                *sum = (sum.0 + weight, sum.1 + weight * self.fine.points[point as usize]);
            }
        }
        let points =
            sums.iter().map(|(weight, pull)| weight.try_inverse().unwrap_or_default() * pull);
        // Two triangles that face opposite ways between the same points enclose nothing.
        let mut windings = BTreeMap::<[u32; 3], i32>::new();
        for mut triangle in dual(&self.fine, &self.labels) {
            let lowest = nalgebra::Vector3::from(triangle).imin();
            triangle.rotate_left(lowest);
            let [a, b, c] = triangle;
            *windings.entry([a, b.min(c), b.max(c)]).or_default() += if b < c { 1 } else { -1 };
        }
        let kept = windings.into_iter().filter(|entry| entry.1 != 0);
        let triangles =
            kept.map(|([a, b, c], winding)| if winding > 0 { [a, b, c] } else { [a, c, b] });
        compacted(TriangleMesh { points: points.collect(), triangles: triangles.collect() })
    }
}

fn dual(fine: &TriangleMesh, labels: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let labelled = fine.triangles.iter().map(|corners| corners.map(|point| labels[point as usize]));
    labelled.filter(|[a, b, c]| a != b && b != c && c != a)
}

fn compacted(mesh: TriangleMesh) -> TriangleMesh {
    mesh.subset(
        (0..mesh.triangles.len()).filter(|&triangle| mesh.normal(triangle) != Vector::zeros()),
    )
}

impl TriangleMesh {
    /// The distance from a point of a closed mesh's triangle to the far side of its wall, if that is within `reach`.
    pub fn depth_under(
        &self,
        locator: &Locator,
        triangle: usize,
        point: Vector,
        reach: f64,
    ) -> Option<f64> {
        let inward = -self.normal(triangle);
        let met = locator.crossings(point, inward * reach).into_iter();
        met.filter(|&(other, _)| self.area_vector(other).dot(&inward) > 0.0)
            .map(|(_, share)| share * reach)
            .next()
    }

    /// One coarse layer of triangles along the middle of a closed mesh whose walls are thinner than the `spacing`.
    #[must_use]
    pub fn mid_surface(&self, spacing: f64) -> Self {
        let locator = Locator::new(self);
        let mut seeds = RTree::<GeomWithData<[f64; 3], u32>>::new();
        let mut points = Vec::new();
        let patches = Clusters::new(self, spacing / 4.0);
        // One triangle stands for each way that a patch faces, so that a narrow rim is not passed over.
        let mut samples = BTreeMap::new();
        for (triangle, corners) in patches.fine.triangles.iter().enumerate() {
            let area = patches.fine.area_vector(triangle);
            let way = (area.iamax(), area[area.iamax()] > 0.0);
            samples.entry((patches.labels[corners[0] as usize], way)).or_insert(triangle);
        }
        let inset = RIM_INSET * spacing - RIM_OUTSET * self.mean_thickness();
        let middle = |sample: usize| {
            let (triangle, point) = locator.nearest(patches.fine.centre(sample));
            let depth = self.depth_under(&locator, triangle, point, spacing);
            (
                depth.is_some(),
                point - self.normal(triangle) * depth.map_or(inset, |depth| depth / 2.0),
            )
        };
        let mut middles: Vec<_> = samples.into_values().map(middle).collect();
        // The rims go first, or the layer would stop short of them.
        middles.sort_by_key(|&(is_on_face, _)| is_on_face);
        for (_, middle) in middles {
            if seeds.locate_within_distance(middle.into(), spacing * spacing).next().is_none() {
                seeds.insert(GeomWithData::new(middle.into(), points.len() as u32));
                points.push(middle);
            }
        }
        let nearest =
            |point: &Vector| seeds.nearest_neighbor((*point).into()).map_or(0, |seed| seed.data);
        let fine = &patches.fine;
        let labels: Vec<_> = fine.points.iter().map(nearest).collect();
        compacted(Self { points, triangles: dual(fine, &labels).collect() }).one_face()
    }

    /// Of a mesh whose two faces lie on the same points, the triangles of one face.
    fn one_face(&self) -> Self {
        let mut around = vec![Vec::new(); self.points.len()];
        for (triangle, corners) in self.triangles.iter().enumerate() {
            corners.iter().for_each(|&point| around[point as usize].push(triangle));
        }
        let mut normals = vec![Vector::zeros(); self.points.len()];
        let mut is_seen = vec![false; self.triangles.len()];
        let mut kept = Vec::new();
        // Two triangles on one side of an edge would overlap, and leave the air's equations with no solution.
        let mut sides = HashSet::new();
        for first in 0..self.triangles.len() {
            let mut pending = VecDeque::from([first]);
            while let Some(triangle) = pending.pop_front() {
                let corners = self.triangles[triangle].map(|point| point as usize);
                let normal = self.normal(triangle);
                let edges = [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3]));
                if !std::mem::replace(&mut is_seen[triangle], true)
                    && !edges.iter().any(|side| sides.contains(side))
                    && corners
                        .iter()
                        .all(|&point| normals[point].dot(&normal) >= -0.3 * normals[point].norm())
                {
                    kept.push(triangle);
                    sides.extend(edges);
                    for point in corners {
                        normals[point] += self.area_vector(triangle);
                        pending.extend(&around[point]);
                    }
                }
            }
        }
        self.subset(kept)
    }
}

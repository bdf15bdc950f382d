//! The shape of a block with tunnels.

use eigentone_model::{Patch, Solid, Tunnel};
use eigentone_outline::{Point, midpoints};
use nalgebra::Vector3;

use super::faces::Faces;
use super::surface::{Panel, Surface, SurfacePoint, View, circle, rectangle, up_x_y};

/// A tunnel within this share of its radius of another's image is its twin. That is rounding in
/// the last decimal, and moves no frequency by a hundredth of a cent.
const WELD: f64 = 1e-4;

/// A tunnel.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bore {
    /// The two axes that it does not follow.
    pub(crate) across: [usize; 2],
    pub(crate) centre_m: [f64; 2],
    pub(crate) radius_m: f64,
}

impl Bore {
    /// One that would lie under a patch on the top, to mark where the grid must be fine.
    pub(crate) fn under(Patch { centre_mm, radius_mm }: Patch) -> Self {
        Self { across: [0, 1], centre_m: centre_mm.map(|mm| mm / 1e3), radius_m: radius_mm / 1e3 }
    }

    /// The stretch of `axis` that lies inside it, at one place on another axis that it crosses.
    pub(crate) fn chord(&self, axis: usize, other: usize, at: f64) -> Option<[f64; 2]> {
        let place = [[axis, other], [other, axis]].iter().position(|&axes| axes == self.across)?;
        let half = (self.radius_m.powi(2) - (at - self.centre_m[1 - place]).powi(2)).sqrt();
        (half > 0.0).then(|| [self.centre_m[place] - half, self.centre_m[place] + half])
    }

    /// From its centre line to a point.
    fn offset(&self, point: Vector3<f64>) -> Vector3<f64> {
        (0..2)
            .map(|place| {
                Vector3::ith(self.across[place], point[self.across[place]] - self.centre_m[place])
            })
            .sum()
    }
}

/// A block with one corner at the origin.
#[derive(Debug, Clone)]
pub struct SolidShape {
    /// Along x, y and z.
    pub size_m: [f64; 3],
    pub(crate) bores: Vec<Bore>,
    pub(crate) faces: Faces,
}

impl SolidShape {
    pub(super) fn new(solid: &Solid) -> Self {
        let bore = |&Tunnel { axis, center_mm, radius_mm }: &Tunnel| Bore {
            across: axis.others(),
            ..Bore::under(Patch { centre_mm: center_mm, radius_mm })
        };
        Self {
            size_m: solid.size_mm.map(|mm| mm / 1e3),
            bores: solid.tunnels.iter().map(bore).collect(),
            faces: Faces::FREE,
        }
    }

    pub(super) fn is_mirrored(&self, axis: usize) -> bool {
        self.bores.iter().all(|bore| {
            let image_m = Point::from_fn(|place, _| match bore.centre_m[place] {
                at_m if bore.across[place] == axis => self.size_m[axis] - at_m,
                at_m => at_m,
            });
            self.bores.iter().any(|other| {
                (other.across, other.radius_m) == (bore.across, bore.radius_m)
                    && (Point::from(other.centre_m) - image_m).norm() <= WELD * bore.radius_m
            })
        })
    }

    pub(crate) fn contains(&self, point: Vector3<f64>) -> bool {
        (0..3).all(|axis| (0.0..=self.size_m[axis]).contains(&point[axis]))
            && self
                .bores
                .iter()
                .all(|bore| bore.offset(point).norm() >= bore.radius_m * (1.0 - 1e-9))
    }

    /// Each face's axis, and 0 or 1 for its side. The top comes first.
    fn faces() -> impl Iterator<Item = (usize, f64)> {
        [2, 1, 0].into_iter().flat_map(|axis| [(axis, 1.0), (axis, 0.0)])
    }

    fn on_face(&self, (axis, side): (usize, f64), mut position_m: Vector3<f64>) -> SurfacePoint {
        position_m[axis] = side * self.size_m[axis];
        SurfacePoint { position_m, normal: Vector3::ith(axis, 2.0 * side - 1.0) }
    }
}

impl Surface for SolidShape {
    fn size_m(&self) -> f64 {
        Vector3::from(self.size_m).norm()
    }

    fn breadth_m(&self) -> [f64; 2] {
        let mut sizes = self.size_m;
        sizes.sort_by(f64::total_cmp);
        [sizes[1], sizes[0]]
    }

    fn nearest(&self, fractions: [f64; 3]) -> SurfacePoint {
        let point = Vector3::from(fractions).component_mul(&Vector3::from(self.size_m));
        let on_wall = |bore: &Bore| {
            let outward = bore
                .offset(point)
                .try_normalize(1e-12)
                .unwrap_or(Vector3::ith(bore.across[0], 1.0));
            SurfacePoint {
                position_m: point - bore.offset(point) + outward * bore.radius_m,
                normal: -outward,
            }
        };
        let corners = (0..8).map(|corner| {
            Vector3::from_fn(|axis, _| f64::from(corner >> axis & 1) * self.size_m[axis])
        });
        let candidates = Self::faces()
            .map(|face| self.on_face(face, point))
            .chain(self.bores.iter().map(on_wall));
        let distance = |found: &SurfacePoint| (found.position_m - point).norm();
        candidates
            .chain(corners.map(|corner| self.on_face((2, corner.z / self.size_m[2]), corner)))
            .filter(|found| self.contains(found.position_m))
            .reduce(|best, next| if distance(&next) < distance(&best) - 1e-9 { next } else { best })
            .unwrap_or(self.on_face((2, 1.0), point))
    }

    fn area_m2(&self) -> f64 {
        let [x, y, z] = self.size_m;
        2.0 * (x * y + y * z + z * x)
    }

    /// The tunnels' walls are left out.
    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let mut panels = Vec::new();
        for face @ (axis, _) in Self::faces() {
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            for (across, width_m) in midpoints(self.size_m[u], size_m) {
                panels.extend(midpoints(self.size_m[v], size_m).map(|(up, height_m)| Panel {
                    centre: self.on_face(
                        face,
                        Vector3::ith(u, across * self.size_m[u])
                            + Vector3::ith(v, up * self.size_m[v]),
                    ),
                    area_m2: width_m * height_m,
                }));
            }
        }
        panels.retain(|panel| self.contains(panel.centre.position_m));
        panels
    }

    fn view(&self) -> View {
        let upright = self
            .bores
            .iter()
            .filter(|bore| bore.across == [0, 1])
            .map(|bore| circle(bore.centre_m.into(), bore.radius_m));
        let top = rectangle(Point::zeros(), Point::new(self.size_m[0], self.size_m[1]));
        View::from_above(std::iter::once(top).chain(upright).collect())
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let [x, y] = [0, 1].map(|axis| (place[axis] / self.size_m[axis]).clamp(0.0, 1.0));
        (self.nearest([x, y, 1.0]).position_m, up_x_y())
    }
}

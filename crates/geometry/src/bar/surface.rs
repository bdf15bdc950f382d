//! Points and panels on a bar's surface.

use nalgebra::Vector3;

use super::{BarShape, between, thickness_at};

/// A place on a body's surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SurfacePoint {
    /// Where it is.
    pub position_m: Vector3<f64>,
    /// The unit normal, pointing out.
    pub normal: Vector3<f64>,
}

/// A small, flat piece of surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Panel {
    /// Its centre.
    pub centre: SurfacePoint,
    /// Its area.
    pub area_m2: f64,
}

impl BarShape {
    /// The surface point nearest to fractions of the bounding box. At an edge, the top wins.
    pub fn nearest_surface(&self, fractions: [f64; 3]) -> SurfacePoint {
        let corners = self.corners();
        let height_m = corners.iter().map(|corner| corner[1]).fold(0.0, f64::max);
        let (x, y, z) = (
            fractions[0] * self.length_m,
            (fractions[1] - 0.5) * self.width_m,
            (fractions[2] - 1.0) * height_m,
        );
        let on_face = |[from, to]: [[f64; 2]; 2]| {
            let (dx, dz) = (to[0] - from[0], to[1] - from[1]);
            let share = ((x - from[0]) * dx + (z - from[1]) * dz) / (dx * dx + dz * dz);
            face_point([from, to], share.clamp(0.0, 1.0), y)
        };
        let on_side = (-z <= thickness_at(&corners, x)).then(|| self.side_point(x, y.signum(), z));
        let distance = |point: &SurfacePoint| (point.position_m - Vector3::new(x, y, z)).norm();
        let candidates = self.faces().into_iter().map(on_face).chain(on_side);
        candidates
            .reduce(|best, next| if distance(&next) < distance(&best) - 1e-9 { next } else { best })
            .expect("a bar has faces")
    }

    /// The whole surface, in panels no longer or wider than `size_m`.
    pub fn panels(&self, size_m: f64) -> Vec<Panel> {
        let midpoints = |extent_m: f64| {
            let pieces = (extent_m / size_m).ceil();
            (0..pieces as usize)
                .map(move |piece| ((piece as f64 + 0.5) / pieces, extent_m / pieces))
        };
        let mut panels = Vec::new();
        for face @ [from, to] in self.faces() {
            for (along, length_m) in midpoints((to[0] - from[0]).hypot(to[1] - from[1])) {
                panels.extend(midpoints(self.width_m).map(|(across, width_m)| Panel {
                    centre: face_point(face, along, (across - 0.5) * self.width_m),
                    area_m2: length_m * width_m,
                }));
            }
        }
        for ends in self.corners().windows(2) {
            for (along, length_m) in midpoints(ends[1][0] - ends[0][0]) {
                let [x, thickness] = between(ends[0], ends[1], along);
                for (down, height_m) in midpoints(thickness) {
                    let panel = |side| Panel {
                        centre: self.side_point(x, side, -down * thickness),
                        area_m2: length_m * height_m,
                    };
                    panels.extend([-1.0, 1.0].map(panel));
                }
            }
        }
        panels
    }

    /// The side view's edges, clockwise from the top.
    fn faces(&self) -> Vec<[[f64; 2]; 2]> {
        let mut outline = vec![[0.0, 0.0], [self.length_m, 0.0]];
        outline.extend(self.corners().iter().rev().map(|&[x, thickness]| [x, -thickness]));
        outline.push(outline[0]);
        outline.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    fn side_point(&self, x: f64, side: f64, z: f64) -> SurfacePoint {
        SurfacePoint {
            position_m: Vector3::new(x, side * self.width_m / 2.0, z),
            normal: Vector3::y() * side,
        }
    }
}

fn face_point([from, to]: [[f64; 2]; 2], share: f64, y: f64) -> SurfacePoint {
    let [x, z] = between(from, to, share);
    SurfacePoint {
        position_m: Vector3::new(x, y, z),
        normal: Vector3::new(from[1] - to[1], 0.0, to[0] - from[0]).normalize(),
    }
}

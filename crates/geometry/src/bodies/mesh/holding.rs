//! Where supports and masses meet a mesh. A patch is placed from above.

use eigentone_mesh::Vector;
use eigentone_model::{Grip, Invalid, Patch, Support};
use eigentone_outline::Point;

use super::shape::MeshShape;
use crate::fem::faces::Faces;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, disc, gauss};
use crate::surface::Surface;

impl MeshShape {
    /// The heights at which a line down through a place first enters the material, and first leaves it.
    pub(super) fn top_layer_m(&self, place_m: Point) -> Option<[f64; 2]> {
        let [low, high] = self.bounds_m;
        let drop_m = 3.0 * (high.z - low.z);
        let from_m = place_m.push(high.z + drop_m / 3.0);
        let met = self.locator().crossings(from_m, -Vector::z() * drop_m);
        let mut heights_m = met.iter().map(|&(triangle, share)| {
            (self.mesh().area_vector(triangle).z > 0.0, from_m.z - share * drop_m)
        });
        Some([heights_m.find(|met| met.0)?.1, heights_m.find(|met| !met.0)?.1])
    }

    /// The material of the top layer under a patch. Its weight fades out as (1 − r²/2a²)², which has the radius of
    /// gyration of an even disc of radius a, without the sharp rim that cells could not follow.
    fn material_under(&self, patch: Patch) -> WeightedPoints {
        let wider = Patch { radius_mm: std::f64::consts::SQRT_2 * patch.radius_mm, ..patch };
        let under =
            |(place_m, area): (Point, f64)| {
                let out = (place_m * 1e3 - Point::from(patch.centre_mm)).norm() / wider.radius_mm;
                let [top_m, foot_m] = self.top_layer_m(place_m)?;
                let count = (4.0 + 6.0 * (top_m - foot_m) / patch.radius_m()).min(40.0) as usize;
                Some(gauss([foot_m, top_m], count).map(move |(z, depth)| {
                    (place_m.push(z), area * (1.0 - out * out).powi(2) * depth)
                }))
            };
        disc(wider, 12, 40).filter_map(under).flatten().collect()
    }

    pub(super) fn apply(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        if let Some(patch) = support.patch() {
            return Load::of_support(support.grip, patch, None, self.material_under(patch))
                .map(Some);
        } else if support.grip != Grip::Clamped {
            return Err(Invalid::new(
                "type",
                "a rim or a face of this body can only be clamped; pin it at a patch, with at_mm",
            ));
        }
        let held = match support.from_mm {
            Some(_) => self.on_face(support)?,
            None => self
                .boundary
                .rims
                .get(support.hole.map_or(0, |hole| hole + 1))
                .cloned()
                .unwrap_or_default(),
        };
        if held.is_empty() {
            return Err(Invalid::new(
                "",
                "no rim or flat face of the body lies there; hold it at a patch, with at_mm",
            ));
        }
        held.into_iter().for_each(|triangle| self.is_held[triangle] = true);
        Ok(None)
    }

    /// The triangles that lie in the upright face of the bounding box that a support names.
    fn on_face(&self, support: &Support) -> Result<Vec<usize>, Invalid> {
        let mut faces = Faces::FREE;
        faces.hold(support, self.bounds_m[1].xy().into())?;
        let reach_m = 1e-5 * self.size_m();
        let is_on_face =
            |&triangle: &usize| {
                [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().any(|(axis, side)| {
                    faces.is_clamped(axis, side)
                        && self.mesh().corners(triangle).iter().all(|corner| {
                            (corner[axis] - self.bounds_m[side][axis]).abs() < reach_m
                        })
                })
            };
        Ok((0..self.is_held.len()).filter(is_on_face).collect())
    }
}

//! Filling the small openings of a surface.

use super::MendingFault;
use crate::TriangleMesh;
use crate::edges::loops;
use crate::polygon::{is_crack, triangulated};

/// A hole is small up to this share of the area of the surface that it is in. The open end of a tube that is less
/// than a hundred radii long is larger.
const SMALL: f64 = 0.005;

/// What was filled.
#[derive(Default)]
pub(super) struct Filled {
    pub(super) cracks: usize,
    pub(super) holes: usize,
}

/// Fills each crack, and each small hole unless the mesh `is_mid_surface`. A wall has its rim and its holes on purpose.
pub(super) fn fill(mesh: &mut TriangleMesh, is_mid_surface: bool) -> Result<Filled, MendingFault> {
    let mut filled = Filled::default();
    let area = mesh.area();
    for mut rim in loops(mesh.open_edges()) {
        rim.reverse();
        let lid = TriangleMesh { points: Vec::new(), triangles: triangulated(&mesh.points, &rim) };
        let lid_area: f64 = lid
            .triangles
            .iter()
            .map(|triangle| crate::polygon::area_vector(&mesh.points, triangle).norm())
            .sum();
        let is_small = lid_area <= SMALL * area;
        if is_small && is_crack(&mesh.points, &rim) {
            filled.cracks += 1;
        } else if is_mid_surface {
            continue;
        } else if is_small {
            filled.holes += 1;
        } else {
            return Err(MendingFault::Open(mesh.points[rim[0] as usize]));
        }
        mesh.triangles.extend(lid.triangles);
    }
    Ok(filled)
}

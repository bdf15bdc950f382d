//! The edges of a surface that polynomials follow badly.
//!
//! Stress is singular in a sharp inner corner, and all but so in a fillet that is far smaller than its cell. A slight
//! crease leaves a ripple of material that carries no load. No order short of the facets' own size can show that, so
//! its energy is estimated: a crease that turns by θ, at a spacing w, idles a volume of 0.0194·θ²w² for each length
//! (Asaro and Tiller's energy of a rippled surface, summed over a sawtooth's harmonics). Only the stress across the
//! crease counts, so the facets along a rod cost its bending nothing.

use eigentone_mesh::{TriangleMesh, Vector};

use super::fragment::Bounds;

/// An edge that turns less than this is flat.
const FLAT_RAD: f64 = 2e-3;
/// An edge that turns more than this is a corner, and not a ripple.
pub(super) const CORNER_RAD: f64 = 0.5;
/// The idle section of a crease, over θ²w².
const RIPPLE: f64 = 0.0194;
/// The same over θ²(h/p)², once a cell of size h and order p follows the longer harmonics.
const UNRESOLVED_RIPPLE: f64 = 0.08;
/// A fillet is tight if the cell is this many of its radii across.
const TIGHT_RADII: f64 = 1.5;

/// An edge where the surface turns.
pub(super) struct Crease {
    pub(super) ends_m: [Vector; 2],
    /// The angle, which is positive if the surface is convex there.
    pub(super) turn_rad: f64,
    /// The distance to the next edge.
    spacing_m: f64,
    /// The triangle on each side.
    pub(super) triangles: [usize; 2],
}

impl Crease {
    pub(super) fn all_of(mesh: &TriangleMesh) -> Vec<Self> {
        let turning = mesh
            .edges()
            .into_iter()
            .filter(|edge| edge.turn_rad.abs() > FLAT_RAD && edge.turn_rad < CORNER_RAD);
        let crease = |edge: eigentone_mesh::Edge| {
            let ends_m = edge.ends.map(|end| mesh.points[end as usize]);
            let least_m2 = edge
                .triangles
                .map(|triangle| mesh.area_vector(triangle).norm())
                .into_iter()
                .fold(f64::MAX, f64::min);
            // A fillet's first facet sets the spacing, and not the flat beside it.
            let spacing_m = edge.width.min(4.0 * least_m2 / (ends_m[1] - ends_m[0]).norm());
            Self { ends_m, turn_rad: edge.turn_rad, spacing_m, triangles: edge.triangles }
        };
        turning.map(crease).collect()
    }

    /// The length that lies in a box, or on its faces.
    pub(super) fn length_in(&self, [low, high]: Bounds) -> f64 {
        let [from, to] = self.ends_m;
        let margin_m = 1e-5 * (high - low).max();
        let [enters, leaves] = (0..3).fold([0.0_f64, 1.0], |[enters, leaves], axis| {
            let [a, b] = [low[axis] - margin_m, high[axis] + margin_m]
                .map(|at| (at - from[axis]) / (to[axis] - from[axis]));
            [enters.max(a.min(b)), leaves.min(a.max(b))]
        });
        (leaves - enters).max(0.0) * (to - from).norm()
    }

    /// The angle by which the crease makes an inner corner, as a cell of some size sees it. A tight outer crease
    /// counts against that, so that a rough surface has no corners on the whole.
    pub(super) fn corner_rad(&self, size_m: f64) -> f64 {
        let is_tight = -self.turn_rad > CORNER_RAD
            || self.turn_rad.abs() * size_m > TIGHT_RADII * self.spacing_m;
        if is_tight { -self.turn_rad } else { 0.0 }
    }

    /// The section of the material that the crease idles unseen, where a cell's size over its order is `resolution_m`.
    pub(super) fn idle_m2(&self, resolution_m: f64) -> f64 {
        let turn_rad = if self.turn_rad.abs() < CORNER_RAD { self.turn_rad } else { 0.0 };
        turn_rad.powi(2)
            * (RIPPLE * self.spacing_m.powi(2)).min(UNRESOLVED_RIPPLE * resolution_m.powi(2))
    }
}

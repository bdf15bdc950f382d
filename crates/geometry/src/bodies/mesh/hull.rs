//! A mesh's hull: a coarse copy of its surface or, if its wall is thin, of the middle of that.

use eigentone_mesh::{Clusters, TriangleMesh, Vector};

use super::shape::MeshShape;
use crate::surface::Surface;
use crate::surface::hull::{Facet, Hull, Symmetry};

/// Roughly the facets of a hull.
const FACETS: f64 = 1400.0;
/// The share of the air's load that so coarse a hull may miss. Acoustics' `open_air` tests hold this against
/// discs, a dome and a cup.
pub(super) const DOUBT: f64 = 0.06;
/// The same for a body with holes or slits, which the hull closes if they are narrower than its facets.
pub(super) const PIERCED_DOUBT: f64 = 0.2;
/// The area of a coarse triangle, over the square of its points' least spacing.
pub(super) const TRIANGLE_AREA: f64 = 0.6;
/// Facets that are longer than this many walls would not tell a wall's two faces apart.
const THIN_WALLS: f64 = 2.0;

impl MeshShape {
    /// The spacing of points that gives the whole surface about so many triangles.
    pub(super) fn spacing_m(&self, triangles: f64) -> f64 {
        (self.area_m2 / (TRIANGLE_AREA * triangles)).sqrt()
    }

    /// Whether coarse triangles at a spacing must stand for the middle of the wall. A rod has no such middle.
    pub(super) fn is_thin_at(&self, spacing_m: f64) -> bool {
        spacing_m > THIN_WALLS * self.wall_m() && self.breadth_m()[0] > 3.0 * spacing_m
    }

    pub(super) fn coarse_hull(&self) -> Hull {
        let spacing_m = self.spacing_m(FACETS);
        let is_thin = self.is_thin_at(spacing_m);
        let coarse = if is_thin {
            self.mesh().mid_surface(spacing_m * 0.8)
        } else {
            Clusters::new(self.mesh(), spacing_m).coarse()
        };
        let facet = |[a, b, c]: [Vector; 3]| {
            let facet = Facet::new([a, b, c, c]);
            Facet { moved_by_m: Some(self.locator().nearest(facet.centre_m).1), ..facet }
        };
        let within = if is_thin { Vec::new() } else { self.points_within(&coarse) };
        Hull {
            facets: coarse.all_corners().map(facet).collect(),
            symmetry: Symmetry::Mirrors([None; 2]),
            is_thin,
            girth_m: within.iter().map(|found| found.1).fold(0.0, f64::max),
            within_m: within.into_iter().map(|found| found.0).collect(),
        }
    }

    /// Points inside a coarse mesh, each with the thickness of the material there.
    fn points_within(&self, coarse: &TriangleMesh) -> Vec<(Vector, f64)> {
        let locator = eigentone_mesh::Locator::new(coarse);
        let under = |(index, (triangle, point_m)): (usize, (usize, Vector))| {
            let depth_m = coarse.depth_under(&locator, triangle, point_m, self.size_m())?;
            let share = 0.3 + 0.4 * crate::surface::hull::scattered(index)[0];
            Some((
                point_m - coarse.normal(triangle) * (share * depth_m),
                depth_m.min(4.0 * self.wall_m()),
            ))
        };
        coarse
            .sampled(coarse.triangles.len() / 12)
            .into_iter()
            .enumerate()
            .filter_map(under)
            .collect()
    }
}

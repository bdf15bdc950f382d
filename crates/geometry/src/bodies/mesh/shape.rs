//! A body that is given by the triangles of its surface.

use std::sync::{Arc, OnceLock};

use eigentone_mesh::{Locator, TriangleMesh, Vector};
use eigentone_model::{Facets, Invalid, MeshPart, limits};

use crate::boundary::{Boundary, Source};
use crate::fem::morph::Morph;

/// The share of a surface that an offset may fold over. A scan has slivers that any offset folds.
const MAX_FOLDED_SHARE: f64 = 1e-3;

/// One connected piece of material, in metres.
#[derive(Clone)]
pub struct MeshShape {
    pub(super) boundary: Arc<Boundary>,
    locator: Arc<OnceLock<Locator>>,
    /// Whether each triangle is clamped.
    pub(super) is_held: Vec<bool>,
    pub(super) bounds_m: [Vector; 2],
    pub(super) volume_m3: f64,
    pub(super) area_m2: f64,
}

impl std::fmt::Debug for MeshShape {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a mesh of {} triangles within {:?}", self.is_held.len(), self.bounds_m)
    }
}

/// One part of a mesh body.
#[derive(Clone)]
struct OfFacets {
    facets: Facets,
    part: usize,
}

impl OfFacets {
    fn middle_or_surface(&self) -> TriangleMesh {
        let place = self.facets.placement();
        let part: &MeshPart = &self.facets.parts[self.part];
        TriangleMesh::from(part).mapped(|point| Vector::from(place(point.into())) / 1e3)
    }

    fn closed(&self, given: &TriangleMesh) -> TriangleMesh {
        match (self.facets.thickness_mm, self.facets.offset_mm) {
            (Some(mm), _) => given.thickened(mm / 1e3),
            (_, Some(mm)) => given.offset(|_| mm / 1e3),
            _ => given.clone(),
        }
    }
}

impl Source for OfFacets {
    fn parameters(&self) -> Box<dyn std::any::Any + Send + Sync> {
        Box::new(self.clone())
    }

    fn points_after(&self, morph: &Morph) -> Option<Vec<Vector>> {
        let after: &Self = morph.element_parameters.downcast_ref()?;
        Some(after.closed(&after.middle_or_surface()).points)
    }
}

impl MeshShape {
    /// The shape within a boundary, or why that is too thin to solve.
    pub(crate) fn new(boundary: Boundary) -> Result<Self, String> {
        let mesh = &boundary.mesh;
        if !(mesh.extent().max() / limits::MESH_SLENDERNESS..).contains(&mesh.mean_thickness()) {
            return Err(format!(
                "leaves a wall that is less than 1/{} of the body's size",
                limits::MESH_SLENDERNESS
            ));
        }
        Ok(Self {
            is_held: vec![false; mesh.triangles.len()],
            bounds_m: mesh.bounds(),
            volume_m3: mesh.volume(),
            area_m2: mesh.area(),
            locator: Arc::default(),
            boundary: boundary.into(),
        })
    }

    pub(crate) fn all_of(facets: &Facets) -> Result<Vec<Self>, Invalid> {
        let of_part = |part: usize| {
            let source = OfFacets { facets: facets.clone(), part };
            let given = source.middle_or_surface();
            let mesh = source.closed(&given);
            let field = match (facets.thickness_mm, facets.offset_mm) {
                (Some(_), _) => "thickness_mm".into(),
                (_, Some(_)) => "offset_mm".into(),
                _ => format!("parts[{part}]"),
            };
            if mesh.folded_share(&given) > MAX_FOLDED_SHARE {
                return Err(Invalid::new(
                    field,
                    "is too much for the surface's tightest curves, which would fold over",
                ));
            }
            let rims = if facets.thickness_mm.is_some() { given.rims() } else { Vec::new() };
            if facets.thickness_mm.is_none() && !given.open_edges().is_empty() {
                return Err(Invalid::new(
                    "thickness_mm",
                    "is missing, and an open surface needs one",
                ));
            }
            Self::new(Boundary {
                mesh,
                rims,
                is_faceted: !facets.corrected,
                source: Box::new(source),
            })
            .map_err(|cause| Invalid::new(field, cause))
        };
        (0..facets.parts.len()).map(of_part).collect()
    }

    pub(super) fn mesh(&self) -> &TriangleMesh {
        &self.boundary.mesh
    }

    pub(super) fn locator(&self) -> &Locator {
        self.locator.get_or_init(|| Locator::new(self.mesh()))
    }

    /// Twice the volume over the area, which is the thickness of a thin wall and the radius of a rod.
    pub(super) fn wall_m(&self) -> f64 {
        2.0 * self.volume_m3 / self.area_m2
    }
}

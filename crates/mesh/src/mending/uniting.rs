//! The one surface round pieces that overlap, so that no material counts twice.

use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};

use super::MendingFault;
use crate::{TriangleMesh, Vector};

/// The surface round all that a closed mesh winds round, unless the mesh is that already.
pub(super) fn united(
    mesh: &TriangleMesh,
    has_buried_piece: bool,
) -> Result<Option<TriangleMesh>, MendingFault> {
    let given = Manifold::from_mesh_gl64_robust(&MeshGL64 {
        num_prop: 3,
        vert_properties: mesh.points.iter().flatten().copied().collect(),
        tri_verts: mesh.triangles.iter().flatten().map(|&point| point.into()).collect(),
        ..MeshGL64::default()
    });
    if !has_buried_piece && !given.has_self_intersections() {
        return Ok(None);
    }
    let solid = given.rebuild_solid(WindingRule::Positive);
    if solid.status() != Error::NoError {
        return Err(MendingFault::Tangled);
    }
    let rebuilt = solid.get_mesh_gl64(-1);
    let points = rebuilt.vert_properties.chunks(rebuilt.num_prop as usize);
    let triangles = rebuilt.tri_verts.as_chunks().0.iter();
    Ok(Some(TriangleMesh {
        points: points.map(|point| Vector::from_row_slice(&point[..3])).collect(),
        triangles: triangles.map(|corners: &[u64; 3]| corners.map(|point| point as u32)).collect(),
    }))
}

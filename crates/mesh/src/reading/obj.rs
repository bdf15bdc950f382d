//! Wavefront OBJ files.

use super::{of_polygons, place};
use crate::{TriangleMesh, Vector};

pub(super) fn read(bytes: &[u8]) -> Result<TriangleMesh, String> {
    // Rhino ends a line with a backslash where the statement goes on.
    let text = encoding_rs::UTF_8
        .decode(bytes)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace("\\\n", " ");
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
            .map_err(|error| format!("is not a sound OBJ file: {error}"))?;
    let mut whole = TriangleMesh::default();
    for tobj::Model { mesh, .. } in models {
        let points =
            mesh.positions.as_chunks().0.iter().map(|&point: &[f64; 3]| Vector::from(point));
        let mut rest = mesh.indices.as_slice();
        // The counts are left out when every face is a triangle.
        let counts = mesh.face_arities.iter().copied().chain(std::iter::repeat(3));
        let polygons = counts.map_while(|count| rest.split_off(..count as usize));
        place(
            &mut whole,
            &of_polygons(points.collect(), polygons)?,
            &nalgebra::Matrix4::identity(),
        )?;
    }
    Ok(whole)
}

//! STL files, in binary and in text.

use std::io::Cursor;

use super::check_count;
use crate::{TriangleMesh, Vector};

const HEADER_BYTES: usize = 80;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8]) -> Result<TriangleMesh, String> {
    // A binary header may begin with "solid" as text does, so the count after it decides.
    let count = bytes
        .get(HEADER_BYTES..)
        .and_then(<[u8]>::first_chunk)
        .map(|&count| u32::from_le_bytes(count) as u64);
    let is_binary = count.is_some_and(|count| {
        HEADER_BYTES as u64 + 4 + count * TRIANGLE_BYTES as u64 <= bytes.len() as u64
    });
    let plain = if is_binary {
        [&[0; HEADER_BYTES], &bytes[HEADER_BYTES..]].concat()
    } else {
        one_solid(bytes)?
    };
    let mut source = Cursor::new(plain);
    let fault = |error: std::io::Error| format!("is not a sound STL file: {error}");
    let mut triangles = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut source).map_err(fault)? {
        triangles.push(
            triangle.map_err(fault)?.vertices.map(|vertex| Vector::from(vertex.0.map(f64::from))),
        );
        check_count(triangles.len())?;
    }
    Ok(TriangleMesh::of_corners(triangles))
}

/// A text file as `stl_io` takes it: one solid, in lower case, whose normals are numbers.
fn one_solid(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0.to_ascii_lowercase();
    if !text.trim_start().starts_with("solid") || !text.contains("endsolid") {
        return Err("is not an STL file, or was cut short".into());
    }
    let mut plain = String::from("solid all\n");
    for line in text.split(['\n', '\r']).map(str::trim) {
        if !line.is_empty() && !line.trim_start_matches("end").starts_with("solid") {
            plain += if line.starts_with("facet") { "facet normal 0 0 0" } else { line };
            plain.push('\n');
        }
    }
    Ok((plain + "endsolid all\n").into_bytes())
}

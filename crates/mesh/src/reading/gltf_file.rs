//! glTF scenes, as one `.glb` or as a `.gltf` with its buffers. Their unit is the metre.

use base64::Engine;
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic};
use nalgebra::Matrix4;

use super::{Sibling, check_count, of_polygons, place, visit};
use crate::{TriangleMesh, Vector};

pub(super) fn read(bytes: &[u8], sibling: Sibling<'_>) -> Result<TriangleMesh, String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let fault = |error: gltf::Error| format!("is not a sound glTF file: {error}");
    // The crate subtracts the header's 12 bytes from this length without looking.
    if bytes.starts_with(b"glTF")
        && bytes
            .get(8..)
            .and_then(<[u8]>::first_chunk)
            .is_none_or(|&length| u32::from_le_bytes(length) < 12)
    {
        return Err("is not a sound glTF file: its header is damaged".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(fault)?;
    let mut root = document.into_json();
    // Extensions for colours and lights do not change the shape.
    root.extensions_required
        .retain(|name| name.contains("compression") || name.contains("quantization"));
    if let Some(name) = root.extensions_required.first() {
        return Err(format!("packs its meshes by {name}; export it again without compression"));
    }
    let accessors = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    // The crate's validation looks these up before it has checked them.
    if accessors.into_iter().any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err("is not a sound glTF file: a mesh names an accessor that is missing".into());
    }
    let document = gltf::Document::from_json(root).map_err(fault)?;
    let load = |buffer: gltf::Buffer<'_>| match buffer.source() {
        Source::Bin => Ok(blob.clone().unwrap_or_default()),
        Source::Uri(uri) => {
            match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
                Some((_, text)) => base64::prelude::BASE64_STANDARD
                    .decode(text)
                    .map_err(|error| format!("has a damaged buffer: {error}")),
                None => sibling(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
            }
        }
    };
    let buffers = document.buffers().map(load).collect::<Result<Vec<_>, String>>()?;
    let scene = document.default_scene().or(document.scenes().next());
    let roots = scene.iter().flat_map(gltf::Scene::nodes);
    let mut pending: Vec<_> = roots.map(|node| (node, Matrix4::identity(), 0)).collect();
    let mut whole = TriangleMesh::default();
    let mut visits = 0;
    while let Some((node, outer, depth)) = pending.pop() {
        visit(&mut visits, depth)?;
        let transform = outer * Matrix4::from(node.transform().matrix()).cast::<f64>();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            place(&mut whole, &triangles(&primitive, &buffers)?, &transform)?;
        }
        pending.extend(node.children().map(|child| (child, transform, depth + 1)));
    }
    Ok(whole)
}

/// Whether an accessor has one of some types, and lies within its buffer. The crate's reader assumes both.
fn is_readable(accessor: &Accessor<'_>, dimensions: Dimensions, types: &[DataType]) -> bool {
    let fits = accessor.view().is_some_and(|view| {
        let stride = view.stride().unwrap_or(accessor.size());
        let end = stride.saturating_mul(accessor.count()).saturating_add(accessor.offset());
        stride >= accessor.size()
            && end.saturating_add(view.offset()).saturating_add(view.length()) < isize::MAX as usize
    });
    fits && accessor.count() > 0
        && accessor.sparse().is_none()
        && accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
}

fn triangles(primitive: &Primitive<'_>, buffers: &[Vec<u8>]) -> Result<TriangleMesh, String> {
    let damaged =
        || String::from("is not a sound glTF file: a mesh's points or faces cannot be read");
    let has_points = primitive
        .get(&Semantic::Positions)
        .is_some_and(|points| is_readable(&points, Dimensions::Vec3, &[DataType::F32]));
    let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
    if !has_points
        || primitive
            .indices()
            .is_some_and(|indices| !is_readable(&indices, Dimensions::Scalar, &whole_numbers))
    {
        return Err(damaged());
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let points: Vec<_> = reader
        .read_positions()
        .ok_or_else(damaged)?
        .map(|point| Vector::from(point.map(f64::from)))
        .collect();
    let corners: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or_else(damaged)?.into_u32().collect(),
        None => (0..points.len() as u32).collect(),
    };
    check_count(corners.len() / 3)?;
    let threes = corners.array_windows();
    let faces: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => threes
            .enumerate()
            .map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => threes.map(|&[_, b, c]| [corners[0], b, c]).collect(),
        _ => Vec::new(),
    };
    of_polygons(points, faces)
}

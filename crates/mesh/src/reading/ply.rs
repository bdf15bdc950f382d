//! PLY files, in binary and in text.

use itertools::Itertools;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::of_polygons;
use crate::{TriangleMesh, Vector};

/// A vertex or a face.
struct Element {
    place: Vector,
    corners: Vec<u32>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { place: Vector::repeat(f64::NAN), corners: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        if let Some(axis) = ["x", "y", "z"].iter().position(|&axis| axis == name) {
            self.place[axis] = match property {
                Property::Float(at) => at.into(),
                Property::Double(at) => at,
                Property::Int(at) => at.into(),
                Property::Short(at) => at.into(),
                _ => f64::NAN,
            };
        } else if ["vertex_indices", "vertex_index"].contains(&name) {
            self.corners = match property {
                Property::ListUInt(corners) => corners,
                Property::ListInt(corners) => corners.into_iter().map(i32::cast_unsigned).collect(),
                Property::ListUShort(corners) => corners.into_iter().map(Into::into).collect(),
                Property::ListShort(corners) => {
                    corners.into_iter().map(|at| at.cast_unsigned().into()).collect()
                }
                Property::ListUChar(corners) => corners.into_iter().map(Into::into).collect(),
                _ => Vec::new(),
            };
        }
        PropertyAccessResult::Set
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<TriangleMesh, String> {
    let mut bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let ply = Parser::<Element>::new()
        .read_ply(&mut bytes)
        // The message ends with the parser's own state, which means nothing to a user.
        .map_err(|error| {
            format!(
                "is not a sound PLY file: {}",
                error.to_string().lines().take_while(|line| !line.contains("Error:")).join(" ")
            )
        })?;
    let [vertices, faces] =
        ["vertex", "face"].map(|name| ply.payload.get(name).into_iter().flatten());
    of_polygons(vertices.map(|vertex| vertex.place).collect(), faces.map(|face| &face.corners))
}

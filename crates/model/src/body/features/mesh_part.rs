//! The triangles of one piece of a body that came from a mesh.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One piece of a mesh. A copy shares its numbers.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Packed", into = "Packed")]
pub struct MeshPart {
    points: Arc<[[f64; 3]]>,
    triangles: Arc<[[u32; 3]]>,
    bounds: [[f64; 3]; 2],
}

/// One piece of a mesh, as `import` writes it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a part of a mesh")]
struct Packed {
    /// The x, y and z of each point, as little-endian 64-bit floats in Base64.
    points: String,
    /// The three points of each triangle, counted from 0, as little-endian 32-bit integers in Base64.
    triangles: String,
}

impl MeshPart {
    /// The part with some triangles, whose corners must be among the points.
    pub fn new(points: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = bounds(points.iter().copied());
        Self { points: points.into(), triangles: triangles.into(), bounds }
    }

    /// The points, before the body is brought to its size.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The points of each triangle, anticlockwise as seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The low and the high corner of the box round some parts' points.
    pub fn bounds(parts: &[Self]) -> [[f64; 3]; 2] {
        bounds(parts.iter().flat_map(|part| part.bounds))
    }
}

fn bounds(points: impl Iterator<Item = [f64; 3]>) -> [[f64; 3]; 2] {
    points.fold([[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]], |[low, high], point| {
        [
            [0, 1, 2].map(|axis| low[axis].min(point[axis])),
            [0, 1, 2].map(|axis| high[axis].max(point[axis])),
        ]
    })
}

impl PartialEq for MeshPart {
    /// An editor compares its documents at every frame, so copies are known without reading them.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.points, &other.points)
            || (self.points == other.points && self.triangles == other.triangles)
    }
}

impl From<MeshPart> for Packed {
    fn from(part: MeshPart) -> Self {
        let points: Vec<_> = part.points.iter().flatten().flat_map(|at| at.to_le_bytes()).collect();
        let triangles: Vec<_> =
            part.triangles.iter().flatten().flat_map(|at| at.to_le_bytes()).collect();
        Self {
            points: BASE64_STANDARD.encode(points),
            triangles: BASE64_STANDARD.encode(triangles),
        }
    }
}

impl TryFrom<Packed> for MeshPart {
    type Error = String;

    fn try_from(packed: Packed) -> Result<Self, String> {
        let points = triples("points", &packed.points, f64::from_le_bytes)?;
        let triangles = triples("triangles", &packed.triangles, u32::from_le_bytes)?;
        if !points.iter().flatten().all(|at| at.abs() < 1e15) {
            Err("one of its points is not a finite place".into())
        } else if triangles.is_empty()
            || triangles.iter().flatten().any(|&at| at as usize >= points.len())
        {
            Err("it has no triangles, or one names a point that is missing".into())
        } else {
            Ok(Self::new(points, triangles))
        }
    }
}

fn triples<Number, const BYTES: usize>(
    field: &str,
    text: &str,
    number: fn([u8; BYTES]) -> Number,
) -> Result<Vec<[Number; 3]>, String> {
    let bytes = BASE64_STANDARD.decode(text).ok().filter(|bytes| bytes.len() % (3 * BYTES) == 0);
    let bytes = bytes.ok_or(format!("its {field} are damaged; import the mesh again"))?;
    Ok(bytes
        .as_chunks::<BYTES>()
        .0
        .as_chunks::<3>()
        .0
        .iter()
        .map(|triple| triple.map(number))
        .collect())
}

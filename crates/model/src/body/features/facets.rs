//! The triangles that a body is given by, and the size that they are brought to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mesh_part::MeshPart;

/// A body of any shape, whose bounding box has one corner at the origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Facets {
    /// The size along x, y and z that the triangles are stretched to.
    pub size_mm: [f64; 3],
    /// The thickness of a wall that has the triangles as its middle. When absent, they enclose the material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness_mm: Option<f64>,
    /// A layer that is added to every face of a closed mesh, or taken off if it is negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset_mm: Option<f64>,
    /// Whether the triangles were fitted to exact surfaces, so that their flatness moves no pitch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
    /// The separate pieces, each of which rings on its own.
    pub parts: Vec<MeshPart>,
}

impl Facets {
    /// Some parts whose points are in millimetres, at their own size.
    pub fn new(parts: Vec<MeshPart>) -> Self {
        let [low, high] = MeshPart::bounds(&parts);
        let size_mm = [0, 1, 2].map(|axis| ((high[axis] - low[axis]) * 1e6).round() / 1e6);
        Self { size_mm, thickness_mm: None, offset_mm: None, corrected: false, parts }
    }

    /// A function that takes a part's point to its place in the body, in millimetres.
    pub fn placement(&self) -> impl Fn([f64; 3]) -> [f64; 3] + use<> {
        let [low, high] = MeshPart::bounds(&self.parts);
        let factors = [0, 1, 2].map(|axis| {
            self.size_mm[axis] / (high[axis] - low[axis]).max(f64::MIN_POSITIVE.sqrt())
        });
        move |point| [0, 1, 2].map(|axis| (point[axis] - low[axis]) * factors[axis])
    }
}

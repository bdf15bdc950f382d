//! A round hole right through a box.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::named_enum;

/// A round hole along one axis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a tunnel")]
pub struct Tunnel {
    /// The way that it runs.
    pub axis: Axis,
    /// Its other two coordinates, in the order x, y, z.
    pub center_mm: [f64; 2],
    /// Its radius.
    pub radius_mm: f64,
}

named_enum! {
    /// A direction.
    Axis "axis" { X "x", Y "y", Z "z" }
}

impl Axis {
    /// The indices of the other two, in rising order.
    pub fn others(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self as usize]
    }
}

//! Where a body is struck.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Body;
use crate::invalid::{Invalid, within};

/// A place on a body, relative to its size so that it survives tuning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a strike")]
pub struct Strike {
    /// Fractions of the bounding box, snapped to the nearest surface. Two mean the top or,
    /// on a revolved body, (r, z).
    /// On a plate or a flat beam in 3-D, a third fraction of about a half means a side.
    pub at: Vec<f64>,
    /// Which part, from 0; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// The direction of the force; straight into the surface when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<[f64; 3]>,
}

impl Strike {
    /// Straight into the first part, at fractions of its bounding box.
    pub fn at(fractions: Vec<f64>) -> Self {
        Self { at: fractions, part: None, direction: None }
    }

    /// A strike just off the centre, for a part that has no place of its own.
    pub fn off_centre() -> Self {
        Self::at(vec![0.45, 0.5])
    }

    /// This strike, moved along the line through the middle: to there at −1, and near the edge at 1.
    #[must_use]
    pub fn slid(&self, place: f64) -> Self {
        // A held edge does not move, so the strike stops short of any edge.
        const NEAR_EDGE: f64 = 0.47;
        let offsets = [self.at[0] - 0.5, self.at[1] - 0.5];
        let from = offsets[0].abs().max(offsets[1].abs());
        let way = if from > 1e-6 { offsets.map(|offset| offset / from) } else { [-1.0, 0.0] };
        let to = from + place * if place < 0.0 { from } else { (NEAR_EDGE - from).max(0.0) };
        let mut slid = self.clone();
        slid.at.iter_mut().zip(way).for_each(|(at, way)| *at += way * (to - from));
        slid
    }

    /// The place as fractions along x, y and z.
    pub fn fractions(&self) -> [f64; 3] {
        std::array::from_fn(|axis| self.at.get(axis).copied().unwrap_or(1.0))
    }

    /// Checks that the strike names a place in the bounding box, and a direction.
    pub fn validate(&self, body: &Body) -> Result<(), Invalid> {
        body.check_part(self.part)?;
        if !(2..=3).contains(&self.at.len()) {
            return Err(Invalid::new("at", "needs two or three fractions, such as 0.45, 0.5"));
        }
        self.at.iter().try_for_each(|&fraction| within("at", fraction, 0.0..=1.0))?;
        if let Some([x, y, z]) = self.direction {
            within("direction (its length)", x.hypot(y).hypot(z), 1e-9..=1e9)?;
        }
        Ok(())
    }
}

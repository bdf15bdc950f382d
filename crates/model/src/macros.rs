//! The large controls that a player turns. They change how solved modes are heard, and need no solve.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within};
use crate::limits;

/// Size, ring, hardness and place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct Macros {
    /// The body is heard as if every length were multiplied by this, so 2 is an octave lower and twice as long.
    pub size: f64,
    /// The factor on every decay time.
    pub ring: f64,
    /// The factor by which a mallet's contact or a pluck's release is shorter.
    pub hardness: f64,
    /// Moves the touch from its own place, at 0, to the body's middle, at −1, or near its edge, at 1.
    pub place: f64,
}

impl Default for Macros {
    fn default() -> Self {
        Self { size: 1.0, ring: 1.0, hardness: 1.0, place: 0.0 }
    }
}

impl Macros {
    /// A design's controls, within those of its ensemble.
    #[must_use]
    pub fn within(self, outer: Self) -> Self {
        Self {
            size: self.size * outer.size,
            ring: self.ring * outer.ring,
            hardness: self.hardness * outer.hardness,
            place: (self.place + outer.place).clamp(-1.0, 1.0),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("macros.size", self.size, limits::SIZE_FACTOR)?;
        within("macros.ring", self.ring, limits::RING_FACTOR)?;
        within("macros.hardness", self.hardness, limits::HARDNESS_FACTOR)?;
        within("macros.place", self.place, -1.0..=1.0)
    }
}

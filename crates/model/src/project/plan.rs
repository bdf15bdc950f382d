//! How a set is to be made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within, within_if_given};
use crate::json::{is_default, named_enum};
use crate::{DEFAULT_A4_HZ, limits};

/// How a set is to be made. Each piece that is designed again at the bench keeps to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, expecting = "a plan")]
pub struct Plan {
    /// The temperature at which the instrument is to be in tune.
    pub temperature_c: f64,
    /// How near to its target a finished note must be. An overtone may be two and a half times as far.
    pub tolerance_cents: f64,
    /// The pitch of A4, by which a tuner's readings are understood.
    pub a4_hz: f64,
    /// The least space between neighbouring pieces.
    pub gap_mm: f64,
    /// The order of the pieces, from the player's left.
    pub order: Order,
    /// The least thickness that an arch may leave; a fifth of the blank's when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_mm: Option<f64>,
    /// The radius of the cutter that mills the arches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cutter_mm: Option<f64>,
    /// Whether the last two holes of each key that is cut from sheet are its mounting holes.
    #[serde(skip_serializing_if = "is_default")]
    pub has_mounting_holes: bool,
}

named_enum! {
    /// The order of a set's notes. A kalimba and a tongue drum alternate, with the lowest in the middle.
    Order "order" { Rising "rising", Alternating "alternating" }
}

impl Order {
    /// The indices of some rising notes, from the player's left.
    pub fn arranged(self, count: usize) -> Vec<usize> {
        match self {
            Self::Rising => (0..count).collect(),
            Self::Alternating => (1..count).step_by(2).rev().chain((0..count).step_by(2)).collect(),
        }
    }
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            temperature_c: 20.0,
            tolerance_cents: 2.0,
            a4_hz: DEFAULT_A4_HZ,
            gap_mm: 8.0,
            order: Order::Rising,
            floor_mm: None,
            cutter_mm: None,
            has_mounting_holes: false,
        }
    }
}

impl Plan {
    /// Checks each figure against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        within("temperature_c", self.temperature_c, limits::TEMPERATURE_C)?;
        within("tolerance_cents", self.tolerance_cents, limits::TOLERANCE_CENTS)?;
        within("a4_hz", self.a4_hz, limits::A4_HZ)?;
        within("gap_mm", self.gap_mm, limits::SPACE_MM)?;
        within_if_given("floor_mm", self.floor_mm, limits::THICKNESS_MM)?;
        within_if_given("cutter_mm", self.cutter_mm, limits::SIZE_MM)
    }
}

#[test]
fn a_kalimba_has_its_second_note_left_of_its_first() {
    assert_eq!(Order::Alternating.arranged(6), [5, 3, 1, 0, 2, 4]);
}

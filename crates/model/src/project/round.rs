//! The taps on a piece between one cut and the next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, check_count, within};
use crate::json::named_enum;
use crate::{Design, limits};

/// The taps that were made on a piece before one cut, and that cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a round")]
pub struct Round {
    /// The design that the piece was cut to before these taps. Without one, the piece is as the last round left it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<Design>,
    /// The taps, the earliest first.
    pub taps: Vec<TapRecord>,
    /// The places that the advice then said to cut. It is absent until advice is asked for, and empty if there was
    /// nothing to cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<Vec<CutRecord>>,
}

/// What one tap showed of a piece's tuned partials.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a tap")]
pub struct TapRecord {
    /// The piece's temperature.
    pub temperature_c: f64,
    /// The partials that were heard.
    pub readings: Vec<Reading>,
}

/// One partial of one tap.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a reading")]
pub struct Reading {
    /// Which of the design's targets it is, counted from 1 through all of its contacts.
    #[serde(deserialize_with = "crate::json::whole_number")]
    pub partial: usize,
    /// The frequency that was heard, at the tap's temperature.
    pub hz: f64,
    /// The distance within which the true frequency should lie.
    pub doubt_cents: f64,
}

/// One place of an advised cut.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a cut")]
pub struct CutRecord {
    /// What was to be done.
    pub action: Action,
    /// Where: along a bar, on a sheet, or on a profile.
    pub at_mm: [f64; 2],
    /// How much, in the action's own unit: millimetres, grams, or percent of a tension.
    pub amount: f64,
    /// What that amount does to each partial of the drawing.
    pub expected_cents: Vec<f64>,
}

named_enum! {
    /// A way to move a piece's pitch by hand. Most are measured in millimetres. `weight` is in grams, and
    /// `tighten` and `slacken` are in percent.
    Action "action" {
        Thin "thin", Edge "edge", Shorten "shorten", Lengthen "lengthen", Slit "slit", Weight "weight",
        Pocket "pocket", Tighten "tighten", Slacken "slacken"
    }
}

impl Round {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        check_count("taps", self.taps.len(), limits::TAPS)?;
        Invalid::among("taps", &self.taps, TapRecord::validate)?;
        self.template
            .iter()
            .try_for_each(Design::validate)
            .map_err(|fault| fault.under("template"))?;
        let cut = self.cut.as_deref().unwrap_or_default();
        check_count("cut", cut.len(), limits::LISTED)?;
        Invalid::among("cut", cut, |place| {
            place.at_mm.iter().try_for_each(|&mm| within("at_mm", mm, limits::PLACE_MM))?;
            check_count("expected_cents", place.expected_cents.len(), limits::LISTED)?;
            place
                .expected_cents
                .iter()
                .try_for_each(|&cents| within("expected_cents", cents, -1e4..=1e4))?;
            within("amount", place.amount, limits::MASS_G)
        })
    }
}

impl TapRecord {
    fn validate(&self) -> Result<(), Invalid> {
        within("temperature_c", self.temperature_c, limits::TEMPERATURE_C)?;
        check_count("readings", self.readings.len(), limits::LISTED)?;
        Invalid::among("readings", &self.readings, |reading| {
            within("partial", reading.partial as f64, 1.0..=limits::LISTED as f64)?;
            within("hz", reading.hz, limits::FREQUENCY_HZ)?;
            within("doubt_cents", reading.doubt_cents, 0.001..=1200.0)
        })
    }
}

//! The real piece that is being made for one member of a set.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Round;
use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::json::named_enum;
use crate::{Design, Material, limits};

named_enum! {
    /// How far a piece has come: only drawn, its blank measured, cut and tapped, or tapped in tune.
    State "state" { Planned "planned", Measured "measured", Roughed "roughed", Finished "finished" }
}

/// What has been done to make one body. The member's `design` is the piece as it is to be cut, or as it
/// was last heard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a piece")]
pub struct Piece {
    /// How far the piece has come.
    pub state: State,
    /// The design that the plan had for it.
    pub planned: Design,
    /// The blank that it is cut from, if that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blank: Option<Blank>,

    /// Its taps and cuts, the earliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Round>,
}

/// One measured piece of stock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a blank")]
pub struct Blank {
    /// What its maker wrote on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its length, width and thickness when it was tapped.
    pub size_mm: [f64; 3],
    /// Its weight, if it was weighed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass_g: Option<f64>,
    /// The partials that its taps gave.
    pub partials_hz: Vec<f64>,
    /// The constants that were fitted to those.
    #[schemars(with = "crate::library::NamedOrGiven")]
    pub material: Material,
}

impl Piece {
    /// A piece of which there is only a plan.
    pub fn new(planned: Design) -> Self {
        Self { state: State::Planned, planned, blank: None, rounds: Vec::new() }
    }

    /// Notes that the piece is cut to another design, so that its earlier taps and cuts no longer describe it.
    pub(crate) fn recut(&mut self, design: &Design) {
        if !self.rounds.is_empty() {
            self.rounds.pop_if(|round| round.taps.is_empty());
            self.rounds.push(Round { template: Some(design.clone()), ..Round::default() });
            self.state = State::Roughed;
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        self.planned.validate().map_err(|fault| fault.under("planned"))?;

        self.blank.iter().try_for_each(Blank::validate).map_err(|fault| fault.under("blank"))?;
        check_count("rounds", self.rounds.len(), limits::ROUNDS)?;
        Invalid::among("rounds", &self.rounds, Round::validate)
    }
}

impl Blank {
    fn validate(&self) -> Result<(), Invalid> {
        self.size_mm.iter().try_for_each(|&mm| within("size_mm", mm, limits::THICKNESS_MM))?;
        within_if_given("mass_g", self.mass_g, limits::MASS_G)?;
        check_count("partials_hz", self.partials_hz.len(), limits::LISTED)?;
        self.partials_hz
            .iter()
            .try_for_each(|&hz| within("partials_hz", hz, limits::FREQUENCY_HZ))?;
        self.material.validate().map_err(|fault| fault.under("material"))
    }
}

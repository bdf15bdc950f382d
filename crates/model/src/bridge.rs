//! What a string or a tine stands on, when that is not rigid.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, at_most, within_if_given};
use crate::{Body, Design, Note, limits};

/// It carries a string's far end, or all of a beam's supports. It has a `load` or a `board`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a bridge")]
pub struct Bridge {
    /// A mass, a spring and a damper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load: Option<Load>,
    /// Any body with a shape. The bridge stands where that would be struck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Box<Design>>,
    /// The notes of further strings or tines on it, which differ from the played one only in length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sympathetic: Vec<Note>,
}

/// Either `mass_g`, with any spring and damper, or `hz`, `q` and `match`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a load")]
pub struct Load {
    /// What moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass_g: Option<f64>,
    /// Its spring; none when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness_n_m: Option<f64>,
    /// Its damper; none when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resistance_n_s_m: Option<f64>,
    /// Its resonance by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz: Option<f64>,
    /// That resonance's Q.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub q: Option<f64>,
    /// The string's impedance over the load's at resonance.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub matching: Option<f64>,
}

impl Bridge {
    /// `design` is what stands on it.
    pub(crate) fn validate(&self, design: &Design) -> Result<(), Invalid> {
        match (&design.body, self.load, &self.board) {
            (Body::String(_) | Body::Beam(_) | Body::Wire(_), Some(load), None) => {
                load.validate().map_err(|fault| fault.under("load"))?;
            }
            (Body::String(_) | Body::Beam(_), None, Some(board)) => {
                validate_board(board).map_err(|fault| fault.under("board"))?;
            }
            (Body::Wire(_), None, Some(_)) => {
                return Err(Invalid::new(
                    "board",
                    "a wire ends on a load; for a board, make it a string",
                ));
            }
            (Body::String(_) | Body::Beam(_) | Body::Wire(_), ..) => {
                return Err(Invalid::new("", "needs one of load and board"));
            }
            (body, ..) => {
                return Err(Invalid::new(
                    "",
                    format!("carries a string, a beam or a wire, not a {}", body.kind()),
                ));
            }
        }
        at_most("sympathetic", self.sympathetic.len(), limits::SYMPATHETIC)?;
        match design.body {
            Body::Beam(_) if design.supports.is_empty() => {
                Err(Invalid::new("", "carries a beam by its supports, and this one has none"))
            }
            Body::Wire(_) if !self.sympathetic.is_empty() => Err(Invalid::new(
                "sympathetic",
                "are solved strings or beams; make this wire a string",
            )),
            _ => Ok(()),
        }
    }
}

fn validate_board(board: &Design) -> Result<(), Invalid> {
    if !board.body.has_shape() {
        return Err(Invalid::new(
            "body",
            format!("a {} has no shape to stand on", board.body.kind()),
        ));
    } else if board.bridge.is_some() {
        return Err(Invalid::new("bridge", "a board cannot stand on another"));
    } else if board.nonlinear {
        return Err(Invalid::new("nonlinear", "a board is always linear"));
    }
    board.validate()
}

impl Load {
    fn validate(self) -> Result<(), Invalid> {
        let Self { mass_g, stiffness_n_m, resistance_n_s_m, hz, q, matching } = self;
        let is_valid = match [hz, q, matching].iter().flatten().count() {
            0 => mass_g.is_some(),
            count => count == 3 && mass_g.or(stiffness_n_m).or(resistance_n_s_m).is_none(),
        };
        if !is_valid {
            let cause = "needs mass_g, with any stiffness_n_m and resistance_n_s_m; or else hz, q and match";
            return Err(Invalid::new("", cause));
        }
        within_if_given("mass_g", mass_g, limits::LOAD_G)?;
        within_if_given("stiffness_n_m", stiffness_n_m, limits::SPRING_N_M)?;
        within_if_given("resistance_n_s_m", resistance_n_s_m, limits::RESISTANCE_N_S_M)?;
        within_if_given("hz", hz, limits::LOAD_HZ)?;
        within_if_given("q", q, limits::LOAD_Q)?;
        within_if_given("match", matching, limits::MATCH)
    }
}

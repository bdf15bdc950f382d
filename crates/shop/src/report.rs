//! What a maker should know of an export.

use eigentone_instrument::Warnings;
use eigentone_model::Note;
use serde::Serialize;

use crate::stock::StockReport;

/// What a maker should know of a drawing, a cut list or a solid.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ShopReport {
    /// How well the straight cords fit each row of each keyboard.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cords: Vec<CordReport>,
    /// What a cut list is sawn from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stock: Vec<StockReport>,
    /// How many boards or sheets a drawing's pieces are nested on, if they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boards: Option<usize>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// How well a row's cords fit.
#[derive(Debug, Clone, Serialize)]
pub struct CordReport {
    /// The set's name.
    pub set: String,
    /// `naturals`, `accidentals` or `all`.
    pub row: &'static str,
    /// The angle between each cord and the row's middle line.
    pub angle_deg: f64,
    /// The greatest distance of a cord from a node.
    pub worst_mm: f64,
    /// The note of the bar whose node is missed most.
    pub worst_note: Note,
}

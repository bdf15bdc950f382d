//! What an export tells its user.

use eigentone_shop::ShopReport;
use serde::Serialize;

/// The warning of a format that holds only independent modes.
pub(super) const UNCOUPLED: &str = "its modes are linear and independent here, with no glide, board or sympathetic string of their own; sfz keeps those";

/// What was exported.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ExportReport {
    /// The files that were written, the main one first.
    pub files: Vec<String>,
    /// How many bodies were exported.
    pub bodies: usize,
    /// How many pages the templates take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<usize>,
    /// The length of all of a library's samples together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The cords and the stock of the workshop's formats, and the warnings of every format.
    #[serde(flatten)]
    pub shop: ShopReport,
}

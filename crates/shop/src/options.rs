//! What a maker can ask of a drawing or a cut list.

use eigentone_model::{Plan, length};

/// The settings of a drawing or a cut list.
#[derive(Debug, Clone, Copy)]
pub struct ShopOptions {
    /// Whether a drawing's notes are in inches, and a cut list has inches too.
    pub inches: bool,
    /// The width of a cut, which a drawing is offset for and a cut list adds to each piece.
    pub kerf_mm: Option<f64>,

    /// The space between a keyboard's bars.
    pub gap_mm: f64,
    /// The boards or the sheets to nest the pieces on. When absent, a planned set is nested on long boards.
    pub stock: Option<Stock>,
}

/// The size of a board, a tube or a sheet, as it is bought.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stock {
    /// Along any grain.
    pub length_mm: f64,
    /// When absent, the stock is as wide as its pieces.
    pub width_mm: Option<f64>,
}

impl Default for ShopOptions {
    fn default() -> Self {
        Self { inches: false, kerf_mm: None, gap_mm: Plan::default().gap_mm, stock: None }
    }
}

impl ShopOptions {
    /// The kerf of a cut list that is given none.
    pub const SAW_KERF_MM: f64 = 3.0;

    pub(crate) fn saw_kerf_mm(&self) -> f64 {
        self.kerf_mm.unwrap_or(Self::SAW_KERF_MM)
    }

    /// The kerf of a drawing, which has none unless it is given one.
    pub(crate) fn cutter_kerf_mm(&self) -> f64 {
        self.kerf_mm.unwrap_or(0.0)
    }

    /// A length as the notes of a drawing give it, without its unit.
    pub(crate) fn length(&self, mm: f64) -> String {
        length::number(mm, self.inches, 2)
    }

    pub(crate) fn unit(&self) -> &'static str {
        length::unit(self.inches)
    }
}

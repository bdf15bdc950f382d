//! What a maker can ask of a drawing or a cut list.

/// The settings of a drawing or a cut list.
#[derive(Debug, Clone, Copy)]
pub struct ShopOptions {
    /// Whether a drawing's notes are in inches, and a cut list has inches too.
    pub inches: bool,
    /// The width of a cut, which a drawing is offset for and a cut list adds to each piece.
    pub kerf_mm: Option<f64>,

    /// The space between a keyboard's bars.
    pub gap_mm: f64,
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
        let text = if self.inches { format!("{:.3}", mm / 25.4) } else { format!("{mm:.2}") };
        text.trim_end_matches('0').trim_end_matches('.').into()
    }

    pub(crate) fn unit(&self) -> &'static str {
        if self.inches { "in" } else { "mm" }
    }
}

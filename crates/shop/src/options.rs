//! What a maker can ask of a drawing or a cut list.

/// The settings of a drawing or a cut list.
#[derive(Debug, Clone, Copy)]
pub struct ShopOptions {
    /// Whether a drawing's notes are in inches, and a cut list has inches too.
    pub inches: bool,
    /// The width of a saw cut, which a cut list adds to each piece.
    pub kerf_mm: f64,

    /// The space between a keyboard's bars.
    pub gap_mm: f64,
}

impl ShopOptions {
    /// A length as the notes of a drawing give it, without its unit.
    pub(crate) fn length(&self, mm: f64) -> String {
        let text = if self.inches { format!("{:.3}", mm / 25.4) } else { format!("{mm:.2}") };
        text.trim_end_matches('0').trim_end_matches('.').into()
    }

    pub(crate) fn unit(&self) -> &'static str {
        if self.inches { "in" } else { "mm" }
    }
}

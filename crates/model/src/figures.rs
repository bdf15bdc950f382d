//! Numbers as they are written down.

/// Rounded to some significant figures.
pub fn in_figures(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}

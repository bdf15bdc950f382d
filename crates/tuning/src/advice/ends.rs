//! Sawing the ends of a bar or a beam, which is the only way to sharpen it far.

use eigentone_model::length;
use serde::Serialize;

/// What shortening a bar or a beam does.
#[derive(Debug, Clone, Serialize)]
pub struct TrimReport {
    /// How many ends are free. What is taken off is shared between them.
    pub ends: usize,
    /// What a millimetre in all does to each partial.
    pub cents_per_mm: Vec<f64>,
    /// What to take off in all now.
    pub cut_mm: f64,
}

impl TrimReport {
    /// The report from each end's cents for a millimetre, or `None` if no end is free.
    pub(super) fn new(each_end: [Vec<f64>; 2], cut_mm: f64) -> Option<Self> {
        let free: Vec<_> = each_end.iter().filter(|end| end.iter().sum::<f64>() > 1e-3).collect();
        let mean =
            |partial: usize| free.iter().map(|end| end[partial]).sum::<f64>() / free.len() as f64;
        let cents_per_mm = (0..free.first()?.len()).map(mean).collect();
        Some(Self { ends: free.len(), cents_per_mm, cut_mm })
    }

    fn place(&self) -> &'static str {
        if self.ends == 1 { "off the free length" } else { "off the length (half from each end)" }
    }

    /// The effect of shortening, in words.
    pub fn told(&self, inches: bool) -> String {
        let (step, step_mm) =
            if inches { ("1/64 in", length::MM_PER_INCH / 64.0) } else { ("mm", 1.0) };
        let rates: Vec<_> =
            self.cents_per_mm.iter().map(|rate| format!("{:.1}", rate * step_mm)).collect();
        format!("Each {step} {} sharpens it by {} cents.", self.place(), rates.join(", "))
    }

    /// What would save one of the partials, which is some cents flat.
    pub(super) fn remedy(&self, partial: usize, flat_cents: f64, inches: bool) -> String {
        format!(
            "about {} {} would",
            length::text(flat_cents / self.cents_per_mm[partial], inches, 1),
            self.place()
        )
    }
}

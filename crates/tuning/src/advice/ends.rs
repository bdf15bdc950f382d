//! Sawing the ends of a bar or a beam, which is the only way to sharpen it far.

use serde::Serialize;

/// One cut closes this share of the least gap.
const CLOSING: f64 = 2.0 / 3.0;

/// What shortening a bar or a beam does.
#[derive(Debug, Clone, Serialize)]
pub struct TrimReport {
    /// How many ends are free. What is taken off is shared between them.
    pub ends: usize,
    /// What a millimetre in all does to each partial.
    pub cents_per_mm: Vec<f64>,
    /// What to take off in all now. It is nothing unless every partial is flat.
    pub cut_mm: f64,
}

impl TrimReport {
    /// The advice from each end's cents for a millimetre, or `None` if no end is free.
    pub(super) fn new(each_end: [Vec<f64>; 2], gaps_cents: &[f64]) -> Option<Self> {
        let free: Vec<_> = each_end.iter().filter(|end| end.iter().sum::<f64>() > 1e-3).collect();
        let mean =
            |partial: usize| free.iter().map(|end| end[partial]).sum::<f64>() / free.len() as f64;
        let cents_per_mm: Vec<_> = (0..free.first()?.len()).map(mean).collect();
        let room_mm = gaps_cents.iter().zip(&cents_per_mm).map(|(gap, rate)| -gap / rate);
        let cut_mm = (100.0 * CLOSING * room_mm.fold(f64::MAX, f64::min)).floor().max(0.0) / 100.0;
        Some(Self { ends: free.len(), cents_per_mm, cut_mm })
    }

    /// Where the cut comes off, in words.
    pub(super) fn place(&self) -> &'static str {
        if self.ends == 1 { "off the free end" } else { "off the length (half from each end)" }
    }

    /// The effect of shortening, and the cut, in words.
    pub fn told(&self, inches: bool) -> String {
        let (step, step_mm, cut) = match inches {
            true => ("0.01 in", 0.254, format!("{:.3} in", self.cut_mm / 25.4)),
            false => ("mm", 1.0, format!("{:.2} mm", self.cut_mm)),
        };
        let rates: Vec<_> =
            self.cents_per_mm.iter().map(|rate| format!("{:.1}", rate * step_mm)).collect();
        let mut words =
            format!("Each {step} {} sharpens it by {} cents.", self.place(), rates.join(", "));
        words.extend((self.cut_mm > 0.0).then(|| format!(" Take {cut} off.")));
        words
    }
}

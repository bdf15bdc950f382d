//! How one thing rings.

use eigentone_synth::Voice;

/// What a thing weighs and how it rings.
#[derive(Debug, Clone, PartialEq)]
pub struct Timbre {
    /// The thing's voice, with both ears alike. A beam's extra places lie evenly from end to end,
    /// and a ball has none.
    pub voice: Voice,
    /// A ball's diameter, or a beam's length once it is cut to any note.
    pub size_mm: f64,
    /// The thing's thickness as it is seen.
    pub thickness_mm: f64,
    /// The whole thing's mass.
    pub mass_kg: f64,
    /// The frequency of the lowest mode, if that can be heard.
    pub hz: Option<f64>,
}

impl Timbre {
    /// The voice as the left ear alone hears it, and the right. Each touch is shared between the
    /// two by its position, so a thing rings on where it was hit.
    pub(crate) fn sides(&self) -> [Voice; 2] {
        [[1.0, 0.0], [0.0, 1.0]].map(|gains| self.voice.clone().balanced(gains))
    }

    /// The voice's place that is nearest to a share of the thing's length.
    pub(crate) fn place(&self, along: f64) -> usize {
        let last = self.voice.extra_inputs.len().checked_sub(1);
        last.map_or(0, |last| 1 + (along.clamp(0.0, 1.0) * last as f64).round() as usize)
    }
}

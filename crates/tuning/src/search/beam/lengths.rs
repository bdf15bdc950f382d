//! The lengths that bars should have, where the tuning leaves a choice.

/// How far along the keyboard one bar's needs are felt, in octaves.
const REACH_OCTAVES: f64 = 0.7;

/// The length that makers give an undercut bar whose lowest mode is at `hz`.
///
/// Low bars are cut deeper than high ones, so lengths go as hz^−1/3 and not as hz^−1/2. The law
/// is fitted to rosewood marimbas 24 mm thick: 590 mm at C2, 405 at A3, 311 at C5 and 190 at C7.
pub(crate) fn customary_mm(hz: f64, thickness_mm: f64, rod_speed_m_s: f64) -> f64 {
    // An uncut thin bar sounds 1.028·c·h/L².
    let uncut = (1.028 * rod_speed_m_s * 1e3 / (thickness_mm * hz)).sqrt();
    thickness_mm * (1.75 * uncut.powf(0.66)).clamp(0.4 * uncut, 0.85 * uncut)
}

/// One bar of a keyboard, designed on its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Draft {
    pub(crate) hz: f64,
    pub(crate) customary_mm: f64,
    pub(crate) length_mm: f64,
    pub(crate) tuned_partials: usize,
}

/// One bar of a keyboard as beam theory designs it alone, for the rails to be fitted to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KeyDraft {
    pub(crate) length_mm: f64,
    /// Half the distance between its outer nodes, over its length.
    pub(crate) half_span: f64,
    pub(crate) tuned_partials: usize,
    /// The length at which the bar would have its note with no arch.
    pub(crate) uncut_mm: f64,
    /// The least and the greatest length that are allowed.
    pub(crate) bounds_mm: [f64; 2],
}

/// Lengths on one smooth curve. It keeps closest to the bars with most partials to tune, since
/// they have the least choice, and so leaves no step where an overtone is let go.
pub(crate) fn graded_mm(drafts: &[Draft]) -> Vec<f64> {
    let graded = |bar: &Draft| {
        let weight = |other: &Draft| {
            let distance = (other.hz / bar.hz).log2() / REACH_OCTAVES;
            (other.tuned_partials as f64).powi(3) * (-distance * distance).exp()
        };
        let departure: f64 = drafts
            .iter()
            .map(|other| weight(other) * (other.length_mm / other.customary_mm).ln())
            .sum();
        bar.customary_mm * (departure / drafts.iter().map(weight).sum::<f64>()).exp()
    };
    drafts.iter().map(graded).collect()
}

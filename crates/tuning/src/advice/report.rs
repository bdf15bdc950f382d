//! What `advise` tells its user.

use eigentone_instrument::Warnings;
use eigentone_instrument::staleness::TUNED_CENTS;
use serde::Serialize;

use super::ends::TrimReport;

/// A map, and a cut.
#[derive(Debug, Clone, Serialize)]
pub struct AdviseReport {
    /// The part of the design that is cut, from 0.
    pub part: usize,
    /// `strip`, `square` or `ring`.
    pub zone: &'static str,
    /// Each partial against its target, in the order of the targets.
    pub partials: Vec<GapReport>,
    /// The places all over the piece that can be thinned. A tube has none.
    pub zones: Vec<ZoneReport>,
    /// What shortening does, for a bar or a beam with a free end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trim: Option<TrimReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One partial against its target.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct GapReport {
    /// The partial's mode, from 1; on a bar, among its vertical modes.
    pub mode: usize,
    /// The frequency that is wanted.
    pub target_hz: f64,
    /// The frequency that the piece has.
    pub measured_hz: f64,
    /// How far the measured frequency is above the target.
    pub cents: f64,
    /// How sharp the partial should be after the cut, by linear effects alone.
    pub expected_cents: f64,
    /// Whether the partial is flat, and thinning cannot raise it enough.
    pub too_flat: bool,
}

/// One place that can be thinned.
#[derive(Debug, Clone, Serialize)]
pub struct ZoneReport {
    /// The zone's middle: x along a bar or a beam, (x, y) on a plate, or (r, z) on a profile.
    pub at_mm: [f64; 2],
    /// The zone's extent.
    pub size_mm: f64,
    /// What 0.1 mm off the zone does to each partial.
    pub cents_per_tenth_mm: Vec<f64>,
    /// What to take off the zone now.
    pub cut_mm: f64,
}

impl AdviseReport {
    /// Whether every partial is within a cent of its target.
    pub fn is_tuned(&self) -> bool {
        self.partials.iter().all(|partial| partial.cents.abs() <= TUNED_CENTS)
    }

    /// Whether anything is to come off.
    pub fn has_cut(&self) -> bool {
        let depths_mm = self.zones.iter().map(|zone| zone.cut_mm);
        depths_mm.chain(self.trim.as_ref().map(|trim| trim.cut_mm)).any(|mm| mm > 0.0)
    }
}

impl TrimReport {
    /// What would save one of the partials.
    pub(super) fn remedy(&self, (index, gap): (usize, &GapReport), inches: bool) -> String {
        let mm = -gap.cents / self.cents_per_mm[index];
        let cut = if inches { format!("{:.3} in", mm / 25.4) } else { format!("{mm:.1} mm") };
        format!("about {cut} {} would", self.place())
    }
}

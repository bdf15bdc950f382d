//! What `advise` tells its user.

use eigentone_instrument::Warnings;

use serde::Serialize;

use super::ends::TrimReport;
use super::{Diagram, OnSurface, Step};

/// A map, and a cut.
#[derive(Debug, Clone, Serialize)]
pub struct AdviseReport {
    /// The part of the design that is cut, from 0.
    pub part: usize,
    /// `strip`, `square`, `ring` or `patch`.
    pub zone: &'static str,
    /// Each partial against its target, in the order of the targets.
    pub partials: Vec<GapReport>,
    /// The places to cut now, of which there are at most three.
    pub steps: Vec<Step>,
    /// What thinning does all over the piece.
    pub zones: Vec<ZoneReport>,
    /// What shortening does, for a bar or a beam with a free end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trim: Option<TrimReport>,
    /// The piece, with the steps marked on it.
    #[serde(skip)]
    pub diagram: Diagram,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One partial against its target.
#[derive(Debug, Clone, Serialize)]
pub struct GapReport {
    /// The partial's mode, from 1; on a bar, among its vertical modes.
    pub mode: usize,
    /// What the partial is called: its note, or its place among the overtones.
    pub name: String,
    /// The frequency that is wanted.
    pub target_hz: f64,
    /// The frequency that the piece has or, if the partial was not heard, that its drawing gives.
    pub measured_hz: f64,
    /// How far the measured frequency is above the target.
    pub cents: f64,
    /// How sharp the partial should be after the cut, by linear effects alone.
    pub expected_cents: f64,
    /// Whether the partial was heard.
    pub heard: bool,
    /// Whether the partial was heard within its tolerance, doubt included.
    pub in_tune: bool,
    /// Whether the partial is flat, and thinning cannot raise it enough.
    pub too_flat: bool,
}

/// One place that can be thinned.
#[derive(Debug, Clone, Serialize)]
pub struct ZoneReport {
    /// The zone's middle: x along a bar or a beam, (x, y) on a plate, or (r, z) on a profile.
    pub at_mm: [f64; 2],
    /// On a mesh or a formed sheet, the middle in space and the way that the surface faces there.
    #[serde(flatten)]
    pub on_surface: Option<OnSurface>,
    /// The zone's extent.
    pub size_mm: f64,
    /// What 0.1 mm off the zone does to each partial.
    pub cents_per_tenth_mm: Vec<f64>,
    /// What to take off the zone now.
    pub cut_mm: f64,
}

impl AdviseReport {
    /// Whether every partial is within its tolerance.
    pub fn is_tuned(&self) -> bool {
        self.partials.iter().all(|partial| partial.in_tune)
    }

    /// A numbered line for each step, and then a line that says what comes next.
    pub fn told(&self, inches: bool) -> Vec<String> {
        let names: Vec<_> = self.partials.iter().map(|partial| partial.name.clone()).collect();
        let steps = self
            .steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number}. {}", step.told(&names, inches)));
        let unheard: Vec<_> = self
            .partials
            .iter()
            .filter(|partial| !partial.heard)
            .map(|partial| partial.name.as_str())
            .collect();
        let next = match () {
            () if self.is_tuned() => "It is in tune. Cut nothing.".into(),
            () if self.steps.iter().any(Step::warms_the_piece) => {
                "This aims short of each target. Let the piece cool, and tap it again.".into()
            }
            () if !self.steps.is_empty() => "This aims short of each target. Tap it again afterwards.".into(),
            () if !unheard.is_empty() => {
                format!("Tap it again, elsewhere, to sound {}.", unheard.join(" and "))
            }
            () => "No cut would safely bring it nearer. If it is nearly in tune, tap it again to narrow the doubt.".to_owned(),
        };
        steps.chain([next]).collect()
    }
}

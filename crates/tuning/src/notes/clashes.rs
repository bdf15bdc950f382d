//! Changing a bar's width, to move its twisting and sideways modes away from its partials.

use eigentone_instrument::Error;
use eigentone_model::Design;

use super::inspecting::{self, CLASH_CENTS};
use super::run::TuningRun;
use crate::TunedPartial;

/// A width is tried in this many steps of this share each way, the narrower first.
const WIDTHS: (i32, f64) = (12, 0.02);

impl TuningRun<'_> {
    /// A bar that has a clash, at the nearest width that has none, if there is one. The width moves
    /// twisting and sideways modes, and hardly the partials.
    pub(super) fn clear_of_clashes(
        &self,
        design: &Design,
        partials: &[TunedPartial],
    ) -> Result<Option<Design>, Error> {
        let Some(bar) = design.body.undercut() else { return Ok(None) };
        for step in (-WIDTHS.0..=0).rev().chain(1..=WIDTHS.0) {
            let mut tried = design.clone();
            eigentone_sketch::set_extent(
                &mut tried,
                1,
                (10.0 * bar.width_mm * (1.0 + WIDTHS.1 * f64::from(step))).round() / 10.0,
            );
            let Ok(parts) = self.parts(&tried) else { continue };
            let (solved, modes) = self.survey_bar(&tried, &parts, partials)?;
            // A new width leaves room for the trimming that follows.
            let within_cents = CLASH_CENTS * if step == 0 { 1.0 } else { 1.3 };
            if inspecting::clashes(solved.modes(), &modes, within_cents).is_empty() {
                return Ok((step != 0).then_some(tried));
            }
        }
        Ok(None)
    }
}

//! Tuning a body again, to allow for its cutter, its other modes and the air.

use crate::{Shaped, TunedPartial};
use eigentone_model::{Body, Design, Resonator, cents};

use super::inspecting::{self, CLASH_CENTS};
use super::run::{SearchResult, TuningRun};
use eigentone_instrument::{Error, in_air};

/// The times that targets are moved to allow for the air, and the miss at which that ends.
const MOST_AIRINGS: usize = 8;
const AIRED_CENTS: f64 = 0.3;
/// A width is tried in this many steps of this share each way, the narrower first.
const WIDTHS: (i32, f64) = (12, 0.02);

impl TuningRun<'_> {
    /// With its partials in air, if those are what is tuned.
    pub(super) fn trim(
        &self,
        found: SearchResult,
        targets_hz: &[f64],
    ) -> Result<(SearchResult, Option<Vec<TunedPartial>>), Error> {
        let is_aired = self.options.in_air || self.design.is_loaded();
        let (design, partials) = self.cut(&found);
        let widened = if self.options.avoids_clashes {
            self.clear_of_clashes(&design, &partials)?
        } else {
            None
        };
        let (blank, shaped) = match (found, widened) {
            (SearchResult::Shape(shaped), None) => (self.design.clone(), *shaped),
            (bar, None) if !is_aired && self.options.cutter_mm.is_none() => return Ok((bar, None)),
            (found, widened) => {
                let blank = widened.unwrap_or(design);
                let mut shaped = self.reshape(&blank, targets_hz)?;
                shaped.solves += match found {
                    SearchResult::Bar(tuned) => tuned.solves,
                    SearchResult::Shape(own) => own.solves,
                };
                (blank, shaped)
            }
        };
        if !is_aired {
            return Ok((SearchResult::Shape(shaped.into()), None));
        }
        self.air(&blank, shaped, targets_hz)
            .map(|(shaped, heard)| (SearchResult::Shape(shaped.into()), Some(heard)))
    }

    /// A bar that has a clash, at the nearest width that has none, if there is one. The width moves
    /// twisting and sideways modes, and hardly the partials.
    fn clear_of_clashes(
        &self,
        design: &Design,
        partials: &[TunedPartial],
    ) -> Result<Option<Design>, Error> {
        let Body::Bar(bar) = &design.body else { return Ok(None) };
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

    /// Tunes it again until its pitches in air are on the targets, and returns it with those.
    fn air(
        &self,
        blank: &Design,
        mut shaped: Shaped,
        targets_hz: &[f64],
    ) -> Result<(Shaped, Vec<TunedPartial>), Error> {
        let mut solves = 0;
        let mut last: Vec<[f64; 2]> = Vec::new();
        for airing in 0.. {
            // A tube is sized for the note afterward, and then pulls it neither way.
            let mut bare = shaped.design.clone();
            bare.resonators.retain(Resonator::is_sealed);
            let reports = in_air::reports(
                &bare,
                &self.parts(&bare)?,
                shaped.solved.clone(),
                self.job.quiet(),
            )?;
            let each = shaped.partials.iter().zip(&shaped.modes).zip(targets_hz);
            let heard: Vec<_> = each
                .map(|((own, &mode), &target_hz)| TunedPartial {
                    hz: reports[mode].hz_in_air,
                    target_hz,
                    ..*own
                })
                .collect();
            solves += shaped.solves;
            // Once the air is allowed for, what is left is the search's own miss.
            let is_allowed = |(air, own): (&TunedPartial, &TunedPartial)| {
                (air.cents() - own.cents()).abs() < AIRED_CENTS
            };
            let is_stuck =
                !shaped.obstacles.is_empty() && heard.iter().zip(&shaped.partials).all(is_allowed);
            if heard.iter().all(TunedPartial::reached) || is_stuck || airing == MOST_AIRINGS {
                shaped.solves = solves;
                return Ok((shaped, heard));
            }
            // A cavity's spring does not follow the sheet, so a pitch in air moves by less.
            let now: Vec<_> =
                shaped.partials.iter().zip(&heard).map(|(own, air)| [own.hz, air.hz]).collect();
            let moved = |(own, &[hz, air_hz]): (usize, &[f64; 2])| {
                let before = last.get(own).filter(|before| cents(hz, before[0]).abs() > 3.0);
                let gain =
                    before.map_or(1.0, |before| cents(hz, before[0]) / cents(air_hz, before[1]));
                hz * (targets_hz[own] / air_hz).powf(gain.clamp(0.7, 3.0))
            };
            let moved: Vec<_> = now.iter().enumerate().map(moved).collect();
            last = now;
            shaped = self.shape(blank, &moved, Some(&shaped))?;
        }
        unreachable!("the last airing returns")
    }
}

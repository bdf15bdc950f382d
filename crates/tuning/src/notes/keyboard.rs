//! Tuning the arched bars of a keyboard with their nodes on straight rails.

use eigentone_instrument::Error;
use eigentone_instrument::key_layout::{self, Cords, KeySize};
use eigentone_model::{Design, Order};

use super::planning::SetPlanning;
use super::rails::{self, RailedBar};
use super::{NoteReport, TuneOptions};
use crate::{Dimension, Rail, Varied};

/// What a bar that cannot be tuned on its rails is allowed next: the slack of its nodes, and a share of its length.
const RELAXED: [(f64, f64); 3] =
    [(Rail::WIDE_SLACK_MM, 0.01), (Rail::WIDE_SLACK_MM, 0.06), (f64::INFINITY, 0.5)];

type Bar = (Design, NoteReport);

impl SetPlanning<'_> {
    /// The bars, if their lengths are given, or if they make a keyboard whose lengths and arches may both vary.
    pub(super) fn arched_bars(&self) -> Result<Option<Vec<Bar>>, Error> {
        if self.options.lengths.is_some() {
            return self.at_given_lengths().map(Some);
        } else if !self.is_keyboard() {
            return Ok(None);
        }
        let draft = |&index: &usize| {
            self.tuning_run(self.blank_for(index), self.tuning.clone())?
                .tuner()
                .key_draft(self.keys[index].hz)
        };
        let drafts = self.job.map_parallel("Drafting", &self.indices(), draft)?;
        let Some(drafts) = drafts.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let bars = rails::fit(&drafts, &self.across_mm(), self.blank.has_grain());
        let bounds_mm: Vec<_> = drafts.iter().map(|draft| draft.bounds_mm).collect();
        self.at_fitted_lengths(&bars, &bounds_mm).map(Some)
    }

    fn is_keyboard(&self) -> bool {
        self.blank.body.undercut().is_some()
            && self.options.plan.order == Order::Rising
            && self.keys.len() > 2
    }

    /// The place of each bar's middle along the keyboard.
    fn across_mm(&self) -> Vec<f64> {
        let size = |index: usize| {
            let width_mm = self.blank_for(index).body.undercut().map_or(0.0, |bar| bar.width_mm);
            KeySize { note: self.keys[index].note, hz: self.keys[index].hz, width_mm }
        };
        let sizes: Vec<_> = (0..self.keys.len()).map(size).collect();
        let places = key_layout::places(&sizes, self.options.plan.gap_mm, Order::Rising);
        places.iter().map(|place| place.across_mm).collect()
    }

    /// Each bar is tuned alone, and then again on the straight rails that lie nearest to the nodes of them all.
    fn at_given_lengths(&self) -> Result<Vec<Bar>, Error> {
        let tune = |index: usize, rail: Option<Rail>| {
            let vary = Some(vec![Dimension::Undercut.into()]);
            let options = TuneOptions { vary, rail, ..self.tuning.clone() };
            self.tune(self.blank_for(index), self.keys[index], options)
        };
        let alone =
            self.job.map_parallel("Drafting", &self.indices(), |&index| tune(index, None))?;
        let nodes_mm: Option<Vec<_>> =
            alone.iter().map(|(design, _)| Rail::half_span_mm_of(design)).collect();
        let Some(nodes_mm) = nodes_mm.filter(|_| self.is_keyboard()) else { return Ok(alone) };
        let across_mm = self.across_mm();
        let cords = Cords::fitted(&across_mm, &nodes_mm);
        self.job.map_parallel("Tuning", &self.indices(), |&index| {
            let half_span_mm = cords.half_span_mm(across_mm[index]);
            for slack_mm in [Rail::SLACK_MM, Rail::WIDE_SLACK_MM] {
                if alone[index].1.reached && (nodes_mm[index] - half_span_mm).abs() > slack_mm {
                    let bar = tune(index, Some(Rail { half_span_mm, slack_mm }))?;
                    if bar.1.reached {
                        return Ok(bar);
                    }
                }
            }
            Ok(alone[index].clone())
        })
    }

    /// Every bar on its rails. One that had to grow past its lower neighbour is tuned again, no longer than that.
    fn at_fitted_lengths(
        &self,
        bars: &[RailedBar],
        bounds_mm: &[[f64; 2]],
    ) -> Result<Vec<Bar>, Error> {
        let mut pieces = self.job.map_parallel("Tuning", &self.indices(), |&index| {
            self.on_rails(index, bars[index], bounds_mm[index])
        })?;
        let length_mm = |design: &Design| design.body.undercut().map_or(0.0, |bar| bar.length_mm);
        for index in 1..pieces.len() {
            let [shortest_mm, _] = bounds_mm[index];
            let longest_mm = length_mm(&pieces[index - 1].0);
            if length_mm(&pieces[index].0) > longest_mm && longest_mm > shortest_mm {
                let shorter = self.on_rails(index, bars[index], [shortest_mm, longest_mm])?;
                if shorter.1.reached {
                    pieces[index] = shorter;
                }
            }
        }
        Ok(pieces)
    }

    /// One bar at its length and on its rails or, if it cannot be tuned so, as near to those as it can.
    fn on_rails(
        &self,
        index: usize,
        bar: RailedBar,
        [shortest_mm, longest_mm]: [f64; 2],
    ) -> Result<Bar, Error> {
        let mut blank = self.blank_for(index);
        // A length that a rule can measure.
        let length_mm = ((2.0 * bar.length_mm).round() / 2.0).clamp(shortest_mm, longest_mm);
        eigentone_sketch::set_extent(&mut blank, 0, length_mm);
        let attempt = |(slack_mm, share): (f64, f64)| {
            let bounds = Some(
                [1.0 - share, 1.0 + share]
                    .map(|factor| (factor * length_mm).clamp(shortest_mm, longest_mm)),
            );
            let length = (share > 0.0).then_some(Varied { dimension: Dimension::Length, bounds });
            let options = TuneOptions {
                vary: Some(length.into_iter().chain([Dimension::Undercut.into()]).collect()),
                rail: Some(Rail { half_span_mm: bar.half_span_mm, slack_mm }),
                ..self.tuning.clone()
            };
            self.tune(blank.clone(), self.keys[index], options)
        };
        let mut tuned = attempt((Rail::SLACK_MM, 0.0))?;
        for relaxed in RELAXED {
            if !tuned.1.reached {
                tuned = attempt(relaxed)?;
            }
        }
        Ok(tuned)
    }
}

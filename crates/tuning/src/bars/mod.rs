//! From the cheap model to a confirmed bar, note after note.

mod corrections;
mod cut;
mod descent;
mod lengths;
mod proxy;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use eigentone_geometry::{BarShape, Elasticity};
use eigentone_modal::{BeamEstimate, Error, Kind, Request, Solved};
use eigentone_model::{Bar, Material, cents};
use eigentone_solver::Job;
use rayon::prelude::*;

use crate::brief::Aim;
use crate::outcome::{CONFIRMING_CENTS, badness};
use crate::{Brief, Obstacle, Tuned, TunedPartial};
use corrections::Corrections;
use cut::{Cut, LENGTH, Point, USUAL_SPAN};
use lengths::Draft;
use proxy::{Preference, Proxy};

/// Solves that aim at every partial, and those after them that aim at the note alone.
const MOST_SOLVES: usize = 8;
const NOTE_SOLVES: usize = 3;
/// A blank that beam theory puts this close to every aim may be in tune already.
const PLAUSIBLE_CENTS: f64 = 150.0;
/// After a larger surprise from 3-D, a bar is designed afresh rather than trimmed.
const TRIMMABLE_CENTS: f64 = 15.0;
/// The weights of a length that is a suggestion, and of one that keeps a keyboard graded.
const SUGGESTED: f64 = 2.0;
const GRADED: f64 = 25.0;
/// Each bar learns from those below it in its run of notes, and the runs go side by side.
const MOST_IN_RUN: usize = 16;

/// Tunes bars from one blank to one brief.
pub struct Tuner<'a> {
    blank: &'a Bar,
    material: &'a Material,
    elasticity: Elasticity,
    brief: &'a Brief,
    cut: Cut,
    job: Job<'a>,
    watch: &'a (dyn Fn(&Tuned) + Sync),
}

/// What a finished bar passes to the next.
#[derive(Debug, Clone)]
struct Experience {
    note_hz: f64,
    point: Point,
    corrections: Vec<f64>,
}

impl<'a> Tuner<'a> {
    /// Takes a validated blank and brief.
    pub fn new(
        blank: &'a Bar,
        material: &'a Material,
        brief: &'a Brief,
        job: impl Into<Job<'a>>,
    ) -> Self {
        Self {
            blank,
            material,
            elasticity: Elasticity::new(material),
            brief,
            cut: Cut::new(blank, brief),
            job: job.into(),
            watch: &|_| {},
        }
    }

    /// The same, telling of each bar that is solved in 3-D.
    #[must_use]
    pub fn watched(self, watch: &'a (dyn Fn(&Tuned) + Sync)) -> Self {
        Self { watch, ..self }
    }

    /// One bar, as near the blank's length as suits the note, and no longer if that can be helped.
    pub fn tune(&self, note_hz: f64) -> Result<Tuned, Error> {
        if let Some(untouched) = self.as_it_is(note_hz)? {
            return Ok(untouched);
        }
        let customary_mm = self.customary_mm(note_hz);
        let length_mm = self.blank.length_mm.clamp(0.8 * customary_mm, 1.2 * customary_mm);
        let search = |tuner: &Self| {
            let start = tuner.cut.start(length_mm, USUAL_SPAN);
            tuner.search(note_hz, start, Preference { length_mm, weight: GRADED / 3.0 }, &[])
        };
        let (free, _) = search(self)?;
        if !free.reached() || free.bar.length_mm <= self.blank.length_mm {
            return Ok(free);
        }
        let (cut, elasticity) = (self.cut.within_blank(), self.elasticity.clone());
        let (fitting, _) = search(&Self { cut, elasticity, ..*self })?;
        let solves = free.solves + fitting.solves;
        Ok(Tuned { solves, ..if fitting.reached() { fitting } else { free } })
    }

    /// A bar for each of some rising notes, with graded lengths. `done` is told the count after each.
    pub fn build(
        &self,
        notes_hz: &[f64],
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<Tuned>, Error> {
        let draft = |&hz: &f64| {
            let (aims, customary_mm) = (self.brief.aims(hz), self.customary_mm(hz));
            let start = self.cut.start(customary_mm, USUAL_SPAN);
            let point = self
                .proxy(&aims, &Corrections::new(vec![0.0; aims.len()]))
                .design(start, Preference { length_mm: customary_mm, weight: SUGGESTED })?;
            let length_mm = point[LENGTH].exp();
            Ok((Draft { hz, customary_mm, length_mm, tuned_partials: aims.len() }, point))
        };
        let (drafts, starts): (Vec<_>, Vec<_>) =
            notes_hz.par_iter().map(draft).collect::<Result<_, Error>>()?;

        let (lengths_mm, count) = (lengths::graded_mm(&drafts), AtomicUsize::new(0));
        let runs = notes_hz.len().div_ceil(MOST_IN_RUN);
        let run = |run: usize| {
            let (mut bars, mut neighbours) = (Vec::new(), Vec::new());
            for note in run * notes_hz.len() / runs..(run + 1) * notes_hz.len() / runs {
                let preference = Preference { length_mm: lengths_mm[note], weight: GRADED };
                let (tuned, experience) =
                    self.search(notes_hz[note], starts[note], preference, &neighbours)?;
                bars.push(tuned);
                neighbours.push(experience);
                done(count.fetch_add(1, Relaxed) + 1);
            }
            Ok(bars)
        };
        Ok((0..runs).into_par_iter().map(run).collect::<Result<Vec<_>, Error>>()?.concat())
    }

    fn search(
        &self,
        note_hz: f64,
        start: Point,
        preference: Preference,
        neighbours: &[Experience],
    ) -> Result<(Tuned, Experience), Error> {
        let aims = self.brief.aims(note_hz);
        let mut corrections =
            Corrections::new(expected_corrections(neighbours, note_hz, aims.len()));
        let mut point = self.proxy(&aims, &corrections).design(start, preference)?;
        let (mut best, mut solves): (Option<Tuned>, _) = (None, 0);
        loop {
            let mut candidate = self.confirm(self.cut.rounded_bar(&point), note_hz, &aims)?;
            candidate.obstacles = self.cut.obstacles(&point);
            candidate.obstacles.extend(
                (aims.len() > 1 && !self.brief.vary.undercut).then_some(Obstacle::KeptUndercut),
            );
            solves += 1;
            (self.watch)(&candidate);
            let beam_hz = self.proxy(&aims, &corrections).beam_hz(&point)?;
            let measured =
                candidate.partials.iter().zip(beam_hz).map(|(partial, hz)| (partial.hz / hz).ln());
            let surprise_cents = corrections.learn(&point, measured.collect());

            let is_reached = candidate.reached();
            let kept = match best {
                Some(best)
                    if !is_reached && badness(&best.partials) <= badness(&candidate.partials) =>
                {
                    best
                }
                _ => candidate,
            };
            let is_spent =
                solves >= MOST_SOLVES + if kept.partials[0].reached() { 0 } else { NOTE_SOLVES };
            // With no surprise the cheap model was right, and it has nothing better to offer.
            if is_reached || surprise_cents < 0.05 || is_spent {
                return Ok((
                    Tuned { solves, ..kept },
                    Experience { note_hz, point, corrections: corrections.values },
                ));
            }
            best = Some(kept);
            let proxy =
                self.proxy(if solves < MOST_SOLVES { &aims } else { &aims[..1] }, &corrections);
            point = if surprise_cents > TRIMMABLE_CENTS && solves <= 2 {
                proxy.design(point, preference)?
            } else {
                proxy.trim(point)?
            };
        }
    }

    /// The blank itself, if it is in tune.
    fn as_it_is(&self, note_hz: f64) -> Result<Option<Tuned>, Error> {
        let aims = self.brief.aims(note_hz);
        let beam = BeamEstimate::solve(
            &BarShape::new(self.blank),
            &self.elasticity,
            aims[aims.len() - 1].mode + 1,
            self.job.cancel,
        )?;
        let is_too_thin =
            self.brief.vary.undercut && self.blank.least_thickness_mm() < self.brief.floor_mm;
        if is_too_thin
            || aims.iter().any(|aim| cents(beam.hz(aim.mode), aim.hz).abs() > PLAUSIBLE_CENTS)
        {
            return Ok(None);
        }
        Ok(Some(self.confirm(self.blank.clone(), note_hz, &aims)?).filter(Tuned::reached))
    }

    /// Solves a bar afresh, in 3-D.
    fn confirm(&self, bar: Bar, note_hz: f64, aims: &[Aim]) -> Result<Tuned, Error> {
        let request = Request::bending(aims[aims.len() - 1].mode + 1, CONFIRMING_CENTS);
        let solved = Solved::of_bar(&bar, self.material, &request, self.job)?;
        let modes = solved.modes();
        let vertical = modes.iter().filter(|mode| mode.kind == Kind::Vertical).zip(1..);
        let bending: Vec<_> = vertical.filter(|(mode, _)| mode.bends_lengthwise).collect();
        let partial = |aim: &Aim| {
            let &(solved, mode) =
                bending.get(aim.mode).ok_or(Error::NoBendingMode(aim.mode + 1))?;
            Ok(TunedPartial {
                mode,
                target_hz: aim.hz,
                hz: solved.hz,
                error_cents: solved.error_cents,
            })
        };
        Ok(Tuned {
            bar,
            partials: aims.iter().map(partial).collect::<Result<_, Error>>()?,
            crosswise_modes: modes
                .iter()
                .filter(|mode| mode.kind == Kind::Vertical && !mode.bends_lengthwise)
                .count(),
            free: self.brief.split(note_hz).1.to_vec(),
            obstacles: Vec::new(),
            solves: 1,
        })
    }

    fn proxy<'b>(&'b self, aims: &'b [Aim], corrections: &'b Corrections) -> Proxy<'b> {
        Proxy {
            cut: &self.cut,
            material: &self.elasticity,
            aims,
            corrections,
            cancel: self.job.cancel,
        }
    }

    fn customary_mm(&self, note_hz: f64) -> f64 {
        // An uncut bar's n-th mode is near ((2n + 1)/3)² times its first.
        let first = self.brief.split(note_hz).0[0];
        let lowest_hz = first.ratio * note_hz / ((2 * first.number + 1) as f64 / 3.0).powi(2);
        lengths::customary_mm(lowest_hz, self.blank.thickness_mm, self.elasticity.rod_speed_m_s())
    }
}

/// The last bar's corrections, carried on along the curve through up to three bars that are
/// close and alike.
fn expected_corrections(neighbours: &[Experience], note_hz: f64, count: usize) -> Vec<f64> {
    let alike = |pair: &&[Experience]| {
        let spacing = (pair[1].note_hz / pair[0].note_hz).ln();
        let is_near = (note_hz / pair[1].note_hz).ln() < 2.5 * spacing && spacing < 0.15;
        is_near
            && pair[0].corrections.len() == pair[1].corrections.len()
            && (pair[1].point - pair[0].point).amax() < 0.15
    };
    let trend = 1 + neighbours.windows(2).rev().take(2).take_while(alike).count();
    let recent = &neighbours[neighbours.len().saturating_sub(trend)..];

    // Lagrange's formula, in the logarithm of the note.
    let mut corrections = vec![0.0; count];
    for bar in recent {
        let others = recent.iter().filter(|other| other.note_hz != bar.note_hz);
        let weight: f64 = others
            .map(|other| (note_hz / other.note_hz).ln() / (bar.note_hz / other.note_hz).ln())
            .product();
        corrections
            .iter_mut()
            .zip(&bar.corrections)
            .for_each(|(sum, correction)| *sum += weight * correction);
    }
    corrections
}

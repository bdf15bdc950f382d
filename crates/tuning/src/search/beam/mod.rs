//! The proxy for a free body with an undercut: beam theory steers, and each refined solve corrects the beam.
//!
//! Whatever that solve has and the beam lacks, such as the cutter's corners, the holes or the air, is part of the
//! correction.

mod arch;
mod corrections;
mod lengths;
mod neighbours;
mod proxy;
mod rail;
mod rough;
mod state;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use arch::Point;
use arch::{Arch, Cut, DEFAULT_SPAN, LENGTH};
use corrections::Corrections;
use eigentone_geometry::{BeamEstimate, Elasticity};

use eigentone_instrument::Error;
use eigentone_model::{Design, Role, Undercut, cents};
use lengths::Draft;
pub(crate) use lengths::KeyDraft;
use nalgebra::DVector;
use proxy::{Preference, Proxy};
use rayon::prelude::*;
pub(super) use state::BeamState;
use state::Goal;

use super::air::AirShare;
use super::{BodySearch, Tuned, Tuner};
use crate::outcome::badness;
use crate::{Dimension, Obstacle, Partial, Picking, Search, Varied};

/// Solves that aim at every partial, and those after them that aim at the note alone.
const MAX_SOLVES: usize = 8;
const NOTE_SOLVES: usize = 3;
/// A blank that beam theory puts this close to every goal may be in tune already.
const PLAUSIBLE_CENTS: f64 = 150.0;
/// After a larger surprise from 3-D, a bar is designed afresh rather than trimmed.
const TRIMMABLE_CENTS: f64 = 15.0;
/// The air's share of a pitch is kept through trims that change no dimension by more than this share. That
/// moves it by less than half of its error bar.
const SAME_AIR: f64 = 0.015;
/// The weights of a length that is a suggestion, and of one that keeps a keyboard graded.
const SUGGESTED: f64 = 2.0;
const GRADED: f64 = 25.0;
/// A refined solve may put the nodes this far beyond their slack.
const RAIL_MM: f64 = 0.4;
/// Each bar learns from those below it in its run of notes, and the runs go side by side.
const MAX_IN_RUN: usize = 16;

/// Tunes free bars from one blank. Where a bar that it asks for cannot be made, it gives none.
#[derive(Clone)]
pub(super) struct BeamSearch<'a> {
    tuner: Tuner<'a>,
    blank: Undercut<'a>,
    elasticity: Elasticity,
    arch: Arch<'a>,
}

impl<'a> BeamSearch<'a> {
    /// `None` unless the blank is free and can be undercut, and no more than its length and its arch
    /// may vary.
    pub(super) fn new(tuner @ Tuner { blank, problem, .. }: Tuner<'a>) -> Option<Self> {
        let Design { body, material: Some(material), supports, masses, .. } = blank else {
            return None;
        };
        let bar = body.undercut()?;
        let is_known = |&Varied { dimension, bounds }: &Varied| {
            dimension == Dimension::Length || (dimension == Dimension::Undercut && bounds.is_none())
        };
        let is_free = supports.is_empty() && masses.is_empty();
        (is_free && problem.search == Search::Auto && problem.varied.iter().all(is_known)).then(
            || Self {
                tuner,
                blank: bar,
                elasticity: Elasticity::new(material),
                arch: Arch::new(bar, problem),
            },
        )
    }

    /// One bar, as near the blank's length as suits the note, and no longer if that can be helped.
    pub(super) fn tune(&self, note_hz: f64) -> Result<Option<Tuned>, Error> {
        if self.tuner.problem.rail.is_none()
            && let Some(untouched) = self.as_it_is(note_hz)?
        {
            return Ok(Some(untouched));
        }
        let customary_mm = self.customary_mm(note_hz);
        let length_mm = self.blank.length_mm.clamp(0.8 * customary_mm, 1.2 * customary_mm);
        let search = |beam: &Self| {
            let start = beam.arch.start(length_mm, DEFAULT_SPAN);
            beam.search(note_hz, start, Some(Preference { length_mm, weight: GRADED / 3.0 }), &[])
        };
        let is_too_long = |tuned: &Tuned| {
            tuned.design.body.undercut().is_some_and(|bar| bar.length_mm > self.blank.length_mm)
        };
        let free = match search(self)? {
            Some(free) if free.reached() && is_too_long(&free) => free,
            found => return Ok(found),
        };
        let fitting = search(&Self { arch: self.arch.within_blank(), ..self.clone() })?;
        let solves = free.solves + fitting.as_ref().map_or(0, |fitting| fitting.solves);
        Ok(Some(Tuned { solves, ..fitting.filter(Tuned::reached).unwrap_or(free) }))
    }

    /// The bar that beam theory alone gives a note, near its customary length.
    fn draft(&self, hz: f64) -> Result<(Draft, Point), Error> {
        let goals = self.goals(hz);
        let customary_mm = self.customary_mm(hz);
        let start = self.arch.start(customary_mm, DEFAULT_SPAN);
        let point = self
            .proxy(&goals, &Corrections::new(vec![0.0; goals.len()]))
            .design(start, Preference { length_mm: customary_mm, weight: SUGGESTED })?;
        Ok((
            Draft { hz, customary_mm, length_mm: point[LENGTH].exp(), tuned_partials: goals.len() },
            point,
        ))
    }

    /// What a note's bar would be if it were designed alone, unless its length or its arch may not vary.
    pub(super) fn key_draft(&self, hz: f64) -> Result<Option<KeyDraft>, Error> {
        let Tuner { problem, job, .. } = self.tuner;
        if !(problem.varies(Dimension::Length) && problem.varies(Dimension::Undercut)) {
            return Ok(None);
        }
        let (Draft { length_mm, tuned_partials, .. }, point) = self.draft(hz)?;
        let goals = self.goals(hz);
        let mode = goals[0].mode;
        let nodes = self
            .proxy(&goals, &Corrections::new(vec![0.0; goals.len()]))
            .estimate(&point)?
            .outer_nodes(mode);
        let mut uncut_mm = length_mm;
        for _ in 0..3 {
            let uncut = Undercut { length_mm: uncut_mm, points_mm: &[], ..self.blank };
            uncut_mm *= (BeamEstimate::solve(uncut, &self.elasticity, mode + 1, job.cancel)?
                .hz(mode)
                / goals[0].hz)
                .sqrt();
        }
        let bounds_mm = self.arch.bounds.map(|bound| bound[LENGTH].exp());
        Ok(nodes.map(|[first, last]| KeyDraft {
            length_mm,
            half_span: (last - first) / 2.0,
            tuned_partials,
            uncut_mm,
            bounds_mm,
        }))
    }

    /// The nearest bar that is in tune to one that was, before a small change to the blank.
    pub(super) fn trim(&self, earlier: &BeamState) -> Result<Option<Tuned>, Error> {
        self.search(earlier.note_hz, earlier.point, None, std::slice::from_ref(earlier))
    }

    /// A bar for each of some rising notes, with graded lengths. `finish` is given each that is found, with its
    /// index, and `done` is told the count after each.
    pub(super) fn build<T: Send>(
        &self,
        notes_hz: &[f64],
        finish: impl Fn(usize, Tuned) -> Result<T, Error> + Sync,
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<Option<T>>, Error> {
        let (drafts, starts): (Vec<_>, Vec<_>) =
            notes_hz.par_iter().map(|&hz| self.draft(hz)).collect::<Result<_, Error>>()?;

        let lengths_mm = lengths::graded_mm(&drafts);
        let count = AtomicUsize::new(0);
        let runs = notes_hz.len().div_ceil(MAX_IN_RUN);
        let run = |run: usize| {
            let mut bars = Vec::new();
            let mut neighbours = Vec::new();
            for note in run * notes_hz.len() / runs..(run + 1) * notes_hz.len() / runs {
                let preference = Preference { length_mm: lengths_mm[note], weight: GRADED };
                let tuned =
                    self.search(notes_hz[note], starts[note], Some(preference), &neighbours)?;
                neighbours.extend(tuned.as_ref().and_then(|tuned| tuned.beam.clone()));
                bars.push(tuned.map(|tuned| finish(note, tuned)).transpose()?);
                done(count.fetch_add(1, Relaxed) + 1);
            }
            Ok(bars)
        };
        let runs: Vec<_> = (0..runs).into_par_iter().map(run).collect::<Result<_, Error>>()?;
        Ok(runs.into_iter().flatten().collect())
    }

    /// With no `preference` for its length, the bar is only trimmed from `start`.
    fn search(
        &self,
        note_hz: f64,
        start: Point,
        preference: Option<Preference>,
        neighbours: &[BeamState],
    ) -> Result<Option<Tuned>, Error> {
        let goals = self.goals(note_hz);
        let (mut state, is_known) =
            neighbours::first_state(neighbours, note_hz, start, goals.len());
        state.point = self.proxy(&goals, &state.corrections).propose(start, preference)?;
        let rough_solves = match preference.filter(|_| !is_known) {
            Some(_) => self.approach(&mut state, &goals, preference)?,
            None => 0,
        };
        let mut best: Option<Tuned> = None;
        let mut solves = 0;
        let mut air: Option<(Point, Vec<AirShare>)> = None;
        loop {
            let point = state.point;
            let estimate = self.proxy(&goals, &state.corrections).estimate(&point)?;
            let beam_nodes =
                estimate.outer_nodes(goals[0].mode).filter(|_| self.tuner.carrier().is_some());
            let expected = beam_nodes.map(|nodes| state.expected_nodes(nodes));
            air.take_if(|(solved_at, _)| (point - *solved_at).amax() > SAME_AIR);
            let known = air.as_ref().map(|(_, shares)| &shares[..]);
            let Some(mut candidate) =
                self.confirm(self.arch.rounded_cut(&point), expected, &goals, known)?
            else {
                return Ok(None);
            };
            air.get_or_insert_with(|| (point, candidate.air_shares()));
            let nodes = beam_nodes.and_then(|beam_nodes| Some((beam_nodes, candidate.nodes()?)));
            if let Some((beam_nodes, nodes)) = nodes {
                state.node_offsets = [0, 1].map(|end| nodes[end] - beam_nodes[end]);
                state.corrections.half_span = (state.node_offsets[1] - state.node_offsets[0]) / 2.0;
            }
            let is_on_nodes = nodes.is_none_or(|(_, nodes)| candidate.is_drilled_on(nodes));
            let is_on_rails =
                self.tuner.problem.rail.zip(nodes).is_none_or(|(rail, (_, [first, last]))| {
                    (point[LENGTH].exp() * (last - first) / 2.0 - rail.half_span_mm).abs()
                        < rail.slack_mm + RAIL_MM
                });
            candidate.obstacles = self.arch.obstacles(&point);
            let keeps_undercut = !self.tuner.problem.varies(Dimension::Undercut);
            candidate
                .obstacles
                .extend((goals.len() > 1 && keeps_undercut).then_some(Obstacle::KeptUndercut));
            solves += 1;
            (self.tuner.watch)(&candidate.design, candidate.heard());
            let beam_hz = goals.iter().map(|goal| estimate.hz(goal.mode));
            let measured =
                candidate.heard().iter().zip(beam_hz).map(|(partial, hz)| (partial.hz / hz).ln());
            let surprise_cents = match solves == 1 && rough_solves > 0 {
                true => state.learn_offsets(measured.collect()),
                false => state.corrections.learn(&point, measured.collect()),
            };

            let is_reached = candidate.reached();
            let is_better =
                |best: &Tuned| !is_reached && badness(best.heard()) <= badness(candidate.heard());
            let kept = best.take().filter(is_better).unwrap_or(candidate);
            let is_spent =
                solves >= MAX_SOLVES + if kept.heard()[0].reached() { 0 } else { NOTE_SOLVES };
            // With no surprise the cheap model was right, and it has nothing better to offer.
            if (is_on_nodes && ((is_reached && is_on_rails) || surprise_cents < 0.05)) || is_spent {
                return Ok(Some(Tuned {
                    solves: solves + rough_solves,
                    beam: Some(state),
                    ..kept
                }));
            }
            best = Some(kept);
            let proxy = self
                .proxy(if solves < MAX_SOLVES { &goals } else { &goals[..1] }, &state.corrections);
            state.point = proxy.propose(
                point,
                preference.filter(|_| surprise_cents > TRIMMABLE_CENTS && solves <= 2),
            )?;
        }
    }

    /// The blank itself, if it is within its bounds and in tune.
    fn as_it_is(&self, note_hz: f64) -> Result<Option<Tuned>, Error> {
        let Tuner { problem, job, .. } = self.tuner;
        let goals = self.goals(note_hz);
        let modes = goals[goals.len() - 1].mode + 1;
        let beam = BeamEstimate::solve(self.blank, &self.elasticity, modes, job.cancel)?;
        let is_too_thin =
            problem.varies(Dimension::Undercut) && self.blank.min_thickness_mm() < problem.floor_mm;
        let mut lengths_mm = problem.varied.iter().filter_map(|varied| varied.bounds);
        let is_within_bounds =
            lengths_mm.all(|[low, high]| (low..=high).contains(&self.blank.length_mm));
        let is_plausible =
            goals.iter().all(|goal| cents(beam.hz(goal.mode), goal.hz).abs() <= PLAUSIBLE_CENTS);
        if is_too_thin || !is_within_bounds || !is_plausible {
            return Ok(None);
        }
        let unchanged =
            || Cut { length_mm: self.blank.length_mm, points_mm: self.blank.points_mm.into() };
        let drilled =
            self.tuner.blank.cord_holes.as_ref().and_then(|holes| holes.drilled().try_into().ok());
        let nodes = drilled.or(beam.outer_nodes(goals[0].mode));
        let Some(tuned) = self.confirm(unchanged(), nodes, &goals, None)?.filter(Tuned::reached)
        else {
            return Ok(None);
        };
        match tuned.nodes().filter(|&nodes| !tuned.is_drilled_on(nodes)) {
            None => Ok(Some(tuned)),
            nodes => Ok(self.confirm(unchanged(), nodes, &goals, None)?.filter(Tuned::reached)),
        }
    }

    /// Solves a bar afresh, as it will be made and heard, with any holes where its `nodes` should be. The
    /// air is solved unless it is `known`.
    fn confirm(
        &self,
        cut: Cut,
        nodes: Option<[f64; 2]>,
        goals: &[Goal],
        known: Option<&[AirShare]>,
    ) -> Result<Option<Tuned>, Error> {
        let picking = Picking::Numbered(goals.iter().map(|goal| goal.mode + 1).collect());
        let search = BodySearch { picking, ..BodySearch::new(self.tuner, goals.len())? };
        let Some(trial) =
            search.try_design(self.drilled(cut, nodes)?, DVector::zeros(0), true, None)?
        else {
            return Ok(None);
        };
        let targets_hz: Vec<_> = goals.iter().map(|goal| goal.hz).collect();
        let mut tuned = Tuned::new(trial, &targets_hz);
        if self.tuner.problem.in_air {
            let heard = match known {
                Some(shares) => tuned
                    .partials
                    .iter()
                    .zip(shares)
                    .map(|(partial, share)| share.applied_to(partial))
                    .collect(),
                None => self.tuner.partials_in_air(&tuned, &targets_hz)?,
            };
            for (vacuum, air) in tuned.partials.iter_mut().zip(&heard) {
                vacuum.target_hz *= vacuum.hz / air.hz;
            }
            tuned.in_air = Some(heard);
        }
        Ok(Some(tuned))
    }

    /// The blank with a cut, and with any holes on some `nodes`.
    fn drilled(&self, cut: Cut, nodes: Option<[f64; 2]>) -> Result<Design, Error> {
        let mut design = self.tuner.blank.clone();
        design.body.set_parameter(Role::Extent(0), cut.length_mm);
        design.body.set_undercut(cut.points_mm);
        if let Some((carrier, nodes)) = self.tuner.carrier().zip(nodes) {
            design.cord_holes = carrier.holes(&design, nodes, self.tuner.problem.hole_mm)?;
        }
        Ok(design)
    }

    fn goals(&self, note_hz: f64) -> Vec<Goal> {
        let goal =
            |partial: &Partial| Goal { mode: partial.number - 1, hz: partial.ratio * note_hz };
        self.tuner.problem.split(note_hz).0.iter().map(goal).collect()
    }

    fn proxy<'b>(&'b self, goals: &'b [Goal], corrections: &'b Corrections) -> Proxy<'b> {
        Proxy {
            arch: &self.arch,
            material: &self.elasticity,
            goals,
            corrections,
            rail: self.tuner.problem.rail,
            cancel: self.tuner.job.cancel,
        }
    }

    fn customary_mm(&self, note_hz: f64) -> f64 {
        // An uncut bar's n-th mode is near ((2n + 1)/3)² times its first.
        let first = self.tuner.problem.split(note_hz).0[0];
        let lowest_hz = first.ratio * note_hz / ((2 * first.number + 1) as f64 / 3.0).powi(2);
        lengths::customary_mm(lowest_hz, self.blank.thickness_mm, self.elasticity.rod_speed_m_s())
    }
}

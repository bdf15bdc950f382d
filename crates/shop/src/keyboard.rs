//! Bars side by side, and the straight cords that come nearest to their nodes.

use eigentone_instrument::Error;
use eigentone_instrument::cord_holes::Carrier;
use eigentone_instrument::key_layout::{self, Cords, KeySize};
use eigentone_model::{Note, Order, State};
use eigentone_solver::Job;

use super::Plan;
use super::report::CordReport;
use crate::ShopOptions;
use crate::report::ShopReport;
use crate::selection::Selection;

/// Bars are moved apart until the cords pass this near, but their row grows by no more than this factor.
const SPREAD_MISS_MM: f64 = 1.6;
const MAX_SPREAD: f64 = 1.7;
const SPREAD_STEPS: u32 = 40;

/// Bars whose middles between their nodes lie in one line. Their two cords then mirror each other.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) keys: Vec<Key>,
    pub(crate) cords: Cords,
}

/// One bar's place in its row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key {
    pub(crate) plan: usize,
    note: Note,
    /// The bar's middle, from the start of the keyboard.
    pub(crate) across_mm: f64,
    is_raised: bool,
    /// Where the bar is to be carried, from its first end, and where its nodes are. They differ once a planned bar has
    /// been designed again, since the frame stays as it was planned.
    carried_mm: [f64; 2],
    pub(crate) nodes_mm: [f64; 2],
    /// Where the straight cords cross the bar's middle line, from its first end.
    pub(crate) cords_mm: [f64; 2],
    /// How far the second cord moves along the bar with each mm across it. The first moves the other way.
    pub(crate) slope: f64,
}

impl Key {
    fn new(index: usize, plan: &Plan<'_>) -> Option<Self> {
        let note = plan.piece.notes().first()?.note;
        let (carried_mm, nodes_mm) = match &plan.hanging {
            Some(hanging) if hanging.carrier != Carrier::Hook => {
                let places_mm =
                    [hanging.places.first()?, hanging.places.last()?].map(|place| place.along_mm);
                let length_mm = plan.blanks_mm[0][0];
                let planned =
                    plan.piece.member.planned().cord_holes.as_ref().map(|holes| holes.drilled());
                let nodes_mm = hanging.lines.each_ref().map(|line| line.fraction * length_mm);
                match (plan.piece.set_plan(), planned) {
                    (None, _) => (places_mm, places_mm),
                    (_, Some(&[first, last])) => ([first * length_mm, last * length_mm], nodes_mm),
                    _ => (places_mm, nodes_mm),
                }
            }
            _ => {
                // A key whose mounting holes are not along its length lies on no rails.
                let [first, last] = plan
                    .mounting_holes_mm()
                    .filter(|[first, last]| (last - first).x > 5.0 * (last - first).y.abs())?;
                ([first.x, last.x], [first.x, last.x])
            }
        };
        Some(Self {
            plan: index,
            note,
            across_mm: 0.0,
            is_raised: false,
            carried_mm,
            nodes_mm,
            cords_mm: carried_mm,
            slope: 0.0,
        })
    }

    pub(crate) fn middle_mm(&self) -> f64 {
        f64::midpoint(self.carried_mm[0], self.carried_mm[1])
    }

    fn half_mm(&self) -> f64 {
        self.carried_mm[1] - self.middle_mm()
    }

    fn miss_mm(&self) -> f64 {
        (self.cords_mm[0] - self.nodes_mm[0]).abs().max((self.cords_mm[1] - self.nodes_mm[1]).abs())
    }
}

/// For each set of free bars, one row or, if it is chromatic, two.
fn rows(plans: &[Plan<'_>], gap_mm: f64) -> Vec<Row> {
    let mut all: Vec<_> =
        plans.iter().enumerate().filter_map(|(index, plan)| Key::new(index, plan)).collect();
    let set = |key: &Key| plans[key.plan].piece.set;
    all.sort_by_key(|key| (set(key), key.note));
    let mut rows = Vec::new();
    for keys in all.chunk_by_mut(|a, b| set(a) == set(b)) {
        let set_plan = plans[keys[0].plan].piece.set_plan();
        if set_plan.is_some_and(|plan| plan.order != Order::Rising) {
            continue;
        }
        let sizes: Vec<KeySize> = keys.iter().map(|key| plans[key.plan].key_size()).collect();
        let places =
            key_layout::places(&sizes, set_plan.map_or(gap_mm, |plan| plan.gap_mm), Order::Rising);
        for (key, place) in keys.iter_mut().zip(places) {
            key.across_mm = place.across_mm;
            key.is_raised = place.is_raised;
        }
        let is_chromatic = key_layout::is_chromatic(&sizes);
        rows.extend(if set_plan.is_some() {
            spread(keys, is_chromatic)
        } else {
            split(keys, is_chromatic)
        });
    }
    rows
}

fn split(keys: &[Key], is_chromatic: bool) -> Vec<Row> {
    let (raised, plain) = keys.iter().copied().partition(|key| key.is_raised);
    [
        Row::fitted("accidentals", raised),
        Row::fitted(if is_chromatic { "naturals" } else { "all" }, plain),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The rows of a set, with its bars moved apart as little as will bring the cords to their nodes. Bars with no arch need
/// that, since their lengths are not free to follow straight rails.
fn spread(keys: &[Key], is_chromatic: bool) -> Vec<Row> {
    let plain: Vec<_> = keys.iter().filter(|key| !key.is_raised).collect();
    let falls = plain
        .windows(2)
        .map(|two| (two[0].half_mm() - two[1].half_mm()) / (two[1].across_mm - two[0].across_mm));
    // At the least slope between two neighbours, every bar can lie exactly on the cords and none need come closer.
    let least_fall = falls.fold(f64::MAX, f64::min);
    let exact_mm = |key: &Key| keys[0].across_mm + (keys[0].half_mm() - key.half_mm()) / least_fall;
    let moved = |step: u32| {
        let share = f64::from(step) / f64::from(SPREAD_STEPS);
        keys.iter()
            .map(|key| Key {
                across_mm: key.across_mm + share * (exact_mm(key) - key.across_mm),
                ..*key
            })
            .collect::<Vec<_>>()
    };
    let is_compact = |moved: &Vec<Key>| {
        least_fall > 0.0
            && moved[keys.len() - 1].across_mm <= MAX_SPREAD * keys[keys.len() - 1].across_mm
    };
    let is_near = |rows: &Vec<Row>| {
        rows.iter()
            .flat_map(|row| &row.keys)
            .all(|key| (key.cords_mm[0] - key.carried_mm[0]).abs() <= SPREAD_MISS_MM)
    };
    let mut layouts = std::iter::once(keys.to_vec())
        .chain((1..=SPREAD_STEPS).map(moved).take_while(is_compact))
        .map(|keys| split(&keys, is_chromatic));
    layouts.find(is_near).unwrap_or_else(|| split(keys, is_chromatic))
}

/// The place of the plan with an index, if that plan is in a row.
pub(crate) fn key_of(rows: &[Row], plan: usize) -> Option<Key> {
    rows.iter().flat_map(|row| &row.keys).find(|key| key.plan == plan).copied()
}

impl Row {
    /// Fits straight cords to two or more bars.
    fn fitted(name: &'static str, mut keys: Vec<Key>) -> Option<Self> {
        let (across_mm, half_spans_mm): (Vec<_>, Vec<_>) =
            keys.iter().map(|key| (key.across_mm, key.half_mm())).unzip();
        let cords = Cords::fitted(&across_mm, &half_spans_mm);
        for key in &mut keys {
            let half_mm = cords.half_span_mm(key.across_mm);
            key.cords_mm = [-half_mm, half_mm].map(|mm| key.middle_mm() + mm);
            key.slope = cords.slope;
        }
        (keys.len() >= 2).then_some(Self { name, keys, cords })
    }

    pub(crate) fn report(&self, plans: &[Plan<'_>]) -> CordReport {
        let worst = self.keys.iter().fold(self.keys[0], |worst, &key| {
            if key.miss_mm() > worst.miss_mm() { key } else { worst }
        });
        CordReport {
            set: plans[worst.plan].piece.set_name().into(),
            row: self.name,
            angle_deg: self.cords.slope.abs().atan().to_degrees(),
            worst_mm: worst.miss_mm(),
            worst_note: worst.note,
        }
    }
}

/// Each body's plan, and the rows that the keyboards among them make.
pub(super) fn plans<'a>(
    selection: &'a Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<(Vec<Plan<'a>>, Vec<Row>), Error> {
    let mut plans = selection.each("Finding nodes", job, |piece| Plan::new(piece, job))?;
    // A planned set has one frame, so its rails are fitted to all of its bars, whichever are exported.
    let exported_count = plans.len();
    let left_out: Vec<_> = selection.left_out_of_plans().collect();
    plans.extend(job.map_parallel("Fitting the rails", &left_out, |&piece| {
        Plan::new(piece, job).map_err(|error| piece.blamed(error))
    })?);
    let mut rows = rows(&plans, options.gap_mm);
    plans.truncate(exported_count);
    rows.retain_mut(|row| {
        row.keys.retain(|key| key.plan < exported_count);
        !row.keys.is_empty()
    });
    report.cords = rows.iter().map(|row| row.report(&plans)).collect();
    for (row, cords) in rows.iter().zip(&report.cords) {
        let Some(set_plan) = plans[row.keys[0].plan].piece.set_plan() else { continue };
        let CordReport { set, worst_mm, worst_note, .. } = cords;
        if *worst_mm > Cords::MAX_MISS_MM {
            let is_as_planned =
                |key: &Key| (key.cords_mm[0] - key.carried_mm[0]).abs() <= Cords::MAX_MISS_MM;
            let is_redesigned = |key: &Key| plans[key.plan].piece.member.state() != State::Planned;
            let remedy = match row.keys.iter().find(|key| key.note == *worst_note) {
                Some(key) if is_redesigned(key) && is_as_planned(key) => {
                    "its stock is unlike the plan's, so try another blank, or less margin"
                }
                _ => "plan a shorter range, or grade its widths or thicknesses",
            };
            report.warnings.push(format!("a straight cord misses a node of {worst_note} in {set} by {worst_mm:.1} mm; {remedy}"));
        }
        if ![ShopOptions::default().gap_mm, set_plan.gap_mm].contains(&options.gap_mm) {
            report.warnings.push(format!(
                "{set} keeps the gap that its rails were planned for, {} mm",
                set_plan.gap_mm
            ));
        }
    }
    Ok((plans, rows))
}

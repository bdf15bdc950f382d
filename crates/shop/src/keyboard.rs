//! Bars side by side, and the straight cords that come nearest to their nodes.

use eigentone_export::{Figure, Layer};
use eigentone_instrument::Error;
use eigentone_instrument::cord_holes::Carrier;
use eigentone_model::{Note, cents};
use eigentone_solver::Job;

use super::Plan;

use super::report::CordReport;
use crate::ShopOptions;
use crate::report::ShopReport;
use crate::selection::Selection;

/// Bars whose middles between their nodes lie in one line. Their two cords then mirror each other.
pub(crate) struct Row {
    name: &'static str,
    keys: Vec<Key>,
    /// Half the distance between the cords at the start of the keyboard.
    first_mm: f64,
    /// How much half the distance between the cords grows with each mm along the keyboard.
    slope: f64,
}

/// One bar's place in its row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key {
    plan: usize,
    note: Note,
    /// The bar's middle, from the start of the keyboard.
    pub(crate) across_mm: f64,
    nodes_mm: [f64; 2],
    /// Where the straight cords cross the bar's middle line, from its first end.
    pub(crate) cords_mm: [f64; 2],
    /// How far the second cord moves along the bar with each mm across it. The first moves the other way.
    pub(crate) slope: f64,
}

/// For each set of free bars, one row or, if it is chromatic, two.
pub(crate) fn rows(plans: &[Plan<'_>], gap_mm: f64) -> Vec<Row> {
    let key = |(index, plan): (usize, &Plan<'_>)| {
        let hanging = plan.hanging.as_ref().filter(|hanging| hanging.carrier != Carrier::Hook)?;
        let note = plan.piece.notes().first()?.note;
        let nodes_mm =
            [hanging.places.first()?, hanging.places.last()?].map(|place| place.along_mm);
        Some(Key { plan: index, note, across_mm: 0.0, nodes_mm, cords_mm: nodes_mm, slope: 0.0 })
    };
    let mut all: Vec<_> = plans.iter().enumerate().filter_map(key).collect();
    let set = |key: &Key| plans[key.plan].piece.set;
    all.sort_by_key(|key| (set(key), key.note));
    let width_mm = |key: &Key| plans[key.plan].blanks_mm[0][1];
    let mut rows = Vec::new();
    for keys in all.chunk_by_mut(|a, b| set(a) == set(b)) {
        // A pelog scale's keys are also consecutive, but its pitches are not theirs.
        let off_cents =
            |key: &Key| cents(plans[key.plan].piece.notes()[0].hz(), key.note.default_hz());
        let is_step = |two: &[Key]| {
            two[1].note.above(two[0].note) == 1
                && (off_cents(&two[1]) - off_cents(&two[0])).abs() < 45.0
        };
        let is_chromatic = keys.windows(2).all(is_step);
        let is_raised =
            |key: &Key| is_chromatic && [1, 3, 6, 8, 10].contains(&(key.note.number() % 12));
        let mut edge_mm = 0.0;
        for key in keys.iter_mut() {
            if is_raised(key) {
                key.across_mm = edge_mm - gap_mm / 2.0;
            } else {
                key.across_mm = edge_mm + width_mm(key) / 2.0;
                edge_mm += width_mm(key) + gap_mm;
            }
        }
        let (raised, plain) = keys.iter().copied().partition(is_raised);
        rows.extend(Row::fitted("accidentals", raised));
        rows.extend(Row::fitted(if is_chromatic { "naturals" } else { "all" }, plain));
    }
    rows
}

/// The place of the plan with an index, if that plan is in a row.
pub(crate) fn key_of(rows: &[Row], plan: usize) -> Option<Key> {
    rows.iter().flat_map(|row| &row.keys).find(|key| key.plan == plan).copied()
}

impl Key {
    fn middle_mm(&self) -> f64 {
        f64::midpoint(self.nodes_mm[0], self.nodes_mm[1])
    }

    fn miss_mm(&self) -> f64 {
        (self.cords_mm[0] - self.nodes_mm[0]).abs()
    }
}

impl Row {
    /// Fits straight cords to two or more bars, by least squares. Each miss counts as a share of its bar's
    /// span, since the motion under a cord is in proportion to that.
    fn fitted(name: &'static str, mut keys: Vec<Key>) -> Option<Self> {
        let half_mm = |key: &Key| key.nodes_mm[1] - key.middle_mm();
        let sum = |of: &dyn Fn(&Key) -> f64| {
            keys.iter().map(|key| of(key) / half_mm(key).powi(2)).sum::<f64>()
        };
        let mean = |of: &dyn Fn(&Key) -> f64| sum(of) / sum(&|_| 1.0);
        let centre_mm = mean(&|key| key.across_mm);
        let slope = mean(&|key| (key.across_mm - centre_mm) * half_mm(key))
            / mean(&|key| (key.across_mm - centre_mm).powi(2));
        let first_mm = mean(&half_mm) - slope * centre_mm;
        for key in &mut keys {
            let half_mm = first_mm + slope * key.across_mm;
            key.cords_mm = [-half_mm, half_mm].map(|mm| key.middle_mm() + mm);
            key.slope = slope;
        }
        (keys.len() >= 2).then_some(Self { name, keys, first_mm, slope })
    }

    pub(crate) fn report(&self, plans: &[Plan<'_>]) -> CordReport {
        let worst = self.keys.iter().fold(self.keys[0], |worst, &key| {
            if key.miss_mm() > worst.miss_mm() { key } else { worst }
        });
        CordReport {
            set: plans[worst.plan].piece.set_name().into(),
            row: self.name,
            angle_deg: self.slope.abs().atan().to_degrees(),
            worst_mm: worst.miss_mm(),
            worst_note: worst.note,
        }
    }

    /// The row from above, all as notes, with each bar's first end nearest the player.
    pub(crate) fn figure(&self, plans: &[Plan<'_>], options: &ShopOptions) -> Figure {
        let mut figure = Figure::default();
        let mut span_mm = [0.0_f64; 2];
        for key in &self.keys {
            let [length_mm, width_mm, _] = plans[key.plan].blanks_mm[0];
            let x = key.across_mm;
            let [left, right] = [x - width_mm / 2.0, x + width_mm / 2.0];
            figure.rectangle(
                Layer::Notes,
                [left, -key.middle_mm()],
                [right, length_mm - key.middle_mm()],
            );
            key.nodes_mm
                .iter()
                .for_each(|mm| figure.cross([x, mm - key.middle_mm()], width_mm / 8.0));
            figure.label([x, 0.0], (width_mm / 6.0).min(8.0), &key.note.to_string());
            span_mm = [span_mm[0].min(left), span_mm[1].max(right)];
        }
        for side in [-1.0, 1.0] {
            let ends_mm = [span_mm[0] - 15.0, span_mm[1] + 15.0];
            figure.line(ends_mm.map(|x| [x, side * (self.first_mm + self.slope * x)]));
        }
        let CordReport { set, row, angle_deg, worst_mm, worst_note } = self.report(plans);
        let [[left, _], [_, top]] = figure.bounds();
        let unit = options.unit();
        let words = format!(
            "Bars {} {unit} apart. Straight cords at {angle_deg:.1}° miss a node by at most {} {unit}, on {worst_note}.",
            options.length(options.gap_mm),
            options.length((10.0 * worst_mm).round() / 10.0)
        );
        figure.text([left, top + 4.0], 3.0, &words);
        figure.text([left, top + 10.0], 5.0, &format!("{set}: {row} in place, seen from above"));
        figure
    }
}

/// Each body's plan, and the rows that the keyboards among them make.
pub(super) fn plans<'a>(
    selection: &'a Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<(Vec<Plan<'a>>, Vec<Row>), Error> {
    let plans = selection.each("Finding nodes", job, |piece| Plan::new(piece, job))?;
    let rows = rows(&plans, options.gap_mm);
    report.cords = rows.iter().map(|row| row.report(&plans)).collect();
    Ok((plans, rows))
}

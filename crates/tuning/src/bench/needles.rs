//! A piece's tuned partials, and what its taps say of them.

use eigentone_model::{
    Design, Note, Plan, Round, TapRecord, Target, cents, library, ratio_of, signed,
};
use serde::Serialize;

use crate::advice::{partial_name, tolerance_cents};

/// A tap that is further than this from those after it, beyond their doubts, was made before the piece changed.
const CHANGED_CENTS: f64 = 1.0;
/// No average is surer than this, since a sound card's clock errs by up to about 50 parts in a million.
const MIN_DOUBT_CENTS: f64 = 0.1;
/// The most taps that are averaged, so that a reading follows a piece as it cools.
const MAX_AVERAGED: usize = 8;

/// One tuned partial, and how far the piece is from it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Needle {
    /// What the partial is called.
    pub name: String,
    /// The note that it belongs to.
    pub note: Note,
    /// The frequency of the finished piece, at the plan's temperature.
    pub target_hz: f64,
    /// How near to that it must come.
    pub tolerance_cents: f64,
    /// How sharp the piece would be at the plan's temperature, if the partial has been heard.
    pub cents: Option<f64>,
    /// The true figure should lie within this of `cents`, if the temperature is right.
    pub doubt_cents: f64,
    /// How many taps were averaged.
    pub taps: usize,
    #[serde(skip)]
    pub(super) target: Target,
    #[serde(skip)]
    pub(super) is_note: bool,
}

impl Needle {
    /// Whether the partial was heard within its tolerance, doubt included.
    pub fn is_in_tune(&self) -> bool {
        self.cents.is_some_and(|cents| cents.abs() + self.doubt_cents <= self.tolerance_cents)
    }

    /// The cents as a dial shows them: to a tenth, until that would take too many figures.
    pub fn reading(&self) -> Option<String> {
        self.cents.map(|cents| signed(cents, usize::from(cents.abs() < 99.95)))
    }

    /// How many taps were averaged, in words.
    pub fn taps_text(&self) -> String {
        format!("{} tap{}", self.taps, if self.taps == 1 { "" } else { "s" })
    }

    /// The partial's name, its cents and its doubt.
    pub fn caption(&self) -> String {
        match self.cents {
            Some(cents) => format!(
                "{}: {} ±{:.1} cents, from {}",
                self.name,
                signed(cents, 1),
                self.doubt_cents,
                self.taps_text()
            ),
            None => format!("{}: not heard", self.name),
        }
    }

    /// Where some cents lie on a dial, from −1 to 1. The scale is even near the target, and crowds towards 200 cents.
    pub fn deflection(cents: f64) -> f64 {
        ((cents / 3.0).asinh() / (200.0_f64 / 3.0).asinh()).clamp(-1.0, 1.0)
    }

    /// The partial's frequency at the plan's temperature, if it has been heard.
    pub fn heard_hz(&self) -> Option<f64> {
        Some(self.target_hz * ratio_of(self.cents?))
    }
}

/// The cents by which a design is sharper at some temperature than at a plan's.
pub fn warming_cents(design: &Design, plan: &Plan, temperature_c: f64) -> f64 {
    let cents_per_c =
        design.material.as_ref().map_or(0.0, |material| library::nearest(material).cents_per_c);
    cents_per_c * (temperature_c - plan.temperature_c)
}

/// Each of a design's tuned partials, averaged over the latest of some taps that agree.
pub fn needles(design: &Design, plan: &Plan, taps: &[TapRecord]) -> Vec<Needle> {
    let cents_per_c = warming_cents(design, plan, plan.temperature_c + 1.0);
    let mut needles = Vec::new();
    for contact in &design.contacts {
        for (index, &target) in contact.targets.iter().enumerate() {
            let target_hz = target.heard_hz() / ratio_of(contact.margin_cents.unwrap_or(0.0));
            let partial = needles.len() + 1;
            let readings = taps.iter().rev().filter_map(|tap| {
                let reading = tap.readings.iter().find(|reading| reading.partial == partial)?;
                let warming = cents_per_c * (tap.temperature_c - plan.temperature_c);
                Some((cents(reading.hz, target_hz) - warming, reading.doubt_cents))
            });
            let average = Average::of(readings);
            needles.push(Needle {
                name: partial_name(
                    (design.contacts.len() > 1 && index == 0).then_some(contact.note),
                    index,
                ),
                note: contact.note,
                target_hz,
                tolerance_cents: tolerance_cents(plan.tolerance_cents, index == 0),
                cents: (average.count > 0).then_some(average.cents),
                doubt_cents: average.doubt_cents,
                taps: average.count,
                target,
                is_note: index == 0,
            });
        }
    }
    needles
}

/// The cents of each partial in one round.
pub(super) fn round_cents(design: &Design, plan: &Plan, round: &Round) -> Vec<Option<f64>> {
    needles(design, plan, &round.taps).into_iter().map(|needle| needle.cents).collect()
}

#[derive(Debug, Default, PartialEq)]
struct Average {
    cents: f64,
    doubt_cents: f64,
    count: usize,
}

impl Average {
    /// The weighted mean of some readings of cents and doubt, the latest first, as far back as they agree.
    fn of(readings: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut kept: Vec<(f64, f64)> = Vec::new();
        let mut average = Self::default();
        for (cents, doubt) in readings.take(MAX_AVERAGED) {
            if average.count > 0
                && (cents - average.cents).abs() > CHANGED_CENTS + doubt.hypot(average.doubt_cents)
            {
                break;
            }
            kept.push((cents, doubt.powi(-2)));
            let weight: f64 = kept.iter().map(|reading| reading.1).sum();
            let mean = kept.iter().map(|(cents, weight)| cents * weight).sum::<f64>() / weight;
            let variance =
                kept.iter().map(|(cents, weight)| weight * (cents - mean).powi(2)).sum::<f64>()
                    / weight;
            // Twice the standard error, if the taps scatter by more than their own doubts say.
            let scatter = 2.0 * (variance / (kept.len().max(2) - 1) as f64).sqrt();
            average = Self {
                cents: mean,
                doubt_cents: weight.recip().sqrt().max(scatter).max(MIN_DOUBT_CENTS),
                count: kept.len(),
            };
        }
        average
    }
}

#[test]
fn taps_are_averaged_back_to_the_last_change() {
    let average = Average::of(
        [(10.2, 0.6), (9.8, 0.6), (10.1, 0.6), (9.9, 0.6), (25.0, 0.6), (10.0, 0.6)].into_iter(),
    );
    assert!(
        average.count == 4
            && (average.cents - 10.0).abs() < 1e-9
            && (average.doubt_cents - 0.3).abs() < 1e-9
    );
    assert_eq!(Average::of(std::iter::empty()).count, 0);
}

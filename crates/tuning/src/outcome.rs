//! What a search found.

use std::fmt::{self, Display};

use eigentone_model::{ModeName, cents};

use crate::Dimension;

/// A partial is on its target when a fresh solve puts it this close...
const SOLVED_CENTS: f64 = 0.3;
/// ...and still this close with its error bar added.
const TRUE_CENTS: f64 = 1.0;
/// The error bar that a search asks for. Now and then it leaves too little room for the miss, but
/// trimming the bar once more costs less than a higher order would.
pub(crate) const CONFIRMING_CENTS: f64 = TRUE_CENTS - SOLVED_CENTS / 2.0;

/// No search can narrow the air's error bar, so no more than this of it counts against one. Where the
/// rest matters, the partial is [`Verdict::InDoubt`].
const NARROW_AIR_CENTS: f64 = 0.4;

/// What may be said of a tuning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The real piece is within a cent.
    Tuned,
    /// The solve is on its target, but the air's mass is too uncertain to put the real piece within a cent.
    InDoubt,
    /// The solve is off its target, or its error bar is too wide.
    Missed,
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Tuned => "tuned",
            Self::InDoubt => "in doubt",
            Self::Missed => "missed",
        })
    }
}

/// One partial against its target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TunedPartial {
    /// The mode's number in [`Counting::Targets`](eigentone_instrument::numbering::Counting).
    pub mode: usize,
    /// The mode's name, if that list does not hold it. The number is then its place among all modes.
    pub name: Option<ModeName>,
    /// The frequency that was asked for.
    pub target_hz: f64,
    /// The frequency that was solved.
    pub hz: f64,
    /// The solve's error bar.
    pub error_cents: f64,
    /// The error bar of the air's mass, which is zero in vacuum.
    pub air_error_cents: f64,
}

/// What kept a search from its targets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The arch is as deep as it may be.
    Floor,
    /// Nothing is cut away, and cutting only flattens.
    Uncut,
    /// The arch's sides are as steep as they may be.
    Steep,
    /// The length may not change.
    KeptLength,
    /// The undercut may not change, and the length alone hardly moves a ratio.
    KeptUndercut,
    /// A dimension is as small as it may be.
    LowerBound(Dimension),
    /// A dimension is as large as it may be.
    UpperBound(Dimension),
    /// There are more targets than parameters.
    TooFewParameters {
        /// How many frequencies were asked for.
        targets: usize,
        /// How many figures may vary.
        parameters: usize,
    },
    /// The finest solve is still too uncertain to call the body tuned.
    WideErrorBars,
    /// The search met shapes that cannot be made or solved, for this reason.
    Unmakeable(String),
}

impl Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floor => write!(out, "the arch is at the thickness floor"),
            Self::Uncut => {
                write!(out, "the uncut blank is already flat, and an undercut only flattens it")
            }
            Self::Steep => write!(out, "the arch is as steep as can be cut"),
            Self::KeptLength => write!(out, "the length is not varied"),
            Self::KeptUndercut => write!(out, "overtones need the undercut to be varied"),
            Self::LowerBound(dimension) => write!(out, "the {dimension} is at its lower bound"),
            Self::UpperBound(dimension) => write!(out, "the {dimension} is at its upper bound"),
            Self::TooFewParameters { targets, parameters } => write!(
                out,
                "{targets} targets need as many figures to vary, and it has {parameters}"
            ),
            Self::WideErrorBars => write!(out, "its error bars cannot be brought within a cent"),
            Self::Unmakeable(cause) => write!(out, "some shapes cannot be made ({cause})"),
        }
    }
}

impl TunedPartial {
    /// How far the solved frequency is above the target.
    pub fn cents(&self) -> f64 {
        cents(self.hz, self.target_hz)
    }

    /// Whether the partial is on its target.
    pub fn reached(&self) -> bool {
        let error_cents = self.error_cents.hypot(self.air_error_cents.min(NARROW_AIR_CENTS));
        self.cents().abs() <= SOLVED_CENTS && self.cents().abs() + error_cents <= TRUE_CENTS
    }

    /// Whether no further step could help: the partial is reached, or on its target with too wide an error bar.
    pub(crate) fn is_settled(&self) -> bool {
        self.reached() || self.cents().abs() <= SOLVED_CENTS && self.error_cents > CONFIRMING_CENTS
    }

    /// The error bar of the solve and the air together, which are independent.
    pub fn whole_error_cents(&self) -> f64 {
        self.error_cents.hypot(self.air_error_cents)
    }

    /// What may be said of the real partial.
    pub fn verdict(&self) -> Verdict {
        match self.reached() {
            false => Verdict::Missed,
            true if self.cents().abs() + self.whole_error_cents() > TRUE_CENTS => Verdict::InDoubt,
            true => Verdict::Tuned,
        }
    }
}

/// Ranks candidates that miss. The note itself comes before its overtones.
pub(crate) fn badness(partials: &[TunedPartial]) -> (bool, f64) {
    let weights = std::iter::once(30.0).chain(std::iter::repeat(1.0));
    let squares =
        partials.iter().zip(weights).map(|(partial, weight)| (weight * partial.cents()).powi(2));
    (!partials[0].reached(), squares.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partial_is_reached_only_with_its_error_bar() {
        let partial = |off: f64, error_cents| TunedPartial {
            mode: 1,
            name: None,
            target_hz: 440.0,
            hz: 440.0 * (off / 1200.0).exp2(),
            error_cents,
            air_error_cents: 0.0,
        };
        assert!(partial(-0.29, 0.7).reached());
        assert!(!partial(-0.31, 0.0).reached());
        assert!(!partial(0.1, 0.95).reached());
        let in_air =
            |air_error_cents| TunedPartial { air_error_cents, ..partial(0.1, 0.3) }.verdict();
        assert_eq!([0.8, 0.9].map(in_air), [Verdict::Tuned, Verdict::InDoubt]);
    }
}

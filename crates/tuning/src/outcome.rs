//! What a search found.

use eigentone_model::{Bar, cents};

use crate::Partial;

/// A partial is on its target when a fresh solve puts it this close...
const SOLVED_CENTS: f64 = 0.3;
/// ...and still this close with its error bar added.
const TRUE_CENTS: f64 = 1.0;
/// The error bar that a search asks for. Now and then it leaves too little room for the miss, but
/// trimming the bar once more costs less than a higher order would.
pub(crate) const CONFIRMING_CENTS: f64 = TRUE_CENTS - SOLVED_CENTS / 2.0;

/// The best bar for one note, whether or not it is in tune.
#[derive(Debug, Clone, PartialEq)]
pub struct Tuned {
    /// The dimensions, exactly as they were solved.
    pub bar: Bar,
    /// From a 3-D solve of that bar.
    pub partials: Vec<TunedPartial>,
    /// The untuned modes below the highest partial that bend the bar across its width.
    pub crosswise_modes: usize,
    /// The overtones above the limit, which were not tuned.
    pub free: Vec<Partial>,
    /// The bounds that the search ended against.
    pub obstacles: Vec<Obstacle>,
    /// The 3-D solves that the search took.
    pub solves: usize,
}

/// One partial against its target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TunedPartial {
    /// Counted from 1; on a bar, among all its vertical modes.
    pub mode: usize,
    /// What was asked.
    pub target_hz: f64,
    /// What was solved.
    pub hz: f64,
    /// The solve's error bar.
    pub error_cents: f64,
}

/// A bound on the dimensions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    /// The bar is as short as it may be.
    Shortest,
    /// The bar is as long as it may be.
    Longest,
}

impl TunedPartial {
    /// How sharp it is.
    pub fn cents(&self) -> f64 {
        cents(self.hz, self.target_hz)
    }

    /// Whether it is on its target.
    pub fn reached(&self) -> bool {
        self.cents().abs() <= SOLVED_CENTS && self.cents().abs() + self.error_cents <= TRUE_CENTS
    }
}

impl Tuned {
    /// Whether every tuned partial is on its target.
    pub fn reached(&self) -> bool {
        self.partials.iter().all(TunedPartial::reached)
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
            target_hz: 440.0,
            hz: 440.0 * (off / 1200.0).exp2(),
            error_cents,
        };
        assert!(partial(-0.29, 0.7).reached());
        assert!(!partial(-0.31, 0.0).reached());
        assert!(!partial(0.1, 0.95).reached());
    }
}

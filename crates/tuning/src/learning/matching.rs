//! Which measured partial is which mode, when some modes are missing and some partials are strays.
//!
//! The partials are taken in rising order. Each guess narrows the belief about the constants, and so
//! says where the next modes must be; the likeliest guesses are carried on.

use std::f64::consts::TAU;

use super::{Belief, CENT, Expected, Measured};

/// How far a real piece's modes lie from any uniform material's.
const UNEVEN_CENTS: f64 = 15.0;
/// A fit trusts the lowest partial to this at best, and each later one by this much less.
const TRUSTED_CENTS: f64 = 1.0;
const GUESSES: usize = 400;

/// One way to pair them.
#[derive(Debug, Clone)]
pub(super) struct Guess {
    /// For each partial, its mode.
    pub(super) modes: Vec<Option<usize>>,
    /// The logarithm of how likely it is, less a constant.
    score: f64,
    /// The part of that which does not depend on how well the frequencies fit.
    pub(super) odds: f64,
    belief: Belief,
}

impl Guess {
    /// The belief that its pairs give, and the logarithm of its likelihood then. Where the partials
    /// disagree by more than they are trusted to, they are trusted less.
    pub(super) fn fitted(
        &self,
        prior: &Belief,
        modes: &[Expected],
        partials: &[Measured],
    ) -> (Belief, f64) {
        let pairs = self
            .modes
            .iter()
            .zip(partials)
            .filter_map(|(mode, own)| Some((&modes[(*mode)?], own.hz)));
        let trusting = |cents: f64| {
            let (mut belief, mut evidence) = (prior.clone(), self.odds);
            for ((mode, hz), rank) in pairs.clone().zip(1..) {
                let (surprise, spread) =
                    mode.teach(&mut belief, hz, cents * CENT * f64::from(rank));
                evidence -= surprise * surprise / 2.0 + spread.ln();
            }
            (belief, evidence)
        };
        let each = (0..12).map(|step| trusting(TRUSTED_CENTS * 1.5_f64.powi(step)));
        each.max_by(|a, b| a.1.total_cmp(&b.1)).expect("twelve are tried")
    }
}

/// The likeliest first.
pub(super) fn guesses(prior: &Belief, modes: &[Expected], partials: &[Measured]) -> Vec<Guess> {
    let mut guesses =
        vec![Guess { modes: Vec::new(), score: 0.0, odds: 0.0, belief: prior.clone() }];
    for partial in partials {
        // The strays that are expected in each unit of ln f. Faint ones are common, and typed ones rare.
        let strays = partial.level_db.map_or(0.01, |db| 0.1 * 10_f64.powf(-db / 25.0));
        let mut next = Vec::new();
        for guess in &guesses {
            let free = (0..modes.len()).filter(|&mode| !guess.modes.contains(&Some(mode)));
            for mode in free.filter(|&mode| partial.mode.is_none_or(|named| named == mode)) {
                let (mut own, chance) = (guess.clone(), modes[mode].chance);
                let (surprise, spread) =
                    modes[mode].teach(&mut own.belief, partial.hz, UNEVEN_CENTS * CENT);
                let odds = (chance / (1.0 - chance) / (TAU.sqrt() * strays)).ln();
                own.odds += odds;
                own.score += odds - spread.ln() - surprise * surprise / 2.0;
                own.modes.push(Some(mode));
                next.extend((surprise.abs() < 6.0 || partial.mode.is_some()).then_some(own));
            }
            if partial.mode.is_none() {
                next.push(Guess { modes: [&guess.modes[..], &[None]].concat(), ..guess.clone() });
            }
        }
        next.sort_by(|a, b| b.score.total_cmp(&a.score));
        next.truncate(GUESSES);
        guesses = next;
    }
    guesses
}

//! Which measured partial is which mode, when some modes are missing and some partials are strays.
//!
//! The partials are taken in rising order. Each guess narrows the belief about the constants, and so
//! says where the next modes must be; the likeliest guesses are carried on.

use super::{Belief, CENT, Expected, Measured};

/// How far a real piece's modes lie from any uniform material's.
const UNEVEN_CENTS: f64 = 15.0;
const GUESSES: usize = 400;

/// One way to pair them.
#[derive(Debug, Clone)]
pub(super) struct Guess {
    /// For each partial, its mode.
    pub(super) modes: Vec<Option<usize>>,
    /// The logarithm of how likely it is, less a constant.
    pub(super) score: f64,
    pub(super) belief: Belief,
}

/// The likeliest first.
pub(super) fn guesses(prior: &Belief, modes: &[Expected], partials: &[Measured]) -> Vec<Guess> {
    let mut guesses = vec![Guess { modes: Vec::new(), score: 0.0, belief: prior.clone() }];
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
                own.score += (chance / (1.0 - chance) / (2.5066 * spread * strays)).ln()
                    - surprise * surprise / 2.0;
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

//! Which measured partial is which mode, when some modes are missing and some partials are strays.
//!
//! The partials are taken in rising order. Each guess narrows the belief about the constants, and so
//! says where the next modes must be; the likeliest guesses are carried on.

use std::f64::consts::TAU;

use super::linearisation::Linearisation;
use super::{Belief, CENT, Measured};

/// How far a real piece's modes lie from any uniform material's.
const UNEVEN_CENTS: f64 = 20.0;
/// A fit trusts a partial to this at best.
const TRUSTED_CENTS: f64 = 1.0;
/// The search tries this many levels of trust, each this many times looser than the last.
const TRUST_LEVELS: i32 = 9;
const TRUST_STEP: f64 = 1.7;
const GUESSES: usize = 300;
/// No mode is taken for a partial that is this many standard deviations away.
const FARTHEST: f64 = 5.0;
/// The partials that are expected in each unit of ln f: typed strays, recorded strays as strong as the
/// strongest partial, and modes above those that were solved.
const TYPED_STRAYS: f64 = 0.002;
const STRONG_STRAYS: f64 = 0.05;
const UNSOLVED_MODES: f64 = 3.0;

/// One way to pair partials with modes.
#[derive(Debug, Clone)]
pub(super) struct Guess {
    /// For each partial, its mode.
    pub(super) modes: Vec<Option<usize>>,
    /// The logarithm of how likely it is that just these modes and strays were heard.
    presence: f64,
    /// The part of that for the modes that were not heard, below the highest that was.
    misses: f64,
    /// The logarithm of how well the frequencies fit, if the piece is as uneven as most.
    fit: f64,
    pub(super) belief: Belief,
}

/// What a guess's pairs tell of the constants.
#[derive(Debug, Clone)]
pub(super) struct Estimate {
    /// At each level of trust, with that level's probability. The first is the one to write.
    pub(super) beliefs: Vec<(f64, Belief)>,
    /// The logarithm of the guess's likelihood over all those levels.
    pub(super) evidence: f64,
}

impl Guess {
    /// The logarithm of how likely it is, by a measure that is fair to guesses far from their solve.
    pub(super) fn score(&self) -> f64 {
        self.presence + self.fit
    }

    /// Partials that disagree are trusted less. Before any tap, a level of trust is as likely as its
    /// cents to the power of minus `evenness`.
    pub(super) fn estimate(
        &self,
        prior: &Belief,
        evenness: f64,
        about: &Linearisation,
        partials: &[Measured],
    ) -> Estimate {
        let pairs = self
            .modes
            .iter()
            .zip(partials)
            .filter_map(|(mode, partial)| Some(((*mode)?, partial.hz)));
        let trusting = |level: i32, loosens: bool| {
            let cents = TRUSTED_CENTS * TRUST_STEP.powi(level);
            let mut belief = prior.clone();
            let mut evidence = self.presence - evenness * cents.ln();
            for ((mode, hz), rank) in pairs.clone().zip(1..) {
                let (surprise, spread) = about.modes[mode].teach(
                    &mut belief,
                    hz,
                    cents * CENT * if loosens { f64::from(rank) } else { 1.0 },
                );
                evidence += log_density(surprise, spread);
            }
            (evidence, belief)
        };
        // What is written trusts each later partial less, since the lowest decide the note. The piece
        // may as well be equally uneven in all of them, which the doubts must allow for.
        let mut beliefs: Vec<_> = (0..TRUST_LEVELS).map(|level| trusting(level, true)).collect();
        beliefs.sort_by(|a, b| b.0.total_cmp(&a.0));
        beliefs.extend((0..TRUST_LEVELS).map(|level| trusting(level, false)));
        let most = beliefs.iter().map(|level| level.0).fold(f64::MIN, f64::max);
        let evidence = most + beliefs.iter().map(|level| (level.0 - most).exp()).sum::<f64>().ln();
        beliefs.iter_mut().for_each(|level| level.0 = (level.0 - evidence).exp());
        Estimate { beliefs, evidence }
    }

    /// This guess with one more partial paired to a mode, unless the partial lies too far from it.
    fn with_mode(&self, about: &Linearisation, mode: usize, partial: &Measured) -> Option<Self> {
        let expected = &about.modes[mode];
        let error = (UNEVEN_CENTS * CENT).hypot(about.mode_error(mode, &self.belief.mean));
        let off = partial.hz.ln() - expected.log_hz(&self.belief.mean);
        if partial.mode.is_none()
            && off.abs() > FARTHEST * self.belief.doubt(&expected.slopes).hypot(error)
        {
            return None;
        }
        let mut guess = self.clone();
        let (surprise, spread) = expected.teach(&mut guess.belief, partial.hz, error);
        guess.modes.push(Some(mode));
        guess.fit += log_density(surprise, spread);
        let missed = about.modes.iter().enumerate().filter(|(index, other)| {
            other.log_hz(&guess.belief.mean) < partial.hz.ln()
                && !guess.modes.contains(&Some(*index))
        });
        let misses = missed.map(|(_, other)| (1.0 - other.chance).ln()).sum::<f64>();
        guess.presence += expected.chance.ln() + misses - self.misses;
        Some(Self { misses, ..guess })
    }

    /// With one more partial as no mode that was solved. Faint strays are common, and typed ones rare.
    fn with_stray(&self, about: &Linearisation, partial: &Measured) -> Self {
        let strays =
            partial.level_db.map_or(TYPED_STRAYS, |db| STRONG_STRAYS * 10_f64.powf(-db / 25.0));
        let is_above =
            about.modes.iter().all(|mode| mode.log_hz(&self.belief.mean) < partial.hz.ln());
        let is_unsolved = is_above && self.modes.iter().any(Option::is_some);
        let mut guess = self.clone();
        guess.modes.push(None);
        guess.presence += (strays + if is_unsolved { UNSOLVED_MODES } else { 0.0 }).ln();
        guess
    }
}

/// The logarithm of a normal distribution's density.
fn log_density(surprise: f64, spread: f64) -> f64 {
    -surprise * surprise / 2.0 - (spread * TAU.sqrt()).ln()
}

/// The likeliest first.
pub(super) fn guesses(prior: &Belief, about: &Linearisation, partials: &[Measured]) -> Vec<Guess> {
    let blank =
        Guess { modes: Vec::new(), presence: 0.0, misses: 0.0, fit: 0.0, belief: prior.clone() };
    let mut guesses = vec![blank];
    for partial in partials {
        let mut next = Vec::new();
        for guess in &guesses {
            let free = (0..about.modes.len()).filter(|&mode| !guess.modes.contains(&Some(mode)));
            let allowed = free.filter(|&mode| partial.mode.is_none_or(|named| named == mode));
            next.extend(allowed.filter_map(|mode| guess.with_mode(about, mode, partial)));
            next.extend(partial.mode.is_none().then(|| guess.with_stray(about, partial)));
        }
        next.sort_by(|a, b| b.score().total_cmp(&a.score()));
        next.truncate(GUESSES);
        guesses = next;
    }
    guesses
}

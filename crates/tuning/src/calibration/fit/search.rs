//! Searching the constants for every pairing that fits.
//!
//! Stiffness along the grain, across it and in shear each move the modes differently, and change their
//! order, so one solve foretells only the pairings near it. Those that it suggests further off are leads,
//! and the most promising is solved next.

use std::rc::Rc;

use nalgebra::DVector;

use super::linearisation::{Linearisation, Solution};
use super::matching::{Guess, guesses};
use super::{CENT, Fit, Measured, Pairing};

const MAX_SOLVES: usize = 24;
/// A solve is trusted for constants at which it is this near to linear.
const LINEAR_CENTS: f64 = 2.0;
/// A guess that is less likely than the best by more than this, in ln, is given up.
const HOPELESS: f64 = 9.0;
/// How many of each solve's guesses are followed up.
const MAX_FOLLOWED: usize = 60;
/// The last solves of the chosen pairing end once no mode moves by this.
const SETTLED_CENTS: f64 = 0.1;
const MAX_SETTLING_SOLVES: usize = 10;

/// Constants that are worth a solve.
struct Lead {
    score: f64,
    logs: DVector<f64>,
}

/// Why some constants could not be solved.
pub enum Unsolved<E> {
    /// No material has them.
    Impossible(E),
    /// The solve failed, or was cancelled.
    Failed(E),
}

impl<E> Unsolved<E> {
    fn into_inner(self) -> E {
        let (Self::Impossible(error) | Self::Failed(error)) = self;
        error
    }
}

/// Solves the designs that a fit tries.
pub trait Solver {
    /// What it fails with.
    type Error;

    /// Solves the same number of modes every time. Only a solve that `is_final` need be within a cent.
    fn solve(
        &self,
        design: eigentone_model::Design,
        is_final: bool,
    ) -> Result<Solution, Unsolved<Self::Error>>;

    /// Turns a failure of the modal solver into this solver's error.
    fn failure(&self, error: eigentone_modal::Error) -> Self::Error;
}

impl Fit<'_> {
    /// Every pairing that fits at all, the likeliest first. There is at least one, which may pair nothing.
    pub fn pairings<S: Solver>(&self, solver: &S) -> Result<Vec<Pairing>, S::Error> {
        let mut explored: Vec<Rc<Linearisation>> = Vec::new();
        let mut leads = vec![Lead { score: f64::MIN, logs: self.prior.mean.clone() }];
        let mut pairings: Vec<Pairing> = Vec::new();
        let mut last_resort = None;
        let mut best_score = f64::MIN;
        while let Some(lead) = leads.pop() {
            if explored.len() == MAX_SOLVES || lead.score < best_score - HOPELESS {
                break;
            } else if explored.iter().any(|about| self.is_linear(about, &lead.logs)) {
                continue;
            }
            let about = match self.linearised(solver, &lead.logs, false) {
                Err(Unsolved::Impossible(_)) if !explored.is_empty() => continue,
                about => about.map_err(Unsolved::into_inner)?,
            };
            for guess in guesses(&self.prior, &about, self.partials).iter().take(MAX_FOLLOWED) {
                let pairing = self.pairing(guess, &about);
                last_resort.get_or_insert_with(|| pairing.clone());
                if !self.is_linear(&about, pairing.logs()) {
                    leads.push(Lead { score: guess.score(), logs: pairing.logs().clone() });
                    continue;
                }
                best_score = best_score.max(guess.score());
                match pairings.iter_mut().find(|known| known.is_same(&pairing)) {
                    Some(known) if known.estimate.evidence >= pairing.estimate.evidence => {}
                    Some(known) => *known = pairing,
                    None => pairings.push(pairing),
                }
            }
            leads.extend(self.reordering_leads(&about));
            leads.sort_by(|a, b| a.score.total_cmp(&b.score));
            explored.push(about);
        }
        pairings.extend(last_resort.filter(|_| pairings.is_empty()));
        pairings.sort_by(|a, b| b.estimate.evidence.total_cmp(&a.estimate.evidence));
        let most = pairings.first().map_or(0.0, |best| best.estimate.evidence);
        let odds = |pairing: &Pairing| (pairing.estimate.evidence - most).exp();
        let total: f64 = pairings.iter().map(odds).sum();
        pairings.iter_mut().for_each(|pairing| pairing.probability = odds(pairing) / total);
        Ok(pairings)
    }

    /// A pairing with its constants solved and fitted again until they stop moving.
    pub fn settled<S: Solver>(
        &self,
        solver: &S,
        mut pairing: Pairing,
    ) -> Result<Pairing, S::Error> {
        for _ in 0..MAX_SETTLING_SOLVES {
            let about =
                self.linearised(solver, pairing.logs(), true).map_err(Unsolved::into_inner)?;
            let guesses = guesses(&self.prior, &about, self.partials);
            let mut refitted: Vec<_> =
                guesses.iter().map(|guess| self.pairing(guess, &about)).collect();
            refitted.sort_by(|a, b| b.estimate.evidence.total_cmp(&a.estimate.evidence));
            let Some(same) = refitted.iter().find(|new| new.is_same(&pairing)).or(refitted.first())
            else {
                break;
            };
            let step = same.logs() - pairing.logs();
            let moved = |&mode: &usize| about.modes[mode].slopes.dot(&step).abs();
            let is_settled =
                same.modes.iter().flatten().all(|mode| moved(mode) < SETTLED_CENTS * CENT);
            pairing = Pairing { probability: pairing.probability, ..same.clone() };
            if is_settled {
                break;
            }
        }
        Ok(pairing)
    }

    /// The user's mode numbers are those of the piece, whose order this solve may not have. These are
    /// the guesses that would bring other modes to those numbers.
    fn reordering_leads(&self, about: &Linearisation) -> Vec<Lead> {
        if self.partials.iter().all(|partial| partial.mode.is_none()) {
            return Vec::new();
        }
        let unnamed: Vec<_> =
            self.partials.iter().map(|&partial| Measured { mode: None, ..partial }).collect();
        let has_numbers = |guess: &Guess| {
            guess.modes.iter().zip(self.partials).all(|(&mode, partial)| {
                mode.zip(partial.mode)
                    .is_some_and(|(mode, named)| about.would_rank(mode, named, &guess.belief.mean))
            })
        };
        let guesses = guesses(&self.prior, about, &unnamed).into_iter().filter(has_numbers);
        guesses.map(|guess| Lead { score: guess.score(), logs: guess.belief.mean }).collect()
    }

    fn linearised<S: Solver>(
        &self,
        solver: &S,
        logs: &DVector<f64>,
        is_final: bool,
    ) -> Result<Rc<Linearisation>, Unsolved<S::Error>> {
        let solution = solver.solve(self.design(logs), is_final)?;
        let about = Linearisation::new(self, logs, solution);
        about.map(Rc::new).map_err(|error| Unsolved::Failed(solver.failure(error)))
    }

    fn is_linear(&self, about: &Linearisation, logs: &DVector<f64>) -> bool {
        let top_hz = self.partials.last().map_or(0.0, |partial| 1.05 * partial.hz);
        about.error(logs, top_hz) < LINEAR_CENTS * CENT
    }

    fn pairing(&self, guess: &Guess, about: &Rc<Linearisation>) -> Pairing {
        let estimate = guess.estimate(&self.prior, self.evenness(), about, self.partials);
        Pairing { modes: guess.modes.clone(), probability: 0.0, estimate, about: about.clone() }
    }
}

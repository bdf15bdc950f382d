//! Learning a real piece's stiffness and loss from its partials.
//!
//! The design's own constants are a prior belief, which each matched partial narrows. So a constant
//! that the partials cannot tell stays near the handbook's, and keeps its doubt.

mod belief;
mod constants;
mod matching;

use std::f64::consts::PI;

use eigentone_modal::{Change, Error, Mode, Solved};
use eigentone_model::{Body, Design, OneOrThree, in_figures, limits};
use nalgebra::{DMatrix, DVector};

use crate::CENT;
use belief::Belief;
pub use constants::Constant;

/// In ln η: one measured decay's error, and the spreads of a prior belief about losses.
const DECAY_ERROR: f64 = 0.12;
const LOSS_SPREADS: [f64; 3] = [1.5, 0.0, 0.4];
/// Other pairings that are fitted too, if they are within this of the best in ln likelihood.
const MOST_RIVALS: usize = 3;
const RIVALRY: f64 = 25.0;

/// A partial of the real piece.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    /// Its frequency.
    pub hz: f64,
    /// Against the strongest, if it was recorded.
    pub level_db: Option<f64>,
    /// If it was recorded.
    pub t60_s: Option<f64>,
    /// The index of its mode, if the user has said.
    pub mode: Option<usize>,
}

/// A mode, as the constants would move it.
#[derive(Debug, Clone)]
struct Expected {
    /// Its ln f, were the constants the design's own.
    log_hz: f64,
    slopes: DVector<f64>,
    /// Of its being heard.
    chance: f64,
}

impl Expected {
    fn teach(&self, belief: &mut Belief, hz: f64, error: f64) -> (f64, f64) {
        belief.learn(&self.slopes, hz.ln() - self.log_hz, error)
    }
}

/// A fit that is improved solve by solve.
#[derive(Clone)]
pub struct Fit<'a> {
    given: &'a Design,
    /// Those that are fitted.
    pub constants: Vec<Constant>,
    belief: Belief,
    /// For each partial, the index of its mode in the last solve.
    pub modes: Vec<Option<usize>>,
    /// How each of that solve's ln f (rows) follows each constant.
    slopes: DMatrix<f64>,
    /// The logarithm of that pairing's likelihood, less a constant.
    pub evidence: f64,
    /// What quite other pairings would believe.
    rivals: Vec<Belief>,
}

impl<'a> Fit<'a> {
    /// Starts from a validated design that has a shape.
    pub fn new(given: &'a Design) -> Self {
        let constants = Constant::all_of(given);
        let (belief, slopes) = (Constant::prior(&constants), DMatrix::zeros(0, 0));
        Self {
            given,
            constants,
            belief,
            modes: Vec::new(),
            slopes,
            evidence: f64::MIN,
            rivals: Vec::new(),
        }
    }

    /// With the likeliest constants. It may not be valid.
    pub fn design(&self) -> Design {
        constants::applied(self.given, &self.constants, &self.belief.mean, in_six_figures)
    }

    /// Takes a solve of [`Self::design`], with the frequency at which each mode would be heard, and
    /// rising partials. Returns the most that the new constants move a matched mode, in cents.
    pub fn improve(
        &mut self,
        solved: &Solved,
        heard_hz: &[f64],
        partials: &[Measured],
    ) -> Result<f64, Error> {
        let before = self.belief.mean.clone();
        self.slopes = self.slopes_in(solved)?;
        let expected = |(index, mode): (usize, &Mode)| {
            let slopes = self.slopes.row(index).transpose();
            let chance = self.chance(&solved.modes()[..index], mode);
            Expected { log_hz: heard_hz[index].ln() - slopes.dot(&before), slopes, chance }
        };
        let expected: Vec<_> = solved.modes().iter().enumerate().map(expected).collect();
        let prior = Constant::prior(&self.constants);
        let fitted =
            |guess: matching::Guess| (guess.fitted(&prior, &expected, partials), guess.modes);
        let mut fits: Vec<_> =
            matching::guesses(&prior, &expected, partials).into_iter().map(fitted).collect();
        fits.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
        let mut fits = fits.into_iter();
        let Some(best) = fits.next() else { return Ok(0.0) };
        ((self.belief, self.evidence), self.modes) = best;
        self.rivals.clear();
        for ((belief, evidence), modes) in fits {
            let is_new =
                self.rivals.iter().chain([&self.belief]).all(|own| own.differs_from(&belief));
            if is_new
                && evidence > self.evidence - RIVALRY
                && modes.iter().any(Option::is_some)
                && self.rivals.len() < MOST_RIVALS
            {
                self.rivals.push(belief);
            }
        }
        let moved =
            |&mode: &usize| expected[mode].slopes.dot(&(&self.belief.mean - &before)).abs() / CENT;
        Ok(self.modes.iter().flatten().map(moved).fold(0.0, f64::max))
    }

    /// Fits that start from quite other pairings. The slopes are only local, so one may yet prove better.
    pub fn rivals(&self) -> Vec<Self> {
        self.rivals.iter().map(|belief| Self { belief: belief.clone(), ..self.clone() }).collect()
    }

    /// Whether another has constants that its doubts do not allow.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.belief.differs_from(&other.belief)
    }

    /// The standard deviation of a constant's logarithm, now and before the tap.
    pub fn doubts(&self, constant: usize) -> [f64; 2] {
        let only = DVector::from_fn(self.constants.len(), |row, _| f64::from(row == constant));
        [self.belief.doubt(&only), Constant::prior(&self.constants).doubt(&only)]
    }

    /// The most that a constant has moved, in standard deviations of the prior.
    pub fn strangeness(&self) -> f64 {
        let each = self.belief.mean.iter().enumerate();
        each.map(|(constant, log)| log.abs() / self.doubts(constant)[1]).fold(0.0, f64::max)
    }

    /// The loss factors that the matched decays tell, with the doubt of each one's logarithm. `heard`
    /// has each mode of the last solve as it would ring in air.
    pub fn losses(&self, heard: &[Mode], partials: &[Measured]) -> Option<(OneOrThree, Vec<f64>)> {
        let material = self.given.material.as_ref()?;
        let is_wood = material.has_grain() && !self.constants.contains(&Constant::Tension);
        let given =
            DVector::from_row_slice(&material.loss_factor.each()[..if is_wood { 3 } else { 1 }]);
        // Each mode's shares of energy along the grain, across it and in shear, and its own loss.
        let of_pair = |(mode, partial): (&Option<usize>, &Measured)| {
            let (slopes, mode) = (self.slopes.row((*mode)?), heard[(*mode)?]);
            let mut shares = DVector::repeat(1, 1.0);
            if is_wood {
                shares = DVector::from_vec(
                    [0..1, 1..3, 3..6].map(|own| slopes.columns_range(own).sum().max(0.0)).into(),
                );
                shares /= shares.sum();
            }
            let [whole, modelled] =
                [1000_f64.ln() / partial.t60_s?, mode.decay()].map(|decay| decay / (PI * mode.hz));
            let own = (whole - (modelled - shares.dot(&given))).max(0.1 * whole);
            Some((shares, own, DECAY_ERROR * whole / own))
        };
        let pairs: Vec<_> = self.modes.iter().zip(partials).filter_map(of_pair).collect();
        let prior = Belief::new(&vec![0; given.len()], LOSS_SPREADS);
        let mut belief = prior.clone();
        for _ in 0..10 {
            let about = std::mem::replace(&mut belief, prior.clone()).mean;
            for (shares, own, error) in &pairs {
                let terms = shares.component_mul(&given).component_mul(&about.map(f64::exp));
                let slopes = &terms / terms.sum();
                belief.learn(&slopes, (own / terms.sum()).ln() + slopes.dot(&about), *error);
            }
        }
        let loss = |way: usize| {
            in_figures(
                (given[way] * belief.mean[way].exp())
                    .clamp(*limits::LOSS_FACTOR.start(), *limits::LOSS_FACTOR.end()),
                3,
            )
        };
        let doubt = |way: usize| {
            belief.doubt(&DVector::from_fn(given.len(), |row, _| f64::from(row == way)))
        };
        let losses =
            if is_wood { OneOrThree::Three([0, 1, 2].map(loss)) } else { OneOrThree::One(loss(0)) };
        (!pairs.is_empty()).then(|| (losses, (0..given.len()).map(doubt).collect()))
    }

    /// Tension holds whatever energy the moduli do not.
    fn slopes_in(&self, solved: &Solved) -> Result<DMatrix<f64>, Error> {
        const STEP: f64 = 1e-3;
        let nudged = |constant: usize| {
            let mut logs = self.belief.mean.clone();
            logs[constant] += STEP * f64::from(self.constants[constant] != Constant::Tension);
            constants::applied(self.given, &self.constants, &logs, |value| value).material
        };
        let materials: Vec<_> = (0..self.constants.len()).filter_map(nudged).collect();
        let (modes, changes): (Vec<_>, Vec<_>) =
            ((0..solved.modes().len()).collect(), materials.iter().map(Change::Material).collect());
        let mut slopes =
            solved.sharpening(&modes, &changes)?.expect("any mesh takes a material") / STEP;
        if let Some(tension) = self.constants.iter().position(|&own| own == Constant::Tension) {
            slopes.column_mut(tension).fill(0.0);
            slopes.set_column(tension, &slopes.column_sum().map(|sum| 0.5 - sum));
        }
        Ok(slopes)
    }

    /// How likely a tap is to sound a mode, after those `below` it. A bar is tapped to bend it.
    fn chance(&self, below: &[Mode], mode: &Mode) -> f64 {
        let is_bar = matches!(self.given.body, Body::Bar(_));
        let rank = below.iter().filter(|own| own.bends_lengthwise == mode.bends_lengthwise).count();
        let first = match (is_bar, mode.bends_lengthwise) {
            (true, true) => 0.97,
            (true, false) => 0.2,
            (false, _) => 0.85,
        };
        first / (1.0 + 0.1 * rank as f64)
    }
}

fn in_six_figures(value: f64) -> f64 {
    in_figures(value, 6)
}

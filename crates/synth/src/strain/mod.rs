//! The stretching that a large motion brings, as a potential U of the modes' y = Im z = ω·q.
//!
//! U is stepped by a scalar auxiliary variable, ψ²/2 = U + C. Each kick moves energy between ψ and
//! the modes and makes none, so the step is stable at any amplitude. A dome's U can be negative, so
//! C follows the energy. What ψ drifts by is settled with the kinetic energy, a little at a time.

mod moving;
mod stresses;

use std::sync::Arc;

use pulp::Simd;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stresses::StressEvaluator;
pub use stresses::Stresses;

use crate::Partial;
use crate::direct::{ComplexLanes, Lanes, WIDTH, total};
use crate::weights::{WeightGroup, Weights};

/// The offset C as a share of the energy, on a flat body and on a dome. These are choices, not
/// derived values; a test bounds the modes' energy at 1 + C times the whole.
const FLAT_OFFSET: f64 = 0.1;
const DOMED_OFFSET: f64 = 2.0;
/// The share of ψ's drift that each kick corrects, and the most that it takes of the kinetic
/// energy.
const CORRECTED_SHARE: f64 = 1.0 / 32.0;
/// With less than this share of the energy in stretching, no pitch is 0.03 cent from the linear
/// one.
const SLACK_SHARE: f64 = 2e-5;
/// With more than this share of the energy in stretching, a still mode can be shaken into motion, so none is
/// left out.
const STRONG_SHARE: f64 = 0.05;
/// A sheet is kicked at least this often, and this often in a cycle of its highest coupled mode.
const MIN_KICKS_HZ: f64 = 22_000.0;
const KICKS_PER_CYCLE: f64 = 6.0;

/// How a voice's modes stretch it. Being in terms of y = Im z, it holds for a transposed voice too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Strain {
    /// One tension all over, as in a string or a drumhead: U = ½(Σ h·y²)², with an h for each partial.
    Uniform(Vec<f64>),
    /// Von Kármán's stretching of a plate or a shell.
    #[serde(serialize_with = "serialize_shared", deserialize_with = "deserialize_shared")]
    Sheet(Arc<Stresses>),
}

fn serialize_shared<S: Serializer>(stresses: &Stresses, to: S) -> Result<S::Ok, S::Error> {
    stresses.serialize(to)
}

fn deserialize_shared<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Stresses>, D::Error> {
    Stresses::deserialize(from).map(Arc::new)
}

impl Strain {
    /// The indices of the partials that the strain couples.
    pub fn partials(&self) -> Vec<usize> {
        match self {
            Self::Uniform(rates) => (0..rates.len()).filter(|&index| rates[index] > 0.0).collect(),
            Self::Sheet(stresses) => stresses.partials.clone(),
        }
    }
}

enum StrainLaw {
    Uniform(Weights),
    Sheet(Box<StressEvaluator>),
}

impl StrainLaw {
    /// Brings back any modes that were left out for being still.
    #[inline(always)]
    fn restore_modes(&mut self) {
        if let Self::Sheet(evaluator) = self {
            evaluator.moving.restore();
        }
    }
}

/// The state of a strain in motion.
pub(crate) struct StrainState {
    law: StrainLaw,
    /// The angular frequency ω of each state that is coupled, and otherwise zero.
    rates: Weights,
    /// The gradient ∂U/∂y.
    gradient: Vec<Lanes>,
    /// The energy ψ²/2 − C in the auxiliary variable, half a step before the coming kick.
    pub(crate) auxiliary_energy: f64,
    is_negative: bool,
    /// The offset C as a share of the energy.
    offset_share: f64,
    /// The samples from one kick to the next.
    kick_frames: usize,
    frames_to_kick: usize,
    step_s: f64,
    /// How long the stretching has been negligible.
    slack_s: f64,
    /// A cycle of the lowest coupled mode.
    cycle_s: f64,
}

impl StrainState {
    /// The state at rest, unless no coupled mode sounds. `indices` are those of the partials, in
    /// the order of the states.
    pub(crate) fn new(
        strain: &Strain,
        partials: &[Partial],
        indices: &[usize],
        rate_hz: f64,
    ) -> Option<Self> {
        let coupled = strain.partials();
        let partial = |index: &usize| coupled.binary_search(index).ok().map(|_| &partials[*index]);
        let hz = || indices.iter().filter_map(partial).map(Partial::hz);
        let (low_hz, top_hz) = (hz().reduce(f64::min)?, hz().reduce(f64::max)?);
        let (law, kick_frames) = match strain {
            Strain::Uniform(rates) => {
                let each = indices.iter().map(|&index| rates.get(index).copied().unwrap_or(0.0));
                (StrainLaw::Uniform(Weights::new(each)), 1)
            }
            Strain::Sheet(stresses) => (
                StrainLaw::Sheet(Box::new(StressEvaluator::new(stresses.clone(), indices))),
                ((rate_hz / MIN_KICKS_HZ.max(KICKS_PER_CYCLE * top_hz)) as usize).max(1),
            ),
        };
        let rates = Weights::new(
            indices.iter().map(|index| partial(index).map_or(0.0, |partial| partial.pole.im)),
        );
        Some(Self {
            law,
            gradient: vec![[0.0; WIDTH]; indices.len().div_ceil(WIDTH)],
            rates,
            auxiliary_energy: 0.0,
            is_negative: false,
            offset_share: match strain {
                Strain::Sheet(stresses) if stresses.is_domed() => DOMED_OFFSET,
                _ => FLAT_OFFSET,
            },
            kick_frames,
            frames_to_kick: 0,
            step_s: kick_frames as f64 / rate_hz,
            slack_s: f64::INFINITY,
            cycle_s: low_hz.recip().max(0.02),
        })
    }

    /// Whether the strain still moves a pitch, or would make energy if it were dropped now.
    pub(crate) fn is_active(&self) -> bool {
        self.slack_s < self.cycle_s || self.is_negative
    }

    /// How many groups of states there are, up to the last with a coupled mode.
    pub(crate) fn groups(&self) -> usize {
        self.rates.0.last().map_or(0, |group| group.index + 1)
    }

    /// Multiplies every frequency by a further `factor`.
    pub(crate) fn transpose(&mut self, factor: f64) {
        self.rates.scale(factor);
    }

    pub(crate) fn wake(&mut self) {
        self.slack_s = 0.0;
    }

    pub(crate) fn reset(&mut self) {
        self.slack_s = f64::INFINITY;
        self.auxiliary_energy = 0.0;
        self.is_negative = false;
    }

    /// The cost per sample, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        match &self.law {
            StrainLaw::Uniform(rates) => WIDTH * rates.0.len(),
            StrainLaw::Sheet(evaluator) => evaluator.work() / self.kick_frames,
        }
    }

    /// Advances one sample, and kicks the modes if a kick is due.
    #[inline(always)]
    pub(crate) fn kick<S: Simd>(&mut self, simd: S, parts: &mut [ComplexLanes], is_touched: bool) {
        if is_touched {
            self.law.restore_modes();
        }
        self.frames_to_kick = self.frames_to_kick.checked_sub(1).unwrap_or(self.kick_frames - 1);
        if self.frames_to_kick > 0 {
            return;
        }
        let [potential, quartic] = match &mut self.law {
            StrainLaw::Uniform(rates) => [uniform_potential(rates, parts, &mut self.gradient); 2],
            StrainLaw::Sheet(evaluator) => evaluator.potential(simd, parts, &mut self.gradient),
        };
        let mut sums = [Lanes::default(); 4];
        for &WeightGroup { weights: rates, index: group } in &self.rates.0 {
            let [re, im] = parts[group];
            let gradient = &mut self.gradient[group];
            for lane in 0..WIDTH {
                let is_coupled = if rates[lane] > 0.0 { 0.5 } else { 0.0 };
                gradient[lane] *= rates[lane];
                sums[0][lane] += is_coupled * re[lane] * re[lane];
                sums[1][lane] += is_coupled * im[lane] * im[lane];
                sums[2][lane] += gradient[lane] * re[lane];
                sums[3][lane] += gradient[lane] * gradient[lane];
            }
        }
        let [kinetic, elastic, power, steepness] =
            [total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3])];
        let energy = kinetic + elastic + self.auxiliary_energy;
        if quartic > STRONG_SHARE * energy.abs() {
            self.law.restore_modes();
        }
        let half_s = self.step_s / 2.0;
        self.slack_s =
            if quartic > SLACK_SHARE * energy.abs() { 0.0 } else { self.slack_s + self.step_s };
        let offset = (self.offset_share * energy).max(-self.auxiliary_energy);
        self.is_negative = false;
        if !(offset > 1e-200 && steepness.is_finite()) {
            return;
        }

        // With g = ∇U/root, a kick is −step·g·ψ at the mean ψ, which should be that root.
        let root = (2.0 * (potential + offset).max(0.1 * offset)).sqrt();
        let lead = half_s * power / root;
        let spring = 1.0 + steepness * (half_s / root).powi(2);
        let drift = (root * spring - lead).powi(2) / 2.0 - offset - self.auxiliary_energy;
        let correction = (CORRECTED_SHARE * drift)
            .max(-CORRECTED_SHARE * kinetic)
            .min(CORRECTED_SHARE * kinetic);
        let kept = if kinetic > 0.0 { (1.0 - correction / kinetic).sqrt() } else { 1.0 };
        let before = (2.0 * (self.auxiliary_energy + correction + offset)).max(0.0).sqrt();
        let mean = (before + kept * lead) / spring;
        self.auxiliary_energy += correction + 2.0 * mean * (mean - before);
        self.is_negative = self.auxiliary_energy < 0.0 && energy > 0.0;
        let push = self.step_s * mean / root;
        for &WeightGroup { weights: rates, index: group } in &self.rates.0 {
            let gradient = self.gradient[group];
            let [re, _] = &mut parts[group];
            for lane in 0..WIDTH {
                let kept = if rates[lane] > 0.0 { kept } else { 1.0 };
                re[lane] = kept * re[lane] - push * gradient[lane];
            }
        }
    }
}

/// Returns the potential U of a uniform tension, and sets its gradient.
#[inline(always)]
fn uniform_potential(rates: &Weights, parts: &[ComplexLanes], gradient: &mut [Lanes]) -> f64 {
    let mut sums = Lanes::default();
    for &WeightGroup { weights: rates, index: group } in &rates.0 {
        let [_, im] = parts[group];
        let gradient = &mut gradient[group];
        for lane in 0..WIDTH {
            gradient[lane] = rates[lane] * im[lane];
            sums[lane] += gradient[lane] * im[lane];
        }
    }
    let stretch = total(sums);
    for group in &rates.0 {
        gradient[group.index].iter_mut().for_each(|slope| *slope *= 2.0 * stretch);
    }
    stretch * stretch / 2.0
}

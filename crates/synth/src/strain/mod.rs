//! The stretching that a large motion brings, as a potential U of the modes' y = Im z = ω·q.
//!
//! U is stepped by a scalar auxiliary variable, ψ²/2 = U + C. Each kick moves energy between ψ and
//! the modes and makes none, so the step is stable at any amplitude. A dome's U can be negative, so
//! C follows the energy. What ψ drifts by is settled with the kinetic energy, a little at a time.

mod stresses;

use std::sync::Arc;

use pulp::Simd;

use crate::direct::{Lanes, Parts, WIDTH, lanes, total};
use crate::{Partial, Voice};
use stresses::Bench;
pub use stresses::Stresses;

/// C over the energy, on a flat body and on a dome.
const CUSHIONS: [f64; 2] = [0.1, 2.0];
/// The share of ψ's drift that each kick settles, and the most that it takes of the kinetic energy.
const SETTLED: f64 = 1.0 / 32.0;
/// With less than this share of its energy in stretching, no pitch is 0.03 cent from the linear one.
const SLACK: f64 = 2e-5;
/// A sheet is kicked at least this often, and this often in a cycle of its highest coupled mode.
const KICKS_HZ: f64 = 22_000.0;
const KICKS_A_CYCLE: f64 = 6.0;

/// How a voice's modes stretch it. In terms of y it holds for a transposed voice too.
#[derive(Debug, Clone, PartialEq)]
pub enum Strain {
    /// One tension all over, as in a string or a drumhead: U = ½(Σ h·y²)², with an h for each partial.
    Even(Arc<[f64]>),
    /// Von Kármán's.
    Sheet(Arc<Stresses>),
}

impl Strain {
    /// The partials that it couples.
    pub fn partials(&self) -> Vec<usize> {
        match self {
            Self::Even(rates) => (0..rates.len()).filter(|&index| rates[index] > 0.0).collect(),
            Self::Sheet(stresses) => stresses.partials.clone(),
        }
    }
}

enum Law {
    Even(Vec<Lanes>),
    Sheet(Bench),
}

/// A strain in motion.
pub(crate) struct Straining {
    law: Law,
    /// ω for each state that is coupled, and otherwise zero.
    rates: Vec<Lanes>,
    /// ∂U/∂y.
    slopes: Vec<Lanes>,
    /// ψ²/2 − C, half a step before the coming kick.
    pub(crate) booked: f64,
    is_owing: bool,
    cushion: f64,
    /// The samples from one kick to the next, those until then, and that time.
    stride: usize,
    wait: usize,
    step_s: f64,
    /// How long it has been slack, and a cycle of its lowest mode.
    slack_s: f64,
    cycle_s: f64,
}

impl Straining {
    /// `indices` are those of the voice's partials, in the body's order.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Option<Self> {
        let strain = voice.strain.as_ref()?;
        let coupled = strain.partials();
        let partial =
            |index: &usize| coupled.binary_search(index).ok().map(|_| &voice.partials[*index]);
        let hz = || indices.iter().filter_map(partial).map(Partial::hz);
        let (low_hz, top_hz) = (hz().reduce(f64::min)?, hz().reduce(f64::max)?);
        let (law, stride) = match strain {
            Strain::Even(rates) => {
                let each = indices.iter().map(|&index| rates.get(index).copied().unwrap_or(0.0));
                (Law::Even(lanes(each)), 1)
            }
            Strain::Sheet(stresses) => (
                Law::Sheet(Bench::new(stresses.clone(), indices)),
                ((rate_hz / KICKS_HZ.max(KICKS_A_CYCLE * top_hz)) as usize).max(1),
            ),
        };
        let rates =
            lanes(indices.iter().map(|index| partial(index).map_or(0.0, |own| own.pole.im)));
        Some(Self {
            law,
            slopes: vec![[0.0; WIDTH]; rates.len()],
            rates,
            booked: 0.0,
            is_owing: false,
            cushion: CUSHIONS[usize::from(matches!(strain, Strain::Sheet(own) if own.is_domed()))],
            stride,
            wait: 0,
            step_s: stride as f64 / rate_hz,
            slack_s: f64::INFINITY,
            cycle_s: low_hz.recip().max(0.02),
        })
    }

    /// Whether it still moves a pitch, or would make energy if it were dropped now.
    pub(crate) fn is_taut(&self) -> bool {
        self.slack_s < self.cycle_s || self.is_owing
    }

    /// Multiplies every frequency by a further `factor`.
    pub(crate) fn transpose(&mut self, factor: f64) {
        self.rates.as_flattened_mut().iter_mut().for_each(|rate| *rate *= factor);
    }

    pub(crate) fn wake(&mut self) {
        self.slack_s = 0.0;
    }

    pub(crate) fn slacken(&mut self) {
        (self.slack_s, self.booked, self.is_owing) = (f64::INFINITY, 0.0, false);
    }

    /// For each sample, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        match &self.law {
            Law::Even(rates) => WIDTH * rates.len(),
            Law::Sheet(bench) => bench.work() / self.stride,
        }
    }

    /// Passes one sample.
    #[inline(always)]
    pub(crate) fn kick<S: Simd>(&mut self, simd: S, parts: &mut [Parts]) {
        self.wait = self.wait.checked_sub(1).unwrap_or(self.stride - 1);
        if self.wait > 0 {
            return;
        }
        let [potential, quartic] = match &mut self.law {
            Law::Even(rates) => [even(rates, parts, &mut self.slopes); 2],
            Law::Sheet(bench) => bench.potential(simd, parts, &mut self.slopes),
        };
        let mut sums = [Lanes::default(); 4];
        for ((rates, slopes), [re, im]) in self.rates.iter().zip(&mut self.slopes).zip(&*parts) {
            for lane in 0..WIDTH {
                let is_coupled = if rates[lane] > 0.0 { 0.5 } else { 0.0 };
                slopes[lane] *= rates[lane];
                sums[0][lane] += is_coupled * re[lane] * re[lane];
                sums[1][lane] += is_coupled * im[lane] * im[lane];
                sums[2][lane] += slopes[lane] * re[lane];
                sums[3][lane] += slopes[lane] * slopes[lane];
            }
        }
        let [kinetic, elastic, power, steepness] = sums.map(total);
        let (energy, half_s) = (kinetic + elastic + self.booked, self.step_s / 2.0);
        self.slack_s =
            if quartic > SLACK * energy.abs() { 0.0 } else { self.slack_s + self.step_s };
        let cushion = (self.cushion * energy).max(-self.booked);
        self.is_owing = false;
        if !(cushion > 1e-200 && steepness.is_finite()) {
            return;
        }

        // With g = ∇U/root, a kick is −step·g·ψ at the mean ψ, which should be that root.
        let root = (2.0 * (potential + cushion).max(0.1 * cushion)).sqrt();
        let (lead, spring) = (half_s * power / root, 1.0 + steepness * (half_s / root).powi(2));
        let drift = (root * spring - lead).powi(2) / 2.0 - cushion - self.booked;
        let paid = (SETTLED * drift).max(-SETTLED * kinetic).min(SETTLED * kinetic);
        let kept = if kinetic > 0.0 { (1.0 - paid / kinetic).sqrt() } else { 1.0 };
        let before = (2.0 * (self.booked + paid + cushion)).max(0.0).sqrt();
        let mean = (before + kept * lead) / spring;
        self.booked += paid + 2.0 * mean * (mean - before);
        self.is_owing = self.booked < 0.0 && energy > 0.0;
        let push = self.step_s * mean / root;
        for ((rates, slopes), [re, _]) in self.rates.iter().zip(&self.slopes).zip(parts) {
            for lane in 0..WIDTH {
                let kept = if rates[lane] > 0.0 { kept } else { 1.0 };
                re[lane] = kept * re[lane] - push * slopes[lane];
            }
        }
    }
}

/// Returns U, and sets its slopes.
#[inline(always)]
fn even(rates: &[Lanes], parts: &[Parts], slopes: &mut [Lanes]) -> f64 {
    let mut sums = Lanes::default();
    for ((rates, [_, im]), slopes) in rates.iter().zip(parts).zip(&mut *slopes) {
        for lane in 0..WIDTH {
            slopes[lane] = rates[lane] * im[lane];
            sums[lane] += slopes[lane] * im[lane];
        }
    }
    let stretch = total(sums);
    slopes.as_flattened_mut().iter_mut().for_each(|slope| *slope *= 2.0 * stretch);
    stretch * stretch / 2.0
}

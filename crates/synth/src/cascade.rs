//! The cascade that carries a sheet's energy from its coupled modes up to all the rest.
//!
//! Stretching makes bending waves trade energy four at a time. On average the energy E in each unit
//! of angular frequency ω then diffuses, with the flux
//!
//! Π = −C · ω · E² · ∂E/∂ω / (M·r²)²,
//!
//! where M is the sheet's mass and r its section's radius of gyration. It is the simplest flux that is
//! cubic in E, has the right dimensions and vanishes when all modes have one energy.
//! So a soft blow has no cascade.
//! Each step takes from one band exactly what it gives to the next, and changes no mode's phase.

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

use crate::Partial;

/// The pure number C. It is fitted to the time that recorded tam-tams take to bloom.
const DIFFUSION: f64 = 1.0;
/// Waves also trade with those several bands away, which blurs the cascade's front. So E² at a band is at least
/// this share of that at the band below. It is fitted to the slope of a recorded tam-tam's treble.
const REACH: f64 = 0.6;
/// The ratio of a band's highest frequency to its lowest, which is a third of an octave.
const BAND_RATIO: f64 = 1.26;
/// A mode that is at rest starts at this many radians for each step of its index, which is the golden angle.
const STARTING_PHASE: f64 = 2.399_963;

/// How a sheet's energy passes from the modes that its strain couples to the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cascade {
    /// The indices of the partials that bend the sheet and are not coupled, in rising order of frequency.
    pub receivers: Vec<usize>,
    /// M·r²·ω² for the lowest coupled mode. Unlike M·r², it holds for a transposed voice too.
    pub energy_scale_j: f64,
}

struct Band {
    /// The indices of the band's states.
    states: Vec<usize>,
    /// The angular frequencies of the band's lower and upper edge.
    edges: [f64; 2],
}

/// A cascade's bands. The first is the upper half of the coupled modes.
pub(crate) struct CascadeBands {
    bands: Vec<Band>,
    /// C/(M·r²)².
    diffusion: f64,
}

impl CascadeBands {
    /// `coupled` are the indices of the coupled partials, and `indices` those of all the partials in
    /// the order of the states.
    pub(crate) fn new(
        cascade: &Cascade,
        coupled: &[usize],
        partials: &[Partial],
        indices: &[usize],
    ) -> Option<Self> {
        let mut state_of = vec![None; partials.len()];
        indices.iter().enumerate().for_each(|(state, &index)| state_of[index] = Some(state));
        let sounding = |&index: &usize| Some(((*state_of.get(index)?)?, partials[index].pole.im));
        let coupled: Vec<_> = coupled.iter().filter_map(sounding).collect();
        let &(_, lowest) = coupled.first()?;
        let upper = &coupled[coupled.len() / 2..];
        let top = upper[upper.len() - 1].1;
        let mut bands = vec![Band {
            states: upper.iter().map(|&(state, _)| state).collect(),
            edges: [upper[0].1.min(top / BAND_RATIO), top],
        }];
        for (state, rate) in cascade.receivers.iter().filter_map(sounding) {
            let [_, top] = bands[bands.len() - 1].edges;
            if rate > top || bands.len() == 1 {
                bands.push(Band { states: Vec::new(), edges: [top, rate.max(top * BAND_RATIO)] });
            }
            bands.last_mut()?.states.push(state);
        }
        let diffusion = DIFFUSION * (lowest * lowest / cascade.energy_scale_j).powi(2);
        Some(Self { bands, diffusion })
    }

    /// Passes energy upward for a time.
    pub(crate) fn step(&self, states: &mut [Complex64], step_s: f64) {
        let mut lower_j = self.bands[0].energy_j(states);
        let mut received_j = 0.0;
        let mut mean_square = 0.0;
        for (index, lower) in self.bands.iter().enumerate() {
            let upper = self.bands.get(index + 1);
            let upper_j = upper.map_or(0.0, |upper| upper.energy_j(states));
            let passed_j = upper.map_or(0.0, |upper| {
                let densities = [(lower_j + received_j) / lower.width(), upper_j / upper.width()];
                let [below, above] = densities;
                mean_square = (REACH * mean_square)
                    .max((below * below + below * above + above * above) / 3.0);
                self.passed_j([lower, upper], densities, mean_square, step_s)
            });
            lower.change(states, lower_j, received_j - passed_j);
            (lower_j, received_j) = (upper_j, passed_j);
        }
    }

    /// The energy that crosses from one band to the next, given E in each and E² between them. However long
    /// the step, it at most levels the two.
    fn passed_j(
        &self,
        [lower, upper]: [&Band; 2],
        [below, above]: [f64; 2],
        mean_square: f64,
        step_s: f64,
    ) -> f64 {
        let widths = [lower.width(), upper.width()];
        let conductance =
            self.diffusion * lower.edges[1] * mean_square * 2.0 / (widths[0] + widths[1]);
        let capacity = widths[0] * widths[1] / (widths[0] + widths[1]);
        (below - above).max(0.0) * capacity * -(-conductance * step_s / capacity).exp_m1()
    }
}

impl Band {
    fn width(&self) -> f64 {
        self.edges[1] - self.edges[0]
    }

    fn energy_j(&self, states: &[Complex64]) -> f64 {
        self.states.iter().map(|&state| states[state].norm_sqr()).sum::<f64>() / 2.0
    }

    /// Shares a gain equally among the modes, or a loss in step with their energies.
    fn change(&self, states: &mut [Complex64], energy_j: f64, change_j: f64) {
        if change_j < 0.0 {
            let kept = (1.0 + change_j / energy_j).max(0.0).sqrt();
            self.states.iter().for_each(|&state| states[state] *= kept);
        } else if change_j > 1e-60 {
            let gain = 2.0 * change_j / self.states.len() as f64;
            for &state in &self.states {
                let square = states[state].norm_sqr();
                states[state] = match square > 1e-12 * gain {
                    true => states[state] * (1.0 + gain / square).sqrt(),
                    false => {
                        Complex64::from_polar(gain.sqrt(), STARTING_PHASE * (state * state) as f64)
                    }
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lossless modes 10 Hz apart, of which the first 48 are coupled and share some energy.
    fn sheet(energy_j: f64) -> (CascadeBands, Vec<Complex64>) {
        let partial = |rank| Partial::new(10.0 * f64::from(rank), 1e9, 1.0, [Complex64::ONE; 2]);
        let partials: Vec<_> = (1..=2000).map(partial).collect();
        let all: Vec<_> = (0..2000).collect();
        let cascade = Cascade { receivers: all[48..].to_vec(), energy_scale_j: 1e-3 };
        let state =
            |index| Complex64::from(if index < 48 { (energy_j / 24.0).sqrt() } else { 0.0 });
        (
            CascadeBands::new(&cascade, &all[..48], &partials, &all).unwrap(),
            (0..2000).map(state).collect(),
        )
    }

    fn energy_j(states: &[Complex64]) -> f64 {
        states.iter().map(Complex64::norm_sqr).sum::<f64>() / 2.0
    }

    #[test]
    fn no_step_adds_energy_however_hard_the_blow() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let (bands, mut states) = sheet(10_f64.powf(16.0 * random.f64() - 10.0));
            let start_j = energy_j(&states);
            for _ in 0..30 {
                let before_j = energy_j(&states);
                bands.step(&mut states, 10_f64.powf(-4.0 * random.f64()));
                assert!(energy_j(&states) <= before_j * (1.0 + 1e-12));
            }
            assert!(energy_j(&states) > start_j * (1.0 - 1e-9));
        }
    }

    /// The equation's self-similar solution spreads a fixed energy W up to a front at ω ∝ (W²·t)^⅓.
    #[test]
    fn the_front_rises_as_the_cube_root_of_time_and_of_the_square_of_energy() {
        let centroid = |start_j: f64, steps: usize| {
            let (bands, mut states) = sheet(start_j);
            (0..steps).for_each(|_| bands.step(&mut states, 1e-3));
            let moment: f64 = states
                .iter()
                .zip(1..)
                .skip(24)
                .map(|(z, rank)| z.norm_sqr() * f64::from(rank))
                .sum();
            moment / energy_j(&states[24..])
        };
        let first = centroid(2.0, 500);
        assert!((centroid(2.0, 4000) / first / 2.0 - 1.0).abs() < 0.1);
        assert!((centroid(2.0 * 8_f64.sqrt(), 500) / first / 2.0 - 1.0).abs() < 0.1);
    }
}

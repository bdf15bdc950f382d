//! The modes above the highest that was solved, drawn at random from the body's statistics.
//!
//! Their number in each hertz follows the body's count of modes, scaled to meet the solve. Each is
//! modelled on one of the upper solved modes, and moves as that one does wherever the body is touched.
//! Its losses are that mode's, carried on to the new frequency. The ears hear the power that it radiates.

use std::f64::consts::{PI, TAU};

use eigentone_geometry::{Elasticity, Kind};
use eigentone_model::Material;
use eigentone_synth::{Partial, Voice};
use num_complex::Complex64;

use super::ears::Listener;
use super::{AUDIBLE_HZ, Radiation, Vibration};
use crate::striking::Region;

/// The least spacing of drawn modes, as a share of their frequency. It leaves over 30 in each of the
/// ear's critical bands. Where real modes are closer, each drawn one stands for several.
const MIN_SPACING: f64 = 0.003;
/// The greatest spacing, where a body's count of modes hardly rises.
const MAX_SPACING: f64 = 0.5;
/// A raised cosine passes half of a wave that has this many radians across its radius.
const REGION_HALVING: f64 = 3.5;
/// The least and the most that the ears hear of the mean pressure round the body. A few low modes, which are
/// heard by their near field, would suggest far more.
const DIRECTIVITY: [f64; 2] = [0.1, 3.0];
const SEED: u64 = 1;

/// One mode that is drawn and not solved.
#[derive(Debug, Clone, Copy)]
pub(super) struct StatisticalMode {
    pole: Complex64,
    /// The index of the solved mode that this one is modelled on.
    pub(super) model: usize,
    /// The root of the number of real modes that this one stands for.
    weight: f64,
    /// The wavenumbers of this mode and of its model, in radians a metre.
    wavenumbers: [f64; 2],
    /// The decay rate by radiation, as a listener who faces the body would judge it, for this mode and for its model.
    radiated_decays: [f64; 2],

    /// The pressure at each ear over its root mean square.
    scatter: [Complex64; 2],
}

/// The modes from a part's highest solved one up to the top of hearing, in rising order. `vibration`
/// is not yet in air, and `radiation` is.
pub(super) fn draw(
    material: &Material,
    vibration: &Vibration,
    radiation: &Radiation,
) -> Vec<StatisticalMode> {
    let is_elastic = |rank: &usize| radiation.modes[*rank].kind != Kind::Air;
    let elastic: Vec<_> = (0..radiation.modes.len()).filter(is_elastic).collect();
    let Some(&top) = elastic.last() else {
        return Vec::new();
    };
    let shape = &vibration.parts[radiation.part].shape;
    let elasticity = Elasticity::new(material);
    let [bending, other] = [shape.mode_counter(&elasticity), shape.other_mode_counter(&elasticity)];
    let count = |hz: f64| bending(hz) + other(hz);
    let top_hz = radiation.modes[top].hz;
    let scale = elastic.len() as f64 / count(top_hz).max(1.0);
    let max_loss_factor = material.loss_factor.each().into_iter().fold(0.0, f64::max);
    let efficiency = radiation.efficiency(shape, material);
    let wavenumber = |hz: f64| super::radiation::bending_wavenumber(shape, bending(hz));

    let mut random = fastrand::Rng::with_seed(SEED);
    let mut models = Vec::new();
    let mut modes = Vec::new();
    let mut hz = top_hz;
    loop {
        let per_hz = scale * (count(1.1 * hz) - count(0.9 * hz)) / (0.2 * hz);
        let spacing_hz = per_hz.max(0.0).recip().clamp(MIN_SPACING * hz, MAX_SPACING * hz);
        hz += spacing_hz * (0.4 + 1.2 * random.f64());
        if hz >= AUDIBLE_HZ {
            return modes;
        }
        // Every model has its turn before any has another, so that a few modes have the right mean too.
        if models.is_empty() {
            models.extend(&elastic[elastic.len() / 2..]);
            random.shuffle(&mut models);
        }
        let rank: usize = models.pop().expect("there is an elastic mode");
        let model = radiation.indices[rank];
        let solved = vibration.modes[model];
        // The losses to mounts and to heat flow do not grow with the frequency, and the material's do.
        let loss_factor = max_loss_factor.min(solved.decay() / (PI * solved.hz));
        let efficiencies = [hz, radiation.modes[rank].hz].map(&efficiency);
        let plane_wave_decay = radiation.plane_wave_decay(rank);
        let radiated_decays =
            efficiencies.each_ref().map(|efficiency| plane_wave_decay * efficiency.facing);
        let decay = solved.decay()
            + PI * loss_factor * (hz - solved.hz).max(0.0)
            + plane_wave_decay * efficiencies[0].whole;
        modes.push(StatisticalMode {
            pole: Complex64::new(-decay, TAU * hz),
            model,
            weight: (spacing_hz * per_hz).max(1.0).sqrt() * radiation.shape_scales[rank],
            wavenumbers: [hz, solved.hz].map(wavenumber),
            radiated_decays,

            scatter: [(); 2].map(|()| complex_gaussian(&mut random)),
        });
    }
}

impl StatisticalMode {
    /// The mode's input as a share of its model's, under a touch at a point or over a region.
    pub(super) fn share(&self, region: Option<Region>, size_m: f64) -> f64 {
        let radius_m = region.map_or(0.0, |region| region.radius_m(size_m));
        let [lost, model_lost] =
            self.wavenumbers.map(|k| 1.0 + (k * radius_m / REGION_HALVING).powi(3));
        self.weight * model_lost / lost
    }
}

/// Some modes as partials, given each one's input. `solved` are the partials of the body's solved modes.
pub(super) fn partials(
    modes: &[StatisticalMode],
    inputs: impl Iterator<Item = f64>,
    solved: &[Partial],
    listener: &Listener,
) -> Vec<Partial> {
    // The ears may stand where the body sends more sound than its mean, or less. The models show which.
    let heard: f64 =
        modes.iter().flat_map(|mode| solved[mode.model].ears).map(|ear| ear.norm_sqr()).sum();
    let gains = modes.iter().flat_map(|mode| listener.diffuse_gains(mode.radiated_decays[1]));
    let expected: f64 = gains.map(|gain| gain * gain).sum();
    let [min, max] = DIRECTIVITY;
    let directivity = (heard / expected).sqrt().max(min).min(max);

    let partial = |(mode, input): (&StatisticalMode, f64)| {
        let gains = listener.diffuse_gains(mode.radiated_decays[0]);
        let ears = [0, 1].map(|ear| mode.scatter[ear] * gains[ear] * directivity);
        Partial { pole: mode.pole, input, damper_input: solved[mode.model].damper_input, ears }
    };
    let mut voice = Voice::rigid(modes.iter().zip(inputs).map(partial).collect());
    for (rotations, partial) in voice.anti_thump_rotations().iter().zip(&mut voice.partials) {
        partial.ears = [0, 1].map(|ear| partial.ears[ear] * rotations[ear]);
    }
    voice.partials
}

/// A normal variate of the complex plane, whose mean square is 1.
pub(super) fn complex_gaussian(random: &mut fastrand::Rng) -> Complex64 {
    Complex64::from_polar((-(1.0 - random.f64()).ln()).sqrt(), TAU * random.f64())
}

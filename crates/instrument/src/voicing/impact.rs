//! The sound of the blow itself: the knock of the mallet and of the body, the body's bounce on its mounts,
//! and the frame under them. The contact force drives each as a partial, which is too light to push back.
//!
//! A compact body that carries a volume V of air along, and that a force F accelerates, is a dipole:
//!
//! p = ρ·V/(4π·M) · cos θ · (F/r² + Ḟ/(c·r)),
//!
//! where M is its mass, r the range and θ the angle from the force. Round a sphere of radius a, the air
//! passes that through one resonance, with the poles (−1 ± i)·c/a.

use std::f64::consts::{PI, TAU};

use eigentone_acoustics::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S, wavenumber};
use eigentone_modal::Force;
use eigentone_model::Mount;
use eigentone_synth::Partial;
use nalgebra::Vector3;
use num_complex::Complex64;

use super::Radiation;
use super::ears::Listener;
use super::statistical::complex_gaussian;

/// The input of each partial. It is that of a mode of 100 tonnes.
const INPUT: f64 = 0.003;
/// The radius and the density of a mallet's head. A head's knock does not depend on its mass.
const HEAD_RADIUS_M: f64 = 0.016;
const HEAD_DENSITY_KG_M3: f64 = 1100.0;
/// The air round a smaller sphere rings too high to be sampled, so it is given this c/a.
const MAX_AIR_RATE: f64 = 16_000.0;
/// The pole of a body on its cords or felts, which bounces at 50 Hz. A mount is chosen to suit the weight on
/// it, so this is the same for every body. It is an estimate.
const BOUNCE_POLE: Complex64 = Complex64::new(-90.0, TAU * 50.0);
/// A frame has no drawing, so it is a nominal one of wooden rails: this many modes between two frequencies.
const FRAME_MODES: usize = 16;
const FRAME_HZ: [f64; 2] = [110.0, 2400.0];
const FRAME_LOSS_FACTOR: f64 = 0.06;
/// The area of the frame that radiates, and the half-width of its rails.
const FRAME_AREA_M2: f64 = 0.3;
const RAIL_M: f64 = 0.06;
/// The frame's mass. It is fitted to the knock under a recorded marimba's top notes.
const FRAME_KG: f64 = 4.0;
const SEED: u64 = 3;

/// The knock of a mallet's head or of a plectrum, which the force slows.
pub(super) fn head_knock(force: Force, listener: &Listener) -> Partial {
    // A sphere carries along its own volume of air, and half as much again.
    let strength = -1.5 * AIR_DENSITY_KG_M3 / (4.0 * PI * HEAD_DENSITY_KG_M3);
    let centre_m = force.position_m - force.direction * HEAD_RADIUS_M;
    let dipoles =
        listener.ears_m.map(|ear_m| dipole(strength, ear_m - centre_m, force, HEAD_RADIUS_M));
    // A finger that pulls slowly is not accelerated by the force, so the near field is left out.
    knock(HEAD_RADIUS_M, dipoles.map(|[_, far]| [0.0, far]))
}

/// The partials of a body that recoils as a whole. It bounces on any of the design's `mounts`, and those that
/// lie across its nodes are on a frame.
pub(super) fn of_recoil(
    force: Force,
    recoil_per_kg: f64,
    mounts: &[Mount],
    radiation: &Radiation,
    listener: &Listener,
) -> Vec<Partial> {
    if recoil_per_kg == 0.0 {
        return Vec::new();
    }
    let (volume_m3, radius_m) = radiation.carried_air(force.direction);
    let strength = AIR_DENSITY_KG_M3 * volume_m3 * recoil_per_kg / (4.0 * PI);
    let dipoles = listener
        .ears_m
        .map(|ear_m| dipole(strength, ear_m - listener.centre_m, force, listener.size_m / 2.0));
    let mut partials = vec![knock(radius_m, dipoles)];
    let mounts = || mounts.iter().filter(|mount| mount.part.unwrap_or(0) == force.part);
    if mounts().next().is_some() {
        // The mounts push back with the force that they pass to the frame.
        let passed = [BOUNCE_POLE.norm_sqr(), -2.0 * BOUNCE_POLE.re];
        partials
            .push(resonance(BOUNCE_POLE, dipoles.map(|[near, _]| passed.map(|term| -near * term))));
    }
    if mounts().any(|mount| mount.at.is_none()) {
        partials.extend(frame(listener));
    }
    partials
}

/// A dipole's pressure at an offset, for a unit of the force and for a unit of its rate of change.
fn dipole(strength: f64, offset_m: Vector3<f64>, force: Force, min_range_m: f64) -> [f64; 2] {
    let range_m = offset_m.norm().max(min_range_m);
    let along = strength * offset_m.dot(&force.direction) / range_m.powi(2);
    [along / range_m, along / SOUND_SPEED_M_S]
}

fn knock(radius_m: f64, dipoles: [[f64; 2]; 2]) -> Partial {
    let rate = (SOUND_SPEED_M_S / radius_m).min(MAX_AIR_RATE);
    let pole = Complex64::new(-rate, rate);
    resonance(pole, dipoles.map(|terms| terms.map(|term| term * pole.norm_sqr())))
}

/// The partial whose response at each ear is (b₀ + b₁·s)/((s − pole)(s − pole*)), given each ear's b₀ and b₁.
fn resonance(pole: Complex64, numerators: [[f64; 2]; 2]) -> Partial {
    let ears =
        numerators.map(|[b0, b1]| Complex64::new(b1, -(b0 + b1 * pole.re) / pole.im) / INPUT);
    Partial { pole, input: INPUT, damper_input: 0.0, ears }
}

fn frame(listener: &Listener) -> impl Iterator<Item = Partial> {
    let mut random = fastrand::Rng::with_seed(SEED);
    (0..FRAME_MODES).map(move |rank| {
        // Rails bend as beams do, so their modes are evenly spaced in the root of the frequency.
        let share = (rank as f64 + random.f64()) / FRAME_MODES as f64;
        let [low, high] = FRAME_HZ.map(f64::sqrt);
        let hz = (low + (high - low) * share).powi(2);
        let s = Complex64::new(0.0, TAU * hz);
        let passed = 1.0 - s * s / ((s - BOUNCE_POLE) * (s - BOUNCE_POLE.conj()));
        let efficiency = 1.0 / (1.0 + (wavenumber(hz) * RAIL_M).powi(-2));
        let radiated_decay =
            AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * FRAME_AREA_M2 * efficiency / (2.0 * FRAME_KG);
        let gains = listener.diffuse_gains(radiated_decay);
        let scale = passed.norm() / FRAME_KG.sqrt() / INPUT;
        Partial {
            pole: s - PI * FRAME_LOSS_FACTOR * hz,
            input: INPUT,
            damper_input: 0.0,
            ears: gains.map(|gain| {
                Complex64::from(complex_gaussian(&mut random).re * gain * scale * 2_f64.sqrt())
            }),
        }
    })
}

#[cfg(test)]
mod tests {
    use eigentone_synth::Voice;

    use super::*;

    /// The pressure on the axis of a sphere that oscillates is ρ·a³·A·(1 + ikr)/(r²·(2 + 2ika − k²a²)).
    #[test]
    fn a_knock_is_the_sound_of_an_accelerated_sphere() {
        let (radius_m, range_m, mass_kg) = (0.04_f64, 0.7, 0.3);
        let force = Force { part: 0, position_m: Vector3::zeros(), direction: Vector3::z() };
        let strength = AIR_DENSITY_KG_M3 * 2.0 * PI * radius_m.powi(3) / (4.0 * PI * mass_kg);
        let terms = dipole(strength, Vector3::z() * range_m, force, radius_m);
        let voice = Voice::rigid(vec![knock(radius_m, [terms; 2])]);
        for hz in [20.0, 300.0, 2000.0, 15_000.0] {
            let [ka, kr] = [radius_m, range_m].map(|m| wavenumber(hz) * m);
            let exact = AIR_DENSITY_KG_M3 * radius_m.powi(3) / mass_kg * kr.hypot(1.0)
                / (range_m * range_m * (2.0 - ka * ka).hypot(2.0 * ka));
            assert!((voice.response(hz) / exact - 1.0).abs() < 1e-9, "{hz} Hz");
        }
    }
}

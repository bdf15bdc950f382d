//! The air of one mode, for drawing: the pressure within resonators, and the sources of its field.
//!
//! Both are for a displacement of the mode that goes as e^(iωt), and neither has a set scale.

use std::f64::consts::{FRAC_PI_2, TAU};

use eigentone_acoustics::Source;
use eigentone_model::Resonator;
use nalgebra::Vector3;
use num_complex::Complex64;

use super::resonators::PlacedResonator;
use super::{Radiation, ResonatorCoupling, Vibration};

/// The field's sources are merged within cubes of this share of the body's size.
const CUBE: f64 = 1.0 / 26.0;
/// A tube is drawn no longer than this share of the body's size.
const LONGEST: f64 = 0.45;
/// How many pieces a tube is drawn in, both round it and along it.
const PIECES: u32 = 16;

/// A corner of a triangle, and the pressure there, at most 1.
pub type PressureVertex = (Vector3<f64>, Complex64);

/// One mode's air.
#[derive(Debug, Clone, Default)]
pub struct ModeAir {
    /// The mode's index among the design's.
    pub mode: usize,
    /// Triangles over the walls of the resonators, with the pressure there.
    pub walls: Vec<PressureVertex>,
    /// Sources whose potential is in step with the pressure outside.
    pub sources: Vec<Source>,
}

/// One part, with the air round it and in its resonators.
pub(crate) struct PartAir<'a> {
    pub(crate) vibration: &'a Vibration,
    pub(crate) radiation: &'a Radiation,
    pub(crate) coupling: &'a ResonatorCoupling,
}

impl PartAir<'_> {
    pub(crate) fn of_mode(&self, mode: usize) -> ModeAir {
        ModeAir { mode, walls: self.walls(mode), sources: self.sources(mode) }
    }

    /// Triangles over the walls of the resonators, with one mode's pressure. In a tube or a box, 1 is a
    /// tenth of the pressure that would hold as much energy as the body's mode.
    fn walls(&self, mode: usize) -> Vec<PressureVertex> {
        let Self { vibration, coupling, .. } = self;
        if let Some(drum) = &vibration.drum {
            let wall = drum.wall(mode);
            let peak =
                wall.iter().fold(f64::MIN_POSITIVE, |peak, (_, pressure)| peak.max(pressure.abs()));
            return wall
                .into_iter()
                .map(|(corner_m, pressure)| (corner_m, (pressure / peak).into()))
                .collect();
        }

        let [low, high] = vibration.bounds_m();
        let coupled = self.rank(mode).map(|rank| &coupling.modes[rank]);
        let of_mouth =
            |(index, PlacedResonator { resonator, mouth }): (usize, &PlacedResonator)| {
                let pressure = |depth: f64| {
                    let airs = coupled.iter().flat_map(|coupled| {
                        coupled
                            .air
                            .iter()
                            .map(|&(air, velocity)| (coupling.airs[air], velocity / coupled.body))
                    });
                    // Air that has flowed out leaves less pressure behind it.
                    let terms =
                        airs.filter(|(air, _)| air.mouth == index).map(|(air, velocity)| {
                            -velocity * ((2 * air.rank + 1) as f64 * FRAC_PI_2 * depth).sin()
                        });
                    let pressure = 10.0 * terms.sum::<Complex64>();
                    pressure / pressure.norm().max(1.0)
                };
                revolved(
                    mouth.centre_m,
                    &resonator_profile_m(resonator, (high - low).norm()),
                    pressure,
                )
            };
        coupling.mouths.iter().enumerate().flat_map(of_mouth).collect()
    }

    /// Sources whose potential is in step with the mode's pressure.
    fn sources(&self, mode: usize) -> Vec<Source> {
        let Self { vibration, radiation, coupling } = self;
        let Some(rank) = self.rank(mode) else { return Vec::new() };
        let [low, high] = vibration.bounds_m();
        let mut sources =
            Source::merged(radiation.sources(rank).into_iter(), CUBE * (high - low).norm());

        let flows = coupling.outflows(&coupling.modes[rank]).into_iter().zip(&coupling.mouths);
        let vent = |(flow, placed): (Complex64, &PlacedResonator)| Source {
            position_m: placed.mouth.centre_m,
            flow: flow / coupling.modes[rank].body,
            dipole: Vector3::zeros(),
        };
        sources.extend(flows.map(vent));
        // p = iωρ·ψ·iω.
        sources.into_iter().map(|source| source.scaled(-Complex64::ONE)).collect()
    }

    /// A mode's place among those of the struck part.
    fn rank(&self, mode: usize) -> Option<usize> {
        self.radiation.indices.binary_search(&mode).ok()
    }
}

/// A resonator's wall from its mouth down: each radius, depth, and share of the way to full pressure. The
/// resonator must have every size, and is drawn no longer than a share of the body's `size_m`.
pub fn resonator_profile_m(resonator: &Resonator, size_m: f64) -> Vec<[f64; 3]> {
    let longest_m = LONGEST * size_m;
    let radius_m = resonator.bore_mm.unwrap_or_default() / 2e3;
    let length_m = resonator.length_mm.unwrap_or_default() / 1e3;
    let shares = (0..=PIECES).map(|piece| f64::from(piece) / f64::from(PIECES));
    let mut profile: Vec<_> =
        shares.map(|share| [radius_m, share * length_m.min(longest_m), share]).collect();
    let mut foot_m = length_m.min(longest_m);
    if let Some(volume_l) = resonator.volume_l {
        // A can as deep as its radius.
        let can_m = (volume_l / 1e3 / std::f64::consts::PI).cbrt().min(longest_m);
        profile.extend([[can_m, foot_m, 1.0], [can_m, foot_m + can_m, 1.0]]);
        foot_m += can_m;
    }
    profile.push([0.0, foot_m, 1.0]);
    profile
}

fn revolved(
    mouth_m: Vector3<f64>,
    profile_m: &[[f64; 3]],
    pressure: impl Fn(f64) -> Complex64,
) -> Vec<PressureVertex> {
    let corner = |[radius_m, depth_m, share]: [f64; 3], turn: u32| {
        let (sin, cos) = (TAU * f64::from(turn) / f64::from(PIECES)).sin_cos();
        (mouth_m + Vector3::new(radius_m * cos, radius_m * sin, -depth_m), pressure(share))
    };
    let band = |ends: &[[f64; 3]], turn: u32| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)]
            .map(|(end, step)| corner(ends[end], turn + step))
    };
    profile_m
        .windows(2)
        .flat_map(|ends| (0..PIECES).flat_map(move |turn| band(ends, turn)))
        .collect()
}

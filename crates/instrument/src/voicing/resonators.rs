//! A design's tubes and boxes: their sizes, and the modes that they make with a part.

use std::f64::consts::TAU;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, Coupled, Mouth, SOUND_SPEED_M_S};
use eigentone_geometry::Shape;
use eigentone_model::{DEFAULT_A4_HZ, Design, Resonator, ResonatorKind, limits};
use nalgebra::Vector3;
use num_complex::Complex64;

use super::Radiation;
use super::vibration::Vibration;
use crate::numbering;

/// A mouth that is tuned is no wider than this share of the wavelength, as on built instruments.
const WIDEST: f64 = 0.3;
const GAP_MM: f64 = 20.0;
const NECK_MM: f64 = 10.0;
/// The loss factor that a built resonator has beyond that of ideal walls, from its seams, its stopper and the
/// bar across its mouth. It is fitted to the time that a recorded marimba's low notes take to speak.
const BUILT_LOSS_FACTOR: f64 = 0.03;

/// A part's modes, with those of the resonators under it.
#[derive(Clone)]
pub(crate) struct ResonatorCoupling {
    /// Each resonator, with every size filled in, and its mouth.
    pub(crate) mouths: Vec<PlacedResonator>,
    /// The modes of the air in all the resonators.
    pub(crate) airs: Vec<AirMode>,
    /// The coupled modes, with the part's own first.
    pub(crate) modes: Vec<Coupled>,
}

/// A resonator with every size filled in, and its mouth under the part.
#[derive(Clone)]
pub(crate) struct PlacedResonator {
    pub(crate) resonator: Resonator,
    pub(crate) mouth: Mouth,
}

/// One mode of the air in a resonator.
#[derive(Clone, Copy)]
pub(crate) struct AirMode {
    /// The index of the resonator.
    pub(crate) mouth: usize,
    /// The mode's place among that resonator's modes.
    pub(crate) rank: usize,
}

/// A tube or a box with every size given. Unless it has its own, it is tuned to a frequency.
pub fn sized(resonator: &Resonator, width_mm: f64, hz: f64) -> Resonator {
    let is_tube = resonator.kind == ResonatorKind::Tube;
    let is_tuned = if is_tube { resonator.length_mm } else { resonator.volume_l }.is_none();
    let widest_mm =
        if is_tuned { (1e3 * WIDEST * SOUND_SPEED_M_S / hz).floor() } else { f64::INFINITY };
    let possible = |mm: f64| mm.clamp(*limits::RESONATOR_MM.start(), *limits::RESONATOR_MM.end());
    let bore_mm = possible(resonator.bore_mm.unwrap_or(width_mm).min(widest_mm));
    let default_mm = if is_tube {
        (1e5 * Mouth::tube_length_m(bore_mm / 2e3, hz)).round() / 100.0
    } else {
        NECK_MM
    };
    let length_mm = resonator.length_mm.unwrap_or(possible(default_mm));
    let tuned_l = || {
        let volume_l =
            (1e9 * Mouth::box_volume_m3(bore_mm / 2e3, length_mm / 1e3, hz)).round() / 1e6;
        volume_l.clamp(*limits::VOLUME_L.start(), *limits::VOLUME_L.end())
    };
    Resonator {
        bore_mm: Some(bore_mm),
        length_mm: Some(length_mm),
        gap_mm: resonator.gap_mm.or(Some(GAP_MM)),
        volume_l: resonator.volume_l.or((!is_tube).then(tuned_l)),
        ..resonator.clone()
    }
}

/// The speed of sound at a temperature, over that at the 20 °C which every design is for.
pub fn speed_ratio(temperature_c: f64) -> f64 {
    const ZERO_C_K: f64 = 273.15;
    ((ZERO_C_K + temperature_c) / (ZERO_C_K + 20.0)).sqrt()
}

/// The tube or the box that has a sized one's pitch in air of another temperature.
pub fn at_temperature(resonator: &Resonator, temperature_c: f64) -> Resonator {
    let ratio = speed_ratio(temperature_c);
    let mut warmed = Resonator {
        volume_l: resonator.volume_l.map(|volume_l| volume_l * ratio * ratio),
        ..resonator.clone()
    };
    if let (ResonatorKind::Tube, Some(length_mm), Some(bore_mm)) =
        (resonator.kind, &mut warmed.length_mm, resonator.bore_mm)
    {
        // The quarter wave reaches past the mouth by about 0.8 of the radius, and all of it grows.
        *length_mm += (ratio - 1.0) * (*length_mm + 0.4 * bore_mm);
    }
    warmed
}

impl ResonatorCoupling {
    /// Couples a part to the `resonators` under it. `pitch_hz` is the part's note.
    pub(crate) fn new<'a>(
        resonators: impl Iterator<Item = &'a Resonator>,
        shape: &Shape,
        radiation: &Radiation,
        pitch_hz: f64,
    ) -> Self {
        let [low, high] = shape.bounds_m();
        let mouth = |resonator: &Resonator| {
            let resonator = sized(resonator, 1e3 * shape.breadth_m()[0], pitch_hz);
            let [x, y] = resonator.at.unwrap_or([0.5; 2]);
            let centre_m = low + (high - low).component_mul(&Vector3::new(x, y, 0.0))
                - Vector3::z() * resonator.gap_mm.unwrap_or_default() / 1e3;
            let [bore_m, length_m] =
                [resonator.bore_mm, resonator.length_mm].map(|mm| mm.unwrap_or_default() / 1e3);
            let mouth = match resonator.volume_l {
                Some(volume_l) => {
                    Mouth::helmholtz(centre_m, bore_m / 2.0, length_m, volume_l / 1e3)
                }
                None => Mouth::tube(centre_m, bore_m / 2.0, length_m),
            };
            PlacedResonator { resonator, mouth }
        };
        let mouths: Vec<_> = resonators.map(mouth).collect();
        let ranks = |(mouth, placed): (usize, &PlacedResonator)| {
            (0..placed.mouth.modes.len()).map(move |rank| AirMode { mouth, rank })
        };
        let airs: Vec<_> = mouths.iter().enumerate().flat_map(ranks).collect();
        let air = |index: usize| mouths[airs[index].mouth].mouth.modes[airs[index].rank];

        // By reciprocity, what a mode does at a mouth is also what the mouth's flow does to the mode.
        let at_mouths: Vec<_> = mouths
            .iter()
            .map(|placed| placed.mouth.points_m().map(|point_m| radiation.potentials(point_m)))
            .collect();
        let mutual = |index: usize, mode: usize| {
            let points = &at_mouths[airs[index].mouth];
            AIR_DENSITY_KG_M3
                * air(index).outflow
                * points.iter().map(|potentials| potentials[mode].re).sum::<f64>()
                / points.len() as f64
        };
        let poles: Vec<_> = radiation
            .modes
            .iter()
            .map(|mode| Complex64::new(-mode.decay(), TAU * mode.hz))
            .collect();
        let built = |pole: Complex64| pole - BUILT_LOSS_FACTOR * pole.im / 2.0;
        let modes = Coupled::all(
            &poles,
            &(0..airs.len()).map(|index| built(air(index).pole)).collect::<Vec<_>>(),
            mutual,
        );
        Self { mouths, airs, modes }
    }

    /// The flow out of each mouth, for a unit of one mode's state.
    pub(crate) fn outflows(&self, mode: &Coupled) -> Vec<Complex64> {
        let mut flows = vec![Complex64::ZERO; self.mouths.len()];
        for &(index, velocity) in &mode.air {
            let AirMode { mouth, rank } = self.airs[index];
            flows[mouth] += velocity * self.mouths[mouth].mouth.modes[rank].outflow;
        }
        flows
    }
}

/// A part with the tubes and boxes under it, of which any that has no size is tuned to its note.
pub(crate) fn resonator_coupling(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    part: usize,
) -> ResonatorCoupling {
    let under = design
        .resonators
        .iter()
        .filter(|resonator| !resonator.is_sealed() && resonator.part.unwrap_or(0) == part);
    let pitch = numbering::pitch_mode(design, &radiation.modes, part);
    let pitch_hz = pitch.map(|mode| radiation.modes[mode].hz);
    ResonatorCoupling::new(
        under.filter(|_| pitch.is_some()),
        &vibration.parts[part].shape,
        radiation,
        pitch_hz.unwrap_or(DEFAULT_A4_HZ),
    )
}

//! A voice from a part's modes, its resonators, a force and two ears.

use std::f64::consts::TAU;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, Coupled, wavenumber};
use eigentone_modal::{Force, Mode};
use eigentone_model::{DEFAULT_A4_HZ, Design, Strike};
use eigentone_synth::{Motor, Partial, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

use super::bridge::silent_partial;
use super::ears::Listener;
use super::unevenness::Unevenness;
use super::{Couplings, Radiation, ResonatorCoupling, Vibration, impact, statistical, strain};
use crate::{numbering, striking};

/// The share of a mouth's sound that its fan shuts off.
const FAN_DEPTH: f64 = 0.8;
/// A partial that would pulse by less than this is left steady.
const MIN_PULSE: f64 = 0.01;

/// The steps of a voice's path on each side of its own place.
const PATH_STEPS: i32 = 8;

/// Where a body is touched.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TouchPlaces<'a> {
    pub(crate) strike: &'a Strike,
    /// The area that the strike is spread over, if it is not at a point.
    pub(crate) region: Option<striking::Region>,
    /// Where a damper lands, if not at the strike.
    pub(crate) damper: Option<&'a Strike>,
    /// Whether the voice is [ideal](super::VoiceRequest::is_ideal).
    pub(crate) is_ideal: bool,
    /// Whether the voice gets a path for the touch to slide on.
    pub(crate) has_path: bool,
    /// Whether the body's recoil is heard.
    pub(crate) has_recoil: bool,
}

/// A voice, and what it was made from.
#[derive(Clone)]
pub struct PlacedVoice {
    /// One partial for each of the modes, then those of the resonators, and then any others.
    pub voice: Voice,
    /// For each of the body's partials, the mode that a touch moves it by, and its share of that.
    sources: Vec<(usize, f64)>,
    unevenness: Unevenness,
    /// How far each mode of the even body moves along the force.
    pub(crate) mode_inputs: Vec<f64>,
    /// The index of the partial that gives the voice its pitch.
    pub(crate) pitch: usize,
    /// The places of the ears, or `None` for a body with no shape.
    pub(crate) ears_m: Option<[Vector3<f64>; 2]>,
}

impl PlacedVoice {
    /// Wraps the voice of a body with no shape.
    pub(crate) fn unsolved(voice: Voice) -> Self {
        Self {
            sources: (0..voice.partials.len()).map(|mode| (mode, 1.0)).collect(),
            pitch: voice.partials.iter().position(|partial| partial.input != 0.0).unwrap_or(0),
            ears_m: None,
            mode_inputs: voice.partials.iter().map(|partial| partial.input).collect(),
            unevenness: Unevenness::NONE,
            voice,
        }
    }

    /// The voice of a part that is touched at some places. `design` gives the resonators, the ears and the
    /// tuning, and `radiation` is the struck part's.
    pub(crate) fn new(
        design: &Design,
        vibration: &Vibration,
        radiation: &Radiation,
        couplings: &Couplings,
        places: TouchPlaces<'_>,
    ) -> (Self, ResonatorCoupling) {
        let force = striking::force(&vibration.parts, places.strike);
        let inputs =
            vibration.inputs(&striking::spread(&vibration.parts, places.strike, places.region));
        let damper_inputs = places.damper.map_or(inputs.clone(), |place| {
            vibration.inputs(&[striking::force(&vibration.parts, place)])
        });
        let pitch = numbering::pitch_mode(design, &vibration.modes, force.part).unwrap_or(0);
        let resonator_coupling =
            super::resonator_coupling(design, vibration, radiation, force.part);

        let given_mm = design.sound.as_ref().and_then(|sound| sound.ears_mm);
        let listener @ Listener { ears_m, centre_m, .. } =
            Listener::new(vibration, given_mm, force);
        // The time that sound takes from the part's middle is left out.
        let pressure = |ear: usize, hz: f64| {
            let lead = wavenumber(hz) * (ears_m[ear] - centre_m).norm();
            Complex64::new(0.0, TAU * hz * AIR_DENSITY_KG_M3) * Complex64::cis(lead)
        };
        let bare = bare_voice(radiation, &inputs, ears_m, pressure);
        let rotations = bare.anti_thump_rotations();

        let mut partials: Vec<_> = vibration.modes.iter().map(silent_partial).collect();
        let mut sources: Vec<_> = (0..partials.len()).map(|mode| (mode, 0.0)).collect();
        let fan_hz = |mouth: usize| {
            resonator_coupling.mouths[mouth].resonator.motor_hz.filter(|&hz| hz > 0.0)
        };
        let mut motor = (0..resonator_coupling.mouths.len())
            .find_map(fan_hz)
            .map(|hz| Motor { hz, partials: Vec::new() });
        for (index, coupled @ &Coupled { pole, source, share, body, .. }) in
            resonator_coupling.modes.iter().enumerate()
        {
            let mode = radiation.indices[source];
            let hz = radiation.modes[source].hz;
            let share = share * radiation.shape_scales[source];
            let mut pulsing = [Complex64::ZERO; 2];
            let mut ears =
                [0, 1].map(|ear| bare.partials[source].ears[ear] * body * rotations[source][ear]);
            for (mouth, flow) in resonator_coupling.outflows(coupled).into_iter().enumerate() {
                let swing = fan_hz(mouth).map_or(0.0, |_| FAN_DEPTH / 2.0);
                for ear in 0..2 {
                    let vented = flow
                        * resonator_coupling.mouths[mouth].mouth.potential(ears_m[ear], hz)
                        * pressure(ear, hz)
                        * rotations[source][ear];
                    ears[ear] += vented * (1.0 - swing);
                    pulsing[ear] += vented * swing;
                }
            }
            let partial = Partial {
                pole,
                input: inputs[mode] * share,
                damper_input: damper_inputs[mode] * share,
                ears,
            };
            let pulsing = Partial { ears: pulsing, ..partial };
            if let Some(motor) = &mut motor
                && pulsing.amplitude() > MIN_PULSE * partial.amplitude()
            {
                motor.partials.push(pulsing);
            }
            if index < radiation.indices.len() {
                partials[mode] = partial;
                sources[mode] = (mode, share);
            } else {
                partials.push(partial);
                sources.push((mode, share));
            }
        }
        let recoil_per_kg = vibration.solves[0].recoil_per_kg(force);
        let voice = Voice { solved_count: partials.len(), partials, recoil_per_kg, motor, ..bare };
        let mut placed = Self {
            voice,
            sources,
            mode_inputs: inputs.clone(),
            unevenness: Unevenness::NONE,
            pitch,
            ears_m: Some(ears_m),
        };
        if !places.is_ideal {
            let drawn = &couplings.statistical;
            let shares =
                drawn.iter().map(|mode| (mode.model, mode.share(places.region, listener.size_m)));
            let drawn_inputs = shares.clone().map(|(model, share)| inputs[model] * share);
            let drawn_partials =
                statistical::partials(drawn, drawn_inputs, &placed.voice.partials, &listener);
            placed.make_uneven(design, vibration, radiation, force);
            placed.sources.extend(shares);
            let voice = &mut placed.voice;
            voice.partials.extend(drawn_partials);
            voice.statistical_count = drawn.len();
            // A held string or tine with no bridge radiates so little that the knock would drown it.
            let is_faint = recoil_per_kg == 0.0
                && design.bridge.is_none()
                && vibration.parts[force.part].shape.is_slender();
            voice.partials.extend((!is_faint).then(|| impact::head_knock(force, &listener)));

            voice.partials.extend(impact::of_recoil(
                force,
                if places.has_recoil { recoil_per_kg } else { 0.0 },
                &design.mounts,
                radiation,
                &listener,
            ));
        }
        placed.voice = couplings.applied_to(placed.voice);
        placed.voice.cascade =
            strain::cascade(design, vibration, force.part, &placed.voice, &placed.sources);
        // On a part with several notes, another place is another note.
        if places.has_path && design.contacts_on(force.part).count() <= 1 {
            placed.voice.path = placed.path(vibration, places.strike);
        }
        (placed, resonator_coupling)
    }

    fn path(&self, vibration: &Vibration, strike: &Strike) -> Vec<Vec<f64>> {
        let at_step = |step: i32| {
            striking::force(&vibration.parts, &strike.slid(f64::from(step) / f64::from(PATH_STEPS)))
        };
        let forces: Vec<_> = (-PATH_STEPS..=PATH_STEPS).map(at_step).collect();
        let points_m: Vec<_> = forces.iter().map(|force| force.position_m).collect();
        let inputs = |(motions, force): (Vec<Vector3<f64>>, &Force)| {
            self.inputs(
                &motions.iter().map(|motion| motion.dot(&force.direction)).collect::<Vec<_>>(),
            )
        };
        vibration
            .displacements(forces[0].part, &points_m)
            .into_iter()
            .zip(&forces)
            .map(inputs)
            .collect()
    }

    fn make_uneven(
        &mut self,
        design: &Design,
        vibration: &Vibration,
        radiation: &Radiation,
        force: Force,
    ) {
        let voice = &mut self.voice;
        self.unevenness = Unevenness::new(design, vibration, radiation, &mut voice.partials);
        self.unevenness.apply(&mut voice.partials);
        voice.pairs = self.unevenness.travelled(vibration, force);
        voice.solved_count = voice.partials.len();
        self.sources.resize(voice.solved_count, (0, 0.0));
    }

    /// Each partial's input at another place, given each solved mode's there.
    pub fn inputs(&self, mode_inputs: &[f64]) -> Vec<f64> {
        let mut inputs: Vec<_> =
            self.sources.iter().map(|&(mode, share)| mode_inputs[mode] * share).collect();
        self.unevenness.turn_inputs(&mut inputs);
        inputs.extend(self.voice.partials[inputs.len()..].iter().map(|partial| partial.input));
        inputs
    }

    /// The frequency of the partial that gives the voice its pitch.
    pub fn pitch_hz(&self) -> f64 {
        self.voice.partials.get(self.pitch).map_or(DEFAULT_A4_HZ, Partial::hz)
    }
}

/// A part's voice without its resonators. `pressure` turns a potential at an ear and a frequency into pascals.
fn bare_voice(
    radiation: &Radiation,
    inputs: &[f64],
    ears_m: [Vector3<f64>; 2],
    pressure: impl Fn(usize, f64) -> Complex64,
) -> Voice {
    let potentials = ears_m.map(|ear_m| radiation.potentials(ear_m));
    let partial = |(rank, mode): (usize, &Mode)| {
        let ears = [0, 1].map(|ear| potentials[ear][rank] * pressure(ear, mode.hz));
        Partial::new(mode.hz, mode.t60_s, inputs[radiation.indices[rank]], ears)
    };
    Voice::new(radiation.modes.iter().enumerate().map(partial).collect())
}

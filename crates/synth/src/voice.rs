//! A body as the engine hears it.

use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

use crate::{Base, Bridge, Cascade, ClampedModes, Held, Partial, Pulse, Strain, Touch, Waveguide};

/// Above this, a listener cannot tell a tone's difference in phase between the ears.
const PHASE_HEARD_HZ: f64 = 1500.0;

/// All that the engine needs to sound one body that is played at one place.
///
/// A DAW's project holds it, so that a plug-in need not solve again. A change to its fields, or to those of
/// what it holds, is therefore a new version of that stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    /// The body's solved modes, then any statistical ones, and then the partials of the blow itself.
    pub partials: Vec<Partial>,
    /// How many of the partials are solved, or typed.
    pub solved_count: usize,
    /// How many of the partials are drawn from statistics.
    pub statistical_count: usize,
    /// The pairs of modes that a tool excites in turn as it travels round the body.
    pub pairs: Vec<Pair>,
    /// The mass of the lightest mode at the playing place; infinite if the body is rigid to a
    /// mallet.
    pub struck_mass_kg: f64,
    /// The speed that each N·s gives the playing place, by moving the body as a whole.
    pub recoil_per_kg: f64,
    /// Each partial's input at extra places, where a touch and its damper may land too.
    pub extra_inputs: Vec<Vec<f64>>,
    /// Each partial's input at even steps along a line that a touch can slide on, whose middle step is the place that
    /// the voice was made for. It is empty if the touch cannot slide.
    pub path: Vec<Vec<f64>>,
    /// The motor that makes the sound pulse, as on a vibraphone.
    pub motor: Option<Motor>,
    /// How a large motion stretches the body, unless it is linear.
    pub strain: Option<Strain>,
    /// How a strain passes energy on to the modes that it does not couple.
    pub cascade: Option<Cascade>,
    /// What the engine runs in place of the partials, which then only describe the sound.
    pub mechanism: Option<Mechanism>,
}

/// Two modes of a round body that differ only by a turn about its axis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The indices of the two partials.
    pub partials: [usize; 2],
    /// The waves round the body. It is negative if a tool that travels forward meets the second mode's crest
    /// before the first's.
    pub waves: f64,
}

/// A body that is more than a set of modes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Mechanism {
    /// A string or a tine that stands on a base.
    Bridge(Bridge),
    /// A wire or a bore as a loop of delay.
    Waveguide(Waveguide),
}

/// A motor: extra sound from some of a voice's modes, which is multiplied by cos(2π · hz · t).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    /// The rate at which the sound pulses.
    pub hz: f64,
    /// The pulsing modes again, with the ears' gains for the share that pulses.
    pub partials: Vec<Partial>,
}

impl Voice {
    /// A body that is held, and that a mallet feels. A mass-normalised mode has a mass of 1/input².
    pub fn new(partials: Vec<Partial>) -> Self {
        let max_input_squared =
            partials.iter().map(|partial| partial.input.powi(2)).fold(0.0, f64::max);
        Self { struck_mass_kg: max_input_squared.recip(), ..Self::rigid(partials) }
    }

    /// A body that is rigid to a mallet.
    pub fn rigid(partials: Vec<Partial>) -> Self {
        Self {
            solved_count: partials.len(),
            statistical_count: 0,
            pairs: Vec::new(),
            cascade: None,
            partials,
            struck_mass_kg: f64::INFINITY,
            recoil_per_kg: 0.0,
            extra_inputs: Vec::new(),
            path: Vec::new(),
            motor: None,
            strain: None,
            mechanism: None,
        }
    }

    /// The partials that are solved or typed.
    pub fn solved(&self) -> &[Partial] {
        &self.partials[..self.solved_count.min(self.partials.len())]
    }

    /// The partials that are drawn from statistics.
    pub fn statistical(&self) -> &[Partial] {
        let rest = &self.partials[self.solved().len()..];
        &rest[..self.statistical_count.min(rest.len())]
    }

    /// Keeps a touch from exciting some of the partials.
    pub fn mute(&mut self, indices: std::ops::Range<usize>) {
        let bridged = match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => &mut bridge.partials[..],
            _ => &mut [],
        };
        for inputs in &mut self.path {
            inputs.iter_mut().take(indices.end).skip(indices.start).for_each(|input| *input = 0.0);
        }
        for partials in [&mut self.partials[..], bridged] {
            partials
                .iter_mut()
                .take(indices.end)
                .skip(indices.start)
                .for_each(|partial| partial.input = 0.0);
        }
    }

    /// A pulse that excites about the same modes as a touch. Only for a blow is it as strong too.
    pub fn equivalent_pulse(&self, touch: Touch) -> Pulse {
        match touch {
            Touch::Pulse(pulse) => pulse,
            Touch::Swing(swing) | Touch::Held(Held::Roll { swing, .. }, _) => {
                swing.pulse(self.struck_mass_kg)
            }
            Touch::Pluck(_) | Touch::Held(..) | Touch::Fade => {
                Pulse { impulse_n_s: 1.0, duration_s: 0.0 }
            }
            Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_) => {
                Pulse { impulse_n_s: 0.0, duration_s: 0.0 }
            }
        }
    }

    /// Whether a strain or a bridge couples the modes, so that the partials do not tell the whole
    /// sound.
    pub fn is_coupled(&self) -> bool {
        self.strain.is_some() || matches!(self.mechanism, Some(Mechanism::Bridge(_)))
    }

    /// Whether `other` is the same body struck elsewhere, and so can ring on this voice's state.
    pub fn can_share(&self, other: &Self) -> bool {
        let are_alike = |(a, b): (&Partial, &Partial)| a.pole == b.pole;
        self.motor.is_none()
            && self.mechanism.is_none()
            && self.partials.len() == other.partials.len()
            && self.partials.iter().zip(&other.partials).all(are_alike)
    }

    /// Adds the playing place of a voice that this one [can share](Self::can_share) with, and
    /// returns its number. Each partial is heard as from the place where it is loudest.
    pub fn share(&mut self, other: &Self) -> usize {
        if self.struck_mass_kg.is_infinite() {
            return 0;
        }
        for (index, partial) in other.partials.iter().enumerate() {
            if partial.amplitude() > self.max_input(index) * self.partials[index].ear_gain() {
                self.partials[index].ears = partial.ears;
            }
        }
        self.extra_inputs.push(other.partials.iter().map(|partial| partial.input).collect());
        self.extra_inputs.len()
    }

    /// This voice, played at one of its places alone.
    #[must_use]
    pub fn at_place(&self, place: usize) -> Self {
        let mut voice = Self { extra_inputs: Vec::new(), ..self.clone() };
        let inputs = place.checked_sub(1).map_or(&[][..], |index| &self.extra_inputs[index]);
        for (partial, &input) in voice.partials.iter_mut().zip(inputs) {
            (partial.input, partial.damper_input) = (input, input);
        }
        voice
    }

    /// Whether a partial is heard at a sample rate, from any of the places, or may be excited by
    /// others.
    pub(crate) fn sounds(&self, index: usize, rate_hz: f64) -> bool {
        if self.strain.is_some() || self.mechanism.is_some() {
            return self.partials[index].hz() < rate_hz / 2.0;
        }
        // A tool that travels passes from one mode of a pair to the other.
        let pair = self.pairs.iter().find(|pair| pair.partials.contains(&index));
        let input = pair.map_or(self.max_input(index), |pair| {
            pair.partials
                .iter()
                .filter(|&&index| index < self.partials.len())
                .map(|&index| self.max_input(index))
                .sum()
        });
        Partial { input, ..self.partials[index] }.sounds_at(rate_hz)
    }

    fn max_input(&self, index: usize) -> f64 {
        let further = self
            .extra_inputs
            .iter()
            .chain(&self.path)
            .filter_map(|inputs| Some(inputs.get(index)?.abs()));
        further.fold(self.partials[index].input.abs(), f64::max)
    }

    /// This voice with a change made to every partial.
    #[must_use]
    pub fn map_partials(mut self, change: impl Fn(&mut Partial)) -> Self {
        let pulsing = self.motor.iter_mut().flat_map(|motor| &mut motor.partials);
        self.partials.iter_mut().chain(pulsing).for_each(&change);
        if let Some(Mechanism::Bridge(bridge)) = &mut self.mechanism {
            bridge.partials.iter_mut().for_each(change);
        }
        self
    }

    /// This voice with every frequency multiplied by `ratio`, as loud and as long.
    #[must_use]
    pub fn transposed(mut self, ratio: f64) -> Self {
        match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => bridge.transpose(ratio),
            Some(Mechanism::Waveguide(waveguide)) => waveguide.transpose(ratio),
            None => {}
        }
        self.map_partials(|partial| partial.pole.im *= ratio)
    }

    /// This voice with every decay time multiplied by `factor`.
    #[must_use]
    pub fn sustained(mut self, factor: f64) -> Self {
        match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => bridge.sympathy_s *= factor,
            // A pipe's losses decide whether it speaks.
            Some(Mechanism::Waveguide(waveguide)) if waveguide.jet.is_some() => return self,
            Some(Mechanism::Waveguide(waveguide)) => waveguide.t60_s *= factor,
            None => {}
        }
        self.map_partials(|partial| partial.pole.re /= factor)
    }

    /// This voice, played and damped at a place along its [path](Self::path), from −1 to 1.
    #[must_use]
    pub fn slid(mut self, place: f64) -> Self {
        let Some(inputs) = path_step(&self.path, place) else { return self };
        let bridged = match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => &mut bridge.partials[..],
            _ => &mut [],
        };
        for partials in [&mut self.partials[..], bridged] {
            for (partial, &input) in partials.iter_mut().zip(inputs) {
                partial.input = input;
                partial.damper_input = input;
            }
        }
        for pulsing in self.motor.iter_mut().flat_map(|motor| &mut motor.partials) {
            if let Some(partial) = self.partials.iter().find(|partial| partial.pole == pulsing.pole)
            {
                *pulsing = Partial { ears: pulsing.ears, ..*partial };
            }
        }
        self
    }

    /// This voice as the kernels need it. A sample's impulse stands for the force through the step
    /// that ends there, so the modes are put half a step ahead. Otherwise each would pass half of
    /// every impulse straight to the ears, and a slow pull would thump.
    pub(crate) fn sampled_at(&self, rate_hz: f64) -> Self {
        let mut voice = self.clone();
        if let Some(Mechanism::Bridge(bridge)) = &self.mechanism {
            voice.partials = bridge.sampled_at(rate_hz);
        }
        voice.map_partials(|Partial { pole, ears, .. }| {
            *ears = ears.map(|ear| ear * (*pole / (2.0 * rate_hz)).exp())
        })
    }

    /// This voice under a light damper of resistance c, which adds c·φ²/2 to each decay rate.
    #[must_use]
    pub fn damped(self, resistance_n_s_m: f64) -> Self {
        self.map_partials(|partial| {
            partial.pole.re -= resistance_n_s_m * partial.damper_input.powi(2) / 2.0
        })
    }

    /// This voice, louder by a factor.
    #[must_use]
    pub fn amplified(self, gain: f64) -> Self {
        self.balanced([gain; 2])
    }

    /// This voice, louder by a factor at each ear.
    #[must_use]
    pub fn balanced(mut self, [left, right]: [f64; 2]) -> Self {
        let extra_ears = match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => bridge.load.as_mut().map(|load| &mut load.ears),
            Some(Mechanism::Waveguide(waveguide)) => Some(&mut waveguide.ears),
            None => None,
        };
        extra_ears.into_iter().for_each(|ears| *ears = [ears[0] * left, ears[1] * right]);
        self.map_partials(|Partial { ears, .. }| *ears = [ears[0] * left, ears[1] * right])
    }

    /// This voice moved to `pan`, from −1 (left) to 1 (right), at constant power.
    #[must_use]
    pub fn panned(self, pan: f64) -> Self {
        self.balanced(pan_gains(pan)).amplified(SQRT_2)
    }

    /// For each partial, a rotation of each ear's gain that keeps a slow blow from thumping. The
    /// partials must be in rising order.
    ///
    /// A radiated gain holds only at its mode's own frequency, yet it also passes the slow bending
    /// under the mallet, as a thump that the air does not carry. An imaginary gain passes the force
    /// over ω, so the louder ear's is made real, and the other's too where their difference in phase
    /// is not heard. A real one passes the force's slope over ω², so each takes the sign that
    /// cancels what the modes above it pass.
    pub fn anti_thump_rotations(&self) -> Vec<[Complex64; 2]> {
        let mut passed = 0.0_f64;
        let mut turns = vec![[Complex64::ONE; 2]; self.partials.len()];
        for (partial, turns) in self.partials.iter().zip(&mut turns).rev() {
            let Partial { pole, input, ears, .. } = partial;
            let louder =
                if ears[1].norm() > 1.000_001 * ears[0].norm() { ears[1] } else { ears[0] };
            let thump = (input * louder.norm() / pole.norm_sqr()).copysign(-passed);
            let turn = Complex64::from_polar((thump * input).signum(), -louder.arg());
            let to_real =
                |ear: Complex64| Complex64::from_polar((ear * turn).re.signum(), -ear.arg());
            *turns = if partial.hz() > PHASE_HEARD_HZ { ears.map(to_real) } else { [turn; 2] };
            passed += thump;
        }
        turns
    }

    /// Roughly each partial's amplitude just after a pulse.
    pub fn onset_amplitudes(&self, pulse: Pulse) -> impl Iterator<Item = f64> {
        self.partials.iter().map(move |partial| partial.onset_amplitude(pulse))
    }

    /// The steady pressure at the louder ear, for each newton of a tone at `hz`.
    pub fn response(&self, hz: f64) -> f64 {
        let drive = Complex64::new(0.0, TAU * hz);
        let at_ear = |ear: usize| {
            let each = |&Partial { pole, input, ears, .. }: &Partial| {
                (ears[ear] / (drive - pole) + ears[ear].conj() / (drive - pole.conj()))
                    * (input / 2.0)
            };
            self.partials.iter().map(each).sum::<Complex64>().norm()
        };
        at_ear(0).max(at_ear(1))
    }

    /// How long after a pulse every partial is `fall_db` below the strongest one's start.
    pub fn ring_s(&self, pulse: Pulse, fall_db: f64) -> f64 {
        let pulse = Pulse { impulse_n_s: 1.0, ..pulse };
        let floor = self.onset_amplitudes(pulse).fold(0.0, f64::max) * 10_f64.powf(-fall_db / 20.0);
        let falls = self.onset_amplitudes(pulse).zip(&self.partials);
        let sympathy_s = if let Some(Mechanism::Bridge(bridge)) = &self.mechanism {
            bridge.sympathy_s
        } else {
            0.0
        };
        falls
            .map(|(start, partial)| (start / floor).ln() / -partial.pole.re)
            .fold(sympathy_s, f64::max)
    }
}

/// Each ear's gain at a pan from −1 (left) to 1 (right). Their squares sum to 1.
pub fn pan_gains(pan: f64) -> [f64; 2] {
    let (right, left) = (FRAC_PI_4 * (1.0 + pan)).sin_cos();
    [left, right]
}

/// The step of a path that is nearest to a place from −1 to 1.
pub(crate) fn path_step(path: &[Vec<f64>], place: f64) -> Option<&[f64]> {
    let last = path.len().checked_sub(1)?;
    Some(&path[((place.clamp(-1.0, 1.0) + 1.0) / 2.0 * last as f64).round() as usize])
}

impl Base {
    /// A voice of the `played` body on this base, with some `others` that ring in sympathy.
    pub fn voice(&self, played: &ClampedModes, others: &[ClampedModes]) -> Voice {
        let partials =
            (0..played.modes.len()).map(|mode| self.loaded_partial(played, mode)).collect();
        let mechanism = Some(Mechanism::Bridge(self.bridge(played, others)));
        Voice { mechanism, ..Voice::new(partials) }
    }
}

impl Waveguide {
    /// A voice that runs this waveguide. Its partials are those that the filters aim at.
    pub fn voice(self) -> Voice {
        Voice { mechanism: Some(Mechanism::Waveguide(self)), ..Voice::new(self.partials()) }
    }
}

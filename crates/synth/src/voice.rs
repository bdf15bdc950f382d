//! A body as the engine hears it.

use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use num_complex::Complex64;

use crate::{Bridge, Guide, Pulse, Strain};

/// Above this, a listener cannot tell a tone's difference in phase between the ears.
const PHASE_HEARD_HZ: f64 = 1500.0;

/// One mode: a complex state z with ż = pole · z + input · force, heard as Re(ear · z).
///
/// For a mass-normalised mode, Re z is its velocity.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Partial {
    /// −σ + iω, per second.
    pub pole: Complex64,
    /// The mode's displacement along the force, where it is struck.
    pub input: f64,
    /// The same at the place where a damper lands.
    pub other_input: f64,
    /// Pressure per unit of state at the left and right ear.
    pub ears: [Complex64; 2],
}

impl Partial {
    /// A mode that rings at `hz` and falls by 60 dB in `t60_s`.
    pub fn new(hz: f64, t60_s: f64, input: f64, ears: [Complex64; 2]) -> Self {
        Self {
            pole: Complex64::new(-1000_f64.ln() / t60_s, TAU * hz),
            input,
            other_input: input,
            ears,
        }
    }

    /// Its frequency.
    pub fn hz(&self) -> f64 {
        self.pole.im / TAU
    }

    /// The time in which it falls by 60 dB.
    pub fn t60_s(&self) -> f64 {
        1000_f64.ln() / -self.pole.re
    }

    /// Its amplitude at the louder ear after a unit impulse.
    pub fn amplitude(&self) -> f64 {
        self.input.abs() * self.ear_gain()
    }

    /// Roughly the same just after a pulse.
    pub fn start(&self, pulse: Pulse) -> f64 {
        self.amplitude() * (pulse.impulse_n_s * pulse.spectral_envelope(self.hz()))
    }

    /// The size of the louder ear's gain.
    pub(crate) fn ear_gain(&self) -> f64 {
        self.ears[0].norm().max(self.ears[1].norm())
    }

    /// Whether it is heard at all at a sample rate. Above half the rate it would alias.
    pub fn sounds_at(&self, rate_hz: f64) -> bool {
        self.hz() < rate_hz / 2.0 && self.amplitude() > 0.0
    }
}

/// One body, and where it is struck.
#[derive(Debug, Clone, PartialEq)]
pub struct Voice {
    /// Its modes.
    pub partials: Vec<Partial>,
    /// The mass of its lightest mode there; infinite if it is rigid to a mallet.
    pub struck_mass_kg: f64,
    /// The speed that each N·s there gives the place, by moving the body as a whole.
    pub recoil_per_kg: f64,
    /// Each partial's input at further places, where a strike and its damper may land.
    pub further_inputs: Vec<Vec<f64>>,
    /// What makes it pulse, if anything does.
    pub motor: Option<Motor>,
    /// How a large motion stretches it, unless it is linear.
    pub strain: Option<Strain>,
    /// What the engine runs in place of its partials, which then only describe it.
    pub mechanism: Option<Mechanism>,
}

/// A body that is more than a set of modes.
#[derive(Debug, Clone, PartialEq)]
pub enum Mechanism {
    /// It stands on another.
    Bridge(Bridge),
    /// It is a loop of delay.
    Guide(Guide),
}

/// Further sound from some of a voice's modes, which is multiplied by cos(2π · hz · t).
#[derive(Debug, Clone, PartialEq)]
pub struct Motor {
    /// Pulses a second.
    pub hz: f64,
    /// Those modes again, with the ears' gains for that share.
    pub partials: Vec<Partial>,
}

impl Voice {
    /// A body that is held, and that a mallet feels. A mass-normalised mode has a mass of 1/input².
    pub fn new(partials: Vec<Partial>) -> Self {
        let most = partials.iter().map(|partial| partial.input.powi(2)).fold(0.0, f64::max);
        Self { struck_mass_kg: most.recip(), ..Self::rigid(partials) }
    }

    /// A body that is rigid to a mallet.
    pub fn rigid(partials: Vec<Partial>) -> Self {
        let (recoil_per_kg, further_inputs, motor, strain, mechanism) = Default::default();
        let struck_mass_kg = f64::INFINITY;
        Self { partials, struck_mass_kg, recoil_per_kg, further_inputs, motor, strain, mechanism }
    }

    /// Whether its partials leave out some of what it does.
    pub fn is_coupled(&self) -> bool {
        self.strain.is_some() || matches!(self.mechanism, Some(Mechanism::Bridge(_)))
    }

    /// Whether the same body, struck elsewhere, can ring on this voice's state.
    pub fn can_share(&self, other: &Self) -> bool {
        let are_alike = |(a, b): (&Partial, &Partial)| a.pole == b.pole;
        self.motor.is_none()
            && self.mechanism.is_none()
            && self.partials.len() == other.partials.len()
            && self.partials.iter().zip(&other.partials).all(are_alike)
    }

    /// Takes on the place of a voice that it [can share](Self::can_share) with, and returns its
    /// number. Each partial is heard as from the place where it is loudest.
    pub fn share(&mut self, other: &Self) -> usize {
        if self.struck_mass_kg.is_infinite() {
            return 0;
        }
        for (index, partial) in other.partials.iter().enumerate() {
            if partial.amplitude() > self.most_input(index) * self.partials[index].ear_gain() {
                self.partials[index].ears = partial.ears;
            }
        }
        self.further_inputs.push(other.partials.iter().map(|partial| partial.input).collect());
        self.further_inputs.len()
    }

    /// The voice at one of its places alone.
    #[must_use]
    pub fn at(&self, place: usize) -> Self {
        let mut voice = Self { further_inputs: Vec::new(), ..self.clone() };
        let inputs = place.checked_sub(1).map_or(&[][..], |index| &self.further_inputs[index]);
        for (partial, &input) in voice.partials.iter_mut().zip(inputs) {
            (partial.input, partial.other_input) = (input, input);
        }
        voice
    }

    /// Whether a partial is heard at a sample rate, from any of its places, or may be woken by others.
    pub(crate) fn sounds(&self, index: usize, rate_hz: f64) -> bool {
        if self.strain.is_some() || self.mechanism.is_some() {
            return self.partials[index].hz() < rate_hz / 2.0;
        }
        Partial { input: self.most_input(index), ..self.partials[index] }.sounds_at(rate_hz)
    }

    fn most_input(&self, index: usize) -> f64 {
        let further = self.further_inputs.iter().map(|inputs| inputs[index].abs());
        further.fold(self.partials[index].input.abs(), f64::max)
    }

    /// The same voice with a change made to every partial.
    #[must_use]
    pub fn changed(mut self, change: impl Fn(&mut Partial)) -> Self {
        let pulsing = self.motor.iter_mut().flat_map(|motor| &mut motor.partials);
        self.partials.iter_mut().chain(pulsing).for_each(&change);
        if let Some(Mechanism::Bridge(bridge)) = &mut self.mechanism {
            bridge.partials.iter_mut().for_each(change);
        }
        self
    }

    /// The same voice with every frequency multiplied by `ratio`, as loud and as long.
    #[must_use]
    pub fn transposed(mut self, ratio: f64) -> Self {
        match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => bridge.transpose(ratio),
            Some(Mechanism::Guide(guide)) => guide.transpose(ratio),
            None => {}
        }
        self.changed(|partial| partial.pole.im *= ratio)
    }

    /// The same voice as the kernels need it. A sample's impulse stands for the force through the
    /// step that ends there, so its modes are half a step ahead. Otherwise each would pass half of
    /// every impulse straight to the ears, and a slow pull would thump.
    pub(crate) fn sampled_at(&self, rate_hz: f64) -> Self {
        let mut voice = self.clone();
        if let Some(Mechanism::Bridge(bridge)) = &self.mechanism {
            voice.partials = bridge.sampled_at(rate_hz);
        }
        voice.changed(|Partial { pole, ears, .. }| {
            *ears = ears.map(|ear| ear * Complex64::cis(pole.im / (2.0 * rate_hz)))
        })
    }

    /// The same voice under a light damper of some N·s/m, which adds c·φ²/2 to each decay.
    #[must_use]
    pub fn damped(self, resistance: f64) -> Self {
        self.changed(|partial| partial.pole.re -= resistance * partial.other_input.powi(2) / 2.0)
    }

    /// The same voice, louder by a factor.
    #[must_use]
    pub fn amplified(self, gain: f64) -> Self {
        self.balanced([gain; 2])
    }

    /// The same voice, louder by a factor at each ear.
    #[must_use]
    pub fn balanced(mut self, [left, right]: [f64; 2]) -> Self {
        let own = match &mut self.mechanism {
            Some(Mechanism::Bridge(bridge)) => bridge.load.as_mut().map(|load| &mut load.ears),
            Some(Mechanism::Guide(guide)) => Some(&mut guide.ears),
            None => None,
        };
        own.into_iter().for_each(|ears| *ears = [ears[0] * left, ears[1] * right]);
        self.changed(|Partial { ears, .. }| *ears = [ears[0] * left, ears[1] * right])
    }

    /// The same voice moved to `pan`, from −1 (left) to 1 (right), at constant power.
    #[must_use]
    pub fn placed(self, pan: f64) -> Self {
        let (right, left) = (FRAC_PI_4 * (1.0 + pan)).sin_cos();
        self.balanced([left, right]).amplified(SQRT_2)
    }

    /// For each partial, a turn of each ear's gain, which keeps its size. The partials must be in
    /// rising order.
    ///
    /// A radiated gain holds only at its mode's own frequency, yet it also passes the slow bending
    /// under the mallet, as a thump that the air does not carry. An imaginary gain passes the force
    /// over ω, so the louder ear's is made real, and the other's too where their difference in phase
    /// is not heard. A real one passes the force's slope over ω², so each takes the sign that
    /// cancels what the modes above it pass.
    pub fn turns_against_thump(&self) -> Vec<[Complex64; 2]> {
        let (mut passed, mut turns) = (0.0_f64, vec![[Complex64::ONE; 2]; self.partials.len()]);
        for (partial, turns) in self.partials.iter().zip(&mut turns).rev() {
            let Partial { pole, input, ears, .. } = partial;
            let louder = ears[usize::from(ears[1].norm() > 1.000_001 * ears[0].norm())];
            let own = (input * louder.norm() / pole.norm_sqr()).copysign(-passed);
            let turn = Complex64::from_polar((own * input).signum(), -louder.arg());
            let to_real =
                |ear: Complex64| Complex64::from_polar((ear * turn).re.signum(), -ear.arg());
            *turns = if partial.hz() > PHASE_HEARD_HZ { ears.map(to_real) } else { [turn; 2] };
            passed += own;
        }
        turns
    }

    /// Roughly each partial's amplitude just after a pulse.
    pub fn starts(&self, pulse: Pulse) -> impl Iterator<Item = f64> {
        self.partials.iter().map(move |partial| partial.start(pulse))
    }

    /// Its steady pressure at the louder ear, for each newton of a tone.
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
        let floor = self.starts(pulse).fold(0.0, f64::max) * 10_f64.powf(-fall_db / 20.0);
        let falls = self.starts(pulse).zip(&self.partials);
        let halo_s =
            if let Some(Mechanism::Bridge(own)) = &self.mechanism { own.halo_s } else { 0.0 };
        falls.map(|(start, partial)| (start / floor).ln() / -partial.pole.re).fold(halo_s, f64::max)
    }
}

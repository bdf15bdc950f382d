//! A body as the engine hears it.

use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use num_complex::Complex64;

use crate::Pulse;

/// One mode: a complex state z with ż = pole · z + input · force, heard as Re(ear · z).
///
/// For a mass-normalised mode, Re z is its velocity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Partial {
    /// −σ + iω, per second.
    pub pole: Complex64,
    /// The mode's displacement along the force, where it is struck.
    pub input: f64,
    /// Pressure per unit of state at the left and right ear.
    pub ears: [Complex64; 2],
}

impl Partial {
    /// A mode that rings at `hz` and falls by 60 dB in `t60_s`.
    pub fn new(hz: f64, t60_s: f64, input: f64, ears: [Complex64; 2]) -> Self {
        Self { pole: Complex64::new(-1000_f64.ln() / t60_s, TAU * hz), input, ears }
    }

    /// Its frequency.
    pub fn hz(&self) -> f64 {
        self.pole.im / TAU
    }

    /// Its amplitude at the louder ear after a unit impulse.
    pub fn amplitude(&self) -> f64 {
        self.input.abs() * self.ear_gain()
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

/// One body, struck at one place.
#[derive(Debug, Clone, PartialEq)]
pub struct Voice {
    /// Its modes.
    pub partials: Vec<Partial>,
    /// The mass that a mallet meets there; infinite for a rigid body.
    pub struck_mass_kg: f64,
}

impl Voice {
    /// The same voice with every frequency multiplied by `ratio`, as loud and as long.
    #[must_use]
    pub fn transposed(mut self, ratio: f64) -> Self {
        self.partials.iter_mut().for_each(|partial| partial.pole.im *= ratio);
        self
    }

    /// The same voice, louder by a factor.
    #[must_use]
    pub fn amplified(mut self, gain: f64) -> Self {
        self.partials.iter_mut().flat_map(|partial| &mut partial.ears).for_each(|ear| *ear *= gain);
        self
    }

    /// The same voice moved to `pan`, from −1 (left) to 1 (right), at constant power.
    #[must_use]
    pub fn placed(mut self, pan: f64) -> Self {
        let (right, left) = (FRAC_PI_4 * (1.0 + pan)).sin_cos();
        for partial in &mut self.partials {
            partial.ears = [partial.ears[0] * left * SQRT_2, partial.ears[1] * right * SQRT_2];
        }
        self
    }

    /// The same voice with each partial's two gains turned together, which keeps their sizes and
    /// their difference in phase. The partials must be in rising order.
    ///
    /// A radiated gain holds only at its mode's own frequency, yet it also passes the slow bending
    /// under the mallet, as a thump that the air does not carry. An imaginary gain passes the force
    /// over ω, so the louder ear's is made real. A real one passes the force's slope over ω², so
    /// each takes the sign that cancels what the modes above it pass.
    #[must_use]
    pub fn without_thump(mut self) -> Self {
        let mut passed = 0.0_f64;
        for Partial { pole, input, ears } in self.partials.iter_mut().rev() {
            let louder = ears[usize::from(ears[1].norm() > 1.000_001 * ears[0].norm())];
            let own = (*input * louder.norm() / pole.norm_sqr()).copysign(-passed);
            let turn = Complex64::from_polar((own * *input).signum(), -louder.arg());
            *ears = ears.map(|gain| gain * turn);
            passed += own;
        }
        self
    }

    /// Roughly each partial's amplitude just after a pulse.
    pub fn starts(&self, pulse: Pulse) -> impl Iterator<Item = f64> {
        let impulse =
            move |partial: &Partial| pulse.impulse_n_s * pulse.spectral_envelope(partial.hz());
        self.partials.iter().map(move |partial| partial.amplitude() * impulse(partial))
    }

    /// How long after a pulse every partial is `fall_db` below the strongest one's start.
    pub fn ring_s(&self, pulse: Pulse, fall_db: f64) -> f64 {
        let pulse = Pulse { impulse_n_s: 1.0, ..pulse };
        let floor = self.starts(pulse).fold(0.0, f64::max) * 10_f64.powf(-fall_db / 20.0);
        let falls = self.starts(pulse).zip(&self.partials);
        falls.map(|(start, partial)| (start / floor).ln() / -partial.pole.re).fold(0.0, f64::max)
    }
}

//! A mallet, and the pulse of force that it gives a body which does not ring back.

/// Longer contacts are shortened to this, keeping their impulse.
pub(crate) const MAX_CONTACT_S: f64 = 0.02;
/// The speed of a strike at velocity 1.
const MAX_SPEED_M_S: f64 = 3.5;

/// A mass on a Hertz spring, whose force is stiffness × compression^1.5.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mallet {
    /// The head's effective mass.
    pub mass_kg: f64,
    /// The spring's stiffness, in N/m^1.5.
    pub stiffness: f64,
    /// Hunt and Crossley's loss: the share that is added to the force while the head is squeezed as
    /// fast as it landed.
    pub loss: f64,
}

/// One contact's force. At a share s of its duration it goes as s^1.5·(1 − s)^2.5.
///
/// It starts as Hertz's law does, and lets go more gently, as a head with some loss does. A
/// symmetric pulse would have nulls in its spectrum, and drop a partial at certain velocities.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// The integral of the force.
    pub impulse_n_s: f64,
    /// The time in contact.
    pub duration_s: f64,
}

impl Mallet {
    /// A yarn-wound head.
    pub const YARN: Self = Self { mass_kg: 0.030, stiffness: 3e6, loss: 1.0 };
    /// A rubber head.
    pub const RUBBER: Self = Self { mass_kg: 0.025, stiffness: 5e7, loss: 0.5 };
    /// A plastic head.
    pub const PLASTIC: Self = Self { mass_kg: 0.020, stiffness: 3e8, loss: 0.25 };
    /// A metal head.
    pub const METAL: Self = Self { mass_kg: 0.020, stiffness: 5e9, loss: 0.1 };

    /// The same kind of mallet as a player picks it for a pitch: heavier and softer in the bass,
    /// and lighter in the treble. It is unchanged at A4.
    #[must_use]
    pub fn for_pitch(self, hz: f64) -> Self {
        let ratio = (hz / 440.0).clamp(0.125, 16.0);
        // Contact time goes as (mass/stiffness)^0.4, so as ratio^−0.5 below A4 and as ratio^−0.2 above.
        Self {
            mass_kg: self.mass_kg * ratio.powf(-0.5),
            stiffness: self.stiffness * ratio.min(1.0).powf(0.75),
            ..self
        }
    }

    /// A mallet with the same contact time, and no heavier than `mass_kg`.
    #[must_use]
    pub fn no_heavier_than(self, mass_kg: f64) -> Self {
        let share = (mass_kg / self.mass_kg).min(1.0);
        Self { mass_kg: self.mass_kg * share, stiffness: self.stiffness * share, ..self }
    }

    /// A swing of this mallet at a velocity from 0 to 1.
    pub fn swing(self, velocity: f64) -> Swing {
        Swing { mallet: self, speed_m_s: MAX_SPEED_M_S * velocity.powf(1.5) }
    }

    /// The pulse of an elastic impact on a free mass, at a velocity from 0 to 1.
    pub fn pulse(self, velocity: f64, struck_mass_kg: f64) -> Pulse {
        self.swing(velocity).pulse(struck_mass_kg)
    }
}

/// A mallet in flight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Swing {
    /// The mallet that is swung.
    pub mallet: Mallet,
    /// The head's speed as it lands.
    pub speed_m_s: f64,
}

impl Swing {
    /// The pulse that this blow gives a free mass, by Hertz's elastic impact.
    pub fn pulse(self, struck_mass_kg: f64) -> Pulse {
        let Self { mallet, speed_m_s } = self;
        let reduced_mass_kg = (mallet.mass_kg.recip() + struck_mass_kg.recip()).recip();
        let duration_s =
            3.218 * (reduced_mass_kg / mallet.stiffness).powf(0.4) * speed_m_s.powf(-0.2);
        Pulse {
            impulse_n_s: 2.0 * reduced_mass_kg * speed_m_s,
            duration_s: duration_s.min(MAX_CONTACT_S),
        }
    }

    pub(crate) fn transposed(self, ratio: f64) -> Self {
        // Contact time goes as stiffness^−0.4.
        let stiffness = self.mallet.stiffness * ratio.powf(2.5);
        Self { mallet: Mallet { stiffness, ..self.mallet }, ..self }
    }
}

impl Pulse {
    /// Roughly the share of the impulse that reaches a frequency.
    pub(crate) fn spectral_envelope(self, hz: f64) -> f64 {
        (1.0 + (hz * self.duration_s.min(MAX_CONTACT_S)).powf(2.5)).recip()
    }

    /// The impulse in each sample from the onset. They sum to the whole, however few they are.
    pub(crate) fn samples(self, rate_hz: f64) -> impl ExactSizeIterator<Item = f64> {
        let length = (self.duration_s.min(MAX_CONTACT_S) * rate_hz).max(1.0);
        let count = length.round() as usize;
        let force = move |index: usize| {
            let share = (index as f64 + 0.5) / length;
            (share * (1.0 - share)).powf(1.5) * (1.0 - share)
        };
        let scale = self.impulse_n_s / (0..count).map(force).sum::<f64>();
        (0..count).map(move |index| scale * force(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Integrates a mallet meeting a free mass; returns the time in contact and the impulse.
    fn collide(mallet: Mallet, speed_m_s: f64, mass_kg: f64) -> (f64, f64) {
        let step_s = 1e-8;
        let mut compression = 0.0_f64;
        let mut closing = speed_m_s;
        let mut time_s = 0.0;
        let mut impulse = 0.0;
        while compression >= 0.0 {
            let kick = mallet.stiffness * compression.powf(1.5) * step_s;
            closing -= kick / mallet.mass_kg + kick / mass_kg;
            compression += closing * step_s;
            (time_s, impulse) = (time_s + step_s, impulse + kick);
        }
        (time_s, impulse)
    }

    #[test]
    fn the_pulse_matches_an_integrated_collision() {
        for mallet in [Mallet::YARN, Mallet::RUBBER, Mallet::PLASTIC] {
            for (velocity, mass_kg) in [(1.0, f64::INFINITY), (0.25, f64::INFINITY), (0.25, 0.05)] {
                let pulse = mallet.pulse(velocity, mass_kg);
                let (time_s, impulse) =
                    collide(mallet, MAX_SPEED_M_S * velocity.powf(1.5), mass_kg);
                assert!((pulse.duration_s / time_s - 1.0).abs() < 1e-3);
                assert!((pulse.impulse_n_s / impulse - 1.0).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn samples_keep_the_impulse_at_any_duration() {
        for duration_s in [0.0, 1e-6, 3.125e-5, 1e-3, 5.0, f64::INFINITY] {
            let total: f64 = Pulse { impulse_n_s: 0.3, duration_s }.samples(48_000.0).sum();
            assert!((total - 0.3).abs() < 1e-12, "{duration_s} s");
        }
    }
}

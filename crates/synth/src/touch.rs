//! All that can be done to a body.

use crate::{Mallet, Pulse, Voice};

/// One thing that is done to a body. All but a pulse, a fade and a bend meet it at a junction, and feel it move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Touch {
    /// A force that is known beforehand.
    Pulse(Pulse),
    /// A mallet, which the body pushes back.
    Swing(Swing),
    /// A pull that builds, and is let go.
    Pluck(Pluck),
    /// Something that stays on it for some seconds, or until it is lifted.
    Held(Held, f64),
    /// It falls silent within a tenth of a second, unless it is touched again.
    Fade,
    /// From the start of this hop, every frequency is its first one times this, up to five octaves either
    /// way. What is ringing glides there.
    Bend(f64),
}

/// A mallet in flight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Swing {
    /// Its head.
    pub mallet: Mallet,
    /// As it lands.
    pub speed_m_s: f64,
}

/// A finger or a plectrum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pluck {
    /// At its greatest.
    pub force_n: f64,
    /// With which it damps the body while it pulls, in N·s/m.
    pub resistance: f64,
    /// The time to build the force.
    pub draw_s: f64,
    /// The time to let go; shorter is harder.
    pub release_s: f64,
}

/// A bow. Its friction at a slip of u is 0.3 + 0.5/(1 + u/0.1 m/s) of its force.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bow {
    /// Across the body.
    pub speed_m_s: f64,
    /// On the body.
    pub force_n: f64,
    /// How fast a string twists for each newton of friction, in m/(N·s); 0 on any other body.
    pub give: f64,
}

/// What can stay on a body. A damper is at the voice's other place, and the rest at its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Held {
    /// One blow after another.
    Roll {
        /// Each blow.
        swing: Swing,
        /// From one to the next.
        every_s: f64,
        /// The share by which that time and the speed vary at random.
        unevenness: f64,
    },
    /// Friction.
    Bow(Bow),
    /// A finger or a felt.
    Damper {
        /// In N·s/m.
        resistance: f64,
    },
    /// A random force.
    Noise {
        /// The root-mean-square impulse of one second of it, in N·s.
        impulse_n_s: f64,
        /// Above this its spectrum falls by 12 dB an octave.
        cutoff_hz: f64,
        /// With which it also damps, in N·s/m.
        resistance: f64,
    },
    /// Air for a pipe's jet, as a share of full breath. It moves nothing else.
    Breath(f64),
    /// A tone that glides by equal intervals, and then starts again.
    Sweep {
        /// Its amplitude.
        force_n: f64,
        /// From and to.
        hz: [f64; 2],
        /// The time that it takes.
        sweep_s: f64,
    },
}

impl From<Pulse> for Touch {
    fn from(pulse: Pulse) -> Self {
        Self::Pulse(pulse)
    }
}

impl Bow {
    pub(crate) const SLIDING: f64 = 0.3;
    /// What friction gains as the slip falls to nothing.
    pub(crate) const GRIP: f64 = 0.5;
    pub(crate) const KNEE_M_S: f64 = 0.1;

    /// How fast friction falls with the slip, per m/s. A mode φ grows at force·slope·φ²/2 − σ.
    pub fn slope(speed_m_s: f64) -> f64 {
        Self::GRIP * Self::KNEE_M_S / (Self::KNEE_M_S + speed_m_s).powi(2)
    }

    /// Schelleng's greatest force for a string of some impedance, bowed at a share of its length.
    pub fn most_force_n(speed_m_s: f64, impedance: f64, share: f64) -> f64 {
        2.0 * impedance * speed_m_s / (share * Self::GRIP)
    }
}

impl Swing {
    /// The same blow, if the body were a free mass.
    pub fn pulse(self, struck_mass_kg: f64) -> Pulse {
        self.mallet.impact(self.speed_m_s, struck_mass_kg)
    }

    fn transposed(self, ratio: f64) -> Self {
        // Contact time goes as stiffness^−0.4.
        let stiffness = self.mallet.stiffness * ratio.powf(2.5);
        Self { mallet: Mallet { stiffness, ..self.mallet }, ..self }
    }
}

impl Touch {
    /// The same on a body whose frequencies are multiplied by `ratio`. A borrowed note thus keeps
    /// its source's level and the balance of its partials.
    #[must_use]
    pub fn transposed(mut self, ratio: f64) -> Self {
        match &mut self {
            Self::Pulse(pulse) => pulse.duration_s /= ratio,
            Self::Swing(swing) | Self::Held(Held::Roll { swing, .. }, _) => {
                *swing = swing.transposed(ratio)
            }
            Self::Pluck(Pluck { force_n, resistance, draw_s, release_s }) => {
                (*force_n, *resistance) = (*force_n * ratio, *resistance * ratio);
                (*draw_s, *release_s) = (*draw_s / ratio, *release_s / ratio);
            }
            // A string's impedance goes with its pitch. Any other body speaks as fast under the same bow.
            Self::Held(Held::Bow(Bow { give: 0.0, .. }) | Held::Breath(_), _) => {}
            Self::Fade | Self::Bend(_) => {}
            Self::Held(Held::Bow(bow), _) => {
                (bow.force_n, bow.give) = (bow.force_n * ratio, bow.give / ratio);
            }
            Self::Held(Held::Damper { resistance }, _) => *resistance *= ratio,
            Self::Held(Held::Noise { cutoff_hz, .. }, _) => *cutoff_hz *= ratio,
            Self::Held(Held::Sweep { hz, .. }, _) => *hz = hz.map(|hz| hz * ratio),
        }
        self
    }

    /// The same with a mallet or a pluck that is harder, so that its contact is shorter by a factor.
    #[must_use]
    pub fn hardened(mut self, factor: f64) -> Self {
        match &mut self {
            Self::Swing(swing) | Self::Held(Held::Roll { swing, .. }, _) => {
                *swing = swing.transposed(factor)
            }
            Self::Pluck(pluck) => pluck.release_s /= factor,
            Self::Pulse(_) | Self::Held(..) | Self::Fade | Self::Bend(_) => {}
        }
        self
    }

    /// About how long it stays on the body.
    pub fn duration_s(self) -> f64 {
        match self {
            Self::Pulse(_) | Self::Swing(_) | Self::Fade | Self::Bend(_) => 0.0,
            Self::Pluck(pluck) => pluck.draw_s + pluck.release_s,
            Self::Held(_, hold_s) => hold_s,
        }
    }

    /// A pulse that wakes about the same modes. Only for a blow is its strength the same too.
    pub fn like_pulse(self, voice: &Voice) -> Pulse {
        match self {
            Self::Pulse(pulse) => pulse,
            Self::Swing(swing) | Self::Held(Held::Roll { swing, .. }, _) => {
                swing.pulse(voice.struck_mass_kg)
            }
            Self::Pluck(_) | Self::Held(..) | Self::Fade => {
                Pulse { impulse_n_s: 1.0, duration_s: 0.0 }
            }
            Self::Bend(_) => Pulse { impulse_n_s: 0.0, duration_s: 0.0 },
        }
    }
}

//! All that can be done to a body.

use crate::{Pulse, Swing};

/// A bend is at most this factor either way, which is five octaves.
pub(crate) const MAX_BEND: f64 = 32.0;

/// One thing that is done to a body. A mallet, a pluck and a held tool meet it at a junction, and feel it move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Touch {
    /// A force that is known beforehand.
    Pulse(Pulse),
    /// A mallet, which the body pushes back.
    Swing(Swing),
    /// A pull that builds, and is let go.
    Pluck(Pluck),
    /// A tool that stays on the body for some seconds, or until it is lifted.
    Held(Held, f64),
    /// Silences the body within a tenth of a second, unless it is touched again.
    Fade,
    /// Sets every frequency to this ratio of its unbent value, up to five octaves either way, from
    /// the start of the hop. What is ringing glides there.
    Bend(f64),
    /// Changes the settings of any tool of the same kind that is held at the place, from the start of the hop.
    Adjust(Held),
    /// Moves the playing place and the damper's along the voice's [path](crate::Voice::path), from −1 to 1.
    Slide(f64),
}

/// A finger or a plectrum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pluck {
    /// The greatest force of the pull.
    pub force_n: f64,
    /// The resistance with which the finger damps the body while it pulls.
    pub resistance_n_s_m: f64,
    /// The time to build the force.
    pub draw_s: f64,
    /// The time to let go; shorter is harder.
    pub release_s: f64,
    /// The share by which the force varies at random while the finger slides off, in the last quarter of the
    /// draw. It is that of samples at 48 kHz.
    pub roughness: f64,
}

/// A bow. Its friction at a slip of u is 0.3 + 0.5/(1 + u/0.1 m/s) of its force.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bow {
    /// The bow's speed across the body.
    pub speed_m_s: f64,
    /// The force with which the bow presses on the body.
    pub force_n: f64,
    /// How fast a string twists for each newton of friction, in m/(N·s); 0 on any other body.
    pub twist_mobility: f64,
    /// The greatest share by which the hand's speed and force wander.
    pub drift: f64,
    /// How fast the bow travels round a body that has [pairs](crate::Pair).
    pub turns_per_s: f64,
}

/// A tool that stays on a body. A damper is at the damper's place, and the rest at the playing
/// place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Held {
    /// One blow after another.
    Roll {
        /// The mallet and the speed of each blow.
        swing: Swing,
        /// The time from one blow to the next.
        every_s: f64,
        /// The share by which the time and the speed vary at random.
        unevenness: f64,
    },
    /// A bow or a wet finger, which drives the body by friction.
    Bow(Bow),
    /// A finger or a felt, which only damps.
    Damper {
        /// The damper's resistance.
        resistance_n_s_m: f64,
        /// How fast the damper travels round a body that has [pairs](crate::Pair). One point stops only one mode
        /// of each pair, so this stands for a broad pad, which stops both.
        turns_per_s: f64,
    },
    /// A random force.
    Noise {
        /// The root-mean-square impulse of one second of the noise.
        impulse_n_s: f64,
        /// The frequency above which the noise falls by 12 dB an octave.
        cutoff_hz: f64,
        /// The resistance with which the tool also damps the body.
        resistance_n_s_m: f64,
    },
    /// Air for a pipe's jet, as a share of full breath. It moves nothing else.
    Breath(f64),
    /// A force that follows the engine's [signal](crate::Engine::set_signal). A second one at the same
    /// place takes over from the first.
    Signal {
        /// The force of a sample of 1.
        force_n: f64,
    },
    /// A tone that glides by equal intervals, and then starts again.
    Sweep {
        /// The amplitude of the force.
        force_n: f64,
        /// The frequencies at which the sweep starts and ends.
        hz: [f64; 2],
        /// The time that one sweep takes.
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
    /// What the coefficient of friction gains as the slip falls to nothing.
    pub(crate) const GRIP: f64 = 0.5;
    pub(crate) const KNEE_M_S: f64 = 0.1;

    /// A bow that stays in one place, under a steady hand, on a body that does not twist.
    pub fn steady(speed_m_s: f64, force_n: f64) -> Self {
        Self { speed_m_s, force_n, twist_mobility: 0.0, drift: 0.0, turns_per_s: 0.0 }
    }

    /// How fast friction falls with the slip, per m/s. A mode φ grows at force·slope·φ²/2 − σ.
    pub fn slope(speed_m_s: f64) -> f64 {
        Self::GRIP * Self::KNEE_M_S / (Self::KNEE_M_S + speed_m_s).powi(2)
    }

    /// Schelleng's greatest force for a string of some impedance, bowed at a share of its length.
    pub fn max_force_n(speed_m_s: f64, impedance: f64, share: f64) -> f64 {
        2.0 * impedance * speed_m_s / (share * Self::GRIP)
    }
}

impl Touch {
    /// This touch for a body whose frequencies are multiplied by `ratio`. A borrowed note thus
    /// keeps its source's level and the balance of its partials.
    #[must_use]
    pub fn transposed(mut self, ratio: f64) -> Self {
        match &mut self {
            Self::Pulse(pulse) => pulse.duration_s /= ratio,
            Self::Swing(swing) | Self::Held(Held::Roll { swing, .. }, _) => {
                *swing = swing.transposed(ratio)
            }
            Self::Pluck(Pluck { force_n, resistance_n_s_m, draw_s, release_s, .. }) => {
                *force_n *= ratio;
                *resistance_n_s_m *= ratio;
                *draw_s /= ratio;
                *release_s /= ratio;
            }
            // A string's impedance goes with its pitch. Any other body speaks as fast under the same bow.
            Self::Held(Held::Bow(Bow { twist_mobility: 0.0, .. }) | Held::Breath(_), _) => {}
            Self::Fade | Self::Bend(_) | Self::Adjust(_) | Self::Slide(_) => {}
            Self::Held(Held::Bow(bow), _) => {
                bow.force_n *= ratio;
                bow.twist_mobility /= ratio;
            }
            Self::Held(Held::Damper { resistance_n_s_m, .. }, _) => *resistance_n_s_m *= ratio,
            Self::Held(Held::Noise { cutoff_hz, .. }, _) => *cutoff_hz *= ratio,
            Self::Held(Held::Signal { force_n }, _) => *force_n *= ratio.sqrt(),
            Self::Held(Held::Sweep { hz, .. }, _) => *hz = hz.map(|hz| hz * ratio),
        }
        self
    }

    /// This touch with a harder mallet or pluck, so that its contact is shorter by a factor.
    #[must_use]
    pub fn hardened(mut self, factor: f64) -> Self {
        match &mut self {
            Self::Swing(swing) | Self::Held(Held::Roll { swing, .. }, _) => {
                *swing = swing.transposed(factor)
            }
            Self::Pluck(pluck) => pluck.release_s /= factor,
            _ => {}
        }
        self
    }

    /// About how long the touch stays on the body.
    pub fn duration_s(self) -> f64 {
        match self {
            Self::Pulse(_)
            | Self::Swing(_)
            | Self::Fade
            | Self::Bend(_)
            | Self::Adjust(_)
            | Self::Slide(_) => 0.0,
            Self::Pluck(pluck) => pluck.draw_s + pluck.release_s,
            Self::Held(_, hold_s) => hold_s,
        }
    }
}

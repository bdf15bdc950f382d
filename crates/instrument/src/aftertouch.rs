//! What pressure on a key does: it leans on a tool that is held, or lays a hand on a body that was struck.

use eigentone_synth::{Held, Touch};

/// Full pressure multiplies a tool's force by this.
const MAX_FORCE: f64 = 2.5;
/// A hand is broad, and so is taken round a round body this fast.
const HAND_TURNS_PER_S: f64 = 5.0;

/// How one note answers pressure.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Aftertouch {
    /// The note's tool, as it is under no pressure.
    Tool(Held),
    /// A hand, with its resistance under full pressure.
    Hand { resistance_n_s_m: f64 },
}

impl Aftertouch {
    /// The touch that must land before the first pressure, if any must. It does nothing until it is adjusted.
    pub(crate) fn landing(self, stay_s: f64) -> Option<Touch> {
        matches!(self, Self::Hand { .. }).then(|| Touch::Held(self.held(0.0), stay_s))
    }

    /// The adjustment for a MIDI pressure.
    pub(crate) fn at(self, pressure: u8) -> Touch {
        Touch::Adjust(self.held(f64::from(pressure) / 127.0))
    }

    fn held(self, share: f64) -> Held {
        let mut held = match self {
            Self::Tool(held) => held,
            // An MPE key presses a little whenever it is down, so the hand starts gently.
            Self::Hand { resistance_n_s_m } => {
                return Held::Damper {
                    resistance_n_s_m: resistance_n_s_m * share.powi(3),
                    turns_per_s: HAND_TURNS_PER_S,
                };
            }
        };
        let factor = MAX_FORCE.powf(share);
        match &mut held {
            Held::Bow(bow) => {
                bow.force_n *= factor;
                bow.speed_m_s *= factor.sqrt();
            }
            Held::Roll { swing, .. } => swing.speed_m_s *= factor,
            Held::Noise { impulse_n_s, .. } => *impulse_n_s *= factor,
            Held::Sweep { force_n, .. } | Held::Signal { force_n } => *force_n *= factor,
            Held::Breath(breath) => *breath += (1.0 - *breath) * share,
            Held::Damper { .. } => {}
        }
        held
    }
}

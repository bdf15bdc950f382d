//! What passes between a player and its handle.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use super::{Backing, BackingLayer};
use crate::body::BodyState;
use crate::{EffectChain, Held, Touch};

/// The engine's voices. A note takes the one that was damped longest ago.
pub(super) const SLOTS: usize = 40;
/// How many partials of each note have amplitudes that can be read.
pub(super) const METERED_PARTIALS: usize = 320;

/// A message to the player. All but the last two are for one slot.
pub(super) enum Command {
    Start(Box<BodyState>, Touch),
    Touch(Touch),
    Adjust(Held),
    MovePlace(usize, Box<[f64]>),
    /// Takes off what is held at the playing place (0) or the damper's (1).
    Lift(usize),
    Damp,
    SetGains([f32; 2]),
    SetEffects(Box<EffectChain>),
    SetBacking(BackingLayer, Option<Box<dyn Backing>>),
}

impl Command {
    pub(super) fn holds_memory(&self) -> bool {
        matches!(
            self,
            Self::Start(..) | Self::MovePlace(..) | Self::SetEffects(_) | Self::SetBacking(..)
        )
    }

    /// Whether a stalled player can do without the command. One that ends a sound is never dropped.
    pub(super) fn may_be_dropped(&self) -> bool {
        matches!(
            self,
            Self::Start(..)
                | Self::Adjust(_)
                | Self::MovePlace(..)
                | Self::SetGains(_)
                | Self::Touch(Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_))
        )
    }
}

/// What both sides reach with no queue.
pub(super) struct Shared {
    pub(super) fault: OnceLock<String>,
    /// The bits of an `f32`, as are the amplitudes.
    pub(super) volume: AtomicU32,
    pub(super) amplitudes: Vec<[AtomicU32; METERED_PARTIALS]>,
}

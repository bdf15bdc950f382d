//! Real-time sound from modes. It knows nothing of meshes or files.
//!
//! A [`Voice`] is a body's poles and gains. The [`Engine`] keeps one state for each voice, applies
//! every [`Touch`] to it, and renders the pressure at two ears. Rendering does not allocate, lock or
//! do I/O, unless it is on an [`Accelerator`]. A [`Player`] runs an engine on an audio thread.

mod accelerator;
mod body;
mod bridge;
mod cascade;
mod controls;
mod coupled;
mod coupled_hop;
mod coupled_state;
mod direct;
mod effects;
mod engine;
mod hertz;
mod junction;
mod limiter;
mod load;
mod lookahead;
mod mallet;
mod modulation;
mod motor;
mod partial;
mod player;
mod queue;
mod reference;
mod settings;
mod spectral;
mod spectral_bank;
mod strain;
mod touch;
mod travel;
mod voice;
mod waveguide;
mod weights;

pub use accelerator::{Accelerator, DecayKernel, DirectMode, HopWork, ModeTables};
pub use bridge::{Base, Bridge, ClampedModes};
pub use cascade::Cascade;
pub use controls::{BodyControls, Shaft};
pub use effects::{EffectChain, Effects, ReverbSettings, RoomSettings};
pub use engine::{Engine, TouchEvent, TouchEvents, contact_s, excited_amplitudes};
pub use limiter::Limiter;
pub use load::Load;
pub use mallet::{Mallet, Pulse, Swing};
pub use partial::Partial;
pub use player::{Backing, BackingLayer, NoteId, Player, PlayerHandle};
pub use queue::{QueueReceiver, QueueSender, queue};
pub use reference::render_reference;
pub use settings::{EngineSettings, vector_bits};
pub use spectral::SpectralLine;
pub use strain::{Strain, Stresses};
pub use touch::{Bow, Held, Pluck, Touch};
pub use voice::{Mechanism, Motor, Pair, Voice, pan_gains};
pub use waveguide::{Jet, Waveguide};

/// One sample for each ear, left then right.
pub type Frame = [f32; 2];

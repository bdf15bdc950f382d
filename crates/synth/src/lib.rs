//! Real-time sound from modes. It knows nothing of meshes or files.
//!
//! A [`Voice`] is a body's poles and gains. The [`Engine`] keeps one state for each, adds
//! every [`Touch`] to it, and renders the pressure at two ears. Rendering does not allocate, lock or
//! do I/O, but for an [`Accelerator`].
//! A [`Player`] runs it on an audio thread.

mod accelerator;
mod body;
mod bridge;
mod coupled;
mod direct;
mod effects;
mod engine;
mod fan;
mod guide;
mod hertz;
mod junction;
mod limiter;
mod live;
mod load;
mod mallet;
mod modulation;
mod queue;
mod reference;
mod spectral;
mod spread;
mod strain;
mod stride;
mod touch;
mod voice;
mod workings;

pub use accelerator::{Accelerator, Decay, Hop, Stepper, Tables};
pub use bridge::{Base, Bridge, Standing};
pub use effects::{Chain, Effects};
pub use engine::{Engine, Settings, Strike, Strikes, contact_s, vector_bits, woken};
pub use guide::{Guide, Jet};
pub use limiter::Limiter;
pub use live::{Backing, Player, Remote, Ticket};
pub use load::Load;
pub use mallet::{Mallet, Pulse};
pub use queue::{QueueReceiver, QueueSender, queue};
pub use reference::render_reference;
pub use spectral::Line;
pub use strain::{Strain, Stresses};
pub use touch::{Bow, Held, Pluck, Swing, Touch};
pub use voice::{Mechanism, Motor, Partial, Voice};

/// One sample for each ear, left then right.
pub type Frame = [f32; 2];

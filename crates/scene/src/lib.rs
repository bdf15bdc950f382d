//! Falling, rolling and swinging bodies, as touches for the synth. It knows nothing of meshes.
//!
//! A [`SolvedScene`] is a scene whose things have been solved. A [`Simulation`] moves them as rigid
//! bodies, and turns each collision and each rub into touches on their voices. A [`LiveSimulation`] is
//! heard as it goes.

mod allocator;
mod contact_point;
mod live;
mod rigid;
mod simulation;
mod solved;
mod timbre;
mod wind;
mod world;

pub use live::{LiveSimulation, SceneCommand, Snapshot};
pub use rigid::Pose;
pub use simulation::{Simulation, ThingState};
pub use solved::SolvedScene;
pub use timbre::Timbre;

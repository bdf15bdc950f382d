//! Falling, rolling and swinging bodies, as touches for the synth. It knows nothing of meshes.
//!
//! A [`Cast`] is a scene whose things have been solved. A [`Show`] moves them as rigid bodies, and
//! turns each collision and each rub into strikes on their voices. A [`Live`] one is heard as it goes.

mod actor;
mod cast;
mod conductor;
mod live;
mod meeting;
mod show;
mod wind;
mod world;

pub use actor::Pose;
pub use cast::{Cast, Timbre};
pub use live::{Glimpse, Live, Move};
pub use show::Show;

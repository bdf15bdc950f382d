//! Waveguides: a wire or a bore as one loop of delay, with its losses and its stiffness at one end.

mod filters;
mod jet;
mod parameters;
mod resampler;
mod round_trip;
mod state;

pub use jet::Jet;
pub use parameters::Waveguide;
pub(crate) use state::WaveguideState;

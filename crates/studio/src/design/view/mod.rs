//! The lit view of the body: what it shows, and how it is turned and struck.

mod camera;
mod field;
mod gpu;
mod layers;
mod model;
mod pointing;
mod posing;
mod renderer;
mod sand;
mod state;

pub(crate) use state::View;

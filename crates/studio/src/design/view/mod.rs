//! The lit view of the body: what it shows, and how it is turned and struck.

mod air;
mod model;
mod pointing;
mod posing;
mod sand;
mod state;

pub(crate) use state::View;

//! The sketch: a plan of the design that can be drawn on and dragged.

mod drawing;
mod gestures;
mod input;
mod overlay;
mod state;
mod toolbar;
mod tools;

pub(crate) use state::Sketch;
pub(crate) use tools::Tool;

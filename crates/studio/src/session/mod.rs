//! What the panels share: the last good solve, the strike, the chosen mode, and the sound.

mod holding;
mod sound;
mod state;

pub(crate) use state::{NoteTrigger, Session};

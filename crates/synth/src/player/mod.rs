//! Playing the engine live: a [`Player`] on the audio thread, and a [`PlayerHandle`] anywhere else.
//!
//! The handle builds each note's tables and sends them through a wait-free queue. The player sends
//! back the tables that it replaces, so that it never allocates or frees.

mod command;
mod handle;
mod rendering;

pub use handle::{NoteId, PlayerHandle};
pub use rendering::Player;

use crate::Frame;

/// One of a player's backings, which sound together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackingLayer {
    /// The backing that plays a score and keys.
    Band,
    /// The backing that plays collisions.
    Scene,
    /// The backing that plays a recording.
    Recording,
}

/// A source of sound that a player adds to its notes. It is called on the audio thread.
pub trait Backing: Send {
    /// Adds the next frames to `output`. Once the backing `is_replaced`, it should fade away.
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool);

    /// Tells a backing that is fading away to be quick, since the next change drops it.
    fn hurry(&mut self) {}
}

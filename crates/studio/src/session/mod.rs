//! What the workspaces share: the last good solve, the strike, the chosen mode, the score, and the sound.

mod holding;
mod playback;
mod score;
mod sound;
mod state;

pub(crate) use playback::Playback;
pub(crate) use score::{OpenScore, score_name};
pub(crate) use state::{NoteTrigger, Session};

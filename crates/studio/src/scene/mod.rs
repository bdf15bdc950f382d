//! The Scene workspace: things that fall, roll and swing, heard as they go.
//!
//! The document holds how they start. What is drawn is the running simulation, which takes up each change to
//! that document without disturbing the rest.

mod gestures;
mod inspector;
mod painting;
mod state;

pub(crate) use state::{Request, SceneWorkspace};

//! The Music workspace: a score, the ensemble that plays it, and which body has which note.
//!
//! The side panels change the ensemble. The roll, the bodies and the pads draw a copy of it, which
//! is renewed between frames together with its routes.

mod adding;
mod bodies;
mod coverage;
mod inspector;
mod limits;
mod pads;
mod queue;
mod roll;
mod rules;
mod selection;
mod sets;
mod state;
mod tasks;
mod thumbnail;
mod tracks;

pub(crate) use state::{MusicWorkspace, Request};

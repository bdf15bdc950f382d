//! The application round the workspaces: its menus and dialogs, and all that opens or writes a file.

mod backend;
mod commands;
mod dialogs;
mod exporting;
mod frame;
mod intents;
mod opening;
mod questions;
mod recovering;
mod saving;
mod state;
mod top_bar;

pub use state::{Setup, Studio, Workspace};

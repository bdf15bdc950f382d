//! The application round the workspaces: its menus and dialogs, and all that opens or writes a file.

mod backend;
mod commands;
mod compact;
mod dialogs;
mod exporting;
mod frame;
mod intents;
mod keeping;
mod link;
mod opening;
mod playing;
mod questions;
mod recovering;
mod saving;
mod setup;
mod state;
mod top_bar;

pub use setup::{Setup, Workspace};
pub use state::{SolveStatus, Studio};

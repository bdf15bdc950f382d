//! The window. It draws state and turns gestures into calls on `sketch` and `workflow`; it holds no
//! numerics and no file format, and never waits for a solve. It reaches the machine only through the
//! [`Platform`] that it is given. The `native` feature opens it in a desktop window.

mod analysis;
mod app;
mod bench;
mod deck;
mod design;
mod dialogs;
mod document;
mod fields;
mod forms;
mod gallery;
mod labels;
mod music;
#[cfg(feature = "native")]
mod native;
mod notice;
mod page;
mod panels;
mod piano;
mod platform;
mod render;
mod reports;
mod scene;
mod screenshot;
mod session;
mod shell;
mod task;
mod theme;
mod viewport;

pub use app::{Setup, Studio, Workspace};
#[cfg(feature = "native")]
pub use native::Launch;
pub use platform::{BackendStarter, FileRequest, Platform};

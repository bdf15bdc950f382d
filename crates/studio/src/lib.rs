//! The window. It draws state and turns gestures into calls on `sketch` and `workflow`; it holds no
//! numerics and no file format, and never waits for a solve. It reaches the machine only through the
//! [`Platform`] that it is given. The `native` feature opens it in a desktop window, and the `plugin`
//! feature adds the plug-in's window, which is made of the same views.

mod analysis;
mod app;
mod bench;
mod deck;
mod design;
mod dial;
mod dialogs;
mod document;
mod fields;
#[cfg(any(feature = "native", feature = "plugin"))]
mod file_dialog;
mod forms;
mod gallery;
mod labels;
mod meter;
mod music;
#[cfg(feature = "native")]
mod native;
mod notice;
mod page;
mod panels;
mod piano;
mod platform;
#[cfg(feature = "plugin")]
mod plugin;
mod render;
mod reports;
mod scene;
mod screenshot;
mod session;
mod shell;
mod task;
mod theme;
mod viewport;

pub use app::{Setup, SolveStatus, Studio, Workspace};
#[cfg(feature = "native")]
pub use native::Launch;
pub use platform::{BackendStarter, FileRequest, Platform, WebPage};
#[cfg(feature = "plugin")]
pub use plugin::PluginWindow;

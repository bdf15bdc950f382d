//! What is kept between runs: the studio's settings, and work that was never saved.

mod recovery;
mod settings;

use std::path::PathBuf;

pub use recovery::{Origin, Recovery, Rescued, Role};
pub use settings::Settings;

/// The user's own folder for it, if they have one.
pub fn folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "eigentone")?;
    Some(folders.state_dir().unwrap_or(folders.data_local_dir()).into())
}

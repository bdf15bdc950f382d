//! The user's folders for the program's files. The XDG variables move them on every system, as on Linux.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

const NAME: &str = "eigentone";

pub(crate) fn cache() -> Option<PathBuf> {
    folder("XDG_CACHE_HOME", ProjectDirs::cache_dir)
}

pub(crate) fn state() -> Option<PathBuf> {
    folder("XDG_STATE_HOME", |folders| folders.state_dir().unwrap_or(folders.data_local_dir()))
}

fn folder(variable: &str, default: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named
        .map(|path| path.join(NAME))
        .or_else(|| Some(default(&ProjectDirs::from("", "", NAME)?).into()))
}

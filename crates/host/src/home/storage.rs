//! Reading and writing the program's own files.

use std::path::Path;

use eigentone_workflow::output::{Kind, PendingFile};
use eigentone_workflow::{Error, Host, Overwrite};
use serde::Serialize;

/// The disk, for the program's own files, which replace whatever is there.
pub(crate) fn disk() -> Host {
    Host { overwrite: Overwrite::Anything, ..crate::on_cpu() }
}

/// Writes a file of the program's own, making its folder if need be.
pub(crate) fn save_json(folder: &Path, name: &str, value: &impl Serialize) -> Result<(), Error> {
    let path = folder.join(name);
    let text = serde_json::to_vec_pretty(value).map_err(|error| Error::in_file(&path, error))?;
    std::fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
    PendingFile::create(&path, Kind::Settings, &[], &disk())?.write(text)
}

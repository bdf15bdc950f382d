//! What is kept between runs: the studio's settings, and work that was never saved.

mod recovery;
mod storage;

use std::path::PathBuf;

use eigentone_workflow::Error;
use eigentone_workflow::home::{Home, Settings};
use eigentone_workflow::recovery::{RecoveredWork, Recovery};
use recovery::RecoveryFile;
pub(crate) use storage::{disk, save_json};

const SETTINGS_FILE: &str = "studio.json";
const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// A folder on the disk that holds the studio's settings and recovery copies.
pub struct HomeFolder(pub PathBuf);

impl Home for HomeFolder {
    fn load_settings(&self) -> Settings {
        let bytes =
            disk().read(&self.0.join(SETTINGS_FILE), MAX_SETTINGS_BYTES).unwrap_or_default();
        Settings::from_json(&bytes)
    }

    fn save_settings(&self, settings: &Settings) -> Result<(), Error> {
        save_json(&self.0, SETTINGS_FILE, settings)
    }

    fn new_recovery(&self) -> Result<Box<dyn Recovery>, Error> {
        Ok(Box::new(RecoveryFile::new(&self.0)?))
    }

    fn recover(&self) -> Vec<RecoveredWork> {
        RecoveryFile::recover(&self.0)
    }
}

/// The user's own folder for the program's files, if they have one.
pub fn folder() -> Option<PathBuf> {
    crate::folders::state()
}

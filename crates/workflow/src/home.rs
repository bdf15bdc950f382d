//! What an editor keeps between runs: the user's settings, and copies of work that was never saved.

use std::path::{Path, PathBuf};

use eigentone_model::Document;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::host::Backend;
use crate::output::SourceFile;

const MAX_RECENT: usize = 10;

/// The place where a machine keeps an editor's settings and recovery copies.
pub trait Home {
    /// The stored settings, or the defaults if there are none that can be read.
    fn load_settings(&self) -> Settings;

    /// Replaces the stored settings.
    fn save_settings(&self, settings: &Settings) -> Result<(), Error>;

    /// A new, empty place for one document's recovery copy.
    fn new_recovery(&self) -> Result<Box<dyn Recovery>, Error>;

    /// The recovery copies that no running editor owns, in the order of their roles.
    fn recover(&self) -> Vec<RecoveredWork>;
}

/// The place for one document's recovery copy, which outlives a crash.
pub trait Recovery {
    /// Replaces the copy, in the background. With `None`, nothing is left to recover.
    fn keep(&mut self, work: Option<(Document, Origin)>);

    /// Why a copy could not be written, if one could not.
    fn failure(&mut self) -> Option<Error>;
}

/// Choices that belong to the user, not to a design. A key that is absent takes its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// The documents that were last opened or saved, the latest first.
    pub recent: Vec<PathBuf>,
    /// Whether lengths are shown in inches.
    pub inches: bool,
    /// The sound device's id; the system's default when absent.
    pub device: Option<String>,
    /// The output volume, from 0 to 1.
    pub volume: f32,
    /// The backend to compute on, unless the command line names one.
    pub backend: Backend,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            recent: Vec::new(),
            inches: false,
            device: None,
            volume: 0.8,
            backend: Backend::Auto,
        }
    }
}

impl Settings {
    /// Puts a file first among the recent ones, unless its name is not Unicode, which JSON cannot hold.
    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|recent| recent != path);
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MAX_RECENT);
    }
}

/// Where some unsaved work belongs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What the work is to the studio.
    pub role: Role,
    /// The file that the work was opened from. For a proposal, this is the file of its blank.
    pub file: Option<SourceFile>,
}

/// What a document is to the studio.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The open design, ensemble or scene.
    #[default]
    Document,
    /// A tuned or calibrated design that has not been accepted.
    Proposal,
    /// The nearest design of a search that missed or was stopped.
    Miss,
    /// A range of notes that was built from a design.
    Range,
}

/// Work that a studio left behind.
pub struct RecoveredWork {
    /// The document as it last stood.
    pub document: Document,
    /// Where the document belongs.
    pub origin: Origin,
    /// The place of the recovery copy, which the caller may take over or clear.
    pub recovery: Box<dyn Recovery>,
}

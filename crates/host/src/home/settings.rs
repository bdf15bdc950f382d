//! The studio's settings.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use eigentone_workflow::Error;

const FILE: &str = "studio.json";
const MOST_BYTES: u64 = 1 << 20;
const MOST_RECENT: usize = 10;

/// The user's choice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The GPU where its [`Record`] shows it to be faster, and the CPU if it fails.
    #[default]
    Auto,
    /// Never loads CUDA.
    Cpu,
    /// The GPU wherever it can serve; its failure is an error.
    Cuda,
}

/// Choices that belong to the user, not to a design. A key that is absent takes its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// Documents, the latest first.
    pub recent: Vec<PathBuf>,
    /// Whether lengths are shown in inches.
    pub inches: bool,
    /// The sound device's id; the system's default when absent.
    pub device: Option<String>,
    /// From 0 to 1.
    pub volume: f32,
    /// Where it computes, unless the command line says.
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
    /// Those in a folder, or the defaults if it has none that can be read.
    pub fn load(folder: &Path) -> Self {
        let bytes = crate::home::disk().read(&folder.join(FILE), MOST_BYTES).unwrap_or_default();
        let settings: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        Self { volume: settings.volume.clamp(0.0, 1.0), ..settings }
    }

    /// Writes them, making the folder if need be.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        crate::home::save_json(folder, FILE, self)
    }

    /// Puts a file first among the recent ones. JSON cannot hold a name that is not Unicode.
    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|recent| recent != path);
        // JSON holds only text.
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}

//! What an editor keeps between runs: the user's settings, and copies of work that was never saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::host::Backend;
use crate::knobs::Knob;
use crate::recovery::{RecoveredWork, Recovery};

const MAX_RECENT: usize = 10;
const MAX_IN_GALLERY: usize = 48;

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

/// Choices that belong to the user, not to a design. A key that is absent takes its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// The documents that were last opened or saved, the latest first.
    pub recent: Vec<PathBuf>,
    /// The documents that the gallery lists, the latest first. It holds more than `recent`.
    pub gallery: Vec<PathBuf>,
    /// Whether lengths are shown in inches.
    pub inches: bool,
    /// The sound device's id; the system's default when absent.
    pub device: Option<String>,
    /// The output volume, from 0 to 1.
    pub volume: f32,
    /// The backend to compute on, unless the command line names one.
    pub backend: Backend,
    /// The MIDI controller that has been learned for each knob.
    pub controllers: BTreeMap<Knob, u8>,
    /// The names of the MIDI ports that are not listened to.
    pub ignored_ports: BTreeSet<String>,
    /// The window as it was left.
    pub window: WindowSettings,
}

/// How the window was left. A key that is absent takes its default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowSettings {
    /// The window's width and height, in points.
    pub size: Option<[f32; 2]>,
    /// Whether the window filled the screen.
    pub is_maximized: bool,
    /// The name of the workspace that was shown.
    pub workspace: String,
    /// The file or the preset of the open design.
    pub design: Option<String>,
    /// The file or the preset of the open ensemble.
    pub ensemble: Option<String>,
    /// The file or the preset of the open scene.
    pub scene: Option<String>,
    /// The file or the preset of the score.
    pub score: Option<String>,
    /// The stretch of the score that was looped, in seconds.
    pub loop_s: Option<[f32; 2]>,
    /// Each panel that has been shown, by its name.
    pub panels: BTreeMap<String, PanelSettings>,
}

/// How one panel was left.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelSettings {
    /// The panel's width or height in points, if it has been resized.
    pub size: Option<f32>,
    /// Whether the panel is folded away.
    pub is_folded: bool,
    /// The name of the tab that the panel showed.
    pub tab: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            recent: Vec::new(),
            gallery: Vec::new(),
            inches: false,
            device: None,
            volume: 0.8,
            backend: Backend::Auto,
            controllers: BTreeMap::new(),
            ignored_ports: BTreeSet::new(),
            window: WindowSettings::default(),
        }
    }
}

impl Settings {
    /// The settings that were stored as JSON, or the defaults if those cannot be read.
    pub fn from_json(bytes: &[u8]) -> Self {
        let settings: Self = serde_json::from_slice(bytes).unwrap_or_default();
        Self { volume: settings.volume.clamp(0.0, 1.0), ..settings }
    }

    /// Puts a file first among the recent ones, unless its name is not Unicode, which JSON cannot hold.
    pub fn remember(&mut self, path: &Path) {
        if self.gallery.is_empty() {
            self.gallery.clone_from(&self.recent);
        }
        for (list, max) in [(&mut self.recent, MAX_RECENT), (&mut self.gallery, MAX_IN_GALLERY)] {
            list.retain(|listed| listed != path);
            list.splice(..0, path.to_str().map(PathBuf::from));
            list.truncate(max);
        }
    }
}

//! How a body is played, and where its sound goes.

use std::path::{Path, PathBuf};

use eigentone_instrument::{Message, Technique};
use eigentone_workflow::{self as workflow, SoundOptions};

use super::parsed;
use crate::{Error, Monitor};

/// How one body is played.
///
/// ```
/// use eigentone::{Design, Recording, Touch};
///
/// # let folder = tempfile::tempdir()?;
/// # let wav = folder.path().join("bowed.wav");
/// let bow = Touch::new().tool("bow").at(0.1, 0.5).velocity(0.5).hold_s(0.5);
/// Design::open("string")?.sound(&bow, &Recording::to(&wav).seconds(1.0))?;
/// # assert!(wav.is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Touch {
    tool: Option<String>,
    mallet: Option<String>,
    options: SoundOptions,
}

impl Touch {
    /// A firm touch, with the design's own tool, at the design's own place.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the tool, such as `strike`, `pluck`, `bow`, `rub` or `blow`.
    pub fn tool(self, name: &str) -> Self {
        Self { tool: Some(name.into()), ..self }
    }

    /// Sets the mallet: `soft`, `medium`, `hard` or `metal`.
    pub fn mallet(self, name: &str) -> Self {
        Self { mallet: Some(name.into()), ..self }
    }

    /// Sets the place, as fractions of the body's length and width.
    pub fn at(mut self, x: f64, y: f64) -> Self {
        self.options.at = Some(vec![x, y]);
        self
    }

    /// Sets how hard the body is played, from 0 to 1. The default is the design's, or 0.8.
    pub fn velocity(mut self, velocity: f64) -> Self {
        self.options.velocity = Some(velocity);
        self
    }

    /// Sets when a bow, a rub or a breath ends. The default is 3 s.
    pub fn hold_s(mut self, seconds: f64) -> Self {
        self.options.hold_s = seconds;
        self
    }

    pub(super) fn options(&self) -> Result<SoundOptions, Error> {
        let tool = self.tool.as_ref().map(|name| parsed("tool", name, str::parse)).transpose()?;
        let mallet =
            self.mallet.as_ref().map(|name| parsed("mallet", name, str::parse)).transpose()?;
        let technique = Technique { tool, mallet, ..Technique::default() };
        Ok(SoundOptions { technique, ..self.options.clone() })
    }
}

/// A stereo WAV file to be written.
///
/// ```
/// use eigentone::{Design, Recording, Touch};
///
/// # let folder = tempfile::tempdir()?;
/// # let wav = folder.path().join("wire.wav");
/// let recording = Recording::to(&wav).rate_hz(44_100).seconds(0.5).dry();
/// Design::open("wire")?.sound(&Touch::new(), &recording)?;
/// assert_eq!(hound::WavReader::open(&wav)?.duration(), 22_050);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Recording {
    pub(super) settings: workflow::Recording,
    pub(super) monitor: Monitor,
}

impl Recording {
    /// A file of 24 bits at 48 kHz, with the document's effects. It is normalised, and lasts until the
    /// sound has died away.
    pub fn to(path: impl AsRef<Path>) -> Self {
        let settings =
            workflow::Recording { path: Some(path.as_ref().into()), ..Default::default() };
        Self { settings, monitor: Monitor::new() }
    }

    /// Sets the file's exact length.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.settings.seconds = Some(seconds);
        self
    }

    /// Sets the sample rate.
    pub fn rate_hz(mut self, rate_hz: u32) -> Self {
        self.settings.rate_hz = rate_hz;
        self
    }

    /// Writes pascals as 32-bit floats, with no effects, normalising or fade.
    pub fn dry(mut self) -> Self {
        self.settings.dry = true;
        self
    }

    /// Has a monitor follow the rendering.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(super) fn written(&self, warnings: &[Message]) -> Written {
        let warnings = warnings.iter().map(super::worded).collect();
        Written { files: self.settings.path.iter().cloned().collect(), warnings }
    }
}

/// What a recording or an export left.
///
/// ```
/// use eigentone::{Design, Recording, Touch};
///
/// # let folder = tempfile::tempdir()?;
/// # let wav = folder.path().join("silence.wav");
/// let soft = Touch::new().velocity(0.05);
/// let written = Design::open("pipe")?.sound(&soft, &Recording::to(&wav).seconds(0.1))?;
/// assert_eq!(written.files(), [wav]);
/// assert!(written.warnings()[0].contains("silent"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Written {
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

impl Written {
    /// The files that were written, the main one first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What a person should be told.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

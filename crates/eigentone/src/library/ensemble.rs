//! Bodies that play a score together.

use std::path::{Path, PathBuf};

use eigentone_model::{self as model, Document};
use eigentone_workflow::{self as workflow, Named, PlayOptions, editing, source};

use super::run;
use crate::{Error, Export, Monitor, Recording, Written};

/// Sets of designs, with the rules by which they share out a score's notes.
///
/// ```
/// use eigentone::{Design, Recording, Tuning};
///
/// # let folder = tempfile::tempdir()?;
/// # let wav = folder.path().join("minuet.wav");
/// let wires = Design::open("wire")?.build(&Tuning::to("G3..G4"))?.in_tune()?;
/// wires.play("minuet", &Recording::to(&wav).seconds(2.0))?;
/// # assert!(wav.is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ensemble {
    /// The file or the preset that names the ensemble in errors.
    pub(super) path: PathBuf,
    pub(super) contents: model::Ensemble,
}

impl Ensemble {
    /// Reads a file or, where there is none, a preset. A tuned design gives an ensemble of one.
    pub fn open(file_or_preset: impl AsRef<Path>) -> Result<Self, Error> {
        let path = file_or_preset.as_ref();
        let contents = run(&Monitor::new(), |host, job| source::ensemble(path, host, job))?;
        Ok(Self { path: path.into(), contents })
    }

    /// Writes the ensemble to a `.json` file. Of the files that exist, only an ensemble is replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        run(&Monitor::new(), |host, _| editing::save(self.document(), path.as_ref(), host))
    }

    /// Plays a MIDI file or a preset score, to a file. Only the bodies that it needs are solved.
    pub fn play(&self, score: impl AsRef<Path>, recording: &Recording) -> Result<Written, Error> {
        let path = score.as_ref();
        let ensemble = Named { path: &self.path, contents: self.contents.clone() };
        let report = run(&recording.monitor, |host, job| {
            let score = Named { path, contents: &source::score(path, host)? };
            workflow::play(score, ensemble, &PlayOptions::default(), &recording.settings, host, job)
        })?;
        Ok(recording.written(&report.warnings))
    }

    /// Writes the ensemble's bodies for a workshop or another program. See [`Export`].
    pub fn export(&self, export: &Export) -> Result<Written, Error> {
        export.write(&self.path, self.document())
    }

    fn document(&self) -> Document {
        Document::Ensemble(self.contents.clone().into())
    }
}

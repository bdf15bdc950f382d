//! One body, and all that can be done with it.

use std::path::{Path, PathBuf};

use eigentone_model::{self as model, Document};
use eigentone_workflow::{self as workflow, InFile, editing, source};

use super::run;
use crate::{
    Calibrated, Calibration, Ensemble, Error, ErrorKind, Export, Import, Imported, Monitor,
    Recording, Solution, Solving, Touch, Tuned, Tuning, Written,
};

/// A body with its material, supports and strike.
///
/// ```
/// use eigentone::Design;
///
/// let plank = Design::from_json(
///     r#"{ "version": 1, "material": "padauk",
///          "body": { "type": "bar", "length_mm": 450, "width_mm": 55, "thickness_mm": 22 } }"#,
/// )?;
/// assert!(plank.to_json().contains("\"length_mm\": 450"));
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Design {
    /// The file or the preset that names the design in errors.
    pub(super) path: PathBuf,
    pub(super) contents: model::Design,
}

impl Design {
    /// Reads a file or, where there is none, a preset. An ensemble gives its middle note.
    pub fn open(file_or_preset: impl AsRef<Path>) -> Result<Self, Error> {
        let path = file_or_preset.as_ref();
        let contents = run(&Monitor::new(), |host, job| source::design(path, host, job))?;
        Ok(Self { path: path.into(), contents })
    }

    /// Reads a design's document, and checks it against the limits.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let invalid = |fault| Error::new(ErrorKind::File, fault);
        match Document::parse(json.as_bytes()).map_err(invalid)? {
            Document::Design(contents) => Ok(Self { path: "design".into(), contents: *contents }),
            other => {
                Err(Error::new(ErrorKind::File, format!("this {} is not a design", other.kind())))
            }
        }
    }

    /// Makes a design from an SVG or DXF drawing, a mesh or a STEP file. See [`Import`].
    pub fn import(path: impl AsRef<Path>, import: &Import) -> Result<Imported, Error> {
        import.read(path.as_ref())
    }

    /// The design's document.
    pub fn to_json(&self) -> String {
        self.document().to_json()
    }

    /// Writes the design to a `.json` file. Of the files that exist, only a design is replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        run(&Monitor::new(), |host, _| editing::save(self.document(), path.as_ref(), host))
    }

    /// Finds the design's lowest modes. See [`Solution`].
    pub fn solve(&self, solving: &Solving) -> Result<Solution, Error> {
        run(&solving.monitor, |host, job| {
            workflow::solve(&self.path, self.contents.clone(), &solving.options, host, job)
        })
        .map(Solution::new)
    }

    /// Fits the design's material to what was measured of the real piece. See [`Calibration`].
    pub fn calibrate(&self, calibration: &Calibration) -> Result<Calibrated, Error> {
        let (contents, report) = run(&calibration.monitor, |host, job| {
            calibration
                .request
                .calibrate(self.contents.clone(), &|_| {}, host, job)
                .in_file(&self.path)
        })?;
        Ok(Calibrated::new(Self { path: self.path.clone(), contents }, report))
    }

    /// Cuts one body to a note or, if it has several parts or modes to spare, to several. See [`Tuned`].
    pub fn tune(&self, tuning: &Tuning) -> Result<Tuned<Self>, Error> {
        let request = tuning.request()?;
        let (contents, report) = run(&tuning.monitor, |host, job| {
            request.tune(self.contents.clone(), &|_, _| {}, host, job).in_file(&self.path)
        })?;
        Ok(Tuned::new(Self { path: self.path.clone(), contents }, &[report], &[]))
    }

    /// Cuts a body for each note. See [`Ensemble`].
    pub fn build(&self, tuning: &Tuning) -> Result<Tuned<Ensemble>, Error> {
        let request = tuning.request()?;
        let (members, report) = run(&tuning.monitor, |host, job| {
            request.build(self.contents.clone(), &|_, _| {}, host, job).in_file(&self.path)
        })?;
        let name = workflow::file_names::name(self.contents.name.as_deref(), &self.path);
        let contents = model::Ensemble::of_one_set(name, members);
        let ensemble = Ensemble { path: self.path.clone(), contents };
        Ok(Tuned::new(ensemble, &report.notes, &report.warnings))
    }

    /// Plays the body once, to a file. See [`Touch`].
    pub fn sound(&self, touch: &Touch, recording: &Recording) -> Result<Written, Error> {
        let options = touch.options()?;
        let report = run(&recording.monitor, |host, job| {
            workflow::sound(
                &self.path,
                self.contents.clone(),
                &options,
                &recording.settings,
                host,
                job,
            )
        })?;
        Ok(recording.written(&report.warnings))
    }

    /// Writes the body for a workshop or another program. See [`Export`].
    pub fn export(&self, export: &Export) -> Result<Written, Error> {
        export.write(&self.path, self.document())
    }

    fn document(&self) -> Document {
        Document::Design(self.contents.clone().into())
    }
}

//! Opening and saving the design, the ensemble or the scene that an editor works on.

use std::path::Path;

use eigentone_model::{Document, Ensemble, ResonatorKind, Scene, Set};

use crate::ensemble::set_of;
pub use crate::opened::Opened;
use crate::output::{Kind, PendingFile, SourceFile};
use crate::presets::Preset;
use crate::{Error, Host, Job, import, source};

/// An opened document of any kind.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "the names explain themselves")]
pub enum OpenedDocument {
    Design(Box<Opened>),
    Ensemble(Box<Opened<Ensemble>>),
    Scene(Box<Opened<Scene>>),
}

impl OpenedDocument {
    /// The file that saving may replace.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Design(design) => design.path(),
            Self::Ensemble(ensemble) => ensemble.path(),
            Self::Scene(scene) => scene.path(),
        }
    }

    /// The document as one design. Of an ensemble or a scene, that is a copy of the middle note. `source`
    /// is the path that was opened.
    pub fn into_design(self, source: &Path) -> Result<Opened, Error> {
        match self {
            Self::Design(design) => Ok(*design),
            Self::Ensemble(ensemble) => {
                opened(Document::Ensemble(ensemble.contents.into()), source)
            }
            Self::Scene(scene) => opened(Document::Scene(scene.contents.into()), source),
        }
    }

    /// The ensemble, if the document is one.
    pub fn into_ensemble(self) -> Option<Opened<Ensemble>> {
        if let Self::Ensemble(ensemble) = self { Some(*ensemble) } else { None }
    }

    /// The scene, if the document is one.
    pub fn into_scene(self) -> Option<Opened<Scene>> {
        if let Self::Scene(scene) = self { Some(*scene) } else { None }
    }
}

/// Opens a document, a preset, a mesh, or an SVG or DXF drawing as a plate.
pub fn open_document(source: &Path, host: &Host) -> Result<OpenedDocument, Error> {
    open_in_job(source, host, host.plain_job())
}

fn open_in_job(source: &Path, host: &Host, job: Job<'_>) -> Result<OpenedDocument, Error> {
    if is_drawing(source) || import::is_mesh(source) {
        return Ok(OpenedDocument::Design(import::open(source, host, job)?.into()));
    }
    // This is read first, so that a change made meanwhile counts as a later one.
    let file = SourceFile::at(source, host);
    let remark = None;
    let preset = crate::presets::named(source).filter(|_| file.is_none()).map(|preset| preset.name);
    Ok(match source::document(source, host, job)? {
        Document::Design(design) => {
            OpenedDocument::Design(Opened { contents: *design, file, preset, remark }.into())
        }
        Document::Ensemble(ensemble) => {
            OpenedDocument::Ensemble(Opened { contents: *ensemble, file, preset, remark }.into())
        }
        Document::Scene(scene) => {
            OpenedDocument::Scene(Opened { contents: *scene, file, preset, remark }.into())
        }
    })
}

/// Opens a document, a preset, a mesh or a drawing as one design.
pub fn open(source: &Path, host: &Host) -> Result<Opened, Error> {
    open_document(source, host)?.into_design(source)
}

/// Opens anything that [`open`] takes as one set, with a warning of what an import assumed, and of a design that is
/// off its key.
pub fn open_set(source: &Path, host: &Host, job: Job<'_>) -> Result<(Set, Option<String>), Error> {
    let ensemble = match open_in_job(source, host, job)? {
        OpenedDocument::Design(design) => {
            let (set, off_key) = set_of(source, design.contents, host, job)?;
            let warning =
                design.remark.into_iter().chain(off_key).reduce(|all, next| all + " " + &next);
            return Ok((set, warning));
        }
        OpenedDocument::Scene(scene) => crate::things::ensemble(source, &scene.contents, job)?,
        OpenedDocument::Ensemble(ensemble) => ensemble.contents,
    };
    Ok((ensemble.into_set(&crate::file_names::stem(source)), None))
}

/// Opens one of [`crate::presets::INSTRUMENTS`], whatever files there are of its name.
pub fn preset(preset: &Preset) -> Opened {
    opened(preset.document(), Path::new(preset.name)).expect("the presets are valid")
}

fn opened(document: Document, source: &Path) -> Result<Opened, Error> {
    let is_design = matches!(document, Document::Design(_));
    let stem = crate::file_names::stem(source);
    let mut design = source::design_in(source, document, Job::default())?;
    if is_design {
        return Ok(Opened::new(design));
    }
    design.name = Some(design.name.map_or(stem.clone(), |note| format!("{stem} {note}")));
    // A copy is made to be changed, so its resonators follow its note.
    for resonator in &mut design.resonators {
        resonator.length_mm.take_if(|_| resonator.kind == ResonatorKind::Tube);
        resonator.volume_l = None;
    }
    let remark = format!("{stem} has many notes. This is a copy of its middle one.");
    Ok(Opened { remark: Some(remark), ..Opened::new(design) })
}

/// Writes a document whole or not at all. One that could not be opened again is refused.
pub fn save(document: Document, path: &Path, host: &Host) -> Result<(), Error> {
    PendingFile::create(path, Kind::of(&document), &[], host)?.save(document)
}

/// The extensions of drawings.
pub const DRAWING_EXTENSIONS: [&str; 2] = ["svg", "dxf"];
/// The extensions of scores.
pub const SCORE_EXTENSIONS: [&str; 5] = ["mid", "midi", "smf", "rmi", "kar"];

/// Whether a file's name says that it is a drawing.
pub fn is_drawing(path: &Path) -> bool {
    DRAWING_EXTENSIONS.contains(&crate::file_names::extension(path).as_str())
}

/// Whether a file's name says that it is a score.
pub fn is_score(path: &Path) -> bool {
    SCORE_EXTENSIONS.contains(&crate::file_names::extension(path).as_str())
}

/// Whether a file's name says that it holds sound. That includes formats which cannot be read, so that
/// the user is told how to convert them.
pub fn is_recording(path: &Path) -> bool {
    const EXTENSIONS: [&str; 20] = [
        "3gp", "aac", "aif", "aifc", "aiff", "amr", "caf", "flac", "m4a", "mov", "mp3", "mp4",
        "oga", "ogg", "opus", "w64", "wav", "wave", "webm", "wma",
    ];
    EXTENSIONS.contains(&crate::file_names::extension(path).as_str())
}

/// Writes an encoded PNG whole or not at all.
pub fn save_picture(png: Vec<u8>, path: &Path, host: &Host) -> Result<(), Error> {
    PendingFile::create(path, Kind::Png, &[], host)?.write(png)
}

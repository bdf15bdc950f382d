//! Opening and saving the design, the ensemble or the scene that an editor works on.

use std::path::{Path, PathBuf};

use eigentone_model::{Design, Document, Ensemble, Member, ResonatorKind, Scene, Set};
use eigentone_music::Score;

use crate::ensemble::{anchor, release, set_of};
use crate::files::{self, PendingFile};
use crate::presets::Preset;
use crate::{Error, ImportOptions, Job, import, source};

/// What a drawing is cut from, until the user says.
const DRAWING_THICKNESS_MM: f64 = 2.0;
const DRAWING_MATERIAL: &str = "aluminium";

/// Something to work on.
#[derive(Debug, Clone, Default)]
pub struct Opened<T = Design> {
    /// A design, an ensemble or a scene.
    pub contents: T,
    /// The file that saving may replace. A preset, a drawing or a part of a file gives none.
    pub path: Option<PathBuf>,
    /// What the user should know of how it was read.
    pub remark: Option<String>,
}

/// Opens a design, a preset, an ensemble's middle note, or an SVG or DXF drawing as a plate.
pub fn open(source: &Path) -> Result<Opened, Error> {
    if is_drawing(source) {
        return open_drawing(source);
    }
    opened(source::document(source)?, source, file(source))
}

/// Opens a file or a preset if it is an ensemble. The files that it names get whole paths.
pub fn open_ensemble(source: &Path) -> Result<Option<Opened<Ensemble>>, Error> {
    if is_drawing(source) {
        return Ok(None);
    }
    let Document::Ensemble(mut ensemble) = source::document(source)? else { return Ok(None) };
    anchor(&mut ensemble, source);
    Ok(Some(Opened { contents: *ensemble, path: file(source), remark: None }))
}

/// Opens a file or a preset if it is a scene.
pub fn open_scene(source: &Path) -> Result<Option<Opened<Scene>>, Error> {
    if is_drawing(source) {
        return Ok(None);
    }
    let Document::Scene(scene) = source::document(source)? else { return Ok(None) };
    Ok(Some(Opened { contents: *scene, path: file(source), remark: None }))
}

/// Anything that [`open`] takes as one set, with a warning if it is off its key.
pub fn open_set(source: &Path, job: Job<'_>) -> Result<(Set, Option<String>), Error> {
    if is_drawing(source) {
        return set_of((source, open_drawing(source)?.contents), job);
    }
    let ensemble = match source::document(source)? {
        Document::Design(design) => return set_of((source, *design), job),
        Document::Scene(scene) => crate::scene::ensemble(source, &scene)?,
        Document::Ensemble(mut ensemble) => {
            anchor(&mut ensemble, source);
            *ensemble
        }
    };
    Ok((ensemble.into_set(&source::stem(source)), None))
}

/// Reads a MIDI file or a preset.
pub fn open_score(source: &Path) -> Result<Score, Error> {
    source::score(source)
}

fn file(source: &Path) -> Option<PathBuf> {
    source.canonicalize().ok().filter(|path| path.is_file())
}

/// Opens one of [`crate::presets::INSTRUMENTS`], whatever files there are of its name.
pub fn preset(preset: &Preset) -> Opened {
    let open = |document| opened(document, Path::new(preset.name), None).ok();
    Document::parse(preset.bytes).ok().and_then(open).expect("the presets are valid")
}

fn opened(document: Document, source: &Path, path: Option<PathBuf>) -> Result<Opened, Error> {
    let (is_design, stem) = (matches!(document, Document::Design(_)), source::stem(source));
    let mut design = source::design_in(source, document)?;
    if is_design {
        return Ok(Opened { contents: design, path, remark: None });
    }
    design.name = Some(design.name.map_or(stem.clone(), |note| format!("{stem} {note}")));
    // A copy is made to be changed, so its resonators follow its note.
    for resonator in &mut design.resonators {
        resonator.length_mm.take_if(|_| resonator.kind == ResonatorKind::Tube);
        resonator.volume_l = None;
    }
    let remark = format!("{stem} has many notes. This is a copy of its middle one.");
    Ok(Opened { contents: design, path: None, remark: Some(remark) })
}

fn open_drawing(path: &Path) -> Result<Opened, Error> {
    let options = ImportOptions {
        thickness_mm: DRAWING_THICKNESS_MM,
        material: DRAWING_MATERIAL.into(),
        unit_mm: None,
        width_mm: None,
        layers: Vec::new(),
    };
    let (design, report) = import::design(path, &options)?;
    let [width, height] = report.size_mm;
    let unit = report.assumed_unit.map(|unit| format!(" Units assumed: {unit}."));
    let remark = format!(
        "Imported at {width:.1} × {height:.1} mm, in {DRAWING_THICKNESS_MM} mm {DRAWING_MATERIAL}.{}",
        unit.unwrap_or_default()
    );
    Ok(Opened { contents: design, path: None, remark: Some(remark) })
}

/// Writes a document whole or not at all. One that could not be opened again is refused.
pub fn save(mut document: Document, path: &Path) -> Result<(), Error> {
    document.validate().map_err(|fault| Error::in_file(path, format!("was not saved: {fault}")))?;
    if let Document::Ensemble(ensemble) = &mut document {
        release(ensemble, path);
    }
    PendingFile::create(path, &["json"], &[])?.save(&document)
}

/// Writes some bodies as an ensemble of one set, named after its file.
pub fn save_set(members: Vec<Member>, path: &Path) -> Result<(), Error> {
    let ensemble = Ensemble::of_one_set(source::stem(path), members);
    save(Document::Ensemble(ensemble.into()), path)
}

fn is_drawing(path: &Path) -> bool {
    ["svg", "dxf"].contains(&files::extension(path).as_str())
}

/// Whether a file's name says that it is a score.
pub fn is_score(path: &Path) -> bool {
    ["mid", "midi", "smf", "rmi", "kar"].contains(&files::extension(path).as_str())
}

/// Whether a file's name says that it is a sound.
pub fn is_recording(path: &Path) -> bool {
    ["wav", "flac", "aif", "aiff"].contains(&files::extension(path).as_str())
}

/// Writes an encoded PNG whole or not at all.
pub fn save_picture(png: &[u8], path: &Path) -> Result<(), Error> {
    PendingFile::create(path, &["png"], &[])?.write(png)
}

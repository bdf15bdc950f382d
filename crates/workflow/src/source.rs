//! Opening what the user named: a file or, where there is none, a preset.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;

use eigentone_model::{Design, Document, Ensemble, Member, Note, Scene, limits, nearest_name};
use eigentone_music::Score;

use crate::output::{Kind, PendingFile};
use crate::presets::{self, Preset};
use crate::{Error, Host, Job, Mismatch, paths, things};

/// Opens a document, and makes the paths in it absolute. `set.json@C4` gives the body of that note.
pub fn document(source: &Path, host: &Host, job: Job<'_>) -> Result<Document, Error> {
    let Some((whole, note)) = host.picked_note(source) else { return whole_document(source, host) };
    let ensemble = ensemble_in(whole, whole_document(whole, host)?, job)?;
    Ok(Document::Design(body_of(whole, &ensemble, note)?.into()))
}

/// The design of an ensemble's first body for a note.
pub(crate) fn body_of(source: &Path, ensemble: &Ensemble, note: Note) -> Result<Design, Error> {
    let fault = || Error::in_file(source, format!("has no body for {note}"));
    ensemble.design_of(note).cloned().ok_or_else(fault)
}

fn whole_document(source: &Path, host: &Host) -> Result<Document, Error> {
    if crate::import::is_mesh(source) && host.is_file(source) {
        return Err(Error::in_file(
            source,
            "is a mesh, which has no material; import it to make a design",
        ));
    }
    let bytes = bytes(
        source,
        &[&presets::INSTRUMENTS[..], &presets::ENSEMBLES, &presets::SCENES].concat(),
        limits::DOCUMENT_BYTES,
        host,
    )?;
    if bytes.starts_with(b"MThd") {
        return Err(Mismatch::ScoreForDesign.of_file(source));
    }
    let mut document = Document::parse(&bytes).map_err(|fault| Error::in_file(source, fault))?;
    paths::make_absolute(&mut document, source, host);
    Ok(document)
}

/// Opens a design, or an ensemble's middle note.
pub fn design(source: &Path, host: &Host, job: Job<'_>) -> Result<Design, Error> {
    design_in(source, document(source, host, job)?, job)
}

/// Opens a design and starts the output that is made from it, which may be the design's own file.
pub(crate) fn design_to_rewrite<'a>(
    source: &Path,
    output: &Path,
    host: &'a Host,
    job: Job<'_>,
) -> Result<(Design, PendingFile<'a>), Error> {
    let is_in_place = host.are_same(source, output);
    let pending = PendingFile::for_document(output, Kind::Design, is_in_place, host, job)?;
    Ok((design(source, host, job)?, pending))
}

pub(crate) fn design_in(source: &Path, document: Document, job: Job<'_>) -> Result<Design, Error> {
    let ensemble = match document {
        Document::Design(design) => return Ok(*design),
        Document::Ensemble(ensemble) => *ensemble,
        Document::Scene(scene) => things::ensemble(source, &scene, job)?,
    };
    Ok(ensemble.middle_design().expect("a validated ensemble has a note").clone())
}

/// Opens a scene.
pub fn scene(source: &Path, host: &Host) -> Result<Scene, Error> {
    match document(source, host, host.plain_job())? {
        Document::Scene(scene) => Ok(*scene),
        Document::Design(_) => Err(Mismatch::DesignForScene.of_file(source)),
        Document::Ensemble(_) => Err(Mismatch::EnsembleForScene.of_file(source)),
    }
}

/// Opens an ensemble, a tuned design as an ensemble of one, or a scene's tuned things.
pub fn ensemble(source: &Path, host: &Host, job: Job<'_>) -> Result<Ensemble, Error> {
    ensemble_in(source, document(source, host, job)?, job)
}

pub(crate) fn ensemble_in(
    source: &Path,
    document: Document,
    job: Job<'_>,
) -> Result<Ensemble, Error> {
    match document {
        Document::Ensemble(ensemble) => Ok(*ensemble),
        Document::Scene(scene) => things::ensemble(source, &scene, job),
        Document::Design(design) if design.contacts.is_empty() => {
            Err(Mismatch::UntunedDesign.of_file(source))
        }
        Document::Design(design) => Ok(Ensemble::of_one_set(
            crate::file_names::stem(source),
            vec![Member::new(None, *design)],
        )),
    }
}

/// Opens a MIDI file or a built-in score.
pub fn score(source: &Path, host: &Host) -> Result<Score, Error> {
    let bytes = bytes(source, &presets::SCORES, Score::MAX_BYTES, host)?;
    Score::parse(&bytes).map_err(|fault| Error::in_file(source, fault))
}

fn bytes(
    source: &Path,
    presets: &[Preset],
    max_bytes: u64,
    host: &Host,
) -> Result<Cow<'static, [u8]>, Error> {
    let typed = source.to_string_lossy();
    if let Some(preset) = presets
        .iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(&typed) && !host.is_file(source))
    {
        return Ok(preset.bytes.into());
    }
    host.read(source, max_bytes).map(Cow::from).map_err(|error| {
        let nearest = nearest_name(&typed, presets.iter().map(|preset| preset.name));
        let longer = ["json", "mid"]
            .map(|extension| source.with_extension(extension))
            .into_iter()
            .find(|path| host.is_file(path));
        let nearest = longer.map(|path| path.display().to_string()).or(nearest.map(String::from));
        match (error.kind(), source.extension(), nearest) {
            (ErrorKind::NotFound, None, Some(name)) => {
                Error::in_file(source, format!("no such file or preset; did you mean {name:?}?"))
            }
            (ErrorKind::NotFound, None, _) => Error::in_file(source, "no such file or preset"),
            (ErrorKind::NotFound, ..) => Error::in_file(source, "no such file"),
            _ => Error::in_file(source, error),
        }
    })
}

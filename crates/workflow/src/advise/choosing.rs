//! Which body of a file the advice is for.

use std::path::Path;

use eigentone_model::{Design, Document, Note, Pitch, Playable, Set, cents};
use eigentone_tuning::advice::AdviseOptions;

use crate::{Error, Host, Job, TemperamentOptions, source};

/// The design to advise on, with a warning if the choice among an ensemble's bodies is unsure. A frequency
/// names the body that is nearest to it.
pub(super) fn body(
    given: &Path,
    options: &AdviseOptions,
    temperament: &TemperamentOptions,
    host: &Host,
    job: Job<'_>,
) -> Result<(Design, Option<String>), Error> {
    let (path, picked) =
        host.picked_note(given).map_or((given, None), |(path, note)| (path, Some(note)));
    let ensemble = match source::document(path, host, job)? {
        Document::Design(design) if picked.is_none() => return Ok((*design, None)),
        document => source::ensemble_in(path, document, job)?,
    };
    let note_of = |(pitch, (note, hz)): (&Pitch, (Note, f64))| {
        let Pitch::Hz(_) = pitch else { return note };
        let distance_cents = |body: &Playable<'_>| cents(body.hz(), hz).abs();
        let bodies = ensemble.sets.iter().flat_map(Set::playable);
        bodies
            .min_by(|a, b| distance_cents(a).total_cmp(&distance_cents(b)))
            .map_or(note, |body| body.note)
    };
    let keys = options.keys(temperament.load(host)?.as_ref())?;
    let note = picked.or(options.notes.iter().zip(keys).next().map(note_of));
    let has_note = |set: &&Set| set.playable().any(|body| Some(body.note) == note);
    let sets: Vec<_> = ensemble.sets.iter().filter(has_note).map(|set| &set.name).collect();
    let Some(note) = note.filter(|_| picked.is_some() || !sets.is_empty()) else {
        let warning =
            format!("this is for the middle body of {0}; name another as {0}@C4", path.display());
        return Ok((
            source::design_in(path, Document::Ensemble(ensemble.into()), job)?,
            Some(warning),
        ));
    };
    let warning = (sets.len() > 1).then(|| {
        format!("{} sets have that note, and this is for the body in {}", sets.len(), sets[0])
    });
    Ok((source::body_of(path, &ensemble, note)?, warning))
}

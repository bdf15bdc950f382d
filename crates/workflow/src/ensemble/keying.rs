//! Giving a key to a design that has none.

use std::path::Path;

use eigentone_instrument::Technique;
use eigentone_instrument::ensemble::SolvedNotes;
use eigentone_model::{DEFAULT_A4_HZ, Design, Document, Ensemble, Member, Note, Set};
use eigentone_music::BodyNote;

use crate::{Error, Host, InFile, Job, make_paths_absolute, source};

/// Any document from the file at a path, as an ensemble that keys can play. A design that was never tuned is given
/// the nearest key.
pub fn playable(
    path: &Path,
    document: Document,
    host: &Host,
    job: Job<'_>,
) -> Result<Ensemble, Error> {
    let Document::Design(design) = document else {
        return source::ensemble_in(path, document, job);
    };
    let (set, _) = set_of(path, *design, host, job)?;
    Ok(Ensemble::of_one_set(set.name, set.members))
}

/// A design as a set of its own, named as it or its file is. One that was never tuned is solved and
/// given the nearest key, with a warning if it is off.
pub fn set_of(
    path: &Path,
    mut design: Design,
    host: &Host,
    job: Job<'_>,
) -> Result<(Set, Option<String>), Error> {
    make_paths_absolute(&mut design, path, host);
    let name = crate::file_names::name(design.name.as_deref(), path);
    keyed_set(name, design, job).in_file(path)
}

/// A design whose paths are already absolute, as a set under a name.
pub(crate) fn keyed_set(
    name: String,
    design: Design,
    job: Job<'_>,
) -> Result<(Set, Option<String>), Error> {
    let is_tuned = !design.contacts.is_empty();
    let (placeholder, _) = Note::naming(DEFAULT_A4_HZ);
    let mut single =
        Ensemble::of_one_set(name, vec![Member::new((!is_tuned).then_some(placeholder), design)]);
    let mut warning = None;
    if !is_tuned {
        let solved =
            SolvedNotes::of(&single, BodyNote::all_of(&single), Technique::default(), job)?;
        let hz = solved.iter().next().map_or(DEFAULT_A4_HZ, |(_, note)| note.hz);
        let (note, off_cents) = Note::naming(hz);
        let set = &mut single.sets[0];
        set.members[0].note = Some(note);
        warning = (off_cents.abs() > 1.0).then(|| {
            format!(
                "{} is not tuned, and is {off_cents:+.0} cents from its key, {note}; retuning brings it there",
                set.name
            )
        });
    }
    Ok((single.sets.remove(0), warning))
}

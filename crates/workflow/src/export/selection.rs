//! Which bodies of a document are exported.

use std::collections::BTreeSet;
use std::path::Path;

use eigentone_instrument::Setting;
use eigentone_instrument::ensemble::set_named;
use eigentone_model::{Document, Ensemble, Member};
use eigentone_shop::Selection;

use super::ExportOptions;
use crate::{Error, Job};

/// The bodies that the options ask for and the format suits, with a warning for each body that the format
/// does not suit.
pub(super) fn select(
    path: &Path,
    document: Document,
    options: &ExportOptions,
    job: Job<'_>,
) -> Result<(Selection, Vec<String>), Error> {
    let named = |name: &Option<String>| crate::file_names::name(name.as_deref(), path);
    let (is_design, valid, mut ensemble) = match document {
        Document::Ensemble(ensemble) => (false, ensemble.validate(), *ensemble),
        Document::Scene(scene) => (false, Ok(()), crate::things::ensemble(path, &scene, job)?),
        Document::Design(design) => {
            let name = named(&design.name);
            let valid = design.validate();
            (true, valid, Ensemble::of_one_set(name, vec![Member::new(None, *design)]))
        }
    };
    valid.map_err(|fault| Error::in_file(path, fault))?;
    let only = options.only.as_deref().map(|name| set_named(&ensemble, Setting::Only, name));
    let only = only.transpose()?;
    let mut objections = Vec::new();
    let mut count = 0;
    for (index, set) in ensemble.sets.iter_mut().enumerate() {
        set.disabled = only.map_or(set.disabled, |only| only != index);
        for member in &mut set.members {
            let is_wanted =
                |notes: &Vec<_>| member.playable().any(|playable| notes.contains(&playable.note));
            member.disabled |= set.disabled || !options.notes.as_ref().is_none_or(is_wanted);
            if !member.disabled
                && let Some(cause) = options.format.objection(&member.design.body)
            {
                objections.push((set.name.clone(), cause));
                member.disabled = true;
            }
            count += usize::from(!member.disabled);
        }
    }
    match (count, objections.first(), &options.notes) {
        (0, Some((_, cause)), _) => return Err(Error::in_file(path, format!("body: {cause}"))),
        (0, _, Some(_)) => return Err(Setting::Notes.fault("no body has any of these").into()),
        (0, ..) => return Err(Error::in_file(path, "sets: every body is disabled")),
        _ => {}
    }
    let warnings: BTreeSet<_> =
        objections.iter().map(|(set, cause)| format!("left out of {set}: {cause}")).collect();
    let name = only.map_or(named(&ensemble.name), |only| ensemble.sets[only].name.clone());
    Ok((Selection { name, ensemble, is_design }, warnings.into_iter().collect()))
}

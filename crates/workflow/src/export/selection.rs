//! Which bodies of a document are exported.

use std::collections::BTreeSet;
use std::path::Path;

use eigentone_geometry::Part;
use eigentone_model::{Design, Document, Ensemble, Invalid, Member, Playable};

use super::ExportOptions;
use crate::ensemble::set_named;
use crate::{Error, Job, source};

pub(super) struct Selection<'a> {
    /// It names the document in errors.
    pub(super) path: &'a Path,
    pub(super) name: String,
    /// With every body that is left out disabled. A design is its only member, and may have no note.
    pub(super) ensemble: Ensemble,
    pub(super) is_design: bool,
    pub(super) warnings: Vec<String>,
}

/// One body.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) selection: &'a Selection<'a>,
    /// The index of its set, and its own there.
    pub(super) place: [usize; 2],
    pub(super) member: &'a Member,
    pub(super) design: &'a Design,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        (path, document): (&'a Path, Document),
        options: &ExportOptions,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let named = |name: &Option<String>| source::name(name.as_deref(), path);
        let (is_design, valid, mut ensemble) = match document {
            Document::Ensemble(ensemble) => (false, ensemble.validate(), *ensemble),
            Document::Scene(scene) => (false, Ok(()), crate::scene::ensemble(path, &scene, job)?),
            Document::Design(design) => {
                let (name, valid) = (named(&design.name), design.validate());
                (true, valid, Ensemble::of_one_set(name, vec![Member::new(None, *design)]))
            }
        };
        valid.map_err(|fault| Error::in_file(path, fault))?;
        let only = options.only.as_deref().map(|name| set_named(&ensemble, "only", name));
        let (only, mut objections, mut count) = (only.transpose()?, Vec::new(), 0);
        for (index, set) in ensemble.sets.iter_mut().enumerate() {
            set.disabled = only.map_or(set.disabled, |only| only != index);
            for member in &mut set.members {
                let is_wanted =
                    |notes: &Vec<_>| member.playable().any(|own| notes.contains(&own.note));
                member.disabled |= set.disabled || !options.notes.as_ref().is_none_or(is_wanted);
                let objection = options.format.objection(&member.design.body);
                objections.extend(
                    objection.filter(|_| !member.disabled).map(|own| (set.name.clone(), own)),
                );
                member.disabled |= objection.is_some();
                count += usize::from(!member.disabled);
            }
        }
        match (count, objections.first(), &options.notes) {
            (0, Some((_, cause)), _) => return Err(Error::in_file(path, format!("body: {cause}"))),
            (0, _, Some(_)) => return Err(Invalid::new("notes", "no body has any of these").into()),
            (0, ..) => return Err(Error::in_file(path, "sets: every body is disabled")),
            _ => {}
        }
        let warnings: BTreeSet<_> =
            objections.iter().map(|(set, cause)| format!("left out of {set}: {cause}")).collect();
        let name = only.map_or(named(&ensemble.name), |only| ensemble.sets[only].name.clone());
        Ok(Self { path, name, ensemble, is_design, warnings: warnings.into_iter().collect() })
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.ensemble.sets.iter().enumerate().flat_map(move |(set, own)| {
            let members = own.members.iter().enumerate().filter(|member| !member.1.disabled);
            members.map(move |(index, member)| Piece {
                selection: self,
                place: [set, index],
                member,
                design: &member.design,
            })
        })
    }

    /// Does some work on each piece, side by side.
    pub(super) fn each<'s, T: Send>(
        &'s self,
        (stage, job): (&'static str, Job<'_>),
        work: impl Fn(Piece<'s>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        job.each(stage, &self.pieces().collect::<Vec<_>>(), |&piece| {
            work(piece).map_err(|error| piece.blamed(error))
        })
    }
}

impl<'a> Piece<'a> {
    pub(super) fn notes(self) -> Vec<Playable<'a>> {
        self.member.playable().collect()
    }

    pub(super) fn set_name(self) -> &'a str {
        &self.selection.ensemble.sets[self.place[0]].name
    }

    /// Its design's, or else its set's.
    pub(super) fn name(self) -> &'a str {
        self.design
            .name
            .as_deref()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or(self.set_name())
    }

    /// Its notes, its name if that says more, and its set's if there are others.
    pub(super) fn label(self) -> String {
        let notes: Vec<_> = self.notes().iter().map(|own| own.note.to_string()).collect();
        let set = (self.selection.ensemble.sets.len() > 1).then(|| self.set_name());
        let notes = notes.join(" ");
        let mut words: Vec<_> = [&notes, self.name()].into_iter().chain(set).collect();
        words.retain(|own| !own.is_empty());
        words.dedup();
        words.join(", ")
    }

    pub(super) fn parts(self) -> Result<Vec<Part>, Error> {
        Part::all_of(self.design).map_err(|fault| Error::in_file(self.selection.path, fault))
    }

    /// A fault in its design, as its document has that.
    pub(super) fn blamed(self, error: Error) -> Error {
        let [set, member] = self.place;
        match self.selection.is_design {
            true => error,
            false => error.within(&format!("sets[{set}].members[{member}].design")),
        }
    }
}

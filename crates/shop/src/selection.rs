//! The bodies of a document that are exported.

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_model::{Design, Ensemble, Member, Plan, Playable};
use eigentone_solver::Job;

/// The bodies of a document that are exported.
pub struct Selection {
    /// The title of the export.
    pub name: String,
    /// The document, with every body that is left out disabled. A design is the only member, and may have no note.
    pub ensemble: Ensemble,
    /// Whether the document is a single design.
    pub is_design: bool,
}

/// One body of a selection.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The selection that holds the body.
    selection: &'a Selection,
    /// The index of the body's set.
    pub(crate) set: usize,
    /// The index of the body in its set.
    index: usize,
    /// The body's entry in its set.
    pub(crate) member: &'a Member,
    /// The body's design.
    pub design: &'a Design,
}

impl Selection {
    /// Each body that is not disabled.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.all_pieces().filter(|piece| !piece.member.disabled)
    }

    /// The bodies that are left out of a planned set, some other body of which is exported.
    pub(crate) fn left_out_of_plans(&self) -> impl Iterator<Item = Piece<'_>> {
        self.all_pieces().filter(|piece| {
            let members = &self.ensemble.sets[piece.set].members;
            piece.member.disabled
                && piece.set_plan().is_some()
                && members.iter().any(|member| !member.disabled)
        })
    }

    fn all_pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.ensemble.sets.iter().enumerate().flat_map(move |(set, contents)| {
            contents.members.iter().enumerate().map(move |(index, member)| Piece {
                selection: self,
                set,
                index,
                member,
                design: &member.design,
            })
        })
    }

    /// Does some work on each piece, side by side.
    pub fn each<'s, T: Send>(
        &'s self,
        stage: &'static str,
        job: Job<'_>,
        work: impl Fn(Piece<'s>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        job.map_parallel(stage, &self.pieces().collect::<Vec<_>>(), |&piece| {
            work(piece).map_err(|error| piece.blamed(error))
        })
    }
}

impl<'a> Piece<'a> {
    /// The notes that the body plays.
    pub fn notes(self) -> Vec<Playable<'a>> {
        self.member.playable().collect()
    }

    /// The plan of the body's set, if it was planned as one instrument.
    pub(crate) fn set_plan(self) -> Option<&'a Plan> {
        self.selection.ensemble.sets[self.set].plan.as_ref()
    }

    /// The name of the body's set.
    pub fn set_name(self) -> &'a str {
        &self.selection.ensemble.sets[self.set].name
    }

    /// The name of the body's design, or else of its set.
    pub fn name(self) -> &'a str {
        self.design
            .name
            .as_deref()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or(self.set_name())
    }

    /// The body's notes, its name if that says more, and its set's name if there are other sets.
    pub(crate) fn label(self) -> String {
        let notes: Vec<_> = self.notes().iter().map(|playable| playable.note.to_string()).collect();
        let set = (self.selection.ensemble.sets.len() > 1).then(|| self.set_name());
        let notes = notes.join(" ");
        let mut words: Vec<_> = [&notes, self.name()].into_iter().chain(set).collect();
        words.retain(|word| !word.is_empty());
        words.dedup();
        words.join(", ")
    }

    /// The shapes of the body's separate pieces.
    pub fn parts(self) -> Result<Vec<Part>, Error> {
        Part::all_of(self.design).map_err(Error::Document)
    }

    /// An error in the body's design, with the field's path as the whole document has it.
    pub(crate) fn blamed(self, error: Error) -> Error {
        let Self { set, index, .. } = self;
        match self.selection.is_design {
            true => error,
            false => error.under(&format!("sets[{set}].members[{index}].design")),
        }
    }
}

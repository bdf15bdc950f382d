//! A project's pieces, and its file.

use std::path::Path;

use eigentone_instrument::{Setting, message};
use eigentone_model::{
    Document, Ensemble, ExtremeByValue, Member, Note, Pitch, Plan, Playable, Set, State, cents,
};
use eigentone_tuning::bench::needles;
use serde::Serialize;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host, InFile, Job, source};

/// One member of an ensemble.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PieceId {
    /// The index of its set.
    pub set: usize,
    /// Its index in that set.
    pub member: usize,
}

impl PieceId {
    /// The member, if the ensemble has it.
    pub fn get(self, ensemble: &Ensemble) -> Option<&Member> {
        ensemble.sets.get(self.set)?.members.get(self.member)
    }

    /// The member, which the ensemble must have.
    pub fn member_mut(self, ensemble: &mut Ensemble) -> &mut Member {
        &mut ensemble.sets[self.set].members[self.member]
    }

    /// The plan of the member's set, or the default if it has none.
    pub fn plan(self, ensemble: &Ensemble) -> Plan {
        ensemble.sets[self.set].plan.clone().unwrap_or_default()
    }
}

/// A piece as a user names it.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// One of its notes, by name or by frequency. It is not needed if there is only one piece.
    pub note: Option<Pitch>,
    /// Its set, by name or by number from 1. It is not needed if only one set has the note.
    pub only: Option<String>,
}

impl Choice {
    /// The key that is meant, if a set has it. A frequency means the nearest note, within a quarter tone.
    pub fn note_in(&self, set: &Set) -> Option<Note> {
        match self.note? {
            Pitch::Key(note) | Pitch::Reading(note, _) => {
                set.playable().map(|playable| playable.note).find(|&played| played == note)
            }
            Pitch::Hz(hz) => {
                let off_cents = |playable: &Playable<'_>| cents(hz, playable.finished_hz()).abs();
                let near = set.playable().filter(|playable| off_cents(playable) < 50.0);
                near.min_by_value(off_cents).map(|playable| playable.note)
            }
        }
    }

    /// The index of the set.
    pub fn set_in(&self, ensemble: &Ensemble) -> Result<usize, Error> {
        let is_named = |index: usize, set: &Set| {
            self.only.as_ref().is_none_or(|only| {
                set.name.eq_ignore_ascii_case(only.trim()) || only.trim().parse() == Ok(index + 1)
            })
        };
        let has_note = |set: &Set| self.note.is_none() || self.note_in(set).is_some();
        let named: Vec<_> = (0..ensemble.sets.len())
            .filter(|&index| is_named(index, &ensemble.sets[index]))
            .collect();
        let names: Vec<_> = ensemble.sets.iter().map(|set| set.name.as_str()).collect();
        match named.iter().filter(|&&index| has_note(&ensemble.sets[index])).collect::<Vec<_>>()[..]
        {
            [&only] => Ok(only),
            [] if named.is_empty() => Err(Setting::Only
                .fault(format!("names no set (known: {})", names.join(", ")))
                .into()),
            [] => Err(Setting::Note
                .fault(match self.note {
                    Some(Pitch::Hz(hz)) => format!("{hz} Hz is not near any note of this project"),
                    Some(Pitch::Key(note) | Pitch::Reading(note, _)) => {
                        format!("{note} is not a note of this project")
                    }
                    None => "is needed".into(),
                })
                .into()),
            _ => Err(Error::Unsuited(message![
                format!("has several sets ({}); name one with ", names.join(", ")),
                Setting::Only
            ])),
        }
    }

    /// The piece.
    pub fn piece_in(&self, ensemble: &Ensemble) -> Result<PieceId, Error> {
        let set = self.set_in(ensemble)?;
        let members = &ensemble.sets[set].members;
        let member = match self.note_in(&ensemble.sets[set]) {
            Some(note) => members
                .iter()
                .position(|member| member.playable().any(|playable| playable.note == note)),
            None => (members.len() == 1).then_some(0),
        };
        Ok(PieceId {
            set,
            member: member.ok_or(Setting::Note.fault("is needed, to say which piece"))?,
        })
    }
}

/// How far each piece of a project has come.
#[derive(Debug, Clone, Serialize)]
pub struct ProjectReport {
    /// The pieces, set by set.
    pub pieces: Vec<PieceRow>,
}

/// One piece in a project's list.
#[derive(Debug, Clone, Serialize)]
pub struct PieceRow {
    /// Which member the piece is.
    #[serde(skip)]
    pub id: PieceId,
    /// The name of its set.
    pub set: String,
    /// The notes that it plays.
    pub notes: Vec<Note>,
    /// How far it has come.
    pub state: State,
    /// What its maker wrote on its blank.
    pub blank: Option<String>,
    /// How many rounds of taps it has had.
    pub rounds: usize,
    /// How sharp each tuned partial was in the last of those.
    pub cents: Vec<Option<f64>>,
}

impl PieceRow {
    pub(super) fn of(ensemble: &Ensemble, id: PieceId) -> Self {
        let member = &ensemble.sets[id.set].members[id.member];
        let rounds = member.rounds();
        let heard =
            rounds.last().map(|round| needles(&member.design, &id.plan(ensemble), &round.taps));
        Self {
            id,
            set: ensemble.sets[id.set].name.clone(),
            notes: member.playable().map(|playable| playable.note).collect(),
            state: member.state(),
            blank: member.piece.as_ref().and_then(|piece| piece.blank.as_ref()?.name.clone()),
            rounds: rounds.iter().filter(|round| !round.taps.is_empty()).count(),
            cents: heard.into_iter().flatten().map(|needle| needle.cents).collect(),
        }
    }

    /// The piece's note, or its lowest and highest.
    pub fn title(&self) -> String {
        match self.notes[..] {
            [first, .., last] => format!("{first} to {last}"),
            _ => self.notes.iter().map(Note::to_string).collect(),
        }
    }
}

fn ids(ensemble: &Ensemble) -> impl Iterator<Item = PieceId> {
    ensemble.sets.iter().enumerate().flat_map(|(set, contents)| {
        (0..contents.members.len()).map(move |member| PieceId { set, member })
    })
}

/// Every piece of a project.
pub fn overview(ensemble: &Ensemble) -> ProjectReport {
    ProjectReport { pieces: ids(ensemble).map(|id| PieceRow::of(ensemble, id)).collect() }
}

/// Gives a project the members that some work changed from `before` to `after`, and keeps whatever else was edited
/// meanwhile. It changes nothing, and returns false, if one of those members was edited too.
pub fn take_changes(project: &mut Ensemble, before: &Ensemble, after: &Ensemble) -> bool {
    let changed: Vec<_> = ids(after).filter(|id| id.get(before) != id.get(after)).collect();
    let is_clear = changed.iter().all(|id| id.get(project) == id.get(before));
    for id in changed.into_iter().filter(|_| is_clear) {
        id.member_mut(project).clone_from(&after.sets[id.set].members[id.member]);
    }
    is_clear
}

/// Applies an action to the project at a path, and saves any change. Other runs wait meanwhile.
pub fn update<T>(
    path: &Path,
    host: &Host,
    job: Job<'_>,
    action: impl FnOnce(&mut Ensemble) -> Result<T, Error>,
) -> Result<T, Error> {
    let pending = host
        .is_file(path)
        .then(|| PendingFile::for_document(path, Kind::Ensemble, true, host, job));
    let document = source::document(path, host, job)?;
    let is_project = matches!(document, Document::Ensemble(_));
    let before = source::ensemble_in(path, document, job)?;
    let mut after = before.clone();
    let outcome = action(&mut after).in_file(path)?;
    if after != before {
        let fault = || {
            Error::in_file(
                path,
                "is not a project file, so it cannot keep measurements; plan one first",
            )
        };
        pending
            .filter(|_| is_project)
            .ok_or_else(fault)??
            .save(Document::Ensemble(after.into()))?;
    }
    Ok(outcome)
}

//! Sets of bodies, each with the notes that it plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::check_version;
use crate::invalid::{Invalid, at_most};
use crate::{Design, FORMAT_VERSION, Note, Strike, limits};

/// An ensemble document. It holds every design whole, so the file stands alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ensemble {
    /// Where an editor finds the JSON Schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[serde(deserialize_with = "crate::json::whole_number")]
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    version: u32,
    /// What its maker calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// In order of precedence.
    pub sets: Vec<Set>,
}

/// One instrument.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a set")]
pub struct Set {
    /// Names it in reports.
    pub name: String,
    /// The lowest pitch that it may play, borrowed or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lowest: Option<Note>,
    /// The highest pitch that it may play, borrowed or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest: Option<Note>,
    /// Its bodies.
    pub members: Vec<Member>,
}

/// One body in a set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a member")]
pub struct Member {
    /// The key that plays it; without one, it plays each of its design's contacts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// The body.
    pub design: Design,
}

/// A note that a set has a body for.
#[derive(Debug, Clone, PartialEq)]
pub struct Playable<'a> {
    /// The key.
    pub note: Note,
    /// The body.
    pub design: &'a Design,
    /// Where the key strikes it, if that is given.
    pub strike: Option<Strike>,
}

impl Ensemble {
    /// An ensemble of one set, with no limit on its range.
    pub fn of_one_set(name: String, members: Vec<Member>) -> Self {
        let set = Set { name: name.clone(), lowest: None, highest: None, members };
        Self { schema: None, version: FORMAT_VERSION, name: Some(name), sets: vec![set] }
    }

    /// The design of the median note, which stands for the ensemble where one design is wanted.
    pub fn middle_design(&self) -> Option<&Design> {
        let mut notes: Vec<_> = self.sets.iter().flat_map(Set::playable).collect();
        notes.sort_by_key(|playable| playable.note);
        notes.get(notes.len() / 2).map(|playable| playable.design)
    }

    /// Checks every set and every design in it.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_version(self.version.into())?;
        if self.sets.is_empty() {
            return Err(Invalid::new("sets", "is empty"));
        }
        let members = self.sets.iter().map(|set| set.members.len()).sum();
        at_most("sets[].members", members, limits::MEMBERS)?;
        Invalid::among("sets", &self.sets, Set::validate)
    }
}

impl Playable<'_> {
    /// The frequency that it was tuned to, or else its key's own.
    pub fn hz(&self) -> f64 {
        let contact = self.design.contacts.iter().find(|contact| contact.note == self.note);
        contact.map_or(self.note.hz(440.0), crate::Contact::note_hz)
    }
}

impl Set {
    /// Whether its range lets it play a pitch.
    pub fn allows(&self, note: Note) -> bool {
        self.lowest.is_none_or(|lowest| lowest <= note)
            && self.highest.is_none_or(|highest| note <= highest)
    }

    /// Its notes, in the order of its members.
    pub fn playable(&self) -> impl Iterator<Item = Playable<'_>> {
        self.members.iter().flat_map(Member::playable)
    }

    fn validate(&self) -> Result<(), Invalid> {
        if let (Some(lowest), Some(highest)) = (self.lowest, self.highest)
            && lowest > highest
        {
            return Err(Invalid::new("lowest", format!("{lowest} is above highest, {highest}")));
        }
        if self.members.is_empty() {
            return Err(Invalid::new("members", "is empty"));
        }
        Invalid::among("members", &self.members, Member::validate)
    }
}

impl Member {
    fn playable(&self) -> Vec<Playable<'_>> {
        let design = &self.design;
        let mut contacts = design.contacts.iter().map(|contact| Playable {
            note: contact.note,
            design,
            strike: Some(contact.strike.clone()),
        });
        let Some(note) = self.note else {
            return contacts.collect();
        };
        let own = contacts.find(|contact| contact.note == note);
        vec![own.unwrap_or_else(|| Playable { note, design, strike: design.default_strike() })]
    }

    fn validate(&self) -> Result<(), Invalid> {
        if self.note.is_none() && self.design.contacts.is_empty() {
            return Err(Invalid::new("note", "is missing, and the design has no contacts to play"));
        }
        self.design.validate().map_err(|fault| fault.under("design"))
    }
}

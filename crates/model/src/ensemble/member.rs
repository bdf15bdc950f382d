//! One body in a set, and the notes that it has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Manner, Reach};
use crate::invalid::{Invalid, check_count};
use crate::json::is_default;
use crate::{Contact, Design, Note, NoteName, Piece, State, Strike, limits};

/// One body in a set. Its limits hold as well as the set's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a member")]
pub struct Member {
    /// The key that plays it; without one, it plays each of its design's contacts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// The lowest pitch that it may play, borrowed or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lowest: Option<Note>,
    /// The highest pitch that it may play, borrowed or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest: Option<Note>,
    /// The only names that it may play, in any octave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<NoteName>>,
    /// The most semitones by which a body may be borrowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_shift: Option<u8>,
    /// Whether it is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// How it is played.
    #[serde(default, skip_serializing_if = "is_default")]
    pub playing: Manner,
    /// The pitches that it plays in place of any other body in its set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// The body.
    pub design: Design,
    /// The real piece, once work on it has begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<Box<Piece>>,
}

/// A pitch that is given to one body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an override")]
pub struct Override {
    /// The pitch.
    pub note: Note,
    /// Which of the body's notes, if it has several; the best when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_note: Option<Note>,
    /// Whether it holds outside the limits of the body and its set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beyond_limits: bool,
}

/// A note that a set has a body for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playable<'a> {
    /// The key that plays the note.
    pub note: Note,
    /// The design of the body that sounds the note.
    pub design: &'a Design,
    /// The design's own for that key, if it has one.
    pub contact: Option<&'a Contact>,
}

impl Playable<'_> {
    /// The frequency that the note was tuned to, or else its key's own.
    pub fn hz(&self) -> f64 {
        self.contact.map_or(self.note.default_hz(), Contact::heard_hz)
    }

    /// What a tuner should read from the finished piece. An unknown margin counts as none.
    pub fn finished_hz(&self) -> f64 {
        self.contact
            .map_or(self.hz(), |contact| contact.finished_hz().unwrap_or(contact.heard_hz()))
    }

    /// Where the key strikes the body, if that is given.
    pub fn strike(&self) -> Option<Strike> {
        self.contact.map(|contact| contact.strike.clone()).or_else(|| self.design.default_strike())
    }

    /// The part that is struck.
    pub fn part(&self) -> usize {
        self.strike().and_then(|strike| strike.part).unwrap_or(0)
    }
}

impl Member {
    /// A member with no limits of its own.
    pub fn new(note: Option<Note>, design: Design) -> Self {
        let (lowest, highest, names, most_shift, disabled, playing, overrides) = Default::default();
        Self {
            note,
            lowest,
            highest,
            names,
            most_shift,
            disabled,
            playing,
            overrides,
            design,
            piece: None,
        }
    }

    /// How far the member's real piece has come.
    pub fn state(&self) -> State {
        self.piece.as_ref().map_or(State::Planned, |piece| piece.state)
    }

    /// Whether the member is still to be made, with no blank of its own and no taps.
    pub fn is_unbegun(&self) -> bool {
        !self.disabled
            && self
                .piece
                .as_ref()
                .is_none_or(|piece| piece.blank.is_none() && piece.rounds.is_empty())
    }

    /// Whether the real piece has been cut and tapped, so that the design follows that piece.
    pub fn is_cut(&self) -> bool {
        matches!(self.state(), State::Roughed | State::Finished)
    }

    /// The rounds of taps on the member's real piece, the earliest first.
    pub fn rounds(&self) -> &[crate::Round] {
        self.piece.as_ref().map_or(&[], |piece| &piece.rounds)
    }

    /// The design that the plan had for the member.
    pub fn planned(&self) -> &Design {
        self.piece.as_ref().map_or(&self.design, |piece| &piece.planned)
    }

    /// The member's real piece, which is begun if it has none.
    pub fn piece_mut(&mut self) -> &mut Piece {
        self.piece.get_or_insert_with(|| Piece::new(self.design.clone()).into())
    }

    /// The limits that the member itself puts on its pitches.
    pub fn reach(&self) -> Reach<'_> {
        let &Self { lowest, highest, most_shift, .. } = self;
        Reach { lowest, highest, names: self.names.as_deref(), most_shift }
    }

    /// The member's note, or else those of its design's contacts.
    pub fn playable(&self) -> impl Iterator<Item = Playable<'_>> {
        let design = &self.design;
        let named = self.note.map(|note| {
            let contact = design.contacts.iter().find(|contact| contact.note == note);
            Playable { note, design, contact }
        });
        let contacts = design.contacts.iter().filter(|_| self.note.is_none());
        contacts
            .map(move |contact| Playable { note: contact.note, design, contact: Some(contact) })
            .chain(named)
    }

    /// Replaces its design. One with a single note is played by the key of `note`.
    pub fn redesign(&mut self, design: Design, note: Note) {
        if let Some(piece) =
            self.piece.as_mut().filter(|_| design.mechanics() != self.design.mechanics())
        {
            piece.recut(&design);
        }
        self.note = Some(note).filter(|_| design.contacts.len() <= 1);
        self.design = design;
        let notes: Vec<_> = self.playable().map(|playable| playable.note).collect();
        self.overrides.retain(|entry| entry.source_note.is_none_or(|note| notes.contains(&note)));
    }

    /// Moves the place where one of its notes is struck.
    pub fn aim(&mut self, note: Note, strike: Strike) {
        let contacts = &mut self.design.contacts;
        let index = contacts.iter().position(|contact| contact.note == note).unwrap_or(0);
        match contacts.get_mut(index) {
            Some(contact) => contact.strike = strike,
            None => self.design.strike = Some(strike),
        }
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        if self.note.is_none() && self.design.contacts.is_empty() {
            return Err(Invalid::new("note", "is missing, and the design has no contacts to play"));
        }
        self.reach().validate()?;
        self.playing.validate()?;
        self.design.validate().map_err(|fault| fault.under("design"))?;
        self.piece
            .iter()
            .try_for_each(|piece| piece.validate())
            .map_err(|fault| fault.under("piece"))?;
        check_count("overrides", self.overrides.len(), limits::LISTED)?;
        Invalid::among("overrides", &self.overrides, |entry| match entry.source_note {
            Some(note) if self.playable().all(|playable| playable.note != note) => {
                Err(Invalid::new("source_note", format!("{note} is not a note of this body")))
            }
            _ => Ok(()),
        })
    }
}

//! One instrument of an ensemble.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Manner, Member, Override, Playable, Reach};
use crate::invalid::{Invalid, check_count, within};
use crate::json::is_default;
use crate::{Note, NoteName, Plan, limits};

/// One instrument.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// The tracks that it is given, from 1. A set with neither tracks nor channels plays those
    /// that no set is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<u16>,
    /// The channels that it is given, from 1 to 16.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<u8>,
    /// How it is to be made, if it was planned as one instrument.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// Its bodies.
    pub members: Vec<Member>,
}

impl Set {
    /// A set with no limits on its pitches.
    pub fn new(name: String, members: Vec<Member>) -> Self {
        Self { name, members, ..Self::default() }
    }

    /// The limits that the set itself puts on its pitches.
    pub fn reach(&self) -> Reach<'_> {
        let &Self { lowest, highest, most_shift, .. } = self;
        Reach { lowest, highest, names: self.names.as_deref(), most_shift }
    }

    /// The set's notes, in the order of its members.
    pub fn playable(&self) -> impl Iterator<Item = Playable<'_>> {
        self.members.iter().flat_map(Member::playable)
    }

    /// The lowest and the highest note that it has a body for.
    pub fn span(&self) -> Option<[Note; 2]> {
        let notes = || self.playable().map(|playable| playable.note);
        Some([notes().min()?, notes().max()?])
    }

    /// The index of the first member that a pitch is given to, and how.
    pub fn override_of(&self, note: Note) -> Option<(usize, Override)> {
        self.members.iter().enumerate().find_map(|(index, member)| {
            Some((index, *member.overrides.iter().find(|entry| entry.note == note)?))
        })
    }

    /// Gives a pitch to one member, or leaves it to the rules.
    pub fn set_override(&mut self, note: Note, given: Option<(usize, Override)>) {
        for (index, member) in self.members.iter_mut().enumerate() {
            member.overrides.retain(|entry| entry.note != note);
            member.overrides.extend(given.filter(|given| given.0 == index).map(|given| given.1));
        }
    }

    /// Checks the set, and every design in it.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.reach().validate()?;
        self.playing.validate()?;
        self.plan.iter().try_for_each(Plan::validate).map_err(|fault| fault.under("plan"))?;
        check_count("tracks", self.tracks.len(), limits::LISTED)?;
        check_count("channels", self.channels.len(), limits::LISTED)?;
        self.tracks.iter().try_for_each(|&track| within("tracks", track.into(), limits::TRACK))?;
        self.channels
            .iter()
            .try_for_each(|&channel| within("channels", channel.into(), limits::CHANNEL))?;
        if self.members.is_empty() {
            return Err(Invalid::new("members", "is empty"));
        }
        Invalid::among("members", &self.members, Member::validate)
    }
}

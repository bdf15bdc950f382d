//! Sets of bodies, each with the notes that it plays.

mod member;
mod merging;
mod mix;
mod reach;
mod rules;
mod set;

pub use member::{Member, Override, Playable};
pub use mix::TrackMix;
pub use reach::Reach;
pub use rules::{Fit, Manner, PitchFrom, Rules};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use set::Set;

use crate::invalid::{Invalid, check_count};
use crate::json::is_default;
use crate::version::check_version;
use crate::{Design, Effects, FORMAT_VERSION, Macros, limits};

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
    /// The MIDI file that the studio opens with it. A relative path starts from this file's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// How pitches find their bodies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// What is done to the whole. Those that are absent are the middle note's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Effects,
    /// The size, ring, hardness and place of every body, on top of each design's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub macros: Macros,
    /// The level, pan, mute and solo of the score's tracks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mix: Vec<TrackMix>,
    /// The sets. Where two suit a note equally, the earlier plays it.
    pub sets: Vec<Set>,
}

impl Default for Ensemble {
    /// An ensemble with no sets, which is not yet valid.
    fn default() -> Self {
        let (schema, name, score, rules, effects, macros, mix, sets) = Default::default();
        Self { schema, version: FORMAT_VERSION, name, score, rules, effects, macros, mix, sets }
    }
}

impl Ensemble {
    /// An ensemble of one set, with no limit on its range.
    pub fn of_one_set(name: String, members: Vec<Member>) -> Self {
        Self { sets: vec![Set::new(name.clone(), members)], name: Some(name), ..Self::default() }
    }

    /// The design of the median note, which stands for the ensemble where one design is wanted.
    pub fn middle_design(&self) -> Option<&Design> {
        let mut notes: Vec<_> = self.sets.iter().flat_map(Set::playable).collect();
        notes.sort_by_key(|playable| playable.note);
        notes.get(notes.len() / 2).map(|playable| playable.design)
    }

    /// The ensemble's first body for a note.
    pub fn design_of(&self, note: crate::Note) -> Option<&Design> {
        self.sets
            .iter()
            .flat_map(Set::playable)
            .find(|playable| playable.note == note)
            .map(|playable| playable.design)
    }

    /// The ensemble's effects, with any that they lack taken from its middle note.
    pub fn all_effects(&self) -> Effects {
        self.effects.clone().or(self.middle_design().map(Design::effects).unwrap_or_default())
    }

    /// The mix of one of the score's tracks.
    pub fn mix_of(&self, track: u16) -> TrackMix {
        self.mix.iter().copied().find(|mix| mix.track == track).unwrap_or(TrackMix::plain(track))
    }

    /// Replaces the mix of a track.
    pub fn set_mix(&mut self, mix: TrackMix) {
        self.mix.retain(|other| other.track != mix.track);
        self.mix.extend((mix != TrackMix::plain(mix.track)).then_some(mix));
        self.mix.sort_by_key(|mix| mix.track);
    }

    /// Whether a track is muted, or is not among those that are heard alone.
    pub fn silences(&self, track: u16) -> bool {
        let mix = self.mix_of(track);
        mix.mute || (!mix.solo && self.mix.iter().any(|other| other.solo))
    }

    /// Checks every set and every design in it.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_version(self.version.into())?;
        if self.sets.is_empty() {
            return Err(Invalid::new("sets", "is empty"));
        }
        let members = self.sets.iter().map(|set| set.members.len()).sum();
        check_count("sets[].members", members, limits::MEMBERS)?;
        self.rules.validate().map_err(|fault| fault.under("rules"))?;
        self.macros.validate()?;
        check_count("mix", self.mix.len(), limits::LISTED)?;
        Invalid::among("mix", &self.mix, TrackMix::validate)?;
        Invalid::among("sets", &self.sets, Set::validate)?;
        self.all_effects().validate().map_err(|fault| fault.under("effects"))
    }
}

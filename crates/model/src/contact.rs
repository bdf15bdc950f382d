//! The notes that a design plays, and the pitches that its modes were tuned towards.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within};
use crate::{Body, ModeName, Note, Strike, json, limits};

/// One note that a body plays.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a contact")]
pub struct Contact {
    /// The key that plays it.
    pub note: Note,
    /// The frequency of that note, in the tuning that it was made for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz: Option<f64>,
    /// How much of that frequency is a margin, left for finishing by hand. Unknown when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin_cents: Option<f64>,
    /// Where that key strikes.
    pub strike: Strike,
    /// What its modes were tuned towards; only a solve says whether they are there.
    #[serde(default)]
    pub targets: Vec<Target>,
}

/// The pitch that one mode should have.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a target")]
pub struct Target {
    /// Counted from 1, among a bar's vertical modes, a plate's transverse ones, a beam's bending ones,
    /// or all of any other body's. Beside a name, it is the mode's place among all of them.
    #[serde(deserialize_with = "json::whole_number")]
    pub mode: usize,
    /// The mode's name, if it is not among those that are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<ModeName>,
    /// On a bar, its number among the modes that bend the bar lengthwise. A bar that is tuned by its
    /// lowest vertical modes, with none skipped, needs no such numbers. Over a cavity, its number among the
    /// modes of the lid alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<usize>,
    /// The frequency.
    pub hz: f64,
    /// If it was tuned in air, the pitch there that this frequency in vacuum gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz_in_air: Option<f64>,
    /// The level that was asked for at the blow. Only the differences between a note's targets count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level_db: Option<f64>,
    /// The time that was asked for it to fall by 60 dB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t60_s: Option<f64>,
}

impl Target {
    /// A frequency in vacuum for one mode.
    pub fn new(mode: usize, hz: f64) -> Self {
        Self { mode, name: None, partial: None, hz, hz_in_air: None, level_db: None, t60_s: None }
    }

    /// What a tuner should read from the real piece.
    pub fn heard_hz(&self) -> f64 {
        self.hz_in_air.unwrap_or(self.hz)
    }
}

impl Contact {
    /// The frequency of its note. Where none is stored, that is its first target if the key is the
    /// nearest to it, and otherwise the key's own.
    pub fn note_hz(&self) -> f64 {
        let first_hz = self.targets.first().map(|target| target.hz);
        let named = first_hz.filter(|&hz| Note::naming(hz).0 == self.note);
        self.hz.or(named).unwrap_or(self.note.default_hz())
    }

    /// What a tuner should read for that note from the real piece.
    pub fn heard_hz(&self) -> f64 {
        self.note_hz() * self.air_ratio()
    }

    /// What a tuner should read for the note once the piece is finished, if its margin is known.
    pub fn finished_hz(&self) -> Option<f64> {
        Some(self.heard_hz() / crate::ratio_of(self.margin_cents?))
    }

    /// The note's frequency over its first target's. A bell's note need not be any of its modes.
    pub fn note_over_first_target(&self) -> f64 {
        self.targets.first().map_or(1.0, |first| self.note_hz() / first.hz)
    }

    /// The note's pitch in air over that in vacuum, if it was tuned in air, and otherwise 1.
    fn air_ratio(&self) -> f64 {
        self.targets.first().map_or(1.0, |first| first.heard_hz() / first.hz)
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Invalid> {
        self.strike.validate(body).map_err(|fault| fault.under("strike"))?;
        crate::within_if_given("hz", self.hz, limits::FREQUENCY_HZ)?;
        crate::within_if_given("margin_cents", self.margin_cents, limits::MARGIN_CENTS)?;
        Invalid::among("targets", &self.targets, |target| {
            within("mode", target.mode as f64, 1.0..=limits::TABLE_MODES as f64)?;
            let partial = target.partial.map(|number| number as f64);
            crate::within_if_given("partial", partial, 1.0..=limits::TABLE_MODES as f64)?;
            crate::within_if_given("hz_in_air", target.hz_in_air, limits::FREQUENCY_HZ)?;
            crate::within_if_given("level_db", target.level_db, limits::GAIN_DB)?;
            crate::within_if_given("t60_s", target.t60_s, limits::T60_S)?;
            within("hz", target.hz, limits::FREQUENCY_HZ)
        })
    }
}

//! How a design is played, heard and seen. None of it changes a mode.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within, within_if_given};
use crate::json::{is_default, named_enum};
use crate::{Macros, limits};

/// How a design is played and heard.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Sound {
    /// The mallets that suit it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mallet: Option<Mallet>,
    /// The mass of their heads; one that suits the body when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mallet_g: Option<f64>,
    /// The Hertz stiffness of their heads in N/m^1.5, on every key; that of their kind when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mallet_stiffness: Option<f64>,
    /// What plays it; when absent, a pluck for a wire, breath for a pipe, and otherwise a strike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Tool>,
    /// How hard or fast it is played when no key gives that, from 0 to 1; 0.8 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity: Option<f64>,
    /// What lands on it when a note ends; nothing when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damper: Option<Damper>,
    /// How hard a bow or a rub presses, from 0 to 1; 0.5 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressure: Option<f64>,
    /// Whether a bow is a train of small impacts, with no friction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_contact: bool,
    /// The repeat tool's blows a second; 10 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<f64>,
    /// How many times a second a bow or a rub travels round a round body; 0 for a bow and 0.5 for a rub when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns_per_second: Option<f64>,
    /// The radius of the area that the region tool strikes; an eighth of the body's size when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_mm: Option<f64>,
    /// Its size, ring, hardness and place, as a player has turned them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub macros: Macros,
    /// The left and the right, from the middle of the design's bounding box. When absent they are
    /// close by, above a bar's middle or beyond the place that is struck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ears_mm: Option<[[f64; 3]; 2]>,
    /// How far each pair of a round body's equal modes is split, so that it beats. When absent it is 5, or 0
    /// for a nonlinear design.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unevenness_cents: Option<f64>,
    /// What is done to the sound after the ears.
    #[serde(default, skip_serializing_if = "Effects::is_empty")]
    pub effects: Effects,
}

named_enum! {
    /// A mallet's head: yarn, rubber, plastic or metal.
    Mallet "mallet" { Soft "soft", Medium "medium", Hard "hard", Metal "metal" }
}

named_enum! {
    /// What sets a body ringing.
    Tool "tool" {
        Strike "strike", Repeat "repeat", Pluck "pluck", Bow "bow",
        Rub "rub", Sustain "sustain", Sweep "sweep", Region "region", Blow "blow"
    }
}

named_enum! {
    /// A damper, which stops a note when it ends.
    Damper "damper" { Finger "finger", Felt "felt" }
}

/// The output chain, in its order. Each is off when absent, but with neither `reverb` nor `room` the sound
/// is heard in a small room.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Effects {
    /// Sound this far below the loudest is shut out, such as −50.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate_db: Option<f64>,
    /// Below this it falls by 12 dB an octave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low_cut_hz: Option<f64>,
    /// Above this it falls by 12 dB an octave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_cut_hz: Option<f64>,
    /// The reverb's share of the power, from 0 to 1. With 0 there is no room at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverb: Option<f64>,
    /// The time in which the reverb falls by 60 dB; 1.8 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverb_s: Option<f64>,
    /// A sound file of a room's impulse response. A relative path starts from the design's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// The room's share of the power; 1 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room_mix: Option<f64>,
}

/// The layers of the studio's picture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct View {
    /// The body's motion.
    pub motion: Layer,
    /// The pressure within its resonators.
    pub cavity: Layer,
    /// The pressure that it radiates.
    pub field: Layer,
}

/// One layer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a layer")]
pub struct Layer {
    /// Whether it is drawn.
    pub shown: bool,
    /// How strongly the layer is drawn, from 0 to 8.
    pub exposure: f64,
}

impl Tool {
    /// Whether the tool goes on until it is let go.
    pub fn is_continuous(self) -> bool {
        !matches!(self, Self::Strike | Self::Pluck | Self::Region)
    }
}

impl Sound {
    /// The unevenness of a linear design that gives none. It makes a bowl beat about once a second.
    pub const UNEVENNESS_CENTS: f64 = 5.0;
    /// The velocity of a design that gives none.
    pub const VELOCITY: f64 = 0.8;

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        within_if_given("mallet_g", self.mallet_g, limits::MALLET_G)?;
        within_if_given("mallet_stiffness", self.mallet_stiffness, limits::MALLET_STIFFNESS)?;
        within_if_given("unevenness_cents", self.unevenness_cents, limits::UNEVENNESS_CENTS)?;
        within_if_given("velocity", self.velocity, 0.0..=1.0)?;
        within_if_given("pressure", self.pressure, 0.0..=1.0)?;
        within_if_given("per_second", self.per_second, limits::PER_SECOND)?;
        within_if_given("turns_per_second", self.turns_per_second, limits::TURNS_PER_SECOND)?;
        within_if_given("radius_mm", self.radius_mm, limits::SIZE_MM)?;
        self.macros.validate()?;
        let mut coordinates = self.ears_mm.iter().flatten().flatten();
        coordinates.try_for_each(|&mm| within("ears_mm", mm, limits::EAR_MM))?;
        self.effects.validate().map_err(|fault| fault.under("effects"))
    }
}

impl Effects {
    /// The reverb's time, unless one is given.
    pub const REVERB_S: f64 = 1.8;

    /// Whether none is given.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The effects with any that they lack taken from others.
    #[must_use]
    pub fn or(self, others: Self) -> Self {
        Self {
            gate_db: self.gate_db.or(others.gate_db),
            low_cut_hz: self.low_cut_hz.or(others.low_cut_hz),
            high_cut_hz: self.high_cut_hz.or(others.high_cut_hz),
            reverb: self.reverb.or(others.reverb),
            reverb_s: self.reverb_s.or(others.reverb_s),
            room: self.room.or(others.room),
            room_mix: self.room_mix.or(others.room_mix),
        }
    }

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        within_if_given("gate_db", self.gate_db, limits::GATE_DB)?;
        within_if_given("low_cut_hz", self.low_cut_hz, limits::CUT_HZ)?;
        within_if_given("high_cut_hz", self.high_cut_hz, limits::CUT_HZ)?;
        if self.low_cut_hz.zip(self.high_cut_hz).is_some_and(|(low, high)| low > high) {
            return Err(Invalid::new("low_cut_hz", "is above the high cut, so nothing would pass"));
        }
        within_if_given("reverb", self.reverb, 0.0..=1.0)?;
        within_if_given("reverb_s", self.reverb_s, limits::REVERB_S)?;
        within_if_given("room_mix", self.room_mix, 0.0..=1.0)
    }
}

impl Default for View {
    fn default() -> Self {
        let [motion, cavity, field] =
            [true, true, false].map(|shown| Layer { shown, exposure: 2.5 });
        Self { motion, cavity, field }
    }
}

impl View {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        let layers = [("motion", self.motion), ("cavity", self.cavity), ("field", self.field)];
        layers.into_iter().try_for_each(|(name, layer)| {
            within("exposure", layer.exposure, limits::EXPOSURE).map_err(|fault| fault.under(name))
        })
    }
}

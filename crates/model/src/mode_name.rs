//! How a person points at a mode: by its name, or by its number.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::invalid::{Invalid, within};
use crate::json::{self, named_enum};
use crate::limits;

named_enum! {
    /// The modes of a body that share a name.
    Family "mode name" {
        Long "long", Cross "cross", Twist "twist", Bending "bending", Sideways "sideways",
        Lengthwise "lengthwise", Oval "oval", InPlane "in-plane", Hum "hum", Prime "prime",
        Tierce "tierce", Quint "quint", Nominal "nominal"
    }
}

/// A mode's name, such as `twist` for the lowest of a family and `twist-2` for the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModeName {
    /// The family that the mode belongs to.
    pub family: Family,
    /// The mode's place in its family, from 1.
    pub rank: usize,
}

/// One mode of a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ModeChoice {
    /// Counted from 1, among a plate's transverse modes, a beam's or a bar's bending ones, or all of
    /// any other body's.
    Number(usize),
    /// The name that `solve` gives the mode.
    Name(ModeName),
}

/// The mode that gives a body its note.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a note's mode, such as {"mode": 2}"#)]
pub struct NoteMode {
    /// The mode, by its number or its name.
    pub mode: ModeChoice,
    /// Whether the note is heard an octave below the mode, as a bell's strike note is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub octave_below: bool,
}

impl NoteMode {
    /// The mode's frequency over the note's.
    pub fn ratio(self) -> f64 {
        if self.octave_below { 2.0 } else { 1.0 }
    }

    pub(crate) fn validate(self) -> Result<(), Invalid> {
        let (ModeChoice::Number(place) | ModeChoice::Name(ModeName { rank: place, .. })) =
            self.mode;
        within("mode", place as f64, 1.0..=limits::TABLE_MODES as f64)
    }
}

impl ModeChoice {
    /// The mode's number, unless it is given by name.
    pub fn number(self) -> Option<usize> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl fmt::Display for ModeName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rank {
            1 => self.family.fmt(out),
            rank => write!(out, "{}-{rank}", self.family),
        }
    }
}

impl FromStr for ModeName {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let ranked =
            typed.rsplit_once('-').and_then(|(word, rank)| Some((word, rank.parse().ok()?)));
        match ranked.unwrap_or((typed, 1)) {
            (word, 0) => Err(format!("the {word} modes are counted from 1")),
            (word, rank) => Ok(Self { family: word.parse()?, rank }),
        }
    }
}

impl Serialize for ModeName {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for ModeName {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        String::deserialize(source)?.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for ModeName {
    fn schema_name() -> Cow<'static, str> {
        "ModeName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A mode's name, such as `tierce`, `twist` or `in-plane-2`.",
            "type": "string",
        })
    }
}

impl fmt::Display for ModeChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Name(name) => name.fmt(out),
        }
    }
}

impl FromStr for ModeChoice {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match typed.trim() {
            word if word.starts_with(char::is_alphabetic) => word.parse().map(Self::Name),
            digits => digits
                .parse()
                .map(Self::Number)
                .map_err(|_| "must be a mode's number or its name, such as 2 or twist".to_string()),
        }
    }
}

impl<'de> Deserialize<'de> for ModeChoice {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a mode's number or its name")]
        enum Given {
            Number(#[serde(deserialize_with = "json::whole_number")] usize),
            Name(String),
        }
        match Given::deserialize(source)? {
            Given::Number(number) => Ok(Self::Number(number)),
            Given::Name(word) => word.parse().map_err(de::Error::custom),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_reads_back_as_it_is_written() {
        for typed in ["twist", "in-plane", "in-plane-2", "oval-12", "7"] {
            assert_eq!(typed.parse::<ModeChoice>().unwrap().to_string(), typed);
        }
        assert_eq!("long-1".parse(), Ok(ModeName { family: Family::Long, rank: 1 }));
    }

    #[test]
    fn a_wrong_name_is_refused_with_the_nearest() {
        assert!("tierse".parse::<ModeChoice>().unwrap_err().contains("tierce"));
        for typed in ["oval-0", "-1", "1.5", ""] {
            assert!(typed.parse::<ModeChoice>().is_err(), "{typed}");
        }
    }
}

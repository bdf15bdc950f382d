//! Keys, pitches and the way people type them.

use std::fmt::{self, Display};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::named_scales::scale_names;
use crate::{limits, within};

const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const A4: f64 = 69.0;
/// The reference pitch, unless a tuning gives another.
pub const DEFAULT_A4_HZ: f64 = 440.0;

/// The interval from `reference_hz` up to `hz`.
pub fn cents(hz: f64, reference_hz: f64) -> f64 {
    1200.0 * (hz / reference_hz).log2()
}

/// The ratio of frequencies that an interval spans.
pub fn ratio_of(cents: f64) -> f64 {
    (cents / 1200.0).exp2()
}

/// A MIDI key, 0 to 127. C4 is 60.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Note(u8);

impl Note {
    /// The key with this number, if there is one.
    pub fn new(number: i64) -> Option<Self> {
        u8::try_from(number).ok().filter(|&number| number < 128).map(Self)
    }

    /// The key nearest to a frequency; the first or last, beyond the keyboard.
    pub fn nearest(hz: f64, a4_hz: f64) -> Self {
        Self((A4 + cents(hz, a4_hz) / 100.0).round().clamp(0.0, 127.0) as u8)
    }

    /// Every key, rising.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..128).map(Self)
    }

    /// The key's name without its octave.
    pub fn name(self) -> NoteName {
        NoteName(self.0 % 12)
    }

    /// The key's MIDI number.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The key's frequency in equal temperament.
    pub fn hz(self, a4_hz: f64) -> f64 {
        a4_hz * ((f64::from(self.0) - A4) / 12.0).exp2()
    }

    /// The key's frequency in equal temperament at [`DEFAULT_A4_HZ`].
    pub fn default_hz(self) -> f64 {
        self.hz(DEFAULT_A4_HZ)
    }

    /// The key nearest to a frequency at that pitch, and the cents from it up to the frequency.
    pub fn naming(hz: f64) -> (Self, f64) {
        let note = Self::nearest(hz, DEFAULT_A4_HZ);
        (note, cents(hz, note.default_hz()))
    }

    /// Semitones from `other` up to this key.
    pub fn above(self, other: Self) -> i32 {
        i32::from(self.0) - i32::from(other.0)
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{}{}", self.name(), i32::from(self.0 / 12) - 1))
    }
}

impl FromStr for Note {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let text = typed.trim().to_uppercase();
        let number = text.parse().ok().or_else(|| number_of_name(&text)).ok_or_else(|| {
            format!(
                "{typed:?} is not a note; write a name such as A4, C#5 or Bb3, or a MIDI number"
            )
        })?;
        Self::new(number)
            .ok_or_else(|| format!("{typed:?} is outside the limits, C-1 (0) to G9 (127)"))
    }
}

fn number_of_name(name: &str) -> Option<i64> {
    let (letter, rest) = name.split_at_checked(1)?;
    let natural = NAMES.iter().position(|&known| known == letter)? as i64;
    let (shift, octave) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['B', '♭'])) {
        (Some(octave), _) => (1, octave),
        (_, Some(octave)) => (-1, octave),
        _ => (0, rest),
    };
    Some(12 * (i64::from(octave.parse::<i8>().ok()?) + 1) + natural + shift)
}

impl JsonSchema for Note {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Note".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A MIDI number, or a name such as A4, C#5 or Bb3. C4 is 60.",
            "type": ["integer", "string"], "minimum": 0, "maximum": 127
        })
    }
}

impl TryFrom<Value> for Note {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match (value.as_str(), value.as_f64()) {
            (Some(name), _) => name.parse(),
            (_, Some(number)) => number.to_string().parse(),
            _ => value.to_string().parse(),
        }
    }
}

/// A note's name in every octave, such as C, F# or Bb.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct NoteName(u8);

impl NoteName {
    /// The name that is some semitones higher.
    pub(crate) fn raised(self, semitones: u8) -> Self {
        Self((self.0 + semitones) % 12)
    }

    /// All twelve, from C.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).map(Self)
    }
}

impl Display for NoteName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(NAMES[usize::from(self.0)])
    }
}

impl FromStr for NoteName {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let name = typed.trim().to_uppercase();
        let is_bare = !name.ends_with(|last: char| last.is_ascii_digit() || "+-".contains(last));
        let number = number_of_name(&(name + "4")).filter(|_| is_bare);
        number.map(|number| Self((number % 12) as u8)).ok_or_else(|| {
            format!("{typed:?} is not a note's name; write one such as A, C# or Bb, with no octave")
        })
    }
}

impl TryFrom<String> for NoteName {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl From<NoteName> for String {
    fn from(name: NoteName) -> Self {
        name.to_string()
    }
}

/// A target as typed: a key, or a frequency such as `440hz`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pitch {
    /// A key in equal temperament.
    Key(Note),
    /// A frequency, which the reference pitch does not move.
    Hz(f64),
    /// A tuner's reading: a key, and the cents above it.
    Reading(Note, f64),
}

impl Pitch {
    /// The pitch's frequency.
    pub fn hz(self, a4_hz: f64) -> f64 {
        match self {
            Self::Key(note) => note.hz(a4_hz),
            Self::Hz(hz) => hz,
            Self::Reading(note, cents) => note.hz(a4_hz) * ratio_of(cents),
        }
    }

    /// The key that plays the pitch.
    pub fn note(self, a4_hz: f64) -> Note {
        match self {
            Self::Key(note) | Self::Reading(note, _) => note,
            Self::Hz(hz) => Note::nearest(hz, a4_hz),
        }
    }
}

impl FromStr for Pitch {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let text = typed.trim().to_lowercase();
        if let Some((note, cents)) = reading(&text) {
            within("", cents, limits::MARGIN_CENTS)
                .map_err(|fault| format!("{typed:?} has too many cents: {}", fault.cause))?;
            return Ok(Self::Reading(note, cents));
        }
        let Some(number) = text.strip_suffix("hz") else {
            let hint = if text.parse::<f64>().is_ok() {
                format!("; for a frequency, write {text}hz")
            } else {
                String::new()
            };
            return typed.parse().map(Self::Key).map_err(|cause| cause + &hint);
        };
        let hz = number.trim().parse().map_err(|_| format!("{typed:?} is not a frequency"))?;
        within("", hz, limits::FREQUENCY_HZ).map_err(|fault| fault.cause)?;
        Ok(Self::Hz(hz))
    }
}

/// A note's name and its cents, such as `a2+12`. The dash of octave −1 follows a letter, and not a digit.
fn reading(text: &str) -> Option<(Note, f64)> {
    let (name, cents) = text.split_at(text.rfind(['+', '-'])?);
    let is_named =
        name.starts_with(char::is_alphabetic) && name.trim_end().ends_with(char::is_numeric);
    Some((name.parse().ok().filter(|_| is_named)?, cents.parse().ok()?))
}

/// Reads a list of pitches and inclusive ranges, such as `C3..C6`, `C4,E4,G4` or `C4..C6:pentatonic`.
pub fn parse_notes(typed: &str) -> Result<Vec<Pitch>, String> {
    let mut pitches = Vec::new();
    for item in typed.split(',') {
        if let Some((first, rest)) = item.split_once("..") {
            let (last, scale) = rest.split_once(':').unwrap_or((rest, "chromatic"));
            let [first, last]: [Note; 2] = [first.parse()?, last.parse()?];
            let span = first.min(last)..=first.max(last);
            let names = scale_names(scale, span.start().name())?;
            let is_wanted = |note: &Note| span.contains(note) && names.contains(&note.name());
            pitches.extend(Note::all().filter(is_wanted).map(Pitch::Key));
        } else {
            pitches.push(
                item.parse().map_err(|cause| format!("{cause} (a range is written C3..C6)"))?,
            );
        }
    }
    Ok(pitches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_musicians_type_them() {
        let cases = [
            ("A4", 69),
            ("c#5", 73),
            ("Bb3", 58),
            ("bb3", 58),
            ("b3", 59),
            ("E♭4", 63),
            (" 60 ", 60),
            ("C-1", 0),
            ("Cb4", 59),
        ];
        for (typed, number) in cases {
            assert_eq!(typed.parse(), Ok(Note(number)), "{typed}");
        }
        for typed in ["X4", "", "C", "G#9", "128", "-1", "é4", "60.5"] {
            assert!(typed.parse::<Note>().is_err(), "{typed}");
        }
    }

    #[test]
    fn every_key_reads_back_from_its_name_and_its_frequency() {
        for note in (0..128).map(Note) {
            assert_eq!(note.to_string().parse(), Ok(note));
            assert_eq!(Note::nearest(note.hz(442.0), 442.0), note);
        }
        assert!((Note(60).hz(440.0) - 261.6256).abs() < 1e-4);
    }

    #[test]
    fn lists_mix_ranges_names_and_frequencies() {
        let key = |number| Pitch::Key(Note(number));
        assert_eq!(
            parse_notes("C4..D4, G4,431.5 Hz"),
            Ok(vec![key(60), key(61), key(62), key(67), Pitch::Hz(431.5)])
        );
        assert!(parse_notes("nanhz").is_err());
    }
}

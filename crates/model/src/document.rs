//! Design and ensemble files, to and from bytes.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Design, Ensemble, Invalid, json};

/// The format version that this release writes, and the highest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The contents of a file.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Document {
    /// One body.
    Design(Box<Design>),
    /// Sets of bodies.
    Ensemble(Box<Ensemble>),
}

/// Read before the rest, since a later version may hold keys that this one does not know.
#[derive(Deserialize)]
#[serde(expecting = "a design or an ensemble")]
struct Heading {
    version: Option<Value>,
    sets: Option<IgnoredAny>,
}

impl Document {
    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::Design(design) => design.validate(),
            Self::Ensemble(ensemble) => ensemble.validate(),
        }
    }

    /// Reads and validates a file: UTF-8, or UTF-16 with a byte-order mark.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err(Invalid::new("", "not UTF-8 text; save it as JSON in UTF-8"));
        }
        let syntax = |error: serde_json::Error| {
            let hint =
                if error.is_syntax() { " (it allows no comments or trailing commas)" } else { "" };
            Invalid::new("", format!("not valid JSON{hint}: {error}"))
        };
        serde_json::from_str::<IgnoredAny>(&text).map_err(syntax)?;
        let heading: Heading = json::from_text(&text)?;
        if let Some(version) = heading.version.as_ref().and_then(Value::as_u64) {
            check_version(version)?;
        }

        if heading.sets.is_some() {
            let ensemble: Ensemble = json::from_text(&text)?;
            ensemble.validate().map(|()| Self::Ensemble(ensemble.into()))
        } else {
            let design: Design = json::from_text(&text)?;
            design.validate().map(|()| Self::Design(Box::new(design)))
        }
    }

    /// The JSON Schemas of a design and of an ensemble, for editors to complete and check them.
    pub fn schemas() -> [schemars::Schema; 2] {
        // Editors know this draft best.
        let generator = || schemars::generate::SchemaSettings::draft07().into_generator();
        [
            generator().into_root_schema_for::<Design>(),
            generator().into_root_schema_for::<Ensemble>(),
        ]
    }

    /// Indented JSON, with each list of numbers on one line.
    pub fn to_json(&self) -> String {
        let indented = serde_json::to_string_pretty(self).expect("documents have string keys");
        let is_number = |line: &str| line.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let (mut text, mut previous) = (String::new(), "");
        for line in indented.lines() {
            let bare = line.trim_start();
            if is_number(bare) || is_number(previous) {
                text.push_str(if previous.ends_with(',') { " " } else { "" });
                text.push_str(bare);
            } else {
                text.push_str(if previous.is_empty() { "" } else { "\n" });
                text.push_str(line);
            }
            previous = bare;
        }
        text + "\n"
    }
}

pub(crate) fn check_version(version: u64) -> Result<(), Invalid> {
    if version == u64::from(FORMAT_VERSION) {
        return Ok(());
    }
    let cause = format!("{version} is not known to this release, which reads {FORMAT_VERSION}");
    Err(Invalid::new("version", cause))
}

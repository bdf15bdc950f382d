//! Design, ensemble and scene files, to and from bytes.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::version::check_version;
use crate::{Design, Ensemble, Invalid, Scene, json, length};

/// The contents of a file.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Document {
    /// One body.
    Design(Box<Design>),
    /// Sets of bodies.
    Ensemble(Box<Ensemble>),
    /// Bodies that move.
    Scene(Box<Scene>),
}

/// Read before the rest, since a later version may hold keys that this one does not know.
#[derive(Deserialize)]
#[serde(expecting = "a design, an ensemble or a scene")]
struct Heading {
    version: Option<Value>,
    sets: Option<IgnoredAny>,
    things: Option<IgnoredAny>,
}

impl Document {
    /// `design`, `ensemble` or `scene`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Design(_) => "design",
            Self::Ensemble(_) => "ensemble",
            Self::Scene(_) => "scene",
        }
    }

    /// What the document's maker calls it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Design(design) => design.name.as_deref(),
            Self::Ensemble(ensemble) => ensemble.name.as_deref(),
            Self::Scene(scene) => scene.name.as_deref(),
        }
    }

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::Design(design) => design.validate(),
            Self::Ensemble(ensemble) => ensemble.validate(),
            Self::Scene(scene) => scene.validate(),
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
        Self::from_text(&text).or_else(|fault| {
            // A length may be given with its unit, which the first reading takes for a fault.
            let Ok(mut value) = serde_json::from_str::<Value>(&text) else { return Err(fault) };
            if length::convert_units(&mut value, false) == 0 {
                return Err(fault);
            }
            Self::from_text(&value.to_string())
        })
    }

    fn from_text(text: &str) -> Result<Self, Invalid> {
        let heading: Heading = json::from_text(text)?;
        if let Some(version) = heading.version.as_ref().and_then(Value::as_u64) {
            check_version(version)?;
        }

        let document = match (heading.sets, heading.things) {
            (Some(_), _) => Self::Ensemble(json::from_text(text)?),
            (_, Some(_)) => Self::Scene(json::from_text(text)?),
            _ => Self::Design(json::from_text(text)?),
        };
        document.validate().map(|()| document)
    }

    /// The JSON Schemas of a design, an ensemble and a scene, for editors to complete and check them.
    pub fn schemas() -> [schemars::Schema; 3] {
        // Editors know this draft best.
        let generator = || schemars::generate::SchemaSettings::draft07().into_generator();
        [
            generator().into_root_schema_for::<Design>(),
            generator().into_root_schema_for::<Ensemble>(),
            generator().into_root_schema_for::<Scene>(),
        ]
    }

    /// Indented JSON, with each list of numbers on one line.
    pub fn to_json(&self) -> String {
        let indented = serde_json::to_string_pretty(self).expect("documents have string keys");
        let is_number = |line: &str| line.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let mut text = String::new();
        let mut previous = "";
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

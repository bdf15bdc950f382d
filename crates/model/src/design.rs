//! One body, its material, where it is struck, and the notes that it is tuned to.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use crate::document::check_version;
use crate::invalid::{Invalid, at_most, within};
use crate::json::{self, Entries};
use crate::{Bar, FORMAT_VERSION, Material, Note, Strike, Table, limits};

/// A design document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a design")]
pub struct Design {
    #[serde(deserialize_with = "json::whole_number")]
    version: u32,
    /// What its maker calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Absent only for a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<Material>,
    /// The shape.
    pub body: Body,
    #[serde(default, skip_serializing)]
    supports: Vec<IgnoredAny>,
    /// Where it is struck when it has no contact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// The notes that it was tuned to play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Contact>,
    /// Settings that change its sound but not its modes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<Sound>,
}

/// A shape, and with it the theory that solves it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Body {
    /// A free bar, solved by 3-D elasticity.
    Bar(Bar),
    /// Measured or typed modes.
    Table(Table),
}

/// One note that a body plays.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a contact")]
pub struct Contact {
    /// The key that plays it.
    pub note: Note,
    /// Where that key strikes.
    pub strike: Strike,
    /// What its modes were tuned towards; only a solve says whether they are there.
    #[serde(default)]
    pub targets: Vec<Target>,
}

/// The pitch that one mode should have.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a target")]
pub struct Target {
    /// Counted from 1; on a bar, among its vertical modes.
    #[serde(deserialize_with = "json::whole_number")]
    pub mode: usize,
    /// The frequency.
    pub hz: f64,
}

/// How a design is played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Sound {
    /// The mallets that suit it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mallet: Option<Mallet>,
}

/// A mallet's hardness.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Mallet {
    /// Yarn.
    Soft,
    /// Rubber.
    Medium,
    /// Plastic.
    Hard,
}

impl Design {
    /// A free, untuned design.
    pub fn new(body: Body, material: Option<Material>) -> Self {
        Self {
            version: FORMAT_VERSION,
            name: None,
            material,
            body,
            supports: Vec::new(),
            strike: None,
            contacts: Vec::new(),
            sound: None,
        }
    }

    /// Where it is struck unless the caller says otherwise.
    pub fn default_strike(&self) -> Strike {
        let first_contact = self.contacts.first().map(|contact| &contact.strike);
        first_contact.or(self.strike.as_ref()).cloned().unwrap_or_default()
    }

    /// The mallets that it asks for, or else soft ones for wood and medium ones for the rest.
    pub fn mallet(&self) -> Mallet {
        let is_wood = self.material.as_ref().is_some_and(|material| material.shear_gpa.is_some());
        let usual = if is_wood { Mallet::Soft } else { Mallet::Medium };
        self.sound.as_ref().and_then(|sound| sound.mallet).unwrap_or(usual)
    }

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_version(self.version.into())?;
        match &self.body {
            Body::Bar(bar) => bar.validate(),
            Body::Table(table) => table.validate(),
        }
        .map_err(|fault| fault.under("body"))?;
        match (&self.material, &self.body) {
            (Some(material), _) => material.validate().map_err(|fault| fault.under("material"))?,
            (None, Body::Table(_)) => {}
            (None, _) => {
                return Err(Invalid::new("material", "is missing; give a name or constants"));
            }
        }
        if !self.supports.is_empty() {
            return Err(Invalid::new("supports", "must be empty; only free bodies can be solved"));
        }
        if let Some(strike) = &self.strike {
            strike.validate().map_err(|fault| fault.under("strike"))?;
        }
        at_most("contacts", self.contacts.len(), limits::CONTACTS)?;
        for (index, contact) in self.contacts.iter().enumerate() {
            contact.validate().map_err(|fault| fault.under(&format!("contacts[{index}]")))?;
        }
        Ok(())
    }
}

impl Contact {
    fn validate(&self) -> Result<(), Invalid> {
        self.strike.validate().map_err(|fault| fault.under("strike"))?;
        for (index, target) in self.targets.iter().enumerate() {
            let modes = 1.0..=limits::TABLE_MODES as f64;
            within(&format!("targets[{index}].mode"), target.mode as f64, modes)?;
            within(&format!("targets[{index}].hz"), target.hz, limits::FREQUENCY_HZ)?;
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut entries = Entries::deserialize(source)?;
        match entries.take_tag::<D::Error>("type")?.as_str() {
            "bar" => entries.read().map(Self::Bar),
            "table" => entries.read().map(Self::Table),
            other => {
                let cause = json::unknown("body", other, &["bar", "table"]);
                Err(json::nested(&Invalid::new("type", cause)))
            }
        }
    }
}

impl std::str::FromStr for Mallet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "soft" => Ok(Self::Soft),
            "medium" => Ok(Self::Medium),
            "hard" => Ok(Self::Hard),
            _ => Err(json::unknown("mallet", name, &["soft", "medium", "hard"])),
        }
    }
}

impl TryFrom<String> for Mallet {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

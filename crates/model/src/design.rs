//! One body, its material, where it is struck, and the notes that it is tuned to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::check_version;
use crate::invalid::{Invalid, at_most, within};
use crate::{
    Body, Bridge, Effects, FORMAT_VERSION, Mallet, Mass, Material, Mount, Note, Resonator, Sound,
    Strike, Support, Tool, View, json, limits,
};

/// A design document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a design")]
pub struct Design {
    /// Where an editor finds the JSON Schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[serde(deserialize_with = "json::whole_number")]
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    version: u32,
    /// What its maker calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Absent only for a table, a wire or a pipe.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<crate::material::NamedOrGiven>")]
    pub material: Option<Material>,
    /// The angle from x to the grain, anticlockwise, in a sheet or a block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain_deg: Option<f64>,
    /// The shape.
    pub body: Body,
    /// With none, it is free.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supports: Vec<Support>,
    /// Weights that are fixed to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub masses: Vec<Mass>,
    /// The cords and felts that it rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mounts: Vec<Mount>,
    /// Tubes and boxes under it, and at most one cavity behind it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resonators: Vec<Resonator>,
    /// What a string, a beam or a wire stands on; something rigid when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bridge: Option<Bridge>,
    /// Whether a large motion stretches it. A string, a membrane, a plate or a shallow shell can be.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nonlinear: bool,
    /// The lowest modes of a plate or a shell that then push each other; 48 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coupled_modes: Option<usize>,
    /// Where it is struck when it has no contact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// The notes that it was tuned to play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Contact>,
    /// Settings that change its sound but not its modes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<Sound>,
    /// How the studio draws it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
}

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
    /// Counted from 1; on a bar, among its vertical modes.
    #[serde(deserialize_with = "json::whole_number")]
    pub mode: usize,
    /// On a bar, its number among the modes that bend the bar lengthwise. A bar that is tuned by its
    /// lowest vertical modes, with none skipped, needs no such numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<usize>,
    /// The frequency.
    pub hz: f64,
    /// If it was tuned in air, the pitch there that this frequency in vacuum gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz_in_air: Option<f64>,
}

impl Target {
    /// A frequency in vacuum for one mode.
    pub fn new(mode: usize, hz: f64) -> Self {
        Self { mode, partial: None, hz, hz_in_air: None }
    }

    /// What a tuner should read from the real piece.
    pub fn heard_hz(&self) -> f64 {
        self.hz_in_air.unwrap_or(self.hz)
    }
}

impl Design {
    /// A free, untuned design.
    pub fn new(body: Body, material: Option<Material>) -> Self {
        Self {
            schema: None,
            version: FORMAT_VERSION,
            name: None,
            material,
            body,
            grain_deg: None,
            supports: Vec::new(),
            masses: Vec::new(),
            mounts: Vec::new(),
            resonators: Vec::new(),
            bridge: None,
            nonlinear: false,
            coupled_modes: None,
            strike: None,
            contacts: Vec::new(),
            sound: None,
            view: None,
        }
    }

    /// Where it is struck unless the caller says otherwise. Without one, its modes decide.
    pub fn default_strike(&self) -> Option<Strike> {
        let first_contact = self.contacts.first().map(|contact| &contact.strike);
        let on_bar = || matches!(self.body, Body::Bar(_)).then(Strike::on_bar);
        first_contact.or(self.strike.as_ref()).cloned().or_else(on_bar)
    }

    /// The mallets that it asks for, or else soft ones for wood and medium ones for the rest.
    pub fn mallet(&self) -> Mallet {
        let is_wood = self.has_grain();
        let usual = if is_wood { Mallet::Soft } else { Mallet::Medium };
        self.sound.as_ref().and_then(|sound| sound.mallet).unwrap_or(usual)
    }

    /// The tool that it asks for, or else the one that suits it.
    pub fn tool(&self) -> Tool {
        self.sound.as_ref().and_then(|sound| sound.tool).unwrap_or(match self.body {
            Body::Wire(_) => Tool::Pluck,
            Body::Pipe(_) => Tool::Blow,
            _ => Tool::Strike,
        })
    }

    /// What it asks to be done to its sound.
    pub fn effects(&self) -> Effects {
        self.sound.as_ref().map(|sound| sound.effects.clone()).unwrap_or_default()
    }

    /// Whether its material has one.
    pub fn has_grain(&self) -> bool {
        self.material.as_ref().is_some_and(Material::has_grain)
    }

    /// The notes of one part.
    pub fn contacts_on(&self, part: usize) -> impl Iterator<Item = &Contact> + Clone {
        self.contacts.iter().filter(move |own| own.strike.part.unwrap_or(0) == part)
    }

    /// Its cavity, if it has one.
    pub fn cavity(&self) -> Option<&Resonator> {
        self.resonators.iter().find(|resonator| resonator.is_sealed())
    }

    /// Whether the air couples its parts, so that no mode belongs to one of them.
    pub fn has_shared_cavity(&self) -> bool {
        self.cavity().is_some() && self.body.part_count() > 1
    }

    /// Whether a cavity or a bridge moves its pitch. It is then tuned and heard with that, and in air.
    pub fn is_loaded(&self) -> bool {
        self.cavity().is_some() || (self.bridge.is_some() && self.body.has_shape())
    }

    /// All that decides its solve, and nothing else.
    pub fn mechanics(&self) -> impl PartialEq + Serialize + '_ {
        let Self { material, grain_deg, body, supports, masses, mounts, .. } = self;
        (material, grain_deg, body, supports, masses, mounts, self.cavity())
    }

    /// Whether another has the same modes, coupled alike, whatever its name, strikes, tuning, tubes and set-up.
    pub fn rings_like(&self, other: &Self) -> bool {
        self.mechanics() == other.mechanics()
            && (&self.bridge, self.nonlinear, self.coupled_modes)
                == (&other.bridge, other.nonlinear, other.coupled_modes)
    }

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_version(self.version.into())?;
        self.body.validate().map_err(|fault| fault.under("body"))?;
        self.validate_material()?;
        let counts = [
            ("supports", self.supports.len(), limits::ATTACHMENTS),
            ("masses", self.masses.len(), limits::ATTACHMENTS),
            ("mounts", self.mounts.len(), limits::ATTACHMENTS),
            ("resonators", self.resonators.len(), limits::RESONATORS),
        ];
        for (field, count, most) in counts {
            if count > 0 && !self.body.has_shape() {
                let cause = format!("a {} has no shape, so it takes none", self.body.kind());
                return Err(Invalid::new(field, cause));
            }
            at_most(field, count, most)?;
        }
        Invalid::among("supports", &self.supports, |support| support.validate(&self.body))?;
        Invalid::among("masses", &self.masses, |mass| mass.validate(&self.body))?;
        Invalid::among("mounts", &self.mounts, |mount| mount.validate(&self.body))?;
        Invalid::among("resonators", &self.resonators, |resonator| resonator.validate(&self.body))?;
        if self.cavity().is_some() && self.resonators.len() > 1 {
            return Err(Invalid::new(
                "resonators",
                "a cavity fills the space under a body, so it must be the only one",
            ));
        }
        self.bridge
            .iter()
            .try_for_each(|own| own.validate(self))
            .map_err(|fault| fault.under("bridge"))?;
        if self.nonlinear && !self.body.can_stretch() {
            let cause = format!(
                "is for a string, a membrane, a plate or a shell, not a {}",
                self.body.kind()
            );
            return Err(Invalid::new("nonlinear", cause));
        }
        let coupled = self.coupled_modes.map(|count| count as f64);
        crate::within_if_given("coupled_modes", coupled, limits::COUPLED_MODES)?;
        self.sound.iter().try_for_each(Sound::validate).map_err(|fault| fault.under("sound"))?;
        self.view.iter().try_for_each(View::validate).map_err(|fault| fault.under("view"))?;
        if let Some(strike) = &self.strike {
            strike.validate(&self.body).map_err(|fault| fault.under("strike"))?;
        }
        at_most("contacts", self.contacts.len(), limits::CONTACTS)?;
        Invalid::among("contacts", &self.contacts, |contact| contact.validate(&self.body))
    }

    fn validate_material(&self) -> Result<(), Invalid> {
        let material = match (&self.material, &self.body) {
            (Some(material), _) => material,
            (None, body) if !body.has_shape() => return Ok(()),
            _ => return Err(Invalid::new("material", "is missing; give a name or constants")),
        };
        material.validate().map_err(|fault| fault.under("material"))?;
        if matches!(self.body, Body::Revolved(_)) && material.has_grain() {
            let cause = "has a grain, and a revolved body must be the same all the way round";
            return Err(Invalid::new("material", cause));
        }
        let grain_deg = self.grain_deg.unwrap_or(0.0);
        if grain_deg != 0.0 && self.body.sheet().is_none() && !matches!(self.body, Body::Solid(_)) {
            let cause =
                format!("turns the grain of a sheet or a solid, not of a {}", self.body.kind());
            return Err(Invalid::new("grain_deg", cause));
        }
        within("grain_deg", grain_deg, limits::ANGLE_DEG)
    }
}

impl Contact {
    /// The frequency of its note. Where none is stored, that is its first target if the key is the
    /// nearest to it, and otherwise the key's own.
    pub fn note_hz(&self) -> f64 {
        let first_hz = self.targets.first().map(|target| target.hz);
        let named = first_hz.filter(|&hz| Note::naming(hz).0 == self.note);
        self.hz.or(named).unwrap_or(self.note.usual_hz())
    }

    /// What a tuner should read for that note from the real piece.
    pub fn heard_hz(&self) -> f64 {
        self.note_hz() * self.air_ratio()
    }

    /// The same once it is finished, if its margin is known.
    pub fn finished_hz(&self) -> Option<f64> {
        Some(self.heard_hz() / crate::ratio_of(self.margin_cents?))
    }

    /// The note's frequency over its first target's. A bell's note need not be any of its modes.
    pub fn note_over_first_target(&self) -> f64 {
        self.targets.first().map_or(1.0, |first| self.note_hz() / first.hz)
    }

    /// Its pitch in air over that in vacuum, if it was tuned in air, and otherwise 1.
    pub fn air_ratio(&self) -> f64 {
        self.targets.first().map_or(1.0, |first| first.heard_hz() / first.hz)
    }

    fn validate(&self, body: &Body) -> Result<(), Invalid> {
        self.strike.validate(body).map_err(|fault| fault.under("strike"))?;
        crate::within_if_given("hz", self.hz, limits::FREQUENCY_HZ)?;
        crate::within_if_given("margin_cents", self.margin_cents, limits::MARGIN_CENTS)?;
        Invalid::among("targets", &self.targets, |target| {
            within("mode", target.mode as f64, 1.0..=limits::TABLE_MODES as f64)?;
            let partial = target.partial.map(|number| number as f64);
            crate::within_if_given("partial", partial, 1.0..=limits::TABLE_MODES as f64)?;
            crate::within_if_given("hz_in_air", target.hz_in_air, limits::FREQUENCY_HZ)?;
            within("hz", target.hz, limits::FREQUENCY_HZ)
        })
    }
}

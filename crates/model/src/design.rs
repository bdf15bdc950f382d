//! One body, its material, what it stands on, where it is struck, and the notes that it is tuned to.
//!
//! A bridge is defined here too, since its board is itself a design.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, check_count, within};
use crate::version::check_version;
use crate::{
    Body, Bridging, Contact, CordHoles, Effects, FORMAT_VERSION, Grain, Load, Macros, Mallet, Mass,
    Material, Medium, Mount, Note, NoteMode, Place, Resonator, Sound, Strike, Support, Theory,
    Tool, View, json, limits,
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
    /// The material, which only a table, a wire or a pipe may leave out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<crate::library::NamedOrGiven>")]
    pub material: Option<Material>,
    /// The angle from x to the grain, anticlockwise, in a sheet or a block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain_deg: Option<f64>,
    /// The shape.
    pub body: Body,
    /// The places where the body is held. With none, it is free.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supports: Vec<Support>,
    /// Weights that are fixed to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub masses: Vec<Mass>,
    /// The cords and felts that it rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mounts: Vec<Mount>,
    /// The holes that a free bar or beam hangs by. When absent, tuning and exporting add some that suit it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cord_holes: Option<CordHoles>,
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
    /// The mode that is heard as its note, and so is tuned to that; the lowest when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note_mode: Option<NoteMode>,
    /// The notes that it was tuned to play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Contact>,
    /// What it was tuned in, and so sounds in. Every tuning writes this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub medium: Option<Medium>,
    /// Settings that change its sound but not its modes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<Sound>,
    /// How the studio draws it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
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
            cord_holes: None,
            resonators: Vec::new(),
            bridge: None,
            nonlinear: false,
            coupled_modes: None,
            strike: None,
            note_mode: None,
            contacts: Vec::new(),
            medium: None,
            sound: None,
            view: None,
        }
    }

    /// The strike that is used unless the caller gives one. Without one, its modes decide.
    pub fn default_strike(&self) -> Option<Strike> {
        let first_contact = self.contacts.first().map(|contact| &contact.strike);
        let default = || self.body.capabilities().default_strike.map(|at| Strike::at(at.into()));
        first_contact.or(self.strike.as_ref()).cloned().or_else(default)
    }

    /// The mallets that the design asks for, or else soft ones for wood and medium ones for the
    /// rest.
    pub fn mallet(&self) -> Mallet {
        let is_wood = self.has_grain();
        let default = if is_wood { Mallet::Soft } else { Mallet::Medium };
        self.sound.as_ref().and_then(|sound| sound.mallet).unwrap_or(default)
    }

    /// The tool that the design asks for, or else the one that suits its body.
    pub fn tool(&self) -> Tool {
        self.sound
            .as_ref()
            .and_then(|sound| sound.tool)
            .unwrap_or(self.body.capabilities().default_tool)
    }

    /// How far the design's sound splits each pair of equal modes. An even sheet stretches in a third of
    /// the time, since a blow leaves one mode of each pair still.
    pub fn unevenness_cents(&self) -> f64 {
        let default = if self.nonlinear { 0.0 } else { Sound::UNEVENNESS_CENTS };
        self.sound.as_ref().and_then(|sound| sound.unevenness_cents).unwrap_or(default)
    }

    /// How hard or fast the design is played when no key gives that, from 0 to 1.
    pub fn velocity(&self) -> f64 {
        self.sound.as_ref().and_then(|sound| sound.velocity).unwrap_or(Sound::VELOCITY)
    }

    /// The design's size, ring, hardness and place.
    pub fn macros(&self) -> Macros {
        self.sound.as_ref().map(|sound| sound.macros).unwrap_or_default()
    }

    /// The effects that the design asks for.
    pub fn effects(&self) -> Effects {
        self.sound.as_ref().map(|sound| sound.effects.clone()).unwrap_or_default()
    }

    /// The material of a valid design with a shape, which always has one.
    pub fn solid_material(&self) -> &Material {
        self.material.as_ref().expect("a body with a shape has a material")
    }

    /// Whether the design's material has a grain.
    pub fn has_grain(&self) -> bool {
        self.material.as_ref().is_some_and(Material::has_grain)
    }

    /// The notes of one part.
    pub fn contacts_on(&self, part: usize) -> impl Iterator<Item = &Contact> + Clone {
        self.contacts.iter().filter(move |contact| contact.strike.part.unwrap_or(0) == part)
    }

    /// The frequency of a part's note over that of the mode that gives it its pitch.
    pub fn note_over_mode(&self, part: usize) -> f64 {
        match self.contacts_on(part).next().filter(|contact| !contact.targets.is_empty()) {
            Some(tuned) => tuned.note_over_first_target(),
            None => self.note_mode.map_or(1.0, |note| note.ratio().recip()),
        }
    }

    /// Whether it has notes and no medium. Such a design was tuned in vacuum unless its targets say
    /// otherwise, and by a thick theory unless it names another. It keeps both until it is tuned again.
    pub fn was_tuned_without_medium(&self) -> bool {
        self.medium.is_none() && !self.contacts.is_empty()
    }

    /// Whether it sounds in air. A tuned design sounds in the medium that it was tuned in.
    pub fn sounds_in_air(&self) -> bool {
        let mut targets = self.contacts.iter().flat_map(|contact| &contact.targets);
        let is_in_air = match self.medium {
            Some(medium) => medium == Medium::Air,
            None => self.contacts.is_empty() || targets.any(|target| target.hz_in_air.is_some()),
        };
        is_in_air || self.is_loaded()
    }

    /// Whether the design has any cord hole or hang hole.
    pub fn is_drilled(&self) -> bool {
        self.cord_holes.as_ref().is_some_and(|holes| !holes.drilled().is_empty())
    }

    /// Whether its material's moduli were fitted to a tap with no allowance for the air, and so hold the
    /// air's mass already. A calibration that names no medium did that to any body but a sheet.
    pub fn has_air_in_moduli(&self) -> bool {
        let is_fitted = |material: &Material| {
            material.calibrated_in.is_none()
                && material.name.as_ref().is_some_and(|name| name.ends_with("calibrated"))
        };
        self.material.as_ref().is_some_and(is_fitted) && !self.body.capabilities().can_seal_cavity
    }

    /// The theory that solves the body, if it has a choice of them.
    pub fn theory(&self) -> Option<Theory> {
        let default =
            if self.was_tuned_without_medium() { Theory::Thick } else { Theory::Elasticity };
        self.body.capabilities().can_be_thin.then(|| self.body.named_theory().unwrap_or(default))
    }

    /// The body as it is solved, which names the thick theory if an earlier release tuned it by that.
    pub fn solved_body(&self) -> Cow<'_, Body> {
        let mut body = Cow::Borrowed(&self.body);
        if self.was_tuned_without_medium() && self.lacks_theory() {
            name_thick_theory(body.to_mut());
        }
        body
    }

    /// The board that the design's bridge stands on. It keeps the thick theory whenever the design does.
    pub fn solved_board(&self) -> Option<Cow<'_, Self>> {
        let mut board = Cow::Borrowed(self.bridge.as_ref()?.board.as_deref()?);
        if self.was_tuned_without_medium() && board.lacks_theory() {
            name_thick_theory(&mut board.to_mut().body);
        }
        Some(board)
    }

    fn lacks_theory(&self) -> bool {
        self.body.capabilities().can_be_thin && self.body.named_theory().is_none()
    }

    /// The design's cavity, if it has one.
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

    /// The fields that decide the design's solve, and no others.
    pub fn mechanics(&self) -> impl PartialEq + Serialize + '_ {
        let Self { material, grain_deg, body, supports, masses, mounts, cord_holes, .. } = self;
        // Such a tuning took a lid to be sealed, and let a mass of no stated size sink in.
        let keeps_earlier_model = self.was_tuned_without_medium()
            && (self.cavity().is_some() || masses.iter().any(|mass| mass.radius_mm.is_none()));
        (
            material,
            grain_deg,
            body,
            supports,
            masses,
            mounts,
            cord_holes,
            self.cavity(),
            self.theory(),
            keeps_earlier_model,
        )
    }

    /// Whether another has the same modes, coupled alike, whatever its name, strikes, tuning, tubes and set-up.
    pub fn rings_like(&self, other: &Self) -> bool {
        self.ringing() == other.ringing()
    }

    /// The fields that decide the design's modes and how those are coupled.
    pub fn ringing(&self) -> impl PartialEq + Serialize + '_ {
        let board = self.bridge.as_ref().map(|bridge| (bridge, self.was_tuned_without_medium()));
        (self.mechanics(), board, self.nonlinear, self.coupled_modes, self.sounds_in_air())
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
        for (field, count, limit) in counts {
            if count > 0 && !self.body.has_shape() {
                let cause = format!("a {} has no shape, so it takes none", self.body.kind());
                return Err(Invalid::new(field, cause));
            }
            check_count(field, count, limit)?;
        }
        Invalid::among("supports", &self.supports, |support| support.validate(&self.body))?;
        Invalid::among("masses", &self.masses, |mass| mass.validate(&self.body))?;
        Invalid::among("mounts", &self.mounts, |mount| mount.validate(&self.body))?;
        Invalid::among("resonators", &self.resonators, |resonator| resonator.validate(&self.body))?;
        if let Some(holes) = &self.cord_holes {
            holes.validate(self).map_err(|fault| fault.under("cord_holes"))?;
        }
        if self.cavity().is_some() && self.resonators.len() > 1 {
            return Err(Invalid::new(
                "resonators",
                "a cavity fills the space under a body, so it must be the only one",
            ));
        }
        self.bridge
            .iter()
            .try_for_each(|bridge| bridge.validate(self))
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
        if let Some(note_mode) = self.note_mode {
            if !self.body.has_shape() {
                let cause = format!("is for a body that is solved, not a {}", self.body.kind());
                return Err(Invalid::new("note_mode", cause));
            }
            note_mode.validate().map_err(|fault| fault.under("note_mode"))?;
        }
        check_count("contacts", self.contacts.len(), limits::CONTACTS)?;
        Invalid::among("contacts", &self.contacts, |contact| contact.validate(&self.body))
    }

    fn validate_material(&self) -> Result<(), Invalid> {
        let material = match (&self.material, &self.body) {
            (Some(material), _) => material,
            (None, body) if !body.has_shape() => return Ok(()),
            _ => return Err(Invalid::new("material", "is missing; give a name or constants")),
        };
        material.validate().map_err(|fault| fault.under("material"))?;
        let grain = self.body.capabilities().grain;
        if grain == Grain::Forbidden && material.has_grain() {
            let cause = format!(
                "has a grain, and a {} body must be the same all the way round",
                self.body.kind()
            );
            return Err(Invalid::new("material", cause));
        }
        let grain_deg = self.grain_deg.unwrap_or(0.0);
        if grain_deg != 0.0 && grain != Grain::Turnable {
            let cause =
                format!("turns the grain of a sheet or a solid, not of a {}", self.body.kind());
            return Err(Invalid::new("grain_deg", cause));
        }
        within("grain_deg", grain_deg, limits::ANGLE_DEG)
    }

    /// Moves a part's supports and masses. A place along a line is `[x, 0]`.
    pub fn move_fixtures(&mut self, part: usize, moved: impl Fn([f64; 2]) -> [f64; 2]) {
        let placed = |place: Place| place.moved(&moved);
        for support in self.supports.iter_mut().filter(|support| support.part.unwrap_or(0) == part)
        {
            (support.from_mm, support.to_mm) =
                (support.from_mm.map(&moved), support.to_mm.map(&moved));
            support.at_mm = support.at_mm.map(placed);
        }
        let masses = self.masses.iter_mut().filter(|mass| mass.part.unwrap_or(0) == part);
        masses.for_each(|mass| mass.at_mm = placed(mass.at_mm));
    }
}

/// It carries a string's far end, or all of a beam's supports. It has a `load` or a `board`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a bridge")]
pub struct Bridge {
    /// A mass, a spring and a damper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load: Option<Load>,
    /// Any body with a shape. The bridge stands where that would be struck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Box<Design>>,
    /// The notes of further strings or tines on it, which differ from the played one only in length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sympathetic: Vec<Note>,
}

impl Bridge {
    /// Checks the bridge, on which `design` stands.
    pub(crate) fn validate(&self, design: &Design) -> Result<(), Invalid> {
        let Some(bridging) = design.body.capabilities().bridging else {
            let cause = format!("carries a string, a beam or a wire, not a {}", design.body.kind());
            return Err(Invalid::new("", cause));
        };
        match (self.load, &self.board) {
            (Some(load), None) => load.validate().map_err(|fault| fault.under("load"))?,
            (None, Some(_)) if bridging == Bridging::LoadOnly => {
                let cause = "a wire ends on a load; for a board, make it a string";
                return Err(Invalid::new("board", cause));
            }
            (None, Some(board)) => validate_board(board).map_err(|fault| fault.under("board"))?,
            _ => return Err(Invalid::new("", "needs one of load and board")),
        }
        check_count("sympathetic", self.sympathetic.len(), limits::SYMPATHETIC)?;
        match bridging {
            Bridging::Supports if design.supports.is_empty() => {
                Err(Invalid::new("", "carries a beam by its supports, and this one has none"))
            }
            Bridging::LoadOnly if !self.sympathetic.is_empty() => Err(Invalid::new(
                "sympathetic",
                "are solved strings or beams; make this wire a string",
            )),
            _ => Ok(()),
        }
    }
}

fn name_thick_theory(body: &mut Body) {
    if let Some(theory) = body.theory_mut() {
        *theory = Some(Theory::Thick);
    }
}

fn validate_board(board: &Design) -> Result<(), Invalid> {
    if !board.body.has_shape() {
        return Err(Invalid::new(
            "body",
            format!("a {} has no shape to stand on", board.body.kind()),
        ));
    } else if board.bridge.is_some() {
        return Err(Invalid::new("bridge", "a board cannot stand on another"));
    } else if board.nonlinear {
        return Err(Invalid::new("nonlinear", "a board is always linear"));
    }
    board.validate()
}

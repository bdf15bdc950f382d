//! Things that fall, roll and swing in an upright plane. x runs to the right, and y up.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::json::{self, named_enum};
use crate::version::check_version;
use crate::{
    Design, Effects, FORMAT_VERSION, Flat, Material, Note, NoteName, Section, Tube, library, limits,
};

/// A scene document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a scene")]
pub struct Scene {
    /// Where an editor finds the JSON Schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[serde(deserialize_with = "json::whole_number")]
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    version: u32,
    /// What its maker calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its width, from the left ear to the right, and its height. It has no walls and no floor.
    pub size_mm: [f64; 2],
    /// How long things move; 20 when absent. The sound goes on until the last note has died away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Downward; 9.81 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity_m_s2: Option<f64>,
    /// The speed of a strong gust; none when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind_m_s: Option<f64>,
    /// The random seed for the gusts of wind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Each bar and chime that has no note is cut to the nearest pitch with one of these names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scale: Vec<NoteName>,
    /// The things that ring at once, past which the quietest fades; 64 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voices: Option<u16>,
    /// What is done to its sound.
    #[serde(default, skip_serializing_if = "Effects::is_empty")]
    pub effects: Effects,
    /// The things in the scene, as they are at the start.
    pub things: Vec<Thing>,
}

named_enum! {
    /// A solid sphere, a plank, a bar that lies on cords, a tube that hangs from one, or any design.
    ThingKind "thing" { Ball "ball", Ramp "ramp", Bar "bar", Chime "chime", Design "design" }
}

/// One body in a scene. What is absent follows its type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a thing")]
pub struct Thing {
    /// What it is.
    #[serde(rename = "type")]
    pub kind: ThingKind,
    /// Its middle or, if it hangs, its hook.
    pub at_mm: [f64; 2],
    /// The design of a thing of that type. It is seen from the side, and collides as its bounding box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design: Option<Box<Design>>,
    /// Anticlockwise: from level or, if it hangs, from plumb.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub angle_deg: Option<f64>,
    /// The thing's material. A ball cannot be of one that has a grain.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<crate::library::NamedOrGiven>")]
    pub material: Option<Material>,
    /// The diameter of a ball.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter_mm: Option<f64>,
    /// The length of anything but a ball.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_mm: Option<f64>,
    /// The note that it is cut to, in place of a length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// The cross-section, as for a beam. The scene shows its thickness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<Section>,
    /// Whether it stays where it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<bool>,
    /// The length of a cord that it hangs from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cord_mm: Option<f64>,
    /// The share of a speed that is given back. Two things use the mean of theirs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounce: Option<f64>,
    /// The velocity with which the thing is thrown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity_m_s: Option<[f64; 2]>,
    /// When it appears.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_s: Option<f64>,
    /// How often it is put back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every_s: Option<f64>,
}

impl Default for Scene {
    fn default() -> Self {
        let (schema, name, seconds, gravity_m_s2, wind_m_s, seed, voices) = Default::default();
        let (scale, effects, things) = Default::default();
        let version = FORMAT_VERSION;
        let size_mm = [1600.0, 1000.0];
        Self {
            schema,
            version,
            name,
            size_mm,
            seconds,
            gravity_m_s2,
            wind_m_s,
            seed,
            scale,
            voices,
            effects,
            things,
        }
    }
}

impl Scene {
    /// How long a scene is played, unless it says.
    pub const SECONDS: f64 = 20.0;
    /// The Earth's gravity, which a scene has unless it says.
    pub const GRAVITY_M_S2: f64 = 9.81;
    /// The things that ring at once, unless it says.
    pub const VOICES: u16 = 64;

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_version(self.version.into())?;
        self.size_mm.iter().try_for_each(|&mm| within("size_mm", mm, limits::SCENE_MM))?;
        within_if_given("seconds", self.seconds, limits::SCENE_S)?;
        within_if_given("gravity_m_s2", self.gravity_m_s2, limits::GRAVITY_M_S2)?;
        within_if_given("wind_m_s", self.wind_m_s, 0.0..=limits::SPEED_M_S)?;
        within_if_given("voices", self.voices.map(f64::from), 1.0..=limits::THINGS as f64)?;
        check_count("scale", self.scale.len(), limits::LISTED)?;
        self.effects.validate().map_err(|fault| fault.under("effects"))?;
        check_count("things", self.things.len(), limits::THINGS)?;
        Invalid::among("things", &self.things, Thing::validate)
    }
}

impl Thing {
    /// A thing with every default of its type.
    pub fn new(kind: ThingKind, at_mm: [f64; 2]) -> Self {
        let (angle_deg, material, diameter_mm, length_mm, note, section) = Default::default();
        let (fixed, cord_mm, bounce, velocity_m_s, start_s, every_s) = Default::default();
        Self {
            kind,
            at_mm,
            design: None,
            angle_deg,
            material,
            diameter_mm,
            length_mm,
            note,
            section,
            fixed,
            cord_mm,
            bounce,
            velocity_m_s,
            start_s,
            every_s,
        }
    }

    /// The thing's material, given or by default.
    pub fn material(&self) -> Material {
        let name = ["glass", "maple", "aluminium", "aluminium", "aluminium"][self.kind as usize];
        let given = self.design.as_ref().map_or(&self.material, |design| &design.material);
        given.clone().unwrap_or_else(|| library::find(name).expect("the library has these"))
    }

    /// A ball's diameter, or another thing's length before it is cut to any note.
    pub fn size_mm(&self) -> f64 {
        self.diameter_mm
            .or(self.length_mm)
            .unwrap_or([25.0, 500.0, 200.0, 400.0, 200.0][self.kind as usize])
    }

    /// The thing's cross-section. A ball and a design have none.
    pub fn section(&self) -> Option<Section> {
        let flat = |width_mm, thickness_mm| Section::Rectangle(Flat { width_mm, thickness_mm });
        self.section.or(match self.kind {
            ThingKind::Ball | ThingKind::Design => None,
            ThingKind::Ramp => Some(flat(60.0, 15.0)),
            ThingKind::Bar => Some(flat(35.0, 8.0)),
            ThingKind::Chime => Some(Section::Tube(Tube { outer_diameter_mm: 25.0, wall_mm: 1.5 })),
        })
    }

    /// The thickness of any thing but a design, as it is seen.
    pub fn thickness_mm(&self) -> f64 {
        match self.section() {
            Some(section) => section.across_mm()[1],
            None => self.size_mm(),
        }
    }

    /// The length of the thing's cord, if it hangs.
    pub fn cord_mm(&self) -> Option<f64> {
        self.cord_mm
            .or((self.kind == ThingKind::Chime && self.fixed != Some(true)).then_some(100.0))
    }

    /// Whether the thing stays where it is, as ramps, bars and designs do by default.
    pub fn is_fixed(&self) -> bool {
        self.fixed.unwrap_or(
            self.cord_mm.is_none()
                && matches!(self.kind, ThingKind::Ramp | ThingKind::Bar | ThingKind::Design),
        )
    }

    /// The share of a speed that the thing gives back, from 0 to 1.
    pub fn bounce(&self) -> f64 {
        self.bounce.unwrap_or([0.7, 0.1, 0.7, 0.8, 0.7][self.kind as usize])
    }

    fn validate(&self) -> Result<(), Invalid> {
        let is_ball = self.kind == ThingKind::Ball;
        let is_loose = !self.is_fixed();
        let of_beam = [self.length_mm.is_some(), self.note.is_some(), self.section.is_some()];
        let of_loose =
            [self.cord_mm.is_some(), self.velocity_m_s.is_some(), self.every_s.is_some()];
        let first = |fields: [&'static str; 3], are_given: [bool; 3]| {
            fields.into_iter().zip(are_given).find(|field| field.1).map(|field| field.0)
        };
        if let Some(field) = first(["length_mm", "note", "section"], of_beam).filter(|_| is_ball) {
            return Err(Invalid::new(field, "does not belong to a ball, which has a diameter_mm"));
        } else if self.diameter_mm.is_some() && !is_ball {
            return Err(Invalid::new(
                "diameter_mm",
                "belongs to a ball; a tube's is in its section",
            ));
        } else if self.note.is_some() && self.length_mm.is_some() {
            return Err(Invalid::new(
                "length_mm",
                "follows from the note, so give only one of them",
            ));
        } else if let Some(field) =
            first(["cord_mm", "velocity_m_s", "every_s"], of_loose).filter(|_| !is_loose)
        {
            return Err(Invalid::new(
                field,
                "belongs to a thing that moves; give it \"fixed\": false",
            ));
        } else if is_ball && self.material().has_grain() {
            return Err(Invalid::new(
                "material",
                "has a grain, and a ball must be the same every way",
            ));
        }
        match (&self.design, self.kind == ThingKind::Design) {
            (None, false) => {}
            (None, true) => return Err(Invalid::new("design", "is missing")),
            (Some(_), false) => {
                return Err(Invalid::new("design", "belongs to a thing whose type is \"design\""));
            }
            (Some(design), true) => {
                let given = first(["length_mm", "note", "section"], of_beam);
                if let Some(field) = given.or(self.material.as_ref().map(|_| "material")) {
                    return Err(Invalid::new(
                        field,
                        "does not belong beside a design, which has its own",
                    ));
                } else if !design.body.has_shape() {
                    let cause = format!("a {} has no shape to collide with", design.body.kind());
                    return Err(Invalid::new("design.body", cause));
                }
                design.validate().map_err(|fault| fault.under("design"))?;
            }
        }
        let reach_mm = *limits::SCENE_MM.end();
        self.at_mm.iter().try_for_each(|&mm| within("at_mm", mm, -reach_mm..=reach_mm))?;
        within_if_given("angle_deg", self.angle_deg, limits::ANGLE_DEG)?;
        self.material
            .iter()
            .try_for_each(Material::validate)
            .map_err(|fault| fault.under("material"))?;
        within_if_given("diameter_mm", self.diameter_mm, limits::THING_MM)?;
        within_if_given("length_mm", self.length_mm, limits::THING_MM)?;
        self.section
            .iter()
            .try_for_each(|section| section.validate())
            .map_err(|fault| fault.under("section"))?;
        within("section (its thickness)", self.thickness_mm(), 1.0..=*limits::THING_MM.end())?;
        within_if_given("cord_mm", self.cord_mm, limits::THING_MM)?;
        within_if_given("bounce", self.bounce, limits::BOUNCE)?;
        within_if_given(
            "velocity_m_s (its speed)",
            self.velocity_m_s.map(|[x, y]| x.hypot(y)),
            0.0..=limits::SPEED_M_S,
        )?;
        within_if_given("start_s", self.start_s, 0.0..=*limits::SCENE_S.end())?;
        within_if_given("every_s", self.every_s, limits::SCENE_S)
    }
}

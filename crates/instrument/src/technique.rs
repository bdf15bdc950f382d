//! How a body is played, as the user gives it.

use eigentone_model::{Damper, Design, Macros, Mallet, Tool, limits};
use serde::Serialize;

use crate::striking::Region;
use crate::{Message, Setting, SettingFault, message};

/// How a body is played. What is absent is left to the design.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Technique {
    /// What plays the body, or `None` for the design's own tool.
    pub tool: Option<Tool>,
    /// The kind of mallet, or `None` for the design's own. It also sets a pluck's hardness.
    pub mallet: Option<Mallet>,
    /// The mass of the mallet's head, in place of its kind's.
    pub mallet_g: Option<f64>,
    /// The Hertz stiffness of the mallet's head in N/m^1.5, in place of its kind's.
    pub mallet_stiffness: Option<f64>,
    /// The pressure of a bow or a rub, from 0 to 1.
    pub pressure: Option<f64>,
    /// Whether a bow is a train of small impacts, with no friction.
    pub no_contact: bool,
    /// How many blows a second the repeat tool gives.
    pub per_second: Option<f64>,
    /// How fast a bow or a rub travels round a round body. When absent a bow stays put, and a rub goes at a
    /// player's pace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns_per_second: Option<f64>,
    /// The radius of a struck region; an eighth of the body's size when absent.
    pub radius_mm: Option<f64>,
    /// A sweep's first and last frequency; from below the lowest mode to above the highest when absent.
    pub sweep_hz: Option<[f64; 2]>,
    /// What lands on the body when the note ends.
    pub damper: Option<Damper>,
    /// The size, ring, hardness and place.
    #[serde(skip_serializing_if = "is_unturned")]
    pub macros: Macros,
    /// Whether a controller may slide the touch along the body, as the place control does.
    #[serde(skip)]
    pub slides: bool,
}

fn is_unturned(macros: &Macros) -> bool {
    *macros == Macros::default()
}

impl Technique {
    /// The pressure of a bow or a rub, unless one is given.
    pub const PRESSURE: f64 = 0.5;
    /// The repeat tool's blows a second, unless they are given.
    pub const PER_SECOND: f64 = 10.0;

    /// This technique with whatever it lacks taken from a design's sound, whose macros act on top of its own.
    #[must_use]
    pub fn on(self, design: &Design) -> Self {
        let Some(sound) = &design.sound else { return self };
        Self {
            pressure: self.pressure.or(sound.pressure),
            no_contact: self.no_contact || sound.no_contact,
            per_second: self.per_second.or(sound.per_second),
            turns_per_second: self.turns_per_second.or(sound.turns_per_second),
            radius_mm: self.radius_mm.or(sound.radius_mm),
            damper: self.damper.or(sound.damper),
            macros: sound.macros.within(self.macros),
            ..self
        }
    }

    /// Whether a voice needs the inputs along the line that a touch slides on.
    pub fn needs_path(&self) -> bool {
        self.slides || self.macros.place != 0.0
    }

    /// Checks each setting against its limits.
    pub fn validate(&self) -> Result<(), SettingFault> {
        Setting::MalletG.check(self.mallet_g, limits::MALLET_G)?;
        Setting::MalletStiffness.check(self.mallet_stiffness, limits::MALLET_STIFFNESS)?;
        Setting::Pressure.check(self.pressure, 0.0..=1.0)?;
        Setting::PerSecond.check(self.per_second, limits::PER_SECOND)?;
        Setting::TurnsPerSecond.check(self.turns_per_second, limits::TURNS_PER_SECOND)?;
        Setting::RadiusMm.check(self.radius_mm, limits::SIZE_MM)?;
        self.sweep_hz
            .iter()
            .flatten()
            .try_for_each(|&hz| Setting::SweepHz.check(hz, limits::FREQUENCY_HZ))
    }

    /// A warning for each setting that was given, but that none of some tools uses.
    pub fn unused_settings(&self, used: &[Tool]) -> impl Iterator<Item = Message> {
        let settings: [(_, _, &[_]); _] = [
            (Setting::Pressure, self.pressure.is_some(), &[Tool::Bow, Tool::Rub]),
            (Setting::NoContact, self.no_contact, &[Tool::Bow]),
            (Setting::PerSecond, self.per_second.is_some(), &[Tool::Repeat]),
            (Setting::TurnsPerSecond, self.turns_per_second.is_some(), &[Tool::Bow, Tool::Rub]),
            (Setting::RadiusMm, self.radius_mm.is_some(), &[Tool::Region]),
            (Setting::SweepHz, self.sweep_hz.is_some(), &[Tool::Sweep]),
        ];
        let unused = settings.into_iter().filter(move |&(_, is_given, tools)| {
            is_given && !tools.iter().any(|tool| used.contains(tool))
        });
        unused.map(|(setting, _, tools)| {
            message![setting, " changes nothing without ", Setting::Tool, format!(" {}", tools[0])]
        })
    }

    pub(crate) fn tool_on(&self, design: &Design) -> Tool {
        self.tool.unwrap_or(design.tool())
    }

    /// The area over which a design is struck, if its tool is a region.
    pub fn region_on(&self, design: &Design) -> Option<Region> {
        (self.tool_on(design) == Tool::Region).then_some(Region { radius_mm: self.radius_mm })
    }
}

//! The settings of every action, and their faults.

use std::ops::RangeInclusive;

use eigentone_model::{Invalid, within};

use crate::{Message, message};

/// Something that a user chooses for an action: a flag on the command line, or a control in the studio.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::IntoStaticStr,
    strum::EnumString,
    strum::EnumIter,
)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "the help of the flag with the same name describes each")]
pub enum Setting {
    A4,
    As,
    At,
    AvoidClashes,
    Axis,
    Backend,
    BeatHz,
    Cents,
    Channel,
    CutterMm,
    DamperAt,
    Direction,
    DomeRadiusMm,
    Drums,
    Ears,
    FloorMm,
    GainDb,
    GapMm,
    GateDb,
    Group,
    HighCutHz,
    Hold,
    HoleMm,
    Hz,
    InAir,
    Inches,
    KeepSets,
    KerfMm,
    Layers,
    LeastMm,
    LowCutHz,
    MalletG,
    MalletStiffness,
    MarginCents,
    MassG,
    Material,
    MidiIn,
    Modes,
    MotorHz,
    MoveStrike,
    NoContact,
    Nonlinear,
    Note,
    Notes,
    Only,
    OvertoneLimitHz,
    Pairing,
    Paper,
    Part,
    Partials,
    PerSecond,
    Plot,
    Pressure,
    RadiusMm,
    Rate,
    Ratios,
    RatiosFrom,
    Resize,
    Reverb,
    ReverbS,
    Room,
    RoomMix,
    Search,
    Seconds,
    SolveMissing,
    StretchCents,
    Strongest,
    SweepHz,
    Takes,
    #[strum(serialize = "tension-n-m")]
    Tension,
    ThicknessMm,
    Threads,
    Tool,
    Track,
    Variation,
    Vary,
    Velocity,
}

impl Setting {
    /// The setting's flag without its dashes, such as `floor-mm`.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// A fault in this setting.
    pub fn fault(self, cause: impl Into<Message>) -> SettingFault {
        SettingFault { setting: self, aspect: None, cause: cause.into() }
    }

    /// Checks this setting's value against its limits, if the value was given.
    pub fn check(
        self,
        value: impl Into<Option<f64>>,
        limits: RangeInclusive<f64>,
    ) -> Result<(), SettingFault> {
        let checked = value.into().map_or(Ok(()), |value| within("", value, limits));
        checked.map_err(|fault| self.fault(fault.cause))
    }

    /// Checks a figure that follows from this setting, such as "how many", against its limits.
    pub fn check_aspect(
        self,
        aspect: impl Into<Message>,
        value: f64,
        limits: RangeInclusive<f64>,
    ) -> Result<(), SettingFault> {
        self.check(value, limits)
            .map_err(|fault| SettingFault { aspect: Some(aspect.into()), ..fault })
    }
}

/// A setting that cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct SettingFault {
    /// The setting that is at fault.
    pub setting: Setting,
    /// What about the setting is wrong, if that is not its value.
    pub aspect: Option<Message>,
    /// Why the setting is wrong.
    pub cause: Message,
}

impl SettingFault {
    /// A document's fault, where a setting has overridden the field of its own name. `otherwise` takes
    /// the blame for any other field.
    pub fn of_field(fault: Invalid, otherwise: Setting) -> Self {
        let name = fault.field.split(['[', '.', ' ']).next().unwrap_or_default().replace('_', "-");
        match name.parse::<Setting>() {
            Ok(setting) => setting.fault(fault.cause),
            Err(_) => otherwise.fault(fault.to_string()),
        }
    }

    /// The setting, any aspect of it, and the cause.
    pub fn message(&self) -> Message {
        match self.aspect.clone() {
            Some(aspect) => message![self.setting, " (", aspect, "): ", self.cause.clone()],
            None => message![self.setting, ": ", self.cause.clone()],
        }
    }
}

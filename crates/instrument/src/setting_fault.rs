//! The faults of settings.

use std::ops::RangeInclusive;

use eigentone_model::{Invalid, within};

use super::setting::Setting;
use crate::{Message, message};

impl Setting {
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

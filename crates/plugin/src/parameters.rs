//! The parameters, as CLAP lists them and sends their changes.

use std::ffi::CStr;
use std::fmt::Write;

use clack_extensions::params::{
    ParamDisplayWriter, ParamInfo, ParamInfoFlags, ParamInfoWriter, PluginMainThreadParams,
};
use clack_plugin::events::event_types::{
    ParamGestureBeginEvent, ParamGestureEndEvent, ParamValueEvent,
};
use clack_plugin::prelude::*;
use eigentone_daw::{Edit, Parameter, Values};

use crate::instance::MainThread;

fn parameter(id: ClapId) -> Option<Parameter> {
    Parameter::ALL.get(id.get() as usize).copied()
}

/// Follows an event if it is a parameter's.
pub(crate) fn take(event: &UnknownEvent, values: &Values) {
    if let Some(event) = event.as_event::<ParamValueEvent>()
        && let Some(parameter) = event.param_id().and_then(parameter)
    {
        values.set(parameter, event.value());
    }
}

/// Tells the host what the user has done in the window.
pub(crate) fn send_edits(values: &Values, events: &mut OutputEvents) {
    values.take_edits(|parameter, edit| {
        let id = ClapId::new(parameter as u32);
        _ = match edit {
            Edit::Begin => events.try_push(ParamGestureBeginEvent::new(0, id)),
            Edit::Move(position) => {
                events.try_push(ParamValueEvent::new(0, id, Pckn::match_all(), position))
            }
            Edit::End => events.try_push(ParamGestureEndEvent::new(0, id)),
        };
    });
}

impl PluginMainThreadParams for MainThread<'_> {
    fn count(&self) -> u32 {
        Parameter::ALL.len() as u32
    }

    fn get_info(&self, index: u32, writer: &mut ParamInfoWriter) {
        let Some(&parameter) = Parameter::ALL.get(index as usize) else { return };
        let mut flags = ParamInfoFlags::IS_AUTOMATABLE;
        flags.set(ParamInfoFlags::IS_STEPPED | ParamInfoFlags::IS_ENUM, parameter.is_stepped());
        writer.set(&ParamInfo {
            id: ClapId::new(parameter as u32),
            flags,
            cookie: Default::default(),
            name: parameter.name().as_bytes(),
            module: b"",
            min_value: 0.0,
            max_value: parameter.max_position(),
            default_value: parameter.default_position(),
        });
    }

    fn get_value(&self, id: ClapId) -> Option<f64> {
        Some(self.shared.instance.values().get(parameter(id)?))
    }

    fn value_to_text(
        &self,
        id: ClapId,
        position: f64,
        writer: &mut ParamDisplayWriter,
    ) -> std::fmt::Result {
        writer.write_str(&parameter(id).ok_or(std::fmt::Error)?.text(position))
    }

    fn text_to_value(&self, id: ClapId, text: &CStr) -> Option<f64> {
        parameter(id)?.parse(&text.to_string_lossy())
    }

    fn flush(&self, input: &InputEvents, output: &mut OutputEvents) {
        let values = self.shared.instance.values();
        input.iter().for_each(|event| take(event, values));
        send_edits(values, output);
    }
}

//! Saving the instance in a project, and loading it from one or from a file.

use std::ffi::CStr;
use std::io::{Read, Write};
use std::path::Path;

use clack_extensions::params::{HostParams, ParamRescanFlags};
use clack_extensions::preset_discovery::PluginPresetLoadImpl;
use clack_extensions::preset_discovery::preset_data::Location;
use clack_extensions::state::PluginStateImpl;
use clack_plugin::prelude::PluginError;
use clack_plugin::stream::{InputStream, OutputStream};
use eigentone_daw::MAX_STATE_BYTES;

use crate::instance::MainThread;

impl MainThread<'_> {
    /// Notes that the host is starting the sound.
    pub(crate) fn note_activation(&self) {
        self.may_rescan.set(true);
        self.rescan();
    }

    /// Has the host read the parameters again, if a state has moved them.
    fn rescan(&self) {
        if self.may_rescan.get() && self.is_rescan_due.take() {
            self.host
                .get_extension::<HostParams>()
                .inspect(|params| params.rescan(&self.host, ParamRescanFlags::VALUES));
        }
    }
}

impl PluginStateImpl for MainThread<'_> {
    fn save(&self, output: &mut OutputStream) -> Result<(), PluginError> {
        Ok(output.write_all(&self.shared.instance.save()?)?)
    }

    fn load(&self, input: &mut InputStream) -> Result<(), PluginError> {
        let mut bytes = Vec::new();
        input.take(MAX_STATE_BYTES).read_to_end(&mut bytes)?;
        // Some VST3 hosts give a new instance an empty state, which asks for nothing.
        if bytes.is_empty() && self.shared.is_vst3 {
            return Ok(());
        }
        self.shared.instance.restore(&bytes)?;

        self.is_rescan_due.set(true);
        self.rescan();
        Ok(())
    }
}

impl PluginPresetLoadImpl for MainThread<'_> {
    /// Opens a file, or else the preset that the key names.
    fn load_from_location(
        &self,
        location: Location,
        key: Option<&CStr>,
    ) -> Result<(), PluginError> {
        let name = match location {
            Location::File { path } => path,
            Location::Plugin => key.ok_or(PluginError::Message("no preset is named"))?,
        };
        self.shared.instance.open(Path::new(name.to_str()?));
        Ok(())
    }
}

//! The plug-ins that the library offers to a host.

use std::ffi::CStr;
use std::path::Path;

use clack_plugin::entry::prelude::*;
use clack_plugin::plugin::features::{INSTRUMENT, STEREO, SYNTHESIZER};

use crate::instance::{Eigentone, MainThread, Shared};

/// One of the plug-ins. Projects find it by its identifier, which therefore never changes.
struct Variant {
    id: &'static str,
    name: &'static str,
    /// The name of the file that offers it as a VST3.
    file_stem: &'static str,
    /// Its stereo outputs.
    outputs: usize,
}

/// The outputs for separate sets belong to a second plug-in, since clap-wrapper falls silent when a VST3 host switches
/// any output off. Each VST3 file offers one plug-in, since some hosts load no other kind.
const VARIANTS: [Variant; 2] = [
    Variant { id: "eigentone.stereo", name: "eigentone", file_stem: "eigentone", outputs: 1 },
    Variant {
        id: "eigentone.multi-out",
        name: "eigentone multi-out",
        file_stem: "eigentone-multi-out",
        outputs: 8,
    },
];

/// The library's entry point.
pub struct EigentoneEntry(PluginFactoryWrapper<Factory>);

struct Factory {
    /// Each plug-in that is offered, with its number of outputs.
    offered: Vec<(PluginDescriptor, usize)>,
    is_vst3: bool,
}

impl Entry for EigentoneEntry {
    fn new(path: Option<&CStr>) -> Result<Self, EntryLoadError> {
        let path = Path::new(path.and_then(|path| path.to_str().ok()).unwrap_or_default());
        keep_loaded(path);
        let is_clap =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("clap"));
        let is_named = |variant: &&Variant| {
            path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(variant.file_stem))
        };
        let named = VARIANTS.iter().find(is_named).unwrap_or(&VARIANTS[0]);
        let variants = if is_clap { &VARIANTS[..] } else { std::slice::from_ref(named) };
        let offered =
            variants.iter().map(|variant| (descriptor(variant), variant.outputs)).collect();
        Ok(Self(PluginFactoryWrapper::new(Factory { offered, is_vst3: !is_clap })))
    }

    fn declare_factories<'a>(&'a self, builder: &mut EntryFactories<'a>) {
        builder.register_factory(&self.0);
    }
}

/// Keeps the library in memory after the host has closed it. An instance closes without waiting for its threads, so
/// their code must stay until they have seen that they are cancelled.
#[allow(
    unsafe_code,
    reason = "to open a library runs its start-up code, which has already run for this one"
)]
fn keep_loaded(path: &Path) {
    if path.is_file() {
        // SAFETY: the path is that of the library which is running, so this only raises its count of references.
        std::mem::forget(unsafe { libloading::Library::new(path) });
    }
}

fn descriptor(variant: &Variant) -> PluginDescriptor {
    PluginDescriptor::new(variant.id, variant.name)
        .with_vendor("eigentone")
        .with_version(env!("CARGO_PKG_VERSION"))
        .with_description("Any shape that can be drawn, solved and tuned, as an instrument")
        .with_features([INSTRUMENT, SYNTHESIZER, STEREO])
}

impl PluginFactoryImpl for Factory {
    fn plugin_count(&self) -> u32 {
        self.offered.len() as u32
    }

    fn plugin_descriptor(&self, index: u32) -> Option<&PluginDescriptor> {
        Some(&self.offered.get(index as usize)?.0)
    }

    fn create_plugin<'a>(&'a self, host: HostInfo<'a>, id: &CStr) -> Option<PluginInstance<'a>> {
        let (descriptor, outputs) =
            self.offered.iter().find(|(descriptor, _)| descriptor.id() == Some(id))?;
        let shared = |host| Ok(Shared::new(host, *outputs, self.is_vst3));
        Some(PluginInstance::new::<Eigentone>(host, descriptor, shared, |host, shared| {
            Ok(MainThread::new(host, shared))
        }))
    }
}

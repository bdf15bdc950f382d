//! The plug-in in clack-host, a CLAP host that we did not write, and its window in egui_kittest.

mod audio_in;
mod automation;
mod bounces;
mod daw;
mod designs;
mod files;
mod listening;
mod notes;
mod real_time;
mod state;
mod window;

use clack_host::prelude::PluginEntry;
use daw::Daw;
use eigentone_plugin::EigentoneEntry;

const RATE_HZ: f64 = 48_000.0;

fn entry() -> PluginEntry {
    PluginEntry::load_from_clack::<EigentoneEntry>(c"eigentone.clap").unwrap()
}

/// The stereo plug-in, bouncing a preset or a file with no room.
fn bouncing(source: impl AsRef<std::path::Path>) -> Daw {
    let mut daw = Daw::new(&entry(), daw::STEREO);
    daw.open(source.as_ref());
    daw.set_offline(true);
    daw.set(eigentone_daw::Parameter::Room, "100 % dry");
    daw.activate(RATE_HZ, 512);
    daw
}

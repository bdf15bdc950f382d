//! The plug-in: CLAP's calls in, calls on an [`Instance`](eigentone_daw::Instance) out. With the `vst3` feature,
//! clap-wrapper offers the same plug-in as a VST3.
//!
//! Clack catches any panic in a call from the host. Each `unsafe` here is for a handle that the host lends.

mod editor;
mod entry;
mod instance;
mod notes;
mod pace;
mod parameters;
mod ports;
mod processor;
mod state;
mod studio;
mod window;

pub use entry::EigentoneEntry;

clack_plugin::clack_export_entry!(EigentoneEntry);
#[cfg(feature = "vst3")]
clap_wrapper::export_vst3!();

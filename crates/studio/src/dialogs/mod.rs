//! The contents of the larger dialogs. `app` decides when they open, and acts on their answers.

pub(crate) mod export_choices;
pub(crate) mod importing;
pub(crate) mod importing_mesh;
mod listing;
pub(crate) mod path_prompt;
pub(crate) mod starting;

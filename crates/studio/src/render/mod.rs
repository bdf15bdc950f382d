//! Lit pictures of bodies, which the workspaces, the gallery and the plug-in's window share.

pub(crate) mod camera;
pub(crate) mod field;
pub(crate) mod finish;
pub(crate) mod fittings;
pub(crate) mod gpu;
pub(crate) mod layers;
pub(crate) mod layout;
pub(crate) mod mesh;
pub(crate) mod motion;
#[cfg(feature = "plugin")]
pub(crate) mod offscreen;
pub(crate) mod renderer;
pub(crate) mod staging;

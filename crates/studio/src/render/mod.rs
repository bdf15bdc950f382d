//! Lit pictures of bodies, which the Design and Music workspaces and the gallery share.

pub(crate) mod camera;
pub(crate) mod field;
pub(crate) mod finish;
pub(crate) mod fittings;
pub(crate) mod gpu;
pub(crate) mod layers;
pub(crate) mod layout;
pub(crate) mod mesh;
pub(crate) mod renderer;

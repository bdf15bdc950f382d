//! The finite-element toolkit, which knows no body: bases, materials, assembly, loads and plane meshes.

pub(crate) mod assembly;
pub(crate) mod basis;
pub(crate) mod brick;
pub(crate) mod cells;
pub(crate) mod corners;
pub(crate) mod dense;
pub(crate) mod elasticity;
pub(crate) mod elements;
pub(crate) mod faces;
pub(crate) mod loads;
pub(crate) mod mirror;
pub(crate) mod morph;
pub(crate) mod patches;
pub(crate) mod plane;
pub(crate) mod unknowns;

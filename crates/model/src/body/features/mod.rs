//! The features that several bodies may share. Code edits a feature on whichever body has it.

pub(crate) mod facets;
pub(crate) mod form;
pub(crate) mod mesh_part;
pub(crate) mod section;
pub(crate) mod sheet;
pub(crate) mod sound;
pub(crate) mod tunnel;
pub(crate) mod undercut;

//! What a body hands to the solve: independent eigenproblems, each of which can be discretised at any
//! level of refinement.

pub(crate) mod adaptive;
pub(crate) mod class;
pub(crate) mod damping;
pub(crate) mod element_model;
pub(crate) mod kind;
pub(crate) mod material;
pub(crate) mod plan;
pub(crate) mod request;

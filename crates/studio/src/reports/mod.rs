//! The results that several workspaces show.

pub(crate) mod calibration;
pub(crate) mod diagram;
pub(crate) mod guide;
pub(crate) mod next_cut;
pub(crate) mod note;

//! The Tune workspace's panel. A search only proposes; the design changes when that is accepted.

mod panel;
mod proposal;
mod range;
mod range_keys;
mod results;
mod state;

pub(crate) use range::{BuildRequest, Request};
pub(crate) use results::ResultWidth;
pub(crate) use state::TunePanel;

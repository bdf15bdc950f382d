//! The public types. Each hides the inner crates' own, so that those stay free to change.

pub(crate) mod design;
pub(crate) mod ensemble;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod recording;
pub(crate) mod solution;
pub(crate) mod tuning;

use eigentone_workflow::{self as workflow, Job};

use error::Error;

/// Runs an action to its end, on the processor.
fn run<T>(action: impl FnOnce(Job<'_>) -> Result<T, workflow::Error>) -> Result<T, Error> {
    action(Job::plain()).map_err(Error::new)
}

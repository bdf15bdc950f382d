//! The public types. Each hides the inner crates' own, so that those stay free to change.

pub(crate) mod design;
pub(crate) mod ensemble;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod recording;
pub(crate) mod solution;
pub(crate) mod tuning;

use eigentone_instrument::Message;
use eigentone_workflow::{self as workflow, Host, Job};
use error::{Error, ErrorKind};

/// Runs an action to its end, on the processor.
fn run<T>(action: impl FnOnce(&Host, Job<'_>) -> Result<T, workflow::Error>) -> Result<T, Error> {
    let host = eigentone_host::on_cpu();
    action(&host, host.plain_job()).map_err(|error| {
        let kind = match error {
            workflow::Error::Setting(_) => ErrorKind::Setting,
            workflow::Error::Kept { .. } => ErrorKind::NotReplaced,
            _ => ErrorKind::File,
        };
        Error::new(kind, worded(&error.message()))
    })
}

/// The library has no flags, so it names each setting without dashes.
fn worded(message: &Message) -> String {
    message.worded(|setting| setting.key().into())
}

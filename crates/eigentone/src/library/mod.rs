//! The public types. Each hides the inner crates' own, so that those stay free to change.

pub(crate) mod calibration;
pub(crate) mod design;
pub(crate) mod ensemble;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod monitor;
pub(crate) mod recording;
pub(crate) mod solution;
pub(crate) mod tuning;

use eigentone_instrument::{Message, Setting};
use eigentone_workflow::{self as workflow, Host, Job};
use error::{Error, ErrorKind};
use monitor::Monitor;

/// Runs an action on the processor, until it ends or its monitor cancels it.
fn run<T>(
    monitor: &Monitor,
    action: impl FnOnce(&Host, Job<'_>) -> Result<T, workflow::Error>,
) -> Result<T, Error> {
    let host = eigentone_host::on_cpu();
    let report = |progress| monitor.report(progress);
    let job = Job { progress: Some(&report), ..host.job(&monitor.is_cancelled) };
    job.check_cancelled().map_err(workflow::Error::from).and_then(|()| action(&host, job)).map_err(
        |error| {
            let kind = match error {
                workflow::Error::Setting(_) => ErrorKind::Setting,
                workflow::Error::Kept { .. } => ErrorKind::NotReplaced,
                workflow::Error::Cancelled => ErrorKind::Cancelled,
                _ => ErrorKind::File,
            };
            Error::new(kind, worded(&error.message()))
        },
    )
}

/// Reads a setting that is given as text.
fn parsed<T>(
    name: &str,
    text: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, Error> {
    parse(text).map_err(|cause| Error::new(ErrorKind::Setting, format!("{name}: {cause}")))
}

/// The library has no flags, so it names each setting as its methods do.
fn worded(message: &Message) -> String {
    message.worded(|setting| match setting {
        Setting::As => "body".into(),
        Setting::Resize => "width_mm".into(),
        setting => setting.key().replace('-', "_"),
    })
}

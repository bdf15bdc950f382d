//! The command line: flags in, one call to `workflow`, a report out.

mod arguments;
mod bench;
mod bench_tables;
mod catalogue;
mod devices;
mod dispatch;
mod ensembles;
mod exporting;
mod importing;
mod live;
mod manual;
mod measuring;
mod mode_table;
mod piece_tables;
mod planning;
mod progress;
mod report;
mod scenes;
mod sounding;
mod tables;
mod tuning;
mod tuning_tables;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arguments::{Arguments, Command};
use clap::Parser;
use eigentone_host::Disk;
use eigentone_host::backend::{Backend, Compute, Gate};
use eigentone_workflow::host::Accelerators;
use eigentone_workflow::{Error, Host, Job, Mismatch, Overwrite};
use progress::Display;
use report::Outcome;

const FAILED: u8 = 1;
const FELL_SHORT: u8 = 3;
const INTERRUPTED: u8 = 130;
/// How long a command that cannot always be cancelled has to stop itself after an interrupt.
const GRACE: Duration = Duration::from_millis(25);

pub(crate) fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let grace = grace(&arguments.command);
    let cancel = Arc::new(AtomicBool::new(false));
    let disk = Disk::default();
    let gate = Gate::default();
    // Without the handler an interrupt still harms no existing file, so its failure is ignored.
    let _ = ctrlc::set_handler({
        let cancel = cancel.clone();
        let disk = disk.clone();
        let gate = gate.clone();
        move || {
            if !cancel.swap(true, Ordering::Relaxed) {
                let Some(grace) = grace else { return };
                std::thread::sleep(grace);
            }
            disk.discard_drafts();
            gate.shut();
            std::process::exit(INTERRUPTED.into());
        }
    });

    // The list of devices says itself what is missing.
    let is_list = matches!(arguments.command, Command::Devices { .. });
    let backend = arguments.backend.filter(|_| !is_list).map_or(Backend::Auto, Backend::from);
    let outcome = Compute::new(backend, &gate).map(Arc::new).and_then(|compute| {
        let display = Display::default();
        let progress = |progress| display.show(progress);
        let overwrite =
            if arguments.force { Overwrite::Anything } else { Overwrite::EarlierOutput };
        let host = Host { overwrite, ..eigentone_host::new(disk.clone(), compute.clone()) };
        let job = Job { progress: Some(&progress), ..host.job(&cancel) };
        let outcome = dispatch::run(&arguments, &gate, &host, job);
        display.clear();
        warn(&compute.take_notices());
        outcome
    });
    // The studio may have closed while an export was under way.
    disk.discard_drafts();
    gate.shut();
    match outcome {
        Ok(outcome) => print(&outcome),
        Err(error @ Error::Cancelled) => fail(INTERRUPTED, error),
        Err(error) => fail(FAILED, format!("{error}{}", remedy(&error))),
    }
}

/// The flag or the command that gets past an error, as the end of the error's sentence.
fn remedy(error: &Error) -> &'static str {
    match error {
        Error::Speaker(_) => "; to write a file, give -o FILE.wav",
        Error::Microphone(_) => {
            "; `eigentone devices` lists the microphones, and `analyze`, `bench`, `blank` and `calibrate` take a recording"
        }
        Error::Kept { .. } => "; choose another name, or add --force",
        Error::WrongFile { mismatch, .. } => match mismatch {
            Mismatch::ScoreForDesign => "; `eigentone play` plays it",
            Mismatch::DesignForScene => "; `eigentone sound` plays it",
            Mismatch::EnsembleForScene => "; `eigentone play` plays a score on it",
            Mismatch::UntunedDesign => ", or let `eigentone ensemble` give it the nearest key",
            Mismatch::UntunedScene => "; `eigentone scene` plays it",
        },
        _ => "",
    }
}

/// How long a command has to stop itself after a first interrupt, if there is a limit. Meshing and
/// ordering cannot be cancelled. The studio offers its unsaved work when it next opens.
fn grace(command: &Command) -> Option<Duration> {
    match command {
        Command::Studio { .. } => Some(Duration::ZERO),
        Command::Solve { .. }
        | Command::Tune { .. }
        | Command::Build { .. }
        | Command::Plan { .. } => Some(GRACE),
        Command::Sound { wav, .. } | Command::Scene { wav, .. } => {
            wav.output.as_ref().map(|_| GRACE)
        }
        _ => None,
    }
}

fn print(outcome: &Outcome) -> ExitCode {
    let printed = writeln!(io::stdout(), "{}", outcome.text);
    warn(&outcome.warnings);
    match printed {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(FAILED, format!("standard output: {error}"))
        }
        _ if outcome.fell_short => ExitCode::from(FELL_SHORT),
        _ => ExitCode::SUCCESS,
    }
}

fn warn(warnings: &[impl std::fmt::Display]) {
    for warning in warnings {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}

fn fail(status: u8, cause: impl std::fmt::Display) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {cause}");
    ExitCode::from(status)
}

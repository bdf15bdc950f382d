//! The command line: flags in, one call to `workflow`, a report out.

mod arguments;
mod catalogue;
mod devices;
mod ensembles;
mod exporting;
mod importing;
mod manual;
mod mode_table;
mod piece_tables;
mod progress;
mod report;
mod scenes;
mod sounding;
mod tables;
mod tuning;
mod tuning_tables;
mod values;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arguments::{Arguments, Command, Workspace};
use clap::Parser;
use eigentone_host::Disk;
use eigentone_host::backend::{self, Backend, Compute, Effort, Gate};
use eigentone_instrument::Setting;
use eigentone_workflow::host::Accelerators;
use eigentone_workflow::{
    self as workflow, Error, Host, Job, Mismatch, Named, Overwrite, SolveOptions, source,
};
use progress::Display;
use report::{Outcome, Report};

const FAILED: u8 = 1;
const FELL_SHORT: u8 = 3;
const INTERRUPTED: u8 = 130;
const GRACE: Duration = Duration::from_millis(25);

pub(crate) fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // Without the handler an interrupt still harms no existing file, so its failure is ignored.
    let grace = grace(&arguments.command);
    let cancel = Arc::new(AtomicBool::new(false));
    let disk = Disk::default();
    let gate = Gate::default();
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
        let outcome = run(&arguments, &gate, &host, job);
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
        Command::Solve { .. } | Command::Tune { .. } | Command::Build { .. } => Some(GRACE),
        Command::Sound { wav, .. } | Command::Scene { wav, .. } => {
            wav.output.as_ref().map(|_| GRACE)
        }
        _ => None,
    }
}

fn run(arguments: &Arguments, gate: &Gate, host: &Host, job: Job<'_>) -> Result<Outcome, Error> {
    arguments.threads.map(limit_threads).transpose()?;
    let json = arguments.json;
    Ok(match &arguments.command {
        Command::Studio { file, workspace, screenshot } => {
            studio(
                file,
                *workspace,
                screenshot.as_deref(),
                arguments.backend.is_some(),
                gate,
                host,
            )?;
            report::Closed {}.outcome(json, screenshot.as_deref())
        }
        Command::Solve { design, modes, cents, in_air, plot, convergence, a4 } => {
            Setting::A4.check(*a4, eigentone_model::limits::A4_HZ)?;
            let options = SolveOptions {
                count: *modes,
                cents: *cents,
                convergence: *convergence,
                in_air: *in_air,
                plot: plot.clone(),
            };
            let report =
                workflow::solve(design, source::design(design, host, job)?, &options, host, job)?;
            mode_table::Solved { report, a4_hz: *a4 }.outcome(json, plot.as_deref())
        }
        Command::Import(importing) => workflow::import::import(
            &importing.drawing,
            &importing.options(),
            &importing.output,
            host,
            job,
        )?
        .outcome(json, Some(&importing.output)),
        Command::Export { source: path, output, exporting } => {
            let options = exporting.options();
            let document = source::document(path, host, job)?;
            let report = workflow::export::export(path, document, &options, output, host, job)?;
            let first = std::path::PathBuf::from(&report.files[0]);
            exporting::Exported { report, inches: options.inches }.outcome(json, Some(&first))
        }
        Command::Tune { design, note, tuning, output } => {
            tuning.request(note).tune_file(design, output, host, job)?.outcome(json, Some(output))
        }
        Command::Build { design, notes, tuning, output } => {
            tuning.request(notes).build_file(design, output, host, job)?.outcome(json, Some(output))
        }
        Command::Analyze { recording, output, plot } => {
            workflow::analyze(recording, output.as_deref(), plot.as_deref(), host, job)?
                .outcome(json, output.as_deref().or(plot.as_deref()))
        }
        Command::Calibrate { design, calibrating, output } => calibrating
            .request()
            .calibrate_file(design, output, host, job)?
            .outcome(json, Some(output)),
        Command::Advise { design, advising } => advising
            .request()
            .advise_file(design, advising.plot.as_deref(), host, job)?
            .outcome(json, advising.plot.as_deref()),
        Command::Sound { design: path, strike, wav } => {
            let design = source::design(path, host, job)?;
            workflow::sound(path, design, &strike.options(), &wav.recording(), host, job)?
                .outcome(json, wav.output.as_deref())
        }
        Command::Scene { scene, wav } => {
            workflow::scene::play(scene, &source::scene(scene, host)?, &wav.recording(), host, job)?
                .outcome(json, wav.output.as_deref())
        }
        Command::Ensemble { files, output, combining } => {
            workflow::ensemble::combine(files, &combining.options()?, output, host, job)?
                .outcome(json, Some(output))
        }
        Command::Play { score: None, midi_in, ensemble, playing, wav } => {
            let port = midi_in.as_deref().unwrap_or_default();
            eigentone_host::listen(port, ensemble, &playing.options(), &wav.recording(), host, job)?
                .outcome(json, None)
        }
        Command::Play { score: Some(score), ensemble, playing, wav, .. } => {
            let score = Named { path: score, contents: &source::score(score, host)? };
            let ensemble =
                Named { path: ensemble, contents: source::ensemble(ensemble, host, job)? };
            workflow::play(score, ensemble, &playing.options(), &wav.recording(), host, job)?
                .outcome(json, wav.output.as_deref())
        }
        Command::Devices { measure: false, .. } => backend::devices(gate).outcome(json, None),
        Command::Devices { full, .. } => {
            backend::measure(if *full { Effort::Full } else { Effort::Quick }, gate, job)?
                .outcome(json, None)
        }
        Command::Schema { ensemble, scene } => catalogue::schema(*ensemble, *scene),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::page(),
        Command::Presets => catalogue::Presets::new().outcome(json, None),
        Command::Materials => catalogue::Materials::new().outcome(json, None),
    })
}

#[cfg(feature = "studio")]
fn studio(
    source: &std::path::Path,
    workspace: Option<Workspace>,
    screenshot: Option<&std::path::Path>,
    is_backend_given: bool,
    gate: &Gate,
    host: &Host,
) -> Result<(), Error> {
    let workspace = workspace.map(|workspace| match workspace {
        Workspace::Design => eigentone_studio::Workspace::Design,
        Workspace::Tune => eigentone_studio::Workspace::Tune,
        Workspace::Music => eigentone_studio::Workspace::Music,
        Workspace::Scene => eigentone_studio::Workspace::Scene,
    });
    let gate = gate.clone();
    let start_backend = move |backend| Ok(Arc::new(Compute::new(backend, &gate)?) as _);
    let launch = eigentone_studio::Launch { source, workspace, screenshot, is_backend_given };
    let home = eigentone_host::home::folder()
        .map(|folder| Box::new(eigentone_host::home::HomeFolder(folder)) as _);
    launch.run(host, home, Arc::new(start_backend))
}

#[cfg(not(feature = "studio"))]
fn studio(
    _: &std::path::Path,
    _: Option<Workspace>,
    _: Option<&std::path::Path>,
    _: bool,
    _: &Gate,
    _: &Host,
) -> Result<(), Error> {
    Err(Error::Window("this build leaves out the studio feature".into()))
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

fn limit_threads(max: NonZeroUsize) -> Result<(), Error> {
    let cores = std::thread::available_parallelism().unwrap_or(max);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(max.min(cores).get());
    Ok(pool.build_global().map_err(|error| Setting::Threads.fault(error.to_string()))?)
}

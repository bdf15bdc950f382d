//! Each command, as one call to `workflow`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use eigentone_host::backend::{self, Effort, Gate};
use eigentone_instrument::Setting;
use eigentone_workflow::{self as workflow, Error, Host, InFile, Job, Named, SolveOptions, source};

use super::arguments::{Arguments, Command, Workspace};
use super::live::Terminal;
use super::report::{self, Outcome, Report, Style, Unit};
use super::{catalogue, manual, mode_table};

pub(super) fn run(
    arguments: &Arguments,
    gate: &Gate,
    host: &Host,
    job: Job<'_>,
) -> Result<Outcome, Error> {
    arguments.threads.map(limit_threads).transpose()?;
    let inches = arguments.inches;
    let style = Style { json: arguments.json, unit: Unit { inches } };
    Ok(match &arguments.command {
        Command::Studio { file, workspace, screenshot } => {
            let is_backend_given = arguments.backend.is_some();
            studio(
                file.as_deref(),
                *workspace,
                screenshot.as_deref(),
                is_backend_given,
                gate,
                host,
            )?;
            report::Closed {}.outcome(style, screenshot.as_deref())
        }
        Command::Solve { design, modes, cents, medium, plot, convergence, a4 } => {
            Setting::A4.check(*a4, eigentone_model::limits::A4_HZ)?;
            let options = SolveOptions {
                count: *modes,
                cents: *cents,
                convergence: *convergence,
                medium: medium.named(),
                plot: plot.clone(),
            };
            let report =
                workflow::solve(design, source::design(design, host, job)?, &options, host, job)?;
            mode_table::Solved { report, a4_hz: *a4 }.outcome(style, plot.as_deref())
        }
        Command::Import(flags) => flags.run(style, host, job)?,
        Command::Export { source: path, output, exporting } => {
            let options = exporting.options(inches);
            let document = source::document(path, host, job)?;
            let report = workflow::export::export(path, document, &options, output, host, job)?;
            let first = PathBuf::from(&report.files[0]);
            report.outcome(style, Some(&first))
        }
        Command::Tune { design, note, tuning, output } => {
            tuning.request(note).tune_file(design, output, host, job)?.outcome(style, Some(output))
        }
        Command::Build { design, notes, tuning, output } => tuning
            .request(notes)
            .build_file(design, output, host, job)?
            .outcome(style, Some(output)),
        Command::Analyze { recording, output, plot } => {
            workflow::analyze(recording, output.as_deref(), plot.as_deref(), host, job)?
                .outcome_with_files(style, &[output.as_deref(), plot.as_deref()])
        }
        Command::New { starting, output } => {
            starting.request().write(output, host)?.outcome(style, Some(output))
        }
        Command::Plan { design, notes, planning, output } => planning
            .request(notes)
            .plan_file(design, output, host, job)?
            .outcome(style, Some(output)),
        Command::Blank(flags) => flags.run(style, host, job)?,
        Command::Bench(flags) => flags.run(style, host, job)?,
        Command::Listen(flags) => flags.run(style, host, job)?,
        Command::Calibrate { design, calibrating, output: Some(output) } if !calibrating.guide => {
            let terminal = Terminal::new(style);
            calibrating
                .request()
                .calibrate_file(design, output, &|prompt| terminal.prompt(prompt), host, job)?
                .outcome(style, Some(output))
        }
        Command::Calibrate { design: path, calibrating, .. } => {
            let design = source::design(path, host, job)?;
            let title = workflow::file_names::name(design.name.as_deref(), path);
            let plot = calibrating.plot.as_deref();
            workflow::guide(&design, &title, plot, inches, host, job)
                .in_file(path)?
                .outcome(style, plot)
        }
        Command::Advise { design, advising } => advising
            .request(inches)
            .advise_file(design, advising.plot.as_deref(), host, job)?
            .outcome(style, advising.plot.as_deref()),
        Command::Sound { design: path, strike, wav } => {
            let design = source::design(path, host, job)?;
            workflow::sound(path, design, &strike.options(), &wav.recording(), host, job)?
                .outcome(style, wav.output.as_deref())
        }
        Command::Scene { scene, wav } => {
            workflow::scene::play(scene, &source::scene(scene, host)?, &wav.recording(), host, job)?
                .outcome(style, wav.output.as_deref())
        }
        Command::Ensemble { files, output, combining } => {
            workflow::ensemble::combine(files, &combining.options()?, output, host, job)?
                .outcome(style, Some(output))
        }
        Command::Play { score: None, midi_in, ensemble, playing, wav } => {
            let port = midi_in.as_deref().unwrap_or_default();
            eigentone_host::play_from_midi(
                port,
                ensemble,
                &playing.options(),
                &wav.recording(),
                host,
                job,
            )?
            .outcome(style, None)
        }
        Command::Play { score: Some(score), ensemble, playing, wav, .. } => {
            let score = Named { path: score, contents: &source::score(score, host)? };
            let ensemble =
                Named { path: ensemble, contents: source::ensemble(ensemble, host, job)? };
            workflow::play(score, ensemble, &playing.options(), &wav.recording(), host, job)?
                .outcome(style, wav.output.as_deref())
        }
        Command::Devices { measure: false, .. } => backend::devices(gate).outcome(style, None),
        Command::Devices { full, .. } => {
            backend::measure(if *full { Effort::Full } else { Effort::Quick }, gate, job)?
                .outcome(style, None)
        }
        Command::Schema { ensemble, scene } => catalogue::schema(*ensemble, *scene),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::page(),
        Command::Presets => catalogue::Presets::new().outcome(style, None),
        Command::Materials => catalogue::Materials::new().outcome(style, None),
    })
}

#[cfg(feature = "studio")]
fn studio(
    source: Option<&Path>,
    workspace: Option<Workspace>,
    screenshot: Option<&Path>,
    is_backend_given: bool,
    gate: &Gate,
    host: &Host,
) -> Result<(), Error> {
    use std::sync::Arc;

    let workspace = workspace.map(|workspace| match workspace {
        Workspace::Design => eigentone_studio::Workspace::Design,
        Workspace::Tune => eigentone_studio::Workspace::Tune,
        Workspace::Bench => eigentone_studio::Workspace::Bench,
        Workspace::Music => eigentone_studio::Workspace::Music,
        Workspace::Scene => eigentone_studio::Workspace::Scene,
    });
    let gate = gate.clone();
    let start_backend = move |backend| Ok(Arc::new(backend::Compute::new(backend, &gate)?) as _);
    let launch = eigentone_studio::Launch { source, workspace, screenshot, is_backend_given };
    let home = eigentone_host::home::folder()
        .map(|folder| Box::new(eigentone_host::home::HomeFolder(folder)) as _);
    launch.run(host, home, Arc::new(start_backend))
}

#[cfg(not(feature = "studio"))]
fn studio(
    _: Option<&Path>,
    _: Option<Workspace>,
    _: Option<&Path>,
    _: bool,
    _: &Gate,
    _: &Host,
) -> Result<(), Error> {
    Err(Error::Window("this build leaves out the studio feature".into()))
}

fn limit_threads(max: NonZeroUsize) -> Result<(), Error> {
    let cores = std::thread::available_parallelism().unwrap_or(max);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(max.min(cores).get());
    Ok(pool.build_global().map_err(|error| Setting::Threads.fault(error.to_string()))?)
}

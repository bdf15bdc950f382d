//! The flags of `blank`, `bench` and `listen`, and their calls.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use eigentone_model::Pitch;
use eigentone_tuning::bench::Tapping;
use eigentone_workflow::bench::{self, BlankRequest, Choice, ListenRequest};
use eigentone_workflow::{Error, Host, InFile, Job, source, typed};

use super::live::Terminal;
use super::measuring::{CalibrateFlags, LimitFlags, MeasurementFlags};
use super::report::{Outcome, Report, Style};

#[derive(Debug, Args)]
struct ChoiceFlags {
    /// The piece, by one of its notes, as C4 or 294hz
    #[arg(long)]
    note: Option<Pitch>,
    /// Its set, by name or number, if several have that note
    #[arg(long, value_name = "SET")]
    only: Option<String>,
    /// The piece's temperature, as 17 or 63F. Its pitch is corrected to the plan's [default: the plan's]
    #[arg(long, value_name = "DEGREES", value_parser = typed::temperature_c)]
    temperature_c: Option<f64>,
}

#[derive(Debug, Args)]
pub(super) struct BlankFlags {
    /// The project, which is updated
    project: PathBuf,
    #[command(flatten)]
    choice: ChoiceFlags,
    /// The blank's length [default: as planned]
    #[arg(long, alias = "length-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    length: Option<f64>,
    /// Its width, or a tube's diameter [default: as planned]
    #[arg(long, aliases = ["width-mm", "diameter"], value_name = "LENGTH", value_parser = typed::length_mm)]
    width: Option<f64>,
    /// Its thickness, or a tube's wall [default: as planned]
    #[arg(long, aliases = ["thickness-mm", "wall"], value_name = "LENGTH", value_parser = typed::length_mm)]
    thickness: Option<f64>,
    /// What you wrote on it
    #[arg(long)]
    name: Option<String>,
    /// It is a sample of the stock, so design every piece with no blank and no taps in its material
    #[arg(long)]
    sample: bool,
    /// How sharp to leave each piece for finishing [default: 120 for wood and 40 for metal that is thinned, 60 for tongues, and -30 for what is sawn to pitch]
    #[arg(long, value_name = "CENTS")]
    margin_cents: Option<f64>,
    #[command(flatten)]
    calibrating: CalibrateFlags,
}

#[derive(Debug, Args)]
pub(super) struct BenchFlags {
    /// The project, which is updated
    project: PathBuf,
    #[command(flatten)]
    measurement: MeasurementFlags,
    #[command(flatten)]
    choice: ChoiceFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// The piece has been changed otherwise than as advised, so take its taps however far it has moved
    #[arg(long)]
    recut: bool,
    /// Draw the next cut on the piece
    #[arg(long, value_name = "FILE.png|FILE.svg")]
    plot: Option<PathBuf>,
    /// Write the last recording, followed by the model of the piece
    #[arg(long, value_name = "FILE.wav", requires = "recordings", conflicts_with = "hz")]
    compare: Option<PathBuf>,
    /// Put this design in the piece's place, such as one that you calibrated or cut to another shape
    #[arg(long, value_name = "DESIGN")]
    place: Option<PathBuf>,
    /// Take back the piece's last round of taps or, if it has none, its blank
    #[arg(long, conflicts_with_all = ["recordings", "hz", "place"])]
    undo: bool,
    /// Design every piece with no blank and no taps in this one's material, as after a pilot
    #[arg(long, conflicts_with_all = ["recordings", "hz", "place", "undo", "plot"])]
    share_material: bool,
    /// How sharp to leave those pieces [default: as for `blank`]
    #[arg(long, value_name = "CENTS", requires = "share_material")]
    margin_cents: Option<f64>,
}

#[derive(Debug, Args)]
pub(super) struct ListenFlags {
    /// A project, which keeps every tap, or a tuned design. With neither, each tap's partials are listed
    project: Option<PathBuf>,
    #[command(flatten)]
    choice: ChoiceFlags,
    /// Some of the microphone's name, as `eigentone devices` lists it [default: the system's]
    #[arg(long, value_name = "NAME")]
    microphone: Option<String>,
    /// The piece has been changed otherwise than as advised, so take its taps however far it has moved
    #[arg(long)]
    recut: bool,
    /// Stop after this many taps [default: at Ctrl-C]
    #[arg(long, value_name = "N")]
    taps: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitFlags,
    /// Write the last tap, followed by the model of the piece
    #[arg(long, value_name = "FILE.wav", requires = "project")]
    compare: Option<PathBuf>,
}

impl ChoiceFlags {
    fn choice(&self) -> Choice {
        Choice { note: self.note, only: self.only.clone() }
    }
}

impl BlankFlags {
    pub(super) fn run(&self, style: Style, host: &Host, job: Job<'_>) -> Result<Outcome, Error> {
        let terminal = Terminal::new(style);
        bench::update(&self.project, host, job, |ensemble| {
            let choice = self.choice.choice();
            let request = BlankRequest {
                set: choice.set_in(ensemble)?,
                member: choice
                    .note
                    .map(|_| choice.piece_in(ensemble))
                    .transpose()?
                    .map(|id| id.member),
                is_sample: self.sample,
                name: self.name.clone(),
                size_mm: [self.length, self.width, self.thickness],
                temperature_c: self.choice.temperature_c,
                margin_cents: self.margin_cents,
            };
            if self.calibrating.guide {
                let plot = self.calibrating.plot.as_deref();
                return Ok(request
                    .guide(ensemble, plot, style.unit.inches, host, job)?
                    .outcome(style, plot));
            }
            let report = request.measure(
                ensemble,
                &self.calibrating.request(),
                &|prompt| terminal.prompt(prompt),
                host,
                job,
            )?;
            Ok(report
                .outcome(style, Some(&*self.project).filter(|_| !report.calibration.is_ambiguous)))
        })
    }
}

impl BenchFlags {
    pub(super) fn run(&self, style: Style, host: &Host, job: Job<'_>) -> Result<Outcome, Error> {
        let measurement = self.measurement.measurement();
        let changes = measurement.is_some() || self.place.is_some() || self.undo;
        if !changes && !self.share_material && self.choice.note.is_none() && self.plot.is_none() {
            return Ok(
                bench::overview(&source::ensemble(&self.project, host, job)?).outcome(style, None)
            );
        }
        let piece_in =
            |ensemble: &_| self.choice.choice().piece_in(ensemble).in_file(&self.project);
        if self.share_material {
            let shared = bench::update(&self.project, host, job, |ensemble| {
                bench::share_material(ensemble, piece_in(ensemble)?, self.margin_cents, job)
            })?;
            return Ok(shared.outcome(style, Some(&self.project)));
        }
        // The taps are saved first, so that no later fault can lose them.
        let warnings = bench::update(&self.project, host, job, |ensemble| {
            let id = piece_in(ensemble)?;
            self.undo.then(|| bench::take_back(ensemble, id)).transpose()?;
            self.place
                .as_deref()
                .map(|path| bench::place(ensemble, id, source::design(path, host, job)?))
                .transpose()?;
            measurement.iter().try_fold(Vec::new(), |_, measurement| {
                let temperature_c =
                    self.choice.temperature_c.unwrap_or(id.plan(ensemble).temperature_c);
                bench::add_taps(
                    ensemble,
                    id,
                    measurement,
                    self.choice.choice().note_in(&ensemble.sets[id.set]),
                    Tapping { temperature_c, is_recut: self.recut },
                    host,
                    job,
                )
            })
        })?;
        let (ensemble, mut report) = bench::update(&self.project, host, job, |ensemble| {
            let report = bench::advise(
                ensemble,
                piece_in(ensemble)?,
                &self.limits.limits(style.unit.inches),
                job,
            )?;
            Ok((ensemble.clone(), report))
        })?;
        report.tube = bench::report(&ensemble, report.row.id, self.choice.temperature_c).tube;
        report.warnings.extend(warnings);
        self.plot
            .iter()
            .try_for_each(|plot| bench::draw(&ensemble, &report, plot, style.unit.inches, host))?;
        if let (Some(output), Some(recording), Some(member)) =
            (&self.compare, self.measurement.recordings.last(), report.row.id.get(&ensemble))
        {
            let inputs: Vec<&Path> =
                self.measurement.recordings.iter().map(PathBuf::as_path).collect();
            bench::write_comparison(
                &bench::recorded_tap(recording, host)?,
                &member.design,
                output,
                &inputs,
                host,
                job,
            )?;
        }
        let written =
            [changes.then_some(&*self.project), self.plot.as_deref(), self.compare.as_deref()];
        Ok(report.outcome_with_files(style, &written))
    }
}

impl ListenFlags {
    pub(super) fn run(&self, style: Style, host: &Host, job: Job<'_>) -> Result<Outcome, Error> {
        let request = ListenRequest {
            project: self.project.clone(),
            choice: self.choice.choice(),
            microphone: self.microphone.clone(),
            temperature_c: self.choice.temperature_c,
            is_recut: self.recut,
            max_taps: self.taps.map(NonZeroUsize::get),
            limits: self.limits.limits(style.unit.inches),
            comparison: self.compare.clone(),
        };
        let terminal = Terminal::new(style);
        let was_enter_pressed = Terminal::watch_enter();
        // A progress bar would fight the needles for the terminal.
        let report = bench::listen(
            &request,
            &|update| terminal.show(update),
            &was_enter_pressed,
            host,
            job.quiet(),
        )?;
        Ok(report.outcome(style, self.compare.as_deref().filter(|_| report.piece.is_some())))
    }
}

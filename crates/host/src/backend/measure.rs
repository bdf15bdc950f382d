//! Checking a GPU against the CPU, and timing both.

use std::path::Path;
use std::time::Instant;

use eigentone_cuda::{Gate, Gpu};
use eigentone_geometry::Part;
use eigentone_modal::{Request, Solved};
use eigentone_model::{ExtremeByValue, cents};
use eigentone_music::Performance;
use eigentone_solver::DenseSolver;
use eigentone_synth::{Engine, EngineSettings, Frame};
use eigentone_workflow::{Error, InFile, Job, source};
use nalgebra::DMatrix;

use super::compute::MAX_DENSE_UNKNOWNS;
use super::record::VERSION;
use super::trials::{self, RATE_HZ};
use super::{Record, Route, SolveTrial, SoundTrial, failure};
use crate::home;

/// Presets that are small enough to be solved on the GPU to the end.
const DESIGNS: [&str; 3] = ["kalimba-tine", "string", "chime-tube"];
/// The most that the GPU's frequencies may differ from the CPU's.
const MAX_CENTS: f64 = 0.01;
/// The most that the GPU's sound may differ from the CPU's, relative to the peak.
const MAX_ERROR_DB: f64 = -100.0;
const TIMINGS: usize = 3;

/// How large the trials of a measurement get.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Up to 512 unknowns and 100,000 modes, which is as far as documents go.
    Quick,
    /// Up to 4,096 unknowns and ten million modes, in about 4 GB.
    Full,
}

/// Compares and times both routes on the first GPU, and stores the record for `auto`.
pub fn measure(effort: Effort, gate: &Gate, job: Job<'_>) -> Result<Record, Error> {
    let (gpu, start_s) = timed(|| Gpu::start(gate));
    let gpu = GpuOnly(gpu.map_err(failure)?);
    let (max_unknowns, max_modes) = match effort {
        Effort::Quick => (MAX_DENSE_UNKNOWNS, 100_000),
        Effort::Full => (4096, 10_000_000),
    };

    let solving = route(start_s, MAX_CENTS, |route| {
        let identity = || DMatrix::identity(64, 64);
        let (first, library_s) = timed(|| gpu.solve(identity(), identity()));
        route.start_s += first.map(|_| library_s).map_err(failure)?;
        for unknowns in sizes("Timing solves", 64, max_unknowns, 2, job) {
            route.trials.push(solve_trial(unknowns?, &gpu, job)?);
        }
        let designs = DESIGNS.iter().map(|design| design_cents(Path::new(design), &gpu, job));
        route.trials.iter().map(|trial| Ok(trial.cents)).chain(designs).collect()
    })?;
    let sound = route(start_s, MAX_ERROR_DB, |route| {
        let (first, library_s) = timed(|| gpu.0.accelerator());
        route.start_s += first.map(|_| library_s).map_err(failure)?;
        for modes in sizes("Timing sound", 1000, max_modes, 10, job) {
            route.trials.push(sound_trial(&trials::ringing(modes?), None, &gpu.0)?);
        }
        let flurries = [None, Some(EngineSettings::live(RATE_HZ))]
            .map(|settings| sound_trial(&trials::flurry(), settings, &gpu.0));
        let trials = route.trials.iter().copied().map(Ok).chain(flurries);
        trials.map(|trial| Ok(trial?.error_db)).collect()
    })?;

    let record = Record { version: VERSION, gpu: gpu.0.info().name.clone(), solving, sound };
    home::folder().map_or(Ok(()), |folder| record.save(&folder))?;
    Ok(record)
}

/// The GPU at any size, with no help from the CPU.
struct GpuOnly(Gpu);

impl DenseSolver for GpuOnly {
    fn takes(&self, _: usize) -> bool {
        true
    }

    fn solve(&self, a: DMatrix<f64>, b: DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        self.0.eigenpairs(a, &b)
    }

    fn fall_back(&self, cause: String) -> Result<(), String> {
        Err(cause)
    }
}

/// `run` fills a route in, and returns its differences from the CPU. A failure ends this route alone.
fn route<T>(
    start_s: f64,
    tolerance: f64,
    run: impl FnOnce(&mut Route<T>) -> Result<Vec<f64>, Error>,
) -> Result<Route<T>, Error> {
    let mut route = Route { start_s, trials: Vec::new(), worst: None, fault: None };
    match run(&mut route).map(worst) {
        Ok(worst) => {
            route.worst = Some(worst);
            route.fault = (worst > tolerance)
                .then(|| format!("it differs from the CPU by {worst:.3}, not {tolerance}"));
        }
        Err(Error::Setting(fault)) => route.fault = Some(fault.cause.to_string()),
        Err(error) => return Err(error),
    }
    Ok(route)
}

/// Sizes from `min` to `max`, each `factor` times the last. Progress is reported as they are taken.
fn sizes(
    stage: &'static str,
    min: usize,
    max: usize,
    factor: usize,
    job: Job<'_>,
) -> impl Iterator<Item = Result<usize, Error>> {
    let steps = (max / min).ilog(factor) + 1;
    (0..steps).map(move |step| {
        job.report(stage, step.into(), steps.into());
        job.check_cancelled()?;
        Ok(min * factor.pow(step))
    })
}

fn solve_trial(unknowns: usize, gpu: &GpuOnly, job: Job<'_>) -> Result<SolveTrial, Error> {
    let (solver, search) = trials::membrane(unknowns);
    let fastest = |dense: Option<&dyn DenseSolver>| {
        let runs = (0..TIMINGS)
            .map(|_| timed(|| solver.lowest(search, Job { dense, ..job.cancel.into() })));
        let (pairs, seconds) = runs.min_by_value(|&(_, seconds)| seconds).expect("there are runs");
        let name = Path::new("the trial membrane");
        pairs.map(|pairs| (pairs, seconds)).map_err(eigentone_modal::Error::from).in_file(name)
    };
    let (on_cpu, cpu_s) = fastest(None)?;
    let (on_gpu, gpu_s) = fastest(Some(gpu))?;
    check_dense(on_gpu.is_dense, format_args!("{unknowns} unknowns"))?;
    let elastic = on_cpu.values.iter().zip(&on_gpu.values).skip(1);
    let cents = worst(elastic.map(|(a, b)| cents(a.sqrt(), b.sqrt()).abs()));
    Ok(SolveTrial { unknowns, cpu_s, gpu_s, cents })
}

fn design_cents(preset: &Path, gpu: &GpuOnly, job: Job<'_>) -> Result<f64, Error> {
    let design = source::design(preset, &home::disk(), job)?;
    let parts = Part::all_of(&design).map_err(|fault| Error::in_file(preset, fault))?;
    let solve = |dense: Option<&dyn DenseSolver>| {
        Solved::new(&design, &parts, &Request::lowest(12, 1.0), Job { dense, ..job.cancel.into() })
            .in_file(preset)
    };
    let on_cpu = solve(None)?;
    let on_gpu = solve(Some(gpu))?;
    check_dense(on_gpu.is_dense(), preset.display())?;
    Ok(worst(on_cpu.modes().iter().zip(on_gpu.modes()).map(|(a, b)| cents(a.hz, b.hz).abs())))
}

/// Refuses an answer that Lanczos had to finish, which would agree with Lanczos and prove nothing.
fn check_dense(is_dense: bool, problem: impl std::fmt::Display) -> Result<(), Error> {
    let cause = || failure(format!("its solve of {problem} was short of the tolerance"));
    is_dense.then_some(()).ok_or_else(cause)
}

/// Renders one hop, and then a second of sound, on each device.
fn sound_trial(
    performance: &Performance,
    settings: Option<EngineSettings>,
    gpu: &Gpu,
) -> Result<SoundTrial, Error> {
    let settings =
        settings.unwrap_or_else(|| EngineSettings::offline(RATE_HZ, &performance.voices));
    let render = |gpu: Option<&Gpu>| {
        let mut engine = Engine::new(&performance.voices, settings);
        let mut events = performance.events.iter().copied().peekable();
        let mut sound: Vec<Frame> =
            vec![[0.0; 2]; settings.hop + (RATE_HZ as usize).next_multiple_of(settings.hop)];
        let (struck, ringing) = sound.split_at_mut(settings.hop);
        let ((), strike_s) = timed(|| {
            gpu.into_iter().for_each(|gpu| engine.accelerate(gpu.accelerator()));
            engine.render(&mut events, struck);
        });
        let ((), ringing_s) = timed(|| engine.render(&mut events, ringing));
        let each_second_s = ringing_s * RATE_HZ / ringing.len() as f64;
        engine
            .take_fault()
            .map_or(Ok((sound, strike_s, each_second_s)), |cause| Err(failure(cause)))
    };
    let (on_cpu, cpu_strike_s, cpu_s) = render(None)?;
    let (on_gpu, gpu_strike_s, gpu_s) = render(Some(gpu))?;
    let pairs = on_cpu.as_flattened().iter().zip(on_gpu.as_flattened());
    let error = worst(pairs.map(|(a, b)| (a - b).abs().into()));
    let peak = worst(on_cpu.as_flattened().iter().map(|sample| sample.abs().into()));
    Ok(SoundTrial {
        modes: performance.voices.iter().map(|voice| voice.partials.len()).sum(),
        cpu_s,
        gpu_s,
        cpu_strike_s,
        gpu_strike_s,
        // JSON has no infinity.
        error_db: (20.0 * (error / peak).log10()).clamp(-300.0, 300.0),
    })
}

/// The greatest of some numbers, where a NaN counts as the greatest possible.
fn worst(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().map(|number| number.min(f64::MAX)).fold(f64::MIN, f64::max)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

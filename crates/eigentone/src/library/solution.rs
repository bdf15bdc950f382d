//! What is asked of a solve, and what it finds.

use eigentone_model::Medium;
use eigentone_workflow::{ModeReport, SolveOptions, SolveReport};

use crate::Monitor;

/// Which modes are wanted, and how closely.
///
/// ```
/// use eigentone::{Design, Solving};
///
/// let close = Design::open("chime-tube")?.solve(&Solving::lowest(3).within_cents(0.1))?;
/// assert!(close.modes().iter().all(|mode| mode.error_cents() <= 0.1));
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Solving {
    pub(super) options: SolveOptions,
    pub(super) monitor: Monitor,
}

impl Solving {
    /// Asks for some number of the lowest modes, each to a cent.
    pub fn lowest(count: usize) -> Self {
        let options =
            SolveOptions { count, cents: 1.0, convergence: false, medium: None, plot: None };
        Self { options, monitor: Monitor::new() }
    }

    /// Leaves out the air, which is quicker. [`Mode::hz_in_air`] is then `None`.
    pub fn in_vacuum(mut self) -> Self {
        self.options.medium = Some(Medium::Vacuum);
        self
    }

    /// Refines the model until no error bar is wider than this.
    pub fn within_cents(mut self, cents: f64) -> Self {
        self.options.cents = cents;
        self
    }

    /// Has a monitor follow the solve.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }
}

/// A design's lowest modes.
///
/// ```
/// use eigentone::{Design, Solving};
///
/// let solution = Design::open("bell-plate")?.solve(&Solving::lowest(4))?;
/// assert!(solution.is_converged());
/// assert!(solution.modes()[0].hz_in_air().is_some_and(|hz| (hz - 523.25).abs() < 0.3));
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Solution {
    modes: Vec<Mode>,
    is_converged: bool,
    warnings: Vec<String>,
}

impl Solution {
    pub(super) fn new(report: SolveReport) -> Self {
        Self {
            modes: report.modes.into_iter().map(Mode).collect(),
            is_converged: report.solved && report.converged,
            warnings: report.warnings.iter().map(super::worded).collect(),
        }
    }

    /// The modes in rising order, without rigid-body motion.
    pub fn modes(&self) -> &[Mode] {
        &self.modes
    }

    /// Whether every mode was solved as closely as was asked. A table's, a wire's and a pipe's modes
    /// are not solved at all.
    pub fn is_converged(&self) -> bool {
        self.is_converged
    }

    /// What a person should be told.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// One way in which a body rings.
///
/// ```
/// use eigentone::{Design, Solving};
///
/// let solution = Design::open("marimba")?.solve(&Solving::lowest(2))?;
/// let lowest = &solution.modes()[0];
/// assert!(lowest.kind() == "vertical" && lowest.t60_s() > 1.0);
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Mode(ModeReport);

impl Mode {
    /// The undamped frequency, in vacuum.
    pub fn hz(&self) -> f64 {
        self.0.hz
    }

    /// The frequency in air, which is what a tuner reads from the real piece. A body with no shape has none.
    pub fn hz_in_air(&self) -> Option<f64> {
        self.0.in_air.map(|air| air.hz_in_air)
    }

    /// The error bar of the frequency in vacuum.
    pub fn error_cents(&self) -> f64 {
        self.0.error_cents
    }

    /// The time to fall by 60 dB, by the losses in the material and the mounts.
    pub fn t60_s(&self) -> f64 {
        self.0.t60_s
    }

    /// How the mode moves, in the words of `eigentone solve`, such as `vertical` or `torsion`.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    /// Which of the design's parts moves, from 0.
    pub fn part(&self) -> usize {
        self.0.part
    }
}

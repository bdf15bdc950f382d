//! Fitting a design's material to the real piece.

use std::path::Path;

use eigentone_model::{Medium, Pitch};
use eigentone_tuning::calibration::{CalibrateOptions, CalibrateReport, ConstantReport};
use eigentone_workflow::{CalibrateRequest, Measurement, TapSource};

use crate::{Design, Error, ErrorKind, Monitor};

/// What was measured of a real piece.
///
/// ```
/// use eigentone::{Calibration, Design, Solving};
///
/// let plank = Design::from_json(
///     r#"{ "version": 1, "material": "padauk",
///          "body": { "type": "bar", "length_mm": 450, "width_mm": 55, "thickness_mm": 22 } }"#,
/// )?;
/// let calibrated = plank.calibrate(&Calibration::from_hz([440.0]).mass_g(410.0))?;
/// let solution = calibrated.settled()?.solve(&Solving::lowest(1))?;
/// assert!(solution.modes()[0].hz_in_air().is_some_and(|hz| (hz - 440.0).abs() < 0.25));
/// assert!(plank.calibrate(&Calibration::from_recordings(Vec::<String>::new())).is_err());
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Calibration {
    pub(super) request: CalibrateRequest,
    pub(super) monitor: Monitor,
}

impl Calibration {
    /// The partials of a tap, as a tuner read them.
    pub fn from_hz(hz: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Measurement::Typed(hz.into_iter().map(Pitch::Hz).collect()))
    }

    /// Sound files, each of which holds a tap.
    pub fn from_recordings(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::new(Measurement::Recordings(
            paths.into_iter().map(|path| path.as_ref().into()).collect(),
        ))
    }

    fn new(measurement: Measurement) -> Self {
        let request = CalibrateRequest {
            source: TapSource::Given(measurement),
            options: CalibrateOptions::default(),
        };
        Self { request, monitor: Monitor::new() }
    }

    /// Sets the piece's weight, from which its density is found.
    pub fn mass_g(mut self, grams: f64) -> Self {
        self.request.options.mass_g = Some(grams);
        self
    }

    /// Says which mode each typed partial is, from 1, as [`Design::solve`] lists them.
    pub fn modes(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        self.request.options.modes = Some(numbers.into_iter().collect());
        self
    }

    /// Chooses among the pairings of partials with modes that an earlier calibration warned of, from 1.
    pub fn pairing(mut self, number: usize) -> Self {
        self.request.options.pairing = Some(number);
        self
    }

    /// Takes the partials as pitches in vacuum, and not in air.
    pub fn in_vacuum(mut self) -> Self {
        self.request.options.medium = Some(Medium::Vacuum);
        self
    }

    /// Has a monitor follow the calibration.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }
}

/// A design whose material was fitted to a real piece, which may be only a guess. See [`Calibration`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Calibrated {
    design: Design,
    constants: Vec<Constant>,
    /// Why the result is only a guess, if it is.
    doubt: Option<String>,
    warnings: Vec<String>,
}

impl Calibrated {
    pub(super) fn new(design: Design, report: CalibrateReport) -> Self {
        let ambiguity = report.ambiguity().map(|words| super::worded(&words));
        Self {
            design,
            doubt: report.is_ambiguous.then(|| ambiguity.unwrap_or_default()),
            warnings: report.warnings.iter().map(super::worded).collect(),
            constants: report.constants.into_iter().map(Constant).collect(),
        }
    }

    /// The material's constants, before and after.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// Whether the partials fit other modes about as well, with constants that give another pitch.
    pub fn is_ambiguous(&self) -> bool {
        self.doubt.is_some()
    }

    /// What a person should be told.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The design, or an error that says how to settle a guess.
    pub fn settled(self) -> Result<Design, Error> {
        self.doubt.map_or(Ok(self.design), |doubt| Err(Error::new(ErrorKind::Ambiguous, doubt)))
    }

    /// The design with the likeliest constants, settled or not.
    pub fn likeliest(self) -> Design {
        self.design
    }
}

/// One constant of a calibrated material. See [`Calibration`].
#[derive(Debug, Clone)]
pub struct Constant(ConstantReport);

impl Constant {
    /// The constant's name, in words.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The unit of the constant's values.
    pub fn unit(&self) -> &str {
        self.0.unit
    }

    /// The value in the design as it was given.
    pub fn before(&self) -> f64 {
        self.0.before
    }

    /// The fitted value.
    pub fn after(&self) -> f64 {
        self.0.after
    }

    /// The truth lies within this of the fitted value 19 times in 20. The density has none.
    pub fn doubt_percent(&self) -> Option<f64> {
        self.0.doubt_percent
    }

    /// Whether the taps told the constant. Otherwise it was moved along with those that they told.
    pub fn is_measured(&self) -> bool {
        self.0.measured
    }
}

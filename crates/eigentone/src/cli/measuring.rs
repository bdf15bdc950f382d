//! The flags of the commands that learn from a real piece.

use std::path::PathBuf;

use clap::Args;
use eigentone_model::{Action, Pitch};
use eigentone_tuning::advice::{AdviseOptions, Limits};
use eigentone_tuning::calibration::CalibrateOptions;
use eigentone_workflow::{AdviseRequest, CalibrateRequest, Measurement, TapSource, typed};

use super::tuning::TemperamentFlags;
use super::values::{List, MediumFlags};

#[derive(Debug, Args)]
#[group(multiple = false)]
pub(super) struct MeasurementFlags {
    /// Sound files of taps on the real piece: WAV, AIFF, FLAC, M4A, MP3 or Ogg
    #[arg(value_name = "RECORDING")]
    pub(super) recordings: Vec<PathBuf>,
    /// The piece's partials as a tuner shows them, in place of a recording: frequencies, or readings such as C3+60
    #[arg(long, value_delimiter = ',', value_name = "F,F", value_parser = typed::reading)]
    hz: Option<Vec<Pitch>>,
}

#[derive(Debug, Args)]
pub(super) struct CalibrateFlags {
    #[command(flatten)]
    measurement: MeasurementFlags,
    /// Say where to hold and strike the piece for each mode that is needed, and measure nothing
    #[arg(long, conflicts_with_all = ["recordings", "hz", "listen"], required_unless_present_any = ["recordings", "hz", "listen"])]
    pub(super) guide: bool,
    /// Draw where to hold and strike it
    #[arg(long, value_name = "FILE.png|FILE.svg", conflicts_with_all = ["recordings", "hz", "listen"])]
    pub(super) plot: Option<PathBuf>,
    /// The recordings were made where --guide says, in its order, and any further ones where an earlier run asked
    #[arg(long, conflicts_with_all = ["hz", "listen", "guide"])]
    guided: bool,
    /// Ask for each tap in turn, and hear it from the microphone whose name holds this text, or else the default
    #[arg(long, value_name = "MICROPHONE", num_args = 0..=1, require_equals = true, default_missing_value = "", conflicts_with_all = ["recordings", "hz"])]
    listen: Option<String>,
    /// The mode that each frequency in --hz belongs to, as `solve` numbers them [default: the likeliest]
    #[arg(long, value_delimiter = ',', value_name = "N,N", requires = "hz", conflicts_with_all = ["recordings", "listen"])]
    modes: Option<Vec<usize>>,
    /// Which pairing of partials with modes to use, if an earlier run listed several [default: the likeliest]
    #[arg(long, value_name = "N")]
    pairing: Option<usize>,
    /// The weight of the piece with nothing attached, from which its density is found
    #[arg(long, value_name = "G")]
    mass_g: Option<f64>,
    #[command(flatten)]
    medium: MediumFlags,
}

#[derive(Debug, Args)]
pub(super) struct LimitFlags {
    /// The least thickness to leave
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    floor_mm: Option<f64>,
    /// Advise only these: thin, edge, shorten, lengthen, slit, weight, pocket, tighten or slacken [default: the usual ones for the piece, and others where those cannot help]
    #[arg(long, value_delimiter = ',', value_name = "ACTION,ACTION")]
    by: Vec<Action>,
}

#[derive(Debug, Args)]
pub(super) struct AdviseFlags {
    #[command(flatten)]
    measurement: MeasurementFlags,
    /// The note that the piece should sound, or a list of notes for its lowest modes [default: the design's targets]
    #[arg(long, value_parser = eigentone_model::parse_notes)]
    note: Option<List<Pitch>>,
    /// The partials to tune, as multiples of that note's frequency [default: the ratios that the design was tuned to, or else 1]
    #[arg(long, value_parser = typed::ratios, requires = "note")]
    ratios: Option<List<f64>>,
    /// The numbers of the modes to tune [default: the lowest]
    #[arg(long, value_delimiter = ',', value_name = "N,N", requires = "note")]
    partials: Option<Vec<usize>>,
    #[command(flatten)]
    limits: LimitFlags,
    /// Draw the cut on the piece, and what thinning each place does to each partial
    #[arg(long, value_name = "FILE.png|FILE.svg")]
    pub(super) plot: Option<PathBuf>,
    #[command(flatten)]
    temperament: TemperamentFlags,
}

impl MeasurementFlags {
    /// What was measured, if anything was.
    pub(super) fn measurement(&self) -> Option<Measurement> {
        let recorded =
            (!self.recordings.is_empty()).then(|| Measurement::Recordings(self.recordings.clone()));
        recorded.or(self.hz.clone().map(Measurement::Typed))
    }
}

impl CalibrateFlags {
    pub(super) fn request(&self) -> CalibrateRequest {
        let options = CalibrateOptions {
            medium: self.medium.named(),
            modes: self.modes.clone(),
            pairing: self.pairing,
            mass_g: self.mass_g,
        };
        let source = match self.measurement.measurement() {
            Some(measurement) if self.guided => TapSource::Guided(measurement),
            Some(measurement) => TapSource::Given(measurement),
            None => TapSource::Microphone(self.listen.clone().filter(|name| !name.is_empty())),
        };
        CalibrateRequest { source, options }
    }
}

impl LimitFlags {
    pub(super) fn limits(&self, inches: bool) -> Limits {
        Limits { floor_mm: self.floor_mm, actions: self.by.clone(), inches }
    }
}

impl AdviseFlags {
    pub(super) fn request(&self, inches: bool) -> AdviseRequest {
        let options = AdviseOptions {
            notes: self.note.clone().unwrap_or_default(),
            ratios: self.ratios.clone(),
            partials: self.partials.clone(),
            limits: self.limits.limits(inches),
        };
        let measurement = self.measurement.measurement().expect("clap requires one");
        AdviseRequest { measurement, options, temperament: self.temperament.options() }
    }
}

//! The flags of the commands that tune a body, or learn from a real one.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use eigentone_model::Pitch;
use eigentone_tuning::advice::AdviseOptions;
use eigentone_tuning::calibration::CalibrateOptions;
use eigentone_tuning::{Register, Search, TuneOptions, Varied};
use eigentone_workflow::{
    AdviseRequest, CalibrateRequest, Measurement, TemperamentOptions, TuneRequest, typed,
};

use super::arguments::List;
use super::values;

#[derive(Debug, Args)]
pub(super) struct Tuning {
    /// Each partial's frequency over the note's: 1:4:10 for a marimba, 1:3 for a xylophone [default: a tuned design's own, or else 1]
    #[arg(long, value_parser = typed::ratios)]
    ratios: Option<List<f64>>,
    /// Other ratios for a note and all above it, as in C5=1:4; may be repeated
    #[arg(long, value_name = "NOTE=RATIOS", value_parser = typed::register)]
    ratios_from: Vec<Register>,
    /// Which modes those are, such as 4,5,6; on a bar, which bending modes [default: the lowest]
    #[arg(long, value_delimiter = ',', value_name = "N,N")]
    partials: Option<Vec<usize>>,
    /// Take as the note the mode that is loudest from the strike point: at the blow, or between two times after it, as in --strongest=0.5:2
    #[arg(long, value_name = "FROM:TO", value_parser = values::span, num_args = 0..=1, require_equals = true, default_missing_value = "0:0.05", conflicts_with = "partials")]
    strongest: Option<[f64; 2]>,
    /// What may change, each with bounds if you like, as in width=150:250: length, width, height, scale, thickness, tension, undercut, holes, slits, masses, profile or outline [default: what suits the body]
    #[arg(long, value_delimiter = ',', value_name = "P,P")]
    vary: Option<Vec<Varied>>,
    /// Which part of the design, from 0 [default: the one that is struck]
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// The least thickness that the undercut may leave [default: a fifth of the blank's]
    #[arg(long, value_name = "MM")]
    floor_mm: Option<f64>,
    /// The narrowest hole, gap or neck in an outline or a profile [default: 0.5, or less if the blank's is]
    #[arg(long, value_name = "MM")]
    least_mm: Option<f64>,
    /// The cutter's radius. It rounds an undercut's hollow corners, and no gap is narrower than it
    #[arg(long, value_name = "MM")]
    cutter_mm: Option<f64>,
    /// Change a bar's width until no twisting or sideways mode is within a semitone of a partial
    #[arg(long)]
    avoid_clashes: bool,
    /// Overtones above this are left free [default: 4000 on a bar]
    #[arg(long, value_name = "HZ")]
    overtone_limit_hz: Option<f64>,
    /// Leave every partial this sharp, for finishing by hand; a list gives each note its own
    #[arg(long, default_value = "0", value_delimiter = ',', value_name = "CENTS", action = clap::ArgAction::Set)]
    margin_cents: Vec<f64>,
    /// Tune the pitch in air, not in vacuum
    #[arg(long)]
    in_air: bool,
    /// Move the strike point if it hardly wakes the note
    #[arg(long)]
    move_strike: bool,
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true)]
    search: Searching,
    #[command(flatten)]
    tempering: Tempering,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Tuning system")]
pub(super) struct Tempering {
    /// The pitch of A4 [default: 440]
    #[arg(long, value_name = "HZ")]
    a4: Option<f64>,
    /// A Scala scale. With no keymap, C4 is its degree 0 and each key is the next degree
    #[arg(long, value_name = "FILE.scl")]
    scale: Option<PathBuf>,
    /// A Scala keyboard mapping, which has its own reference pitch
    #[arg(long, value_name = "FILE.kbm", conflicts_with = "a4")]
    keymap: Option<PathBuf>,
    /// Widen each octave from A4 by this
    #[arg(long, value_name = "CENTS")]
    stretch_cents: Option<f64>,
    /// Add this to every note, so that it beats at one rate with a partner that lacks it
    #[arg(long, value_name = "HZ")]
    beat_hz: Option<f64>,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
struct Measuring {
    /// A sound file of a tap on the real piece: WAV, AIFF, FLAC, M4A, MP3 or Ogg
    recording: Option<PathBuf>,
    /// Its partials as a tuner shows them, in place of a recording
    #[arg(long, value_delimiter = ',', value_name = "F,F")]
    hz: Option<Vec<f64>>,
}

#[derive(Debug, Args)]
pub(super) struct Calibrating {
    #[command(flatten)]
    measuring: Measuring,
    /// Which mode each of --hz is, as `solve` numbers them [default: the likeliest]
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "N,N",
        requires = "hz",
        conflicts_with = "recording"
    )]
    modes: Option<Vec<usize>>,
    /// Which of the pairings that it listed as fitting is the right one [default: the likeliest]
    #[arg(long, value_name = "N")]
    pairing: Option<usize>,
    /// Its weight, with nothing fixed to it, which gives its density
    #[arg(long, value_name = "G")]
    mass_g: Option<f64>,
}

#[derive(Debug, Args)]
pub(super) struct Advising {
    #[command(flatten)]
    measuring: Measuring,
    /// The note that it should have, or a list for its lowest modes [default: the design's own targets]
    #[arg(long, value_parser = eigentone_model::parse_notes)]
    note: Option<List<Pitch>>,
    /// Each partial's frequency over that note's [default: as it was tuned, or else 1]
    #[arg(long, value_parser = typed::ratios, requires = "note")]
    ratios: Option<List<f64>>,
    /// Which modes those are [default: the lowest]
    #[arg(long, value_delimiter = ',', value_name = "N,N", requires = "note")]
    partials: Option<Vec<usize>>,
    /// The least thickness to leave
    #[arg(long, value_name = "MM")]
    floor_mm: Option<f64>,
    /// Draw the map and the cut
    #[arg(long, value_name = "FILE.png|FILE.svg")]
    pub(super) plot: Option<PathBuf>,
    #[command(flatten)]
    tempering: Tempering,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Searching {
    /// Steps, and where they stall a sweep of one figure or a Bayesian search of several
    Auto,
    /// Damped steps alone
    Steps,
    /// One figure's whole range
    Sweep,
    /// A Gaussian-process surrogate
    Bayes,
}

impl Tuning {
    pub(super) fn request(&self, pitches: &[Pitch]) -> TuneRequest {
        let options = TuneOptions {
            ratios: self.ratios.clone(),
            registers: self.ratios_from.clone(),
            partials: self.partials.clone(),
            first: None,
            strongest_s: self.strongest,
            part: self.part,
            vary: self.vary.clone(),
            floor_mm: self.floor_mm,
            least_mm: self.least_mm,
            cutter_mm: self.cutter_mm,
            avoids_clashes: self.avoid_clashes,
            overtone_limit_hz: self.overtone_limit_hz,
            margins_cents: self.margin_cents.clone(),
            in_air: self.in_air,
            moves_strike: self.move_strike,
            search: match self.search {
                Searching::Auto => Search::Auto,
                Searching::Steps => Search::Steps,
                Searching::Sweep => Search::Sweep,
                Searching::Bayes => Search::Bayes,
            },
        };
        TuneRequest { pitches: pitches.into(), options, temperament: self.tempering.options() }
    }
}

impl Tempering {
    pub(super) fn options(&self) -> TemperamentOptions {
        let Self { a4, ref scale, ref keymap, stretch_cents, beat_hz } = *self;
        TemperamentOptions {
            a4_hz: a4,
            scale: scale.clone(),
            keymap: keymap.clone(),
            stretch_cents,
            beat_hz,
        }
    }
}

impl Measuring {
    fn measurement(&self) -> Measurement {
        let typed = || Measurement::Typed(self.hz.clone().unwrap_or_default());
        self.recording.clone().map_or_else(typed, Measurement::Recording)
    }
}

impl Calibrating {
    pub(super) fn request(&self) -> CalibrateRequest {
        let options = CalibrateOptions {
            modes: self.modes.clone(),
            pairing: self.pairing,
            mass_g: self.mass_g,
        };
        CalibrateRequest { measurement: self.measuring.measurement(), options }
    }
}

impl Advising {
    pub(super) fn request(&self) -> AdviseRequest {
        let options = AdviseOptions {
            notes: self.note.clone().unwrap_or_default(),
            ratios: self.ratios.clone(),
            partials: self.partials.clone(),
            floor_mm: self.floor_mm,
            inches: false,
        };
        AdviseRequest {
            measurement: self.measuring.measurement(),
            options,
            temperament: self.tempering.options(),
        }
    }
}

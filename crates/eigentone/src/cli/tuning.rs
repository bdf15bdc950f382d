//! The flags of the commands that tune a body.

use super::values::MediumFlags;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use eigentone_model::{ModeChoice, Pitch};

use eigentone_tuning::{Register, Search, TuneOptions, Varied};
use eigentone_workflow::{TemperamentOptions, TuneRequest, typed};

use super::values;
use super::values::List;

#[derive(Debug, Args)]
pub(super) struct TuneFlags {
    /// The partials to tune, as multiples of the note's frequency: 1:4:10 for a marimba, 1:3 for a xylophone [default: the ratios that the design was tuned to, or else 1]
    #[arg(long, value_parser = typed::ratios)]
    ratios: Option<List<f64>>,
    /// Other ratios for a note and all above it, as in C5=1:4; may be repeated
    #[arg(long, value_name = "NOTE=RATIOS", value_parser = typed::register)]
    ratios_from: Vec<Register>,
    /// The modes to tune, by number or by name, such as 4,5,6 or hum,prime,tierce. Numbers count a bar's or a beam's vertical bending modes, and a plate's transverse ones [default: the design's note_mode, or else the lowest]
    #[arg(long, value_delimiter = ',', value_name = "N,N")]
    partials: Option<Vec<ModeChoice>>,
    /// Tune the loudest mode to the note. Loudness is measured at the blow, or between two times in seconds after it, as in --strongest=0.5:2
    #[arg(long, value_name = "FROM:TO", value_parser = values::span, num_args = 0..=1, require_equals = true, default_missing_value = "0:0.05", conflicts_with = "partials")]
    strongest: Option<[f64; 2]>,
    /// What the tuner may change: length, width, height, scale, thickness, tension, undercut, holes, slits, roots, tips, masses, profile or outline. Each can take bounds, as in width=150:250 [default: what suits the body]
    #[arg(long, value_delimiter = ',', value_name = "P,P")]
    vary: Option<Vec<Varied>>,
    /// Which part of the design to tune, counting from 0 [default: the one that is struck]
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// The least thickness that the undercut may leave [default: a fifth of the blank's]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    floor_mm: Option<f64>,
    /// The narrowest hole, gap or neck that the tuner may make [default: 0.5, or less if the blank already has a narrower one]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    least_mm: Option<f64>,
    /// The radius of your cutter. An undercut's inside corners are rounded to it, and every gap is kept wide enough for the cutter
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    cutter_mm: Option<f64>,
    /// Change a bar's width until no twisting or sideways mode is within a semitone of a partial
    #[arg(long)]
    avoid_clashes: bool,
    /// Do not tune overtones above this frequency [default: 4000 on a bar]
    #[arg(long, value_name = "HZ")]
    overtone_limit_hz: Option<f64>,
    /// Leave every partial this many cents sharp, for finishing by hand. A list gives each note its own margin
    #[arg(long, default_value = "0", value_delimiter = ',', value_name = "CENTS", action = clap::ArgAction::Set)]
    margin_cents: Vec<f64>,
    #[command(flatten)]
    medium: MediumFlags,
    /// The diameter of a free bar's cord holes or a tube's hang hole, or 0 for none [default: 5 for cords and 3 for a tube, or less in a thin body]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    hole_mm: Option<f64>,
    /// The level of each partial at the blow, as in 0,-6,-12. The tuner chooses the strike that comes nearest
    #[arg(long, value_delimiter = ',', value_name = "DB,DB", allow_hyphen_values = true)]
    levels_db: Vec<f64>,
    /// The seconds that each partial takes to fall by 60 dB. The tuner adds the felt that comes nearest
    #[arg(long, value_delimiter = ',', value_name = "S,S")]
    decays_s: Vec<f64>,
    /// Move the strike point if a blow there hardly sounds the note, or another partial is louder
    #[arg(long)]
    move_strike: bool,
    /// The method of searching for a shape
    #[arg(long, default_value = "auto", ignore_case = true)]
    search: SearchValue,
    #[command(flatten)]
    temperament: TemperamentFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Tuning system")]
pub(super) struct TemperamentFlags {
    /// The pitch of A4 [default: 440]
    #[arg(long, value_name = "HZ")]
    a4: Option<f64>,
    /// A Scala scale. With no keymap, C4 is its degree 0 and each key is the next degree
    #[arg(long, value_name = "FILE.scl")]
    scale: Option<PathBuf>,
    /// A Scala keyboard mapping, which has its own reference pitch
    #[arg(long, value_name = "FILE.kbm", conflicts_with = "a4")]
    keymap: Option<PathBuf>,
    /// Widen each octave by this many cents, keeping A4 where it is
    #[arg(long, value_name = "CENTS")]
    stretch_cents: Option<f64>,
    /// Raise every note by this many hertz, so that it beats against a second instrument built without this flag
    #[arg(long, value_name = "HZ")]
    beat_hz: Option<f64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum SearchValue {
    /// Start with steps. If they stall, use sweep for one dimension or bayes for several
    Auto,
    /// Take small steps from the starting shape towards the targets
    Steps,
    /// Try the whole range of one dimension
    Sweep,
    /// Try shapes that a Gaussian process predicts will be close
    Bayes,
}

impl TuneFlags {
    pub(super) fn request(&self, pitches: &[Pitch]) -> TuneRequest {
        let options = TuneOptions {
            ratios: self.ratios.clone(),
            registers: self.ratios_from.clone(),
            partials: None,
            named_partials: self.partials.clone(),
            first: None,
            first_name: None,
            strongest_s: self.strongest,
            part: self.part,
            vary: self.vary.clone(),
            floor_mm: self.floor_mm,
            least_mm: self.least_mm,
            cutter_mm: self.cutter_mm,
            avoids_clashes: self.avoid_clashes,
            overtone_limit_hz: self.overtone_limit_hz,
            margins_cents: self.margin_cents.clone(),
            medium: self.medium.named(),
            hole_mm: self.hole_mm,
            levels_db: self.levels_db.clone(),
            decays_s: self.decays_s.clone(),
            moves_strike: self.move_strike,
            rail: None,
            search: match self.search {
                SearchValue::Auto => Search::Auto,
                SearchValue::Steps => Search::Steps,
                SearchValue::Sweep => Search::Sweep,
                SearchValue::Bayes => Search::Bayes,
            },
        };
        TuneRequest { pitches: pitches.into(), options, temperament: self.temperament.options() }
    }
}

impl TemperamentFlags {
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

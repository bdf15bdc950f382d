//! The commands, with their examples. Most of their flags are beside their reports.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Parser, Subcommand, ValueEnum};
use eigentone_host::backend;
use eigentone_model::{DEFAULT_A4_HZ, Pitch, parse_notes};

use super::bench::{BenchFlags, BlankFlags, ListenFlags};
use super::ensembles::CombineFlags;
use super::exporting::ExportFlags;
use super::importing::ImportFlags;
use super::measuring::{AdviseFlags, CalibrateFlags};
use super::planning::{NewFlags, PlanFlags};
use super::sounding::{OutputFlags, PlayFlags, SoundFlags};
use super::tuning::TuneFlags;
use super::values::{List, MediumFlags};

/// A design studio for instruments: find how a shape rings, tune it, and play it.
#[derive(Debug, Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  eigentone studio
  eigentone play prelude -o prelude.wav
  eigentone solve marimba
  eigentone build plank.json --notes C3..C6 --ratios 1:4:10 -o mine.json
  eigentone play song.mid --ensemble mine.json -o song.wav

Exit status: 0 done, 1 bad input or failure, 2 wrong usage, 3 finished short of a target."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Print one JSON object in place of a table
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub(super) json: bool,
    /// Overwrite any file. Without this, an output replaces only an earlier output of the same kind
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub(super) force: bool,
    /// Print and draw lengths in inches, and add inch columns to a cut list. To type a length in inches, write its unit, as 3/4in
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub(super) inches: bool,
    /// Use at most this many threads
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    pub(super) threads: Option<NonZeroUsize>,
    /// The device to compute on [default: auto]
    #[arg(long, global = true, ignore_case = true, help_heading = "Everywhere")]
    pub(super) backend: Option<Backend>,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Open the window: draw a shape, see it ring, and hear it as you drag
    Studio {
        /// A design, an ensemble, a scene, an SVG or DXF drawing, a mesh, a STEP file, a MIDI file or a preset [default: what was open last time]
        file: Option<PathBuf>,
        /// The workspace to show first [default: the one that suits the file]
        #[arg(long, ignore_case = true)]
        workspace: Option<Workspace>,
        /// Wait for the solve, save a picture of the window, and exit
        #[arg(long, value_name = "FILE.png")]
        screenshot: Option<PathBuf>,
    },
    /// Start a bar, tube, tine, plate or drum from its sizes
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone new bar --material padauk --length 450 --width 55 --thickness 22 --resonator -o plank.json
  eigentone new tube --pipe copper-m-1/2 --length 18in -o tube.json
  eigentone new tine --length 60 --width 1/4in --thickness 0.045in -o tine.json
  eigentone new tongue-drum --length 300 --width 130 --thickness 2.5 --notes C4..C5:pentatonic -o drum.json"
    )]
    New {
        #[command(flatten)]
        starting: Box<NewFlags>,
        /// Where to write the design
        #[arg(short, long, value_name = "DESIGN")]
        output: PathBuf,
    },
    /// List a design's modes of vibration, with their pitches and decay times
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone solve plank.json
  eigentone solve vibraphone --modes 20 --cents 0.2 --json
  eigentone solve bell-plate --plot modes.png

A design is a JSON file such as:
  { \"version\": 1, \"material\": \"padauk\",
    \"body\": { \"type\": \"bar\", \"length_mm\": 450, \"width_mm\": 55, \"thickness_mm\": 22 } }"
    )]
    Solve {
        /// A design file or a preset. Of an ensemble, the middle note is used; pick another as in marimba@A2
        design: PathBuf,
        /// How many modes to list, starting from the lowest
        #[arg(long, default_value_t = 12, value_name = "N")]
        modes: usize,
        /// Refine the calculation until every error bar is within this many cents
        #[arg(long, default_value_t = 1.0)]
        cents: f64,
        #[command(flatten)]
        medium: MediumFlags,
        /// Draw the mode shapes, with their nodal lines
        #[arg(long, value_name = "FILE.png|FILE.svg")]
        plot: Option<PathBuf>,
        /// List each mode's frequency, residual and strike weight at each step of refinement
        #[arg(long)]
        convergence: bool,
        /// The pitch of A4, for naming the nearest notes
        #[arg(long, default_value_t = DEFAULT_A4_HZ, value_name = "HZ")]
        a4: f64,
    },
    /// Reshape one body to sound a note and its overtones, or several notes
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone tune plank.json --note C3 --ratios 1:4:10 -o c3.json
  eigentone tune plank.json --note A3 --ratios 1:4 --vary undercut -o a3.json
  eigentone tune plank.json --note 1000hz -o cut-to-length.json
  eigentone tune bell-plate --note G4 --ratios 1:1.5:2 --vary outline -o chord.json
  eigentone tune tongue-drum --note D4,F4,G4,A4,C5,D5 -o d-minor.json"
    )]
    Tune {
        /// The design to start from: a file or a preset
        design: PathBuf,
        /// The note, as a name (A4, c#5, Bb3), a MIDI number or a frequency (440hz). A list gives one note to each of the lowest modes
        #[arg(long, value_parser = parse_notes)]
        note: List<Pitch>,
        /// Where to write the tuned design
        #[arg(short, long, value_name = "DESIGN")]
        output: PathBuf,
        #[command(flatten)]
        tuning: TuneFlags,
    },
    /// Design a body for each note of a range, and save them as an ensemble
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone build plank.json --notes C3..C6 --ratios 1:4:10 -o mine.json
  eigentone build plank.json --notes C5,D5,E5,G5,A5 --ratios 1:3 --a4 442 -o pentatonic.json
  eigentone build chime-tube --notes 60..67 --scale pelog.scl --beat-hz 6 -o partner.json"
    )]
    Build {
        /// The design to start from: a file or a preset. It gives the material and any size that does not vary
        design: PathBuf,
        /// The notes to build: a range (C3..C6), a range in a scale (C4..C6:pentatonic), a list (C4,E4,G4), or several of those
        #[arg(long, value_parser = parse_notes)]
        notes: List<Pitch>,
        /// Where to write the ensemble
        #[arg(short, long, value_name = "ENSEMBLE")]
        output: PathBuf,
        #[command(flatten)]
        tuning: TuneFlags,
    },
    /// Plan a whole instrument, with graded sizes and straight rails, as a project to make
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone plan plank.json --notes C3..C6 --ratios 1:4:10 --widths 60..42 -o marimba.json
  eigentone plan tine.json --notes C4..E6:major --order alternating -o kalimba.json
  eigentone plan plate.json --notes C5 --as-made -o repair.json"
    )]
    Plan {
        /// The design to start from: a file or a preset. It gives the material and any size that does not vary
        design: PathBuf,
        /// The notes: a range (C3..C6), a range in a scale (C4..C6:pentatonic), a list (C4,E4,G4), or several of those
        #[arg(long, value_parser = parse_notes)]
        notes: List<Pitch>,
        /// Where to write the project, which is an ensemble
        #[arg(short, long, value_name = "PROJECT")]
        output: PathBuf,
        #[command(flatten)]
        planning: Box<PlanFlags>,
    },
    /// Measure a blank, match it to a note of a project, and design that piece from it
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone blank marimba.json --note C3 --guide --plot taps.png
  eigentone blank marimba.json --note C3 --thickness 22.1 --mass-g 436 --listen
  eigentone blank marimba.json tap.wav --length 470 --width 58 --thickness 22 --mass-g 451 --name B7
  eigentone blank chimes.json trial.wav --length 24in --sample

With no --note, the blank goes to the note that it suits best."
    )]
    Blank(Box<BlankFlags>),
    /// Show how far a project has come, or add taps to one piece and say where to cut it next
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone bench marimba.json
  eigentone bench marimba.json tap.wav --note C3 --temperature-c 17 --plot next.png
  eigentone bench marimba.json --note C3 --hz C3+31,C5+28,E6+20
  eigentone bench vibes.json --note F4 --share-material"
    )]
    Bench(Box<BenchFlags>),
    /// Hear taps from the microphone, and show each tuned partial on a needle
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone listen marimba.json --note C3
  eigentone listen marimba.json --note C3 --taps 3 --temperature-c 63F --inches
  eigentone listen"
    )]
    Listen(Box<ListenFlags>),
    /// List the partials of a recorded tap, with their levels and decays
    #[command(after_help = "\
Examples:
  eigentone analyze tap.wav --plot tap.png
  eigentone analyze wine-glass.flac -o glass.json && eigentone play minuet --ensemble glass.json")]
    Analyze {
        /// A WAV, AIFF, FLAC, M4A, MP3 or Ogg file; its clearest tap is used
        recording: PathBuf,
        /// Save the partials as a design that you can play
        #[arg(short, long, value_name = "DESIGN")]
        output: Option<PathBuf>,
        /// Draw the spectrum and the decays
        #[arg(long, value_name = "FILE.png|FILE.svg")]
        plot: Option<PathBuf>,
    },

    /// Measure a real piece's stiffness and damping from a recording of a tap
    #[command(
        allow_negative_numbers = true,
        override_usage = "eigentone calibrate [OPTIONS] --output <DESIGN> <DESIGN> <RECORDING...|--hz <F,F>|--listen>\n       eigentone calibrate [OPTIONS] <DESIGN> --guide",
        after_help = "\
Examples:
  eigentone calibrate plank.json tap.wav --mass-g 412 -o measured.json
  eigentone calibrate plank.json --hz 431.2,1139 -o measured.json
  eigentone calibrate plank.json --guide --plot taps.png
  eigentone calibrate plank.json --listen --mass-g 412 -o measured.json"
    )]
    Calibrate {
        /// A design of the piece, with its sizes as exact as you can measure them
        design: PathBuf,
        #[command(flatten)]
        calibrating: CalibrateFlags,
        /// Where to write the design with its new constants
        #[arg(short, long, value_name = "DESIGN", required_unless_present = "guide")]
        output: Option<PathBuf>,
    },

    /// Say where to cut a half-finished piece next, from its measured partials
    #[command(
        allow_negative_numbers = true,
        group = ArgGroup::new("measured").args(["recordings", "hz"]).required(true), override_usage = "eigentone advise [OPTIONS] <DESIGN> <RECORDING|--hz <F,F>>",
        after_help = "\
Examples:
  eigentone advise c3.json tap.wav --plot next.png
  eigentone advise roughed.json --hz 134.1,541,1330 --note C3 --ratios 1:4:10 --floor-mm 6"
    )]
    Advise {
        /// A design of the piece, in roughly the shape that it has now
        design: PathBuf,
        #[command(flatten)]
        advising: AdviseFlags,
    },

    /// Strike, pluck, bow, rub or blow one body, aloud or to a file
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone sound church-bell
  eigentone sound marimba -o note.wav
  eigentone sound singing-bowl --tool bow --hold 6 --reverb 0.2
  eigentone sound string --tool pluck --at 0.2,0.5 --damper finger --damper-at 0.5,0.5 --hold 1
  eigentone sound c3.json --at 0.05,0.2 --mallet hard --velocity 1 -o corner.wav"
    )]
    Sound {
        /// A design file or a preset. Of an ensemble, the middle note is used; pick another as in marimba@A2
        design: PathBuf,
        #[command(flatten)]
        strike: SoundFlags,
        #[command(flatten)]
        wav: OutputFlags,
    },
    /// Play a MIDI file on an ensemble, aloud or to a file
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone play prelude
  eigentone play minuet --ensemble glockenspiel -o minuet.wav
  eigentone play prelude --ensemble vibraphone --room hall.wav --room-mix 0.3
  eigentone play minuet --ensemble string --tool bow
  eigentone play song.mid --ensemble mine.json --mallet hard -o song.wav
  eigentone play cue.mid --ensemble band.json --track 2=glass --track 3=tines --stems -o cue.wav
  eigentone play --midi-in --ensemble gamelan"
    )]
    Play {
        /// A MIDI file or a built-in score
        #[arg(required_unless_present = "midi_in")]
        score: Option<PathBuf>,
        /// Play live from every MIDI port, or from the ports whose names contain this text
        #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["score", "output", "seconds"])]
        midi_in: Option<String>,
        /// An ensemble file, a tuned design or a preset
        #[arg(long, default_value = "marimba")]
        ensemble: PathBuf,
        #[command(flatten)]
        playing: PlayFlags,
        #[command(flatten)]
        wav: OutputFlags,
    },
    /// Let things fall, roll and swing into each other, aloud or to a file
    #[command(
        allow_negative_numbers = true,
        mut_arg("seconds", |flag| flag.help("The file's exact length [default: the scene's own, or 20]")),
        mut_arg("ears", |flag| flag.hide(true)),
        mut_arg("motor_hz", |flag| flag.hide(true)),
        mut_arg("linear", |flag| flag.hide(true)),
        mut_arg("nonlinear", |flag| flag.hide(true)),
        after_help = "\
Examples:
  eigentone scene marbles
  eigentone scene wind-chimes --seconds 60 --reverb 0.2 -o chimes.wav

A scene is a JSON file, which `eigentone studio --workspace scene` draws, such as:
  { \"version\": 1, \"size_mm\": [1000, 800], \"things\": [
    { \"type\": \"ball\", \"at_mm\": [480, 700], \"every_s\": 2 },
    { \"type\": \"bar\", \"at_mm\": [500, 300], \"angle_deg\": 5, \"note\": \"A5\" } ] }"
    )]
    Scene {
        /// A scene file or a preset
        scene: PathBuf,
        #[command(flatten)]
        wav: OutputFlags,
    },
    /// Combine several instruments into one ensemble, and choose how each is played
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone ensemble marimba tongue-drum mine.json --balance -o band.json
  eigentone ensemble singing-bowl --tool bow --range C3..C5 --append -o band.json
  eigentone ensemble c4.json e4.json g4.json --group plates -o plates.json
  eigentone ensemble band.json --only mine --damper felt --track 2=mine --retune -o band.json"
    )]
    Ensemble {
        /// Designs, ensembles or presets. Each becomes one set, and earlier sets win ties. To edit an ensemble, give the output file here
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where to write the ensemble
        #[arg(short, long, value_name = "ENSEMBLE")]
        output: PathBuf,
        #[command(flatten)]
        combining: CombineFlags,
    },
    Import(Box<ImportFlags>),
    /// Write drawings, a cut list, solids, a sample library, Faust or a mode table
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  eigentone export mine.json --to csv --inches -o cut-list.csv
  eigentone export mine.json --to pdf --notes C3..B3 --paper letter -o templates.pdf
  eigentone export bell-plate --to dxf -o plate.dxf
  eigentone export singing-bowl --to sfz --tool bow -o bowed
  eigentone export gong --to modes --at 0.5,0.5 --at 0.9,0.5 -o gong-modes.json"
    )]
    Export {
        /// A design, an ensemble or a preset
        #[arg(value_name = "DESIGN|ENSEMBLE")]
        source: PathBuf,
        /// The file to write; for sfz, a folder
        #[arg(short, long, value_name = "PATH")]
        output: PathBuf,
        #[command(flatten)]
        exporting: Box<ExportFlags>,
    },
    /// List the built-in instruments, scenes and scores
    Presets,
    /// List the materials that a design can name, with their sources
    Materials,
    /// Print a script that completes these commands in a shell
    #[command(after_help = "\
Example:
  source <(eigentone completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the help of every command as a man page
    #[command(after_help = "\
Example:
  eigentone man | man -l -")]
    Man,
    /// List the processor, GPUs and sound devices, and say what is missing
    Devices {
        /// Check the GPU against the CPU and time both, so that --backend auto may use it
        #[arg(long)]
        measure: bool,
        /// Measure larger jobs too, up to 4,096 unknowns and ten million modes. This takes minutes and about 4 GB
        #[arg(long, requires = "measure")]
        full: bool,
    },
    /// Print the JSON Schema of a design, for an editor to complete and check it
    Schema {
        /// Print the schema of an ensemble instead
        #[arg(long)]
        ensemble: bool,
        /// Print the schema of a scene instead
        #[arg(long, conflicts_with = "ensemble")]
        scene: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Backend {
    /// An NVIDIA GPU where it was measured to be faster, and otherwise the CPU
    Auto,
    /// The CPU alone
    Cpu,
    /// An NVIDIA GPU for every job that it can do; it is an error if there is none
    Cuda,
}

impl From<Backend> for backend::Backend {
    fn from(backend: Backend) -> Self {
        match backend {
            Backend::Auto => Self::Auto,
            Backend::Cpu => Self::Cpu,
            Backend::Cuda => Self::Cuda,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum Workspace {
    Design,
    Tune,
    Bench,
    Music,
    Scene,
}

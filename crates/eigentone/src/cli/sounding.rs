//! The flags of the commands that make sound.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use eigentone_instrument::Technique;
use eigentone_instrument::ensemble::Stems;
use eigentone_model::{Damper, Effects, Mallet, Tool};
use eigentone_workflow::{PlayOptions, Recording, SoundOptions, typed};

use super::ensembles::RuleFlags;
use super::tuning::TemperamentFlags;
use super::values;
use super::values::List;

#[derive(Debug, Args)]
pub(super) struct SoundFlags {
    /// Where to play the body, as fractions of its length, its width and optionally its height [default: the design's strike point, or a place that sounds its lowest modes]
    #[arg(long, value_name = "X,Y", value_parser = typed::fractions)]
    at: Option<List<f64>>,
    /// Which part of the design to play, counting from 0
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// The direction of the force [default: the design's, or straight into the surface]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    direction: Option<[f64; 3]>,
    /// How hard to strike or blow, or how fast to bow, from 0 to 1 [default: the design's, or 0.8]
    #[arg(long)]
    velocity: Option<f64>,
    /// How long the note is held before a bow or other continuous tool stops, and any damper lands
    #[arg(long, default_value_t = SoundOptions::default().hold_s, value_name = "S")]
    hold: f64,
    /// Drive the body with a sound file, such as a drum loop or a voice, in place of a tool
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tool", "hold"])]
    input: Option<PathBuf>,
    /// Where the damper lands [default: where the body is played]
    #[arg(long, value_name = "X,Y", value_parser = typed::fractions, requires = "damper")]
    damper_at: Option<List<f64>>,
    /// The most modes to solve, up to 3000 [default: depends on the body, such as 150 for a plate]
    #[arg(long, value_name = "N")]
    modes: Option<usize>,
    #[command(flatten)]
    touch: TouchFlags,
}

#[derive(Debug, Args)]
pub(super) struct PlayFlags {
    /// Also write a file for each track, channel or set, beside the output and aligned with it
    #[arg(long, value_name = "BY", num_args = 0..=1, default_missing_value = "track", ignore_case = true, requires = "output")]
    stems: Option<StemsValue>,
    /// Design a body for each pitch that the ensemble lacks, in place of borrowing one
    #[arg(long)]
    solve_missing: bool,
    /// Let every note ring on, without the ensemble's dampers
    #[arg(long, conflicts_with = "damper")]
    no_damper: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    touch: TouchFlags,
    #[command(flatten)]
    temperament: TemperamentFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Touch")]
pub(super) struct TouchFlags {
    /// How to play: strike, repeat, pluck, bow, rub, sustain (noise), sweep (a tone), region (a broad strike) or blow [default: the design's, or strike]
    #[arg(long)]
    tool: Option<Tool>,
    /// The mallet: soft (yarn), medium (rubber), hard (plastic) or metal. It also sets the hardness of a pluck [default: one that suits the design and its pitch]
    #[arg(long)]
    mallet: Option<Mallet>,
    /// The mass of the mallet's head
    #[arg(long, value_name = "G")]
    mallet_g: Option<f64>,
    /// The Hertz stiffness of the mallet's head in N/m^1.5, such as 3e6 for yarn or 3e8 for plastic
    #[arg(long, value_name = "K")]
    mallet_stiffness: Option<f64>,
    /// How hard the bow or rub tool presses, from 0 to 1 [default: the design's, or 0.5]
    #[arg(long)]
    pressure: Option<f64>,
    /// Make the bow a train of small impacts, with no friction
    #[arg(long)]
    no_contact: bool,
    /// How many times a second the repeat tool strikes [default: the design's, or 10]
    #[arg(long, value_name = "N")]
    per_second: Option<f64>,
    /// How many times a second the bow or rub tool travels round a bowl, a bell or a disc [default: 0 for bow, 0.5 for rub]
    #[arg(long, value_name = "N")]
    turns_per_second: Option<f64>,
    /// The radius of the area that the region tool strikes [default: an eighth of the body's size]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    radius_mm: Option<f64>,
    /// The frequencies at which the sweep tool starts and ends, or one steady frequency [default: across all the modes]
    #[arg(long, value_name = "FROM:TO", value_parser = values::span)]
    sweep_hz: Option<[f64; 2]>,
    /// What stops each note when it ends: finger or felt. A score's sustain pedal lifts the damper
    #[arg(long)]
    damper: Option<Damper>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// The stereo WAV file to write [default: play aloud]
    #[arg(short, long, value_name = "FILE.wav")]
    pub(super) output: Option<PathBuf>,
    /// The file's exact length [default: until the sound has died away]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// The sample rate
    #[arg(long, default_value_t = Recording::default().rate_hz, value_name = "HZ", requires = "output")]
    rate: u32,
    /// Write the raw sound pressure in pascals as 32-bit floats, with no effects, normalising, limiter or fade
    #[arg(long, requires = "output", conflicts_with = "EffectFlags")]
    dry: bool,
    /// Where the left and right ears are, in mm from the middle of the body [default: the design's, or close by]
    #[arg(long, value_name = "X,Y,Z:X,Y,Z", value_parser = values::ears, allow_hyphen_values = true)]
    ears: Option<[[f64; 3]; 2]>,
    /// The speed of a vibraphone's tremolo, in pulses a second; 0 stops the motor [default: the design's]
    #[arg(long, value_name = "HZ")]
    motor_hz: Option<f64>,
    /// How far each pair of a round body's equal modes is split, so that it beats; 0 makes the body even [default: the design's, or 5]
    #[arg(long, value_name = "CENTS")]
    unevenness_cents: Option<f64>,
    /// Let a hard blow stretch a string, membrane, plate or shell, so that its pitch glides and its tone blooms
    #[arg(long)]
    nonlinear: bool,
    /// Turn off that stretching, even if the design asks for it
    #[arg(long, conflicts_with = "nonlinear")]
    linear: bool,
    #[command(flatten)]
    effects: EffectFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Effects (applied in this order; they override the design's)")]
struct EffectFlags {
    /// Silence any sound that is this far below the peak, such as -50
    #[arg(long, value_name = "DB")]
    gate_db: Option<f64>,
    /// Filter out frequencies below this
    #[arg(long, value_name = "HZ")]
    low_cut_hz: Option<f64>,
    /// Filter out frequencies above this
    #[arg(long, value_name = "HZ")]
    high_cut_hz: Option<f64>,
    /// How much of a hall's reverb to mix in, from 0 to 1; 0 gives no room at all [default: a small room]
    #[arg(long, value_name = "MIX")]
    reverb: Option<f64>,
    /// The reverb's decay time [default: 1.8]
    #[arg(long, value_name = "S")]
    reverb_s: Option<f64>,
    /// Play in a real room, from a sound file of its impulse response
    #[arg(long, value_name = "FILE")]
    room: Option<String>,
    /// How much of the room to mix in, from 0 to 1 [default: 1]
    #[arg(long, value_name = "MIX")]
    room_mix: Option<f64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum StemsValue {
    Track,
    Channel,
    Set,
}

impl SoundFlags {
    pub(super) fn options(&self) -> SoundOptions {
        SoundOptions {
            max_modes: self.modes,
            at: self.at.clone(),
            part: self.part,
            direction: self.direction,
            velocity: self.velocity,
            hold_s: self.hold,
            input: self.input.clone(),
            damper_at: self.damper_at.clone(),
            technique: self.touch.technique(),
        }
    }
}

impl PlayFlags {
    pub(super) fn options(&self) -> PlayOptions {
        PlayOptions {
            rules: self.rules.options(),
            is_undamped: self.no_damper,
            solves_missing: self.solve_missing,
            stems: self.stems.map(|by| match by {
                StemsValue::Track => Stems::Track,
                StemsValue::Channel => Stems::Channel,
                StemsValue::Set => Stems::Set,
            }),
            temperament: self.temperament.options(),
            technique: self.touch.technique(),
        }
    }
}

impl TouchFlags {
    pub(super) fn technique(&self) -> Technique {
        Technique {
            tool: self.tool,
            mallet: self.mallet,
            mallet_g: self.mallet_g,
            mallet_stiffness: self.mallet_stiffness,
            pressure: self.pressure,
            no_contact: self.no_contact,
            per_second: self.per_second,
            turns_per_second: self.turns_per_second,
            radius_mm: self.radius_mm,
            sweep_hz: self.sweep_hz,
            damper: self.damper,
            ..Technique::default()
        }
    }
}

impl OutputFlags {
    pub(super) fn recording(&self) -> Recording {
        let EffectFlags { gate_db, low_cut_hz, high_cut_hz, reverb, reverb_s, ref room, room_mix } =
            self.effects;
        Recording {
            path: self.output.clone(),
            rate_hz: self.rate,
            seconds: self.seconds,
            dry: self.dry,
            ears_mm: self.ears,
            motor_hz: self.motor_hz,
            unevenness_cents: self.unevenness_cents,
            nonlinear: (self.linear || self.nonlinear).then_some(self.nonlinear),
            effects: Effects {
                gate_db,
                low_cut_hz,
                high_cut_hz,
                reverb,
                reverb_s,
                room: room.clone(),
                room_mix,
            },
        }
    }
}

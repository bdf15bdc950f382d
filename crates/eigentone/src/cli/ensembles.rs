//! The flags and the reports of `ensemble`, and the rules that `play` shares with it.

use clap::Args;
use eigentone_host::MidiReport;
use eigentone_instrument::ensemble::RuleOptions;
use eigentone_instrument::{Setting, SettingFault, Warnings};
use eigentone_model::{Damper, Fit, Mallet, Manner, Note, NoteName, PitchFrom, Tool};
use eigentone_workflow::ensemble::{CombineOptions, CombineReport, RemadeNote, SetReport};
use eigentone_workflow::typed;
use itertools::Itertools;

use super::report::{Report, Unit, counted, table};
use super::tuning::TemperamentFlags;
use super::values;
use super::values::List;

#[derive(Debug, Args)]
#[command(next_help_heading = "Routing (overrides the ensemble's settings)")]
pub(super) struct RuleFlags {
    /// Which body plays a pitch that a set lacks: the same note in another octave if there is one (octave), the nearest note (nearest), or none (exact) [default: octave]
    #[arg(long, ignore_case = true)]
    fit: Option<FitValue>,
    /// Let every set play each note in its range, not just the best one
    #[arg(long, overrides_with = "no_layer")]
    layer: bool,
    /// Let only the best set play each note
    #[arg(long)]
    no_layer: bool,
    /// Play track N on the set with this name or number. Tracks count from 1; may be repeated
    #[arg(long, value_name = "N=SET", value_parser = values::assignment)]
    track: Vec<(u16, String)>,
    /// Play MIDI channel N, from 1 to 16, on the set with this name or number; may be repeated
    #[arg(long, value_name = "N=SET", value_parser = values::assignment)]
    channel: Vec<(u16, String)>,
    /// Play the drum channel, 10, as ordinary notes
    #[arg(long)]
    drums: bool,
    /// Silence these pitches in every set, such as C2..B2,F#4
    #[arg(long, value_name = "NOTES", value_parser = typed::keys)]
    mute: Option<List<Note>>,
    /// Take each body's pitch from its note name (label), or from its solve (measured), which corrects a body that is out of tune [default: label]
    #[arg(long, value_name = "label|measured")]
    pitch_from: Option<PitchFrom>,
    /// Whether to adjust the mallet so that a borrowed note is as loud as the original [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    keep_level: Option<bool>,
    /// How much a repeated note differs in strength and hardness, from 0 to 1 [default: 0.25]
    #[arg(long, value_name = "SHARE")]
    variation: Option<f64>,
    /// The random seed for those differences [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum FitValue {
    Octave,
    Nearest,
    Exact,
}

#[derive(Debug, Args)]
pub(super) struct CombineFlags {
    /// Keep the output's sets, and add these after them
    #[arg(long)]
    append: bool,
    /// Keep the sets of an input ensemble separate, and do not merge them into one
    #[arg(long)]
    keep_sets: bool,
    /// Gather all the single-note designs into one set with this name. Each keeps its own limits
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The ensemble's name [default: the name of its file]
    #[arg(long)]
    name: Option<String>,
    /// Retune each body that is out of tune
    #[arg(long)]
    retune: bool,
    /// Design a body for each pitch that a set lacks, within the set's range or else between its lowest and highest bodies. The new bodies follow the tuning system
    #[arg(long)]
    solve_missing: bool,
    /// Give each set the gain that makes it as loud as the first
    #[arg(long)]
    balance: bool,
    #[command(flatten)]
    set_flags: SetFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    temperament: TemperamentFlags,
}

#[derive(Debug, Args)]
#[command(
    next_help_heading = "Settings for the sets that you add, or for all sets if you add none"
)]
struct SetFlags {
    /// Change only the set with this name or number
    #[arg(long, value_name = "SET")]
    only: Option<String>,
    /// The range of pitches that the set may play, including borrowed ones
    #[arg(long, value_name = "C3..C6", value_parser = values::range)]
    range: Option<[Note; 2]>,
    /// Let the set play only these note names, in any octave
    #[arg(long, value_name = "C,D,F#", value_delimiter = ',')]
    names: Option<Vec<NoteName>>,
    /// The most semitones by which a body may be shifted to play another pitch
    #[arg(long, value_name = "N")]
    most_shift: Option<u8>,
    /// How the set is played: strike, pluck, bow, or any other tool of `sound`
    #[arg(long)]
    tool: Option<Tool>,
    /// The set's mallet: soft, medium, hard or metal
    #[arg(long)]
    mallet: Option<Mallet>,
    /// What stops each note when it ends: finger or felt
    #[arg(long)]
    damper: Option<Damper>,
    /// The set's level in the mix
    #[arg(long, value_name = "DB")]
    gain_db: Option<f64>,
}

impl RuleFlags {
    pub(super) fn options(&self) -> RuleOptions {
        RuleOptions {
            fit: self.fit.map(|fit| match fit {
                FitValue::Octave => Fit::Octave,
                FitValue::Nearest => Fit::Nearest,
                FitValue::Exact => Fit::Exact,
            }),
            layer: (self.layer || self.no_layer).then_some(self.layer),
            pitch_from: self.pitch_from,
            keep_level: self.keep_level,
            muted: self.mute.clone(),
            drums: self.drums.then_some(true),
            variation: self.variation,
            seed: self.seed,
            tracks: self.track.clone(),
            channels: self.channel.clone(),
        }
    }
}

impl CombineFlags {
    pub(super) fn options(&self) -> Result<CombineOptions, SettingFault> {
        let temperament = self.temperament.options();
        if !self.solve_missing && temperament != Default::default() {
            let cause = "is needed with a tuning system, which is for new bodies alone; `build` moves a set to another";
            return Err(Setting::SolveMissing.fault(cause));
        }
        let SetFlags { ref only, range, ref names, most_shift, tool, mallet, damper, gain_db } =
            self.set_flags;
        Ok(CombineOptions {
            name: self.name.clone(),
            appends: self.append,
            keeps_sets: self.keep_sets,
            group: self.group.clone(),
            only: only.clone(),
            range,
            names: names.clone(),
            most_shift,
            playing: Manner { tool, mallet, damper, gain_db },
            rules: self.rules.options(),
            retunes: self.retune,
            solves_missing: self.solve_missing,
            temperament,
            balances: self.balance,
        })
    }
}

impl Report for CombineReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let row = |(name, set): (&String, &SetReport)| {
            let Manner { tool, mallet, damper, gain_db } = set.playing;
            let manner = [
                tool.map(|tool| tool.to_string()),
                mallet.map(|mallet| format!("{mallet} mallets")),
                damper.map(|damper| format!("{damper} dampers")),
                gain_db.map(|db| format!("{db:+} dB")),
            ];
            let tracks = set.tracks.iter().map(|track| format!("track {track}"));
            let given =
                tracks.chain(set.channels.iter().map(|channel| format!("channel {channel}")));
            let range = [set.lowest, set.highest]
                .map(|note| note.map(|note| note.to_string()).unwrap_or_default());
            vec![
                name.clone(),
                set.bodies.to_string(),
                set.notes.to_string(),
                set.span.map(|[low, high]| format!("{low}..{high}")).unwrap_or_default(),
                if set.lowest.or(set.highest).is_some() { range.join("..") } else { "any".into() },
                manner.into_iter().flatten().chain(given).join(", "),
            ]
        };
        let headings = ["Set", ">Bodies", ">Notes", "Span", "May play", ""];
        [table(&headings, self.sets.iter().zip(&self.details).map(row))]
            .into_iter()
            .chain(remade(&self.remade))
            .collect()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }

    fn fell_short(&self) -> bool {
        self.remade.iter().any(|note| !note.reached)
    }
}

impl Report for MidiReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        vec![format!("Heard {} from {}", counted(self.notes, "note"), self.ports.join(", "))]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

/// A line about the notes that bodies were sought for, if there were any.
pub(super) fn remade(notes: &[RemadeNote]) -> Option<String> {
    let reached = notes.iter().filter(|note| note.reached).count();
    (!notes.is_empty())
        .then(|| format!("Tuned a body for {reached} of {}.", counted(notes.len(), "note")))
}

//! The flags and the reports of `ensemble`, and the rules that `play` shares with it.

use clap::Args;
use eigentone_host::ListenReport;
use eigentone_instrument::Warnings;
use eigentone_instrument::ensemble::RuleOptions;
use eigentone_model::{Damper, Fit, Mallet, Manner, Note, NoteName, PitchFrom, Tool};
use eigentone_workflow::ensemble::{CombineOptions, CombineReport, RemadeNote, SetReport};
use eigentone_workflow::typed;

use super::arguments::List;
use super::report::{Report, counted, table};
use super::tuning::Tempering;
use super::values;

#[derive(Debug, Args)]
#[command(next_help_heading = "Routing; each in place of the ensemble's own")]
pub(super) struct Ruling {
    /// How a pitch borrows a body: octave (the same name, else the nearest), nearest, or exact (never) [default: octave]
    #[arg(long, ignore_case = true)]
    fit: Option<Borrowing>,
    /// Let every set play each note in its range, not just the best one
    #[arg(long, overrides_with = "no_layer")]
    layer: bool,
    /// Let only the best set play each note
    #[arg(long)]
    no_layer: bool,
    /// Give a track, from 1, to a set, by its name or number; may be repeated
    #[arg(long, value_name = "N=SET", value_parser = values::assignment)]
    track: Vec<(u16, String)>,
    /// The same for a channel, from 1 to 16
    #[arg(long, value_name = "N=SET", value_parser = values::assignment)]
    channel: Vec<(u16, String)>,
    /// Play channel 10 too, as pitches
    #[arg(long)]
    drums: bool,
    /// Pitches that no set plays, such as C2..B2,F#4
    #[arg(long, value_name = "NOTES", value_parser = typed::keys)]
    mute: Option<List<Note>>,
    /// Shift a body from its label, or from its measured pitch, which corrects one that is off [default: label]
    #[arg(long, value_name = "label|measured")]
    pitch_from: Option<PitchFrom>,
    /// Whether a borrowed body keeps its level, by shifting the touch with it [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    keep_level: Option<bool>,
    /// How much a repeated note differs in strength and hardness, from 0 to 1 [default: 0.25]
    #[arg(long, value_name = "SHARE")]
    variation: Option<f64>,
    /// Another gives other variations [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Borrowing {
    Octave,
    Nearest,
    Exact,
}

#[derive(Debug, Args)]
pub(super) struct Combining {
    /// Keep the output's sets, and add these after them
    #[arg(long)]
    append: bool,
    /// Keep an ensemble's sets apart, where they would become one
    #[arg(long)]
    keep_sets: bool,
    /// Make one set of all the designs that have one note, each keeping its limits
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The ensemble's name [default: its file's]
    #[arg(long)]
    name: Option<String>,
    /// Tune again each body that is off its note
    #[arg(long)]
    retune: bool,
    /// Design a body for each pitch that a set would borrow, within its range or else its span, in any tuning system that is given
    #[arg(long)]
    solve_missing: bool,
    /// Give each set the gain that makes it as loud as the first
    #[arg(long)]
    balance: bool,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    ruling: Ruling,
    #[command(flatten)]
    tempering: Tempering,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "For each set that is added or, if none is, for all")]
struct Setting {
    /// For this set alone, by its name or number
    #[arg(long, value_name = "SET")]
    only: Option<String>,
    /// The pitches that it may play, borrowed or not
    #[arg(long, value_name = "C3..C6", value_parser = values::range)]
    range: Option<[Note; 2]>,
    /// The only names that it may play
    #[arg(long, value_name = "C,D,F#", value_delimiter = ',')]
    names: Option<Vec<NoteName>>,
    /// The most semitones by which a body may be borrowed
    #[arg(long, value_name = "N")]
    most_shift: Option<u8>,
    /// strike, pluck, bow, or any other that `sound` has
    #[arg(long)]
    tool: Option<Tool>,
    /// soft, medium, hard or metal
    #[arg(long)]
    mallet: Option<Mallet>,
    /// finger or felt, to land when a note ends
    #[arg(long)]
    damper: Option<Damper>,
    /// Its level in the mix
    #[arg(long, value_name = "DB")]
    gain_db: Option<f64>,
}

impl Ruling {
    pub(super) fn options(&self) -> RuleOptions {
        RuleOptions {
            fit: self.fit.map(|fit| match fit {
                Borrowing::Octave => Fit::Octave,
                Borrowing::Nearest => Fit::Nearest,
                Borrowing::Exact => Fit::Exact,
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

impl Combining {
    pub(super) fn options(&self) -> CombineOptions {
        let Setting { ref only, range, ref names, most_shift, tool, mallet, damper, gain_db } =
            self.setting;
        CombineOptions {
            name: self.name.clone(),
            appends: self.append,
            keeps_sets: self.keep_sets,
            group: self.group.clone(),
            only: only.clone(),
            range,
            names: names.clone(),
            most_shift,
            playing: Manner { tool, mallet, damper, gain_db },
            rules: self.ruling.options(),
            retunes: self.retune,
            solves_missing: self.solve_missing,
            temperament: self.tempering.options(),
            balances: self.balance,
        }
    }
}

impl Report for CombineReport {
    fn paragraphs(&self) -> Vec<String> {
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
                manner.into_iter().flatten().chain(given).collect::<Vec<_>>().join(", "),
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

impl Report for ListenReport {
    fn paragraphs(&self) -> Vec<String> {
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

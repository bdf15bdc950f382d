//! What a user asks of a tuning.

use eigentone_model::{Design, Medium, ModeChoice, ModeName, Note};

use crate::{Rail, Search, Varied};

/// What is asked of each body, as the user gave it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TuneOptions {
    /// Each target over the note. When absent, those that the design was last tuned to, or else 1.
    pub ratios: Option<Vec<f64>>,
    /// Other ratios that take over further up the range.
    pub registers: Vec<Register>,
    /// Which modes are tuned, from 1; on a bar, among those that bend it lengthwise.
    pub partials: Option<Vec<usize>>,
    /// Which modes are tuned, by name or by number, in place of [`Self::partials`].
    pub named_partials: Option<Vec<ModeChoice>>,
    /// The mode of the first ratio, numbered in the same way. The rest take those next above it.
    pub first: Option<usize>,
    /// The name of the mode of the first ratio, in place of [`Self::first`].
    pub first_name: Option<ModeName>,
    /// Takes the strongest mode as the note, judged between two times after the blow.
    pub strongest_s: Option<[f64; 2]>,
    /// Which piece is tuned; the one that is struck when absent.
    pub part: Option<usize>,
    /// The dimensions that may change; those that suit the body when absent.
    pub vary: Option<Vec<Varied>>,
    /// The least thickness of an arch; a fifth of the blank's when absent.
    pub floor_mm: Option<f64>,
    /// The narrowest hole, gap or neck.
    pub least_mm: Option<f64>,
    /// The radius of the cutter.
    pub cutter_mm: Option<f64>,
    /// Whether a bar's width may change, to move its other modes away from its partials.
    pub avoids_clashes: bool,
    /// Overtones above this are left free. Only a bar has a limit when it is absent.
    pub overtone_limit_hz: Option<f64>,
    /// By how much the targets are raised, to leave room for finishing: one for all, or one for each note.
    pub margins_cents: Vec<f64>,
    /// What the targets are pitches in. When absent, the medium that the design names, or else air.
    pub medium: Option<Medium>,
    /// The diameter of a free bar's or beam's holes, or 0 for none. When absent, any that was chosen for
    /// the design, or else one that suits each body.
    pub hole_mm: Option<f64>,
    /// The level of each partial at the blow, which the strike is chosen for; none when empty.
    pub levels_db: Vec<f64>,
    /// The time for each partial to fall by 60 dB, which a felt is chosen for; none when empty.
    pub decays_s: Vec<f64>,
    /// Whether a strike that hardly wakes the note may be moved.
    pub moves_strike: bool,
    /// Where the nodes of a bar with an arch must lie, if that is given.
    pub rail: Option<Rail>,
    /// How the dimensions are searched.
    pub search: Search,
}

impl TuneOptions {
    /// Whether any option says which modes are tuned, or to what ratios.
    pub(super) fn names_modes(&self) -> bool {
        self.ratios.is_some()
            || self.choices().is_some()
            || self.strongest_s.is_some()
            || self.first_choice().is_some()
    }

    /// The modes that are tuned, however they were given.
    pub(super) fn choices(&self) -> Option<Vec<ModeChoice>> {
        let numbered =
            || Some(self.partials.as_ref()?.iter().copied().map(ModeChoice::Number).collect());
        self.named_partials.clone().or_else(numbered)
    }

    /// The mode of the first ratio, however it was given.
    pub(super) fn first_choice(&self) -> Option<ModeChoice> {
        self.first_name.map(ModeChoice::Name).or(self.first.map(ModeChoice::Number))
    }

    /// The part that is tuned.
    pub(super) fn part_of(&self, design: &Design) -> usize {
        self.part.or(design.default_strike().and_then(|strike| strike.part)).unwrap_or(0)
    }
}

/// The ratios for one key and all above it, up to the next register.
#[derive(Debug, Clone, PartialEq)]
pub struct Register {
    /// The register's first key.
    pub from: Note,
    /// Each target over the note.
    pub ratios: Vec<f64>,
}

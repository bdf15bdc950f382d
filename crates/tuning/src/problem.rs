//! What a body is asked to do.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Design, ModeChoice, Undercut, limits};

use crate::{Dimension, Varied};

/// The highest mode that can be tuned on any body but a bar.
const HIGHEST_MODE: usize = 100;

/// Which modes are tuned, numbered as [`Partial::number`] is. All but the lowest are then followed by their shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Picking {
    /// Whichever modes are lowest, in every shape that is tried.
    Lowest,
    /// This mode of the blank, and those next above it.
    From(usize),
    /// These modes of the blank.
    Numbered(Vec<usize>),
    /// These modes of the blank, of which some are given by name.
    Named {
        /// The modes, in rising order.
        choices: Vec<ModeChoice>,
        /// How many of the blank's lowest modes, of every kind, hold them all.
        among: usize,
    },
}

/// How the parameters are searched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Search {
    /// Damped steps and, where those stall, a sweep of one parameter or a Bayesian search of several.
    #[default]
    Auto,
    /// Damped steps alone.
    Steps,
    /// One parameter's whole range.
    Sweep,
    /// A Gaussian process over the parameters.
    Bayes,
}

/// One partial to tune.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Partial {
    /// The mode's number in [`Counting::Partials`](eigentone_instrument::numbering::Counting).
    pub number: usize,
    /// The partial's frequency over the note's.
    pub ratio: f64,
}

/// Where a bar's cords run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rail {
    /// Half the distance that is wanted between the outer nodes of its note.
    pub half_span_mm: f64,
    /// How far the nodes may be from there.
    pub slack_mm: f64,
}

impl Rail {
    /// The usual slack, which leaves room within 2 mm for a hole's error and the fit of the cords.
    pub const SLACK_MM: f64 = 0.5;
    /// The slack of a bar that cannot be tuned with the usual one.
    pub(crate) const WIDE_SLACK_MM: f64 = 1.3;

    /// Half the distance between a drilled bar's two cord holes, which are on its nodes.
    pub(crate) fn half_span_mm_of(design: &Design) -> Option<f64> {
        let &[first, last] = design.cord_holes.as_ref()?.drilled() else { return None };
        Some((last - first) * design.body.undercut()?.length_mm / 2.0)
    }
}

/// What is asked of a body, whatever its note.
#[derive(Debug, Clone, PartialEq)]
pub struct TuningProblem {
    /// The piece that is tuned, from 0.
    pub part: usize,
    /// Which of the piece's modes are tuned.
    pub picking: Picking,
    /// The partials of a note, in rising order. The first comes first when not all can be tuned.
    pub partials: Vec<Partial>,
    /// Other partials, which take over from some rising frequencies of the note.
    pub registers: Vec<(f64, Vec<Partial>)>,
    /// Overtones above this are left free.
    pub overtone_limit_hz: f64,
    /// The dimensions that may change.
    pub varied: Vec<Varied>,
    /// The least thickness that an undercut may leave.
    pub floor_mm: f64,
    /// The narrowest hole, gap or neck in a plan or a profile.
    pub least_mm: Option<f64>,
    /// The radius of the cutter, which rounds the hollow corners of an undercut.
    pub cutter_mm: Option<f64>,
    /// Whether the targets are pitches in air.
    pub in_air: bool,
    /// The diameter of a free bar's or beam's holes: 0 for none, and one that suits the body when absent.
    pub hole_mm: Option<f64>,
    /// Where the nodes of a bar with an arch must lie, if that is given.
    pub rail: Option<Rail>,
    /// How the dimensions are searched.
    pub search: Search,
}

impl TuningProblem {
    /// How many partials can be tuned, which on a bar is also the highest.
    pub const MAX_PARTIALS: usize = 12;
    /// The default floor, as a share of the blank's thickness.
    pub const FLOOR_SHARE: f64 = 0.2;
    /// The default limit on tuned overtones.
    pub const OVERTONE_LIMIT_HZ: f64 = 4000.0;

    /// Whether a dimension may change.
    pub fn varies(&self, dimension: Dimension) -> bool {
        self.varied.iter().any(|varied| varied.dimension == dimension)
    }

    /// Checks the problem, against its blank if that can be undercut.
    pub fn validate(&self, blank: Option<Undercut<'_>>) -> Result<(), SettingFault> {
        check(&self.partials, Setting::Ratios, blank)?;
        self.registers
            .iter()
            .try_for_each(|(_, partials)| check(partials, Setting::RatiosFrom, blank))?;
        if let Some(blank) = blank.filter(|_| self.varies(Dimension::Undercut)) {
            let kept_length_mm = if self.varies(Dimension::Length) { 0.0 } else { blank.length_mm };
            let largest_mm = blank.width_mm.max(blank.thickness_mm).max(kept_length_mm);
            let least_mm = (largest_mm / limits::SLENDERNESS).max(*limits::SIZE_MM.start());
            Setting::FloorMm.check(self.floor_mm, least_mm..=blank.thickness_mm)?;
        }
        Setting::OvertoneLimitHz.check(self.overtone_limit_hz, limits::FREQUENCY_HZ)
    }

    /// The partials that are tuned for a note, and those that are left free.
    pub fn split(&self, note_hz: f64) -> (&[Partial], &[Partial]) {
        let register = self.registers.iter().rfind(|&&(from_hz, _)| from_hz <= note_hz);
        let partials = register.map_or(&self.partials, |(_, partials)| partials);
        let below =
            partials.partition_point(|partial| partial.ratio * note_hz <= self.overtone_limit_hz);
        partials.split_at(below.max(1))
    }

    /// The target of each partial that is tuned for a note.
    pub fn targets_hz(&self, note_hz: f64) -> Vec<f64> {
        self.split(note_hz).0.iter().map(|partial| partial.ratio * note_hz).collect()
    }
}

fn check(
    partials: &[Partial],
    setting: Setting,
    blank: Option<Undercut<'_>>,
) -> Result<(), SettingFault> {
    setting.check_aspect(
        "their number",
        partials.len() as f64,
        1.0..=TuningProblem::MAX_PARTIALS as f64,
    )?;
    for partial in partials {
        setting.check(partial.ratio, 0.01..=1000.0)?;
        let highest = blank.map_or(HIGHEST_MODE, |_| TuningProblem::MAX_PARTIALS);
        Setting::Partials.check(partial.number as f64, 1.0..=highest as f64)?;
    }
    if !partials.is_sorted_by(|a, b| a.ratio < b.ratio) {
        return Err(setting.fault("must rise, as in 1:4:10"));
    }
    if !partials.is_sorted_by(|a, b| a.number < b.number) {
        return Err(Setting::Partials.fault("must rise, as in 1,2,3"));
    }
    Ok(())
}

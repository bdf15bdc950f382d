//! What `tune` and `build` tell their user.

use eigentone_model::{Bar, Note, Resonator};
use eigentone_tuning::{Obstacle, Partial, Tuned, TunedPartial};
use serde::Serialize;

/// A set of bars.
#[derive(Debug, Clone, Serialize)]
pub struct BuildReport {
    /// Whether every one is in tune.
    pub reached: bool,
    /// In rising order.
    pub notes: Vec<NoteReport>,
}

/// One bar, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct NoteReport {
    /// Its key.
    pub note: Note,
    /// Whether a fresh solve put every partial within 0.3 cent, and 1 cent with its error bar.
    pub reached: bool,
    /// The partials that were tuned.
    pub partials: Vec<PartialReport>,
    /// The overtones above the limit, which were not.
    pub free: Vec<FreeReport>,
    /// The untuned modes below the highest partial that bend it across its width.
    pub crosswise_modes: usize,
    /// Its length.
    pub length_mm: f64,
    /// Its thickness at the thinnest place.
    pub least_thickness_mm: f64,
    /// Its tubes and boxes, each sized for its lowest tuned partial.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resonators: Vec<Resonator>,
    /// Whether it is longer than the blank, so that it needs other stock.
    pub longer_than_blank: bool,
    /// For a miss, the bounds that the search ended against.
    pub obstacles: Vec<&'static str>,
    /// The 3-D solves that it took.
    pub solves: usize,
}

/// One tuned partial.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct PartialReport {
    /// Counted from 1 among the bar's vertical modes.
    pub mode: usize,
    /// What was asked.
    pub target_hz: f64,
    /// What was solved.
    pub hz: f64,
    /// How sharp that is.
    pub cents: f64,
    /// The solve's error bar.
    pub error_cents: f64,
    /// Whether it is on its target.
    pub reached: bool,
}

/// One overtone that was left where it fell.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct FreeReport {
    /// Counted from 1 among the modes that bend the bar lengthwise.
    pub partial: usize,
    /// The ratio that was asked.
    pub ratio: f64,
    /// The frequency that it would have had.
    pub target_hz: f64,
}

impl NoteReport {
    pub(crate) fn new(note: Note, note_hz: f64, tuned: &Tuned, blank: &Bar) -> Self {
        let partial = |partial: &TunedPartial| {
            let TunedPartial { mode, target_hz, hz, error_cents } = *partial;
            PartialReport {
                mode,
                target_hz,
                hz,
                cents: partial.cents(),
                error_cents,
                reached: partial.reached(),
            }
        };
        let free = |&Partial { number, ratio }: &Partial| FreeReport {
            partial: number,
            ratio,
            target_hz: ratio * note_hz,
        };
        Self {
            note,
            reached: tuned.reached(),
            partials: tuned.partials.iter().map(partial).collect(),
            free: tuned.free.iter().map(free).collect(),
            crosswise_modes: tuned.crosswise_modes,
            length_mm: tuned.bar.length_mm,
            least_thickness_mm: tuned.bar.least_thickness_mm(),
            resonators: Vec::new(),
            longer_than_blank: tuned.bar.length_mm > blank.length_mm,
            obstacles: tuned.obstacles.iter().filter(|_| !tuned.reached()).map(in_words).collect(),
            solves: tuned.solves,
        }
    }
}

fn in_words(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Floor => "the arch is at the thickness floor",
        Obstacle::Uncut => "the uncut blank is already flat, and an undercut only flattens it",
        Obstacle::Shortest => "the bar is at its least length",
        Obstacle::Steep => "the arch is as steep as can be cut",
        Obstacle::KeptLength => "the length is not varied",
        Obstacle::KeptUndercut => "overtones need the undercut to be varied",
        Obstacle::Longest => "the bar is at its greatest length",
    }
}

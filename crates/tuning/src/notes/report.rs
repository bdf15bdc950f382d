//! What `tune` and `build` tell their user.

use eigentone_geometry::Part;
use eigentone_instrument::Warnings;
use eigentone_model::{
    BodyKind, CordHoles, Design, Layout, ModeName, Mount, Note, Resonator, Strike, Undercut, cents,
};
use serde::Serialize;

use super::Key;
use super::run::TuningRun;
use crate::{Obstacle, Partial, Tuned, TunedPartial, Verdict};

/// A set of bodies.
#[derive(Debug, Clone, Serialize)]
pub struct BuildReport {
    /// Whether every one is in tune.
    pub reached: bool,
    /// A report for each body, in rising order.
    pub notes: Vec<NoteReport>,
    /// What the user should know of the set as a whole.
    pub warnings: Warnings,
}

/// One body, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct NoteReport {
    /// The body's key, or the lowest of its keys.
    pub note: Note,
    /// The kind of body.
    pub body: BodyKind,
    /// Whether a fresh solve put every partial within 0.3 cent, and 1 cent with its error bar.
    pub reached: bool,
    /// Whether the partials are pitches in air.
    pub in_air: bool,
    /// The partials that were tuned.
    pub partials: Vec<PartialReport>,
    /// The overtones above the limit, which were not.
    pub free: Vec<FreeReport>,
    /// How far the air moves the first partial. For a body that was tuned in vacuum it is rough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub air_cents_estimate: Option<f64>,
    /// The holes that were in the solve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cord_holes: Option<CordHoles>,
    /// The untuned modes below the highest partial that bend a bar across its width.
    pub crosswise_modes: usize,
    /// A bar's other modes that lie within a semitone of a partial.
    pub clashes: Vec<Clash>,
    /// A bar's, a beam's or a string's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_mm: Option<f64>,
    /// A bar's thickness at the thinnest place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_thickness_mm: Option<f64>,
    /// Any other dimension that was varied, and is one figure.
    pub figures: Vec<Figure>,
    /// Where each of the body's notes is struck.
    pub strikes: Vec<Strike>,
    /// A felt that was added, to quiet the note's rivals or to give its decays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mount: Option<Mount>,
    /// The body's tubes and boxes, each sized for the lowest tuned partial.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resonators: Vec<Resonator>,
    /// Whether the body is longer than the blank, so that it needs other stock.
    pub longer_than_blank: bool,
    /// Whether the material was fitted to a real piece.
    #[serde(skip)]
    pub is_calibrated: bool,
    /// For a miss, the bounds that the search ended against.
    pub obstacles: Vec<String>,
    /// The solves that the search took.
    pub solves: usize,
    /// What else the user should know.
    pub warnings: Warnings,
}

/// A dimension, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct Figure {
    /// The dimension's name, as the setting `vary` has it.
    pub name: String,
    /// The dimension's size.
    pub value: f64,
    /// `times` for a share of the blank's.
    pub unit: &'static str,
    /// For one of several slits or masses, the note that it moves most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
}

impl Figure {
    /// A dimension that belongs to no single note.
    pub fn of_whole(name: impl ToString, value: f64, unit: &'static str) -> Self {
        Self { name: name.to_string(), value, unit, note: None }
    }
}

/// A mode that may beat with a tuned one.
#[derive(Debug, Clone, Serialize)]
pub struct Clash {
    /// `torsion` or `lateral`.
    pub kind: String,
    /// Which of the tuned partials, from 1.
    pub partial: usize,
    /// How far the mode lies above the partial, by a coarse solve.
    pub about_cents: f64,
}

/// One tuned partial.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct PartialReport {
    /// Counted from 1 among the modes of its part; on a bar, among the vertical ones, and on a plate or a
    /// beam, among the transverse ones unless it has a name here.
    pub mode: usize,
    /// The mode's name, if it is not among those that are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<ModeName>,
    /// The frequency that was asked for.
    pub target_hz: f64,
    /// The frequency that was solved.
    pub hz: f64,
    /// How far the solved frequency is above the target.
    pub cents: f64,
    /// The error bar of the solve and, for a pitch in air, of the air's mass.
    pub error_cents: f64,
    /// Whether the partial is on its target.
    pub reached: bool,
    /// What may be said of the real partial.
    pub verdict: Verdict,
    /// After a miss, the least and the most that any shape of the search gave it, in vacuum and roughly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span_hz: Option<[f64; 2]>,
    /// Its level at the blow beside the first partial's, if the strike was judged by ear.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level_db: Option<f64>,
    /// Its time to fall by 60 dB, in the same case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t60_s: Option<f64>,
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
    /// The report of the search alone.
    pub(super) fn new(
        Key { note, hz: note_hz, .. }: Key,
        tuned: &Tuned,
        blank: &TuningRun<'_>,
    ) -> Self {
        let design = &tuned.design;
        let reached = tuned.reached();
        let partial = |(index, partial): (usize, &TunedPartial)| {
            let span_hz = tuned.spans_hz.get(index).copied().filter(|_| !reached);
            PartialReport::new(partial, span_hz)
        };
        let free = |&Partial { number, ratio }: &Partial| FreeReport {
            partial: number,
            ratio,
            target_hz: ratio * note_hz,
        };
        let figures = tuned.figures.iter();
        let figures = figures.map(|&(name, value, unit)| Figure::of_whole(name, value, unit));
        let mut figures: Vec<_> = figures
            .filter(|figure| figure.name != "length" || length_mm(design).is_none())
            .collect();
        if let Some(bar) = design.body.undercut()
            && blank.options.avoids_clashes
        {
            figures.retain(|figure| figure.name != "width");
            figures.push(Figure::of_whole("width", bar.width_mm, "mm"));
        }
        Self {
            note,
            body: design.body.kind(),
            reached,
            in_air: tuned.in_air.is_some(),
            partials: tuned.heard().iter().enumerate().map(partial).collect(),
            free: blank.problem.split(note_hz).1.iter().map(free).collect(),
            air_cents_estimate: tuned
                .in_air
                .as_ref()
                .map(|heard| (10.0 * cents(heard[0].hz, tuned.partials[0].hz)).round() / 10.0),
            cord_holes: design.cord_holes.clone().filter(|holes| !holes.drilled().is_empty()),
            crosswise_modes: tuned.crosswise_modes(),
            clashes: Vec::new(),
            length_mm: length_mm(design),
            least_thickness_mm: design.body.undercut().map(Undercut::min_thickness_mm),
            figures,
            strikes: Vec::new(),
            mount: None,
            resonators: Vec::new(),
            longer_than_blank: length_mm(design) > length_mm(&blank.design),
            is_calibrated: design
                .material
                .as_ref()
                .is_some_and(|material| material.calibrated_in.is_some()),
            obstacles: tuned
                .obstacles
                .iter()
                .filter(|_| !reached)
                .map(Obstacle::to_string)
                .collect(),
            solves: tuned.solves,
            warnings: Warnings::default(),
        }
    }

    /// The report of a wire or a pipe, as it was heard after some tries.
    pub(super) fn of_guide(
        Key { note, .. }: Key,
        design: &Design,
        heard: TunedPartial,
        solves: usize,
        strike: Strike,
    ) -> Self {
        let pitch = |value| Figure::of_whole("loop", value, "Hz");
        Self {
            note,
            body: design.body.kind(),
            reached: heard.reached(),
            in_air: false,
            partials: vec![PartialReport::new(&heard, None)],
            free: Vec::new(),
            air_cents_estimate: None,
            cord_holes: None,
            crosswise_modes: 0,
            clashes: Vec::new(),
            length_mm: None,
            least_thickness_mm: None,
            figures: design.body.guide_hz().map(pitch).into_iter().collect(),
            strikes: vec![strike],
            mount: None,
            resonators: Vec::new(),
            longer_than_blank: false,
            is_calibrated: false,
            obstacles: Vec::new(),
            solves,
            warnings: Warnings::default(),
        }
    }

    /// Adds its size if no figure but a factor tells it, and warns if it has grown over another of its parts.
    pub(super) fn measure(&mut self, layout: Layout, before: &[Part], after: &[Part], part: usize) {
        let [low, high] = after[part].shape.bounds_m();
        if self.figures.iter().all(|figure| figure.unit == "times") && self.length_mm.is_none() {
            let axes = [("width", 0), ("height", if layout == Layout::Profile { 2 } else { 1 })];
            let figure = |(name, axis): (&str, usize)| {
                Figure::of_whole(name, 1e3 * (high - low)[axis], "mm")
            };
            self.figures.extend(axes.map(figure));
        }
        let meets = |parts: &[Part], other: usize| {
            let [[a, b], [c, d]] =
                [part, other].map(|index| parts[index].shape.bounds_m().map(|corner| corner.xy()));
            a < d && c < b
        };
        let crowded = (0..after.len()).find(|&other| meets(after, other) && !meets(before, other));
        self.warnings.extend(crowded.map(|other| {
            format!("part {part} may now overlap part {other}; move it before you cut them")
        }));
    }

    /// What may be said of the real piece, which is the worst that may be said of any partial.
    pub fn verdict(&self) -> Verdict {
        let each = self.partials.iter().map(|partial| partial.verdict);
        each.max().filter(|_| self.reached).unwrap_or(Verdict::Missed)
    }

    /// How far off a miss is, and what was in the way.
    pub fn miss(&self) -> String {
        let worst = self.partials.iter().map(|partial| partial.cents.abs()).fold(0.0, f64::max);
        let obstacles: String = self.obstacles.iter().map(|phrase| format!("; {phrase}")).collect();
        format!("the nearest body found is {worst:.1} cents off{obstacles}")
    }

    /// The body's note, or words for its several notes.
    pub fn title(&self) -> String {
        match self.strikes.len() {
            0 | 1 => self.note.to_string(),
            notes => format!("the set of {notes} from {}", self.note),
        }
    }

    /// Whatever else is to be said of the body, a phrase each.
    pub fn remarks(&self) -> Warnings {
        let free = self.free.iter().map(|free| {
            format!(
                "the partial for {:.0} Hz is over the overtone limit, and left free",
                free.target_hz
            )
        });
        let mut remarks = Warnings::from_iter(self.obstacles.clone());
        remarks.extend(self.warnings.clone());
        remarks.extend(self.hold());
        remarks.extend(self.longer_than_blank.then_some("it is longer than the blank"));
        remarks.extend((self.crosswise_modes > 0).then_some("it also bends across its width"));
        remarks.extend(free.chain(self.clashes.iter().map(|clash| self.describe(clash))));
        remarks
    }

    /// Where to hold the body, if a felt was added.
    pub fn hold(&self) -> Option<String> {
        let at = self.mount.as_ref()?.at.as_ref()?;
        Some(format!("hold it on a felt at {:.3}, {:.3} of its width and height", at[0], at[1]))
    }

    /// A clash in words. It names the partial by its frequency, since a bar's modes are numbered in several ways.
    pub fn describe(&self, clash: &Clash) -> String {
        let Clash { kind, partial, about_cents } = clash;
        let side = if *about_cents < 0.0 { "below" } else { "above" };
        let hz = self.partials[partial - 1].hz;
        format!(
            "a {kind} mode lies about {} cents {side} the partial at {hz:.0} Hz",
            about_cents.abs()
        )
    }
}

impl PartialReport {
    fn new(partial: &TunedPartial, span_hz: Option<[f64; 2]>) -> Self {
        let TunedPartial { mode, name, target_hz, hz, .. } = *partial;
        Self {
            mode,
            name,
            target_hz,
            hz,
            cents: partial.cents(),
            error_cents: partial.whole_error_cents(),
            reached: partial.reached(),
            verdict: partial.verdict(),
            span_hz,
            level_db: None,
            t60_s: None,
        }
    }
}

fn length_mm(design: &Design) -> Option<f64> {
    design.body.undercut().map(|bar| bar.length_mm).or(design.body.layout().line_length_mm())
}

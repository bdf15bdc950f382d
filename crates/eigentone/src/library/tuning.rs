//! What is asked of the tuner, and how near it came.

use std::path::Path;

use eigentone_instrument::Message;
use eigentone_model::{Medium, Note, parse_notes};
use eigentone_tuning::{NoteReport, PartialReport, TuneOptions};
use eigentone_workflow::{TemperamentOptions, TuneRequest};

use crate::{Error, ErrorKind, Monitor};

/// The notes and overtones that are wanted.
///
/// ```
/// use eigentone::{Design, Tuning};
///
/// let tuned = Design::open("marimba")?.tune(&Tuning::to("A3").ratios([1.0, 4.0]).a4_hz(442.0))?;
/// assert_eq!(tuned.partials()[1].target_hz(), 884.0);
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Tuning {
    notes: String,
    options: TuneOptions,
    temperament: TemperamentOptions,
    pub(super) monitor: Monitor,
}

impl Tuning {
    /// Asks for notes such as `A4`, `440hz`, `C4,E4,G4` or `C3..C6`, with any overtones that the design was
    /// last tuned to.
    pub fn to(notes: &str) -> Self {
        Self {
            notes: notes.into(),
            options: TuneOptions::default(),
            temperament: TemperamentOptions::default(),
            monitor: Monitor::new(),
        }
    }

    /// Sets each partial's frequency as a multiple of the note's, from the lowest partial.
    pub fn ratios(mut self, ratios: impl IntoIterator<Item = f64>) -> Self {
        self.options.ratios = Some(ratios.into_iter().collect());
        self
    }

    /// Sets the pitch of A4. The default is 440 Hz.
    pub fn a4_hz(mut self, hz: f64) -> Self {
        self.temperament.a4_hz = Some(hz);
        self
    }

    /// Tunes to a Scala `.scl` file, in place of twelve equal steps.
    pub fn scale(mut self, path: impl AsRef<Path>) -> Self {
        self.temperament.scale = Some(path.as_ref().into());
        self
    }

    /// Raises every target, to leave room for finishing by hand.
    pub fn margin_cents(mut self, cents: f64) -> Self {
        self.options.margins_cents = vec![cents];
        self
    }

    /// Tunes the pitches in vacuum, and not in air.
    pub fn in_vacuum(mut self) -> Self {
        self.options.medium = Some(Medium::Vacuum);
        self
    }

    /// Sets the diameter of a free bar's cord holes, or of a tube's hang hole. With 0 there are none.
    pub fn hole_mm(mut self, mm: f64) -> Self {
        self.options.hole_mm = Some(mm);
        self
    }

    /// Has a monitor follow the tuner.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(super) fn request(&self) -> Result<TuneRequest, Error> {
        let pitches = super::parsed("notes", &self.notes, parse_notes)?;
        Ok(TuneRequest {
            pitches,
            options: self.options.clone(),
            temperament: self.temperament.clone(),
        })
    }
}

/// The best design or ensemble that the tuner found, which may have missed.
///
/// ```
/// use eigentone::{Design, Tuning};
///
/// // No length gives a tube's second mode at twice its first.
/// let tuned = Design::open("chime-tube")?.tune(&Tuning::to("A4").ratios([1.0, 2.0]))?;
/// assert!(!tuned.is_reached());
/// assert!(tuned.in_tune().is_err());
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Tuned<T> {
    best: T,
    partials: Vec<Partial>,
    missed: Vec<Note>,
    warnings: Vec<String>,
}

impl<T> Tuned<T> {
    pub(super) fn new(best: T, reports: &[NoteReport], warnings: &[Message]) -> Self {
        let mut warnings: Vec<_> = warnings.iter().map(super::worded).collect();
        let mut partials = Vec::new();
        for report @ NoteReport { note, .. } in reports {
            partials.extend(report.partials.iter().map(|&report| Partial { note: *note, report }));
            warnings.extend(
                report.remarks().iter().map(|remark| format!("{note}: {}", super::worded(remark))),
            );
        }
        let missed =
            reports.iter().filter(|report| !report.reached).map(|report| report.note).collect();
        Self { best, partials, missed, warnings }
    }

    /// Whether a fresh solve put every partial within a cent, with its error bar.
    pub fn is_reached(&self) -> bool {
        self.missed.is_empty()
    }

    /// The partials that were tuned, body by body.
    pub fn partials(&self) -> &[Partial] {
        &self.partials
    }

    /// What a person should be told, with the bounds that any miss ended against.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The result, or an error that names each note that missed.
    pub fn in_tune(self) -> Result<T, Error> {
        let missed: Vec<_> = self.missed.iter().map(Note::to_string).collect();
        let refusal =
            || Error::new(ErrorKind::NotInTune, format!("not in tune: {}", missed.join(", ")));
        missed.is_empty().then_some(self.best).ok_or_else(refusal)
    }

    /// The result, in tune or not.
    pub fn nearest(self) -> T {
        self.best
    }
}

/// One mode beside its target.
///
/// ```
/// use eigentone::{Design, Tuning};
///
/// let tuned = Design::open("chime-tube")?.tune(&Tuning::to("A4"))?;
/// let first = &tuned.partials()[0];
/// assert!(first.key() == 69 && first.cents().abs() < 1.0);
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Partial {
    note: Note,
    report: PartialReport,
}

impl Partial {
    /// The MIDI number of the body's note, or of its lowest note if it has several.
    pub fn key(&self) -> u8 {
        self.note.number()
    }

    /// The frequency that was asked for.
    pub fn target_hz(&self) -> f64 {
        self.report.target_hz
    }

    /// The frequency that was solved.
    pub fn hz(&self) -> f64 {
        self.report.hz
    }

    /// How far the solved frequency is above the target.
    pub fn cents(&self) -> f64 {
        self.report.cents
    }
}

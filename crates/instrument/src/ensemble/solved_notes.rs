//! An ensemble's notes, as they were solved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_modal::Mode;
use eigentone_model::{Contact, Design, Ensemble, Playable, Strike, Tool, cents};
use eigentone_music::{BodyNote, Meters};
use eigentone_solver::Job;
use eigentone_synth::Voice;
use nalgebra::Vector3;
use rayon::prelude::*;

use crate::voicing::{self, ModeAir, VoiceReport, VoiceRequest};
use crate::{Error, Message, ModeShapes, Technique, staleness, striking};

/// Whether a body sounds its note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TuningStatus {
    /// The pitch, and any overtones that were tuned, are within a cent and their error bars.
    InTune,
    /// The body has changed since it was tuned, or was missed, or was only given its key.
    Off,
}

/// One note of one body.
#[derive(Clone)]
pub struct SolvedNote {
    /// The note's solved pitch, in vacuum.
    pub hz: f64,
    /// How far the solved pitch is above the note's target.
    pub cents: f64,
    /// Whether the pitch and the tuned overtones are on their targets.
    pub status: TuningStatus,
    /// Why the note is off, if it is.
    pub warning: Option<String>,
    /// The modes of the struck part, in rising order.
    pub modes: Vec<Mode>,
    /// Where the body is struck; a table has no place.
    pub strike: Option<Strike>,
    /// The body to draw, if that was asked for and the body has a shape.
    pub view: Option<NoteView>,
    /// Whether the body is round, so that its modes come in pairs which unevenness splits.
    pub is_round: bool,
    pub(crate) voice: Voice,
    /// The highest solved mode, if statistical ones lie above it.
    pub capped_at_hz: Option<f64>,
    pub(super) design: Arc<Design>,
    pub(super) is_region: bool,
}

/// A note's body, to be drawn.
#[derive(Clone)]
pub struct NoteView {
    /// The body's surface and its lowest mode shapes.
    pub shapes: Arc<ModeShapes>,
    /// The place on the body that is struck.
    pub strike_m: Vector3<f64>,
    /// The air of the note's mode.
    pub air: ModeAir,
}

impl NoteView {
    /// The vertices of a body that is one of many on the screen.
    pub const VERTICES: usize = 400;
}

/// Notes that have been solved, or that cannot be.
#[derive(Clone, Default)]
pub struct SolvedNotes {
    pub(super) by_source: BTreeMap<BodyNote, Arc<SolvedNote>>,
    pub(super) faults: BTreeMap<BodyNote, (Arc<Design>, Message)>,
}

impl SolvedNotes {
    /// A solved note, unless its body has changed since it was solved.
    pub fn current(&self, ensemble: &Ensemble, source: BodyNote) -> Option<&Arc<SolvedNote>> {
        let design = &source.member_in(ensemble)?.design;
        self.by_source.get(&source).filter(|solved_note| *solved_note.design == *design)
    }

    /// A note as it was last solved.
    pub fn last(&self, source: BodyNote) -> Option<&Arc<SolvedNote>> {
        self.by_source.get(&source)
    }

    /// Why a note cannot be solved.
    pub fn fault(&self, ensemble: &Ensemble, source: BodyNote) -> Option<&Message> {
        let (design, cause) = self.faults.get(&source)?;
        (**design == source.member_in(ensemble)?.design).then_some(cause)
    }

    /// Solves the wanted notes. Each body is solved once, however many of its notes are wanted.
    pub fn of(
        ensemble: &Ensemble,
        wanted: impl IntoIterator<Item = BodyNote>,
        technique: Technique,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        Ok(Self::takes(ensemble, wanted, technique, 1, job)?.remove(0))
    }

    /// Solves the wanted notes once for each take. Each take is struck a little to one side of the last.
    pub fn takes(
        ensemble: &Ensemble,
        wanted: impl IntoIterator<Item = BodyNote>,
        technique: Technique,
        takes: usize,
        job: Job<'_>,
    ) -> Result<Vec<Self>, Error> {
        let bodies = bodies(ensemble, wanted);
        let solved = job.map_parallel("Solving bodies", &bodies, |notes| {
            solve_part(ensemble, notes, technique, takes, false, job)
        })?;
        let take = |take: usize| {
            let of_take = solved.iter().flatten().skip(take).step_by(takes).cloned();
            Self {
                by_source: bodies.iter().flatten().copied().zip(of_take).collect(),
                ..Self::default()
            }
        };
        Ok((0..takes).map(take).collect())
    }

    /// The solved notes that a later ensemble still has, wherever they now stand.
    pub fn kept_for(&self, ensemble: &Ensemble) -> Self {
        let mut by_note = BTreeMap::<_, Vec<_>>::new();
        self.by_source.iter().for_each(|(source, solved_note)| {
            by_note.entry(source.note).or_default().push(solved_note)
        });
        let kept = |source: BodyNote| {
            let design = &source.member_in(ensemble)?.design;
            let is_region =
                technique_of(ensemble, source, Technique::default()).tool == Some(Tool::Region);
            let is_same = |solved_note: &&&Arc<SolvedNote>| {
                solved_note.is_region == is_region && *solved_note.design == *design
            };
            Some((source, Arc::clone(by_note.get(&source.note)?.iter().find(is_same)?)))
        };
        Self { by_source: BodyNote::all_of(ensemble).filter_map(kept).collect(), ..Self::default() }
    }

    /// Solves some of the groups that [`bodies`] gives, with shapes to draw, and keeps any faults.
    pub fn add(&mut self, ensemble: &Ensemble, bodies: &[Vec<BodyNote>], job: Job<'_>) {
        let solve = |notes: &Vec<BodyNote>| {
            crate::guarded(|| solve_part(ensemble, notes, Technique::default(), 1, true, job))
        };
        for (notes, solved) in bodies.iter().zip(bodies.par_iter().map(solve).collect::<Vec<_>>()) {
            match solved {
                Ok(solved_notes) => self.by_source.extend(notes.iter().copied().zip(solved_notes)),
                Err(Error::Cancelled) => {}
                Err(error) => {
                    let design = Arc::new(playable(ensemble, notes[0]).design.clone());
                    let cause = error.message();
                    self.faults
                        .extend(notes.iter().map(|&note| (note, (design.clone(), cause.clone()))));
                }
            }
        }
    }

    /// Takes in some more notes, and their faults.
    pub fn extend(&mut self, more: Self) {
        self.by_source.extend(more.by_source);
        self.faults.extend(more.faults);
    }

    /// The same, but a note that is already here keeps its sound, and gains only what is drawn.
    pub fn complete(&mut self, mut more: Self) {
        for (source, kept) in &mut self.by_source {
            more.faults.remove(source);
            // Another release may have found other modes, whose shapes would not be those of the partials.
            let is_alike =
                |new: &Arc<SolvedNote>| new.voice.solved_count == kept.voice.solved_count;
            if let Some(new) = more.by_source.remove(source).filter(is_alike) {
                let SolvedNote { modes, strike, view, .. } = Arc::unwrap_or_clone(new);
                *kept = Arc::new(SolvedNote { modes, strike, view, ..SolvedNote::clone(kept) });
            }
        }
        self.extend(more);
    }

    /// Every note that has been solved.
    pub fn iter(&self) -> impl Iterator<Item = (BodyNote, &SolvedNote)> {
        self.by_source.iter().map(|(source, solved_note)| (*source, &**solved_note))
    }
}

/// For each part that has a wanted note, all its notes, in the order in which they were wanted.
pub fn bodies(
    ensemble: &Ensemble,
    wanted: impl IntoIterator<Item = BodyNote>,
) -> Vec<Vec<BodyNote>> {
    let mut seen = BTreeSet::new();
    let notes = |source: BodyNote| {
        let part = source.playable_in(ensemble)?.part();
        let on_part = source.member_in(ensemble)?.playable().filter(|note| note.part() == part);
        let notes = on_part.map(|Playable { note, .. }| BodyNote { note, ..source });
        let firsts = notes.filter(|&note| seen.insert(note)).collect::<Vec<_>>();
        (!firsts.is_empty()).then_some(firsts)
    };
    wanted.into_iter().filter_map(notes).collect()
}

/// The body and the contact of a note, which must be one of the ensemble's.
pub fn playable(ensemble: &Ensemble, source: BodyNote) -> Playable<'_> {
    source.playable_in(ensemble).expect("the source is one of this ensemble's")
}

/// How a note is played. What the user `asked` comes first, then the member's manner, then its set's, and
/// then the design's own sound.
pub fn technique_of(ensemble: &Ensemble, source: BodyNote, asked: Technique) -> Technique {
    let design = &ensemble.sets[source.set].members[source.member].design;
    let technique = ensemble_technique(ensemble, source, asked).on(design);
    Technique { tool: Some(technique.tool_on(design)), ..technique }
}

/// How a note is played, apart from what its design says.
pub(crate) fn ensemble_technique(
    ensemble: &Ensemble,
    source: BodyNote,
    asked: Technique,
) -> Technique {
    let set = &ensemble.sets[source.set];
    let member = &set.members[source.member];
    let manner = member.playing.within(set.playing);
    Technique {
        tool: asked.tool.or(manner.tool),
        macros: asked.macros.within(ensemble.macros),
        mallet: asked.mallet.or(manner.mallet),
        damper: asked.damper.or(manner.damper),
        ..asked
    }
}

/// Solves one part, and gives each take of each of its notes.
fn solve_part(
    ensemble: &Ensemble,
    notes: &[BodyNote],
    asked: Technique,
    takes: usize,
    is_drawn: bool,
    job: Job<'_>,
) -> Result<Vec<Arc<SolvedNote>>, Error> {
    let playables: Vec<_> = notes.iter().map(|&source| playable(ensemble, source)).collect();
    let design = Arc::new(playables[0].design.clone());
    let strikes: Vec<_> = playables.iter().map(Playable::strike).collect();
    let strikes: Vec<_> = strikes.iter().map(Option::as_ref).collect();
    let technique = technique_of(ensemble, notes[0], asked);
    let region = technique.region_on(&design);
    let request = VoiceRequest {
        strikes: &strikes,
        region,
        more_takes: takes - 1,
        has_path: is_drawn || technique.needs_path(),
        draws_air: is_drawn,
        ..VoiceRequest::default()
    };
    let reports = voicing::of_design(&design, request, job.quiet()).map_err(|error| {
        error.under(&format!("sets[{}].members[{}].design", notes[0].set, notes[0].member))
    })?;

    let drawn = reports[0].vibration.clone().filter(|_| is_drawn).map(|vibration| {
        let shapes = ModeShapes::new(&vibration, NoteView::VERTICES, Vec::new());
        (vibration, Arc::new(shapes.of_lowest(Meters::PARTIALS)))
    });
    let solved_note = |(playable, report): (&Playable<'_>, VoiceReport)| {
        let (hz, status, warning) = tuning_status(playable, &report);
        let VoiceReport { placed, modes, strike, capped_at_hz, air, vibration, .. } = report;
        let is_round =
            vibration.is_some_and(|vibration| vibration.has_pairs(&design, playable.part()));
        let air = air.unwrap_or_default();
        let view = match drawn.as_ref().zip(strike.as_ref()) {
            Some(((vibration, shapes), strike)) => Some(NoteView {
                shapes: shapes.clone(),
                air,
                strike_m: striking::force(&vibration.parts, strike).position_m,
            }),
            None if is_drawn => {
                ModeShapes::of_guide(&design, modes.len().min(Meters::PARTIALS), NoteView::VERTICES)
                    .map(|shapes| NoteView {
                        shapes: shapes.into(),
                        air,
                        strike_m: Vector3::x()
                            * playable.strike().unwrap_or_else(voicing::default_pick).at[0],
                    })
            }
            None => None,
        };
        Arc::new(SolvedNote {
            hz,
            cents: cents(hz, playable.hz()),
            status,
            warning,
            modes,
            strike,
            view,
            is_round,
            voice: placed.voice,
            capped_at_hz,
            design: design.clone(),
            is_region: region.is_some(),
        })
    };
    let each = playables.iter().flat_map(|playable| std::iter::repeat_n(playable, takes));
    Ok(each.zip(reports).map(solved_note).collect())
}

/// A note's pitch and status, and a warning if a tuned body has changed or is on another key.
fn tuning_status(
    playable @ &Playable { note, design, contact }: &Playable<'_>,
    VoiceReport { placed, modes, .. }: &VoiceReport,
) -> (f64, TuningStatus, Option<String>) {
    let tuned = contact.or(design.contacts.first()).filter(|contact| !contact.targets.is_empty());
    let index = tuned
        .and_then(|contact| {
            staleness::sounding_modes(design, contact, modes, |target| Some(target.heard_hz()))[0]
        })
        .unwrap_or(placed.pitch);
    let Some(mode) = modes.get(index) else { return (playable.hz(), TuningStatus::Off, None) };
    let hz =
        mode.hz * tuned.map_or(design.note_over_mode(mode.part), Contact::note_over_first_target);
    let warning = match contact {
        Some(contact) => staleness::warning(design, contact, modes),
        None => design
            .contacts
            .first()
            .map(|first| format!("the body for {note} is tuned to {}", first.note)),
    };
    let is_off = warning.is_some() || staleness::is_off(design, mode, cents(hz, playable.hz()));
    (hz, if is_off { TuningStatus::Off } else { TuningStatus::InTune }, warning)
}

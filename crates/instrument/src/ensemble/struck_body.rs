//! One of an ensemble's bodies, kept solved so that it can be struck anywhere at once.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_model::{Ensemble, Playable, Strike};
use eigentone_music::BodyNote;
use eigentone_solver::Job;

use super::{SolvedNote, SolvedNotes, bodies, playable, technique_of};
use crate::voicing::{self, SolvedPart, VoiceRequest};
use crate::{Error, Technique};

/// The part that one note is on.
pub struct StruckBody {
    /// The ensemble that the body is in.
    pub ensemble: Arc<Ensemble>,
    /// The body's note.
    pub source: BodyNote,
    /// The solve, or `None` for a body with no shape.
    solved: Option<SolvedPart>,
}

impl StruckBody {
    /// Makes the solve that the note's own voice came from, which a cache will therefore hold.
    pub fn new(ensemble: &Arc<Ensemble>, source: BodyNote, job: Job<'_>) -> Result<Self, Error> {
        let design = playable(ensemble, source).design;
        let mut solved = None;
        if design.body.has_shape() {
            let notes = bodies(ensemble, [source]).concat();
            let strikes: Vec<_> =
                notes.iter().map(|&note| Playable::strike(&playable(ensemble, note))).collect();
            let strikes: Vec<_> = strikes.iter().map(Option::as_ref).collect();
            let parts = Part::all_of(design).map_err(Error::Document)?;
            let request = VoiceRequest { strikes: &strikes, ..VoiceRequest::default() };
            solved = Some(SolvedPart::new(design, &parts, request, job.quiet())?);
        }
        Ok(Self { ensemble: ensemble.clone(), source, solved })
    }

    /// The one note as it sounds from a place, with the pitch that `known` gives it. A bar that is played on its
    /// centre line is struck on the nearest point of that.
    pub fn at(&self, mut strike: Strike, known: &SolvedNotes, job: Job<'_>) -> Option<SolvedNotes> {
        let known = known.current(&self.ensemble, self.source)?;
        let design = &*known.design;
        strike.validate(&design.body).ok()?;
        let region =
            technique_of(&self.ensemble, self.source, Technique::default()).region_on(design);
        let request = VoiceRequest { region, ..VoiceRequest::default() };
        let report = match &self.solved {
            Some(solved) => {
                if solved.is_central {
                    strike.at = vec![strike.at[0], 0.5];
                }
                solved.voice_at(design, strike, request)
            }
            None => voicing::of_design(
                design,
                VoiceRequest { strikes: &[Some(&strike)], ..request },
                job,
            )
            .ok()?
            .pop()?,
        };
        let solved_note = SolvedNote {
            voice: report.placed.voice,
            strike: report.strike,
            modes: report.modes,
            view: None,
            warning: None,
            design: known.design.clone(),
            ..**known
        };
        Some(SolvedNotes {
            by_source: [(self.source, Arc::new(solved_note))].into(),
            ..SolvedNotes::default()
        })
    }
}

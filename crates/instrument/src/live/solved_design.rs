//! A design's modes, ready to be seen and struck.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Error, Mode, PreviousRefinement, Request, Scaling, Solved};
use eigentone_model::{Design, Strike};
use eigentone_solver::Job;
use serde::Serialize;

use crate::cache::{CacheKey, DerivedResults};
use crate::voicing::{
    self, AUDIBLE_HZ, COUPLED_MODES, Couplings, Effort, MAX_PANELS, PlacedVoice, Radiation,
    ResonatorCoupling, TouchPlaces, Vibration, default_pick, typed_rows, unsolved,
};
use crate::{ModeShapes, numbering, staleness, striking};

/// How many of the lowest modes are previewed, for a design in one piece.
const PREVIEWED: usize = 6;
/// How many of the lowest modes are refined to a cent, for a design in one piece.
const REFINED: usize = 12;
/// How many modes above the note's are solved, since they may cross it.
const PAST_NOTE: usize = 3;
/// The place that is allowed for a note that is given by name. It is that of a bell's nominal.
const NAMED_PLACE: usize = 9;
/// How many more modes each further piece adds.
const FOR_EACH_PART: usize = 3;
/// The most modes that are previewed or refined, however many pieces there are.
const MAX_REFINED: usize = 120;
/// Capped modes are solved again once scaling lowers them past this ratio, since a sound's tolerance
/// tightens as its modes fall.
const MIN_CAPPED_PITCH: f64 = 0.8;
/// The most rows of a table that are played live.
const MAX_TYPED: usize = 2000;

/// How far a solve has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// One coarse solve, with no error bars.
    Preview,
    /// The lowest modes, to a cent.
    Refined,
    /// Every mode that can be heard, to the looser tolerance of a sound, with its radiation.
    Audible,
}

/// A design's modes and their shapes, at one stage of solving.
pub struct SolvedDesign {
    /// The design that was solved.
    pub design: Design,
    /// How far the solve has come.
    pub stage: Stage,
    /// The modes, in rising order.
    pub modes: Vec<Mode>,
    /// The body and its modes' shapes; empty for a table.
    pub shapes: ModeShapes,
    /// The highest mode, if there are audible ones above it. A shape's are statistical, and a table's are left out.
    pub capped_at_hz: Option<f64>,
    /// Whether the refined modes were scaled from an earlier design's, by an exact law.
    pub is_scaled: bool,
    /// What the model leaves out of this design.
    pub cautions: Vec<String>,
    /// The modes' motion at any point, or `None` for a body with no shape.
    pub(super) vibration: Option<Vibration>,
    /// The radiation and the couplings of each part, or of a whole drum.
    radiations: Vec<(Radiation, Couplings)>,
    /// The design's own strike, or else the place that excites its lowest modes best.
    pub strike: Strike,
    pub(super) record: SolveRecord,
}

/// What a [`SolvedDesign`] is made from, besides its design and its solves.
#[derive(Default)]
pub(super) struct SolveRecord {
    /// The design that was meshed for each solve. That of a scaled solve is an earlier one.
    pub(super) meshed: Vec<Arc<Design>>,
    /// Whether there may be audible modes above those that were solved.
    pub(super) is_capped: bool,
    /// The air and the stresses of the last stage, as far as they have been solved.
    pub(super) derived: DerivedResults,
}

impl SolveRecord {
    fn new(meshed: Vec<Arc<Design>>, is_capped: bool) -> Self {
        Self { meshed, is_capped, derived: DerivedResults::default() }
    }
}

impl SolvedDesign {
    /// Solves a validated design with a shape, at the first stage. `parts` are its [`Part::all_of`].
    pub fn preview(design: &Design, parts: &[Part], job: Job<'_>) -> Result<Self, Error> {
        let request = Request::preview(count(PREVIEWED, design, parts));
        let solved = Solved::new(design, parts, &request, job)?;
        let record = SolveRecord::new(vec![design.clone().into()], true);
        Self::new(design, parts, vec![solved.into()], Stage::Preview, record, job)
    }

    /// Solves the lowest modes of a validated design with a shape, to a cent.
    pub fn refined(
        design: &Design,
        parts: &[Part],
        previous_refinement: Option<&PreviousRefinement>,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let request = refined_request(design, parts);
        let solved = Solved::after(previous_refinement, design, parts, &request, job)?;
        let record = SolveRecord::new(vec![design.clone().into()], true);
        Self::new(design, parts, vec![solved.into()], Stage::Refined, record, job)
    }

    /// The fields of a design that decide its final answer.
    pub fn inputs(design: &Design) -> impl PartialEq + Serialize + '_ {
        (design.ringing(), &design.contacts, &design.strike, design.note_mode)
    }

    /// How the modes were refined, for the next solve to start from.
    pub fn previous_refinement(&self) -> Option<&PreviousRefinement> {
        self.vibration.as_ref()?.solves[0].previous_refinement()
    }

    /// The exact law that takes these modes to those of another design, if there is one.
    pub fn scaling(&self, design: &Design, parts: &[Part]) -> Option<Scaling> {
        Scaling::between(&self.design, &self.vibration.as_ref()?.parts, design, parts)
    }

    /// Whether these modes, once scaled, are still all that can be heard, and fine enough.
    pub fn stays_audible(&self, scaling: &Scaling) -> bool {
        let min_pitch = if self.capped_at_hz.is_some() { MIN_CAPPED_PITCH } else { 1.0 };
        self.stage == Stage::Audible && scaling.pitch >= min_pitch
    }

    /// These modes, scaled by an exact law to another design, at their own stage or the refined one.
    pub fn scaled(
        &self,
        scaling: &Scaling,
        design: &Design,
        parts: &[Part],
        stage: Stage,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let count = if stage == Stage::Audible { 2 } else { 1 };
        let solves = self.vibration.iter().flat_map(|vibration| &vibration.solves).take(count);
        let scale = |solved: &Arc<Solved>| solved.scaled(scaling, design, parts, job).map(Arc::new);
        let solves = solves.map(scale).collect::<Result<_, _>>()?;
        let is_capped = stage != Stage::Audible || self.capped_at_hz.is_some();
        let record =
            SolveRecord::new(self.record.meshed.iter().take(count).cloned().collect(), is_capped);
        Ok(Self { is_scaled: true, ..Self::new(design, parts, solves, stage, record, job)? })
    }

    /// Takes a refined solve to the last stage. Modes that cannot be solved count as capped.
    pub fn audible(&self, job: Job<'_>) -> Result<Self, Error> {
        let Vibration { parts, solves, .. } =
            self.vibration.as_ref().expect("a refined answer has a shape");
        let (request, max_modes) = audible_request(parts);
        let mut solves = solves.clone();
        let mut record = SolveRecord::new(self.record.meshed.clone(), false);
        if self.modes.last().is_some_and(|mode| mode.hz < AUDIBLE_HZ) {
            match Solved::new(&self.design, parts, &request, job) {
                Ok(solved) => {
                    record.is_capped = solved.modes().len() >= max_modes;
                    record.meshed.push(self.design.clone().into());
                    solves.push(solved.into());
                }
                Err(error) if error.is_cancelled() => return Err(error),
                Err(_) => record.is_capped = true,
            }
        }
        let solved = Self::new(&self.design, parts, solves, Stage::Audible, record, job)?;
        Ok(Self { is_scaled: self.is_scaled, ..solved })
    }

    /// The modes of a table, a wire or a pipe, which need no solve. Any other body gives `None`.
    pub fn unsolved(design: &Design) -> Option<Self> {
        let (_, modes) = unsolved(design, &default_pick(), None, MAX_TYPED)?;
        let is_capped = typed_rows(design) > MAX_TYPED;
        Some(Self {
            design: design.clone(),
            stage: Stage::Audible,
            capped_at_hz: is_capped.then(|| modes[MAX_TYPED - 1].hz),
            shapes: ModeShapes::of_guide(design, modes.len(), 3000).unwrap_or_default(),
            modes,
            is_scaled: false,
            vibration: None,
            cautions: Vec::new(),
            radiations: Vec::new(),
            strike: design.default_strike().unwrap_or_else(default_pick),
            record: SolveRecord::default(),
        })
    }

    pub(super) fn new(
        design: &Design,
        parts: &[Part],
        solves: Vec<Arc<Solved>>,
        stage: Stage,
        record: SolveRecord,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let is_capped = record.is_capped;
        let strike =
            design.default_strike().unwrap_or_else(|| striking::liveliest(parts, &solves[0]));
        let edges = (0..parts.len()).flat_map(|part| solves[0].mesh_edges(part)).collect();
        let mut vibration = Vibration::new(design, parts, solves, job)?;
        let is_drum = vibration.drum.is_some();
        let (vertices, panels, effort) = match stage {
            Stage::Preview => (1200, 200.0, Effort::Preview),
            Stage::Refined => (3000, 1000.0, Effort::Lattice),
            Stage::Audible => (8000, MAX_PANELS, Effort::Fields),
        };
        let count = if is_drum { 1 } else { parts.len() };
        let panels = (panels / count as f64).max(100.0);
        let is_final = stage == Stage::Audible;
        let max_coupled = if is_final { COUPLED_MODES } else { 0 };
        let detail = voicing::Detail {
            panels,
            effort,
            max_coupled,
            has_statistical: is_capped,
            cache_key: is_final.then_some(CacheKey::ROOT),
            derived: Some(&record.derived),
        };
        let radiations = voicing::surround(design, &mut vibration, 0..count, detail, job)?;
        let shapes = ModeShapes::new(&vibration, vertices, edges);
        Ok(Self {
            design: design.clone(),
            stage,
            modes: vibration.modes.clone(),
            shapes,
            capped_at_hz: vibration
                .modes
                .last()
                .map(|mode| mode.hz)
                .filter(|&hz| is_capped && hz < AUDIBLE_HZ),
            is_scaled: false,
            vibration: Some(vibration),
            cautions: crate::cautions::of(design, parts),
            radiations,
            strike,
            record,
        })
    }

    /// Whether every mode that should be within a cent is.
    pub fn is_converged(&self) -> bool {
        self.vibration
            .iter()
            .flat_map(|vibration| vibration.solves[0].modes())
            .all(|mode| mode.error_cents <= 1.0)
    }

    /// The index in `modes` of the mode that a part's target names by its number.
    pub fn index_of_target(&self, part: usize, mode: usize) -> Option<usize> {
        numbering::Counting::Targets.mode(part, mode).index(&self.design, &self.modes)
    }

    /// How many modes have their radiation solved. That of the rest is estimated.
    pub fn radiation_solved(&self) -> usize {
        self.radiations.iter().map(|(radiation, _)| radiation.solved_count()).sum()
    }

    /// A warning, if the design no longer sounds what it was tuned to.
    pub fn staleness(&self) -> Option<String> {
        let is_judged = !self.design.is_loaded() || self.stage == Stage::Audible;
        let mut contacts = self.design.contacts.iter().filter(|_| is_judged);
        contacts.find_map(|contact| staleness::warning(&self.design, contact, &self.modes))
    }

    /// The voice and its resonators, with the tubes, boxes and ears of a later `design`.
    pub(super) fn placed(
        &self,
        design: &Design,
        strike: &Strike,
        technique: crate::Technique,
    ) -> (PlacedVoice, Option<ResonatorCoupling>) {
        let places = TouchPlaces {
            strike,
            region: technique.region_on(design),
            damper: None,
            is_ideal: false,
            has_path: true,
            // Until radiation is solved, a body rings more softly than it should, and its recoil would be a click.
            has_recoil: self.stage == Stage::Audible,
        };
        match self.vibration.as_ref().zip(self.of_part(places.strike.part.unwrap_or(0))) {
            Some((vibration, (radiation, couplings))) => {
                let (placed, resonator_coupling) =
                    PlacedVoice::new(design, vibration, radiation, couplings, places);
                (placed, Some(resonator_coupling))
            }
            None => {
                let (voice, _) = unsolved(design, places.strike, places.damper, MAX_TYPED)
                    .expect("it has no shape");
                (PlacedVoice::unsolved(voice), None)
            }
        }
    }

    pub(super) fn radiation(&self, part: usize) -> Option<&Radiation> {
        self.of_part(part).map(|(radiation, _)| radiation)
    }

    fn of_part(&self, part: usize) -> Option<&(Radiation, Couplings)> {
        self.radiations.get(part).or(self.radiations.first())
    }
}

pub(super) fn refined_request(design: &Design, parts: &[Part]) -> Request {
    Request::lowest(count(REFINED, design, parts), 1.0)
}

/// The request for the audible modes of all the parts, and the cap on their number.
pub(super) fn audible_request(parts: &[Part]) -> (Request, usize) {
    let (request, max_modes) = voicing::request(parts, &[None], None);
    (Request { part: None, ..request }, max_modes)
}

/// The modes to solve at a stage, which reach past the one that is the note.
fn count(for_one: usize, design: &Design, parts: &[Part]) -> usize {
    let target = design.contacts.first().and_then(|contact| contact.targets.first());
    let named = design.note_mode.map(|note| note.mode.number().unwrap_or(NAMED_PLACE));
    let note = target.map(|target| target.mode).or(named).unwrap_or(1);
    (for_one.max(note + PAST_NOTE) + FOR_EACH_PART * (parts.len() - 1)).min(MAX_REFINED)
}

//! What a search found.

use std::sync::Arc;

use eigentone_instrument::numbering::Counting;
use eigentone_modal::Solved;
use eigentone_model::Design;

use super::beam::BeamState;
use super::dimension::Dimension;
use super::trial::Trial;
use crate::{Obstacle, TunedPartial};

/// The best body that was found, whether or not it is in tune.
#[derive(Clone)]
pub struct Tuned {
    /// The design, exactly as it was solved.
    pub design: Design,
    /// The design's refined solve.
    pub solved: Arc<Solved>,
    /// The tuned modes, as indices among the solved ones.
    pub modes: Vec<usize>,
    /// The tuned modes in vacuum, against the targets that they have there.
    pub partials: Vec<TunedPartial>,
    /// The tuned modes in air, if the targets are pitches in air.
    pub in_air: Option<Vec<TunedPartial>>,
    /// Each dimension that is one figure: what it has become, and its unit.
    pub figures: Vec<(Dimension, f64, &'static str)>,
    /// Each slit, notch and mass that was varied.
    pub each: Vec<PartFigure>,
    /// For a miss, what was in the way.
    pub obstacles: Vec<Obstacle>,
    /// For each partial, the least and the most that any solve gave it, coarse ones included.
    pub spans_hz: Vec<[f64; 2]>,
    /// How many solves the search took, coarse and refined.
    pub solves: usize,
    pub(super) trial: Trial,
    /// Where the beam's search ended, if that found the body.
    pub(super) beam: Option<BeamState>,
}

impl Tuned {
    /// The partials as they were asked for: in air if the targets are there, and otherwise in vacuum.
    pub fn heard(&self) -> &[TunedPartial] {
        self.in_air.as_ref().unwrap_or(&self.partials)
    }

    /// Whether every tuned partial is on its target.
    pub fn reached(&self) -> bool {
        self.heard().iter().all(TunedPartial::reached)
    }

    /// How many of the solved modes bend a bar across its width.
    pub fn crosswise_modes(&self) -> usize {
        let count =
            |counting: Counting| counting.indices(&self.design, 0, self.solved.modes()).count();
        count(Counting::Targets) - count(Counting::Partials)
    }

    /// The result of a refined trial, with nothing yet said of the search.
    pub(super) fn new(trial: Trial, targets_hz: &[f64]) -> Self {
        Self {
            design: trial.design.clone(),
            solved: trial.solved.clone(),
            modes: trial.modes[..targets_hz.len()].to_vec(),
            partials: trial.partials(targets_hz),
            in_air: None,
            figures: Vec::new(),
            each: Vec::new(),
            obstacles: Vec::new(),
            spans_hz: Vec::new(),
            solves: 1,
            trial,
            beam: None,
        }
    }
}

/// One of several slits, notches or masses.
#[derive(Debug, Clone)]
pub struct PartFigure {
    /// The feature's name, with its number from 1.
    pub name: String,
    /// The size that the feature has become.
    pub value: f64,
    /// The unit of the size.
    pub unit: &'static str,
    /// The index of the partial that the feature moves most.
    pub partial: usize,
}

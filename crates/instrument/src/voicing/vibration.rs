//! A design's modes and their shapes: those that were solved or, behind a cavity, their mixture.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Error, Force, Mode, Solved};
use eigentone_model::Design;
use eigentone_solver::Job;
use nalgebra::Vector3;

use super::cavity::CavityCoupling;

/// For each of some points, each mode's mass-normalised displacement.
pub type Motions = Vec<Vec<Vector3<f64>>>;

/// A design's modes, with the means to find their motion at any point.
pub struct Vibration {
    /// The design's separate pieces.
    pub parts: Vec<Part>,
    /// The solves, each of which gives the modes above those of the one before.
    pub solves: Vec<Arc<Solved>>,
    /// The modes, in rising order.
    pub modes: Vec<Mode>,
    pub(crate) drum: Option<CavityCoupling>,
}

impl Vibration {
    /// Joins some solves of a design, and mixes their modes with those of any cavity.
    pub fn new(
        design: &Design,
        parts: &[Part],
        solves: Vec<Arc<Solved>>,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let modes = stacked(solves.iter().map(|solved| solved.modes().to_vec()));
        let mut vibration = Self { parts: parts.to_vec(), solves, modes, drum: None };
        let displacements = |part, points_m: &[_]| vibration.displacements(part, points_m);
        if let Some(drum) =
            CavityCoupling::new(design, parts, &vibration.modes, displacements, job)?
        {
            vibration.modes = drum.modes(&vibration.modes);
            vibration.drum = Some(drum);
        }
        Ok(vibration)
    }

    /// The square of the frequency that a mode's shape would have with no cavity and no air.
    pub(super) fn bare_square_hz(&self, mode: usize) -> f64 {
        let squares = stacked(
            self.solves
                .iter()
                .map(|solved| solved.modes().iter().map(|mode| mode.hz.powi(2)).collect()),
        );
        self.drum.as_ref().map_or_else(|| squares[mode], |drum| drum.weighted(mode, &squares))
    }

    /// Each mode's displacement at some points of one part.
    pub fn displacements(&self, part: usize, points_m: &[Vector3<f64>]) -> Motions {
        let mut each: Vec<_> = self
            .solves
            .iter()
            .map(|solved| solved.displacements(part, points_m).into_iter())
            .collect();
        let solved = points_m.iter().map(|_| stacked(each.iter_mut().flat_map(Iterator::next)));
        match &self.drum {
            Some(drum) => drum.mixed(&Vec::from_iter(solved)),
            None => solved.collect(),
        }
    }

    /// Each mode's motion along a force that is spread over some points of one part.
    pub fn inputs(&self, spread: &[Force]) -> Vec<f64> {
        let points_m: Vec<_> = spread.iter().map(|force| force.position_m).collect();
        let motions = self.displacements(spread[0].part, &points_m);
        let input = |mode: usize| {
            motions
                .iter()
                .zip(spread)
                .map(|(motions, force)| motions[mode].dot(&force.direction))
                .sum()
        };
        (0..self.modes.len()).map(input).collect()
    }

    /// Whether a part of a design is round, so that its modes come in pairs which unevenness splits.
    pub(crate) fn has_pairs(&self, design: &Design, part: usize) -> bool {
        let shape = &self.parts[part].shape;
        shape.axis_m().is_some() || shape.lists_pairs_once(design.solid_material())
    }

    /// The corners of the box round all the parts.
    pub(crate) fn bounds_m(&self) -> [Vector3<f64>; 2] {
        let each = self.parts.iter().map(|part| part.shape.bounds_m());
        each.reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]).unwrap_or_default()
    }
}

/// The first list, continued by what each later one has beyond it.
fn stacked<T>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let join = |mut all: Vec<T>, more: Vec<T>| {
        all.extend(more.into_iter().skip(all.len()));
        all
    };
    lists.reduce(join).unwrap_or_default()
}

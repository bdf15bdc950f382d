//! A body's modes, with their shapes.

use std::sync::Arc;

use eigentone_geometry::{Force, Level, Model, Part, Request, SolveError, SymmetryClasses};
use eigentone_model::{Body, Design, Material};
use eigentone_solver::Job;
use nalgebra::{DMatrix, Vector3};
use rayon::prelude::*;

use crate::classes::symmetry_classes;
use crate::displacement::Displacements;
use crate::mode::{Mode, Step, t60_s};
use crate::placement::Placement;
use crate::previous::{LastStep, PreviousRefinement};
use crate::refinement;
use crate::refinement::ModeIndex;
use crate::stand_in::unfit_modes;
use crate::track::ClassRefinement;

/// The modes of a design that has a shape.
pub struct Solved {
    pub(crate) classes: Vec<SolvedClass>,
    pub(crate) chosen: Vec<ModeIndex>,
    pub(crate) modes: Vec<Mode>,
    pub(crate) steps: Vec<Vec<Step>>,
    pub(crate) previous: Option<PreviousRefinement>,
}

pub(crate) struct SolvedClass {
    pub(crate) part: usize,
    pub(crate) harmonic: Option<usize>,
    pub(crate) level: Level,
    pub(crate) model: Arc<dyn Model>,
    pub(crate) placement: Placement,
    /// The rigid modes × unknowns, and the wanted ones × unknowns.
    pub(crate) rigid: DMatrix<f64>,
    pub(crate) vectors: DMatrix<f64>,
    /// The material's loss factor for each of those, without that of heat.
    pub(crate) material_losses: Vec<f64>,
    pub(crate) is_dense: bool,
}

impl SolvedClass {
    fn displacements(&self, rows: &DMatrix<f64>, points_m: &[Vector3<f64>]) -> Displacements {
        let points_m = points_m.iter().map(|&point| self.placement.in_model(point));
        Displacements::new(&*self.model, self.harmonic, rows, points_m)
    }
}

impl Solved {
    /// Refines a validated design until the request is met. `parts` are its [`Part::all_of`].
    ///
    /// Where the tolerance cannot be met within the limits of size, the error bars say what was.
    pub fn new<'a>(
        design: &Design,
        parts: &[Part],
        request: &Request,
        job: impl Into<Job<'a>>,
    ) -> Result<Self, SolveError> {
        Self::after(None, design, parts, request, job.into())
    }

    /// Solves as [`Self::new`] does, and about twice as fast given the previous refinement of a
    /// like design and request.
    pub fn after(
        previous: Option<&PreviousRefinement>,
        design: &Design,
        parts: &[Part],
        request: &Request,
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        // Outside the pool, each small parallel step would wake a thread and wait for it.
        rayon::scope(|_| {
            let SymmetryClasses { first, further } = symmetry_classes(design, parts, request);
            let (tracks, chosen) = refinement::refine(first, further, request, previous, job)?;
            let unfit = unfit_modes(&tracks, &chosen, request);
            Self::finished(tracks, chosen, design, parts, job.quiet())?
                .corrected(&unfit, design, parts, request, job.quiet())?
                .with_meshed_holes(design, parts, request, job.quiet())
        })
    }

    fn finished(
        tracks: Vec<ClassRefinement>,
        chosen: Vec<ModeIndex>,
        design: &Design,
        parts: &[Part],
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        let ranked: Vec<_> =
            chosen.iter().map(|mode| tracks[mode.class].current.modes[mode.rank].clone()).collect();
        // A step that was itself carried over would drift if it were passed on.
        let last_step =
            |track: &ClassRefinement| LastStep::of(track.current.level, &track.current.modes);
        let is_full = tracks.iter().all(|track| track.previous.is_none());
        let previous = is_full.then(|| PreviousRefinement(tracks.iter().map(last_step).collect()));

        let thermal = design.material.as_ref().and_then(|material| material.thermal);
        let finish = |(index, ClassRefinement { class, current, .. }): (usize, ClassRefinement)| {
            let count = chosen.iter().filter(|mode| mode.class == index && mode.copy == 0).count();
            let rigid = class.rigid_modes.min(current.pairs.values.len());
            let rigid_rows = current.pairs.vectors.columns(0, rigid).transpose();
            let spare = current.pairs.values.len() - rigid - count;
            let vectors =
                current.pairs.vectors.remove_columns(rigid + count, spare).remove_columns(0, rigid);
            let hz: Vec<_> = current.modes[..count].iter().map(|mode| mode.hz).collect();
            let heat = match thermal {
                Some(thermal) => current.model.heat_losses(thermal, &vectors, &hz, job)?,
                None => vec![0.0; count],
            };
            let class = SolvedClass {
                part: class.part,
                harmonic: class.harmonic,
                level: current.level,
                material_losses: if count > 0 {
                    current.model.loss_factors(&vectors, job)?
                } else {
                    Vec::new()
                },
                model: current.model.into(),
                placement: Placement::IDENTITY,
                rigid: rigid_rows,
                vectors: transposed(&vectors, job)?,
                is_dense: current.pairs.is_dense,
            };
            Ok((class, heat))
        };
        let (classes, heat): (Vec<_>, Vec<_>) =
            tracks.into_par_iter().enumerate().map(finish).collect::<Result<_, SolveError>>()?;
        let modes = chosen.iter().zip(&ranked).map(|(chosen, mode)| Mode {
            hz: mode.hz,
            error_cents: mode.error_cents,
            t60_s: f64::INFINITY,
            kind: mode.kind,
            name: None,
            part: classes[chosen.class].part,
            bends_lengthwise: mode.bends_lengthwise,
        });
        let modes = modes.collect();
        let steps = ranked.into_iter().map(|mode| mode.steps).collect();
        let solved = Self { classes, chosen, modes, steps, previous };
        Ok(solved.named(design, parts).with_beam_holes(design, parts).damped(&heat, design, parts))
    }

    /// The solve with each mode's decay by the material, by `heat` for each class and rank, and by
    /// the mounts.
    pub(crate) fn damped(mut self, heat: &[Vec<f64>], design: &Design, parts: &[Part]) -> Self {
        for (mode, &ModeIndex { class, rank, .. }) in self.modes.iter_mut().zip(&self.chosen) {
            let loss = self.classes[class].material_losses[rank] + heat[class][rank];
            mode.t60_s = t60_s(mode.hz, loss);
        }
        for mount in &design.mounts {
            let decays = self.mount_decays(mount, parts);
            for (mode, more) in self.modes.iter_mut().zip(decays) {
                *mode = mode.decaying(mode.decay() + more);
            }
        }
        self
    }

    /// The last steps of this solve, for [`Self::after`]; none if it took any from an earlier one.
    pub fn previous_refinement(&self) -> Option<&PreviousRefinement> {
        self.previous.as_ref()
    }

    /// Solves a validated body with nothing fixed to it.
    ///
    /// # Panics
    ///
    /// If [`Part::all_of`] would refuse the body's contours.
    pub fn of_free_body<'a>(
        body: Body,
        material: &Material,
        request: &Request,
        job: impl Into<Job<'a>>,
    ) -> Result<Self, SolveError> {
        let design = Design::new(body, Some(material.clone()));
        Self::new(&design, &Part::all_of(&design).expect("the contours are sound"), request, job)
    }

    /// The modes, in rising order.
    pub fn modes(&self) -> &[Mode] {
        &self.modes
    }

    /// For each mode, the mode of its rank at each step of refinement.
    pub fn steps(&self) -> &[Vec<Step>] {
        &self.steps
    }

    /// The unknowns of the finest models, over all parts and symmetry classes.
    pub fn unknowns(&self) -> usize {
        self.classes.iter().map(|class| class.model.unknowns().count()).sum()
    }

    /// Whether every mode came from the dense solver.
    pub fn is_dense(&self) -> bool {
        !self.chosen.is_empty() && self.chosen.iter().all(|mode| self.classes[mode.class].is_dense)
    }

    /// Straight pieces of the edges of the mesh on which a part was solved.
    pub fn mesh_edges(&self, part: usize) -> Vec<[Vector3<f64>; 2]> {
        let class = self.classes.iter().find(|class| class.part == part);
        let edges = |class: &SolvedClass| {
            let placed = |ends: [_; 2]| ends.map(|end| class.placement.in_body(end));
            class.model.edges().into_iter().map(placed).collect()
        };
        class.map(edges).unwrap_or_default()
    }

    /// The speed that each N·s of a force gives its place, by moving the part as a whole.
    pub fn recoil_per_kg(&self, force: Force) -> f64 {
        let classes = self.classes.iter().filter(|class| class.part == force.part);
        let of_class = |class: &SolvedClass| {
            let motions = class.displacements(&class.rigid, &[force.position_m]);
            (0..class.rigid.nrows())
                .map(|row| motions.square_along(row, force.direction))
                .sum::<f64>()
        };
        classes.filter(|class| class.rigid.nrows() > 0).map(of_class).sum()
    }

    /// For each of some points of one part, each mode's mass-normalised displacement, in 1/√kg.
    pub fn displacements(&self, part: usize, points_m: &[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>> {
        let of_class = |class: &SolvedClass| {
            (class.part == part && class.vectors.nrows() > 0)
                .then(|| class.displacements(&class.vectors, points_m))
        };
        let by_class: Vec<_> = self.classes.iter().map(of_class).collect();
        let at_point = |point: usize| {
            let motion = |&ModeIndex { class, rank, copy }: &ModeIndex| {
                by_class[class]
                    .as_ref()
                    .map_or(Vector3::zeros(), |motions| motions.at(point, rank, copy))
            };
            self.chosen.iter().map(motion).collect()
        };
        (0..points_m.len()).map(at_point).collect()
    }
}

/// A matrix's transpose, which can be gigabytes and so can be cancelled.
fn transposed(matrix: &DMatrix<f64>, job: Job<'_>) -> Result<DMatrix<f64>, SolveError> {
    /// The rows that are moved together, so that each line of the cache is read once.
    const BAND: usize = 32;
    let (rows, columns) = matrix.shape();
    let mut entries = vec![0.0; matrix.len()];
    for (band, first) in entries.chunks_mut((BAND * columns).max(1)).zip((0..).step_by(BAND)) {
        job.check_cancelled()?;
        for (column, values) in matrix.as_slice().chunks(rows).enumerate() {
            let each = band[column..].iter_mut().step_by(columns).zip(&values[first..]);
            each.for_each(|(entry, &value)| *entry = value);
        }
    }
    Ok(DMatrix::from_vec(columns, rows, entries))
}

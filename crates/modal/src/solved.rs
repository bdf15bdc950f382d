//! A body's modes, with their shapes.

use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::sync::Arc;

use eigentone_geometry::{Part, Shape};
use eigentone_model::{Bar, Body, Design, Material};
use eigentone_solver::Means;
use nalgebra::{DMatrix, Rotation3, Vector3};
use rayon::prelude::*;

use crate::class::{Class, Level, Model, Substance};
use crate::refinement::{self, Chosen};
use crate::track::Track;
use crate::{Error, Force, Mode, Request, Step, bar, damping, general, mounts};

/// The modes of a design that has a shape.
pub struct Solved {
    pub(crate) classes: Vec<SolvedClass>,
    pub(crate) chosen: Vec<Chosen>,
    pub(crate) modes: Vec<Mode>,
    pub(crate) steps: Vec<Vec<Step>>,
}

pub(crate) struct SolvedClass {
    pub(crate) part: usize,
    pub(crate) harmonic: Option<usize>,
    pub(crate) level: Level,
    pub(crate) model: Box<dyn Model>,
    /// The rigid modes × unknowns, and the wanted ones × unknowns.
    pub(crate) rigid: DMatrix<f64>,
    pub(crate) vectors: DMatrix<f64>,
    pub(crate) is_dense: bool,
}

/// A design's classes, and any that may be needed after them.
pub(crate) fn classes(
    design: &Design,
    parts: &[Part],
    request: &Request,
) -> (Vec<Class>, Box<dyn Iterator<Item = Class>>) {
    let substance = Arc::new(Substance::of(design));
    let wanted =
        parts.iter().enumerate().filter(|part| request.part.is_none_or(|only| only == part.0));
    let wanted: Vec<_> = wanted.map(|(index, part)| (index, Arc::new(part.clone()))).collect();
    match &wanted[0].1.shape {
        Shape::Bar(shape) => {
            (bar::classes(shape, &wanted[0].1, &substance, request), Box::new(std::iter::empty()))
        }
        _ => general::classes(&wanted, &substance, request),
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
        means: impl Into<Means<'a>>,
    ) -> Result<Self, Error> {
        let (classes, further) = classes(design, parts, request);
        let (tracks, chosen) = refinement::refine(classes, further, request, means.into())?;

        let ranked: Vec<_> =
            chosen.iter().map(|mode| tracks[mode.class].now.modes[mode.rank].clone()).collect();
        let thermal = design.material.as_ref().and_then(|material| material.thermal);
        let finish = |(index, Track { class, now, .. }): (usize, Track)| {
            let count = chosen.iter().filter(|mode| mode.class == index && mode.copy == 0).count();
            let rigid = class.rigid_modes.min(now.pairs.values.len());
            let vectors = now.pairs.vectors.columns(rigid, count).into_owned();
            let mut losses = if count > 0 { now.model.loss_factors(&vectors)? } else { Vec::new() };
            if let Some(thermal) = thermal {
                let hz: Vec<_> = now.modes[..count].iter().map(|mode| mode.hz).collect();
                let heat = now.model.heat_losses(thermal, &vectors, &hz)?;
                losses.iter_mut().zip(heat).for_each(|(loss, heat)| *loss += heat);
            }
            let class = SolvedClass {
                part: class.part,
                harmonic: class.harmonic,
                level: now.level,
                model: now.model,
                rigid: now.pairs.vectors.columns(0, rigid).transpose(),
                vectors: vectors.transpose(),
                is_dense: now.pairs.is_dense,
            };
            Ok((class, losses))
        };
        let (classes, losses): (Vec<_>, Vec<_>) =
            tracks.into_par_iter().enumerate().map(finish).collect::<Result<_, Error>>()?;
        let modes = chosen.iter().zip(&ranked).map(|(&Chosen { class, rank, .. }, mode)| Mode {
            hz: mode.hz,
            error_cents: mode.error_cents,
            t60_s: damping::t60_s(mode.hz, losses[class][rank]),
            kind: mode.kind,
            part: classes[class].part,
            bends_lengthwise: mode.bends_lengthwise,
        });
        let mut solved = Self {
            modes: modes.collect(),
            steps: ranked.into_iter().map(|mode| mode.steps).collect(),
            classes,
            chosen,
        };
        for mount in &design.mounts {
            let decays = solved.mount_decays(mount, parts);
            solved
                .modes
                .iter_mut()
                .zip(decays)
                .for_each(|(mode, more)| *mode = mode.decaying(mode.decay() + more));
        }
        Ok(solved)
    }

    /// Solves a validated bar with nothing fixed to it.
    pub fn of_bar<'a>(
        bar: &Bar,
        material: &Material,
        request: &Request,
        means: impl Into<Means<'a>>,
    ) -> Result<Self, Error> {
        let design = Design::new(Body::Bar(bar.clone()), Some(material.clone()));
        Self::new(
            &design,
            &Part::all_of(&design).expect("only a sheet or what is fixed can be at fault"),
            request,
            means,
        )
    }

    /// For each mode, the part of its decay rate that one of the design's mounts takes.
    pub fn mount_decays(&self, mount: &eigentone_model::Mount, parts: &[Part]) -> Vec<f64> {
        mounts::decays(mount, parts, self)
    }

    /// In rising order.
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
        class.map(|class| class.model.edges()).unwrap_or_default()
    }

    /// The speed that each N·s of a force gives its place, by moving the part as a whole.
    pub fn recoil_per_kg(&self, force: Force) -> f64 {
        let classes = self.classes.iter().filter(|class| class.part == force.part);
        let motions = classes.flat_map(|class| {
            displacements(&*class.model, class.harmonic, &class.rigid, &[force.position_m])
        });
        motions.flatten().flatten().map(|motion| motion.dot(&force.direction).powi(2)).sum()
    }

    /// For each of some points of one part, each mode's mass-normalised displacement, in 1/√kg.
    pub fn displacements(&self, part: usize, points_m: &[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>> {
        let mut all = vec![vec![Vector3::zeros(); self.modes.len()]; points_m.len()];
        let moving = self
            .classes
            .iter()
            .enumerate()
            .filter(|(_, class)| class.part == part && class.vectors.nrows() > 0);
        for (index, class) in moving {
            let own: Vec<_> =
                self.chosen.iter().enumerate().filter(|mode| mode.1.class == index).collect();
            for (at_point, by_rank) in all.iter_mut().zip(displacements(
                &*class.model,
                class.harmonic,
                &class.vectors,
                points_m,
            )) {
                own.iter()
                    .for_each(|&(place, mode)| at_point[place] = by_rank[mode.rank][mode.copy]);
            }
        }
        all
    }
}

/// For each point and each row of `vectors`, the displacement of the mode and of its twin, if any.
pub(crate) fn displacements(
    model: &dyn Model,
    harmonic: Option<usize>,
    vectors: &DMatrix<f64>,
    points_m: &[Vector3<f64>],
) -> Vec<Vec<[Vector3<f64>; 2]>> {
    let (mut last_m, mut amplitudes) = (Vector3::repeat(f64::INFINITY), Vec::new());
    let at_point = |point_m: &Vector3<f64>| {
        let own_m =
            harmonic.map_or(*point_m, |_| Vector3::new(point_m.xy().norm(), point_m.z, 0.0));
        // Points round one circle share their amplitudes.
        if (own_m - last_m).norm() > 1e-12 {
            (last_m, amplitudes) = (own_m, vec![Vector3::zeros(); vectors.nrows()]);
            for (place, motion) in model.motions(own_m) {
                amplitudes
                    .iter_mut()
                    .zip(&vectors.column(place))
                    .for_each(|(sum, weight)| *sum += motion * *weight);
            }
        }
        let angle = point_m.y.atan2(point_m.x);
        let turn = Rotation3::from_axis_angle(
            &Vector3::z_axis(),
            if harmonic.is_some() { angle } else { 0.0 },
        );
        let factors = match harmonic {
            None | Some(0) => [Vector3::repeat(1.0), Vector3::zeros()],
            Some(waves) => [0.0, FRAC_PI_2]
                .map(|lag| (waves as f64 * angle - lag).sin_cos())
                .map(|(sin, cos)| Vector3::new(cos, sin, cos) * SQRT_2),
        };
        amplitudes
            .iter()
            .map(|amplitude| factors.map(|factor| turn * factor.component_mul(amplitude)))
            .collect()
    };
    points_m.iter().map(at_point).collect()
}
